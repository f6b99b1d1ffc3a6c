#include "lessons/lesson_guide.h"

#include "runtime/session.h"

#include <QPointer>
#include <nlohmann/json.hpp>

namespace tidemark {

LessonGuide::LessonGuide(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {
    for (const BackgroundJob* job : {&m_job, &m_check})
        connect(job, &BackgroundJob::failed, this, &LessonGuide::faulted);
    connect(&workspace.document, &ScenarioDocument::replaced, this, [this] {
        if (!m_isLoading)
            close();
    });
    connect(&workspace.document, &ScenarioDocument::scenarioChanged, this, [this] {
        if (m_lesson && !m_isLoading)
            request(m_staging);
    });
    connect(&workspace.link, &SessionLink::frameChanged, this, &LessonGuide::askEngine);
}

void LessonGuide::open(Lesson lesson) {
    m_lesson = std::move(lesson);
    m_step = 0;
    m_page.reset();
    m_prediction.reset();
    load(m_lesson->steps.front());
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
    emit changed();
}

void LessonGuide::load(const LessonStep& step) {
    m_isLoading = true;
    m_workspace.document.replace(*step.json, {});
    m_isLoading = false;
}

void LessonGuide::goTo(std::size_t step) {
    const LessonStep& from = m_lesson->steps[m_step];
    const LessonStep& to = m_lesson->steps.at(step);
    const bool isForward = step > std::exchange(m_step, step);
    m_prediction.reset();
    const bool isReloaded = from.scenario != to.scenario && m_workspace.document.scenario() == from.scenario;
    if (isReloaded)
        load(to);
    else if (isForward && !to.edits.empty())
        m_workspace.document.setAll(to.edits, tr("Lesson step"));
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
    if (!m_page || !*m_page)
        return nullptr;
    return m_prediction && !(*m_page)->question.empty() ? &(*m_page)->revealing : &(*m_page)->asking;
}

void LessonGuide::request(Staging staging) {
    ++m_requestCount;
    m_job.cancel();
    m_staging = staging;
    m_hasAsked = false;
    m_isWaiting = isSmallAndInline(m_workspace.document.scenario());
    if (m_isWaiting)
        askEngine();
    else
        take(failure("its input has been replaced"));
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
    m_job.start([this, snapshot, step = m_lesson->steps[m_step], json = m_workspace.document.sharedJson(),
                 base = m_workspace.view.request().timeBase](const Progress& progress) -> BackgroundJob::Outcome {
        LessonRun run(snapshot, json, base, progress);
        return [this, page = makePage(step, run)] { take(page); };
    });
}

void LessonGuide::take(Expected<LessonPage> page) {
    m_hasAsked = false;
    m_page = std::move(page);
    const Staging staging = std::exchange(m_staging, Staging::None);
    if (const LessonScene* shown = scene(); shown != nullptr && staging != Staging::None) {
        const TimeSpan extent = (*m_page)->extent;
        m_workspace.view.holdAround(extent);
        m_workspace.view.set(&ViewRequest::selection, shown->selection);
        m_workspace.link.post([stop = shown->stop, staging, extent](Session& session) {
            // The whole lesson would play in at most five seconds.
            session.transport().setSpeed(toSeconds(roundStep(extent.length() / 5)));
            if (staging == Staging::Jump)
                session.transport().seek(stop);
            session.transport().playTo(stop);
        });
    }
    emit changed();
}

} // namespace tidemark
