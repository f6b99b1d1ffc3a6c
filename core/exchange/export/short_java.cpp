#include "exchange/export/short_java.h"

#include "exchange/export/writers.h"
#include "model/condition_tree.h"
#include "model/condition_values.h"

namespace tidemark::exporting {
namespace {

class ShortJavaWriter {
    using Node = condition::Node;
    using enum condition::Operation;

public:
    ShortJavaWriter(const Condition& filter, const JavaField& field)
        : m_tree(condition::parseTree(filter.text(), Condition::Subject::Fields).value()), m_field(field),
          m_truthFields(truthFieldsOf(filter)) {}

    ShortCondition write() {
        addConjuncts(m_tree.root);
        return {joined(m_conjuncts, " && "), m_isWhole};
    }

private:
    void addConjuncts(const Node& node) {
        if (node.operation == And) {
            for (const Node& operand : node.operands)
                addConjuncts(operand);
        } else if (const std::optional<std::string> java = spell(node, JavaType::Truth)) {
            m_conjuncts.push_back(node.operation == Or ? "(" + *java + ")" : *java);
        } else {
            m_isWhole = false;
        }
    }

    JavaType operandType(const Node& node) const {
        const auto isTruth = [&](const Node& each) {
            return each.operation == Variable && m_truthFields.contains(m_tree.variables[each.variable]);
        };
        if (node.operation == IsNull || std::ranges::count(node.operands, Text, &Node::operation) > 0)
            return JavaType::Text;
        const bool isLogical = node.operation == And || node.operation == Or || node.operation == Not;
        return isLogical || std::ranges::any_of(node.operands, isTruth) ? JavaType::Truth : JavaType::Number;
    }

    std::optional<std::string> spell(const Node& node, JavaType type) const {
        if (node.operation == Variable) {
            const std::string& name = m_tree.variables[node.variable];
            return name == kDelayField ? "((arrival - time) / 1000.0)" : m_field(name, type);
        }
        if (node.operation == Text)
            return javaString(node.text);
        if (node.operation == Number && type == JavaType::Truth)
            return node.number != 0 ? "true" : "false";
        if (node.operation == Number)
            return condition::spell(node.number) + (std::abs(node.number) > 2e9 ? "d" : "");
        if (const std::optional<ExactNumber> number = constantOf(node))
            return spell({.operation = Number, .number = *number}, type);
        const JavaType operands = operandType(node);
        std::vector<std::string> parts;
        for (const Node& operand : node.operands) {
            const std::optional<std::string> part = spell(operand, operands);
            if (!part)
                return std::nullopt;
            parts.push_back(operand.operands.empty() || constantOf(operand) ? *part : "(" + *part + ")");
        }
        if (parts.empty())
            return std::nullopt;
        return operands == JavaType::Text ? operationOnTexts(node.operation, parts) : operation(node, parts);
    }

    static std::optional<std::string_view> signOf(condition::Operation operation) {
        static const std::map<condition::Operation, std::string_view> kSigns{
            {And, " && "}, {Or, " || "},          {Equal, " == "},   {NotEqual, " != "},
            {Less, " < "}, {LessOrEqual, " <= "}, {Greater, " > "},  {GreaterOrEqual, " >= "},
            {Add, " + "},  {Subtract, " - "},     {Multiply, " * "}, {Remainder, " % "}};
        const auto found = kSigns.find(operation);
        return found == kSigns.end() ? std::nullopt : std::optional(found->second);
    }

    std::optional<std::string> operation(const Node& node, const std::vector<std::string>& parts) const {
        if (const std::optional<std::string_view> sign = signOf(node.operation))
            return joined(parts, *sign);
        switch (node.operation) {
        case Not:
            return notNullGuard(node.operands.front()) + "!" + parts[0];
        case Between:
            return fmt::format("{0} >= {1} && {0} <= {2}", parts[0], parts[1], parts[2]);
        case In:
            return fmt::format("({} == {})", parts[0],
                               joined({parts.begin() + 1, parts.end()}, " || " + parts[0] + " == "));
        case Divide:
            return fmt::format("(double) {} / {}", parts[0], parts[1]);
        case Abs:
            return fmt::format("Math.abs({})", parts[0]);
        default:
            return std::nullopt;
        }
    }

    /// A comparison with a text that is missing does not hold, and nor does its opposite.
    std::string notNullGuard(const Node& node) const {
        const bool comparesText = node.operation != IsNull && operandType(node) == JavaType::Text &&
                                  node.operands.front().operation == Variable;
        return comparesText ? spell(node.operands.front(), JavaType::Text).value() + " != null && " : "";
    }

    static std::optional<std::string> operationOnTexts(condition::Operation operation,
                                                       const std::vector<std::string>& parts) {
        if (operation == IsNull)
            return parts[0] + " == null";
        if (operation == Equal || operation == NotEqual || operation == In)
            return fmt::format("{}Arrays.asList({}).contains({})",
                               operation == NotEqual ? parts[0] + " != null && !" : "",
                               joined({parts.begin() + 1, parts.end()}, ", "), parts[0]);
        if (operation >= Less && operation <= GreaterOrEqual)
            return fmt::format("{0} != null && {0}.compareTo({1}){2}0", parts[0], parts[1], signOf(operation).value());
        return std::nullopt;
    }

    condition::Tree m_tree;
    const JavaField& m_field;
    std::set<std::string> m_truthFields;
    std::vector<std::string> m_conjuncts;
    bool m_isWhole = true;
};

} // namespace

ShortCondition shortJavaCondition(const Condition& filter, const JavaField& field) {
    return ShortJavaWriter(filter, field).write();
}

std::string javaDuration(Duration span) {
    for (const auto& [unit, name] : {std::pair(kHour, "Hours"), {kMinute, "Minutes"}, {kSecond, "Seconds"}}) {
        if (span % unit == kZeroDuration && span < 1'000'000 * unit)
            return span == kZeroDuration ? "Duration.ZERO" : fmt::format("Duration.of{}({})", name, span / unit);
    }
    return fmt::format("Duration.ofMillis({}L)", std::chrono::ceil<std::chrono::milliseconds>(span).count());
}

std::string kafkaStreamsWindows(const Policy& policy) {
    const WindowSettings& window = policy.window;
    if (window.traits().merges)
        return fmt::format("SessionWindows.ofInactivityGapAndGrace({}, {})", javaDuration(window.gap),
                           javaDuration(wholeWait(policy)));
    const bool hops = window.slide > kZeroDuration && window.slide < window.size;
    return fmt::format("TimeWindows.ofSizeAndGrace({}, {}){}", javaDuration(window.isTimed() ? window.size : kMinute),
                       javaDuration(wholeWait(policy)),
                       hops ? fmt::format(".advanceBy({})", javaDuration(window.slide)) : "");
}

} // namespace tidemark::exporting
