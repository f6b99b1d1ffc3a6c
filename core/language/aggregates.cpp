#include "language/aggregates.h"

#include "language/function_table.h"
#include "language/library/json_document.h"

#include <cmath>

namespace tidemark {

using TallyState = AggregateTally::State;

/// How a function keeps its rows. The step is 1 for a row that comes, and −1 for one that is taken back.
struct Keeping {
    void (*change)(TallyState&, const AggregateCall&, const Value&, int step);
    void (*merge)(TallyState&, const AggregateCall&, const TallyState& other) = nullptr;
    /// It uses `counts` itself, so it also sees to `DISTINCT`.
    bool countsValues = false;
};

struct AggregateFunction {
    std::string_view name;
    /// As for a scalar function. With a capital first, rows whose first argument is NULL count too.
    std::string_view parameters;
    Keeping keeping;
    Value (*result)(const TallyState&, const AggregateCall&);
    /// The type is that of the first argument, and nullable, unless this changes it.
    void (*refine)(AggregateCall&, Span) = nullptr;
    /// What is kept of a row, if that is not its first argument.
    Value (*read)(const AggregateCall&, std::span<const Value> row) = nullptr;
};

namespace {

const Value& argumentOf(const AggregateCall& call, std::size_t index, std::span<const Value> row) {
    const Expression& argument = call.arguments[index];
    return argument.isColumn() ? row[argument.column] : argument.constant;
}

Value allArguments(const AggregateCall& call, std::span<const Value> row) {
    Values values;
    for (std::size_t i = 0; i < call.arguments.size() && call.arguments[i].type.kind != TypeKind::Symbol; ++i)
        values.push_back(argumentOf(call, i, row));
    return Value::ofList(std::move(values));
}

bool hasClause(const AggregateCall& call, std::string_view clause) {
    const Expression& last = call.arguments.back();
    return last.type.kind == TypeKind::Symbol && last.constant.text() == clause;
}

/// Returns how often the value was there before.
std::int64_t countValue(TallyState& state, const Value& value, std::int64_t step) {
    const auto entry = state.counts.try_emplace(value).first;
    const std::int64_t before = std::exchange(entry->second, entry->second + step);
    if (entry->second == 0)
        state.counts.erase(entry);
    return before;
}

void mergeCounts(TallyState& state, const AggregateCall&, const TallyState& other) {
    for (const auto& [value, count] : other.counts)
        countValue(state, value, count);
}

/// A decimal that overflows becomes NULL, and starts anew with the next value, as in Flink.
void addUp(Value& total, const Value& value, int step, const DataType& type) {
    if (value.isNull())
        return;
    if (type.kind == TypeKind::Double || type.kind == TypeKind::Float) {
        const double sum = total.isNull() ? step * value.real() : total.real() + step * value.real();
        total = Value::ofReal(type.kind == TypeKind::Float ? static_cast<float>(sum) : sum);
        return;
    }
    Int128 sum = 0;
    if (__builtin_add_overflow(total.isNull() ? 0 : total.whole(), step * value.whole(), &sum))
        total = Value();
    else
        total = type.isInteger() ? Value::ofWhole(wrapped(sum, type.kind)) : fitDecimal({sum, type.scale}, type);
}

const DataType& totalType(const AggregateCall& call) {
    return call.formulas.empty() ? call.type : call.formulas[0].type;
}

constexpr Keeping kCount{
    [](TallyState& state, const AggregateCall&, const Value&, int step) { state.count += step; },
    [](TallyState& state, const AggregateCall&, const TallyState& other) { state.count += other.count; }};

constexpr Keeping kSum{[](TallyState& state, const AggregateCall& call, const Value& value, int step) {
                           state.count += step;
                           addUp(state.total, value, step, totalType(call));
                       },
                       [](TallyState& state, const AggregateCall& call, const TallyState& other) {
                           state.count += other.count;
                           addUp(state.total, other.total, 1, totalType(call));
                       }};

/// The formulas of an average or a variance, after the column that gives the type of the total.
enum Formula : std::uint8_t { kOutcome = 1, kTerm, kSquare, kSquares };

constexpr Keeping kSumAndSquares{
    [](TallyState& state, const AggregateCall& call, const Value& value, int step) {
        kSum.change(state, call, evaluateOn(call.formulas[kTerm], {&value, 1}), step);
        state.values.resize(1);
        addUp(state.values[0], evaluateOn(call.formulas[kSquare], {&value, 1}), step, call.formulas[kSquares].type);
    },
    [](TallyState& state, const AggregateCall& call, const TallyState& other) {
        kSum.merge(state, call, other);
        state.values.resize(1);
        for (const Value& squares : other.values)
            addUp(state.values[0], squares, 1, call.formulas[kSquares].type);
    }};

/// The direction is 1 for the highest, and −1 for the lowest.
template <int direction>
void keepExtreme(TallyState& state, const AggregateCall& call, const Value& value, int step) {
    if (call.retracts)
        countValue(state, value, step);
    else if (state.total.isNull() || (direction > 0 ? value > state.total : value < state.total))
        state.total = value;
}

template <int direction>
constexpr Keeping kExtreme{keepExtreme<direction>,
                           [](TallyState& state, const AggregateCall& call, const TallyState& other) {
                               mergeCounts(state, call, other);
                               if (!other.total.isNull())
                                   keepExtreme<direction>(state, call, other.total, 1);
                           },
                           true};

template <typename Entries>
Value firstPresent(Entries entry, Entries end, const Value& otherwise) {
    entry = std::find_if(entry, end, [](const auto& each) { return each.second > 0; });
    return entry == end ? otherwise : entry->first;
}

constexpr Keeping kBag{
    [](TallyState& state, const AggregateCall&, const Value& value, int step) { countValue(state, value, step); },
    mergeCounts, true};

void keepInOrder(TallyState& state, const AggregateCall&, const Value& value, int step) {
    if (step > 0)
        state.values.push_back(value);
    else if (const auto found = std::ranges::find(state.values, value); found != state.values.end())
        state.values.erase(found);
}

constexpr Keeping kList{keepInOrder, [](TallyState& state, const AggregateCall&, const TallyState& other) {
                            state.values.insert(state.values.end(), other.values.begin(), other.values.end());
                        }};

constexpr Keeping kFirst{[](TallyState& state, const AggregateCall& call, const Value& value, int step) {
    if (call.retracts || state.values.empty())
        keepInOrder(state, call, value, step);
}};

constexpr Keeping kLast{[](TallyState& state, const AggregateCall& call, const Value& value, int step) {
    if (!call.retracts)
        state.values.clear();
    keepInOrder(state, call, value, step);
}};

void keepSingle(TallyState& state, const AggregateCall& call, const Value& value, int step) {
    keepInOrder(state, call, value, step);
    if (state.values.size() > 1)
        failJob("A subquery that stands for one value gave more than one row.");
}

constexpr Keeping kSingle{keepSingle, [](TallyState& state, const AggregateCall& call, const TallyState& other) {
                              for (const Value& value : other.values)
                                  keepSingle(state, call, value, 1);
                          }};

/// It keeps the last rows' values, and in `total` the latest arguments.
constexpr Keeping kRecent{[](TallyState& state, const AggregateCall&, const Value& arguments, int) {
    const Values& given = arguments.list();
    state.count = given.size() < 2 || given[1].isNull() ? 1 : given[1].integer();
    if (state.count < 0)
        failJob("LAG needs a distance of 0 or more, but got {}.", state.count);
    state.total = arguments;
    state.values.push_back(given[0]);
    if (const std::int64_t surplus = std::ssize(state.values) - 1 - state.count; surplus > 0)
        state.values.erase(state.values.begin(), state.values.begin() + surplus);
}};

Value earlierValue(const TallyState& state, const AggregateCall& call) {
    // With a default that is not NULL, Flink expects no NULL at all, and reads one as an empty text.
    const bool hidesNull = call.type.isText() && call.arguments.size() > 2 && !call.arguments[2].type.isNullable;
    if (std::ssize(state.values) > state.count)
        return hidesNull && state.values.front().isNull() ? Value::ofText("") : state.values.front();
    return call.formulas.empty() || state.total.isNull() ? Value() : evaluateOn(call.formulas[0], state.total.list());
}

/// It keeps the rank in `total`, and the last row's place in the order in `values`.
constexpr Keeping kRank{[](TallyState& state, const AggregateCall& call, const Value& place, int) {
    ++state.count;
    if (!state.values.empty() && state.values[0] == place)
        return;
    state.values = {place};
    state.total = Value::ofWhole(call.name == "RANK" || state.total.isNull() ? state.count : state.total.whole() + 1);
}};

Value countOfRows(const TallyState& state, const AggregateCall&) {
    return Value::ofWhole(state.count);
}

Value totalOf(const TallyState& state, const AggregateCall&) {
    return state.count == 0 ? Value() : state.total;
}

Value totalOrZero(const TallyState& state, const AggregateCall& call) {
    if (!state.total.isNull())
        return state.total;
    return call.type.kind > TypeKind::Decimal ? Value::ofReal(0) : Value::ofWhole(0);
}

Value byFormula(const TallyState& state, const AggregateCall& call) {
    if (state.count == 0)
        return {};
    const std::array row{state.total, Value::ofWhole(state.count), state.values.empty() ? Value() : state.values[0]};
    return evaluateOn(call.formulas[kOutcome], row);
}

Value firstKept(const TallyState& state, const AggregateCall&) {
    return state.values.empty() ? Value() : state.values.front();
}

Value joinedText(const TallyState& state, const AggregateCall& call) {
    const std::string_view separator = call.arguments.size() > 1 ? call.arguments[1].constant.text() : ",";
    std::string text;
    for (const Value& value : state.values)
        text.append(&value == state.values.data() ? "" : separator).append(value.text());
    return state.values.empty() ? Value() : Value::ofText(text);
}

Value arrayOfRows(const TallyState& state, const AggregateCall& call) {
    Values values = state.values;
    if (hasClause(call, "IGNORE NULLS"))
        std::erase(values, Value());
    return values.empty() ? Value() : Value::ofList(std::move(values));
}

Value multisetOfRows(const TallyState& state, const AggregateCall& call) {
    Values entries;
    for (const auto& [value, count] : state.counts)
        entries.insert(entries.end(), {value, Value::ofWhole(call.isDistinct ? 1 : count)});
    return Value::ofList(std::move(entries));
}

/// Each key of `counts` is a list of the call's arguments.
Value percentileAt(const TallyState& state, const AggregateCall& call, const Value& fraction) {
    std::vector<std::pair<double, double>> lastPlaces;
    double size = 0;
    for (const auto& [arguments, count] : state.counts) {
        const Values& given = arguments.list();
        const std::int64_t frequency = given.size() < 3 ? 1 : given[2].isNull() ? 0 : given[2].integer();
        if (frequency > 0 && count > 0)
            lastPlaces.emplace_back(size += static_cast<double>(frequency * (call.isDistinct ? 1 : count)),
                                    evaluateOn(call.formulas[0], given).real());
    }
    if (lastPlaces.empty() || fraction.isNull())
        return {};
    if (std::isnan(fraction.real()) || fraction.real() < 0 || fraction.real() > 1)
        failJob("PERCENTILE needs a fraction from 0 to 1, but got {}.", fraction.real());
    const double place = (size - 1) * fraction.real() + 1;
    const auto valueAt = [&](double whole) {
        return std::ranges::lower_bound(lastPlaces, whole, {}, &std::pair<double, double>::first)->second;
    };
    const double below = valueAt(std::floor(place));
    const double above = valueAt(std::ceil(place));
    return Value::ofReal(below == above ? below
                                        : (std::ceil(place) - place) * below + (place - std::floor(place)) * above);
}

Value percentiles(const TallyState& state, const AggregateCall& call) {
    if (state.counts.empty())
        return {};
    const Value wanted = evaluateOn(call.formulas[1], state.counts.begin()->first.list());
    if (call.type.kind != TypeKind::Array || wanted.isNull())
        return percentileAt(state, call, wanted);
    Values results;
    for (const Value& fraction : wanted.list())
        results.push_back(percentileAt(state, call, fraction));
    return results.empty() || results[0].isNull() ? Value() : Value::ofList(std::move(results));
}

Value jsonArrayOfRows(const TallyState& state, const AggregateCall& call) {
    JsonNode array{JsonNode::Kind::Array};
    for (const Value& value : state.values)
        if (!value.isNull() || hasClause(call, "NULL ON NULL"))
            array.items.push_back(jsonOf(value, call.arguments[0].type));
    return Value::ofText(writeJson(array));
}

Value jsonObjectOfRows(const TallyState& state, const AggregateCall& call) {
    JsonNode object{JsonNode::Kind::Object};
    for (const Value& pair : state.values) {
        const Value& key = pair.list()[0];
        if (key.isNull() || object.find(key.text()))
            failJob("JSON_OBJECTAGG got {}.",
                    key.isNull() ? "a key that is NULL" : fmt::format("the key '{}' twice", key.text()));
        if (!pair.list()[1].isNull() || !hasClause(call, "ABSENT ON NULL"))
            object.set(std::string(key.text()), jsonOf(pair.list()[1], call.arguments[1].type));
    }
    return Value::ofText(writeJson(object));
}

DataType sumType(const DataType& term) {
    return {term.kind, term.kind == TypeKind::Decimal ? kMostDigits : 0, term.scale};
}

DataType averageType(const DataType& term) {
    return term.kind == TypeKind::Decimal ? decimalResultType('/', sumType(term), {TypeKind::Decimal, 20})
                                          : DataType{term.kind};
}

Expression argumentAs(const AggregateCall& call, std::size_t index, const DataType& type, Span span) {
    return bindCast(Expression::ofColumn(index, call.arguments[index].type), type, span);
}

void bindCounter(AggregateCall& call, Span) {
    call.type = {.kind = TypeKind::BigInt, .isNullable = false};
}

void bindSum(AggregateCall& call, Span) {
    call.type = sumType(call.type);
    call.type.isNullable = call.name == "SUM";
}

void bindAverage(AggregateCall& call, Span span) {
    const DataType term = call.type;
    const DataType wide = term.kind == TypeKind::Decimal
                              ? sumType(term)
                              : DataType{term.isInteger() ? TypeKind::BigInt : TypeKind::Double};
    const Expression total = Expression::ofColumn(0, wide);
    call.type = averageType(term);
    call.formulas = {
        total, bindCast(bindCall("/", {total, Expression::ofColumn(1, {TypeKind::BigInt})}, span), call.type, span)};
}

/// Flink works it out from the sums of the values and of their squares, in the arithmetic of their type.
void bindVariance(AggregateCall& call, Span span) {
    const auto apply = [&](std::string_view name, const Expression& left, const Expression& right) {
        return bindCall(name, {left, right}, span);
    };
    call.type = averageType(call.type);
    const Expression term = argumentAs(call, 0, call.type, span);
    const Expression square = apply("*", term, term);
    const Expression total = Expression::ofColumn(0, sumType(term.type));
    const Expression count = Expression::ofColumn(1, {TypeKind::BigInt});
    const Expression squares = Expression::ofColumn(2, sumType(square.type));
    const Expression spread = apply("-", squares, apply("/", apply("*", total, total), count));
    const Expression fewer = apply("NULLIF", apply("-", count, numberLiteral("1", span)), numberLiteral("0", span));
    Expression outcome = apply("/", spread, call.name.ends_with("_POP") ? count : fewer);
    if (call.name.starts_with("STDDEV"))
        outcome = bindCall("SQRT", {outcome}, span);
    call.formulas = {total, bindCast(outcome, call.type, span), term, square, squares};
}

void bindOrdered(AggregateCall& call, Span span) {
    if (call.type.kind >= TypeKind::Array || call.type.kind == TypeKind::Bytes)
        refuseAt(span, "Flink's {} cannot take a value of the type {}.", call.name, describe(call.type));
}

void bindFirstOrLast(AggregateCall& call, Span span) {
    if (call.type.kind > TypeKind::Varchar)
        refuseAt(span,
                 "Flink's {} takes a number, a text or a boolean, but this is {}. Use MIN or MAX for a time, or CAST "
                 "the value to STRING.",
                 call.name, describe(call.type));
}

void bindText(AggregateCall& call, Span span) {
    call.type = DataType::string();
    if (call.name == "LISTAGG" && call.arguments.size() > 1 && call.arguments[1].constant.isNull())
        refuseAt(span, "The separator of LISTAGG must be a text in quotes, such as ', '.");
}

void bindCollection(AggregateCall& call, Span) {
    call.type = {.kind = call.name == "COLLECT" ? TypeKind::Multiset : TypeKind::Array, .parts = {call.type}};
}

void bindPercentile(AggregateCall& call, Span span) {
    const DataType real{TypeKind::Double};
    call.type = call.arguments[1].type.isNumber() ? real : DataType{.kind = TypeKind::Array, .parts = {real}};
    call.formulas = {argumentAs(call, 0, real, span), argumentAs(call, 1, call.type, span)};
}

void bindLag(AggregateCall& call, Span span) {
    if (call.arguments.size() > 2)
        call.formulas = {argumentAs(call, 2, call.type, span)};
}

constexpr AggregateFunction kAggregates[] = {
    {"COUNT", "[x", kCount, countOfRows, bindCounter},
    {"SUM", "n", kSum, totalOf, bindSum},
    {"$SUM0", "n", kSum, totalOrZero, bindSum},
    {"AVG", "n", kSum, byFormula, bindAverage},
    {"MIN", "x", kExtreme<-1>,
     [](const TallyState& state, const AggregateCall&) {
         return firstPresent(state.counts.begin(), state.counts.end(), state.total);
     },
     bindOrdered},
    {"MAX", "x", kExtreme<1>,
     [](const TallyState& state, const AggregateCall&) {
         return firstPresent(state.counts.rbegin(), state.counts.rend(), state.total);
     },
     bindOrdered},
    {"STDDEV", "n", kSumAndSquares, byFormula, bindVariance},
    {"STDDEV_POP", "n", kSumAndSquares, byFormula, bindVariance},
    {"STDDEV_SAMP", "n", kSumAndSquares, byFormula, bindVariance},
    {"VARIANCE", "n", kSumAndSquares, byFormula, bindVariance},
    {"VAR_POP", "n", kSumAndSquares, byFormula, bindVariance},
    {"VAR_SAMP", "n", kSumAndSquares, byFormula, bindVariance},
    {"LISTAGG", "t[t", kList, joinedText, bindText},
    {"ARRAY_AGG", "X[y", kList, arrayOfRows, bindCollection},
    {"COLLECT", "x", kBag, multisetOfRows, bindCollection},
    {"PERCENTILE", "nx[l", kBag, percentiles, bindPercentile, allArguments},
    {"FIRST_VALUE", "x", kFirst, firstKept, bindFirstOrLast},
    {"LAST_VALUE", "x", kLast,
     [](const TallyState& state, const AggregateCall&) { return state.values.empty() ? Value() : state.values.back(); },
     bindFirstOrLast},
    {"SINGLE_VALUE", "X", kSingle, firstKept},
    {"JSON_ARRAYAGG", "X[y", {keepInOrder}, jsonArrayOfRows, bindText},
    {"JSON_OBJECTAGG", "TX[y", kList, jsonObjectOfRows, bindText, allArguments},
    {"LAG", "X[ix", kRecent, earlierValue, bindLag, allArguments},
    {"LEAD", "X[ix", kRecent, earlierValue,
     [](AggregateCall&, Span span) {
         refuseAt(span, "Flink has no LEAD on a stream, where the next row has yet to come. Use LAG from that row.");
     }},
    {"ROW_NUMBER", "[X*", kCount, countOfRows, bindCounter},
    {"RANK", "[X*", kRank, totalOf, bindCounter, allArguments},
    {"DENSE_RANK", "[X*", kRank, totalOf, bindCounter, allArguments},
};

const AggregateFunction* findAggregate(std::string_view name) {
    const auto found = std::ranges::find(kAggregates, name, &AggregateFunction::name);
    return found == std::end(kAggregates) ? nullptr : found;
}

/// Lets only the first of equal values in, and only the last of them out.
void changeDistinct(TallyState& state, const AggregateCall& call, const Value& value, std::int64_t step) {
    const std::int64_t before = countValue(state, value, step);
    if ((before > 0) != (before + step > 0))
        call.function->keeping.change(state, call, value, step > 0 ? 1 : -1);
}

} // namespace

bool isAggregate(std::string_view name) {
    return findAggregate(name) != nullptr;
}

std::vector<std::string_view> aggregateNames() {
    std::vector<std::string_view> names;
    std::ranges::transform(kAggregates, std::back_inserter(names), &AggregateFunction::name);
    return names;
}

AggregateCall bindAggregate(std::string_view name, Expressions arguments, Span span) {
    AggregateCall call{findAggregate(name), std::string(name), std::move(arguments)};
    if (!call.function)
        refuseAt(span, "{} is not an aggregate function.", name);
    if (!fits(call.function->parameters, call.arguments))
        refuseArguments({.span = span, .name = call.name, .arguments = call.arguments},
                        describeParameters(call.function->parameters));
    if (!call.arguments.empty())
        call.type = call.arguments[0].type;
    call.type.isNullable = true;
    call.type.attribute = TimeAttribute::None;
    if (call.function->refine)
        call.function->refine(call, span);
    return call;
}

bool canMerge(const AggregateCall& call) {
    return call.function->keeping.merge != nullptr;
}

bool canRetract(const AggregateCall& call) {
    const auto change = call.function->keeping.change;
    return change != kRecent.change && change != kRank.change && call.name != "ROW_NUMBER";
}

void AggregateTally::add(const AggregateCall& call, std::span<const Value> row) {
    change(call, row, 1);
}

void AggregateTally::retract(const AggregateCall& call, std::span<const Value> row) {
    change(call, row, -1);
}

void AggregateTally::change(const AggregateCall& call, std::span<const Value> row, int step) {
    if (call.filter && !row[*call.filter].isTrue())
        return;
    const AggregateFunction& function = *call.function;
    const auto keep = [&](const Value& value) {
        if (call.isDistinct && !function.keeping.countsValues)
            changeDistinct(m_state, call, value, step);
        else
            function.keeping.change(m_state, call, value, step);
    };
    if (call.arguments.empty())
        return keep(Value());
    const Value& first = argumentOf(call, 0, row);
    if (first.isNull() && function.parameters[function.parameters.starts_with('[') ? 1 : 0] >= 'a')
        return;
    if (function.read)
        return keep(function.read(call, row));
    keep(first);
}

void AggregateTally::merge(const AggregateCall& call, const AggregateTally& other) {
    const Keeping& keeping = call.function->keeping;
    const TallyState& theirs = other.m_state;
    if (!call.isDistinct || keeping.countsValues) {
        if (keeping.merge)
            return keeping.merge(m_state, call, theirs);
        for (const Value& value : theirs.values)
            keeping.change(m_state, call, value, 1);
    } else if (keeping.change == keepInOrder) {
        for (const Value& value : theirs.values)
            changeDistinct(m_state, call, value, theirs.counts.at(value));
    } else {
        for (const auto& [value, count] : theirs.counts)
            changeDistinct(m_state, call, value, count);
    }
}

Value AggregateTally::result(const AggregateCall& call) const {
    return call.function->result(m_state, call);
}

} // namespace tidemark
