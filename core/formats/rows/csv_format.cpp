#include "formats/rows/message_format.h"
#include "formats/rows/written_values.h"
#include "model/text.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>

namespace tidemark {
namespace {

/// Flink's format `csv`. A message is one line without a header, and whatever follows that line is not read.
class CsvFormat final : public MessageFormat {
public:
    explicit CsvFormat(const FormatSettings& settings)
        : m_row(settings.row), m_separator(characterOf(settings, "field-delimiter", ',')),
          m_quote(characterOf(settings, "quote-character", '"')),
          m_escape(characterOf(settings, "escape-character", std::nullopt)),
          m_elementSeparator(settings.text("array-element-delimiter", ";")),
          m_allowsComments(settings.flag("allow-comments")), m_cutsToMillis(settings.cutsToMillis) {
        settings.allowOnly({"field-delimiter", "disable-quote-character", "quote-character", "allow-comments",
                            "ignore-parse-errors", "array-element-delimiter", "escape-character", "null-literal"});
        skipsUnreadable = settings.flag("ignore-parse-errors");
        if (settings.flag("disable-quote-character"))
            m_quote.reset();
        if (const TableOption* literal = settings.find("null-literal"))
            m_null = literal->value;
        for (std::size_t column = 0; column < m_row.parts.size(); ++column) {
            const DataType& type = m_row.parts[column];
            if (type.kind == TypeKind::Map || type.kind == TypeKind::Multiset ||
                std::ranges::any_of(type.parts, [](const DataType& part) { return !part.parts.empty(); }))
                refuseAt(settings.span, "The format 'csv' cannot read the column `{}`, which is of the type {}.",
                         m_row.names[column], describe(type));
        }
    }

    void read(std::string_view message, ChangeList& rows) const override {
        while (m_allowsComments && trimmed(message).starts_with('#'))
            message.remove_prefix(std::min(message.find('\n', message.find('#')), message.size() - 1) + 1);
        if (m_allowsComments)
            message.remove_prefix(std::min(message.find_first_not_of(" \r\n"), message.size()));
        if (message.empty())
            throwUnreadable("it holds no row");
        const std::vector<std::string> cells = split(message);
        const std::size_t width = m_row.parts.size();
        // One separator at the end of the line does no harm.
        const bool isTooLong = cells.size() > width + (trimmed(cells.back()).empty() ? 1 : 0);
        if (isTooLong || (cells.size() < width && !skipsUnreadable))
            throwUnreadable("it has {}, but the table has {}", countOf(std::ssize(cells), "field"),
                            countOf(std::ssize(m_row.parts), "column"));
        Values& row = rows.add(RowKind::Insert, width);
        for (std::size_t column = 0; column < std::min(width, cells.size()); ++column)
            row[column] = readCell(cells[column], m_row.parts[column], m_row.names[column]);
    }

private:
    static std::optional<char> characterOf(const FormatSettings& settings, std::string_view name,
                                           std::optional<char> otherwise) {
        const TableOption* option = settings.find(name);
        if (option == nullptr)
            return otherwise;
        std::string text = option->value;
        if (name == "field-delimiter" && text.size() > 1)
            absl::CUnescape(option->value, &text);
        if (text.size() != 1)
            refuseAt(option->span, "Tidemark needs the option '{}{}' to be one ASCII character.", settings.prefix,
                     name);
        return text.front();
    }

    bool endsCell(std::string_view rest) const {
        return rest.empty() || rest.front() == m_separator || rest.front() == '\n' || rest.front() == '\r';
    }

    void takeCharacter(std::string_view& rest, std::string& cell) const {
        constexpr std::string_view kEscapes = "0nrt";
        const bool isEscaped = rest.front() == m_escape;
        if (isEscaped && rest.size() == 1)
            throwUnreadable("it ends with its escape character");
        const char written = rest[isEscaped ? 1 : 0];
        const std::size_t escape = isEscaped ? kEscapes.find(written) : std::string_view::npos;
        cell += escape == std::string_view::npos ? written : "\0\n\r\t"[escape];
        rest.remove_prefix(isEscaped ? 2 : 1);
    }

