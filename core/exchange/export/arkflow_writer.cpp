#include "exchange/export/arkflow_input_writer.h"
#include "exchange/export/arkflow_query.h"
#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "formats/records/field_path.h"

namespace tidemark::exporting {
namespace {

using YamlLines = std::vector<std::string>;

void appendMapping(YamlLines& lines, const std::string& key, const YamlLines& members) {
    lines.push_back(key + ":");
    for (const std::string& line : members)
        lines.push_back("  " + line);
}

void appendItem(YamlLines& lines, const YamlLines& item) {
    for (std::size_t i = 0; i < item.size(); ++i)
        lines.push_back((i == 0 ? "  - " : "    ") + item[i]);
}

YamlLines countingBuffer(std::int64_t count, std::int64_t slide) {
    return {"type: sliding_window", fmt::format("window_size: {}", count), fmt::format("slide_size: {}", slide),
            "interval: 1s"};
}

YamlLines tumblingBuffer(Duration size) {
    return {"type: tumbling_window", "interval: " + wholeDuration(size)};
}

YamlLines globalBuffer(const TriggerSettings& trigger, Notes& notes) {
    notes.add("window.type", fmt::format("global does not carry over: a {} window stands in",
                                         trigger.count > 0 ? "counting" : "tumbling"));
    return trigger.count > 0 ? countingBuffer(trigger.count, trigger.count)
                             : tumblingBuffer(trigger.delay > kZeroDuration ? trigger.delay : kMinute);
}

YamlLines windowBuffer(const Policy& policy, Notes& notes) {
    notes.carry("window.type window.size window.slide window.gap window.count");
    return std::visit(
        Overloaded{[](const TumblingWindows& windows) { return tumblingBuffer(windows.size); },
                   [&](const SlidingWindows& windows) {
                       if (windows.slide != windows.size)
                           notes.drop("window.slide",
                                      "ArkFlow's sliding window counts messages, so a tumbling one stands in");
                       return tumblingBuffer(windows.size);
                   },
                   [&](const CumulatingWindows& windows) {
                       notes.drop("window.step", "ArkFlow has no cumulating windows, so a tumbling one stands in");
                       return tumblingBuffer(windows.size);
                   },
                   [](const SessionWindows& windows) {
                       return YamlLines{"type: session_window", "gap: " + wholeDuration(windows.gap)};
                   },
                   [&](const CountingWindows& windows) {
                       notes.add("window.type", "counting becomes a sliding_window, which counts batches of messages, "
                                                "and fires only when it is full");
                       if (windows.slide > windows.count)
                           notes.add("window.slide", "becomes the count: ArkFlow refuses a slide above it");
                       return countingBuffer(windows.count, std::min(windows.slide, windows.count));
                   },
                   [&](const GlobalWindows&) { return globalBuffer(policy.trigger, notes); }},
        policy.window.geometry());
}

YamlLines joinOf(const JoinSettings& join, Notes& notes) {
    YamlLines lines{"query: " + yamlString(join.query)};
    if (!join.valueField.empty()) {
        lines.push_back("value_field: " + yamlString(join.valueField));
        notes.add("join.value_field", "must name a binary column of ArkFlow's message");
    }
    appendMapping(lines, "codec", {"type: json"});
    notes.drop("join.codec.type", "ArkFlow has no csv codec");
    notes.add("join.query", "runs in DataFusion, whose SQL differs from SQLite's");
    notes.carry("join.on_missing");
    if (join.onMissing != OnMissing::Skip)
        notes.add("join.on_missing", "ArkFlow skips the query unless every input has rows");
    notes.drop("group_by filter aggregates", "ArkFlow passes only the joined rows on");
    return lines;
}

void noteQuery(const Scenario& scenario, Notes& notes) {
    const WindowSettings& window = scenario.policy.window;
    notes.carry("group_by filter aggregates");
    if (!scenario.groupBy.empty() && !window.isAligned())
        notes.add("group_by", "applies after the buffer, so all keys share one window");
    if (scenario.filter)
        notes.add("filter", "applies after the buffer, and by DataFusion's rules");
    for (const FieldUse& use : fieldUses(scenario)) {
        if (use.field == "$input" || isBrokerField(use.field) || !parseFieldPath(use.field).empty())
            notes.add(use.key, fmt::format("reads {}, which must be a column of just that name in ArkFlow", use.field));
    }
    for (const Aggregate& aggregate : scenario.policy.aggregates) {
        if (aggregate.kind == AggregateKind::Percentile && aggregate.quantile != 0.5)
            notes.add("aggregates", "have " + aggregate.name + ", which is only approximate in ArkFlow");
    }
}

} // namespace

std::string writeArkFlow(const Scenario& scenario, int parallelism, Notes& notes) {
    notes.drop("time", "ArkFlow's windows go by processing time, so nothing is late");
    YamlLines input{"type: multiple_inputs", "inputs:"};
    std::size_t files = 0;
    for (std::size_t index = 0; index < scenario.inputs.size(); ++index) {
        const ArkFlowSource source = arkFlowSource(scenario.inputs[index], index, notes);
        files += source.isFile ? 1 : 0;
        if (scenario.inputs.size() == 1)
            input = source.lines;
        else
            appendItem(input, source.lines);
    }
    const bool joins = !scenario.join.query.empty();
    if (files > 0 && (joins || files < scenario.inputs.size()))
        notes.add("inputs", "include a file, which ArkFlow reads as columns, not as messages for a codec to decode");

    YamlLines buffer = windowBuffer(scenario.policy, notes);
    YamlLines pipeline{fmt::format("thread_num: {}", parallelism), "processors:"};
    if (joins && buffer.front() == "type: sliding_window") {
        notes.add("window.type",
                  "does not carry over: ArkFlow's sliding_window has no join, so a tumbling one stands in");
        buffer = tumblingBuffer(kSecond);
    }
    if (joins) {
        appendMapping(buffer, "join", joinOf(scenario.join, notes));
    } else {
        if (files < scenario.inputs.size())
            appendItem(pipeline, {"type: json_to_arrow"});
        appendItem(pipeline, {"type: sql", "query: " + yamlString(arkFlowQuery(scenario))});
        noteQuery(scenario, notes);
    }
    appendItem(pipeline, {"type: arrow_to_json"});

    YamlLines stream;
    appendMapping(stream, "input", input);
    appendMapping(stream, "buffer", buffer);
    appendMapping(stream, "pipeline", pipeline);
    appendMapping(stream, "output", {"type: stdout"});
    YamlLines lines{"logging:", "  level: info", "streams:"};
    appendItem(lines, stream);
    return fmt::format("# An ArkFlow configuration, written by Tidemark.\n{}{}\n", notes.comments("#"),
                       joined(lines, "\n"));
}

} // namespace tidemark::exporting
