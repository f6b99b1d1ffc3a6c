#include "bench/bench.h"
#include "bench/load.h"
#include "model/time_text.h"
#include "runtime/driven_session.h"
#include "runtime/printed_run.h"
#include "support/binary_records.h"
#include "support/source_path.h"

#include <simdjson.h>

#include <cstdio>
#include <malloc.h>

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

double leastSeconds(const Json& scenario) {
    return std::min(
        {runSummary(scenario).cpuSeconds, runSummary(scenario).cpuSeconds, runSummary(scenario).cpuSeconds});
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

    for (const auto& [window, limit] :
         {std::pair("tumbling", 1.25), std::pair("session", 1.5), std::pair("sliding", 2.0)}) {
        Cost cost;
        const double millis = bestOf(3, [&, kind = window] { cost = runSummary(referenceScenario(path, kind)); });
        report(fmt::format("{}: {:.0f} ms, against parsing only", window, millis), millis / parsing, "times", limit);

        report(fmt::format("{}: memory", window), cost.mebibytes, "MiB", 150);
    }
    report("sliding: processor time against tumbling, 2M lines",
           leastSeconds(referenceScenario(referenceFile(2'000'000), "sliding")) /
               leastSeconds(referenceScenario(referenceFile(2'000'000), "tumbling")),
           "times", 1.3);
    for (const std::int64_t lines : {kLines, 10 * kLines}) {
        ReferenceLoad load;
        const Cost cost = runSummary(referenceScenario("-", "sliding"), lines,
                                     [&](std::string& text, std::int64_t) { load.appendLine(text); });
        report(fmt::format("sliding: memory, {} lines from a pipe", lines), cost.mebibytes, "MiB", 150);
    }
}

void jobs() {
    constexpr std::int64_t kLines = 5'000'000;
    const auto jobOn = [](const std::string& path) {
        return Json{
            {"job", R"(CREATE TABLE events (ts BIGINT, `key` STRING, `value` DOUBLE, t AS TO_TIMESTAMP_LTZ(ts, 3),
                                   WATERMARK FOR t AS t - INTERVAL '2' SECOND) WITH ('format' = 'json');
                               SELECT `key`, window_end, SUM(`value`) AS total
                               FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(t), INTERVAL '5' SECOND))
                               GROUP BY `key`, window_start, window_end)"},
            {"inputs", referenceScenario(path, "tumbling")["inputs"]}};
    };

    const std::string path = referenceFile(kLines);
    const double scenario =
        leastSeconds(referenceScenario(path, "tumbling", {{"engine.type", "flink-sql"}, {"allowed_lateness", ""}}));
    report("a job of one window: processor time, against its scenario", leastSeconds(jobOn(path)) / scenario, "times",
           1.5);
    for (const std::int64_t lines : {kLines, 4 * kLines}) {
        ReferenceLoad load;
        const Cost cost =
            runSummary(jobOn("-"), lines, [&](std::string& text, std::int64_t) { load.appendLine(text); });
        report(fmt::format("a job of one window: memory, {} lines from a pipe", lines), cost.mebibytes, "MiB", 150);
    }
}

void commands() {
    const TemporaryFolder& folder = workFolder();
    const auto secondsOf = [&](const std::string& command, const Json& scenario) {
        const std::string line = fmt::format("'{}' {} '{}' >/dev/null 2>&1", programPath("tidemark-cli"), command,
                                             folder.write("scenario.json", scenario.dump()));
        const auto run = [&] {
            if (std::system(line.c_str()) != 0)
                throw std::runtime_error("this failed: " + line);
        };
        return bestOf(3, run) / 1000;
    };
    const std::string path = referenceFile(1'000'000);
    for (const std::string window : {"tumbling", "session", "sliding"}) {
        for (const std::string command : {"advise", "mend"})
            report(fmt::format("{}: {}, 1M events", window, command),
                   secondsOf(command, referenceScenario(path, window)), "s", window == "session" ? 2 : 1);
    }
    const Scenario sessions = scenarioOf(referenceScenario(path, "session").dump());
    const Journal journal = readJournal(sessions);
    Run run(sessions, journal);
    run.advance(journal);
    report("session: explain the last dropped event of 1M",
           secondsOf(fmt::format("explain --seq {}", run.log().lostEvents().back().seq),
                     referenceScenario(path, "session")),
           "s", 2);

    const std::string large = referenceFile(5'000'000);
    const std::string query = fmt::format(
        R"sh(duckdb -c "SELECT count(*), sum(s) FROM (SELECT key, ts // 5000, sum(value) AS s FROM read_json('{}', )sh"
        R"sh(format = 'newline_delimited', columns = {{ts: 'BIGINT', key: 'VARCHAR', value: 'DOUBLE'}}) GROUP BY ALL)" >/dev/null)sh",
        large);
    if (std::system(query.c_str()) != 0) {
        fmt::print("Put duckdb on the PATH to compare with it.\n");
        return;
    }
    const double theirs = bestOf(5, [&] { std::ignore = std::system(query.c_str()); });
    const double ours = bestOf(5, [&] { runSummary(referenceScenario(large, "tumbling")); });
    report(fmt::format("run on 5M lines in {:.0f} ms, against DuckDB", ours), ours / theirs, "times", 0.9);
}

