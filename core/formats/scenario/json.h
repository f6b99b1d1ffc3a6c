#pragma once

#include "model/error.h"

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace tidemark {

/// Keeps keys in the order in which the user wrote them.
using Json = nlohmann::ordered_json;

/// Refuses deep nesting and repeated keys. A number too long for a double becomes text, with all its digits.
Expected<Json> parseJson(std::string_view text);

/// On one line, or indented. Bytes that are not UTF-8 become U+FFFD.
std::string toJsonText(const Json& value, int indent = -1);

} // namespace tidemark
