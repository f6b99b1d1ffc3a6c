#include "lessons/lesson_guide.h"

#include "runtime/session.h"

#include <QPointer>
#include <QUndoStack>
#include <nlohmann/json.hpp>

namespace tidemark {

LessonGuide::LessonGuide(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {
    for (const BackgroundJob* job : {&m_job, &m_check})
        connect(job, &BackgroundJob::failed, this, &LessonGuide::faulted);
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
    m_step = std::min(step, m_lesson->steps.size() - 1);
    m_page.reset();
    m_prediction.reset();
    load(m_lesson->steps[m_step]);
    request(Staging::Play);
    // Its author should hear of a fault in the last step without walking there.
    m_check.start([this, lesson = *m_lesson](const Progress& progress) -> BackgroundJob::Outcome {
        const Expected<std::vector<LessonPage>> pages = checkLesson(lesson, progress);
        if (pages)
            return {};
        return
            [this, text = lesson.title + ": " + pages.error().message] { emit faulted(QString::fromStdString(text)); };
    });
    emit changed();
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
    m_workspace.view.set(&ViewRequest::hidesWatermark, false);
    m_workspace.view.set(&ViewRequest::hidesAnswers, false);
    emit changed();
}

void LessonGuide::load(const LessonStep& step) {
    m_isLoading = true;
    m_workspace.document.replace(*step.json, {});
    m_isLoading = false;
    m_workspace.view.set(&ViewRequest::hidesWatermark, m_lesson->hidesWatermark);
    if (m_lesson->timeBase == TimeBase::Seconds)
        m_workspace.view.set(&ViewRequest::timeBase, TimeBase::Seconds);
}

void LessonGuide::goTo(std::size_t step) {
    const LessonStep& to = m_lesson->steps.at(step);
    const bool isReloaded = isLeft() || m_workspace.document.scenario() != to.scenario;
    m_step = step;
    m_page.reset();
    m_prediction.reset();
    if (isReloaded)
        load(to);
    request(isReloaded ? Staging::Jump : Staging::Play);
}

void LessonGuide::predict(const std::string& choice) {
    m_prediction = choice;
    request(Staging::Play);
}

void LessonGuide::restore() {
    load(m_lesson->steps[m_step]);
    request(Staging::Jump);
}

const LessonScene* LessonGuide::scene() const {
    if (!m_page || !*m_page || isLeft())
        return nullptr;
    return m_prediction && !(*m_page)->question.empty() ? &(*m_page)->revealing : &(*m_page)->asking;
}

bool LessonGuide::isAsking() const {
    return m_lesson && !m_lesson->steps[m_step].ask.empty() && !m_prediction && !isLeft();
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
    const LessonStep& step = m_lesson->steps[m_step];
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
        if (staging != Staging::None || !m_workspace.view.request().heights)
            stage(**m_page, staging == Staging::None ? Staging::Jump : staging);
        else if (!m_lesson->steps[m_step].point.empty())
            m_workspace.view.set(&ViewRequest::selection, scene()->selection);
    }
    emit changed();
}

void LessonGuide::stage(const LessonPage& page, Staging staging) {
    m_workspace.view.holdAround(page.extent);
    m_workspace.view.set(&ViewRequest::selection, scene()->selection);
    m_workspace.link.post([stop = scene()->stop, staging, length = page.extent.length()](Session& session) {
        // The whole lesson would play in at most five seconds.
        session.transport().setSpeed(toSeconds(roundStep(length / 5)));
        if (staging == Staging::Jump)
            session.transport().seek(stop);
        session.transport().playTo(stop);
    });
}

} // namespace tidemark
