#pragma once

#include "language/library/calendar.h"

namespace tidemark {

/// A pattern of Java for dates, such as `yyyy-MM-dd HH:mm`, with English names and American weeks.
class DatePattern {
public:
    /// Some of Flink's functions use `DateTimeFormatter`, and others the lenient `SimpleDateFormat`.
    enum class Dialect : std::uint8_t { Strict, Lenient };

    DatePattern(std::string_view pattern, Dialect dialect);

    /// Java refuses a pattern with a letter that means nothing, such as a `T` outside quotes.
    bool isValid() const { return m_isValid; }
    /// A letter that Java knows and that this cannot write or read, or 0.
    char unsupportedLetter(bool forReading) const;

    /// A strict pattern has no zone to show, so it throws `JobFailure` if it asks for one.
    std::string format(const Value& instant, const absl::TimeZone& zone) const;
    /// A lenient pattern goes by an offset in the text, and a strict one ignores it.
    std::optional<Value> parse(std::string_view text, const absl::TimeZone& zone) const;

    /// A run of one letter, a bracket around what is optional, or with no letter, a literal text.
    struct Field {
        char letter = 0;
        std::size_t width = 1;
        std::string literal;
    };

private:
    std::vector<Field> m_fields;
    bool m_isLenient;
    bool m_isValid = true;
};

} // namespace tidemark
