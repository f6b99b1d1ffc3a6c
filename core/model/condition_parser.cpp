#include "model/aggregate.h"
#include "model/condition_tokens.h"
#include "model/condition_tree.h"
#include "model/text.h"

#include <algorithm>
#include <array>
#include <limits>

namespace tidemark::condition {
namespace {

constexpr int kMaxDepth = 100;

/// How tightly an operator binds, loosest first.
enum Level { Disjunction, Conjunction, Negation, Comparison, Sum, Product, Concatenation, Sign };

struct Infix {
    std::string_view spelling;
    Level level;
    Operation operation;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {"or", Disjunction, Operation::Or},
    {"and", Conjunction, Operation::And},
    {"=", Comparison, Operation::Equal},
    {"==", Comparison, Operation::Equal},
    {"!=", Comparison, Operation::NotEqual},
    {"<>", Comparison, Operation::NotEqual},
    {"<", Comparison, Operation::Less},
    {"<=", Comparison, Operation::LessOrEqual},
    {">", Comparison, Operation::Greater},
    {">=", Comparison, Operation::GreaterOrEqual},
    {"is", Comparison, Operation::IsNull},
    {"not", Comparison, Operation::Not},
    {"in", Comparison, Operation::In},
    {"between", Comparison, Operation::Between},
    {"like", Comparison, Operation::Like},
    {"+", Sum, Operation::Add},
    {"-", Sum, Operation::Subtract},
    {"*", Product, Operation::Multiply},
    {"/", Product, Operation::Divide},
    {"%", Product, Operation::Remainder},
    {"||", Concatenation, Operation::Concatenate},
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

/// Precedence climbing. The first error skips to the end of the tokens, which ends every rule.
class Parser {
public:
    Parser(std::string_view text, std::vector<Token> tokens, Condition::Subject subject)
        : m_text(text), m_tokens(std::move(tokens)), m_subject(subject) {}

    Expected<Tree> parse() {
        Node root = expression(Disjunction);
        if (peek().kind != TokenKind::End)
            failExpecting("an operator");
        if (m_error)
            return tl::unexpected(*m_error);
        return Tree{std::move(root), std::move(m_variables)};
    }

private:
    const Token& peek() const { return m_tokens[std::min(m_next, m_tokens.size() - 1)]; }

    bool sees(std::string_view spelling) const {
        return (peek().kind == TokenKind::Word || peek().kind == TokenKind::Symbol) && peek().value == spelling;
    }

    bool accept(std::string_view spelling) {
        const bool found = sees(spelling);
        m_next += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view spelling) {
        if (!accept(lowerCase(spelling)))
            failExpecting(fmt::format("\"{}\"", spelling));
    }

    Node fail(const Token& token, std::string_view problem) {
        if (!m_error)
            m_error = failureAt(m_text, token.source, problem).value();
        m_next = m_tokens.size();
        return {};
    }

    Node failExpecting(std::string_view wanted) {
        if (peek().kind == TokenKind::End)
            return fail(peek(), fmt::format("expected {}, but the condition ends", wanted));
        return fail(peek(), fmt::format("expected {}, but found \"{}\"", wanted, peek().source));
    }

    Node failTooDeep() { return fail(peek(), fmt::format("the condition is nested more than {} deep", kMaxDepth)); }

    void append(Node& node, Node operand) {
        node.height = std::max(node.height, operand.height + 1);
        node.operands.push_back(std::move(operand));
        if (node.height > kMaxDepth)
            failTooDeep();
    }

    Node applied(Operation operation, Node operand) {
        Node node{operation};
        append(node, std::move(operand));
        return node;
    }

    const Infix* nextInfix() const {
        const auto* infix = std::ranges::find_if(kInfixes, [&](const Infix& each) { return sees(each.spelling); });
        return infix == kInfixes.end() ? nullptr : infix;
    }

    Node expression(int loosest) {
        if (m_depth > kMaxDepth)
            return failTooDeep();
        ++m_depth;
        Node left = prefixed();
        for (const Infix* infix = nextInfix(); infix && infix->level >= loosest; infix = nextInfix())
            left = continued(std::move(left), *infix);
        --m_depth;
        return left;
    }

    Node continued(Node left, const Infix& infix) {
        ++m_next;
        if (infix.operation == Operation::Not)
            return negatedTest(std::move(left));
        const bool joinsList = infix.level <= Conjunction && left.operation == infix.operation;
        Node node = joinsList ? std::move(left) : applied(infix.operation, std::move(left));
        if (infix.operation == Operation::IsNull) {
            const bool negated = accept("not");
            expect("NULL");
            return negated ? applied(Operation::Not, std::move(node)) : std::move(node);
        }
        if (infix.operation == Operation::In) {
            appendList(node);
            return node;
        }
        append(node, expression(infix.level + 1));
        if (infix.operation == Operation::Between) {
            expect("AND");
            append(node, expression(infix.level + 1));
        }
        return node;
    }

