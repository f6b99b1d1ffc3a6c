#include "syntax/node_building.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace tidemark::syntax {

const Node* Node::find(Kind wanted) const {
    const auto part = std::ranges::find(parts, wanted, &Node::kind);
    return part == parts.end() ? nullptr : &*part;
}

void addPart(Node& node, Node&& part) {
    if (part.kind == Kind::None)
        return;
    node.height = std::max(node.height, part.height + 1);
    if (node.height > kMostNesting)
        throw NestedTooDeep{part.span};
    node.parts.push_back(std::move(part));
}

Node titled(Node&& node, std::string text) {
    node.text = std::move(text);
    return std::move(node);
}

Node absorb(Node&& node, Node&& list) {
    for (Node& part : list.parts)
        addPart(node, std::move(part));
    return std::move(node);
}

Node chain(Kind kind, Span span, std::string name, Node&& left, Node&& right) {
    if (left.is(kind, name))
        return extend(std::move(left), span, std::move(right));
    return titled(make(kind, span, std::move(left), std::move(right)), std::move(name));
}

Node negated(const Node& word, Node&& test) {
    const Span span = test.span;
    return word.kind == Kind::None ? std::move(test) : operation("NOT", span, std::move(test));
}

Node indexed(Span span, Node&& collection, Node&& indexes) {
    if (collection.kind == Kind::Name && upperCase(collection.text) == "MAP")
        return absorb(operation("MAP", span), std::move(indexes));
    return absorb(operation("ITEM", span, std::move(collection)), std::move(indexes));
}

Node jsonTest(Span span, Node&& text, const Node& phrase) {
    const std::string last = phrase.text.substr(phrase.text.rfind(' ') + 1);
    Node shape = titled(make(Kind::Clause, phrase.span), last == "JSON" ? "VALUE" : last);
    return negated(phrase.text.starts_with("IS NOT") ? phrase : Node(),
                   operation("IS JSON", span, std::move(text), std::move(shape)));
}

Node zoned(Node&& type, Span span, const Node& zone) {
    if (zone.text == "WITH LOCAL TIME ZONE")
        type.text += "_LTZ";
    return extend(std::move(type), span);
}

Node softWord(const Node& word, std::initializer_list<std::string_view> choices) {
    std::string upper = upperCase(word.text);
    if (std::ranges::find(choices, upper) == choices.end()) {
        refuseAt(word.span, "Only {} can come here, but the text has \"{}\". Perhaps a comma is missing before it.",
                 fmt::join(choices.begin(), choices.end(), " or "), word.text);
    }
    return titled(make(Kind::Word, word.span), std::move(upper));
}

void requireMetadata(const Node& word, Span type) {
    if (upperCase(word.text) != "METADATA") {
        throw ScriptError{word.span,
                          fmt::format("\"{}\" cannot follow a type. Perhaps a comma is missing before it.", word.text),
                          TextEdit{{type.end, type.end}, ","}};
    }
}

} // namespace tidemark::syntax
