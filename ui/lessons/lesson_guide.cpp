#include "lessons/lesson_guide.h"

#include "runtime/session.h"

#include <QPointer>
#include <QScopedValueRollback>
#include <QUndoStack>
#include <nlohmann/json.hpp>

namespace tidemark {

LessonGuide::LessonGuide(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {
    for (const BackgroundJob* job : {&m_job, &m_check})
        connect(job, &BackgroundJob::failed, this, &LessonGuide::checked);
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] {
        if (!m_isLoading)
            close();
    });
    connect(&workspace.document, &ScenarioDocument::scenarioChanged, this, &LessonGuide::noticeEdit);
    connect(&workspace, &Workspace::firedByHand, this, &LessonGuide::noticeEdit);
    connect(&workspace.link, &SessionLink::frameChanged, this, &LessonGuide::askEngine);
}

void LessonGuide::open(Lesson lesson, std::size_t step) {
    m_lesson = std::move(lesson);
    enter(step, true);
    request(Staging::Play);
    check();
    emit changed();
}

void LessonGuide::revise(Lesson lesson, std::size_t step, bool revealsAnswer) {
    const bool wasOpen = std::exchange(m_lesson, std::move(lesson)).has_value();
    const LessonStep before = m_shown;
    const bool wasRevealed = m_prediction.has_value();
    const bool isReloaded = enter(step, !wasOpen);
    if (revealsAnswer)
        m_prediction = "";
    const auto lookOf = [](const LessonStep& of) { return std::tie(of.stop, of.reveal, of.point, of.stage, of.view); };
    // While events are being dragged, the playhead and the selection stay with them.
    request(isReloaded || wasRevealed != revealsAnswer || lookOf(before) != lookOf(m_shown) ? Staging::Jump
                                                                                            : Staging::None);
    check();
}

/// Its author should hear of a fault in the last step without walking there.
void LessonGuide::check() {
    m_check.start([this, lesson = *m_lesson](const Progress& progress) -> BackgroundJob::Outcome {
        const Expected<std::vector<LessonPage>> pages = checkLesson(lesson, progress);
        return [this, fault = pages ? "" : lesson.title + ": " + pages.error().message] {
            emit checked(QString::fromStdString(fault));
        };
    });
}

void LessonGuide::close() {
    if (!m_lesson)
        return;
    m_lesson.reset();
    m_page.reset();
    m_isWaiting = m_hasAsked = false;
    ++m_requestCount;
    m_job.cancel();
    m_check.cancel();
    ViewRequest view = m_workspace.view.request();
    view.isOfLesson = view.hidesWatermark = view.hidesAnswers = false;
    view.upcoming = 0;
    m_workspace.view.send(view);
    emit changed();
}

bool LessonGuide::enter(std::size_t step, bool replacesAnyway) {
    const ScenarioDocument& document = m_workspace.document;
    const bool isSolved = !replacesAnyway && scene() != nullptr && (*m_page)->isSolved() && document.isValid();
    m_step = std::min(step, m_lesson->steps.size() - 1);
    m_shown = m_lesson->steps[m_step];
    // The user's own solution stays on the screen.
    if (isSolved && m_shown.kind == LessonStep::Kind::Ending) {
        m_shown.json = document.sharedJson();
        m_shown.scenario = document.scenario();
    }
    m_page.reset();
    m_prediction.reset();
    // Two plans of one script are not equal.
    const bool isSame =
        m_shown.scenario.policy.job ? document.json() == *m_shown.json : document.scenario() == m_shown.scenario;
    if (replacesAnyway || !isSame) {
        const QScopedValueRollback loading(m_isLoading, true);
        m_workspace.document.replace(*m_shown.json, {});
    }
    m_workspace.view.set(&ViewRequest::hidesWatermark, m_lesson->hidesWatermark);
    if (m_lesson->timeBase == TimeBase::Seconds && (replacesAnyway || !isSame))
        m_workspace.view.set(&ViewRequest::timeBase, TimeBase::Seconds);
    return replacesAnyway || !isSame;
}

void LessonGuide::goTo(std::size_t step) {
    request(enter(step, isLeft()) ? Staging::Jump : Staging::Play);
}

