#pragma once

#include "model/error.h"

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace tidemark {

/// Absolute and free of links, as far as the path exists. The empty path is the current folder.
std::filesystem::path resolvedPath(const std::filesystem::path& path);

/// Replaces the file whole or not at all. If `write` fails, so does this, and the file stays as it was.
Expected<void> replaceFile(const std::filesystem::path& path,
                           const std::function<Expected<void>(std::ostream&)>& write);
Expected<void> replaceFile(const std::filesystem::path& path, std::string_view text);

} // namespace tidemark
