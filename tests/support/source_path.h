#pragma once

#include <string>
#include <string_view>

namespace tidemark {

/// The full path of a file in the source tree, given as `tests/formats/sample.json`.
std::string sourcePath(std::string_view relative);
/// The full path of a program that was built with the tests.
std::string programPath(std::string_view name);

} // namespace tidemark
