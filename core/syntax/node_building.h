#pragma once

#include "syntax/tree.h"

// What the rules in grammar.y build their nodes with. Those that can refuse a text throw `ScriptError`.

namespace tidemark::syntax {

/// `parse` catches it, and names the limit of its dialect.
struct NestedTooDeep {
    Span span;
};

/// Leaves out a part of the kind `None`, and throws `NestedTooDeep` for one that makes the tree too high.
void addPart(Node& node, Node&& part);

/// Gives a node more parts, and the span that it has with them.
template <typename... Parts>
Node extend(Node&& node, Span span, Parts&&... parts) {
    node.span = span;
    (addPart(node, std::forward<Parts>(parts)), ...);
    return std::move(node);
}

template <typename... Parts>
Node make(Kind kind, Span span, Parts&&... parts) {
    return extend({kind}, span, std::forward<Parts>(parts)...);
}

Node titled(Node&& node, std::string text);

template <typename... Parts>
Node operation(std::string name, Span span, Parts&&... parts) {
    return titled(make(Kind::Operator, span, std::forward<Parts>(parts)...), std::move(name));
}

/// Adds all parts of `list` to the node.
Node absorb(Node&& node, Node&& list);
/// `a OR b OR c` is one node, so that a long chain does not make the tree high.
Node chain(Kind kind, Span span, std::string name, Node&& left, Node&& right);
/// Wraps the test in `NOT`, unless `word` was left out.
Node negated(const Node& word, Node&& test);
/// `MAP[…]`, or an element of a collection.
Node indexed(Span span, Node&& collection, Node&& indexes);
Node jsonTest(Span span, Node&& text, const Node& phrase);
/// A type with its words about the time zone, if it has any.
Node zoned(Node&& type, Span span, const Node& zone);
/// A word that is not reserved, in a place where only the given ones make sense.
Node softWord(const Node& word, std::initializer_list<std::string_view> choices);
/// Only `METADATA` can follow a column's type. Any other name most likely starts the next column.
void requireMetadata(const Node& word, Span type);

} // namespace tidemark::syntax
