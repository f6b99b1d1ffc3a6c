#include "model/condition.h"

#include "model/condition_tree.h"
#include "model/invariant.h"
#include "model/text.h"

#include <charconv>

namespace tidemark {

std::optional<ExactNumber> parseExactNumber(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    std::uint64_t magnitude = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), magnitude);
    if (error != std::errc() || end != digits.data() + digits.size())
        return parseNumber(text);
    return static_cast<ExactNumber>(magnitude) * (text.starts_with('-') ? -1 : 1);
}

struct Condition::Program {
    std::string text;
    condition::Tree tree;
};

Expected<Condition> Condition::parse(std::string_view text, Subject subject) {
    auto tree = condition::parseTree(text, subject);
    if (!tree)
        return tl::unexpected(tree.error());
    return Condition(std::make_shared<const Program>(Program{std::string(text), std::move(*tree)}));
}

std::string Condition::nameOf(const std::string& field) {
    const Expected<Condition> plain = parse(field, Subject::Fields);
    return plain && plain->variables() == std::vector{field} ? field : inQuotes(field, '`');
}

const std::string& Condition::text() const {
    return m_program->text;
}

const std::vector<std::string>& Condition::variables() const {
    return m_program->tree.variables;
}

bool Condition::holds(std::span<const ConditionValue> values) const {
    ensure(values.size() == variables().size(), "a condition gets a value for each variable");
    return condition::isTrue(m_program->tree.root, values);
}

} // namespace tidemark
