#pragma once

#include "model/join_result.h"
#include "teaching/lesson.h"
#include "teaching/lesson_run.h"

namespace tidemark {

/// The HTML of what a step shows under its text: results so far, lines of its script, findings or settings.
Expected<std::string> exhibitsOf(const LessonStep& step, LessonRun& run, Position when);

/// What the scenario's query gave at each firing so far.
std::vector<JoinResult> joinsOfFirings(const LessonRun& run, const RunView& view);

} // namespace tidemark
