#include "exchange/export/java_condition.h"

#include "model/condition_tree.h"

namespace tidemark::exporting {
namespace {

using condition::Operation;

/// The methods for the operations from `And` on, in their order.
constexpr std::string_view kSqlMethods =
    "and or not equal notEqual less atMost greater atLeast isNull in between like add subtract multiply divide "
    "remainder concatenate abs round lower upper length coalesce";

std::string javaExpression(const condition::Node& node, const std::vector<std::string>& variables) {
    switch (node.operation) {
    case Operation::Null:
        return "(Object) null";
    case Operation::Number:
        return fmt::format("{}d", static_cast<double>(node.number));
    case Operation::Text:
        return javaString(node.text);
    case Operation::Variable:
        return variables[node.variable];
    default:
        break;
    }
    std::vector<std::string> operands;
    for (const condition::Node& operand : node.operands)
        operands.push_back(javaExpression(operand, variables));
    const auto method = static_cast<std::size_t>(node.operation) - static_cast<std::size_t>(Operation::And);
    return fmt::format("Sql.{}({})", wordsOf(kSqlMethods).at(method), joined(operands, ", "));
}

} // namespace

std::string javaCondition(const Condition& condition, Condition::Subject subject, const Speller& variable) {
    const condition::Tree tree = condition::parseTree(condition.text(), subject).value();
    std::vector<std::string> variables;
    std::ranges::transform(tree.variables, std::back_inserter(variables), variable);
    return javaExpression(tree.root, variables);
}

} // namespace tidemark::exporting
