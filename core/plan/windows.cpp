#include "model/text.h"
#include "plan/operators.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

using syntax::Kind;
using syntax::Node;

constexpr std::int64_t kMostWindowsPerRow = 100'000;

struct WindowFunction {
    std::string_view name;
    WindowType type;
    /// The names of its durations, in order. `OFFSET` may follow them.
    std::array<std::string_view, 2> durations;
};

constexpr auto kWindowFunctions = std::to_array<WindowFunction>({{"TUMBLE", WindowType::Tumbling, {"SIZE"}},
                                                                 {"HOP", WindowType::Sliding, {"SLIDE", "SIZE"}},
                                                                 {"CUMULATE", WindowType::Cumulating, {"STEP", "SIZE"}},
                                                                 {"SESSION", WindowType::Session, {"GAP"}}});

const WindowFunction& windowFunctionOf(const Node& call) {
    const auto* function = std::ranges::find(kWindowFunctions, functionOf(call), &WindowFunction::name);
    if (function == kWindowFunctions.end()) {
        refuseAt(call.span,
                 "Tidemark cannot run the table function {}. It has TUMBLE, HOP, CUMULATE, SESSION and UNNEST.",
                 call.text);
    }
    return *function;
}

/// An argument by its name or by its place, or null.
const Node* argumentOf(const Node& call, std::string_view name, std::size_t place) {
    for (const Node& argument : call.parts) {
        if (argument.kind == Kind::NamedArgument && syntax::upperCase(argument.text) == name)
            return &argument[0];
    }
    return place < call.parts.size() && call[place].kind != Kind::NamedArgument ? &call[place] : nullptr;
}

[[noreturn]] void refuseArguments(const Node& call, std::string_view first) {
    const WindowFunction& function = windowFunctionOf(call);
    refuseAt(call.span,
             "This is written as {}({}, {}{}{}), with an interval such as INTERVAL '1' MINUTE for each duration.",
             function.name, first, lowerCase(function.durations[0]), function.durations[1].empty() ? "" : ", ",
             lowerCase(function.durations[1]));
}

Duration durationIn(Builder& builder, const Node& node, bool mustBePositive) {
    if (node.kind == Kind::Interval && node[0].kind == Kind::Number)
        throw ScriptError{node[0].span, "The length of a window goes in quotes.",
                          TextEdit{node[0].span, "'" + node[0].text + "'"}};
    const Expression value = Binder(builder, {}).bind(node);
    if (value.type.kind == TypeKind::MonthInterval)
        refuseAt(node.span, "Months and years differ in length, so a window cannot be measured in them. Use days.");
    const bool isSpan = value.type.kind == TypeKind::DayInterval;
    const Value length = isSpan ? constantValueOf(value).value_or(Value()) : Value();
    if (length.isNull())
        refuseAt(node.span, "This must be an interval, such as INTERVAL '5' SECOND.");
    if (mustBePositive && length.integer() <= 0)
        refuseAt(node.span, "This interval must be longer than zero.");
    return scaled(kMillisecond, static_cast<double>(length.integer()));
}

/// The durations start at the argument `first`.
Windowing readWindowing(Builder& builder, const Node& call, std::size_t first, const Expression& time) {
    const WindowFunction& function = windowFunctionOf(call);
    std::vector<Duration> lengths;
    for (const std::string_view name : std::span(function.durations).first(function.durations[1].empty() ? 1 : 2)) {
        const Node* argument = argumentOf(call, name, first + lengths.size());
        if (argument == nullptr)
            refuseArguments(call, first == 1 ? "time" : "TABLE name, DESCRIPTOR(time)");
        lengths.push_back(durationIn(builder, *argument, true));
    }
    const Node* offset =
        function.type == WindowType::Session ? nullptr : argumentOf(call, "OFFSET", first + lengths.size());
    if (call.parts.size() > first + lengths.size() + (offset != nullptr ? 1 : 0))
        refuseArguments(call, first == 1 ? "time" : "TABLE name, DESCRIPTOR(time)");
    if (lengths.back() / lengths.front() > kMostWindowsPerRow)
        refuseAt(call.span, "Tidemark puts a row into at most {} windows.", formatCount(kMostWindowsPerRow));

    WindowSettings settings{function.type, lengths.back(), lengths.front()};
    settings.gap = settings.step = lengths.front();
    if (offset != nullptr)
        settings.offset = durationIn(builder, *offset, false);
    if (function.type == WindowType::Cumulating && settings.size % settings.step != kZeroDuration)
        refuseAt(call.span, "The size of cumulating windows must be a multiple of their step, which comes first.");
    if (function.type == WindowType::Tumbling && std::chrono::abs(settings.offset) >= settings.size)
        refuseAt(offset->span, "The offset of tumbling windows must be shorter than their size.");
    return {settings, time.type.kind == TypeKind::TimestampLtz};
}

Expression timeAttributeIn(Builder& builder, const Relation& input, const Node& node, const Node& call) {
    Expression time = Binder(builder, input.fields).bind(node);
    if (time.type.attribute == TimeAttribute::None)
        throw builder.timeError(input.stage, time, functionOf(call));
    return time;
}

} // namespace

