#pragma once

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

Expected<StatedFact> stateFact(LessonRun& run, Position when, const std::string& fact);

} // namespace tidemark
