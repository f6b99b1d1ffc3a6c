#pragma once

#include "analysis/explanation.h"
#include "teaching/callout.h"
#include "teaching/lesson.h"
#include "teaching/lesson_run.h"

namespace tidemark {

/// What the screen shows before or after a prediction.
struct LessonScene {
    Position stop;
    Selection selection;
    std::optional<Callout> callout;
    std::string text;
};

/// One step of a lesson, with the engine's facts filled in.
struct LessonPage {
    TimeSpan extent;
    LessonScene asking;
    /// Empty if there is none; then so is the rest.
    std::string question;
    /// In an order that does not give the answer away.
    std::vector<std::string> choices;
    std::string answer;
    /// If the run is not the one that the lesson was written for, its text is the inspector's instead.
    LessonScene revealing;
    bool isAsWritten = true;
    /// Every fact that went into it, as `time C = 00:00:04`.
    std::vector<std::string> facts;
};

Expected<LessonPage> makePage(const LessonStep& step, LessonRun& run);

/// Runs each step as written, and gives its page or the first error.
Expected<std::vector<LessonPage>> checkLesson(const Lesson& lesson, const Progress& progress = {});

} // namespace tidemark
