#include "formats/records/framing/record_framer.h"

#include "formats/records/framing/byte_decoder.h"
#include "formats/records/framing/csv_joiner.h"
#include "formats/records/framing/format_sniffer.h"
#include "formats/records/framing/nested_records.h"
#include "formats/records/lines/line_reader.h"
#include "model/text.h"

#include <utility>

namespace tidemark {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{256} << 10;
constexpr std::size_t kMostLinesInRow = 1000;
/// An unclosed quote holds back the rows after it, which matters more while someone is waiting for them.
constexpr std::size_t kMostLinesInLiveRow = 20;

bool contains(std::string_view whole, std::string_view part) {
    const std::less_equal<> isInOrder;
    return isInOrder(whole.data(), part.data()) && isInOrder(part.data() + part.size(), whole.data() + whole.size());
}

/// A live stream may start with junk or half a line of JSON. Taken for a header, that would spoil all that follows.
bool looksLikeTable(std::span<const SampleLine> lines) {
    const auto isJson = [](const SampleLine& line) {
        return line.text.find("\":") != std::string_view::npos || trimmed(line.text).ends_with('}');
    };
    const auto isRow = [](const SampleLine& line) {
        return line.text.find_first_of(",;\t|") != std::string_view::npos;
    };
    return std::ranges::none_of(lines.first(std::min<std::size_t>(lines.size(), 2)), isJson) &&
           std::ranges::any_of(lines, isRow);
}

} // namespace

class RecordFramer::State {
public:
    explicit State(FramerSettings settings) : m_settings(std::move(settings)) {}

    Expected<void> push(std::string_view bytes, RawBatch& batch) {
        m_batch = &batch;
        if (const Expected<void> decoded = m_bytes.push(bytes); !decoded)
            return endWith(decoded);
        return m_outcome;
    }

    Expected<void> finish(RawBatch& batch) {
        m_batch = &batch;
        return endWith(m_bytes.finish());
    }

    RecordFormat format() const { return m_settings.format; }
    const std::string& recordsPath() const { return m_settings.recordsPath; }
    const std::shared_ptr<const CsvLayout>& layout() const { return m_layout; }
    std::int64_t textBytes() const { return m_textBytes; }
    std::vector<std::string> takeWarnings() { return std::exchange(m_warnings, {}); }

private:
    bool hasBegun() const { return m_lines || m_json || !m_outcome; }

    void takeText(std::string_view text) {
        m_textBytes += std::ssize(text);
        if (hasBegun()) {
            split(text);
            return;
        }
        m_sample.append(text);
        const bool endsLine = text.find_first_of("\r\n") != std::string_view::npos;
        if (m_sample.size() > kSampleBytes || (m_settings.isLive && endsLine && hasFirstLine()))
            begin(false);
    }

    bool hasFirstLine() const {
        const std::string_view complete = std::string_view(m_sample).substr(0, m_sample.find_last_of("\r\n"));
        const std::vector<SampleLine> lines = sampleLines(complete, true);
        if (lines.size() != 1)
            return !lines.empty();
        const std::string& first = lines.front().text;
        return !isSeparatorLine(first) && !(trimmed(first).starts_with('{') && opensDocument(first));
    }

    void begin(bool isWhole) {
        const std::string text = std::exchange(m_sample, {});
        m_outcome = chooseSplitter(std::string_view(text).substr(0, kSampleBytes), isWhole);
        split(text);
    }

    Expected<void> chooseSplitter(std::string_view sample, bool isWhole) {
        const std::vector<SampleLine> lines = sampleLines(sample, isWhole);
        RecordFormat& format = m_settings.format;
        if (format == RecordFormat::Guess && m_settings.pattern.empty()) {
            if (const std::string_view foreign = describeForeignFile(sample); !foreign.empty())
                return failure("{}", foreign);
            const Expected<RecordFormat> found = recordsPath().empty() ? sniffFormat(lines)
                                                 : lines.size() > 1 && isObjectLine(lines.front())
                                                     ? RecordFormat::JsonLines
                                                     : RecordFormat::Json;
            if (!found)
                return tl::unexpected(found.error());
            const bool isDamagedJson = m_settings.isLive && *found == RecordFormat::Csv && !looksLikeTable(lines);
            format = isDamagedJson || (*found == RecordFormat::Json && isRatherLines(lines)) ? RecordFormat::JsonLines
                                                                                             : *found;
        }
        const bool isAnnotated = format == RecordFormat::Csv && m_settings.pattern.empty() && isAnnotatedCsv(lines);
        m_reader = isAnnotated ? makeAnnotatedCsvReader() : makeLineReader(format, m_settings.pattern);
        if (format == RecordFormat::Prefixed && m_settings.keepsMessages)
            m_reader = makePrefixedReader(true);
        if (m_reader) {
            m_lines.emplace(m_convert);
            return {};
        }
        return format == RecordFormat::Csv    ? beginCsv(lines)
               : format == RecordFormat::Json ? beginJson(sample, lines)
                                              : beginJsonLines(sample);
    }