    Node negatedTest(Node left) {
        if (!sees("in") && !sees("between") && !sees("like"))
            return failExpecting("IN, BETWEEN or LIKE");
        return applied(Operation::Not, continued(std::move(left), *nextInfix()));
    }

    void appendList(Node& node) {
        expect("(");
        append(node, expression(Disjunction));
        while (accept(","))
            append(node, expression(Disjunction));
        expect(")");
    }

    Node prefixed() {
        if (accept("not"))
            return applied(Operation::Not, expression(Negation));
        const bool negative = accept("-");
        if (!negative && !accept("+"))
            return primary();
        Node node = applied(negative ? Operation::Subtract : Operation::Add, {Operation::Number});
        append(node, expression(Sign));
        return node;
    }

    Node primary() {
        if (accept("(")) {
            Node inner = expression(Disjunction);
            expect(")");
            return inner;
        }
        if (accept("null"))
            return {};
        if (accept("true"))
            return {.operation = Operation::Number, .number = 1};
        if (accept("false"))
            return {.operation = Operation::Number, .number = 0};
        const Token& token = peek();
        if (token.kind == TokenKind::End || token.kind == TokenKind::Symbol || nextInfix())
            return failExpecting("a value");
        ++m_next;
        if (token.kind == TokenKind::Number)
            return {.operation = Operation::Number, .number = parseExactNumber(token.source).value_or(0)};
        if (token.kind == TokenKind::Text)
            return {.operation = Operation::Text, .text = token.value};
        return token.kind == TokenKind::Word && sees("(") ? call(token) : named(token);
    }

    Node named(const Token& token) {
        const std::string_view name = token.kind == TokenKind::Word ? token.source : token.value;
        if (name.empty())
            return fail(token, "a name cannot be empty: put text in single quotes");
        if (m_subject == Condition::Subject::Aggregates && !parseAggregate(name))
            return fail(token, fmt::format("{0} is a field, and a window has many values of it: use an aggregate, "
                                           "such as sum({0}) or last({0})",
                                           token.source));
        return variable(name);
    }

    Node call(const Token& name) {
        const auto* function = std::ranges::find(kFunctions, name.value, &Function::name);
        if (function == kFunctions.end())
            return aggregateCall(name);
        Node node{function->operation};
        appendList(node);
        if (node.operands.size() > function->maxArguments)
            return fail(name, fmt::format("{} takes at most {}", function->name,
                                          countOf(static_cast<std::int64_t>(function->maxArguments), "argument")));
        return node;
    }

    Node aggregateCall(const Token& name) {
        if (!parseAggregate(name.value + "(field)"))
            return fail(
                name, fmt::format("\"{}\" is not a function: use abs, round, lower, upper, length or coalesce{}",
                                  name.source, m_subject == Condition::Subject::Aggregates ? ", or an aggregate" : ""));
        if (m_subject == Condition::Subject::Fields)
            return fail(name, fmt::format("{} is an aggregate, but this condition sees one record at a time: "
                                          "name the field itself",
                                          name.source));
        expect("(");
        if (peek().kind == TokenKind::Word || peek().kind == TokenKind::QuotedName || sees("*"))
            ++m_next;
        const std::string_view close = peek().source;
        if (!accept(")"))
            return failExpecting("one field and \")\"");
        const auto aggregate = parseAggregate({name.source.data(), close.data() + close.size()});
        return aggregate ? variable(aggregate->name) : fail(name, aggregate.error().message);
    }

    Node variable(std::string_view name) {
        const auto index = static_cast<std::size_t>(std::ranges::find(m_variables, name) - m_variables.begin());
        if (index == m_variables.size())
            m_variables.emplace_back(name);
        return {.operation = Operation::Variable, .variable = index};
    }

    std::string_view m_text;
    std::vector<Token> m_tokens;
    Condition::Subject m_subject;
    std::size_t m_next = 0;
    int m_depth = 0;
    std::vector<std::string> m_variables;
    std::optional<Error> m_error;
};

} // namespace

Expected<Tree> parseTree(std::string_view text, Condition::Subject subject) {
    auto tokens = tokenize(text);
    if (!tokens)
        return tl::unexpected(tokens.error());
    return Parser(text, std::move(*tokens), subject).parse();
}

} // namespace tidemark::condition
