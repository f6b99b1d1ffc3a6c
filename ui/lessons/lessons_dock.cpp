#include "lessons/lessons_dock.h"

#include "forms/form_text.h"
#include "lessons/lesson_catalog.h"
#include "lessons/lesson_panel.h"
#include "panels/card.h"
#include "shell/actions.h"
#include "shell/file_commands.h"
#include "timeline/timeline_canvas.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QStackedWidget>

namespace tidemark {
namespace {

/// The built-in lesson that comes after this one, or null.
const BuiltInLesson* lessonAfter(const Lesson& lesson) {
    const std::vector<BuiltInLesson>& all = builtInLessons();
    const auto found = std::ranges::find(all, formText(lesson.title), &BuiltInLesson::title);
    return all.end() - found > 1 ? &found[1] : nullptr;
}

bool isAsking(const LessonGuide& guide) {
    return guide.scene() != nullptr && !guide.lesson()->steps[guide.step()].ask.empty() && !guide.prediction();
}

} // namespace

LessonsDock::LessonsDock(Workspace& workspace, FileCommands& files, TimelineCanvas& canvas, QMenu& menu,
                         QWidget& window)
    : QDockWidget(&window), m_files(files), m_canvas(canvas), m_guide(new LessonGuide(workspace, this)),
      m_pages(new QStackedWidget) {
    fillMenu(menu);
    m_pages->addWidget(makeStartPage(window));
    m_pages->addWidget(new LessonPanel(*m_guide, *m_back, *m_next));
    setWidget(m_pages);
    connect(m_guide, &LessonGuide::changed, this, &LessonsDock::refresh);
    connect(m_guide, &LessonGuide::faulted, &files, &FileCommands::failed);
    connect(&files, &FileCommands::lessonLoaded, this, [this](const Lesson& lesson) {
        m_guide->open(lesson);
        show();
        raise();
    });
    refresh();
}

void LessonsDock::fillMenu(QMenu& menu) {
    addCommand(menu, {"startPage", tr("&Start Page"), Qt::CTRL | Qt::Key_L}, [this] { showStartPage(); });
    menu.addSeparator();
    for (const BuiltInLesson& lesson : builtInLessons())
        addCommand(menu, {"lesson." + lesson.name, lesson.title}, [this, &lesson] { m_files.openLesson(lesson.path); });
    menu.addSeparator();
    m_next = addCommand(menu, {"lessonNext", tr("&Go On"), Qt::Key_PageDown}, [this] { goOn(); });
    m_back = addCommand(menu, {"lessonBack", tr("Go &Back"), Qt::Key_PageUp},
                        [this] { m_guide->goTo(m_guide->step() - 1); });
    m_back->setIconText(tr("Back"));
    menu.addSeparator();
    addCommand(menu, {"openLesson", tr("&Open a Lesson File…")}, [this] { m_files.chooseAndOpen(); });
}

QWidget* LessonsDock::makeStartPage(QWidget& window) {
    auto* page = new QWidget;
    page->setAccessibleName(tr("Start page"));
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addWidget(makeHeading(tr("Explore")));
    layout->addWidget(makeParagraph(tr("Click any event or window on the timeline to have it explained.")));
    for (const auto& [name, text] :
         {std::pair("open", tr("Open your own data…")), std::pair("connect", tr("Connect to a live stream…")),
          std::pair("newSandbox", tr("Draw events in a sandbox"))}) {
        auto* button = new QPushButton(text);
        connect(button, &QPushButton::clicked, window.findChild<QAction*>(name), &QAction::trigger);
        layout->addWidget(button);
    }
    layout->addSpacing(8);
    layout->addWidget(makeHeading(tr("Take a lesson")));
    auto* list = new QListWidget;
    list->setObjectName("lessonList");
    list->setAccessibleName(tr("Lessons"));
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    for (const BuiltInLesson& lesson : builtInLessons()) {
        auto* item = new QListWidgetItem(QString("%1. %2").arg(list->count() + 1).arg(lesson.title), list);
        item->setSizeHint({1, fontMetrics().height() * 3 / 2});
        item->setToolTip(formToolTip(lesson.summary));
    }
    for (const auto chosen : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(list, chosen, this, [this](const QModelIndex& index) {
            if (!m_guide->lesson())
                m_files.openLesson(builtInLessons().at(static_cast<std::size_t>(index.row())).path);
        });
    }
    layout->addWidget(list, 1);
    return page;
}

void LessonsDock::showStartPage() {
    m_guide->close();
    show();
    raise();
}

void LessonsDock::goOn() {
    const Lesson& lesson = *m_guide->lesson();
    if (isAsking(*m_guide))
        m_guide->predict({});
    else if (m_guide->step() + 1 < lesson.steps.size())
        m_guide->goTo(m_guide->step() + 1);
    else if (const BuiltInLesson* next = lessonAfter(lesson))
        m_files.openLesson(next->path);
    else
        showStartPage();
}

void LessonsDock::refresh() {
    const std::optional<Lesson>& lesson = m_guide->lesson();
    setWindowTitle(lesson ? tr("Lesson") : tr("Start"));
    m_pages->setCurrentIndex(lesson ? 1 : 0);
    m_back->setEnabled(lesson && m_guide->step() > 0);
    m_next->setEnabled(lesson.has_value());
    if (lesson)
        m_next->setIconText(isAsking(*m_guide)                           ? tr("Show the answer")
                            : m_guide->step() + 1 < lesson->steps.size() ? tr("Next")
                            : lessonAfter(*lesson) != nullptr            ? tr("Next lesson")
                                                                         : tr("Finish"));
    const LessonScene* scene = m_guide->scene();
    m_canvas.setCallout(scene != nullptr ? scene->callout : std::nullopt, scene != nullptr ? scene->stop : Position());
}

} // namespace tidemark
