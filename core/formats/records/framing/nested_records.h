#pragma once

#include "formats/records/lines/line_reader.h"

namespace tidemark {

/// Takes whole JSON documents, and hands on the elements of each array at `path`, with what surrounds them as their
/// envelope's parent. In the path, `[*]` stands for every element and `*` for every member.
std::unique_ptr<LineReader> makeNestedReader(const std::string& path);

/// The path of the outermost arrays whose objects have the time field, or without one, some time. It is empty if the
/// records `depth` arrays down have it already, or if none has. The sample may be cut short.
Expected<std::string> findNestedRecords(std::string_view sample, const std::string& timeField, std::size_t depth);

/// What the user is told of a path that was found, and of one that leads nowhere.
std::string recordsWarning(std::string_view path);
tl::unexpected<Error> noArrayAt(std::string_view path);

} // namespace tidemark
