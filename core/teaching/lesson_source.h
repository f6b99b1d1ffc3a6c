#pragma once

#include "formats/scenario/json.h"

#include <filesystem>

namespace tidemark {

constexpr std::int64_t kLessonVersion = 3;

/// Tells a lesson, even a faulty one, from a scenario and from data.
bool isLessonFile(const std::filesystem::path& path);

/// A lesson's JSON in the newest format, with its scenario inside. A scenario file is looked for in `folder`. The steps
/// are not checked yet, so that a faulty lesson can be opened and mended.
Expected<Json> readLessonSource(std::string_view text, const std::filesystem::path& folder);

} // namespace tidemark
