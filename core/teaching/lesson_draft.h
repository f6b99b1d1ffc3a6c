#pragma once

#include "teaching/lesson_run.h"

namespace tidemark {

/// The source of a lesson on the run. It asks about each labelled event that was late or lost, and fails if such a
/// label is not one word of its own.
Expected<Json> draftLesson(LessonRun& run, const std::string& title);

/// Takes an edit of the scenario, which was made on a page such as `/steps/2`, into a lesson's source. Events
/// belong to the whole lesson. A setting is changed from that page on.
void adoptEdit(Json& source, const std::string& page, const Json& before, const Json& after);

} // namespace tidemark