void LessonGuide::fill(const std::string& blank, const std::string& value) {
    const Expected<LessonStep> filled = withEdits(m_shown, {{blank, value}});
    if (!filled) {
        m_shown.filled[blank] = value;
        take(tl::unexpected(filled.error()));
        return;
    }
    m_shown = *filled;
    m_workspace.document.edit(*m_shown.json, tr("Fill a blank"));
    request(Staging::Jump);
}

void LessonGuide::predict(const std::string& choice) {
    m_prediction = choice;
    request(Staging::Play);
}

void LessonGuide::restore() {
    const std::optional<std::string> prediction = m_prediction;
    enter(m_step, true);
    m_prediction = prediction;
    request(Staging::Jump);
}

const LessonScene* LessonGuide::scene() const {
    if (!m_page || !*m_page || isLeft())
        return nullptr;
    return m_prediction && !(*m_page)->question.empty() ? &(*m_page)->revealing : &(*m_page)->asking;
}

bool LessonGuide::isAsking() const {
    return m_lesson && !m_shown.ask.empty() && !m_prediction && !isLeft();
}

void LessonGuide::noticeEdit() {
    if (m_lesson && !m_isLoading)
        request(m_staging);
}

void LessonGuide::request(Staging staging) {
    m_workspace.view.set(&ViewRequest::hidesAnswers, isAsking());
    ++m_requestCount;
    m_job.cancel();
    m_staging = staging;
    m_hasAsked = false;
    m_isWaiting = isSmallAndInline(m_workspace.document.scenario());
    if (m_isWaiting)
        askEngine();
    else
        take(LessonPage{.isLeft = true});
}

void LessonGuide::askEngine() {
    if (!m_isWaiting || !m_workspace.link.showsWholeInput())
        return;
    m_isWaiting = false;
    m_hasAsked = true;
    m_workspace.link.withSnapshot([guide = QPointer(this), request = m_requestCount](const Snapshot& snapshot) {
        if (!guide.isNull() && request == guide->m_requestCount)
            guide->startPage(snapshot);
    });
}

void LessonGuide::startPage(const Snapshot& snapshot) {
    const LessonStep& step = m_shown;
    // Goals spell their times in the lesson's own way.
    const TimeBase base = step.goals.empty() ? m_workspace.view.request().timeBase : m_lesson->timeBase;
    m_job.start([this, snapshot, step, base,
                 json = m_workspace.document.sharedJson()](const Progress& progress) -> BackgroundJob::Outcome {
        LessonRun run(snapshot, json, base, progress);
        return [this, page = makePage(step, run)] { take(page); };
    });
}

void LessonGuide::take(Expected<LessonPage> page) {
    m_hasAsked = false;
    m_page = std::move(page);
    const Staging staging = std::exchange(m_staging, Staging::None);
    m_workspace.view.set(&ViewRequest::hidesAnswers, isAsking());
    if (scene() != nullptr) {
        // What an exercise changes is not work that the user would want to save.
        m_workspace.document.undoStack()->setClean();
        // An edit of the kind of time resets the view.
        if (m_shown.isInDebugger && staging != Staging::None)
            showDebugger();
        else if (!m_shown.isInDebugger && (staging != Staging::None || !m_workspace.view.request().heights))
            stage(**m_page, staging == Staging::None ? Staging::Jump : staging);
        else if (!m_shown.goals.empty() && !m_shown.point.empty())
            m_workspace.view.set(&ViewRequest::selection, scene()->selection);
    }
    emit changed();
}

void LessonGuide::showDebugger() {
    m_workspace.view.forgetPlace();
    m_workspace.showOverview();
}

void LessonGuide::stage(const LessonPage& page, Staging staging) {
    ViewRequest view = m_workspace.view.request();
    showScene(m_shown, page, *scene(), view);
    m_workspace.view.send(view);
    m_workspace.link.post([stop = scene()->stop, staging, length = page.extent.length()](Session& session) {
        // The whole lesson would play in at most five seconds.
        session.transport().setSpeed(toSeconds(roundStep(length / 5)));
        if (staging == Staging::Jump)
            session.transport().seek(stop);
        session.transport().playTo(stop);
    });
}

} // namespace tidemark
