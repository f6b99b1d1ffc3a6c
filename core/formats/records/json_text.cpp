#include "formats/records/json_text.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark {
namespace {

/// The position after the string that opens at `quote`.
std::size_t endOfString(std::string_view text, std::size_t quote) {
    std::size_t at = quote + 1;
    while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2U : 1U;
    return std::min(at + 1, text.size());
}

bool skipOneOf(std::string_view& text, std::string_view characters) {
    const bool found = !text.empty() && characters.find(text.front()) != std::string_view::npos;
    text.remove_prefix(found ? 1 : 0);
    return found;
}

bool skipDigits(std::string_view& text) {
    const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
    text.remove_prefix(count);
    return count > 0;
}

} // namespace

bool isJsonNumber(std::string_view text) {
    skipOneOf(text, "-");
    if (!skipOneOf(text, "0") && !skipDigits(text))
        return false;
    if (skipOneOf(text, ".") && !skipDigits(text))
        return false;
    if (!skipOneOf(text, "eE"))
        return text.empty();
    skipOneOf(text, "+-");
    return skipDigits(text) && text.empty();
}

JsonChildren::JsonChildren(std::string_view container)
    : m_rest(trimmed(container)), m_isObject(m_rest.starts_with('{')) {}

std::string_view JsonChildren::next() {
    if (m_isObject)
        m_name = takeValue();
    return takeValue();
}

/// Takes what lies between the punctuation at the front and the next at the same depth.
std::string_view JsonChildren::takeValue() {
    if (m_rest.empty())
        return {};
    std::size_t at = 1;
    for (std::size_t depth = 0; at < m_rest.size();) {
        const char c = m_rest[at];
        const bool closes = c == '}' || c == ']';
        if (depth == 0 && (closes || c == ',' || c == ':'))
            break;
        depth += c == '{' || c == '[' ? 1 : 0;
        depth -= closes ? 1 : 0;
        at = c == '"' ? endOfString(m_rest, at) : at + 1;
    }
    const std::string_view value = trimmed(m_rest.substr(1, at - 1));
    m_rest.remove_prefix(at);
    return value;
}

std::vector<std::string_view> scalarsOf(std::string_view json) {
    constexpr std::string_view kPunctuation = "{}[],: \t\r\n";
    std::vector<std::string_view> scalars;
    for (std::size_t at = 0; (at = json.find_first_not_of(kPunctuation, at)) != std::string_view::npos;) {
        const std::size_t end =
            json[at] == '"' ? endOfString(json, at) : std::min(json.find_first_of(kPunctuation, at), json.size());
        if (!trimmed(json.substr(end)).starts_with(':'))
            scalars.push_back(json.substr(at, end - at));
        at = end;
    }
    return scalars;
}

void replaceLoneSurrogates(std::string& json) {
    constexpr std::size_t kLength = std::size("\\ud800") - 1;
    const auto isHalf = [&](std::size_t at, std::string_view secondDigits) {
        const std::string escape = lowerCase(std::string_view(json).substr(std::min(at, json.size()), kLength));
        return escape.size() == kLength && escape.starts_with("\\ud") &&
               secondDigits.find(escape[3]) != std::string::npos;
    };
    for (std::size_t at = 0; (at = json.find('\\', at)) != std::string::npos; at += 2) {
        if (isHalf(at, "89ab") && isHalf(at + kLength, "cdef"))
            at += kLength;
        else if (isHalf(at, "89abcdef"))
            json.replace(at, kLength, "\\ufffd");
    }
}

void blankNumbers(std::string& json) {
    for (std::size_t at = 0; at < json.size();) {
        if (json[at] == '"') {
            at = endOfString(json, at);
            continue;
        }
        const std::size_t length = std::min(json.find_first_not_of("0123456789+-.eE", at), json.size()) - at;
        if (isJsonNumber(std::string_view(json).substr(at, length))) {
            std::fill_n(json.data() + at, length, ' ');
            json[at] = '0';
        }
        at += std::max<std::size_t>(length, 1);
    }
}

} // namespace tidemark
