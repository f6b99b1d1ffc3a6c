#include "bench/bench.h"
#include "bench/load.h"
#include "support/source_path.h"

#include <simdjson.h>

#include <cstdio>

namespace tidemark::bench {
namespace {

using LineWriter = std::function<void(std::string&, std::int64_t)>;

struct Cost {
    double cpuSeconds = 0;
    double mebibytes = 0;
};

/// Runs `run --summary-only` under GNU time, and pipes so many lines into it.
Cost runSummary(const Json& scenario, std::int64_t lines = 0, const LineWriter& writeLine = {}) {
    const TemporaryFolder& folder = workFolder();
    const std::string command = fmt::format("/usr/bin/time -f '%U %M' -o '{}' '{}' run '{}' --summary-only >'{}'",
                                            folder.path("cost"), programPath("tidemark-cli"),
                                            folder.write("scenario.json", scenario.dump()), folder.path("summary"));
    std::FILE* pipe = popen(command.c_str(), "w");
    std::string text;
    for (std::int64_t line = 0; line < lines; ++line) {
        writeLine(text, line);
        if (text.size() > 60'000 || line + 1 == lines) {
            std::fwrite(text.data(), 1, text.size(), pipe);
            text.clear();
        }
    }
    if (pclose(pipe) != 0 || (lines > 0 && Json::parse(folder.read("summary"))["records"] != lines))
        throw std::runtime_error("this failed: " + command);
    Cost cost;
    std::istringstream(folder.read("cost")) >> cost.cpuSeconds >> cost.mebibytes;
    cost.mebibytes /= 1024;
    return cost;
}

/// What any reader must do: read the file, and parse each line into simdjson's DOM.
void parseOnly(const std::string& path) {
    std::ifstream file(path);
    simdjson::dom::parser parser;
    std::int64_t sum = 0;
    std::string line;
    for (line.reserve(1024); std::getline(file, line);)
        sum += parser.parse(line.data(), line.size(), false)["ts"].get_int64().value() - kLoadStart;
    if (sum == 0)
        throw std::runtime_error("nothing was parsed");
}

void measureShape(const std::string& name, std::int64_t usual, const std::function<Cost(std::int64_t)>& run) {
    for (const std::int64_t size : {usual, 10 * usual}) {
        const Cost cost = run(size);
        report(fmt::format(fmt::runtime(name), size), cost.cpuSeconds,
               fmt::format("s of CPU, {:.0f} MiB", cost.mebibytes));
    }
}

void appendEvent(std::string& text, std::int64_t time, std::int64_t arrival, std::int64_t key) {
    text.append(R"({"ts":)").append(std::to_string(time)).append(R"(,"arrival":)").append(std::to_string(arrival));
    text.append(R"(,"key":)")
        .append(std::to_string(key))
        .append(R"(,"value":)")
        .append(std::to_string(time * 7919 % 100'003))
        .append("}\n");
}

} // namespace

void commandLine() {
    constexpr std::int64_t kLines = 5'000'000;
    const std::string path = referenceFile(kLines);
    const double parsing = bestOf(3, [&] { parseOnly(path); });
    report("reading and parsing only, 5M lines", parsing, "ms");
    double tumblingSeconds = 0;
    for (const auto& [window, limit] :
         {std::pair("tumbling", 1.25), std::pair("session", 1.5), std::pair("sliding", 2.0)}) {
        Cost cost;
        double seconds = std::numeric_limits<double>::infinity();
        const double millis = bestOf(3, [&, kind = window] {
            cost = runSummary(referenceScenario(path, kind));
            seconds = std::min(seconds, cost.cpuSeconds);
        });
        report(fmt::format("{}: {:.0f} ms, against parsing only", window, millis), millis / parsing, "times", limit);
        if (tumblingSeconds == 0)
            tumblingSeconds = seconds;
        else
            report(fmt::format("{}: processor time, against tumbling", window), seconds / tumblingSeconds, "times",
                   1.3);
        report(fmt::format("{}: memory", window), cost.mebibytes, "MiB", 150);
    }
    for (const std::int64_t lines : {kLines, 10 * kLines}) {
        ReferenceLoad load;
        const Cost cost = runSummary(referenceScenario("-", "sliding"), lines,
                                     [&](std::string& text, std::int64_t) { load.appendLine(text); });
        report(fmt::format("sliding: memory, {} lines from a pipe", lines), cost.mebibytes, "MiB", 150);
    }
}

void shapes() {
    measureShape("{} keys in one window", 1'000'000, [](std::int64_t keys) {
        return runSummary(
            referenceScenario("-", "tumbling", {{"window.size", "1d"}, {"limits.max_open_windows", "20000000"}}), keys,
            [](std::string& text, std::int64_t line) { appendEvent(text, line, line, line); });
    });
    measureShape("the median of one window of {} events", 10'000'000, [](std::int64_t events) {
        return runSummary(referenceScenario("-", "tumbling", {{"window.size", "10d"}, {"aggregates", "median(value)"}}),
                          events, [](std::string& text, std::int64_t line) { appendEvent(text, line, line, 0); });
    });
    measureShape("sessions of one key from {} events in random order", 200'000, [](std::int64_t events) {
        std::mt19937_64 random(1);
        const auto span = static_cast<std::uint64_t>(events) * 100;
        return runSummary(referenceScenario("-", "session", {{"watermark.max_out_of_orderness", "100d"}}), events,
                          [&](std::string& text, std::int64_t line) {
                              appendEvent(text, static_cast<std::int64_t>(random() % span), line, 0);
                          });
    });
    measureShape("2M events over {} partitions", 1000, [](std::int64_t partitions) {
        const Edits edits{{"inputs[0].partition_field", "key"},
                          {"group_by", ""},
                          {"watermark.interval", "0s"},
                          {"watermark.idle_timeout", "1m"}};
        return runSummary(
            referenceScenario("-", "tumbling", edits), 2'000'000,
            [&](std::string& text, std::int64_t line) { appendEvent(text, line, line, line % partitions); });
    });
    measureShape("{} years of silence, with a watermark every 1 ms", 1, [](std::int64_t years) {
        const std::int64_t gap = years * 365 * 86'400'000;
        return runSummary(
            referenceScenario("-", "sliding", {{"watermark.interval", "1ms"}, {"watermark.idle_timeout", "1s"}}), 2,
            [&](std::string& text, std::int64_t line) { appendEvent(text, line * gap, line * gap, 0); });
    });
    measureShape("1M events of one key in {} sliding windows each", 300, [](std::int64_t windows) {
        return runSummary(referenceScenario("-", "sliding", {{"window.size", fmt::format("{}s", windows)}}), 1'000'000,
                          [](std::string& text, std::int64_t line) { appendEvent(text, line, line, 0); });
    });
}

} // namespace tidemark::bench
