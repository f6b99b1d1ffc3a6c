#include "language/function_table.h"
#include "language/library/value_text.h"

#include <cmath>
#include <numbers>

namespace tidemark {
namespace {

bool isReal(const DataType& type) {
    return type.kind == TypeKind::Float || type.kind == TypeKind::Double;
}

Value realAs(double number, const DataType& type) {
    return Value::ofReal(type.kind == TypeKind::Float ? static_cast<float>(number) : number);
}

[[noreturn]] void failDivision(const Value& dividend, const Expression& call) {
    failJob("Flink cannot divide {} by zero. NULLIF(divisor, 0) would give NULL instead.",
            plainText({dividend.whole(), call.arguments[0].type.scale}));
}

Value onIntegers(char sign, const Value& left, const Value& right, const Expression& call) {
    const Int128 first = left.integer();
    const std::int64_t second = right.integer();
    Int128 result = 0;
    if (sign != '/' && sign != '%')
        result = sign == '+' ? first + second : sign == '-' ? first - second : first * second;
    else if (second == 0)
        failDivision(left, call);
    else if (second == -1) // The processor traps on the lowest number divided by this.
        result = sign == '/' ? -first : 0;
    else
        result = sign == '/' ? left.integer() / second : left.integer() % second;
    return Value::ofWhole(wrapped(result, call.type.kind));
}

Value onReals(char sign, const Value& left, const Value& right, const Expression& call) {
    const double first = left.real();
    const double second = right.real();
    if (sign == '/')
        return realAs(first / second, call.type);
    return realAs(sign == '+' ? first + second : sign == '-' ? first - second : first * second, call.type);
}

Value onDecimals(char sign, const Value& left, const Value& right, const Expression& call) {
    if ((sign == '/' || sign == '%') && right.whole() == 0)
        failDivision(left, call);
    const Decimal first{left.whole(), call.arguments[0].type.scale};
    const Decimal second{right.whole(), call.arguments[1].type.scale};
    if (call.type.kind != TypeKind::Decimal)
        return calculateDecimal(sign, first, second, {TypeKind::Decimal, kMostDigits});
    return calculateDecimal(sign, first, second, call.type);
}

template <Value (*operation)(char, const Value&, const Value&, const Expression&)>
Value calculate(const Expression& call, const Scope& scope) {
    Value leftRoom;
    Value rightRoom;
    const Value& left = valueOf(call.arguments[0], scope, leftRoom);
    const Value& right = valueOf(call.arguments[1], scope, rightRoom);
    return left.isNull() || right.isNull() ? Value() : operation(call.name[0], left, right, call);
}

void bindArithmetic(Expression& call) {
    if (call.name == "MOD")
        call.name = "%";
    const char sign = call.name[0];
    const DataType& left = call.arguments[0].type;
    const DataType& right = call.arguments[1].type;
    const DataType common = *commonType(left, right);
    const bool takesDivisorType = sign == '%' && left.scale == 0 && right.scale == 0;
    if (isReal(common) && sign == '%')
        refuseArguments(call, "integers or decimals");
    if (isReal(common)) {
        call.type = unifyArguments(call, 0);
        call.body = calculate<onReals>;
    } else if (common.kind == TypeKind::Decimal) {
        retype(call, takesDivisorType ? right : decimalResultType(sign, left, right));
        call.body = calculate<onDecimals>;
    } else {
        retype(call, takesDivisorType ? right : common);
        call.body = calculate<onIntegers>;
    }
}

Value negate(const Arguments& in) {
    if (isReal(in.type(0)))
        return Value::ofReal(-in.real(0));
    return Value::ofWhole(in.type(0).isInteger() ? wrapped(-in[0].whole(), in.type(0).kind) : -in[0].whole());
}

Value absolute(const Arguments& in) {
    return (isReal(in.type(0)) ? std::signbit(in.real(0)) : in[0].whole() < 0) ? negate(in) : in[0];
}

Value signOf(const Arguments& in) {
    if (isReal(in.type(0)))
        return in.real(0) > 0 || in.real(0) < 0 ? Value::ofReal(std::copysign(1, in.real(0))) : in[0];
    return Value::ofWhole((in[0].whole() > 0 ? 1 : in[0].whole() < 0 ? -1 : 0) * powerOfTen(in.type(0).scale));
}

/// The step is 1 for `CEIL` and −1 for `FLOOR`.
Value toWhole(const Arguments& in, int step) {
    if (isReal(in.type(0)))
        return Value::ofReal(step > 0 ? std::ceil(in.real(0)) : std::floor(in.real(0)));
    const Int128 unit = powerOfTen(in.type(0).scale);
    return Value::ofWhole(in[0].whole() / unit + (in[0].whole() % unit * step > 0 ? step : 0));
}

void dropScale(Expression& call) {
    call.type.scale = 0;
}

Decimal keepPlaces(Decimal number, std::int64_t places, bool rounds) {
    const std::int64_t dropped = number.scale - places;
    if (dropped <= 0 || dropped > kMostDigits)
        return dropped <= 0 ? number : Decimal();
    const Int128 unit = powerOfTen(static_cast<int>(dropped));
    const Int128 rest = number.digits % unit;
    const int carry = rest >= unit / 2 ? 1 : rest <= -unit / 2 ? -1 : 0;
    return {number.digits / unit + (rounds ? carry : 0), static_cast<int>(places)};
}

/// Flink rounds a double by the digits that it is written with.
Value roundReal(const Arguments& in, bool rounds) {
    if (!std::isfinite(in.real(0)))
        failJob("{} cannot take {}.", in.call.name, javaText(in.real(0)));
    const Decimal kept = keepPlaces(shortestDecimal(in.real(0)), in.integerOr(1, 0), rounds);
    return realAs(*parseJavaReal(fmt::format("{}e{}", kept.digits, -kept.scale)), in.call.type);
}

Value roundNumber(const Arguments& in) {
    const bool rounds = in.call.name == "ROUND";
    if (isReal(in.type(0)))
        return roundReal(in, rounds);
    const Decimal kept = keepPlaces({in[0].whole(), in.type(0).scale}, in.integerOr(1, 0), rounds);
    if (in.type(0).isInteger())
        return Value::ofWhole(wrapped(kept.digits * powerOfTen(-kept.scale), in.type(0).kind));
    return fitDecimal(kept, {TypeKind::Decimal, kMostDigits, in.call.type.scale});
}

void bindRounding(Expression& call) {
    const Value places = call.arguments.size() == 1 ? Value::ofWhole(0) : call.arguments[1].constant;
    DataType& type = call.type;
    if (type.kind != TypeKind::Decimal || places.isNull() || places.whole() >= type.scale)
        return;
    const int scale = static_cast<int>(std::max<Int128>(places.whole(), 0));
    type.precision = std::min(kMostDigits, 1 + type.precision - type.scale + scale);
    type.scale = scale;
}

/// The generator is SplitMix64.
std::uint64_t roll(const Scope& scope) {
    if (!scope.dice)
        failJob("Tidemark cannot draw a random value in this part of a query.");
    std::uint64_t bits = *scope.dice += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

Value randomInteger(const Arguments& in) {
    const std::int64_t bound = in.integer(0);
    if (bound <= 0)
        failJob("RAND_INTEGER needs a bound above zero, but got {}.", bound);
    return Value::ofWhole(roll(in.scope) % static_cast<std::uint64_t>(bound));
}

void refuseSeed(Expression& call) {
    refuseAt(call.span, "Tidemark cannot run {} with a seed. Leave it out: every run draws the same values anyway.",
             call.name);
}

Value randomUuid(const Arguments& in) {
    const std::uint64_t high = roll(in.scope);
    const std::uint64_t low = roll(in.scope);
    return Value::ofText(fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, (high >> 16) & 0xFFFF,
                                     high & 0xFFF, (low >> 50) | 0x8000, low & 0xFFFF'FFFF'FFFF));
}

template <double (*function)(double)>
Value ofReal(const Arguments& in) {
    return Value::ofReal(function(in.real(0)));
}

constexpr Function kNumberFunctions[] = {
    {"+,-,*,/,%,MOD", "nn", kSame, nullptr, bindArithmetic},
    {"+", "n", kSame, [](const Arguments& in) { return in[0]; }},
    {"-", "n", kSame, negate},
    {"-", "v", kSame, negate},
    {"ABS", "n", kSame, absolute},
    {"ABS", "v", kSame, absolute},
    {"SIGN", "n", kSame, signOf},
    {"FLOOR", "n", kSame, [](const Arguments& in) { return toWhole(in, -1); }, dropScale},
    {"CEIL,CEILING", "n", kSame, [](const Arguments& in) { return toWhole(in, 1); }, dropScale},
    {"ROUND,TRUNCATE", "n[i", kSame, roundNumber, bindRounding},
    {"POWER", "dd", kDouble, [](const Arguments& in) { return Value::ofReal(std::pow(in.real(0), in.real(1))); }},
    {"SQRT", "d", kDouble, ofReal<std::sqrt>},
    {"EXP", "d", kDouble, ofReal<std::exp>},
    {"LN,LOG", "d", kDouble, ofReal<std::log>},
    {"LOG", "dd", kDouble,
     [](const Arguments& in) { return Value::ofReal(std::log(in.real(1)) / std::log(in.real(0))); }},
    {"LOG2", "d", kDouble, [](const Arguments& in) { return Value::ofReal(std::log(in.real(0)) / std::numbers::ln2); }},
    {"LOG10", "d", kDouble, ofReal<std::log10>},
    {"SIN", "d", kDouble, ofReal<std::sin>},
    {"COS", "d", kDouble, ofReal<std::cos>},
    {"TAN", "d", kDouble, ofReal<std::tan>},
    {"COT", "d", kDouble, [](const Arguments& in) { return Value::ofReal(1 / std::tan(in.real(0))); }},
    {"ASIN", "d", kDouble, ofReal<std::asin>},
    {"ACOS", "d", kDouble, ofReal<std::acos>},
    {"ATAN", "d", kDouble, ofReal<std::atan>},
    {"ATAN2", "dd", kDouble, [](const Arguments& in) { return Value::ofReal(std::atan2(in.real(0), in.real(1))); }},
    {"SINH", "d", kDouble, ofReal<std::sinh>},
    {"COSH", "d", kDouble, ofReal<std::cosh>},
    {"TANH", "d", kDouble, ofReal<std::tanh>},
    {"DEGREES", "d", kDouble, [](const Arguments& in) { return Value::ofReal(in.real(0) * (180 / std::numbers::pi)); }},
    {"RADIANS", "d", kDouble, [](const Arguments& in) { return Value::ofReal(in.real(0) * (std::numbers::pi / 180)); }},
    {"PI", "", kDouble, [](const Arguments&) { return Value::ofReal(std::numbers::pi); }},
    {"E", "", kDouble, [](const Arguments&) { return Value::ofReal(std::numbers::e); }},
    {"RAND", "", kDouble, [](const Arguments& in) { return Value::ofReal(double(roll(in.scope) >> 11) * 0x1p-53); }},
    {"RAND_INTEGER", "i", kInt, randomInteger},
    {"RAND", "n", kDouble, nullptr, refuseSeed},
    {"RAND_INTEGER", "nn", kInt, nullptr, refuseSeed},
    {"UUID", "", kText, randomUuid},
};

} // namespace

Functions numberFunctions() {
    return kNumberFunctions;
}

} // namespace tidemark
