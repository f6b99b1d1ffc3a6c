#include "language/function_table.h"
#include "language/library/calendar.h"
#include "language/library/value_text.h"
#include "model/text.h"

#include <cmath>

namespace tidemark {
namespace {

bool isDateOrTime(const DataType& type) {
    return type.kind >= TypeKind::Date && type.kind <= TypeKind::TimestampLtz;
}

bool isCastable(const DataType& from, const DataType& to) {
    if (from.kind == TypeKind::Null || to.isText())
        return true;
    if (from.isText())
        return to.kind != TypeKind::Null && to.kind <= TypeKind::TimestampLtz;
    if (to.isNumber())
        return from.isNumber() || from.kind == TypeKind::Boolean;
    if (to.kind == TypeKind::Boolean && from.isNumber())
        return true;
    if (isDateOrTime(from) && isDateOrTime(to) && (from.isTimestamp() || to.isTimestamp()))
        return true;
    return from.kind == to.kind && std::ranges::equal(from.parts, to.parts, isCastable);
}

/// Equal but for nullability and time attributes.
bool hasSameShape(const DataType& from, const DataType& to) {
    return from.kind == to.kind && from.precision == to.precision && from.scale == to.scale && from.names == to.names &&
           std::ranges::equal(from.parts, to.parts, hasSameShape);
}

/// Java saturates at the ends of a long or an int, and wraps from there to anything narrower.
Int128 integerOfReal(double number, TypeKind kind) {
    const Int128 limit = Int128{1} << (kind == TypeKind::BigInt ? 63 : 31);
    const auto whole = static_cast<Int128>(std::isnan(number) ? 0 : std::clamp(number, -1e19, 1e19));
    return wrapped(std::clamp(whole, -limit, limit - 1), kind);
}

Value fittedReal(double number, const DataType& to) {
    return Value::ofReal(to.kind == TypeKind::Float ? static_cast<float>(number) : number);
}

std::optional<Value> convertNumber(const Value& value, const DataType& from, const DataType& to) {
    if (from.kind > TypeKind::Decimal) {
        if (to.kind != TypeKind::Decimal)
            return to.isInteger() ? Value::ofWhole(integerOfReal(value.real(), to.kind)) : fittedReal(value.real(), to);
        return std::isfinite(value.real()) ? std::optional(fitDecimal(shortestDecimal(value.real()), to))
                                           : std::nullopt;
    }
    const Decimal number{value.whole(), from.scale};
    if (to.isInteger())
        return Value::ofWhole(
            wrapped(from.scale == 0 ? number.digits : number.digits / powerOfTen(from.scale), to.kind));
    return to.kind == TypeKind::Decimal ? fitDecimal(number, to) : fittedReal(realOf(number), to);
}

/// Flink drops a fraction, but refuses an exponent.
std::optional<Value> parseInteger(std::string_view text, TypeKind kind) {
    const std::size_t point = std::min(text.find('.'), text.size());
    if (text.find_first_of("eE") != std::string_view::npos ||
        text.find_first_not_of("0123456789", point + 1) != std::string_view::npos)
        return std::nullopt;
    const std::string digits = std::string(text.substr(0, point)) + (point < text.size() ? ".0" : "");
    auto number = parseDecimal(digits, {TypeKind::Decimal, kMostDigits});
    return number && !number->isNull() && wrapped(number->whole(), kind) == number->whole() ? number : std::nullopt;
}

std::optional<Value> parseBoolean(std::string_view text) {
    const std::string word = ' ' + lowerCase(text) + ' ';
    const auto isIn = [&](std::string_view words) {
        return text.find(' ') == std::string_view::npos && words.find(word) != std::string_view::npos;
    };
    if (isIn(" t true y yes 1 ") || isIn(" f false n no 0 "))
        return Value::ofBoolean(isIn(" t true y yes 1 "));
    return std::nullopt;
}

Value timeFromLocal(const Value& local, const DataType& to, const absl::TimeZone& zone) {
    if (to.kind == TypeKind::Date)
        return Value::ofWhole(floorDiv(local.millis(), kMillisInDay));
    if (to.kind == TypeKind::Time)
        return Value::ofWhole(floorMod(local.millis(), kMillisInDay));
    return truncatedTimestamp(
        to.kind == TypeKind::Timestamp ? local : withMillis(local, instantOf(local.millis(), zone)), to.precision);
}

Value convertTime(const Value& time, const DataType& from, const DataType& to, const absl::TimeZone& zone) {
    // Before 1970, Flink rounds these two upwards.
    if (from.kind == TypeKind::Timestamp && to.kind == TypeKind::Date)
        return Value::ofWhole(time.millis() / kMillisInDay);
    if (from.kind == to.kind && to.isTimestamp() && to.precision < 3)
        return Value::ofMillis(time.millis() - time.millis() % static_cast<Millis>(powerOfTen(3 - to.precision)));
    if (from.kind != to.kind)
        return timeFromLocal(localTimestamp(time, from, zone), to, zone);
    return to.isTimestamp() ? truncatedTimestamp(time, to.precision) : time;
}

std::optional<Value> convertText(const std::string& text, const DataType& to, const absl::TimeZone& zone) {
    if (to.isInteger())
        return parseInteger(javaTrimmed(text), to.kind);
    switch (to.kind) {
    case TypeKind::Boolean:
        return parseBoolean(text);
    case TypeKind::Decimal:
        return parseDecimal(javaTrimmed(text), to);
    case TypeKind::Float:
    case TypeKind::Double: {
        const auto number = parseJavaReal(text);
        return number ? std::optional(fittedReal(*number, to)) : std::nullopt;
    }
    case TypeKind::Date:
        return parseDate(text);
    case TypeKind::Time:
        return parseTimeOfDay(text);
    default:
        const auto local = parseTimestamp(text);
        return local ? std::optional(timeFromLocal(*local, to, zone)) : std::nullopt;
    }
}

Value fittedText(std::string_view text, const DataType& to) {
    const auto length = static_cast<std::size_t>(to.precision);
    if (to.kind == TypeKind::Varchar && text.size() <= length)
        return Value::ofText(text);
    std::u32string characters = decodeUtf8(text);
    characters.resize(to.kind == TypeKind::Char ? length : std::min(length, characters.size()), U' ');
    return Value::ofText(encodeUtf8(characters));
}

std::optional<Value> convert(const Value& value, const DataType& from, const DataType& to, const absl::TimeZone& zone) {
    if (value.isNull())
        return value;
    if (to.isText())
        return fittedText(textOf(value, from, zone), to);
    if (to.kind == TypeKind::Bytes)
        return Value::ofText(
            value.text().substr(0, to.precision > 0 ? static_cast<std::size_t>(to.precision) : std::string::npos));
    if (from.isText())
        return convertText(std::string(value.text()), to, zone);
    if (to.isNumber())
        return convertNumber(value, from, to);
    if (to.kind == TypeKind::Boolean)
        return Value::ofBoolean(from.kind > TypeKind::Decimal ? value.real() != 0 : value.isTrue());
    if (to.parts.empty())
        return convertTime(value, from, to, zone);
    Values parts;
    for (const Value& part : value.list()) {
        auto converted = convert(part, partType(from, parts.size()), partType(to, parts.size()), zone);
        if (!converted)
            return std::nullopt;
        parts.push_back(std::move(*converted));
    }
    return Value::ofList(std::move(parts));
}

Value runCast(const Expression& call, const Scope& scope) {
    Value room;
    const Value& value = valueOf(call.arguments[0], scope, room);
    const DataType& from = call.arguments[0].type;
    auto converted = convert(value, from, call.type, scope.zone);
    if (!converted && call.name == "CAST")
        failJob("{} cannot be cast to {}. TRY_CAST would give NULL instead.",
                inQuotes(abridged(textOf(value, from, scope.zone), 80), '\''), describe(call.type));
    return converted ? std::move(*converted) : Value();
}

Value keepValue(const Expression& call, const Scope& scope) {
    return call.arguments[0].evaluate(scope);
}

bool readsZone(const DataType& type) {
    return type.kind == TypeKind::TimestampLtz || std::ranges::any_of(type.parts, readsZone);
}

[[noreturn]] void refuseCast(const DataType& from, const DataType& to, Span span) {
    const auto isInterval = [](const DataType& type) {
        return type.kind == TypeKind::DayInterval || type.kind == TypeKind::MonthInterval;
    };
    if ((from.isNumber() && isInterval(to)) || (isInterval(from) && to.isNumber()))
        refuseAt(span, "Tidemark cannot cast between a number and an interval. Multiply, as in n * INTERVAL '1' "
                       "SECOND, or use TIMESTAMPDIFF.");
    std::string_view advice;
    if (from.isNumber() && to.isTimestamp())
        advice =
            " Write TO_TIMESTAMP_LTZ(value, 3) for milliseconds since 1970, or TO_TIMESTAMP_LTZ(value, 0) for seconds.";
    else if (from.isTimestamp() && to.isNumber())
        advice = " UNIX_TIMESTAMP(CAST(value AS STRING)) gives the seconds since 1970.";
    refuseAt(span, "Flink cannot cast {} to {}.{}", describe(from), describe(to), advice);
}

} // namespace

Expression bindCast(Expression value, const DataType& type, Span span, bool givesNullOnFailure) {
    const DataType from = value.type;
    if (hasSameShape(from, type))
        return value;
    if (!isCastable(from, type))
        refuseCast(from, type, span);
    Expression call{
        .form = Expression::Form::Call, .type = type, .span = span, .name = givesNullOnFailure ? "TRY_CAST" : "CAST"};
    call.type.isNullable = from.isNullable || givesNullOnFailure;
    call.type.attribute = TimeAttribute::None;
    const bool onlyWidens = (from.isInteger() && type.isInteger() && from.kind < type.kind) ||
                            (from.isText() && type.kind == TypeKind::Varchar && type.precision == DataType::kUnlimited);
    call.body = onlyWidens ? keepValue : runCast;
    const bool isNull = value.isConstant() && value.constant.isNull();
    call.arguments.push_back(std::move(value));
    return !isNull && (readsZone(from) || readsZone(type)) ? call : folded(std::move(call));
}

Expression bindField(Expression row, std::size_t index, Span span) {
    Expression call{.form = Expression::Form::Call, .type = row.type.parts.at(index), .span = span, .name = "FIELD"};
    call.type.isNullable |= row.type.isNullable;
    call.type.attribute = TimeAttribute::None;
    call.arguments.push_back(std::move(row));
    call.arguments.push_back(Expression::ofConstant(Value::ofWhole(index), {TypeKind::Int}));
    call.body = [](const Expression& field, const Scope& scope) {
        Value room;
        const Value& whole = valueOf(field.arguments[0], scope, room);
        return whole.isNull() ? Value() : whole.list()[static_cast<std::size_t>(field.arguments[1].constant.whole())];
    };
    return call;
}

} // namespace tidemark
