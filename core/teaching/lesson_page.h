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

struct GoalState {
    std::string text;
    /// What the goal's fact is now.
    std::string value;
    bool isMet = false;
};

/// One step of a lesson, with the engine's facts filled in.
struct LessonPage {
    /// The run is not the one that the step was written for, so its text could be false. Nothing else is filled in.
    bool isLeft = false;
    TimeSpan extent;
    LessonScene asking;
    /// Empty if there is none; then so is the rest.
    std::string question;
    /// In an order that does not give the answer away.
    std::vector<std::string> choices;
    std::string answer;
    LessonScene revealing;
    std::vector<GoalState> goals;
    /// Every fact that went into it, as `time C = 4s`.
    std::vector<std::string> facts;

    bool isSolved() const { return !goals.empty() && std::ranges::all_of(goals, &GoalState::isMet); }
};

Expected<LessonPage> makePage(const LessonStep& step, LessonRun& run);

/// Runs each step as written, and gives its page or the first error. An exercise's solution must meet its goals.
Expected<std::vector<LessonPage>> checkLesson(const Lesson& lesson, const Progress& progress = {});

} // namespace tidemark
