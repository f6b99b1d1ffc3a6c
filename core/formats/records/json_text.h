#pragma once

#include <string>
#include <string_view>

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

/// Overwrites each well-formed number with a zero, so that a parser accepts those too large for it.
void blankNumbers(std::string& json);

} // namespace tidemark