const Node& tableArgumentOf(const Node& call) {
    windowFunctionOf(call);
    const Node* data = argumentOf(call, "DATA", 0);
    if (data != nullptr && (data->kind == Kind::Name || data->kind == Kind::Member)) {
        throw ScriptError{data->span, "The word TABLE must come before the name of the table.",
                          TextEdit{{data->span.begin, data->span.begin}, "TABLE "}};
    }
    if (data == nullptr || (data->kind != Kind::TableArgument && data->kind != Kind::Query))
        refuseArguments(call, "TABLE name, DESCRIPTOR(time)");
    return data->kind == Kind::Query ? *data : (*data)[0];
}

Relation planWindowFunction(Builder& builder, const Relation& input, const Node& call) {
    const Node* descriptor = argumentOf(call, "TIMECOL", 1);
    if (descriptor == nullptr || functionOf(*descriptor) != "DESCRIPTOR" || descriptor->parts.size() != 1)
        refuseArguments(call, "TABLE name, DESCRIPTOR(time)");
    AssignPlan plan{.time = timeAttributeIn(builder, input, (*descriptor)[0], call)};
    plan.windowing = readWindowing(builder, call, 2, plan.time);
    if (const Node* partition = argumentOf(call, "DATA", 0)->find(Kind::PartitionBy)) {
        if (plan.windowing.settings.isAligned())
            refuseAt(partition->span, "Only SESSION takes a PARTITION BY. Put the key into the GROUP BY.");
        plan.key = Binder(builder, input.fields).bindAll(partsOfRow((*partition)[0]));
    }

    Stage stage = builder.begin(plan, {{input.stage}}, call.span);
    stage.plan.followsClock = plan.time.type.attribute == TimeAttribute::Processing;
    if (plan.windowing.settings.type != WindowType::Tumbling)
        stage.facts.upsertKeys.clear();
    // The bounds of earlier windows are plain timestamps from here on.
    for (ColumnFacts& facts : stage.facts.columns)
        facts.role = WindowRole::None;
    const std::size_t width = stage.plan.columns.size();
    addWindowColumns(stage, plan.windowing, plan.time.type);
    Relation windowed{builder.add(std::move(stage)), input.fields};
    for (Field& field : windowed.fields)
        field.table.clear();
    for (const Expression& bound : builder.columnsOf(windowed.stage, width)) {
        const std::string& name = builder[windowed.stage].plan.columns[bound.column].name;
        if (std::ranges::count(input.fields, name, &Field::name) > 0)
            refuseAt(call.span, "This adds a column {}, but its table has one already. Give that another name.", name);
        windowed.fields.push_back({name, bound});
    }
    return windowed;
}

Expression readGroupWindow(Builder& builder, const Relation& input, const Node& call, Windowing& windowing) {
    if (call.parts.empty())
        refuseArguments(call, "time");
    Expression time = timeAttributeIn(builder, input, call[0], call);
    windowing = readWindowing(builder, call, 1, time);
    windowing.isGroupWindow = true;
    if (call.parts.size() > (windowing.settings.type == WindowType::Sliding ? 3 : 2))
        refuseAt(call.parts.back().span, "Only the window functions after FROM take an offset.");
    return time;
}

void addWindowColumns(Stage& stage, const Windowing& windowing, const DataType& time) {
    const auto shared = std::make_shared<const Windowing>(windowing);
    const bool followsClock = time.attribute == TimeAttribute::Processing;
    const std::string why =
        windowing.isGroupWindow
            ? "The bounds of a window are plain timestamps. Select TUMBLE_ROWTIME or its kin instead."
            : "The bounds of a window are plain timestamps. Use window_time instead, and add that to "
              "the GROUP BY.";
    const auto add = [&](std::string name, const DataType& type, WindowRole role) {
        Builder::addColumn(stage, std::move(name), type,
                           {windowing.isGroupWindow ? WindowRole::None : role, shared, followsClock, why, {}, time});
    };
    add("window_start", {TypeKind::Timestamp, 3, 0, false}, WindowRole::Start);
    add("window_end", {TypeKind::Timestamp, 3, 0, false}, WindowRole::End);
    add("window_time", {time.kind, 3, 0, windowing.isGroupWindow && time.isNullable, time.attribute}, WindowRole::Time);
}

std::optional<WindowKeys> findWindowKeys(const Builder& builder, StageId stage, const Expressions& keys) {
    const auto placeOf = [&](WindowRole role) {
        const auto hasRole = [&](const Expression& key) { return builder.factsOf(stage, key).role == role; };
        return static_cast<std::size_t>(std::ranges::find_if(keys, hasRole) - keys.begin());
    };
    const std::size_t start = placeOf(WindowRole::Start);
    const std::size_t end = placeOf(WindowRole::End);
    if (start == keys.size() || end == keys.size())
        return std::nullopt;
    return WindowKeys{start, end, builder.factsOf(stage, keys[end])};
}

} // namespace tidemark::plan
