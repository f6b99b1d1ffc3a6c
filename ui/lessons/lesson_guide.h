#pragma once

#include "state/background_job.h"
#include "state/workspace.h"
#include "teaching/lesson_page.h"

namespace tidemark {

/// Walks through a lesson: sets its scenario, moves the playhead, and has the engine answer each step.
class LessonGuide : public QObject {
    Q_OBJECT

public:
    LessonGuide(Workspace& workspace, QObject* parent);

    void open(Lesson lesson, std::size_t step);
    /// Takes a lesson that is being written. The document stays as it is if the step has the same scenario.
    void revise(Lesson lesson, std::size_t step, bool revealsAnswer);
    void close();
    void goTo(std::size_t step);
    /// Empty text only reveals the answer.
    void predict(const std::string& choice);
    /// Fills a blank of the exercise's script.
    void fill(const std::string& blank, const std::string& value);
    /// Undoes the user's edits.
    void restore();

    const std::optional<Lesson>& lesson() const { return m_lesson; }
    std::size_t step() const { return m_step; }
    /// That step, with its blanks as the user has filled them.
    const LessonStep& shownStep() const { return m_shown; }
    /// The document is being given a step's scenario, so that its change is not the user's.
    bool isLoading() const { return m_isLoading; }
    /// The step's page, or its fault. None until it is known.
    const std::optional<Expected<LessonPage>>& page() const { return m_page; }
    /// Set once the answer is revealed.
    const std::optional<std::string>& prediction() const { return m_prediction; }
    /// What is on the screen; null without a page, or if the lesson has been left.
    const LessonScene* scene() const;
    /// The step has a question that has yet to be answered.
    bool isAsking() const;
    bool isLeft() const { return m_page && *m_page && (*m_page)->isLeft; }
    bool isBusy() const { return m_isWaiting || m_hasAsked || m_check.isRunning(); }

signals:
    void changed();
    /// All steps have been tried. The text names the first that cannot be answered as it is written, or is empty.
    void checked(const QString& fault);

private:
    enum class Staging { None, Play, Jump };

    void check();
    /// True if the document had to be replaced.
    bool enter(std::size_t step, bool replacesAnyway);
    void noticeEdit();
    void request(Staging staging);
    void askEngine();
    void startPage(const Snapshot& snapshot);
    void take(Expected<LessonPage> page);
    void showDebugger();
    void stage(const LessonPage& page, Staging staging);

    Workspace& m_workspace;
    std::optional<Lesson> m_lesson;
    std::size_t m_step = 0;
    LessonStep m_shown;
    std::optional<Expected<LessonPage>> m_page;
    std::optional<std::string> m_prediction;
    /// What to do with the playhead once the page is known.
    Staging m_staging = Staging::None;
    bool m_isLoading = false;
    /// It waits first for the worker to read the scenario, and then for the page that it has asked for.
    bool m_isWaiting = false;
    bool m_hasAsked = false;
    int m_requestCount = 0;
    BackgroundJob m_job;
    BackgroundJob m_check;
};

} // namespace tidemark
