#include "exchange/record_fitter.h"

namespace tidemark::importing {
namespace {

using condition::Node;
using condition::Operation;

constexpr std::size_t kMostAttempts = 2000;
/// Attempts times fields, so that a wide record takes no longer.
constexpr std::size_t kMostFittingWork = 40'000;

Json numberValue(double number) {
    const bool isWhole = std::abs(number) < 1e15 && number == std::floor(number);
    return isWhole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

std::string textLike(std::string pattern) {
    std::erase(pattern, '%');
    return pattern;
}

} // namespace

RecordFitter::RecordFitter(std::string_view condition) {
    if (const auto tree = condition::parseTree(condition, Condition::Subject::Fields)) {
        m_fields = tree->variables;
        addParts(tree->root);
    }
}

void RecordFitter::addParts(const Node& node) {
    if (node.operation != Operation::And) {
        Part& part = m_parts.emplace_back(Part{node});
        survey(node, part);
        for (const std::string& field : part.fields)
            m_partsByField[field].push_back(m_parts.size() - 1);
        return;
    }
    for (const Node& operand : node.operands)
        addParts(operand);
}

void RecordFitter::survey(const Node& node, Part& part) const {
    if (node.operation == Operation::Variable)
        part.fields.push_back(m_fields[node.variable]);
    else if (node.operation == Operation::Number)
        part.candidates.push_back(numberValue(static_cast<double>(node.number)));
    else if (node.operation == Operation::Text)
        part.candidates.insert(part.candidates.end(), {Json(textLike(node.text)), Json(node.text)});
    else if (node.operation == Operation::IsNull)
        part.candidates.emplace_back();
    for (const Node& operand : node.operands)
        survey(operand, part);
}

std::vector<const RecordFitter::Part*> RecordFitter::failingParts(const Json& record) const {
    std::vector<ConditionValue> values(m_fields.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto value = record.find(m_fields[i]);
        if (value != record.end() && value->is_number())
            values[i] = value->get<double>();
        else if (value != record.end() && value->is_string())
            values[i] = std::string_view(value->get_ref<const std::string&>());
    }
    std::vector<const Part*> failing;
    for (const Part& part : m_parts) {
        if (!condition::isTrue(part.test, values))
            failing.push_back(&part);
    }
    return failing;
}

/// A constant or a field from one of the parts that read the field, as it is or moved.
Json RecordFitter::candidate(const std::string& field, const Json& record) {
    const auto pick = [&] {
        const Part& part = m_parts[anyOf(m_partsByField[field])];
        const bool isField = part.candidates.empty() || m_random() % 3 == 0;
        return isField ? record.value(anyOf(part.fields), Json()) : anyOf(part.candidates);
    };
    Json value = pick();
    if (value.is_string())
        return m_random() % 4 == 0 ? Json(value.get<std::string>() + "1") : value;
    if (!value.is_number())
        return value;
    const auto number = value.get<double>();
    const Json other = pick();
    const double middle = number / 2 + (other.is_number() ? other.get<double>() / 2 : 0);
    const double moved = anyOf<double>({number, number + 1, number - 1, number + 5, -number, number * 10, middle});
    return numberValue(std::isfinite(moved) ? moved : number);
}

void RecordFitter::fit(Json& record, std::string_view fixedField) {
    std::vector<const Part*> failing = failingParts(record);
    const std::size_t attempts = std::min(kMostAttempts, kMostFittingWork / (record.size() + m_parts.size() + 1));
    for (std::size_t attempt = 0; attempt < attempts && !failing.empty(); ++attempt) {
        const Part& part = *anyOf(failing);
        const std::string field = part.fields.empty() ? std::string(fixedField) : anyOf(part.fields);
        if (field == fixedField)
            continue;
        Json before = candidate(field, record);
        std::swap(record[field], before);
        // A change that mends one part and breaks another is kept: the next may mend that one too.
        if (std::vector<const Part*> after = failingParts(record); after.size() <= failing.size())
            failing = std::move(after);
        else
            record[field] = std::move(before);
    }
}

} // namespace tidemark::importing
