#include "model/text.h"
#include "plan/queries.h"

#include <algorithm>

// The part of `Queries` that keeps the tables and views, and says what the names after FROM stand for.

namespace tidemark::plan {
namespace {

using syntax::Kind;
using syntax::Node;

/// The parts of the path that ends a statement such as `DROP TABLE IF EXISTS shop.orders`.
std::vector<Node> pathAtEnd(const Node& statement) {
    std::vector<Node> path{statement.parts.back()};
    for (std::size_t at = statement.parts.size() - 1; at > 2 && statement[at - 1].text == "."; at -= 2)
        path.insert(path.begin(), statement[at - 2]);
    return path;
}

JoinType joinTypeOf(const Node& join) {
    return join.text.starts_with("LEFT")    ? JoinType::Left
           : join.text.starts_with("RIGHT") ? JoinType::Right
           : join.text.starts_with("FULL")  ? JoinType::Full
                                            : JoinType::Inner;
}

const Node& withoutAlias(const Node& table) {
    return table.kind == Kind::Alias ? table[0] : table;
}

/// The places of the fields on both sides that `USING` or `NATURAL` ties together.
std::vector<std::array<std::size_t, 2>> sharedFields(const Node& join, const JoinRecipe& recipe) {
    const auto placeOf = [](const Fields& fields, const std::string& name) {
        const auto isNamed = [&](const Field& field) { return field.name == name && field.depth == 0; };
        return static_cast<std::size_t>(std::ranges::find_if(fields, isNamed) - fields.begin());
    };
    const Fields& left = recipe.left.fields;
    const Fields& right = recipe.right.fields;
    std::vector<std::array<std::size_t, 2>> shared;
    for (std::size_t index = 0; index < left.size() && join.find(Kind::Word) != nullptr; ++index) {
        if (left[index].depth == 0 && placeOf(right, left[index].name) < right.size())
            shared.push_back({index, left.size() + placeOf(right, left[index].name)});
    }
    const Node* names = join.find(Kind::Names);
    for (const Node& name : partsOf(names)) {
        if (placeOf(left, name.text) == left.size() || placeOf(right, name.text) == right.size())
            refuseAt(name.span, "Both sides need a column called {}.", spellName(name.text));
        shared.push_back({placeOf(left, name.text), left.size() + placeOf(right, name.text)});
    }
    return shared;
}

} // namespace

void applyAlias(std::span<Field> fields, const std::string& table, const Node* names) {
    if (names != nullptr && names->parts.size() != fields.size())
        refuseAt(names->span, "This lists {}, but there are {} columns.", countOf(std::ssize(names->parts), "name"),
                 fields.size());
    for (std::size_t index = 0; index < fields.size(); ++index) {
        fields[index].table = table;
        if (names != nullptr)
            fields[index].name = (*names)[index].text;
    }
}

std::string Queries::fullNameOf(std::span<const Node> path) const {
    std::string name;
    for (std::size_t index = 0; index + path.size() < 3; ++index)
        name += spellName(m_place[index]) + ".";
    for (const Node& part : path)
        name += spellName(part.text) + ".";
    return name;
}

const Queries::Entry& Queries::entryOf(const Node& path) const {
    if (const auto entry = m_entries.find(fullNameOf(path.parts)); entry != m_entries.end())
        return entry->second;
    std::vector<std::string_view> known;
    for (const auto& [fullName, entry] : m_entries)
        known.push_back(entry.name);
    const Node& name = path.parts.back();
    if (std::ranges::count(known, name.text) > 0)
        refuseAt(path.span, "The script makes {} in another catalog or database.", spellName(name.text));
    refuseUnknown(
        name,
        fmt::format("The script has no CREATE TABLE or CREATE VIEW for {} before this place.", spellName(name.text)),
        known);
}

const TableDefinition& Queries::table(const Node& path) const {
    const Entry& entry = entryOf(path);
    if (!entry.table)
        refuseAt(path.span, "{} is a view, but a table is needed here.", spellName(entry.name));
    return *entry.table;
}

bool Queries::isNew(const Node& statement) const {
    const bool exists = m_entries.contains(fullNameOf(statement[0].parts));
    if (exists && statement.find(Kind::IfNew) == nullptr)
        refuseAt(statement[0].span, "There is a table or a view of this name already.");
    return !exists;
}

const TableDefinition& Queries::createTable(const Node& statement, const Relation* query) {
    if (!isNew(statement))
        return table(statement[0]);
    const Node* like = statement.find(Kind::Like);
    TableDefinition definition = defineTable(statement, like != nullptr ? &table((*like)[0]) : nullptr);
    for (const Field& field : query != nullptr ? std::span(query->fields) : std::span<const Field>())
        definition.columns.push_back({{field.name, withoutAttribute(field.value.type)}, field.value.span});
    // Flink checks the computed columns and the watermark even of a table that nothing reads.
    TableDefinition plain = definition;
    plain.options.clear();
    planSource(m_builder, plain);
    Entry& entry = m_entries[fullNameOf(statement[0].parts)] = {definition.name, std::move(definition)};
    return *entry.table;
}

Relation Queries::planView(const Node& definition, bool isOutermost) {
    Relation view = planQuery(definition.parts.back(), isOutermost);
    applyAlias(view.fields, {}, definition.find(Kind::Names));
    return view;
}

void Queries::createView(const Node& statement) {
    if (!isNew(statement))
        return;
    const Relation view = planView(statement, true);
    for (const Field& field : view.fields) {
        if (std::ranges::count(view.fields, field.name, &Field::name) > 1)
            refuseAt(statement[0].span, "The view has two columns called {}. Give one another name with AS.",
                     spellName(field.name));
    }
    Entry entry{statement[0].parts.back().text, std::nullopt, view};
    if (const Node& query = statement.parts.back();
        query.find(Kind::OrderBy) != nullptr && query.find(Kind::Limit) == nullptr)
        entry.unsorted = planView(statement, false);
    m_entries[fullNameOf(statement[0].parts)] = std::move(entry);
}

void Queries::use(const Node& statement) {
    const std::string second = statement.parts.size() > 2 ? syntax::upperCase(statement[1].text) : "";
    const std::vector<Node> path = pathAtEnd(statement);
    if (second == "CATALOG")
        m_place[0] = path.back().text;
    else if (second != "MODULES")
        m_place = {path.size() > 1 ? path.front().text : m_place[0], path.back().text};
}

void Queries::drop(const Node& statement) {
    const auto says = [&](std::string_view word) {
        return std::ranges::count(statement.parts, word,
                                  [](const Node& part) { return syntax::upperCase(part.text); }) > 0;
    };
    if (says("TABLE") || says("VIEW"))
        m_entries.erase(fullNameOf(pathAtEnd(statement)));
}

Relation Queries::planTable(const Node& node, bool keepsOrder) {
    const Node& path = node[0];
    const std::string& name = path.parts.back().text;
    const auto local =
        std::find_if(m_localViews.rbegin(), m_localViews.rend(), [&](const auto& view) { return view.first == name; });
    if (local != m_localViews.rend() && path.parts.size() == 1)
        return local->second;
    entryOf(path);
    Entry& entry = m_entries[fullNameOf(path.parts)];
    if (!entry.table)
        return entry.unsorted && !keepsOrder ? *entry.unsorted : *entry.relation;
    TableDefinition hinted = *entry.table;
    hinted.applyHints(node.find(Kind::Hints));
    const auto isSameOption = [](const auto& a, const auto& b) {
        return a.first == b.first && a.second.value == b.second.value;
    };
    if (!entry.relation || !std::ranges::equal(hinted.options, entry.options, isSameOption)) {
        entry.relation = planSource(m_builder, hinted);
        entry.options = hinted.options;
    }
    return *entry.relation;
}

Relation Queries::planFrom(const Node& node, bool keepsOrder) {
    Relation relation;
    switch (node.kind) {
    case Kind::Table:
        relation = planTable(node, keepsOrder);
        applyAlias(relation.fields, node[0].parts.back().text, nullptr);
        break;
    case Kind::Alias:
        relation = planFrom(node[0], keepsOrder);
        applyAlias(relation.fields, node[1].text, node.find(Kind::Names));
        break;
    case Kind::Query:
        return planQuery(node);
    case Kind::Join:
        return planJoined(node);
    case Kind::Call:
        return planWindowFunction(m_builder, planFrom(tableArgumentOf(node)), node);
    case Kind::Unnest:
        return planUnnest(m_builder, planValues(m_builder, std::vector<Expressions>(1), node.span), node, false);
    default:
        refuseAt(node.span, "Tidemark cannot run a LATERAL subquery.");
    }
    for (const Field& field : relation.fields)
        m_builder.spend(field.value, node.span);
    return relation;
}

Relation Queries::planJoined(const Node& join) {
    JoinRecipe recipe{.left = planFrom(join[0]), .type = joinTypeOf(join), .span = join.span};
    const Node& right = withoutAlias(join[1]);
    const Node* on = join.find(Kind::On);
    if (right.kind == Kind::Unnest) {
        Relation unnested = planUnnest(m_builder, recipe.left, right, recipe.type == JoinType::Left);
        const std::span added = std::span(unnested.fields).subspan(recipe.left.fields.size());
        if (join[1].kind == Kind::Alias && added.size() == 1)
            added.front().name = join[1][1].text;
        if (join[1].kind == Kind::Alias)
            applyAlias(added, join[1][1].text, join[1].find(Kind::Names));
        const Expressions conditions =
            on != nullptr ? conjunctsOf(Binder(m_builder, unnested.fields).bindCondition((*on)[0])) : Expressions();
        if (recipe.type != JoinType::Inner && (recipe.type != JoinType::Left || !conditions.empty()))
            refuseAt(join.span, "UNNEST works with CROSS JOIN, and with LEFT JOIN … ON TRUE.");
        return planFilter(m_builder, unnested, conditions, join.span);
    }

    recipe.right = planFrom(join[1]);
    if (join.text == "CROSS JOIN")
        recipe.span = join[1].span;
    const Fields fields = recipe.fields();
    const Binder binder(m_builder, fields);
    if (const Node* asOf = right.kind == Kind::Table ? right.find(Kind::AsOf) : nullptr) {
        const Fields left(fields.begin(), fields.begin() + std::ssize(recipe.left.fields));
        recipe.asOf = Binder(m_builder, left).bind((*asOf)[0]);
    }
    if (on != nullptr)
        recipe.conditions = conjunctsOf(binder.bindCondition((*on)[0]));
    else if (join.parts.size() == 2 && join.text != "CROSS JOIN")
        refuseAt(join.span, "This join needs ON and a condition, or USING.");
    const auto shared = sharedFields(join, recipe);
    for (const auto& [first, second] : shared)
        recipe.conditions.push_back(bindCall("=", {fields[first].value, fields[second].value}, join.span));

    const JoinType type = recipe.type;
    Relation joined = planJoin(m_builder, std::move(recipe));
    Fields merged;
    for (const auto& [first, second] : shared) {
        const Expression& a = joined.fields[first].value;
        const Expression& b = joined.fields[second].value;
        merged.push_back({joined.fields[first].name, type == JoinType::Full    ? bindCall("COALESCE", {a, b}, join.span)
                                                     : type == JoinType::Right ? b
                                                                               : a});
        joined.fields[first].depth = joined.fields[second].depth = 1;
    }
    joined.fields.insert(joined.fields.begin(), merged.begin(), merged.end());
    return joined;
}

} // namespace tidemark::plan