    void takePath(const std::string& path) {
        if (path != recordsPath())
            m_warnings.push_back(recordsWarning(toUtf8(path)));
        m_settings.recordsPath = path;
    }

    Expected<void> beginJsonLines(std::string_view sample) {
        const Expected<std::string> path = recordsPath().empty() && !m_settings.keepsMessages
                                               ? findNestedRecords(sample, m_settings.timeField, 0)
                                               : recordsPath();
        if (!path)
            return tl::unexpected(path.error());
        takePath(*path);
        m_reader = path->empty() ? nullptr : makeNestedReader(*path);
        m_lines.emplace(m_reader ? m_convert : [this](const Piece& line) { addJsonLine(line); });
        return {};
    }

    /// The first line may be damaged, or the only one: where lines are expected, neither makes it a document.
    bool isRatherLines(std::span<const SampleLine> lines) const {
        if (!recordsPath().empty() || !(m_settings.expectsLines || m_settings.isLive))
            return false;
        const std::string_view first = trimmed(lines.front().text);
        return first.starts_with('{') && first != "{" && !continuesDocument(lines);
    }

    Expected<void> beginJson(std::string_view sample, std::span<const SampleLine> lines) {
        const bool isSet = !recordsPath().empty();
        const Expected<JsonTarget> target =
            isSet ? JsonTarget{JsonTarget::Kind::Array, recordsPath()} : sniffJsonTarget(sample);
        const bool isArray = !target || target->kind == JsonTarget::Kind::Array;
        const Expected<std::string> nested =
            isSet || m_settings.keepsMessages ? "" : findNestedRecords(sample, m_settings.timeField, isArray ? 1 : 0);
        if (!nested || (!target && nested->empty()))
            return tl::unexpected(nested ? target.error() : nested.error());
        takePath(nested->empty() ? target->path : *nested);
        // One array of one document is read as it comes, however large it is.
        const bool isOfLines =
            isSet && (m_settings.expectsLines || (m_settings.isLive && !lines.empty() && isObjectLine(lines.front())));
        if (recordsPath().find('*') == std::string::npos && nested->empty() && !isOfLines) {
            m_json.emplace(*target, [this](const Piece& piece) { add(piece); });
        } else {
            m_reader = makeNestedReader(recordsPath());
            m_json.emplace(JsonTarget{JsonTarget::Kind::TopValues}, m_convert, kMaxDocumentBytes);
        }
        return {};
    }

    Expected<void> beginCsv(std::span<const SampleLine> lines) {
        CsvOpening opening = sniffCsv(lines);
        if (opening.layout.columns.size() > kMaxColumns)
            return failure("the header has over {} columns", formatCount(kMaxColumns));
        for (ColumnHabits& habits : opening.layout.habits) {
            if (m_settings.decimalMark != DecimalMark::Guess)
                habits.decimalMark = m_settings.decimalMark == DecimalMark::Comma ? ',' : '.';
        }
        const std::shared_ptr<const CsvLayout>& earlier = m_settings.earlierLayout;
        const bool resumes = !opening.hasHeader && earlier && earlier->columns.size() == opening.layout.columns.size();
        if (resumes)
            opening.layout = *earlier;
        if (opening.titleLines > 0)
            m_warnings.push_back(fmt::format("skipped {} above the header on line {}",
                                             countOf(opening.titleLines, "title row"), opening.firstDataLine - 1));
        if (!opening.hasHeader && !resumes && !lines.empty())
            m_warnings.emplace_back("found no header row, so the columns are named column1, column2 and so on");
        CsvLayout layout = opening.layout;
        for (std::string& name : layout.columns)
            name = std::string(toUtf8(name));
        m_layout = std::make_shared<const CsvLayout>(std::move(layout));
        CsvJoiner& rows = m_rows.emplace(opening, m_settings.isLive ? kMostLinesInLiveRow : kMostLinesInRow,
                                         [this](const Piece& row) { add(row); });
        m_lines.emplace([&rows](const Piece& line) { rows.push(line); });
        return {};
    }

