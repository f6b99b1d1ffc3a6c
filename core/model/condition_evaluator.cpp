#include "model/condition_tree.h"
#include "model/condition_values.h"

#include <algorithm>
#include <array>
#include <memory_resource>

namespace tidemark::condition {
namespace {

ConditionValue valueOf(Truth truth) {
    return truth ? ConditionValue(*truth ? 1.0 : 0.0) : ConditionValue();
}

/// OR over the items if `decisive` is true, AND if it is false.
template <typename Items, typename Test>
ConditionValue combined(const Items& items, bool decisive, Test test) {
    Truth result = !decisive;
    for (const auto& item : items) {
        const Truth truth = test(item);
        if (truth == decisive)
            return valueOf(truth);
        if (!truth)
            result.reset();
    }
    return valueOf(result);
}

class Evaluator {
public:
    /// Text that is made on the way lives in `scratch`.
    Evaluator(std::span<const ConditionValue> values, std::pmr::memory_resource& scratch)
        : m_values(values), m_scratch(&scratch) {}

    ConditionValue evaluate(const Node& node) {
        const std::span<const Node> operands = node.operands;
        switch (node.operation) {
        case Operation::Null:
            return {};
        case Operation::Number:
            return node.number;
        case Operation::Text:
            return std::string_view(node.text);
        case Operation::Variable:
            return m_values[node.variable];
        case Operation::And:
        case Operation::Or:
            return combined(operands, node.operation == Operation::Or,
                            [&](const Node& operand) { return truthOf(evaluate(operand)); });
        case Operation::Not:
            return valueOf(compare(Operation::Equal, valueOf(truthOf(evaluate(operands[0]))), 0.0));
        case Operation::Equal:
        case Operation::NotEqual:
        case Operation::Less:
        case Operation::LessOrEqual:
        case Operation::Greater:
        case Operation::GreaterOrEqual:
            return valueOf(compare(node.operation, evaluate(operands[0]), evaluate(operands[1])));
        case Operation::IsNull:
            return valueOf(std::holds_alternative<std::monostate>(evaluate(operands[0])));
        case Operation::In:
            return isIn(evaluate(operands[0]), operands.subspan(1));
        case Operation::Between:
            return isBetween(evaluate(operands[0]), operands[1], operands[2]);
        case Operation::Add:
        case Operation::Subtract:
        case Operation::Multiply:
        case Operation::Divide:
        case Operation::Remainder:
        case Operation::Abs:
        case Operation::Round:
            return calculate(node.operation, evaluate(operands[0]), operands.size() > 1 ? evaluate(operands[1]) : 0.0);
        case Operation::Like:
        case Operation::Concatenate:
        case Operation::Lower:
        case Operation::Upper:
        case Operation::Length:
            return onText(node.operation, operands);
        case Operation::Coalesce:
            return firstNotNull(operands);
        }
        return {};
    }

private:
    ConditionValue isIn(const ConditionValue& value, std::span<const Node> list) {
        return combined(list, true, [&](const Node& item) { return compare(Operation::Equal, value, evaluate(item)); });
    }

    ConditionValue isBetween(const ConditionValue& value, const Node& low, const Node& high) {
        const std::array sides{compare(Operation::GreaterOrEqual, value, evaluate(low)),
                               compare(Operation::LessOrEqual, value, evaluate(high))};
        return combined(sides, false, std::identity());
    }

    ConditionValue firstNotNull(std::span<const Node> operands) {
        for (const Node& operand : operands) {
            const ConditionValue value = evaluate(operand);
            if (!std::holds_alternative<std::monostate>(value))
                return value;
        }
        return {};
    }

    ConditionValue onText(Operation operation, std::span<const Node> operands) {
        const auto first = textOf(evaluate(operands[0]));
        const auto second = operands.size() > 1 ? textOf(evaluate(operands[1])) : std::string_view();
        if (!first || !second)
            return {};
        if (operation == Operation::Like)
            return valueOf(isLike(*first, *second));
        if (operation == Operation::Length)
            return static_cast<double>(countCharacters(*first));

        const std::size_t size = first->size() + second->size();
        char* text = m_scratch.allocate(size + 1); // an allocation cannot be empty
        if (operation == Operation::Concatenate)
            std::ranges::copy(*second, std::ranges::copy(*first, text).out);
        else
            std::ranges::transform(*first, text, operation == Operation::Lower ? toLower : toUpper);
        return std::string_view(text, size);
    }

    std::optional<std::string_view> textOf(const ConditionValue& value) {
        if (const auto* text = std::get_if<std::string_view>(&value))
            return *text;
        const auto* number = std::get_if<ExactNumber>(&value);
        if (!number)
            return std::nullopt;
        const std::string digits = spell(*number);
        char* text = m_scratch.allocate(digits.size());
        return std::string_view(text, std::ranges::copy(digits, text).out);
    }

    std::span<const ConditionValue> m_values;
    std::pmr::polymorphic_allocator<char> m_scratch;
};

} // namespace

bool isTrue(const Node& root, std::span<const ConditionValue> values) {
    std::array<char, 1024> buffer;
    std::pmr::monotonic_buffer_resource scratch(buffer.data(), buffer.size());
    return truthOf(Evaluator(values, scratch).evaluate(root)).value_or(false);
}

} // namespace tidemark::condition
