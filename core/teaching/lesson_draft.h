#pragma once

#include "teaching/lesson_run.h"

namespace tidemark {

/// The text of a lesson file for the run. It asks about each labelled event that was late or lost, and fails if such a
/// label is not one word of its own.
Expected<std::string> draftLesson(LessonRun& run, const std::string& title);

} // namespace tidemark