void keyMemory() {
    const auto writeLine = [](std::string& text, std::int64_t line) { appendEvent(text, line / 10, line / 10, line); };
    const auto peakWith = [](std::int64_t keys) {
        const Edits edits{{"window.size", "1d"}, {"limits.max_open_windows", "2000000"}};
        return runSummary(referenceScenario("-", "tumbling", edits), 1'000'000,
                          [&](std::string& text, std::int64_t line) { appendEvent(text, line, line, line % keys); })
            .mebibytes;
    };
    report("memory for each open window, 1M keys", (peakWith(1'000'000) - peakWith(1)) * (1 << 20) / 1e6, "bytes", 150);
    for (const std::int64_t events : {400'000, 4'000'000})
        report(fmt::format("run, with a new key in each of {} events", events),
               runSummary(referenceScenario("-", "tumbling"), events, writeLine).mebibytes, "MiB");
    std::string text;
    for (std::int64_t line = 0; line < 8'000'000; ++line)
        writeLine(text, line);
    const std::string path = workFolder().write("requests.jsonl", std::exchange(text, {}));
    malloc_trim(0);
    const double before = residentMebibytes();
    DrivenSession session(scenarioOf(referenceScenario(path, "tumbling", {{"limits.max_history", "500000"}}).dump()));
    session.transport().seekEnd();
    for (const Seq events : {2'000'000, 4'000'000, 8'000'000}) {
        while (session.input().journal().lastSeq() < events)
            session.work();
        report(fmt::format("the window, with a cap of 500,000, after {} such events", events),
               residentMebibytes() - before, "MiB");
    }
    std::filesystem::remove(path);
}

void formats() {
    const TemporaryFolder& folder = workFolder();
    const auto json = [](std::int64_t time) {
        return fmt::format(R"({{"ts":{},"shop":"s{}","amount":{}}})", time, time % 100, time % 97);
    };
    const auto shop = [](std::int64_t time) { return fmt::format("s{}", time % 100); };
    const auto line = [](const char* form) {
        return [form](std::int64_t time) {
            return fmt::format(fmt::runtime(form), time, time % 100, time % 97, formatIso(fromMillis(time)),
                               time / 1000 % 60) +
                   "\n";
        };
    };
    struct Format {
        std::string name;
        std::function<std::string(std::int64_t)> recordAt;
        Json input = Json::object();
        std::string key = "shop";
        std::string packer = "cat";
        std::string header;
    };
    const auto jsonLine = [&](std::int64_t time) { return json(time) + "\n"; };
    const Json byTime{{"time_field", "time"}};
    for (
        const Format& format : std::vector<Format>{
            {"JSON lines", jsonLine},
            {"zstd", jsonLine, Json::object(), "shop", "zstd -q"},
            {"bzip2", jsonLine, Json::object(), "shop", "bzip2 -1"},
            {"xz", jsonLine, Json::object(), "shop", "xz -0"},
            {"zip", jsonLine, Json::object(), "shop", "zip -q -fz- - - | cat"},
            {"kcat -J",
             line(R"({{"topic":"t","partition":0,"offset":{0},"tstype":"create","ts":{0},"broker":1,"key":"s{1}",)"
                  R"("payload":"{{\"ts\":{0},\"shop\":\"s{1}\",\"amount\":{2}}}"}})"),
             {{"time_field", "payload.ts"}},
             "payload.shop"},
            {"console consumer",
             [&](std::int64_t time) {
                 return fmt::format("CreateTime:{0}\tPartition:0\tOffset:{0}\tk\t{1}\n", time, json(time));
             }},
            {"logfmt", line(R"(ts={0} level=info msg="order paid" shop=s{1} amount={2})")},
            {"line protocol", line("orders,shop=s{1} amount={2}i {0}000000"), byTime},
            {"access log",
             line(
                 R"(192.0.2.{1} - - [14/Mar/2026:10:00:{4:02} +0100] "GET /shop/{1}/cart HTTP/1.1" 200 {2} "-" "curl/8.5")"),
             byTime, "path"},
            {"log", line("{3} INFO Order {2} from shop s{1}"), byTime, "level"},
            {"pattern",
             line("<s{1}> sold {2} @ {0}"),
             {{"pattern", R"(<(?P<shop>[^>]+)> sold (?P<amount>\d+) @ (?P<ts>\d+))"}}},
            {"Avro", [&](std::int64_t time) { return avroBlock(1, avroOrder(time, shop(time), time % 97)); },
             Json::object(), "shop", "cat", avroHeader(kOrderAvro)},
            {"Protobuf",
             [&](std::int64_t time) {
                 return withLength(protobufOrder(static_cast<std::uint64_t>(time), shop(time), 5));
             },
             {{"format", "protobuf"}, {"schema", folder.write("order.proto", kOrderProto)}}}}) {
        std::vector<Cost> costs;
        constexpr std::int64_t kRecords = 200'000;
        for (const std::int64_t records : {kRecords, 10 * kRecords}) {
            std::string text = format.header;
            for (std::int64_t index = 0; index < records; ++index)
                text += format.recordAt(kLoadStart + index);
            if (std::system(
                    fmt::format("({}) <'{}' >'{}'", format.packer, folder.write("plain", text), folder.path("records"))
                        .c_str()) != 0)
                throw std::runtime_error("this failed: " + format.packer);
            Json input{{"path", folder.path("records")}, {"time_field", "ts"}};
            input.update(format.input);
            costs.push_back(runSummary(
                {{"inputs", {input}}, {"time", "event"}, {"group_by", {format.key}}, {"window", {{"size", "1m"}}}}));
            if (const Json summary = Json::parse(folder.read("summary"));
                summary["records"] != records || summary["rejected"] != 0)
                throw std::runtime_error(format.name + " was misread");
        }
        reportAtLeast(format.name + ": records a second of processor time", 10 * kRecords / costs[1].cpuSeconds / 1000,
                      "thousand", 300);
        report(fmt::format("{}: memory at ten times the size ({:.0f} MiB)", format.name, costs[1].mebibytes),
               costs[1].mebibytes / costs[0].mebibytes, "times", 1.3);
    }
}

void backlog() {
    constexpr std::int64_t kRecords = 3'000'000;
    const char* broker = std::getenv("TIDEMARK_KAFKA");
    if (broker == nullptr) {
        fmt::print("This needs a broker and kcat: run tests/live/kafka.sh tests/bench/run.sh backlog\n");
        return;
    }
    const auto kcat = [&](const std::string& arguments) {
        if (std::system(fmt::format("kcat -q -b {} -t backlog {}", broker, arguments).c_str()) != 0)
            throw std::runtime_error("kcat failed");
    };
    kcat(fmt::format("-P -l '{}'", referenceFile(kRecords)));
    const double theirs = bestOf(3, [&] {
        kcat("-C -e -o beginning -X queued.min.messages=10000000 -X queued.max.messages.kbytes=1000000 >/dev/null");
    });
    const Json input{
        {"type", "kafka"}, {"brokers", broker}, {"topics", {"backlog"}}, {"until", "end"}, {"time_field", "ts"}};
    const double ours = bestOf(3, [&] {
        runSummary(referenceScenario("-", "tumbling", {{"inputs[0]", input.dump()}}));
    });
    if (Json::parse(workFolder().read("summary"))["records"] != kRecords)
        throw std::runtime_error("the backlog was misread");
    reportAtLeast(fmt::format("a backlog of 3M records in {:.0f} ms, against kcat's rate", ours), theirs / ours,
                  "times", 0.5);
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
