#pragma once

#include "formats/records/framing/line_splitter.h"
#include "model/raw_batch.h"

#include <span>

namespace tidemark {

/// What the first lines of a CSV file show.
struct CsvOpening {
    /// The names may still be in the file's own encoding.
    CsvLayout layout;
    /// Records start on this line or after it.
    std::int64_t firstDataLine = 1;
    /// The lines above the header that are not blank, without a `sep=` line.
    std::int64_t titleLines = 0;
    bool hasHeader = true;
};

CsvOpening sniffCsv(std::span<const SampleLine> lines);

/// Excel's `sep=;`.
bool isSeparatorLine(std::string_view line);

} // namespace tidemark
