#include "language/function_table.h"
#include "language/library/value_text.h"
#include "model/text.h"

#include <map>

// Comparisons, logic, and the functions that choose among values.

namespace tidemark {
namespace {

using Order = std::partial_ordering (*)(const Value&, const Value&, const Expression& call);

std::partial_ordering orderOfWholes(const Value& left, const Value& right, const Expression&) {
    return left.whole() <=> right.whole();
}

std::partial_ordering orderOfReals(const Value& left, const Value& right, const Expression&) {
    return left.real() <=> right.real();
}

std::partial_ordering orderOfValues(const Value& left, const Value& right, const Expression&) {
    return left <=> right;
}

std::partial_ordering orderOfDecimals(const Value& left, const Value& right, const Expression& call) {
    return compareDecimals({left.whole(), call.arguments[0].type.scale}, {right.whole(), call.arguments[1].type.scale});
}

/// Maps are equal whatever the order of their entries.
std::partial_ordering orderOfMaps(const Value& left, const Value& right, const Expression&) {
    const auto entriesOf = [](const Values& map) {
        std::map<Value, Value> entries;
        for (std::size_t i = 0; i < map.size(); i += 2)
            entries[map[i]] = map[i + 1];
        return entries;
    };
    return entriesOf(left.list()) <=> entriesOf(right.list());
}

/// For which of less, equal, greater and unordered a comparison holds.
using Outcomes = std::array<bool, 4>;

template <Order order>
Value compare(const Expression& call, const Scope& scope) {
    Value leftRoom;
    Value rightRoom;
    const Value& left = valueOf(call.arguments[0], scope, leftRoom);
    const Value& right = valueOf(call.arguments[1], scope, rightRoom);
    if (left.isNull() || right.isNull())
        return {};
    const std::partial_ordering found = order(left, right, call);
    const Outcomes& holds = *static_cast<const Outcomes*>(call.prepared.get());
    return Value::ofBoolean(holds[found < 0 ? 0 : found == 0 ? 1 : found > 0 ? 2 : 3]);
}

/// Puts quotes around a number that is compared with a text, or takes them away.
std::optional<TextEdit> mendLiteral(const Expression& literal, const DataType& other) {
    if (!literal.isConstant() || literal.constant.isNull())
        return std::nullopt;
    const std::string text = textOf(literal.constant, literal.type, absl::UTCTimeZone());
    if (literal.type.isNumber() && other.isText())
        return TextEdit{literal.span, inQuotes(text, '\'')};
    if (literal.type.isText() && other.isNumber() && parseNumber(text))
        return TextEdit{literal.span, text};
    return std::nullopt;
}

[[noreturn]] void refuseComparison(const Expression& call) {
    const Expression& left = call.arguments[0];
    const Expression& right = call.arguments[1];
    throw ScriptError{
        call.span,
        fmt::format("Flink cannot compare {} with {} by {}. Give both sides one type, with a CAST if need be.",
                    describe(left.type), describe(right.type), call.name),
        right.isConstant() ? mendLiteral(right, left.type) : mendLiteral(left, right.type)};
}

bool testsEquality(const Expression& call) {
    return call.name == "=" || call.name == "<>";
}

/// The type that both sides are compared as.
DataType comparedType(const Expression& call) {
    const DataType& left = call.arguments[0].type;
    const DataType& right = call.arguments[1].type;
    const bool isEquality = testsEquality(call);
    if (left.isText() != right.isText() && left.kind != TypeKind::Null && right.kind != TypeKind::Null) {
        const DataType& other = left.isText() ? right : left;
        if ((other.isNumber() && isEquality) || other.kind > TypeKind::TimestampLtz)
            refuseComparison(call);
        return other;
    }
    if (left.isTimestamp() && right.isTimestamp())
        return left.precision > right.precision ? left : right;
    const auto common = commonType(left, right);
    if (!common || (!isEquality && common->kind >= TypeKind::Array))
        refuseComparison(call);
    return *common;
}

/// Two rows that are written out are compared field by field, so a NULL in them leaves the result open.
Expression comparisonOfFields(const Expression& call) {
    Expressions tests;
    for (const Expression& field : call.arguments[0].arguments)
        tests.push_back(bindCall(call.name, {field, call.arguments[1].arguments[tests.size()]}, call.span));
    return bindCall(call.name == "=" ? "AND" : "OR", std::move(tests), call.span);
}

/// Leaves the sides so that equal values are equal as keys, with no cast where that holds already.
void bindComparison(Expression& call) {
    const std::string_view sign = call.name;
    const auto has = [&](char part) { return sign.find(part) != std::string_view::npos; };
    call.prepared = std::make_shared<Outcomes>(Outcomes{has('<'), has('='), has('>'), sign == "<>"});
    const DataType type = comparedType(call);
    if (call.arguments[0].calls("ROW") && call.arguments[1].calls("ROW")) {
        call = comparisonOfFields(call);
        return;
    }
    if (type.kind == TypeKind::Decimal &&
        type.scale < std::max(call.arguments[0].type.scale, call.arguments[1].type.scale)) {
        call.body = compare<orderOfDecimals>;
        return;
    }
    const bool hasText = call.arguments[0].type.isText() || call.arguments[1].type.isText();
    // Flink finds no text equal to a boolean, not even 'true'.
    if (hasText && type.kind == TypeKind::Boolean && testsEquality(call)) {
        call.body = compare<orderOfValues>;
        return;
    }
    for (Expression& side : call.arguments) {
        const DataType& own = side.type;
        const bool isAlike = (own.isInteger() && type.isInteger()) || (own.isText() && type.isText()) ||
                             (own.kind == type.kind && own.scale == type.scale && own.parts.empty());
        if (!isAlike)
            side = bindCast(side, type, side.span, hasText && testsEquality(call) && !side.isConstant());
    }
    if (type.kind == TypeKind::Float || type.kind == TypeKind::Double)
        call.body = compare<orderOfReals>;
    else if (type.kind == TypeKind::Map || type.kind == TypeKind::Multiset)
        call.body = compare<orderOfMaps>;
    else if (type.isText() || type.kind == TypeKind::Bytes || type.kind >= TypeKind::Array)
        call.body = compare<orderOfValues>;
    else
        call.body = compare<orderOfWholes>;
}

/// `AND` stops at the first false, and `OR` at the first true.
template <bool decisive>
Value connect(const Expression& call, const Scope& scope) {
    bool isUnknown = false;
    for (const Expression& argument : call.arguments) {
        const Value truth = argument.evaluate(scope);
        if (truth.isNull())
            isUnknown = true;
        else if (truth.isTrue() == decisive)
            return Value::ofBoolean(decisive);
    }
    return isUnknown ? Value() : Value::ofBoolean(!decisive);
}

Value isNull(const Expression& call, const Scope& scope) {
    Value room;
    return Value::ofBoolean(valueOf(call.arguments[0], scope, room).isNull());
}

/// Lets a call stand for another expression, which it keeps out of the planner's sight. That one reads the call's
/// arguments as the columns of a row.
void defineAs(Expression& call, Expression (*definition)(const Expressions& parameters, Span span)) {
    Expressions parameters;
    for (const Expression& argument : call.arguments)
        parameters.push_back(
            argument.isConstant() ? argument : Expression::ofColumn(parameters.size(), argument.type, argument.span));
    prepare(call, std::make_shared<Expression>(definition(parameters, call.span)));
}

Value byDefinition(const Arguments& in) {
    absl::InlinedVector<Value, 4> row;
    for (const Value* value : in.values)
        row.push_back(*value);
    return in.prepared<Expression>()->evaluate({row, in.scope.zone});
}

Expression equalityOf(const Expressions& sides, Span span) {
    return bindCall("=", sides, span);
}

Expression membershipOf(const Expressions& values, Span span) {
    const DataType& type = values[0].type;
    Expressions tests;
    for (const Expression& choice : std::span(values).subspan(1)) {
        // Unlike `=`, a list may hold literals that are texts for a number, or numbers for a text.
        const bool isMixed =
            choice.isConstant() && (type.isText() ? choice.type.isNumber() : type.isNumber() && choice.type.isText());
        tests.push_back(bindCall(
            "=", {values[0], isMixed ? bindCast(choice, type.isText() ? DataType::string() : type, span) : choice},
            span));
    }
    return bindCall("OR", std::move(tests), span);
}

void bindIn(Expression& call) {
    if (call.arguments[0].calls("ROW"))
        call = membershipOf(call.arguments, call.span);
    else
        defineAs(call, membershipOf);
}

Expression overlapOf(const Expressions& bounds, Span span) {
    const auto edge = [&](std::string_view which, std::size_t start) {
        const Expression& end = bounds[start + 1];
        const bool isLength = end.type.kind >= TypeKind::DayInterval;
        return bindCall(which, {bounds[start], isLength ? bindCall("+", {bounds[start], end}, span) : end}, span);
    };
    return bindCall("AND",
                    {bindCall(">=", {edge("GREATEST", 0), edge("LEAST", 2)}, span),
                     bindCall(">=", {edge("GREATEST", 2), edge("LEAST", 0)}, span)},
                    span);
}

Value chooseCase(const Expression& call, const Scope& scope) {
    std::size_t i = 0;
    while (i + 1 < call.arguments.size() && !call.arguments[i].evaluate(scope).isTrue())
        i += 2;
    return call.arguments[std::min(i + 1, call.arguments.size() - 1)].evaluate(scope);
}

void bindCase(Expression& call) {
    Expression results{.name = call.name};
    const std::size_t last = call.arguments.size() - 1;
    for (std::size_t i = 0; i <= last; ++i) {
        const Expression& argument = call.arguments[i];
        if (i % 2 == 1 || i == last)
            results.arguments.push_back(argument);
        else if (argument.type.kind > TypeKind::Boolean)
            refuseAt(argument.span, "WHEN needs a condition, but this is {}.", describe(argument.type));
    }
    call.type = unifyArguments(results, 0);
    if (call.type.kind == TypeKind::Null)
        refuseAt(call.span, "Every result of this {} is NULL, so it has no type. CAST one of them.", call.name);
    for (std::size_t i = 0; i < results.arguments.size(); ++i)
        call.arguments[std::min(2 * i + 1, last)] = std::move(results.arguments[i]);
    call.body = chooseCase;
}

Value firstKnown(const Expression& call, const Scope& scope) {
    for (const Expression& argument : call.arguments)
        if (Value value = argument.evaluate(scope); !value.isNull())
            return value;
    return {};
}

void bindIf(Expression& call) {
    if (std::ranges::any_of(call.arguments, [](const auto& each) {
            return each.type.kind == TypeKind::Null || each.type.kind > TypeKind::TimestampLtz;
        }))
        refuseArguments(call, "a condition and two single values");
    bindCase(call);
}

void bindExtreme(Expression& call) {
    const DataType first = call.arguments[0].type;
    for (const Expression& argument : call.arguments)
        if (first.isTimestamp() && argument.type.isTimestamp() && argument.type.kind != first.kind)
            refuseAt(argument.span, "Tidemark cannot run {} on both kinds of timestamp. CAST one of them.", call.name);
    call.type = unifyArguments(call, 0);
}

/// Unlike `CASE`, which goes by its first result, this takes a `TIMESTAMP` beside an instant for an instant.
void bindCoalesce(Expression& call) {
    const DataType first = call.arguments[0].type;
    if (first.kind == TypeKind::Timestamp &&
        std::ranges::any_of(call.arguments, [](const auto& each) { return each.type.kind == TypeKind::TimestampLtz; }))
        castArgument(call, 0, {TypeKind::TimestampLtz, first.precision});
    call.type = unifyArguments(call, 0);
    call.type.isNullable = std::ranges::all_of(call.arguments, [](const auto& each) { return each.type.isNullable; });
    call.body = firstKnown;
}

const Value& pointee(const Value* value) {
    return *value;
}

constexpr Function kLogicFunctions[] = {
    {"=,<>,<,<=,>,>=", "xx", kTruth, nullptr, bindComparison},
    {"AND", "[b*", kTruth, nullptr, [](Expression& call) { call.body = connect<false>; }},
    {"OR", "[b*", kTruth, nullptr, [](Expression& call) { call.body = connect<true>; }},
    {"NOT", "b", kTruth, [](const Arguments& in) { return Value::ofBoolean(!in[0].isTrue()); }},
    {"IS NULL", "X", kSureTruth, nullptr, [](Expression& call) { call.body = isNull; }},
    {"IS TRUE", "B", kSureTruth, [](const Arguments& in) { return Value::ofBoolean(in[0].isTrue()); }},
    {"IS FALSE", "B", kSureTruth,
     [](const Arguments& in) { return Value::ofBoolean(in[0] == Value::ofBoolean(false)); }},
    {"IS DISTINCT FROM", "XX", kSureTruth,
     [](const Arguments& in) {
         return Value::ofBoolean(!(in[0].isNull() && in[1].isNull()) && !byDefinition(in).isTrue());
     },
     [](Expression& call) { defineAs(call, equalityOf); }},
    {"IN", "xX*", kTruth, byDefinition, bindIn},
    {"OVERLAPS", "WXWX", kTruth, byDefinition, [](Expression& call) { defineAs(call, overlapOf); }},
    {"CASE", "xxx*", kSame, nullptr, bindCase},
    {"IF", "bxx", kSame, nullptr, bindIf},
    {"COALESCE", "x*", kSame, nullptr, bindCoalesce},
    {"IFNULL", "xx", kSame, nullptr, bindCoalesce},
    {"NULLIF", "xX", kSameOrNull, [](const Arguments& in) { return byDefinition(in).isTrue() ? Value() : in[0]; },
     [](Expression& call) { defineAs(call, equalityOf); }},
    {"GREATEST", "x*", kSame, [](const Arguments& in) { return *std::ranges::max(in.values, {}, pointee); },
     bindExtreme},
    {"LEAST", "x*", kSame, [](const Arguments& in) { return *std::ranges::min(in.values, {}, pointee); }, bindExtreme},
    {"TYPEOF",
     "X[b",
     {TypeKind::Varchar, Nulls::Never},
     [](const Arguments& in) {
         return Value::ofText(describe(in.type(0)) + (in.type(0).isNullable ? "" : " NOT NULL"));
     }},
};

} // namespace

Functions logicFunctions() {
    return kLogicFunctions;
}

} // namespace tidemark
