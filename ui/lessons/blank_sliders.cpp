#include "lessons/blank_sliders.h"

#include "forms/form_text.h"
#include "panels/card.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSlider>

namespace tidemark {

BlankSliders::BlankSliders(LessonGuide& guide) : m_guide(guide) {
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(&guide, &LessonGuide::changed, this, &BlankSliders::refresh);
}

void BlankSliders::refresh() {
    const LessonStep& step = m_guide.shownStep();
    const std::size_t count = step.script && !step.isInDebugger && !m_guide.isLeft() ? step.sliders.size() : 0;
    while (m_rows.size() < count) {
        const auto [label, slider] = m_rows.emplace_back(makeParagraph(), new QSlider(Qt::Horizontal));
        layout()->addWidget(label);
        layout()->addWidget(slider);
        slider->setPageStep(1);
        connect(slider, &QSlider::valueChanged, this, [this, row = m_rows.size() - 1](int position) {
            const LessonStep exercise = m_guide.shownStep();
            const std::string& blank = exercise.sliders.at(row);
            m_guide.fill(blank, exercise.script->blanks.at(blank).values.at(static_cast<std::size_t>(position)));
        });
    }
    setVisible(count > 0);
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        const auto [label, slider] = m_rows[row];
        label->setVisible(row < count);
        slider->setVisible(row < count);
        if (row >= count)
            continue;
        const LessonScript::Blank& blank = step.script->blanks.at(step.sliders[row]);
        const std::string& value = step.filled.at(step.sliders[row]);
        const QSignalBlocker quiet(slider);
        label->setText(formText(blank.label + ": " + value));
        slider->setObjectName(formText("blank." + step.sliders[row]));
        slider->setAccessibleName(formText(blank.label));
        slider->setMaximum(static_cast<int>(blank.values.size()) - 1);
        slider->setValue(static_cast<int>(std::ranges::find(blank.values, value) - blank.values.begin()));
    }
}

} // namespace tidemark
