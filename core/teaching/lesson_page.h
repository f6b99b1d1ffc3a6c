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
    /// Its text, and what goes under that. Both are HTML.
    std::string text;
    std::string exhibits;
};

struct GoalState {
    std::string text;
    /// What the goal's fact is now.
    std::string value;
    bool isMet = false;

    /// Such as `F counts (now: dropped)`.
    std::string describe() const { return value == "yes" || value == "no" ? text : text + " (now: " + value + ")"; }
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

/// Reads the step's records, and runs them as it is written.
LessonRun runOfStep(const LessonStep& step, TimeBase timeBase, const Progress& progress = {});

/// Changes a view so that it shows one of a page's scenes.
void showScene(const LessonStep& step, const LessonPage& page, const LessonScene& scene, ViewRequest& view);

/// Runs each step as written, and gives its page or the first error. An exercise's solution must meet its goals.
Expected<std::vector<LessonPage>> checkLesson(const Lesson& lesson, const Progress& progress = {});

} // namespace tidemark
