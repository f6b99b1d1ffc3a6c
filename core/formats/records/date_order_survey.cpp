#include "formats/records/date_order_survey.h"

#include <absl/strings/ascii.h>

namespace tidemark {
namespace {

struct Digits {
    int value = 0;
    std::size_t count = 0;
    /// The slash or dash that follows, or 0.
    char mark = 0;
};

Digits takeDigits(std::string_view& text) {
    Digits digits;
    for (; !text.empty() && absl::ascii_isdigit(static_cast<unsigned char>(text.front())); text.remove_prefix(1)) {
        if (++digits.count <= 4)
            digits.value = digits.value * 10 + (text.front() - '0');
    }
    text.remove_prefix(text.starts_with("\\/") ? 1 : 0); // JSON may escape a slash
    if (text.starts_with('/') || text.starts_with('-')) {
        digits.mark = text.front();
        text.remove_prefix(1);
    }
    return digits;
}

bool isDayOrMonth(const Digits& digits) {
    return digits.count <= 2 && digits.value >= 1 && digits.value <= 31 && digits.mark != 0;
}

/// It ties the digits after it into a longer word, such as a path or an identifier.
bool continuesWord(char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '/' || c == '-' || c == '_';
}

} // namespace

void DateOrderSurvey::scan(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!absl::ascii_isdigit(static_cast<unsigned char>(text[at])) || (at > 0 && continuesWord(text[at - 1])))
            continue;
        std::string_view rest = text.substr(at);
        const Digits first = takeDigits(rest);
        const Digits second = takeDigits(rest);
        const Digits year = takeDigits(rest);
        const bool isYear = year.mark == 0 && (year.count == 4 || (year.count == 2 && first.mark == '/'));
        if (!isDayOrMonth(first) || !isDayOrMonth(second) || first.mark != second.mark || !isYear)
            continue;
        m_sawDate = true;
        m_sawDayFirst = m_sawDayFirst || (first.value > 12 && second.value <= 12);
        m_sawMonthFirst = m_sawMonthFirst || (first.value <= 12 && second.value > 12);
    }
}

DateOrder DateOrderSurvey::order() const {
    if (m_sawDayFirst == m_sawMonthFirst)
        return DateOrder::Unknown;
    return m_sawDayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

} // namespace tidemark
