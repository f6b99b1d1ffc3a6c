#include "exchange/export/snippet.h"
#include "exchange/export/spark_spelling.h"
#include "exchange/export/writers.h"

namespace tidemark::exporting {

std::string writeSparkSnippet(Snippet& snippet) {
    const Policy& policy = snippet.policy;
    snippet.noteLackingSettings("Spark");
    const std::string member = memberOf(snippet.input.fields.timeField);
    const std::string arrival = snippet.shape && member == "timestamp" ? "kafka_timestamp" : "timestamp";
    const bool guards = policy.watermark.maxFutureSkew > kZeroDuration;
    if (needsArrival(snippet.scenario))
        snippet.notes.add(guards ? "watermark.max_future_skew" : "filter",
                          fmt::format("needs Kafka's column timestamp: keep it, under the name {}", arrival));

    std::string time = snippet.isInEventTime() ? R"(F.col("timestamp"))" : "F.current_timestamp()";
    if (snippet.shape)
        time = sparkTimestamp(fmt::format("F.col({})", yamlString(sparkName(member))), *snippet.shape);
    snippet.set("TIME", time);
    snippet.set("ARRIVAL", arrival);
    snippet.lines.enable("delay", needsArrival(snippet.scenario));
    snippet.lines.enable("guard", guards);
    snippet.set("GUARD", fmt::format("{}", toSeconds(policy.watermark.maxFutureSkew)));
    snippet.lines.enable("local_days", !policy.window.timezone.empty());
    snippet.set("WINDOW_ZONE", yamlString(policy.window.timezone));
    fillSparkWatermark(snippet.lines, snippet.scenario, [](std::string_view field) {
        return field == kDelayField ? "tm_delay" : sparkName(memberOf(field));
    });

    snippet.lines.enable("window", hasPlainWindows(policy.window));
    snippet.set("WINDOW", sparkWindow(policy.window));
    snippet.set("MODE", std::string(sparkOutputMode(policy)));
    snippet.lines.enable("batches", snippet.notes.isGiven("engine.batch_interval"));
    snippet.set("BATCH", sparkInterval(policy.engine.batchInterval));
    return snippet.finish("spark_snippet", "#");
}

} // namespace tidemark::exporting
