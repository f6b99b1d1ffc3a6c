#pragma once

#include "model/error.h"
#include "model/scenario.h"

namespace tidemark {

/// Of a folder or a pattern, and of an archive.
constexpr std::size_t kMostFiles = 100'000;

/// The file itself, or those in a folder and its folders, or those that a pattern such as `days/*.csv` matches. They
/// are in order of name, where numbers count by their value: `part-2` comes before `part-10`.
Expected<std::vector<std::string>> listFiles(const std::string& path);

/// Some part of the path starts with `.` or `_`, like what tools keep for themselves beside the data.
bool isSkippedName(std::string_view relativePath);

bool isParquetFile(const std::string& path);

/// Reading the input starts the program duckdb.
bool startsProgram(const SourceSettings& source);

} // namespace tidemark