    void takeQuoted(std::string_view& rest, std::string& cell) const {
        for (rest.remove_prefix(1);; takeCharacter(rest, cell)) {
            if (rest.empty())
                throwUnreadable("a quote is not closed");
            if (rest.front() != m_quote)
                continue;
            rest.remove_prefix(1);
            if (rest.empty() || rest.front() != m_quote)
                break;
        }
        for (; !endsCell(rest); rest.remove_prefix(1)) {
            if (static_cast<unsigned char>(rest.front()) > ' ')
                throwUnreadable("a field goes on after its closing quote");
        }
    }

    std::vector<std::string> split(std::string_view rest) const {
        std::vector<std::string> cells;
        for (;; rest.remove_prefix(1)) {
            std::string& cell = cells.emplace_back();
            if (!rest.empty() && rest.front() == m_quote)
                takeQuoted(rest, cell);
            while (!endsCell(rest))
                takeCharacter(rest, cell);
            if (rest.empty() || rest.front() != m_separator)
                return cells;
        }
    }

    Value readCell(const std::string& text, const DataType& type, std::string_view name) const {
        if (type.parts.empty() && text == m_null)
            return {};
        std::optional<Value> value = type.parts.empty() ? readScalar(text, type) : readParts(text, type, name);
        if (!value && !skipsUnreadable)
            throwUnreadable("{}", describeMisfit(name, text, type));
        if (value && m_cutsToMillis)
            cutToMillis(*value, type);
        return value.value_or(Value());
    }

    std::optional<Value> readParts(const std::string& text, const DataType& type, std::string_view name) const {
        const bool isRow = type.kind == TypeKind::Row;
        if (text.empty())
            return isRow ? Value() : Value::ofList({});
        Values parts;
        for (const absl::string_view part : absl::StrSplit(text, m_elementSeparator)) {
            if (!isRow || parts.size() < type.parts.size())
                parts.push_back(readCell(std::string(part), type.parts[isRow ? parts.size() : 0], name));
        }
        if (isRow && parts.size() < type.parts.size() && !skipsUnreadable)
            return std::nullopt;
        parts.resize(isRow ? type.parts.size() : parts.size());
        return Value::ofList(std::move(parts));
    }

    static std::optional<Value> readScalar(const std::string& text, const DataType& type) {
        if (type.kind == TypeKind::Date)
            return readDate(text);
        if (type.kind == TypeKind::Time) {
            constexpr std::array kUnits{1000, 100, 10, 1};
            const std::optional<std::int64_t> millis = readIsoTimeOfDay(text);
            const int unit = kUnits[static_cast<std::size_t>(std::clamp(type.precision, 0, 3))];
            return millis ? std::optional(Value::ofWhole(*millis - *millis % unit)) : std::nullopt;
        }
        if (type.kind == TypeKind::Decimal && trimmed(text) != text)
            return std::nullopt;
        return readWritten(type.isTimestamp() ? trimmed(text) : text, type, TimeStandard::Sql);
    }

    /// The 31st of a shorter month runs on into the next.
    static std::optional<Value> readDate(const std::string& text) {
        static const RE2 kDate(R"((\d{4})-(\d\d?)-(\d\d?))");
        int year = 0;
        int month = 0;
        int day = 0;
        if (!RE2::FullMatch(text, kDate, &year, &month, &day) || month < 1 || month > 12 || day < 1 || day > 31)
            return std::nullopt;
        return Value::ofWhole(absl::CivilDay(year, month, day) - absl::CivilDay(1970, 1, 1));
    }

    DataType m_row;
    std::optional<char> m_separator;
    std::optional<char> m_quote;
    std::optional<char> m_escape;
    std::string m_elementSeparator;
    std::optional<std::string> m_null;
    bool m_allowsComments;
    bool m_cutsToMillis;
};

} // namespace

std::unique_ptr<MessageFormat> makeCsvFormat(const FormatSettings& settings) {
    return std::make_unique<CsvFormat>(settings);
}

} // namespace tidemark
