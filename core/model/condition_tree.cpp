#include "model/condition_tree.h"

#include "model/aggregate.h"
#include "model/condition_values.h"
#include "model/text.h"
#include "syntax/tree.h"

#include <algorithm>
#include <array>
#include <limits>

namespace tidemark::condition {
namespace {

using syntax::Kind;

struct Operator {
    std::string_view name;
    Operation operation;
};

constexpr auto kOperators = std::to_array<Operator>({
    {"OR", Operation::Or},          {"AND", Operation::And},     {"NOT", Operation::Not},
    {"=", Operation::Equal},        {"<>", Operation::NotEqual}, {"<", Operation::Less},
    {"<=", Operation::LessOrEqual}, {">", Operation::Greater},   {">=", Operation::GreaterOrEqual},
    {"IS NULL", Operation::IsNull}, {"IN", Operation::In},       {"BETWEEN", Operation::Between},
    {"LIKE", Operation::Like},      {"+", Operation::Add},       {"-", Operation::Subtract},
    {"*", Operation::Multiply},     {"/", Operation::Divide},    {"%", Operation::Remainder},
    {"||", Operation::Concatenate},
});

struct Function {
    std::string_view name;
    Operation operation;
    std::size_t maxArguments;
};

constexpr auto kFunctions = std::to_array<Function>({
    {"abs", Operation::Abs, 1},
    {"round", Operation::Round, 2},
    {"lower", Operation::Lower, 1},
    {"upper", Operation::Upper, 1},
    {"length", Operation::Length, 1},
    {"coalesce", Operation::Coalesce, std::numeric_limits<std::size_t>::max()},
});

/// Looks up the names in a syntax tree, and refuses what the grammar has only for other dialects.
class Binder {
public:
    Binder(std::string_view text, Condition::Subject subject) : m_text(text), m_subject(subject) {}

    Tree bindAll() {
        Node root = bind(syntax::parse(m_text, syntax::Dialect::Condition));
        return {std::move(root), std::move(m_variables)};
    }

private:
    Node bind(const syntax::Node& node) {
        switch (node.kind) {
        case Kind::Word:
            return {.operation = node.text == "NULL" ? Operation::Null : Operation::Number,
                    .number = node.text == "TRUE" ? 1.0 : 0.0};
        case Kind::Number:
            return number(node);
        case Kind::Text:
            return {.operation = Operation::Text, .text = node.text};
        case Kind::Name:
            return named(node);
        case Kind::Operator:
            return applied(node);
        case Kind::Call:
            return call(node);
        default:
            refuseAt(node.span, "\"{}\" is not a value.", node.span.of(m_text));
        }
    }

    Node withOperands(Node result, const syntax::Node& node) {
        for (const syntax::Node& part : node.parts)
            result.operands.push_back(bind(part));
        return result;
    }

    /// As it is written, without the brackets around it.
    std::string_view sourceOf(const syntax::Node& node) const {
        std::string_view source = node.span.of(m_text);
        while (source.starts_with('('))
            source = trimmed(source.substr(1, source.size() - 2));
        return source;
    }

    static Node number(const syntax::Node& node) {
        const std::optional<ExactNumber> value = parseExactNumber(node.text);
        if (!value)
            refuseAt(node.span, "\"{}\" is not a number.", node.text);
        return {.operation = Operation::Number, .number = *value};
    }

    Node applied(const syntax::Node& node) {
        const auto* known = std::ranges::find(kOperators, node.text, &Operator::name);
        if (node.text == "ROW")
            refuseAt(node.span, "A list in brackets can come only after IN.");
        if (known == kOperators.end())
            refuseAt(node.span, "A condition has no {}. Compare with = instead.", node.text);
        Node result{known->operation};
        // A sign is an addition to zero, or a subtraction from it.
        if (node.parts.size() == 1 && (node.text == "+" || node.text == "-"))
            result.operands.push_back({Operation::Number});
        return withOperands(std::move(result), node);
    }

    Node named(const syntax::Node& node) {
        const std::string_view source = sourceOf(node);
        if (node.text.empty())
            refuseAt(node.span, "A name cannot be empty. Put a text in single quotes.");
        if (syntax::isReserved(syntax::upperCase(source), syntax::Dialect::Condition))
            throw syntax::reservedWordError(node.span, m_text);
        if (m_subject == Condition::Subject::Aggregates && !parseAggregate(node.text)) {
            refuseAt(node.span,
                     "\"{0}\" is a field, and a window has many values of it. Use an aggregate, such as sum({0}) or "
                     "last({0}).",
                     source);
        }
        return variable(node.text);
    }

    Node call(const syntax::Node& node) {
        if (!sourceOf(node).starts_with(node.text))
            refuseAt(node.span, "An operator is missing before the bracket.");
        const auto* function = std::ranges::find(kFunctions, lowerCase(node.text), &Function::name);
        if (function == kFunctions.end())
            return aggregateCall(node);
        if (node.parts.empty())
            refuseAt(node.span, "{} needs a value in its brackets.", function->name);
        if (node.parts.size() > function->maxArguments) {
            refuseAt(node.span, "{} takes at most {}.", function->name,
                     countOf(static_cast<std::int64_t>(function->maxArguments), "argument"));
        }
        return withOperands({function->operation}, node);
    }

    Node aggregateCall(const syntax::Node& node) {
        const bool seesWindow = m_subject == Condition::Subject::Aggregates;
        if (!parseAggregate(node.text + "(field)")) {
            refuseAt(node.span, "\"{}\" is not a function. Use abs, round, lower, upper, length or coalesce{}.",
                     node.text, seesWindow ? ", or an aggregate" : "");
        }
        if (!seesWindow) {
            refuseAt(node.span,
                     "{} is an aggregate, but this condition sees one record at a time. Name the field itself.",
                     lowerCase(node.text));
        }
        for (const syntax::Node& part : node.parts) {
            const bool isField = part.kind == Kind::Name || part.kind == Kind::Word || part.kind == Kind::Star;
            if (!isField || node.parts.size() > 1 || m_text[part.span.begin] == '(')
                refuseAt(part.span, "An aggregate takes one field, as in {}(value).", node.text);
        }
        const Expected<Aggregate> aggregate = parseAggregate(sourceOf(node));
        if (!aggregate)
            refuseAt(node.span, "{}", aggregate.error().message);
        return variable(aggregate->name);
    }

    Node variable(std::string_view name) {
        const auto index = static_cast<std::size_t>(std::ranges::find(m_variables, name) - m_variables.begin());
        if (index == m_variables.size())
            m_variables.emplace_back(name);
        return {.operation = Operation::Variable, .variable = index};
    }

    std::string_view m_text;
    Condition::Subject m_subject;
    std::vector<std::string> m_variables;
};

} // namespace

Expected<Tree> parseTree(std::string_view text, Condition::Subject subject) {
    try {
        return Binder(text, subject).bindAll();
    } catch (const ScriptError& error) {
        return failure("column {}: {}", countCharacters(text.substr(0, error.span.begin)) + 1, syntax::asClause(error));
    }
}

} // namespace tidemark::condition
