#pragma once

#include "formats/records/field_path.h"
#include "formats/records/field_reader.h"
#include "formats/records/json_shape.h"

#include <simdjson.h>

#include <array>
#include <deque>

namespace tidemark {

/// The JSON side of `FieldReader`.
class JsonFields {
public:
    explicit JsonFields(const std::vector<WantedField>& wanted);

    /// `text` is followed by padding. Fills in the wanted `values`.
    Expected<void> read(std::string_view text, std::span<FieldValue> values);
    FieldValue find(std::string_view name);
    /// For a name such as `attributes.http.status`, which ends in a key of a list of `{"key": …, "value": …}`.
    FieldValue findInList(std::string_view name);
    std::vector<Field> list(bool openNested);

private:
    using Element = simdjson::dom::element;

    /// A value with its source text.
    struct Node {
        Element element;
        std::string_view source;
    };

    struct Lookup {
        WantedField field;
        std::vector<PathStep> path;
        std::array<char, 24> digits{};
    };

    Expected<void> parse();
    void parseIfSkipped();
    void learnShape();
    std::optional<Node> findNode(std::string_view name) const;
    void readWanted(simdjson::dom::object object, std::span<FieldValue> values);
    bool readWithoutSource(Element element, Lookup& lookup, FieldValue& value);
    void readPath(Lookup& lookup, FieldValue& value);
    FieldValue valueOf(const Node& node);
    std::optional<FieldValue> unwrap(const Node& node);
    std::optional<FieldValue> unwrapSeconds(const Node& node, std::size_t memberCount);
    std::optional<FieldValue> timeValue(Timestamp time);
    static std::optional<Node> childOf(const Node& node, const PathStep& step);
    /// The keys and values of such a list. Empty for anything else.
    static std::vector<std::pair<std::string_view, Node>> entriesOf(const Node& list);
    void addChildren(const Node& node, const std::string& path, bool openNested, std::vector<Field>& fields);

    simdjson::dom::parser m_parser;
    std::vector<Lookup> m_lookups;
    std::optional<JsonShape> m_shape;
    std::size_t m_misfitCount = 0;
    Node m_root;
    /// The texts of this record's values that its source does not spell out.
    std::deque<std::string> m_unwrapped;
    /// The record had the known shape, so the parser has not seen it.
    bool m_skippedParse = false;
    /// The parser saw zeros in place of the numbers.
    bool m_numbersBlanked = false;
};

} // namespace tidemark
