#include "language/aggregates.h"
#include "language/function_table.h"
#include "model/spelling.h"
#include "model/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <map>

namespace tidemark {
namespace {

using FunctionIndex = std::map<std::string_view, std::vector<const Function*>>;

const FunctionIndex& functionIndex() {
    static const FunctionIndex kIndex = [] {
        FunctionIndex index;
        for (const Functions family : {logicFunctions(), numberFunctions(), textFunctions(), encodingFunctions(),
                                       patternFunctions(), timeFunctions(), jsonFunctions(), collectionFunctions()})
            for (const Function& function : family)
                for (const auto name :
                     absl::StrSplit(absl::string_view(function.names.data(), function.names.size()), ','))
                    index[{name.data(), name.size()}].push_back(&function);
        return index;
    }();
    return kIndex;
}

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

struct Parameter {
    char letter;
    std::string_view noun;
    TypeKind first;
    TypeKind last;
};

const Parameter& parameterOf(char letter) {
    static constexpr Parameter kParameters[] = {{'b', "condition", TypeKind::Boolean, TypeKind::Boolean},
                                                {'i', "INT", TypeKind::TinyInt, TypeKind::Int},
                                                {'l', "integer", TypeKind::TinyInt, TypeKind::BigInt},
                                                {'n', "number", TypeKind::TinyInt, TypeKind::Double},
                                                {'d', "number", TypeKind::TinyInt, TypeKind::Double},
                                                {'t', "text", TypeKind::Char, TypeKind::Varchar},
                                                {'s', "text", TypeKind::Char, TypeKind::Bytes},
                                                {'w', "time", TypeKind::Date, TypeKind::TimestampLtz},
                                                {'v', "interval", TypeKind::DayInterval, TypeKind::MonthInterval},
                                                {'a', "array", TypeKind::Array, TypeKind::Array},
                                                {'m', "map", TypeKind::Map, TypeKind::Multiset},
                                                {'y', "keyword", TypeKind::Symbol, TypeKind::Symbol},
                                                {'x', "value", TypeKind::Null, TypeKind::Symbol}};
    return *std::ranges::find(kParameters, absl::ascii_tolower(static_cast<unsigned char>(letter)), &Parameter::letter);
}

/// The letter for each of so many arguments, if that many are allowed.
std::optional<std::string> lettersFor(std::string_view parameters, std::size_t count) {
    std::string letters(parameters);
    std::erase_if(letters, [](char letter) { return letter == '[' || letter == '*'; });
    if (count < std::min(parameters.find('['), letters.size()) ||
        (count > letters.size() && !parameters.ends_with('*')))
        return std::nullopt;
    letters.resize(count, letters.empty() ? 'x' : letters.back());
    return letters;
}

Value runFormula(const Expression& call, const Scope& scope) {
    const auto& bound = *static_cast<const BoundFormula*>(call.prepared.get());
    Arguments arguments{call, scope};
    const auto runIn = [&](std::span<Value> rooms) {
        bool givesNull = false;
        for (std::size_t i = 0; i < call.arguments.size(); ++i) {
            arguments.values.push_back(&valueOf(call.arguments[i], scope, rooms[i]));
            givesNull |= arguments[i].isNull() && bound.letters[i] >= 'a';
        }
        return givesNull ? Value() : bound.function->formula(arguments);
    };
    if (std::array<Value, 3> few; call.arguments.size() <= few.size())
        return runIn(few);
    Values many(call.arguments.size());
    return runIn(many);
}

DataType resultType(ResultRule rule, const Expressions& arguments) {
    DataType type{rule.kind};
    if (rule.kind == TypeKind::Null && !arguments.empty())
        type = arguments[0].type;
    else if (type.isTimestamp())
        type.precision = 3;
    else if (rule.kind == TypeKind::Varchar || rule.kind == TypeKind::Bytes)
        type.precision = DataType::kUnlimited;
    const bool takesNull = std::ranges::any_of(arguments, [](const Expression& each) { return each.type.isNullable; });
    type.isNullable = rule.nulls == Nulls::Possible || (rule.nulls == Nulls::AsArguments && takesNull);
    type.attribute = TimeAttribute::None;
    return type;
}

void applyFunction(const Function& function, Expression& call) {
    const std::string letters = *lettersFor(function.parameters, call.arguments.size());
    for (std::size_t i = 0; i < letters.size(); ++i)
        if (letters[i] == 'd')
            castArgument(call, i, {TypeKind::Double});
    call.type = resultType(function.result, call.arguments);
    if (function.formula) {
        call.body = runFormula;
        call.prepared = std::make_shared<BoundFormula>(BoundFormula{&function, letters});
    }
    if (function.refine)
        function.refine(call);
}

[[noreturn]] void refuseUnknownFunction(std::string_view name, Span span) {
    if (isAmong(name, {"PRINTF", "PARSE_JSON", "TRY_PARSE_JSON", "CURRENT_DATABASE", "OBJECT_OF", "PRINT", "MULTISET",
                       "CUME_DIST", "PERCENT_RANK", "NTILE", "APPROX_COUNT_DISTINCT", "GROUPING", "GROUPING_ID",
                       "GROUP_ID", "MATCH_ROWTIME", "MATCH_PROCTIME", "ML_PREDICT"}))
        refuseAt(span, "Tidemark cannot run {}, though Flink can. Write the query without it.", name);
    std::vector<std::string> known;
    for (const auto& names : {functionNames(), aggregateNames()})
        std::ranges::transform(names, std::back_inserter(known), lowerCase);
    const std::vector<std::string_view> candidates(known.begin(), known.end());
    const std::string nearest = absl::AsciiStrToUpper(std::string(closestTo(lowerCase(name), candidates)));
    if (nearest.empty())
        refuseAt(span, "Flink has no function {}. If it is one of your own, Tidemark cannot run it.", name);
    const Span word{span.begin, std::min(span.end, span.begin + static_cast<std::uint32_t>(name.size()))};
    throw ScriptError{span, fmt::format("Flink has no function {}. Did you mean {}?", name, nearest),
                      TextEdit{word, nearest}};
}

} // namespace

bool fits(std::string_view parameters, const Expressions& arguments) {
    const auto letters = lettersFor(parameters, arguments.size());
    return letters && std::ranges::equal(*letters, arguments, [](char letter, const Expression& argument) {
               const Parameter& parameter = parameterOf(letter);
               return parameter.first <= argument.type.kind && argument.type.kind <= parameter.last;
           });
}

std::string describeParameters(std::string_view parameters) {
    std::string text;
    for (const char letter : parameters) {
        const std::string_view comma = text.size() > 1 ? ", " : "";
        text += letter == '[' ? "[" : fmt::format("{}{}", comma, letter == '*' ? "…" : parameterOf(letter).noun);
    }
    return fmt::format("({}{})", text, parameters.find('[') == std::string_view::npos ? "" : "]");
}

void refuseArguments(const Expression& call, std::string_view wanted) {
    for (const Expression& argument : call.arguments)
        if (argument.type.kind == TypeKind::Null)
            refuseAt(argument.span, "{} needs to know the type of this NULL. Write it as in CAST(NULL AS STRING).",
                     call.name);
    std::string given;
    for (const Expression& argument : call.arguments)
        given +=
            (given.empty() ? "" : ", ") +
            (argument.type.kind == TypeKind::Symbol ? std::string(argument.constant.text()) : describe(argument.type));
    refuseAt(call.span, "{} takes {}, but here it gets ({}). Flink changes a value's type only if you write a CAST.",
             call.name, wanted, given);
}

void prepare(Expression& call, std::shared_ptr<const void> extra) {
    BoundFormula bound = *static_cast<const BoundFormula*>(call.prepared.get());
    bound.extra = std::move(extra);
    call.prepared = std::make_shared<BoundFormula>(std::move(bound));
}

void retype(Expression& call, DataType type) {
    type.isNullable = call.type.isNullable;
    type.attribute = TimeAttribute::None;
    call.type = std::move(type);
}

void castArgument(Expression& call, std::size_t index, const DataType& type) {
    const Span span = call.arguments[index].span;
    call.arguments[index] = bindCast(std::move(call.arguments[index]), type, span);
}

DataType unifyArguments(Expression& call, std::size_t first, std::size_t step) {
    DataType common = call.arguments.at(first).type;
    for (std::size_t i = first; i < call.arguments.size(); i += step) {
        const Expression& argument = call.arguments[i];
        const auto wider = commonType(common, argument.type);
        if (!wider)
            refuseAt(argument.span,
                     "The values of {} need one type, but this is {} and another is {}. CAST one of them.", call.name,
                     describe(argument.type), describe(common));
        common = *wider;
    }
    common.attribute = TimeAttribute::None;
    for (std::size_t i = first; i < call.arguments.size(); i += step)
        castArgument(call, i, common);
    return common;
}

std::optional<std::string> constantText(const Expression& call, std::size_t index) {
    if (index >= call.arguments.size() || !call.arguments[index].isConstant() ||
        call.arguments[index].constant.isNull())
        return std::nullopt;
    return std::string(call.arguments[index].constant.text());
}

Value evaluateOn(const Expression& expression, std::span<const Value> row) {
    static const absl::TimeZone kUtc = absl::UTCTimeZone();
    return expression.evaluate({row, kUtc});
}

Expression folded(Expression call) {
    if (!std::ranges::all_of(call.arguments, &Expression::isConstant))
        return call;
    try {
        return Expression::ofConstant(evaluateOn(call, {}), call.type, call.span);
    } catch (const JobFailure&) {
        return call;
    }
}

Expression bindCall(std::string_view name, Expressions arguments, Span span) {
    const auto found = functionIndex().find(name);
    if (found == functionIndex().end())
        refuseUnknownFunction(name, span);
    Expression call{
        .form = Expression::Form::Call, .span = span, .name = std::string(name), .arguments = std::move(arguments)};
    std::string wanted;
    for (const Function* function : found->second) {
        if (fits(function->parameters, call.arguments)) {
            applyFunction(*function, call);
            return isAmong(name, {"+", "-", "*", "/", "||"}) ? folded(std::move(call)) : call;
        }
        wanted += (wanted.empty() ? "" : " or ") + describeParameters(function->parameters);
    }
    refuseArguments(call, wanted);
}

std::vector<std::string_view> functionNames() {
    std::vector<std::string_view> names;
    for (const auto& [name, rows] : functionIndex())
        names.push_back(name);
    return names;
}

bool needsNoBrackets(std::string_view name) {
    return isAmong(name, {"CURRENT_TIMESTAMP", "CURRENT_DATE", "CURRENT_TIME", "LOCALTIME", "LOCALTIMESTAMP", "PI"});
}

bool isRepeatable(const Expression& call) {
    const bool readsClock = (needsNoBrackets(call.name) && call.name != "PI") ||
                            (call.name == "UNIX_TIMESTAMP" && call.arguments.empty()) ||
                            isAmong(call.name, {"NOW", "PROCTIME", "CURRENT_ROW_TIMESTAMP", "CURRENT_WATERMARK"});
    return !readsClock && !isAmong(call.name, {"RAND", "RAND_INTEGER", "UUID"}) &&
           std::ranges::all_of(call.arguments, isRepeatable);
}

} // namespace tidemark
