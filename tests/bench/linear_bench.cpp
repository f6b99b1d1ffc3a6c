#include "bench/bench.h"
#include "bench/load.h"
#include "support/source_path.h"

#include <sys/resource.h>

namespace tidemark::bench {
namespace {

constexpr std::int64_t kFewEvents = 10'000;
constexpr double kMostGrowth = 12;

struct GridChoice {
    std::string name;
    Edits edits;
    /// The commands that keep results are also run under it.
    bool isStudied = false;
};

struct CommandCost {
    double cpuMillis = 0;
    double kibibytes = 0;
};

/// Two keys, of which one is always 8 s behind. One event in a hundred is up to a minute later still.
std::string writeGridLoad(std::int64_t events, std::int64_t spanMillis) {
    std::mt19937_64 random(1);
    std::string text;
    for (std::int64_t index = 0; index < events; ++index) {
        const std::int64_t arrival = kLoadStart + index * spanMillis / events;
        const auto straggle = static_cast<std::int64_t>(random() % 100 == 0 ? random() % 60'000 : 0);
        text += fmt::format(R"({{"ts":{},"arrival":{},"key":"k{}","value":{},"id":"request-{}"}})"
                            "\n",
                            arrival - index % 2 * 8000 - straggle, arrival, index % 2, random() % 1'000'000, index);
    }
    return workFolder().write(fmt::format("grid-{}-{}.jsonl", events, spanMillis), text);
}

double childMillis() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
}

/// `{0}` in the command stands for the scenario. The cost is infinite if the command fails, as it does beyond 4 GB or
/// two minutes of processor time.
CommandCost costUnderCap(const std::string& command, Json scenario, const std::string& path) {
    const TemporaryFolder& folder = workFolder();
    scenario["inputs"][0]["path"] = path;
    const std::string file = "'" + folder.write("scenario.json", scenario.dump()) + "'";
    const std::string line =
        fmt::format("ulimit -v 3906250; ulimit -t 120; /usr/bin/time -f %M -o '{}' '{}' {} >/dev/null 2>&1",
                    folder.path("cost"), programPath("tidemark-cli"), fmt::format(fmt::runtime(command), file));
    const double before = childMillis();
    if (std::system(line.c_str()) != 0)
        return {std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    return {childMillis() - before, std::stod(folder.read("cost"))};
}

void measureCell(const std::string& name, const std::string& command, const Json& scenario, const std::string& small,
                 const std::string& large) {
    const CommandCost few = costUnderCap(command, scenario, small);
    CommandCost many = costUnderCap(command, scenario, large);
    // Other work on the machine can only add time, so a miss is measured again.
    for (int again = 0; again < 2 && std::isfinite(many.cpuMillis) && many.cpuMillis > kMostGrowth * few.cpuMillis;
         ++again)
        many.cpuMillis = std::min(many.cpuMillis, costUnderCap(command, scenario, large).cpuMillis);
    report(fmt::format("{}: time ({:.0f} ms)", name, many.cpuMillis), many.cpuMillis / few.cpuMillis, "times",
           kMostGrowth);
    report(fmt::format("{}: memory ({:.0f} MiB)", name, many.kibibytes / 1024), many.kibibytes / few.kibibytes, "times",
           kMostGrowth);
}

/// The larger load has ten times the events, over so many times as long.
void measureGrid(std::int64_t stretch) {
    const std::vector<GridChoice> windows{
        {"tumbling", {{"window", R"({"type": "tumbling", "size": "5s"})"}}},
        {"sliding", {{"window", R"({"type": "sliding", "size": "10s", "slide": "5s"})"}}},
        {"cumulating", {{"window", R"({"type": "cumulating", "size": "10s", "step": "5s"})"}}},
        {"session", {{"window", R"({"type": "session", "gap": "1s"})"}}},
        {"counting", {{"window", R"({"type": "counting", "count": 1000000})"}}},
        {"sliding count", {{"window", R"({"type": "counting", "count": 100, "slide": 20})"}}},
        {"global", {{"window", R"({"type": "global"})"}}}};
    const std::vector<GridChoice> rules{
        {"tidemark", {}},
        {"count trigger", {{"trigger.count", "1"}, {"trigger.accumulation", "accumulating"}}, true},
        {"discarding", {{"trigger.count", "1"}, {"trigger.accumulation", "discarding"}}, true},
        {"retracting", {{"trigger.when", "median(value) >= 0"}, {"trigger.accumulation", "retracting"}}},
        {"late firings", {{"watermark.max_out_of_orderness", "0s"}, {"allowed_lateness", "20s"}}, true},
        {"flink", {{"engine.type", "flink"}}},
        {"flink-sql", {{"engine.type", "flink-sql"}}},
        {"spark", {{"engine.type", "spark"}}},
        {"spark updates", {{"engine.type", "spark"}, {"engine.output_mode", "update"}}},
        {"kafka-streams", {{"engine.type", "kafka-streams"}, {"engine.output_mode", "append"}}},
        {"kafka-streams updates", {{"engine.type", "kafka-streams"}}, true}};
    const std::vector<std::string> studies{"engines {0}",         "doctor {0}",   "errors {0}",
                                           "advise {0}",          "keys {0}",     "report {0}",
                                           "explain {0} --seq 9", "find {0} key", "compare {0} {0}"};

    constexpr std::int64_t kSpan = 30'000;
    const std::string small = writeGridLoad(kFewEvents, kSpan);
    const std::string large = writeGridLoad(10 * kFewEvents, stretch * kSpan);
    for (const GridChoice& window : windows) {
        for (const GridChoice& rule : rules) {
            Edits edits{{"watermark.max_out_of_orderness", "10s"},
                        {"allowed_lateness", "0s"},
                        {"aggregates", R"json(["count", "sum(value)", "avg(value)", "min(value)", "max(value)",
                            "stddev(value)", "median(value)", "p99(value)", "first(id)", "last(id)",
                            "count_distinct(id)"])json"}};
            for (const Edits& more : {window.edits, rule.edits})
                edits.insert(edits.end(), more.begin(), more.end());
            const Json scenario = referenceScenario(small, "tumbling", edits);
            const std::string name = window.name + ", " + rule.name;
            if (const auto parsed = parseScenario(scenario, {}); !parsed) {
                fmt::print("{}: left out, since {}\n", name, describe(parsed.error().front()));
                continue;
            }
            measureCell(name + ", run", "run {0}", scenario, small, large);
            for (const std::string& command : rule.isStudied ? studies : std::vector<std::string>())
                measureCell(name + ", " + command.substr(0, command.find(' ')), command, scenario, small, large);
        }
    }
}

} // namespace

void denserStreams() {
    measureGrid(1);
}

void longerStreams() {
    measureGrid(10);
}

} // namespace tidemark::bench
