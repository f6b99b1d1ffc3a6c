#pragma once

#include "model/condition.h"

#include <string>
#include <vector>

namespace tidemark::condition {

enum class Operation {
    Null,
    Number,
    Text,
    Variable,
    And,
    Or,
    Not,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    IsNull,
    In,
    Between,
    Like,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Concatenate,
    Abs,
    Round,
    Lower,
    Upper,
    Length,
    Coalesce
};

struct Node {
    Operation operation = Operation::Null;
    /// `And`, `Or`, `In` and `Coalesce` take any number, so long lists do not make the tree deep.
    std::vector<Node> operands;
    ExactNumber number = 0;
    std::string text;
    std::size_t variable = 0;
};

struct Tree {
    Node root;
    std::vector<std::string> variables;
};

/// The tree is low enough to walk by recursion.
Expected<Tree> parseTree(std::string_view text, Condition::Subject subject);

bool isTrue(const Node& root, std::span<const ConditionValue> values);

} // namespace tidemark::condition
