#include "language/function_table.h"

#include <set>

namespace tidemark {
namespace {

/// A later value for a key replaces the earlier one.
void setEntry(Values& map, const Value& key, const Value& value) {
    for (std::size_t i = 0; i < map.size(); i += 2) {
        if (map[i] == key) {
            map[i + 1] = value;
            return;
        }
    }
    map.insert(map.end(), {key, value});
}

Value listOfArguments(const Arguments& in) {
    Values values;
    for (const Value* value : in.values)
        values.push_back(*value);
    return Value::ofList(std::move(values));
}

Value mapOfArguments(const Arguments& in) {
    Values map;
    for (std::size_t i = 0; i < in.size(); i += 2)
        setEntry(map, in[i], in[i + 1]);
    return Value::ofList(std::move(map));
}

DataType arrayOf(const DataType& element) {
    return {.kind = TypeKind::Array, .parts = {element}};
}

const DataType& firstPart(const Expression& call, std::size_t index = 0) {
    return call.arguments[index].type.parts[0];
}

void bindMap(Expression& call) {
    if (call.arguments.size() % 2 == 1)
        refuseAt(call.span, "MAP needs a value for each key, as in MAP['a', 1, 'b', 2].");
    call.type.parts = {unifyArguments(call, 0, 2), unifyArguments(call, 1, 2)};
}

void bindRow(Expression& call) {
    for (const Expression& argument : call.arguments) {
        call.type.names.push_back(fmt::format("EXPR${}", call.type.parts.size()));
        call.type.parts.push_back(argument.type);
        call.type.parts.back().attribute = TimeAttribute::None;
    }
}

void bindElement(Expression& call) {
    retype(call, firstPart(call));
}

void bindArrayItem(Expression& call) {
    bindElement(call);
    if (const Value& index = call.arguments[1].constant; !index.isNull() && index.whole() < 1)
        refuseAt(call.arguments[1].span, "The elements of an array count from 1, so there is none at {}.",
                 index.integer());
}

void bindMapItem(Expression& call) {
    const DataType key = firstPart(call);
    if (!commonType(key, call.arguments[1].type))
        refuseArguments(call, fmt::format("a key of the type {}", describe(key)));
    if (!key.isText())
        castArgument(call, 1, key);
    retype(call, partType(call.arguments[0].type, 1));
}

/// A field of a row, by its name or by its place from 1.
void bindRowItem(Expression& call) {
    const Expression& key = call.arguments[1];
    const std::vector<std::string>& names = call.arguments[0].type.names;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (key.isConstant() && key.constant == (key.type.isText() ? Value::ofText(names[i]) : Value::ofWhole(i + 1))) {
            call = bindField(call.arguments[0], i, call.span);
            return;
        }
    }
    refuseArguments(call, "an array and an INT, a map and a key, or a row and one of its fields");
}

Value arrayItem(const Arguments& in) {
    const std::int64_t index = in.integer(1);
    return index < 1 || index > std::ssize(in.list(0)) ? Value() : in.list(0)[static_cast<std::size_t>(index - 1)];
}

Value mapItem(const Arguments& in) {
    for (std::size_t i = 0; i < in.list(0).size(); i += 2)
        if (in.list(0)[i] == in[1])
            return in.list(0)[i + 1];
    return {};
}

Value onlyElement(const Arguments& in) {
    if (in.list(0).size() > 1)
        failJob("ELEMENT takes an array of at most one element, but got {}.", in.list(0).size());
    return in.list(0).empty() ? Value() : in.list(0)[0];
}

/// Gives the array and the value after it one type of element.
void bindArrayAndElement(Expression& call) {
    const auto element = commonType(firstPart(call), call.arguments[1].type);
    const bool adds = call.name == "ARRAY_APPEND" || call.name == "ARRAY_PREPEND";
    if (!element || (!adds && !isAssignable(call.arguments[1].type, firstPart(call))))
        refuseArguments(call, "an array and a value of its elements' type");
    castArgument(call, 0, arrayOf(*element));
    castArgument(call, 1, *element);
    if (call.type.kind == TypeKind::Array)
        retype(call, arrayOf(*element));
}

void bindAlike(Expression& call) {
    retype(call, unifyArguments(call, 0));
}

Value placeInArray(const Arguments& in) {
    const auto found = std::ranges::find(in.list(0), in[1]);
    return Value::ofWhole(found == in.list(0).end() ? 0 : found - in.list(0).begin() + 1);
}

Value withElement(const Arguments& in) {
    Values array = in.list(0);
    array.insert(in.call.name == "ARRAY_APPEND" ? array.end() : array.begin(), in[1]);
    return Value::ofList(std::move(array));
}

Value withoutElement(const Arguments& in) {
    Values array = in.list(0);
    std::erase(array, in[1]);
    return Value::ofList(std::move(array));
}

Value allElements(const Arguments& in) {
    Values array;
    for (const Value* each : in.values)
        array.insert(array.end(), each->list().begin(), each->list().end());
    return Value::ofList(std::move(array));
}

Value distinctElements(const Values& array, std::set<Value> unwanted = {}) {
    Values kept;
    for (const Value& element : array)
        if (unwanted.insert(element).second)
            kept.push_back(element);
    return Value::ofList(std::move(kept));
}

Value elementsOnlyInFirst(const Arguments& in) {
    return distinctElements(in.list(0), {in.list(1).begin(), in.list(1).end()});
}

Value elementsInBoth(const Arguments& in) {
    const Value others = elementsOnlyInFirst(in);
    return distinctElements(in.list(0), {others.list().begin(), others.list().end()});
}

Value sliceOfArray(const Arguments& in) {
    const Values& array = in.list(0);
    const std::int64_t size = std::ssize(array);
    const auto placeOf = [&](std::int64_t place) { return place < 0 ? place + size + 1 : place; };
    const std::int64_t first = std::max<std::int64_t>(placeOf(in.integer(1)), 1);
    const std::int64_t wantedLast = placeOf(in.integerOr(2, size));
    const std::int64_t last = std::min(wantedLast == 0 ? 1 : wantedLast, size);
    return Value::ofList(last < first ? Values() : Values(array.begin() + first - 1, array.begin() + last));
}

Value sortedArray(const Arguments& in) {
    const bool ascends = in.integerOr(1, 1) != 0;
    Values array = in.list(0);
    const std::size_t nulls = std::erase(array, Value());
    std::sort(array.begin(), array.end());
    if (!ascends)
        std::ranges::reverse(array);
    array.insert(in.integerOr(2, ascends ? 1 : 0) != 0 ? array.begin() : array.end(), nulls, Value());
    return Value::ofList(std::move(array));
}

Value extremeElement(const Arguments& in) {
    const bool isHighest = in.call.name == "ARRAY_MAX";
    Value best;
    for (const Value& element : in.list(0))
        if (!element.isNull() && (best.isNull() || (element > best) == isHighest))
            best = element;
    return best;
}

Value joinElements(const Arguments& in) {
    std::string text;
    bool isFirst = true;
    for (const Value& element : in.list(0))
        if (!element.isNull() || in.size() > 2)
            text.append(std::exchange(isFirst, false) ? "" : in.text(1))
                .append(element.isNull() ? in[2].text() : element.text());
    return Value::ofText(text);
}

void bindJoin(Expression& call) {
    if (!firstPart(call).isText())
        refuseArguments(call, "an array of texts and a separator");
}

/// The keys of a map from 0 on, or its values from 1 on.
template <std::size_t first>
Value everyOther(const Arguments& in) {
    Values array;
    for (std::size_t i = first; i < in.list(0).size(); i += 2)
        array.push_back(in.list(0)[i]);
    return Value::ofList(std::move(array));
}

Value entriesOfMap(const Arguments& in) {
    Values array;
    for (std::size_t i = 0; i < in.list(0).size(); i += 2)
        array.push_back(Value::ofList({in.list(0)[i], in.list(0)[i + 1]}));
    return Value::ofList(std::move(array));
}

void bindEntries(Expression& call) {
    const DataType& map = call.arguments[0].type;
    retype(call,
           arrayOf({.kind = TypeKind::Row, .parts = {partType(map, 0), partType(map, 1)}, .names = {"key", "value"}}));
}

Value mapOfArrays(const Arguments& in) {
    if (in.list(0).size() != in.list(1).size())
        failJob("MAP_FROM_ARRAYS got {} keys and {} values.", in.list(0).size(), in.list(1).size());
    Values map;
    for (std::size_t i = 0; i < in.list(0).size(); ++i)
        setEntry(map, in.list(0)[i], in.list(1)[i]);
    return Value::ofList(std::move(map));
}

/// The entries of a later map come first, and win.
Value unionOfMaps(const Arguments& in) {
    Values map;
    std::set<Value> keys;
    for (std::size_t index = in.size(); index-- > 0;)
        for (std::size_t i = 0; i < in.list(index).size(); i += 2)
            if (keys.insert(in.list(index)[i]).second)
                map.insert(map.end(), {in.list(index)[i], in.list(index)[i + 1]});
    return Value::ofList(std::move(map));
}

constexpr Function kCollectionFunctions[] = {
    {"ARRAY",
     "X*",
     {TypeKind::Array, Nulls::Never},
     listOfArguments,
     [](Expression& call) { call.type.parts = {unifyArguments(call, 0)}; }},
    {"MAP", "XX*", {TypeKind::Map, Nulls::Never}, mapOfArguments, bindMap},
    {"ROW", "X*", {TypeKind::Row, Nulls::Never}, listOfArguments, bindRow},
    {"ITEM", "ai", kSameOrNull, arrayItem, bindArrayItem},
    {"ITEM", "mx", kSameOrNull, mapItem, bindMapItem},
    {"ITEM", "xx", kSameOrNull, nullptr, bindRowItem},
    {"ELEMENT", "a", kSameOrNull, onlyElement, bindElement},
    {"CARDINALITY", "a", kInt, [](const Arguments& in) { return Value::ofWhole(in.list(0).size()); }},
    {"CARDINALITY", "m", kInt, [](const Arguments& in) { return Value::ofWhole(in.list(0).size() / 2); }},
    {"ARRAY_CONTAINS", "aX", kTruth, [](const Arguments& in) { return Value::ofBoolean(placeInArray(in).isTrue()); },
     bindArrayAndElement},
    {"ARRAY_POSITION", "ax", kInt, placeInArray, bindArrayAndElement},
    {"ARRAY_APPEND,ARRAY_PREPEND", "aX", kSame, withElement, bindArrayAndElement},
    {"ARRAY_REMOVE", "aX", kSame, withoutElement, bindArrayAndElement},
    {"ARRAY_CONCAT", "a*", kSame, allElements, bindAlike},
    {"ARRAY_DISTINCT", "a", kSame, [](const Arguments& in) { return distinctElements(in.list(0)); }},
    {"ARRAY_UNION", "aa", kSame, [](const Arguments& in) { return distinctElements(allElements(in).list()); },
     bindAlike},
    {"ARRAY_EXCEPT", "aa", kSame, elementsOnlyInFirst, bindAlike},
    {"ARRAY_INTERSECT", "aa", kSame, elementsInBoth, bindAlike},
    {"ARRAY_REVERSE", "a", kSame,
     [](const Arguments& in) {
         return Value::ofList({in.list(0).rbegin(), in.list(0).rend()});
     }},
    {"ARRAY_SLICE", "ai[i", kSame, sliceOfArray},
    {"ARRAY_SORT", "a[bb", kSame, sortedArray},
    {"ARRAY_MIN,ARRAY_MAX", "a", kSameOrNull, extremeElement, bindElement},
    {"ARRAY_JOIN", "at[t", kTextOrNull, joinElements, bindJoin},
    {"MAP_KEYS", "m", kSame, everyOther<0>, [](Expression& call) { retype(call, arrayOf(firstPart(call))); }},
    {"MAP_VALUES", "m", kSame, everyOther<1>,
     [](Expression& call) { retype(call, arrayOf(partType(call.arguments[0].type, 1))); }},
    {"MAP_ENTRIES", "m", kSame, entriesOfMap, bindEntries},
    {"MAP_FROM_ARRAYS",
     "aa",
     {TypeKind::Map},
     mapOfArrays,
     [](Expression& call) {
         call.type.parts = {firstPart(call), firstPart(call, 1)};
     }},
    {"MAP_UNION", "m*", kSame, unionOfMaps, bindAlike},
};

} // namespace

Functions collectionFunctions() {
    return kCollectionFunctions;
}

} // namespace tidemark
