#include "plan/binder.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

using syntax::Kind;
using syntax::Node;

Expression symbolOf(std::string_view word, Span span) {
    return Expression::ofConstant(Value::ofText(word), {TypeKind::Symbol}, span);
}

/// In capitals and in the singular.
std::string unitOf(const Node& word) {
    std::string unit = syntax::upperCase(word.text);
    if (unit.starts_with("SQL_TSI_"))
        unit.erase(0, 8);
    return unit.ends_with('S') ? unit.substr(0, unit.size() - 1) : unit;
}

Expression bindInterval(const Node& node) {
    std::optional<int> digits;
    if (!node[1].parts.empty())
        digits = static_cast<int>(std::clamp(parseNumber(node[1][0].text).value_or(0), 0.0, 99.0));
    return intervalLiteral(node[0].text, unitOf(node[1]), digits, node.parts.size() > 2 ? unitOf(node[2]) : "",
                           node.span);
}

Expression bindTimeLiteral(const Node& node) {
    if (node.text != "DATE" && node.text != "TIME" && node.text != "TIMESTAMP")
        refuseAt(node.span, "Only DATE, TIME, TIMESTAMP or INTERVAL can come before a text. Write a CAST instead.");
    return timeLiteral(node.text == "DATE"   ? TypeKind::Date
                       : node.text == "TIME" ? TypeKind::Time
                                             : TypeKind::Timestamp,
                       node[0].text, node.span);
}

/// Whether this argument of the function is a unit of time.
bool takesUnitAt(std::string_view function, std::size_t index) {
    if (function == "FLOOR" || function == "CEIL" || function == "CEILING")
        return index == 1;
    return index == 0 && (function == "EXTRACT" || function == "TIMESTAMPADD" || function == "TIMESTAMPDIFF");
}

} // namespace

std::string functionOf(const Node& node) {
    return node.kind == Kind::Filtered ? functionOf(node[0])
           : node.kind == Kind::Call   ? syntax::upperCase(node.text)
                                       : "";
}

std::span<const Node> partsOfRow(const Node& node) {
    return node.is(Kind::Operator, "ROW") ? std::span(node.parts) : std::span(&node, 1);
}

WindowRole groupWindowRoleOf(const Node& node) {
    const std::string name = functionOf(node);
    if (!name.starts_with("TUMBLE_") && !name.starts_with("HOP_") && !name.starts_with("SESSION_"))
        return WindowRole::None;
    return name.ends_with("_START")                                    ? WindowRole::Start
           : name.ends_with("_END")                                    ? WindowRole::End
           : name.ends_with("_ROWTIME") || name.ends_with("_PROCTIME") ? WindowRole::Time
                                                                       : WindowRole::None;
}

void StagedParts::collect(const Node& node) {
    if (node.kind == Kind::Query) {
        subqueries.push_back(&node);
    } else if (node.kind == Kind::Over) {
        overs.push_back(&node);
        for (const Node& argument : node[0].parts)
            collect(argument);
        collect(node[1]);
    } else if (isAggregate(functionOf(node)) || functionOf(node) == "GROUPING") {
        aggregates.push_back(&node);
    } else if (groupWindowRoleOf(node) != WindowRole::None) {
        windowBounds.push_back(&node);
    } else {
        for (const Node& part : node.parts)
            collect(part);
    }
}

Expression Binder::bind(const Node& node) const {
    if (const auto staged = std::ranges::find(m_fields, &node, &Field::node); staged != m_fields.end())
        return substituted(Expression::ofColumn(0, {}, node.span), {staged->value});
    if (std::optional<Expression> key = findGrouped(node))
        return std::move(*key);
    switch (node.kind) {
    case Kind::Name:
        return bindName(node);
    case Kind::Member:
        return bindMember(node);
    case Kind::Word:
        return bindWord(node);
    case Kind::Number:
        return numberLiteral(node.text, node.span);
    case Kind::Text:
        return textLiteral(node.text, node.span);
    case Kind::Bytes:
        return Expression::ofConstant(Value::ofText(bytesOfHex(node.text)),
                                      {TypeKind::Bytes, static_cast<int>(node.text.size() / 2)}, node.span);
    case Kind::TypedLiteral:
        return bindTimeLiteral(node);
    case Kind::Interval:
        return bindInterval(node);
    case Kind::Operator:
        return bindOperator(node);
    case Kind::Case:
        return bindCase(node);
    case Kind::Call:
    case Kind::Filtered:
        return bindFunction(node);
    case Kind::Over:
        refuseAt(node.span, "OVER can stand only in the list after SELECT, or after QUALIFY.");
    case Kind::Query:
        refuseAt(node.span, "Tidemark cannot run a subquery in this place.");
    default:
        refuseAt(node.span, "This cannot stand where a value should.");
    }
}

