#include "lessons/lessons_dock.h"

#include "forms/form_text.h"
#include "lessons/lesson_panel.h"
#include "lessons/start_page.h"
#include "shell/actions.h"
#include "shell/file_commands.h"
#include "timeline/timeline_canvas.h"

#include <QStackedWidget>

namespace tidemark {
namespace {

/// Null for a lesson that is not of the course.
const BuiltInLesson* inCourse(const Lesson& lesson) {
    const std::vector<BuiltInLesson>& all = builtInLessons();
    const auto found = std::ranges::find(all, formText(lesson.title), &BuiltInLesson::title);
    return found != all.end() && found->summary == formText(lesson.summary) ? &*found : nullptr;
}

const BuiltInLesson* lessonAfter(const Lesson& lesson) {
    const BuiltInLesson* own = inCourse(lesson);
    return own != nullptr && own != &builtInLessons().back() ? own + 1 : nullptr;
}

QString nameOfNextPage(const LessonGuide& guide) {
    const std::vector<LessonStep>& steps = guide.lesson()->steps;
    if (guide.isAsking())
        return LessonsDock::tr("Show the answer");
    if (guide.step() + 1 == steps.size())
        return lessonAfter(*guide.lesson()) != nullptr ? LessonsDock::tr("Next lesson") : LessonsDock::tr("Finish");
    return steps[guide.step() + 1].kind == LessonStep::Kind::Exercise ? LessonsDock::tr("To the exercise")
                                                                      : LessonsDock::tr("Next");
}

} // namespace

LessonsDock::LessonsDock(Workspace& workspace, FileCommands& files, TimelineCanvas& canvas, QMenu& menu,
                         QWidget& window)
    : QDockWidget(&window), m_files(files), m_canvas(canvas), m_guide(new LessonGuide(workspace, this)),
      m_pages(new QStackedWidget), m_startPage(new StartPage(window)) {
    fillMenu(menu);
    m_pages->addWidget(m_startPage);
    m_pages->addWidget(
        new LessonPanel(*m_guide, workspace.document, *window.findChild<QAction*>("startPage"), *m_back, *m_next));
    setWidget(m_pages);
    connect(m_guide, &LessonGuide::changed, this, &LessonsDock::refresh);

    connect(m_startPage, &StartPage::chosen, this,
            [this](CoursePlace place) { m_files.openLesson(place.lesson->path, place.step); });
    connect(&files, &FileCommands::lessonLoaded, this, [this](const Lesson& lesson, std::size_t step) {
        m_guide->open(lesson, step);
        show();
        raise();
    });
    refresh();
}

void LessonsDock::fillMenu(QMenu& menu) {
    addCommand(menu, {"startPage", tr("&Start Page"), Qt::CTRL | Qt::Key_L}, [this] {
        showStartPage();
    })->setIconText(tr("Leave"));
    menu.addSeparator();
    for (const BuiltInLesson& lesson : builtInLessons())
        addCommand(
            menu,
            {"lesson." + lesson.name, QString("%1. %2").arg(&lesson - builtInLessons().data() + 1).arg(lesson.title)},
            [this, &lesson] { m_files.openLesson(lesson.path); });
    menu.addSeparator();
    m_next = addCommand(menu, {"lessonNext", tr("&Go On"), Qt::Key_PageDown}, [this] { goOn(); });
    m_back = addCommand(menu, {"lessonBack", tr("Go &Back"), Qt::Key_PageUp},
                        [this] { m_guide->goTo(m_guide->step() - 1); });
    m_back->setIconText(tr("Back"));
    menu.addSeparator();
    addCommand(menu, {"openLesson", tr("&Open a Lesson File…")}, [this] { m_files.chooseAndOpen(); });
}

void LessonsDock::showStartPage() {
    m_guide->close();
    show();
    raise();
}

/// A lesson without its text would only keep the tools hidden.
void LessonsDock::closeEvent(QCloseEvent* event) {
    m_guide->close();
    QDockWidget::closeEvent(event);
}

void LessonsDock::goOn() {
    const Lesson& lesson = *m_guide->lesson();
    if (m_guide->isAsking())
        m_guide->predict({});
    else if (m_guide->step() + 1 < lesson.steps.size())
        m_guide->goTo(m_guide->step() + 1);
    else if (const BuiltInLesson* next = lessonAfter(lesson))
        m_files.openLesson(next->path);
    else
        showStartPage();
}

void LessonsDock::noteProgress() {
    const BuiltInLesson* lesson = m_guide->lesson() ? inCourse(*m_guide->lesson()) : nullptr;
    if (lesson == nullptr) {
        m_startPage->showProgress();
        return;
    }
    const bool isSolved = m_guide->scene() != nullptr && (*m_guide->page())->isSolved();
    rememberPlace(isSolved ? CoursePlace() : CoursePlace{lesson, m_guide->step()});
    if (isSolved)
        lesson->markDone();
    if (m_guide->shownStep().kind == LessonStep::Kind::Ending)
        rememberPlace({});
    // In the debugger, the goals may be behind the inspector.
    if (std::exchange(m_wasSolved, isSolved) != isSolved && isSolved)
        raise();
}

void LessonsDock::refresh() {
    noteProgress();
    const std::optional<Lesson>& lesson = m_guide->lesson();
    setWindowTitle(lesson ? tr("Lesson") : tr("Start"));
    m_pages->setCurrentIndex(lesson ? 1 : 0);
    m_back->setEnabled(lesson && m_guide->step() > 0);
    m_next->setEnabled(lesson.has_value());
    if (lesson)
        m_next->setIconText(nameOfNextPage(*m_guide));
    const LessonScene* scene = m_guide->scene();
    m_canvas.setCallout(scene != nullptr ? scene->callout : std::nullopt, scene != nullptr ? scene->stop : Position());
}

} // namespace tidemark
