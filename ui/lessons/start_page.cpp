#include "lessons/start_page.h"

#include "forms/form_text.h"
#include "panels/card.h"

#include <QAction>
#include <QBoxLayout>
#include <QListWidget>
#include <QPushButton>

namespace tidemark {

StartPage::StartPage(QWidget& window) : m_learn(new QPushButton), m_list(new QListWidget) {
    setAccessibleName(tr("Start page"));
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    const auto buttonFor = [&window](const QString& action, const QString& text) {
        auto* button = new QPushButton(text);
        connect(button, &QPushButton::clicked, &window,
                [&window, action] { window.findChild<QAction*>(action)->trigger(); });
        return button;
    };
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    QFont bold;
    bold.setBold(true);
    m_learn->setObjectName("learn");
    for (QPushButton* way : {m_learn, buttonFor("newJob", tr("Debug a Flink SQL job")),
                             buttonFor("open", tr("Open a file…")), buttonFor("connect", tr("Connect to a stream…"))}) {
        way->setFont(bold);
        way->setMinimumHeight(fontMetrics().height() * 2 + 4);
        layout->addWidget(way);
    }
    auto* others = new QHBoxLayout;
    others->addWidget(buttonFor("tour", tr("Tour")));
    others->addWidget(buttonFor("newSandbox", tr("Sandbox")));
    layout->addLayout(others);
    layout->addSpacing(6);
    layout->addWidget(makeHeading(tr("The course")));
    layout->addWidget(m_list, 1);

    m_list->setObjectName("lessonList");
    m_list->setAccessibleName(tr("Lessons"));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->viewport()->setCursor(Qt::PointingHandCursor);
    for (const BuiltInLesson& lesson : builtInLessons()) {
        auto* item = new QListWidgetItem(m_list);
        item->setSizeHint({1, fontMetrics().height() * 3 / 2});
        item->setToolTip(formToolTip(lesson.summary));
    }
    connect(m_learn, &QPushButton::clicked, this, [this] { emit chosen(placeToContinue()); });
    for (const auto picked : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(m_list, picked, this, [this](const QModelIndex& index) {
            // A double click sends both signals, and the first has opened the lesson.
            if (isVisible())
                emit chosen({&builtInLessons().at(static_cast<std::size_t>(index.row()))});
        });
    }
    showProgress();
}

void StartPage::showProgress() {
    const std::vector<BuiltInLesson>& all = builtInLessons();
    for (int row = 0; const BuiltInLesson& lesson : all) {
        m_list->item(row)->setText(QString("%1. %2%3").arg(row + 1).arg(lesson.isDone() ? "✓ " : "", lesson.title));
        ++row;
    }
    const CoursePlace place = placeToContinue();
    const auto number = place.lesson - all.data() + 1;
    m_learn->setText(std::ranges::all_of(all, &BuiltInLesson::isDone) ? tr("Learn: you have finished the course")
                     : number == 1 && place.step == 0                 ? tr("Learn: start the course")
                                                                      : tr("Learn: go on with lesson %1").arg(number));
}

} // namespace tidemark
