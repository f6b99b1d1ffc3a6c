#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// Walks the source text of a JSON object or array, which a parsed document no longer has. It checks nothing.
class JsonChildren {
public:
    explicit JsonChildren(std::string_view container);

    /// The text of the next member's value, or of the next element. It is empty at the end.
    std::string_view next();
    /// The name of the member that `next` gave, as it is written between its quotes.
    std::string_view name() const { return m_name.size() < 2 ? m_name : m_name.substr(1, m_name.size() - 2); }

private:
    std::string_view takeValue();

    std::string_view m_rest;
    std::string_view m_name;
    bool m_isObject;
};

/// The source text of each string, number, boolean and null in valid JSON, except the names of members.
std::vector<std::string_view> scalarsOf(std::string_view json);

bool isJsonNumber(std::string_view text);

/// Half a UTF-16 pair is valid JSON, but no character. Each becomes U+FFFD, which takes as many bytes.
void replaceLoneSurrogates(std::string& json);

/// Overwrites each well-formed number with a zero, so that a parser accepts those too large for it.
void blankNumbers(std::string& json);

} // namespace tidemark
