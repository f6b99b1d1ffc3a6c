#pragma once

#include "teaching/lesson.h"
#include "teaching/lesson_run.h"

namespace tidemark {

/// What the engine says to something like `fate C`.
struct StatedFact {
    std::string value;
    /// The usual values, if it has only a few.
    std::vector<std::string> choices;
    /// The event that it is about; 0 if there is none.
    Seq subject = 0;
    /// It is about that event's window.
    bool isOfWindow = false;
};

/// The stage that the step is about. Its run is of a job.
std::uint32_t stageOf(const LessonStep& step, const RunView& view);

/// Those that the step's kind of run has, such as `fate C`.
std::vector<std::string> factExamples(const LessonStep& step);

Expected<StatedFact> stateFact(const LessonStep& step, LessonRun& run, Position when, const std::string& fact);

} // namespace tidemark
