#include "embed/checked_config.h"

#include "formats/scenario/scenario_parser.h"
#include "model/time_text.h"

#include <nlohmann/json.hpp>

namespace tidemark::embed {
namespace {

// What is left at its default stays out of the JSON, where it could earn a warning that it has no effect.

void put(Json& object, const char* key, Duration span) {
    if (span != kZeroDuration)
        object[key] = formatDuration(span);
}

template <typename T>
void put(Json& object, const char* key, const T& value) {
    if (value != T())
        object[key] = value;
}

/// A value outside the enumeration goes in as a number, for the parser to refuse.
template <typename Enum>
Json choice(Enum value, std::initializer_list<const char*> names) {
    const auto index = static_cast<std::size_t>(value);
    return index < names.size() ? Json(std::data(names)[index]) : Json(static_cast<int>(value));
}

Json withBoundaries(Json window, const Boundaries& boundaries) {
    if (boundaries.align)
        window["align"] = choice(*boundaries.align, {"epoch", "first_event"});
    put(window, "offset", boundaries.offset);
    put(window, "timezone", boundaries.timezone);
    return window;
}

Json toJson(const Tumbling& window) {
    return withBoundaries({{"type", "tumbling"}, {"size", formatDuration(window.size)}}, window.boundaries);
}

Json toJson(const Sliding& window) {
    return withBoundaries(
        {{"type", "sliding"}, {"size", formatDuration(window.size)}, {"slide", formatDuration(window.slide)}},
        window.boundaries);
}

Json toJson(const Session& window) {
    return {{"type", "session"}, {"gap", formatDuration(window.gap)}};
}

Json toJson(const Counting& window) {
    Json json{{"type", "counting"}, {"count", window.count}};
    put(json, "slide", window.slide);
    return json;
}

Json toJson(const Global& /*window*/) {
    return {{"type", "global"}};
}

Json toJson(const Watermark& watermark) {
    Json json = Json::object();
    put(json, "max_out_of_orderness", watermark.maxOutOfOrderness);
    put(json, "interval", watermark.interval);
    put(json, "idle_timeout", watermark.idleTimeout);
    put(json, "max_future_skew", watermark.maxFutureSkew);
    if (watermark.idleMode != IdleMode::Advance)
        json["idle_mode"] = choice(watermark.idleMode, {"advance", "exclude"});
    if (!watermark.field.empty())
        json.update({{"strategy", "explicit"}, {"field", watermark.field}});
    return json;
}

Json toJson(const Trigger& trigger) {
    Json json = Json::object();
    put(json, "count", trigger.count);
    put(json, "delay", trigger.delay);
    put(json, "when", trigger.when);
    if (trigger.accumulation)
        json["accumulation"] = choice(*trigger.accumulation, {"accumulating", "discarding", "retracting"});
    if (trigger.late != LateFiring::Each)
        json["late"] = choice(trigger.late, {"each", "on_close"});
    return json;
}

Json inputOf(const Config& config) {
    Json json = Json::object();
    put(json, "time_field", config.timeField.name);
    json["time_unit"] = choice(config.timeField.unit, {"auto", "s", "ms", "us", "ns"});
    put(json, "time_format", config.timeField.format);
    put(json, "timezone", config.timeField.timezone);
    put(json, "partition_field", config.watermark.partitionField);
    put(json, "partitions", config.watermark.partitions);
    return json;
}

/// The caller is the source, so a scenario need not name one.
void fillInSources(Json& json) {
    if (!json.is_object())
        return;
    if (!json.contains("inputs"))
        json["inputs"] = Json::array({Json::object()});
    if (!json["inputs"].is_array())
        return;
    for (Json& input : json["inputs"]) {
        if (input.is_object() && !input.contains("type") && !input.contains("path"))
            input.update({{"type", "inline"}, {"records", Json::array()}});
    }
}

CheckedConfig check(Json json) {
    fillInSources(json);
    auto parsed = parseScenario(json, {});
    if (!parsed) {
        std::string lines;
        for (const SettingProblem& problem : parsed.error())
            lines += (lines.empty() ? "" : "\n") + describe(problem);
        throw ConfigError(lines);
    }
    CheckedConfig checked{std::move(parsed->scenario)};
    if (!checked.scenario.join.query.empty())
        throw ConfigError(
            "join: an embedded window runs no SQL: remove it, and set keepRows to get each window's rows");
    for (const SettingProblem& problem : parsed->warnings)
        checked.warnings.push_back(describe(problem));
    for (std::size_t index = 0; index < checked.scenario.inputs.size(); ++index) {
        if (!std::exchange(checked.scenario.inputs[index].fields.arrivalField, {}).empty())
            checked.warnings.push_back(
                fmt::format("inputs[{}].arrival_field: has no effect: a row arrives by the window's clock", index));
    }
    return checked;
}

} // namespace

CheckedConfig checkConfig(const Config& config) {
    Json json{{"inputs", Json::array({inputOf(config)})},
              {"window", std::visit([](const auto& window) { return toJson(window); }, config.window)},
              {"time", choice(config.time, {"processing", "event"})},
              {"watermark", toJson(config.watermark)},
              {"trigger", toJson(config.trigger)}};
    json["inputs"][0]["name"] = "rows";
    put(json, "group_by", config.groupBy);
    put(json, "filter", config.filter);
    put(json, "allowed_lateness", config.allowedLateness);
    put(json, "aggregates", config.aggregates);
    if (config.maxOpenWindows)
        json["limits"]["max_open_windows"] = *config.maxOpenWindows;
    return check(std::move(json));
}

CheckedConfig checkScenarioText(std::string_view text) {
    Expected<Json> json = parseJson(text);
    if (!json)
        throw ConfigError(json.error().message);
    return check(std::move(*json));
}

} // namespace tidemark::embed