    void split(std::string_view text) {
        // One check of the whole text spares one for each record in it.
        m_checkedText = isUtf8(text) ? text : std::string_view();
        if (m_lines)
            m_lines->push(text);
        else if (m_json)
            m_json->push(text);
        m_checkedText = {};
    }

    Expected<void> endWith(const Expected<void>& decoded) {
        if (!hasBegun())
            begin(true);
        if (m_lines)
            m_lines->finish();
        if (m_reader)
            m_reader->finish(m_addConverted);
        if (m_rows)
            m_rows->finish();
        if (m_json)
            endJson(*m_json);
        return decoded ? m_outcome : decoded;
    }

    void endJson(JsonSplitter& json) {
        json.finish();
        if (!recordsPath().empty() && !m_reader && !json.foundArray())
            m_outcome = noArrayAt(recordsPath());
        else if (json.isInsideDocument())
            m_warnings.emplace_back("the JSON document ends before its brackets close, so it may be cut short");
    }

    void addJsonLine(const Piece& line) {
        if (line.fault.empty() && isKcatLine(line.text)) {
            if (!m_kcat)
                m_kcat = makeKcatReader();
            m_kcat->push(line, m_addConverted);
        } else if (line.text.starts_with('{') || !line.fault.empty() || !trimmed(line.text).empty()) {
            add(line);
        }
    }

    void add(const Piece& piece) {
        if (piece.fault.empty() && m_settings.file.empty())
            m_batch->addText(checked(piece.text), m_settings.input, piece.line, m_layout);
        else
            addChecked({checked(piece.text), piece.line, piece.fault}, {});
    }

    void addChecked(const Piece& piece, const Envelope& envelope) {
        RawRecord record{piece.text, m_settings.input, piece.line, kMinusInfinity, piece.fault, envelope};
        record.envelope.file = m_settings.file;
        if (m_settings.format == RecordFormat::Log && hasSparkTime(piece.text))
            record.dateOrder = DateOrder::YearFirst;
        m_batch->add(record, m_layout);
    }

    std::string_view checked(std::string_view text) { return contains(m_checkedText, text) ? text : toUtf8(text); }

    std::string_view toUtf8(std::string_view text) {
        if (isUtf8(text))
            return text;
        if (!m_windows1252) {
            m_windows1252.emplace("WINDOWS-1252", 1);
            m_warnings.emplace_back("some text is not UTF-8, and is read as Windows-1252");
        }
        return m_windows1252->convert(text);
    }

    FramerSettings m_settings;
    ByteDecoder m_bytes{[this](std::string_view text) { takeText(text); }};
    std::string m_sample;
    std::optional<LineSplitter> m_lines;
    std::unique_ptr<LineReader> m_reader;
    const LineReader::Sink m_addConverted = std::bind_front(&State::addChecked, this);
    const PieceSink m_convert = [this](const Piece& line) {
        m_reader->push({checked(line.text), line.line, line.fault}, m_addConverted);
    };
    std::unique_ptr<LineReader> m_kcat;
    std::int64_t m_textBytes = 0;
    std::optional<CsvJoiner> m_rows;
    std::optional<JsonSplitter> m_json;
    std::shared_ptr<const CsvLayout> m_layout;
    std::optional<Transcoder> m_windows1252;
    std::string_view m_checkedText;
    RawBatch* m_batch = nullptr;
    Expected<void> m_outcome;
    std::vector<std::string> m_warnings;
};

RecordFramer::RecordFramer(FramerSettings settings) : m_state(std::make_unique<State>(std::move(settings))) {}
RecordFramer::RecordFramer(RecordFramer&&) noexcept = default;
RecordFramer& RecordFramer::operator=(RecordFramer&&) noexcept = default;
RecordFramer::~RecordFramer() = default;

Expected<void> RecordFramer::push(std::string_view bytes, RawBatch& batch) {
    return m_state->push(bytes, batch);
}

Expected<void> RecordFramer::finish(RawBatch& batch) {
    return m_state->finish(batch);
}

RecordFormat RecordFramer::format() const {
    return m_state->format();
}

const std::string& RecordFramer::recordsPath() const {
    return m_state->recordsPath();
}

const std::shared_ptr<const CsvLayout>& RecordFramer::layout() const {
    return m_state->layout();
}

std::int64_t RecordFramer::textBytes() const {
    return m_state->textBytes();
}

std::vector<std::string> RecordFramer::takeWarnings() {
    return m_state->takeWarnings();
}

} // namespace tidemark
