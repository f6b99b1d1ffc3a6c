#pragma once

#include "formats/records/framing/line_splitter.h"
#include "formats/records/lines/json_object.h"
#include "model/error.h"
#include "model/raw_batch.h"
#include "model/scenario.h"

#include <span>

namespace tidemark {

/// Turns the lines of a text format into JSON records. A line that does not fit becomes a faulty record.
class LineReader {
public:
    using Sink = std::function<void(const Piece&, const Envelope&)>;

    virtual ~LineReader() = default;

    /// The line is UTF-8.
    void push(const Piece& line, const Sink& sink);
    /// Hands on a record that further lines could have continued.
    virtual void finish(const Sink& /*sink*/) {}

protected:
    /// The line is not blank. Its record may be handed on later, or not at all if the line is a remark.
    virtual Expected<void> read(const Piece& line, const Sink& sink) = 0;

    void handOn(std::int64_t line, const Sink& sink, const Envelope& envelope = {}) {
        sink({m_object.finish(), line}, envelope);
    }

    JsonObject m_object;
};

/// The format that a stream's first lines show, if it is one that a `LineReader` takes.
std::optional<RecordFormat> sniffLineFormat(std::span<const SampleLine> lines);

/// Null for any other format. A pattern comes before the format, and must be valid.
std::unique_ptr<LineReader> makeLineReader(RecordFormat format, const std::string& pattern);

Expected<void> checkPattern(const std::string& pattern);

/// InfluxDB's annotated CSV, whose tables each have their own header.
bool isAnnotatedCsv(std::span<const SampleLine> lines);
std::unique_ptr<LineReader> makeAnnotatedCsvReader();

// Each of these is one format.

std::unique_ptr<LineReader> makePatternReader(const std::string& pattern);
std::unique_ptr<LineReader> makeAccessLogReader();
std::unique_ptr<LineReader> makeLogReader();
std::unique_ptr<LineReader> makeLogfmtReader();
std::unique_ptr<LineReader> makeInfluxReader();
/// With `keepsMessages`, a message that is no JSON object is not made into one.
std::unique_ptr<LineReader> makePrefixedReader(bool keepsMessages = false);
/// Its lines need not be UTF-8, since kcat writes binary keys and values into its JSON as they are.
std::unique_ptr<LineReader> makeKcatReader();

/// These checks are stricter than the formats' readers, which would also accept many rows of CSV.
bool looksLikeLog(std::string_view line);
bool looksLikeLogfmt(std::string_view line);
bool looksPrefixed(std::string_view line);
/// It is a line of `kcat -J`.
bool isKcatLine(std::string_view line);

/// The record that the log reader made has a time like `26/03/14 09:00:01`, which Spark and Hadoop start with the year.
bool hasSparkTime(std::string_view record);

} // namespace tidemark
