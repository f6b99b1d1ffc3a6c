#include "formats/records/csv_row.h"
#include "formats/records/lines/line_reader.h"
#include "model/text.h"
#include "values/field_value.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Takes the words of a line of `name=value` pairs, without their escapes.
class PairScanner {
public:
    explicit PairScanner(std::string_view line) : m_rest(trimmed(line)) {}

    bool atEnd() const { return m_rest.empty(); }

    bool skip(char sign) {
        const bool isThere = m_rest.starts_with(sign);
        m_rest.remove_prefix(isThere ? 1 : 0);
        return isThere;
    }

    bool skipSpaces() {
        const std::size_t size = m_rest.size();
        m_rest = trimmed(m_rest);
        return m_rest.size() < size;
    }

    /// Up to one of `ends`. A backslash makes the next of them part of the word.
    const std::string& take(std::string_view ends, std::string& word) {
        word.clear();
        const auto isEnd = [ends](char c) { return std::ranges::find(ends, c) != ends.end(); };
        std::size_t at = 0;
        for (; at < m_rest.size() && !isEnd(m_rest[at]); ++at) {
            const char next = m_rest[at] == '\\' && at + 1 < m_rest.size() ? m_rest[at + 1] : '\0';
            word += isEnd(next) || next == '\\' ? m_rest[++at] : m_rest[at];
        }
        m_rest.remove_prefix(at);
        return word;
    }

private:
    std::string_view m_rest;
};

/// `level=info msg="order paid" amount=5`. A name alone is true.
class LogfmtReader : public LineReader {
    Expected<void> read(const Piece& line, const Sink& sink) override {
        bool hasPair = false;
        for (PairScanner words(line.text); !words.atEnd(); words.skipSpaces()) {
            words.take("= \t", m_name);
            if (!words.skip('=')) {
                m_object.member(m_name) += "true";
                continue;
            }
            hasPair = true;
            if (words.skip('"')) {
                m_object.addText(m_name, words.take("\"", m_value));
                if (!words.skip('"'))
                    return failure("the quote after {} is not closed", quotedExcerpt(m_name + "="));
            } else if (!words.take(" \t", m_value).empty()) {
                m_object.add(m_name, m_value);
            }
        }
        if (!hasPair)
            return failure("the line has no name=value pair");
        handOn(line.line, sink);
        return {};
    }

    std::string m_name;
    std::string m_value;
};

/// InfluxDB's line protocol: `orders,shop=south amount=5i,note="a b" 1773478800000000000`.
class InfluxReader : public LineReader {
    Expected<void> read(const Piece& line, const Sink& sink) override {
        PairScanner words(line.text);
        if (words.skip('#'))
            return {};
        m_object.addText("measurement", words.take(", ", m_value));
        while (words.skip(',')) {
            if (words.take("=, ", m_name).empty() || !words.skip('='))
                return failure("the tag {} has no value", quotedExcerpt(m_name));
            m_object.addText(m_name, words.take(", ", m_value));
        }
        words.skipSpaces();
        do {
            if (Expected<void> field = readField(words); !field)
                return field;
        } while (words.skip(','));
        if (words.skipSpaces() && isJsonNumber(words.take(" ", m_value)))
            m_object.add("time", std::exchange(m_value, {}));
        if (!words.atEnd() || !m_value.empty())
            return failure("the fields are followed by something other than a timestamp");
        handOn(line.line, sink);
        return {};
    }

    /// It leaves `m_value` empty.
    Expected<void> readField(PairScanner& words) {
        if (words.take("=, ", m_name).empty() || !words.skip('='))
            return failure("the line has no field of the form name=value where one is due");
        if (words.skip('"')) {
            m_object.addText(m_name, words.take("\"", m_value));
            m_value.clear();
            return words.skip('"') ? Expected<void>()
                                   : failure("the quote of field {} is not closed", quotedExcerpt(m_name));
        }
        std::string_view text = words.take(", ", m_value);
        text.remove_suffix(text.ends_with('i') || text.ends_with('u') ? 1 : 0);
        if (isJsonNumber(text))
            m_object.member(m_name) += text;
        else if (const std::optional<double> number = parseNumber(text))
            m_object.member(m_name) += fmt::format("{}", *number);
        else if (const std::string word = lowerCase(m_value);
                 word == "t" || word == "true" || word == "f" || word == "false")
            m_object.member(m_name) += word.front() == 't' ? "true" : "false";
        else
            return failure("field {}: {} is no number, boolean or text in quotes", quotedExcerpt(m_name),
                           quotedExcerpt(m_value));
        m_value.clear();
        return {};
    }

    std::string m_name;
    std::string m_value;
};

/// Rows that start with `#` describe the next table, and the row after them is its header.
class AnnotatedCsvReader : public LineReader {
    Expected<void> read(const Piece& line, const Sink& sink) override {
        if (m_row.split(line.text, ',') != RowShape::Complete)
            return failure("a quote is out of place");
        const std::span<const std::string_view> cells = m_row.cells();
        if (cells.front().starts_with('#')) {
            m_columns.clear();
            if (cells.front() == "#default")
                m_defaults.assign(cells.begin(), cells.end());
        } else if (m_columns.empty() || std::ranges::equal(cells, m_columns)) {
            m_columns.assign(cells.begin(), cells.end());
            m_defaults.resize(m_columns.size());
        } else if (cells.size() != m_columns.size()) {
            return failure("the row has {}, but its header has {}", countOf(std::ssize(cells), "field"),
                           m_columns.size());
        } else {
            for (std::size_t column = 1; column < cells.size(); ++column) {
                if (const std::string_view cell = cells[column].empty() ? m_defaults[column] : cells[column];
                    !cell.empty())
                    m_object.add(m_columns[column], cell);
            }
            handOn(line.line, sink);
        }
        return {};
    }

    CsvRow m_row;
    std::vector<std::string> m_columns;
    std::vector<std::string> m_defaults;
};

} // namespace

std::unique_ptr<LineReader> makeLogfmtReader() {
    return std::make_unique<LogfmtReader>();
}

std::unique_ptr<LineReader> makeInfluxReader() {
    return std::make_unique<InfluxReader>();
}

std::unique_ptr<LineReader> makeAnnotatedCsvReader() {
    return std::make_unique<AnnotatedCsvReader>();
}

bool isAnnotatedCsv(std::span<const SampleLine> lines) {
    return !lines.empty() &&
           std::ranges::any_of(std::array{"#group,", "#datatype,", "#default,"},
                               [&](const char* start) { return lines.front().text.starts_with(start); });
}

bool looksLikeLogfmt(std::string_view line) {
    const std::size_t equals = line.find('=');
    return equals > 0 && equals < line.find_first_of(" ,;|\t\"") &&
           line.find('=', line.find(' ')) != std::string_view::npos;
}

} // namespace tidemark
