#include "exchange/export/snippet.h"
#include "exchange/export/writers.h"

namespace tidemark::exporting {

std::string writeKafkaStreamsSnippet(Snippet& snippet) {
    const Policy& policy = snippet.policy;
    snippet.noteLackingSettings("Kafka Streams");
    noteFilterRunsFirst(snippet.scenario, snippet.notes);
    for (const auto& [key, isSet] : {std::pair("window.offset", policy.window.offset != kZeroDuration),
                                     {"window.timezone", !policy.window.timezone.empty()}}) {
        if (isSet)
            snippet.notes.add(key, "is left out: the windows of Kafka Streams lie on round times of UTC");
    }

    // Only the extractor sees a record's Kafka timestamp. But it logs each record that it skips, and a filter does not.
    const bool extractorFilters = snippet.filterReadsArrival();
    const std::string filter = snippet.javaFilter(extractorFilters ? "record.key()" : "key");
    const bool readsValue = filter.find("e.") != std::string::npos;
    std::vector<std::string> tests;
    if (extractorFilters && !filter.empty())
        tests.push_back(filter);
    if (policy.watermark.maxFutureSkew > kZeroDuration)
        tests.push_back(fmt::format("time <= arrival + {}L", policy.watermark.maxFutureSkew / kMillisecond));
    snippet.set("TIME", snippet.javaTime());
    snippet.set("STAMP", tests.empty() ? "time" : joined(tests, " && ") + " ? time : -1");
    snippet.lines.enable("value", snippet.shape || (extractorFilters && readsValue));
    snippet.lines.enable("filter", !extractorFilters && !filter.empty());
    snippet.set("FILTER", (readsValue ? "e != null && " : "") + filter);

    snippet.lines.enable("window", hasPlainWindows(policy.window));
    snippet.set("WINDOWS", kafkaStreamsWindows(policy));
    snippet.lines.enable("update", emitsUpdates(policy));
    return snippet.finish("streams_snippet", "//");
}

} // namespace tidemark::exporting