Expression Binder::bindCondition(const Node& node) const {
    Expression condition = bind(node);
    if (condition.type.kind != TypeKind::Boolean && condition.type.kind != TypeKind::Null)
        refuseAt(node.span, "A condition must be true or false, but this is of the type {}.", describe(condition.type));
    return condition;
}

Expressions Binder::bindAll(std::span<const Node> nodes) const {
    Expressions all;
    for (const Node& node : nodes)
        all.push_back(bind(node));
    return all;
}

// Names

const Field* Binder::findField(std::string_view table, const Node& name) const {
    const Field* found = nullptr;
    const Field* twin = nullptr;
    for (const Field& field : m_fields) {
        if (field.name != name.text || name.text.empty() || (!table.empty() && field.table != table))
            continue;
        if (found == nullptr || field.depth < found->depth)
            twin = nullptr;
        else if (field.depth == found->depth && !isSame(field.value, found->value))
            twin = &field;
        if (found == nullptr || field.depth < found->depth)
            found = &field;
    }
    if (twin != nullptr && twin->table != found->table && !found->table.empty()) {
        const std::string qualified = fmt::format("{}.{}", spellName(found->table), spellName(name.text));
        throw ScriptError{name.span,
                          fmt::format("Several tables have a column called {}. Say which one is meant, as in {}.",
                                      spellName(name.text), qualified),
                          TextEdit{name.span, qualified}};
    }
    if (twin != nullptr)
        refuseAt(name.span, "Two columns are called {}. Give one of them another name with AS.", spellName(name.text));
    return found;
}

std::optional<Expression> Binder::findGrouped(const Node& node) const {
    if (m_ungrouped == nullptr || node.kind == Kind::Text || node.kind == Kind::Number ||
        (node.kind == Kind::Name && findField({}, node) != nullptr))
        return std::nullopt;
    StagedParts staged;
    staged.collect(node);
    if (!staged.empty())
        return std::nullopt;
    const Expression ungrouped = Binder(m_builder, *m_ungrouped).bind(node);
    for (const Field& field : m_fields) {
        if (field.groupedAs && isSame(*field.groupedAs, ungrouped))
            return substituted(Expression::ofColumn(0, {}, node.span), {field.value});
    }
    if (!readsAnyOf(ungrouped, 0, SIZE_MAX) && node.kind != Kind::Name)
        return ungrouped;
    if (node.kind == Kind::Name || (node.kind == Kind::Member && !ungrouped.calls("FIELD")))
        refuseUngrouped(node.span);
    return std::nullopt;
}

void Binder::refuseUngrouped(Span span) const {
    refuseAt(span,
             "{0} is not in the GROUP BY, so a group has many values of it. Add it there, or use an aggregate such as "
             "MAX({0}).",
             abridged(span.of(m_builder.script()), 40));
}

Expression Binder::bindName(const Node& name) const {
    if (const Field* field = findField({}, name)) {
        Expression value = m_builder.spend(field->value, name.span);
        value.span = name.span;
        return value;
    }
    if (const std::string upper = syntax::upperCase(name.text); needsNoBrackets(upper) || upper == "PROCTIME")
        return bindCall(upper, {}, name.span);
    // A field of a ROW can be named alone, if no other ROW has one of that name.
    const auto holds = [&](const Field& field) { return std::ranges::count(field.value.type.names, name.text) > 0; };
    if (std::ranges::count_if(m_fields, holds) == 1) {
        const Expression& row = m_builder.spend(std::ranges::find_if(m_fields, holds)->value, name.span);
        const auto place = std::ranges::find(row.type.names, name.text);
        return bindField(row, static_cast<std::size_t>(place - row.type.names.begin()), name.span);
    }
    std::vector<std::string_view> known;
    for (const Field& field : m_fields) {
        if (!field.name.empty())
            known.push_back(field.name);
    }
    refuseUnknown(name, fmt::format("There is no column called {} here.", spellName(name.text)), known);
}

