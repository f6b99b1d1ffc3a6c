#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// Walks the source text of a valid JSON object or array, which a parsed document no longer has.
class JsonChildren {
public:
    explicit JsonChildren(std::string_view container);

    /// The text of the next member's value, or of the next element.
    std::string_view next();

private:
    std::string_view takeValue();

    std::string_view m_rest;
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
