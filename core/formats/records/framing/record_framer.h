#pragma once

#include "model/error.h"
#include "model/raw_batch.h"
#include "model/scenario.h"

#include <memory>
#include <string>
#include <vector>

namespace tidemark {

struct FramerSettings {
    InputId input = 0;
    RecordFormat format = RecordFormat::Guess;
    /// The path of the arrays inside a JSON document.
    std::string recordsPath;
    /// Decide the format from the first line, instead of waiting for a larger sample.
    bool isLive = false;
    /// A lone object on one line is a record, even if it holds an array of objects. Live streams imply it.
    bool expectsLines = false;
    /// The columns of an earlier stretch of the same stream, for CSV that resumes without a header.
    std::shared_ptr<const CsvLayout> earlierLayout;
    /// As `SourceSettings::pattern`.
    std::string pattern;
    /// What its records have as `$file`.
    std::string file;
    DecimalMark decimalMark = DecimalMark::Guess;
    /// Where documents nest their arrays, the records are the objects that have it.
    std::string timeField;
    /// Each message or line is one record, whatever it holds, as for the table of a job.
    bool keepsMessages = false;
};

/// Cuts a stream of bytes into raw records in UTF-8. It takes any text format; plain or gzip; in UTF-8, UTF-16 or
/// Windows-1252. Unless the stream is live, the records do not depend on how the bytes are portioned.
class RecordFramer {
public:
    explicit RecordFramer(FramerSettings settings);
    RecordFramer(RecordFramer&&) noexcept;
    RecordFramer& operator=(RecordFramer&&) noexcept;
    ~RecordFramer();

    /// Appends the records that `bytes` complete. An error ends the stream; the records before it are in `batch`.
    Expected<void> push(std::string_view bytes, RawBatch& batch);
    /// Appends what is left at the end of the stream.
    Expected<void> finish(RawBatch& batch);

    /// As set or found; `Guess` until enough has come.
    RecordFormat format() const;
    /// As set or found; empty unless the records are inside a document.
    const std::string& recordsPath() const;
    /// Null unless the records are CSV.
    const std::shared_ptr<const CsvLayout>& layout() const;
    /// How much text the bytes have unpacked to.
    std::int64_t textBytes() const;
    /// What was assumed or skipped. Each is returned once.
    std::vector<std::string> takeWarnings();

private:
    class State;

    std::unique_ptr<State> m_state;
};

} // namespace tidemark
