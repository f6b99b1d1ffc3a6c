#pragma once

#include "history/snapshot.h"
#include "teaching/lesson.h"

namespace tidemark {

/// One HTML file that needs no other, with a picture for each step and for each position of an exercise's sliders.
Expected<std::string> renderWebCourse(const std::string& title, const std::vector<Lesson>& lessons,
                                      const Progress& progress = {});

/// The same for the built-in lessons.
Expected<std::string> renderWholeCourse(const Progress& progress = {});

} // namespace tidemark
