#pragma once

#include "formats/records/framing/json_splitter.h"
#include "formats/records/framing/line_splitter.h"
#include "model/error.h"
#include "model/scenario.h"

#include <span>

namespace tidemark {

/// Whether these first bytes are those of zip, tar, zstd, bzip2, xz or lz4.
bool isPacked(std::string_view start);

/// What a file with these first bytes is, and what to do with it, if it is of a known kind that is not text.
std::string_view describeForeignFile(std::string_view start);

/// Tells the format from a stream's first lines. `Json` for one object on one line, which may be a document.
Expected<RecordFormat> sniffFormat(std::span<const SampleLine> lines);

/// Finds the records in the beginning of a JSON text. Fails if several arrays could be meant.
Expected<JsonTarget> sniffJsonTarget(std::string_view sample);

/// Whether the line looks like the first of an indented JSON document: it leaves a bracket open, and ends where such
/// lines end.
bool opensDocument(std::string_view line);

/// The first line opens a document and the second carries it on, so the first is no record that was cut short.
bool continuesDocument(std::span<const SampleLine> lines);

/// It is one whole JSON object.
bool isObjectLine(const SampleLine& line);

} // namespace tidemark
