#include "forms/settings_panel.h"

#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "forms/setting_row.h"
#include "forms/settings_group.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollBar>

#include <algorithm>

namespace tidemark {
namespace {

constexpr int kMargin = 8;
constexpr int kSpacing = 7;

} // namespace

SettingsPanel::SettingsPanel(ScenarioDocument& document, QWidget* parent)
    : QScrollArea(parent), m_context{document}, m_note(new FormNote), m_inputLayout(new QVBoxLayout) {
    setAccessibleName(tr("Settings"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidgetResizable(true);

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(kMargin, kMargin, kMargin, kMargin);
    layout->setSpacing(kSpacing);
    layout->addWidget(m_note);
    layout->addLayout(m_inputLayout);
    for (const Section section : kSections) {
        if (section == Section::Inputs)
            continue;

        layout->addWidget(m_sections.emplace_back(new SettingsGroup(m_context, section, 0, content)));
    }
    layout->addStretch();
    setWidget(content);

    connect(&document, &ScenarioDocument::edited, this, &SettingsPanel::refresh);
    connect(&document, &ScenarioDocument::replaced, this, [this] {
        m_context.switcher.forget();
        m_context.knownFields.clear();
        m_context.delayScale = kZeroDuration;
    });
    refresh();
}

/// The rows go before the context that they use, and a field that loses the focus now edits nothing.
SettingsPanel::~SettingsPanel() {
    m_context.document.disconnect(this);
    for (QWidget* child : widget()->findChildren<QWidget*>())
        child->blockSignals(true);
    delete takeWidget();
}

void SettingsPanel::setDelayScale(Duration largestDelay) {
    if (std::exchange(m_context.delayScale, largestDelay) != largestDelay)
        refresh();
}

void SettingsPanel::setKnownFields(std::size_t inputIndex, const QStringList& fields) {
    m_context.knownFields[inputIndex] = fields;
    refresh();
}

QSize SettingsPanel::sizeHint() const {
    return {minimumSizeHint().width(), widget()->sizeHint().height()};
}

/// Room for the longest label beside the longest choice, whatever the font.
QSize SettingsPanel::minimumSizeHint() const {
    int control = 0;
    for (const QComboBox* box : m_sections.front()->findChildren<QComboBox*>())
        control = std::max(control, box->sizeHint().width());
    const int label = m_sections.front()->findChild<SettingRow*>()->minimumSizeHint().width();
    return {label + control + 2 * kMargin + verticalScrollBar()->sizeHint().width(),
            QScrollArea::minimumSizeHint().height()};
}

void SettingsPanel::refresh() {
    matchInputs();
    for (const auto& groups : {m_inputs, m_sections})
        std::ranges::for_each(groups, &SettingsGroup::refresh);
    showStrayErrors();
}

void SettingsPanel::matchInputs() {
    // Without inputs the first group stays, for its Add button.
    const std::size_t count = std::max<std::size_t>(inputCount(m_context.document.json()), 1);
    if (count == m_inputs.size())
        return;
    for (; m_inputs.size() > count; m_inputs.pop_back()) {
        m_inputs.back()->hide();
        m_inputs.back()->deleteLater();
        m_context.switcher.forget();
        m_context.knownFields.erase(m_inputs.size() - 1);
    }
    while (m_inputs.size() < count) {
        auto* group = new SettingsGroup(m_context, Section::Inputs, m_inputs.size(), widget());
        m_inputLayout->addWidget(m_inputs.emplace_back(group));
        group->show();
    }
    chainTabOrder();
}

void SettingsPanel::chainTabOrder() {
    QWidget* previous = nullptr;
    for (const auto& groups : {m_inputs, m_sections}) {
        for (const SettingsGroup* group : groups) {
            for (QWidget* control : group->findChildren<QWidget*>()) {
                if (control->accessibleName().isEmpty() || control->window() != window())
                    continue;
                if (previous != nullptr)
                    setTabOrder(previous, control);
                previous = control;
            }
        }
    }
}

/// Errors that have no field to stand beside.
void SettingsPanel::showStrayErrors() {
    QStringList lines;
    for (const SettingProblem& error : m_context.document.errors()) {
        if (error.path.empty() || findChild<QWidget*>(formText(error.path)) == nullptr)
            lines.append(formText(describe(error)));
    }
    m_note->say(lines.join('\n'), FormNote::Tone::Error);
}

} // namespace tidemark