Expression Binder::bindMember(const Node& member) const {
    const Node& owner = member[0];
    const bool mayBeTable = owner.kind == Kind::Name || owner.kind == Kind::Member;
    if (mayBeTable && std::ranges::count(m_fields, owner.text, &Field::table) > 0) {
        if (const Field* field = findField(owner.text, member)) {
            Expression value = m_builder.spend(field->value, member.span);
            value.span = member.span;
            return value;
        }
        if (owner.kind == Kind::Name && findField({}, owner) == nullptr) {
            std::vector<std::string_view> known;
            for (const Field& field : m_fields)
                known.push_back(field.table == owner.text ? std::string_view(field.name) : "");
            refuseUnknown(member, fmt::format("{} has no column called {}.", owner.text, spellName(member.text)),
                          known);
        }
    }
    if (owner.kind == Kind::Name && m_ungrouped == nullptr && findField({}, owner) == nullptr)
        refuseAt(owner.span, "There is no table or column called {} here.", spellName(owner.text));
    Expression row = bind(owner);
    const auto place = std::ranges::find(row.type.names, member.text);
    if (place == row.type.names.end()) {
        const std::vector<std::string_view> known(row.type.names.begin(), row.type.names.end());
        refuseUnknown(
            member,
            fmt::format("A value of the type {} has no field called {}.", describe(row.type), spellName(member.text)),
            known);
    }
    const auto index = static_cast<std::size_t>(place - row.type.names.begin());
    return bindField(std::move(row), index, member.span);
}

Fields Binder::expand(const Node& star) const {
    const std::string table = star.parts.empty() ? "" : star[0].text;
    const Fields& all = m_ungrouped != nullptr ? *m_ungrouped : m_fields;
    Fields listed;
    for (const Field& field : all) {
        if (field.name.empty() || (table.empty() ? field.depth > 0 : field.table != table))
            continue;
        const auto key = std::ranges::find_if(
            m_fields, [&](const Field& each) { return each.groupedAs && isSame(*each.groupedAs, field.value); });
        if (m_ungrouped != nullptr && key == m_fields.end())
            refuseAt(star.span, "This lists {}, which is not in the GROUP BY.", spellName(field.name));
        listed.push_back({field.name, m_builder.spend(m_ungrouped != nullptr ? key->value : field.value, star.span)});
    }
    if (!listed.empty() || star.parts.empty())
        return listed;
    const Expression row = bind(star[0]);
    if (row.type.kind != TypeKind::Row)
        refuseAt(star.span, "Only a table or a ROW has columns to list.");
    for (std::size_t index = 0; index < row.type.names.size(); ++index)
        listed.push_back({row.type.names[index], bindField(m_builder.spend(row, star.span), index, star.span)});
    return listed;
}

// Operators and functions

Expression Binder::bindWord(const Node& word) const {
    if (word.text == "NULL")
        return Expression::ofConstant({}, {}, word.span);
    if (word.text == "TRUE" || word.text == "FALSE" || word.text == "UNKNOWN") {
        return Expression::ofConstant(word.text == "UNKNOWN" ? Value() : Value::ofBoolean(word.text == "TRUE"),
                                      {TypeKind::Boolean}, word.span);
    }
    if (!needsNoBrackets(word.text))
        throw syntax::reservedWordError(word.span, m_builder.script());
    return bindCall(word.text, {}, word.span);
}

Expression Binder::bindOperator(const Node& node) const {
    if (node.text == "EXISTS" || (node.text == "IN" && node[1].kind == Kind::Query)) {
        refuseAt(node.span,
                 "Tidemark can run {} with a subquery only as a whole condition of WHERE, joined to the others "
                 "by AND.",
                 node.text);
    }
    if (node.text == "-" && node.parts.size() == 1 && node[0].kind == Kind::Number)
        return numberLiteral("-" + node[0].text, node.span);
    Expressions arguments = bindArguments(node.text, node);
    if (!node.text.starts_with("BETWEEN"))
        return bindCall(node.text == "IS UNKNOWN" ? "IS NULL" : node.text, std::move(arguments), node.span);
    const auto between = [&](std::size_t low, std::size_t high) {
        return bindCall("AND",
                        {bindCall(">=", {m_builder.spend(arguments[0], node.span), arguments[low]}, node.span),
                         bindCall("<=", {arguments[0], arguments[high]}, node.span)},
                        node.span);
    };
    return node.text == "BETWEEN SYMMETRIC" ? bindCall("OR", {between(1, 2), between(2, 1)}, node.span) : between(1, 2);
}

