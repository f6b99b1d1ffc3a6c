#pragma once

#include "formats/records/field_path.h"
#include "formats/records/field_reader.h"

#include <simdjson.h>

#include <array>

namespace tidemark {

/// The JSON side of `FieldReader`.
class JsonFields {
public:
    explicit JsonFields(const std::vector<WantedField>& wanted);

    /// `text` is followed by padding. Fills in the wanted `values`.
    Expected<void> read(std::string_view text, std::span<FieldValue> values);
    FieldValue find(std::string_view name) const;
    std::vector<Field> list(bool openNested) const;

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

    Expected<void> parseUnusual(simdjson::error_code error);
    void readWanted(simdjson::dom::object object, std::span<FieldValue> values);
    bool readWithoutSource(Element element, Lookup& lookup, FieldValue& value) const;
    void readPath(Lookup& lookup, FieldValue& value) const;
    static FieldValue valueOf(const Node& node);
    static std::optional<Node> childOf(const Node& node, const PathStep& step);
    static void addChildren(const Node& node, const std::string& path, bool openNested, std::vector<Field>& fields);

    simdjson::dom::parser m_parser;
    std::vector<Lookup> m_lookups;
    Node m_root;
    /// The parser saw zeros in place of the numbers.
    bool m_numbersBlanked = false;
};

} // namespace tidemark
