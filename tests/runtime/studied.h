#pragma once

#include "analysis/run_copy.h"
#include "runtime/printed_run.h"
#include "support/scenarios.h"

#include <random>

namespace tidemark {

/// A scenario, read and run to its end.
struct Studied {
    Json json;
    Scenario scenario;
    Journal journal;
    Run run;

    explicit Studied(std::string_view text, const Edits& edits = {})
        : json(jsonOf(text, edits)), scenario(scenarioOf(json.dump())), journal(readJournal(scenario)),
          run(scenario, journal) {
        run.advance(journal);
    }

    Studied edited(const Edits& edits) const { return Studied(json.dump(), edits); }
    RunView view() { return {journal, run, journal.end()}; }
    RunCopy copy() { return RunCopy(view()); }
    Counts counts() const { return run.engine().counts(); }
};

/// One record of a stream that a test spells out. Times are seconds.
struct Spelt {
    double arrival;
    double time;
    Json key = "a";
    Json partition = 0;
    double value = 1;
};

/// Such records in tumbling windows of 5 s, summed by key, unless the edits say otherwise.
inline Studied studiedRecords(const std::vector<Spelt>& records, const Edits& edits = {}) {
    Json json =
        Json::parse(R"json({"time": "event", "group_by": ["k"], "window": {"size": "5s"}, "aggregates": ["sum(v)"],
        "inputs": [{"name": "in", "type": "inline", "time_field": "ts", "time_unit": "s", "arrival_field": "at"}]})json");
    for (const Spelt& record : records)
        json["inputs"][0]["records"].push_back({{"at", record.arrival},
                                                {"ts", record.time},
                                                {"k", record.key},
                                                {"p", record.partition},
                                                {"v", record.value}});
    return Studied(json.dump(), edits);
}

inline Timestamp atSecond(double seconds) {
    return Timestamp(scaled(kSecond, seconds));
}

/// A short, disordered stream under a policy that the seed picks.
inline Studied randomlyStudied(unsigned seed, std::string_view windowType, std::string_view engine = "tidemark") {
    std::mt19937 random(seed);
    const auto pick = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
    return Studied(
        kStragglers,
        {{"inputs[0].seed", std::to_string(seed)},
         {"inputs[0].count", "150"},
         {"inputs[0].pause_every", pick({"0s", "7s"})},
         {"inputs[0].partition_field", pick({"", "", "key"})},
         {"window.type", std::string(windowType)},
         {"engine.type", std::string(engine)},
         {"engine.batch_interval", pick({"300ms", "1s"})},
         {"engine.output_mode", windowType == "session" && engine == "spark" ? "append" : pick({"append", "update"})},
         {"engine.repartition", pick({"0", "2"})},
         {"engine.restarts", pick({"", "", "2026-01-01T12:00:12Z"})},
         {"window.size", pick({"1s", "2500ms", "4s"})},
         {"window.step", "500ms"},
         {"window.slide", windowType == "counting"                             ? pick({"7", "3"})
                          : engine == "flink-sql" || engine == "kafka-streams" ? "500ms"
                                                                               : pick({"700ms", "1s", "3s"})},
         {"window.gap", pick({"300ms", "1s"})},
         {"watermark.max_out_of_orderness", pick({"0s", "250ms", "1500us"})},
         {"watermark.interval", pick({"0s", "0s", "200ms"})},
         {"watermark.idle_timeout", pick({"0s", "0s", "2s"})},
         {"watermark.idle_mode", pick({"advance", "exclude"})},
         {"allowed_lateness", pick({"0s", "400ms"})},
         {"window.count", "7"},
         {"filter", pick({"", "", "value > 3"})},
         {"watermark.skip_filtered", pick({"false", "true"})},
         {"trigger.count", pick({"", "", "3"})},
         {"trigger.delay", pick({"", "", "600ms"})},
         {"trigger.late", pick({"each", "on_close"})},
         {"trigger.accumulation", pick({"accumulating", "discarding", "retracting"})}});
}

} // namespace tidemark