Expression Binder::bindCase(const Node& node) const {
    const bool hasSubject = !node[0].is(Kind::Word, "CASE");
    const Expression subject = hasSubject ? bind(node[0]) : Expression();
    Expressions arguments;
    for (std::size_t index = 1; index + 1 < node.parts.size(); index += 2) {
        Expressions choices;
        for (const Node& choice : node[index].parts) {
            choices.push_back(hasSubject
                                  ? bindCall("=", {m_builder.spend(subject, choice.span), bind(choice)}, choice.span)
                                  : bindCondition(choice));
        }
        arguments.push_back(choices.size() == 1 ? std::move(choices.front())
                                                : bindCall("OR", std::move(choices), node[index].span));
        arguments.push_back(bind(node[index + 1]));
    }
    arguments.push_back(bind(node.parts.back()));
    return bindCall("CASE", std::move(arguments), node.span);
}

Expression Binder::bindFunction(const Node& call) const {
    const std::string name = functionOf(call);
    if (isAggregate(name) || name == "GROUPING" || call.kind == Kind::Filtered)
        refuseAt(call.span,
                 "An aggregate cannot stand here. Put it after SELECT or HAVING, and not inside another one.");
    if (groupWindowRoleOf(call) != WindowRole::None || name == "TUMBLE" || name == "HOP" || name == "SESSION") {
        refuseAt(call.span,
                 "TUMBLE, HOP and SESSION belong after GROUP BY or FROM. With one after GROUP BY, its bounds "
                 "are TUMBLE_START, TUMBLE_END and their kin.");
    }
    if (name == "CAST" || name == "TRY_CAST") {
        if (call.parts.size() != 1 || call[0].kind != Kind::As)
            refuseAt(call.span, "A cast is written as {}(value AS type).", name);
        Expression cast = bindCast(bind(call[0][0]), typeOf(call[0][1]), call.span, name == "TRY_CAST");

        if (cast.type.attribute == TimeAttribute::None)
            return cast;
        // A cast to its own type is the way to make a time attribute a plain timestamp.
        Expression plain{
            .form = Expression::Form::Call, .type = withoutAttribute(cast.type), .span = call.span, .name = name};
        plain.body = [](const Expression& self, const Scope& scope) { return self.arguments[0].evaluate(scope); };
        plain.arguments.push_back(std::move(cast));
        return plain;
    }
    if (name == "CURRENT_WATERMARK" && call.parts.size() == 1 &&
        Binder(m_builder, m_ungrouped != nullptr ? *m_ungrouped : m_fields).bind(call[0]).type.attribute !=
            TimeAttribute::Event)
        refuseAt(call[0].span, "CURRENT_WATERMARK needs a column with a WATERMARK.");
    Expressions arguments = bindArguments(name, call);
    if (name == "TRIM" && !arguments.empty()) {
        if (arguments.front().type.kind != TypeKind::Symbol)
            arguments.insert(arguments.begin(), symbolOf("BOTH", call.span));
        if (arguments.size() == 2)
            arguments.insert(arguments.begin() + 1, textLiteral(" ", call.span));
    }
    return bindCall(name, std::move(arguments), call.span);
}

Expressions Binder::bindArguments(std::string_view function, const Node& call) const {
    Expressions arguments;
    for (const Node& part : call.parts) {
        const bool isBare = part.kind == Kind::Word || part.kind == Kind::Name;
        if (isBare && takesUnitAt(function, arguments.size())) {
            arguments.push_back(symbolOf(unitOf(part), part.span));
        } else if (function == "TRIM" && part.kind == Kind::Word && arguments.empty() && call.parts.size() > 1) {
            arguments.push_back(symbolOf(part.text, part.span));
        } else if (part.kind == Kind::Clause) {
            arguments.push_back(symbolOf(part.text, part.span));
            if (!part.parts.empty())
                arguments.push_back(part[0].kind == Kind::Type ? Expression::ofConstant({}, typeOf(part[0]), part.span)
                                                               : bind(part[0]));
        } else {
            arguments.push_back(bind(part));
        }
    }
    return arguments;
}

} // namespace tidemark::plan
