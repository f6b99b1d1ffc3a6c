#pragma once

#include "language/data_type.h"
#include "language/value.h"

namespace tidemark {

/// JSON as Flink's functions hold it: a number keeps all its digits.
struct JsonNode {
    enum class Kind : std::uint8_t { Null, Boolean, Integer, Fraction, Text, Array, Object };

    Kind kind = Kind::Null;
    /// Of a single value, as Java spells it.
    std::string text;
    std::vector<JsonNode> items;
    /// Of an object, one for each item.
    std::vector<std::string> keys;

    bool isScalar() const { return kind < Kind::Array; }
    const JsonNode* find(std::string_view key) const;
    JsonNode& set(const std::string& key, JsonNode item);
};

/// Like Flink, it ignores what follows the first value.
std::optional<JsonNode> readJson(std::string_view text);
/// With the keys in order, and no spaces.
std::string writeJson(const JsonNode& node);
JsonNode jsonOf(const Value& value, const DataType& type);

/// A path such as `lax $.items[0].name`.
class JsonPath {
public:
    /// Throws `JobFailure` for a filter, a function or another part that Flink has and this lacks.
    explicit JsonPath(std::string_view text);

    bool isLax() const { return m_isLax; }
    /// A path with a wildcard gives an array. One that is broken, or leads nowhere, gives nothing.
    std::optional<JsonNode> follow(const JsonNode& root) const;

    /// A key, an index, or with neither, every item.
    struct Step {
        std::optional<std::string> key;
        std::optional<int> index;
        bool isAtAnyDepth = false;
    };

private:
    std::vector<Step> m_steps;
    bool m_isLax = false;
    bool m_givesLength = false;
    bool m_isBroken = false;
};

} // namespace tidemark
