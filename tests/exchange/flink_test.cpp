// Runs exported jobs and SQL on a real Flink, if FLINK_LIB names the folder of its jars.
#include "exchange/pasted_job.h"
#include "model/time_text.h"
#include "runtime/printed_run.h"
#include "support/source_path.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

#include <random>

namespace tidemark {
namespace {

struct FlinkCase {
    std::string name;
    /// Merged into a scenario in event time with keys, out-of-orderness and aggregates.
    std::string settings;
    /// Merged into its input, whose `path` is one of the files of `writeEvents`.
    std::string input = "{}";
    /// Otherwise the case would prove nothing about late data.
    bool drops = true;
};

void PrintTo(const FlinkCase& flinkCase, std::ostream* out) {
    *out << flinkCase.name;
}

/// 400 events on a grid of 100 ms, so that many fall on a boundary. Some are late, lack a value or have no time.
void writeEvents(const TemporaryFolder& folder) {
    std::mt19937 random(7);
    const std::array<std::string, 3> keys{"pump", "fan; \"2\"", kAwkwardText};
    std::string lines;
    std::string rows = "a title\n\"key\";ts;Value;arrival;site\n";
    Json document;
    // Six hours before a change of the clocks in Berlin.
    for (std::int64_t i = 0, arrival = 1'774'724'400'000; i < 400; ++i) {
        arrival +=
            100 * static_cast<std::int64_t>(random() % 4) + (i % 90 == 89 ? 4000 : 0) + (i == 200 ? 100'000'000 : 0);
        const std::int64_t time = arrival - 100 * static_cast<std::int64_t>(random() % (i % 6 == 5 ? 70 : 8));
        const std::string& key = keys.at(random() % keys.size());
        const Json value = i % 11 == 0 ? Json() : Json(static_cast<double>(random() % 40) / 4);
        const std::string site = i % 50 > 30 || random() % 2 == 0 ? "north" : "south";
        const Json record{{"key", key},
                          {"ts", i == 17 ? Json("soon") : Json(time)},
                          {"value", value},
                          {"arrival", arrival},
                          {"site", site},
                          {"mark", arrival - 900},
                          {"ok", i % 7 != 0},
                          {kAwkwardText, key},
                          {"at", {{"s", static_cast<double>(time) / 1000}, {"tags", {site}}}},
                          {"local", formatIso(fromMillis(time)).substr(0, 23) + " h"}};
        lines += toJsonText(record) + "\n";
        document["data"]["rows"].push_back(record);
        rows += fmt::format("{};{}+0100;{};{};{}\n", key == "pump" ? key : R"("fan; ""2""")",
                            formatIso(fromMillis(time) + kHour).substr(0, 23),
                            value.is_null() ? "NA" : toJsonText(value), arrival, site);
    }
    folder.write("events.jsonl", lines + "not JSON\n");
    folder.write("events.csv", rows);
    folder.write("events.json", toJsonText(document, 2));
}

/// Sums differ in their last digits with the order of their terms.
Json withRoundedValues(Json result) {
    for (Json& value : result["values"])
        value = value.is_number() ? Json(fmt::format("{:.8g}", value.get<double>() + 1e-3 / 7)) : value;
    return result;
}

class FlinkRun : public testing::TestWithParam<FlinkCase> {
protected:
    void SetUp() override {
        if (std::getenv("FLINK_LIB") == nullptr)
            GTEST_SKIP() << "set FLINK_LIB to the folder of Flink's jars";
        writeEvents(m_folder);
        m_scenario =
            jsonOf(R"json({"inputs": [{"path": "events.jsonl", "time_field": "ts", "arrival_field": "arrival"}],
            "time": "event", "group_by": ["key"], "watermark": {"max_out_of_orderness": "500ms"},
            "aggregates": ["sum(value)", "avg(value)", "min(value)", "max(value)", "stddev(value)", "count(value)",
                           "median(value)", "p90(value)", "count_distinct(site)"]})json");
        Json& input = m_scenario["inputs"][0];
        input.merge_patch(Json::parse(GetParam().input));
        if (input.contains("path"))
            input["path"] = m_folder.path(input["path"].get<std::string>());
        m_scenario.merge_patch(Json::parse(GetParam().settings));
    }

    /// The lines that the command prints, run in the folder.
    std::vector<Json> java(const std::string& program, const std::string& arguments) const {
        // Without the optimising compiler, a short run takes half the time.
        return jsonLinesOf(outputOf(m_folder, fmt::format(R"({} {}-XX:TieredStopAtLevel=1 -cp "$FLINK_LIB/*:." {})",
                                                          program, program == "javac" ? "-J" : "", arguments)));
    }

    std::vector<Json> ours() const {
        const Scenario scenario = scenarioOf(toJsonText(m_scenario));
        std::vector<Json> lines = jsonLinesOf(printRun(scenario, readJournal(scenario)));
        EXPECT_GT(lines.back()["fired"], 3);
        EXPECT_EQ(lines.back()["dropped"] > 0, GetParam().drops);
        return lines;
    }

    /// Sorted, and with only what both engines print.
    static std::vector<std::string> comparable(const std::vector<Json>& lines, bool withDropped) {
        std::vector<std::string> texts;
        for (const Json& line : lines) {
            if (line["type"] == "fired")
                texts.push_back(toJsonText(
                    {line["key"], line["start"], line["end"], line["count"], withRoundedValues(line)["values"]}));
            else if (line["type"] == "dropped" && withDropped)
                texts.push_back(toJsonText({line["seq"], line["key"], line["time"], line["record"]}));
        }
        std::ranges::sort(texts);
        return texts;
    }

    static void expectSame(const std::vector<std::string>& theirs, const std::vector<std::string>& expected) {
        std::vector<std::string> onlyOurs;
        std::vector<std::string> onlyTheirs;
        std::ranges::set_difference(expected, theirs, std::back_inserter(onlyOurs));
        std::ranges::set_difference(theirs, expected, std::back_inserter(onlyTheirs));
        EXPECT_THAT(onlyOurs, testing::IsEmpty());
        EXPECT_THAT(onlyTheirs, testing::IsEmpty());
    }

    TemporaryFolder m_folder;
    Json m_scenario;
};

class FlinkJob : public FlinkRun {};
class FlinkSql : public FlinkRun {};

TEST_P(FlinkJob, GivesOurResults) {
    m_folder.write("Job.java", exportedAs(ExportTarget::Flink, m_scenario, 2).text);
    java("javac", "Job.java");
    const std::vector<std::string> expected = comparable(ours(), true);
    expectSame(comparable(java("java", "Job"), true), expected);
    if (GetParam().name == m_scenario["window"]["type"].get<std::string>())
        expectSame(comparable(java("java", "Job --parallelism 1"), true), expected);
}

TEST_P(FlinkSql, GivesOurResults) {
    m_folder.write("job.sql", exportedAs(ExportTarget::FlinkSql, m_scenario).text);
    java("javac", fmt::format("-d . '{}'", sourcePath("tests/exchange/jobs/RunSql.java")));
    std::vector<Json> theirs;
    for (const Json& row : java("java", "RunSql job.sql")) {
        Json& line = theirs.emplace_back(Json{{"type", "fired"},
                                              {"start", row.value("window_start", Json())},
                                              {"end", row.value("window_end", Json())},
                                              {"count", row["count"]},
                                              {"key", Json::object()}});
        for (const auto& [setting, member] : {std::pair("group_by", "key"), {"aggregates", "values"}}) {
            for (const std::string name : m_scenario.value(setting, Json::array()))
                line[member][name] = row.at(name);
        }
    }
    expectSame(comparable(theirs, false), comparable(ours(), false));
}

const std::string kCsvInput = R"({"path": "events.csv"})";
const std::string kNestedTime = R"({"time_field": "at.s"})";
const std::string kFormattedTime =
    R"({"time_field": "local", "time_format": "%Y-%m-%dT%H:%M:%S.%f h", "timezone": "Asia/Tokyo"})";
const std::string kInvolvedFilter =
    R"json("filter": "(value * 2 BETWEEN 1 AND 18 OR value IS NULL) AND ok = true AND NOT (at.tags[0] LIKE 'S_u%' AND round(value / 2) % 2 IN (1, 3)) AND length(upper(key) || 'x') > abs(-coalesce(nothing, 1))")json";

std::string awkwardSettings() {
    const auto quoted = [](char quote) {
        std::string text(1, quote);
        for (const char c : kAwkwardText)
            text.append(c == quote ? 2 : 1, c);
        return text + quote;
    };
    return toJsonText({{"window", {{"type", "tumbling"}, {"size", "2s"}}},
                       {"group_by", {kAwkwardText}},
                       {"aggregates", {"count(" + kAwkwardText + ")"}},
                       {"filter", fmt::format("{0} IN ({1}, 'pump', 'two\nlines')", quoted('`'), quoted('\''))}});
}

const std::string kAwkwardName = toJsonText({{"name", kAwkwardText + "\nclass"}});

INSTANTIATE_TEST_SUITE_P(
    Cases, FlinkJob,
    testing::ValuesIn(std::vector<FlinkCase>{
        {"tumbling", R"({"window": {"type": "tumbling", "size": "2s", "offset": "-300ms"}, "allowed_lateness": "1s"})"},
        {"sliding", R"({"window": {"type": "sliding", "size": "2500ms", "slide": "1s"}, "allowed_lateness": "700ms"})",
         kCsvInput},
        {"session", R"json({"window": {"type": "session", "gap": "600ms"}, "allowed_lateness": "1s",
                            "aggregates": ["first(value)", "last(site)", "stddev(value)", "p25(value)"]})json",
         kNestedTime},
        {"counting", R"({"window": {"type": "counting", "count": 7}, )" + kInvolvedFilter + "}", "{}", false},
        {"sliding_count",
         R"({"window": {"type": "counting", "count": 7, "slide": 3}, "trigger": {"count": 2}, "on_end": "hold"})",
         R"({"path": "events.json"})", false},
        {"global_when",
         R"json({"window": {"type": "global"}, "trigger": {"when": "sum(value) > 30 AND count >= 2"}})json", "{}",
         false},
        {"early_sessions",
         R"json({"window": {"type": "session", "gap": "700ms"}, "allowed_lateness": "1500ms", "on_end": "hold",
                                   "trigger": {"count": 3, "when": "max(value) > 9", "late": "on_close"}})json"},
        {"hops_and_explicit_watermarks",
         R"({"window": {"type": "sliding", "size": "1s", "slide": "1500ms"}, "allowed_lateness": "1s",
             "watermark": {"strategy": "explicit", "field": "mark"}, "trigger": {"accumulation": "discarding"}})"},
        {"partitions_on_ticks", R"({"window": {"type": "tumbling", "size": "1s"},
             "watermark": {"interval": "300ms", "idle_timeout": "1s", "idle_mode": "exclude"}})",
         R"({"partition_field": "site", "partitions": ["north", "west"]})"},
        {"idle_generator", R"json({"window": {"type": "tumbling", "size": "1s"}, "aggregates": ["sum(value)"],
             "watermark": {"idle_timeout": "600ms", "max_future_skew": "1s"}})json",
         R"({"type": "generator", "path": null, "arrival_field": null, "count": 300, "delay": "700ms", "clock_skew": "2s",
             "pause_every": "9s", "partition_field": "key"})"},
        {"processing_time", R"({"time": "processing", "window": {"type": "sliding", "size": "2s", "slide": "700ms"}})",
         R"({"sort": true, "arrival_field": "ts"})", false},
        {"local_days", R"({"window": {"type": "tumbling", "size": "1d", "timezone": "Europe/Berlin"}})", kFormattedTime,
         false},
        {"delay_and_quiet_end", R"({"engine": {"type": "flink"}, "window": {"type": "tumbling", "size": "1s"},
             "filter": "$delay BETWEEN 0.2 AND 5", "watermark": {"skip_filtered": true}})"},
        {"delay_by_made_up_clock", R"({"window": {"type": "tumbling", "size": "1s"}, "on_end": "wait",
             "filter": "$delay < 3 AND ok", "watermark": {"skip_filtered": true, "idle_timeout": "5s"}})",
         R"({"arrival_field": null})"},
        {"awkward_text", awkwardSettings(), kAwkwardName}}),
    testing::PrintToStringParamName());

INSTANTIATE_TEST_SUITE_P(
    Cases, FlinkSql,
    testing::ValuesIn(std::vector<FlinkCase>{
        {"tumbling", R"({"window": {"type": "tumbling", "size": "2s", "offset": "-300ms"}, )" + kInvolvedFilter + "}",
         kNestedTime},
        {"sliding", R"({"window": {"type": "sliding", "size": "2s", "slide": "500ms"}})", kCsvInput},
        {"cumulating", R"({"window": {"type": "cumulating", "size": "2s", "step": "500ms", "offset": "1300ms"}})"},
        {"own_rules", R"({"engine": {"type": "flink-sql"}, "watermark": {"interval": "0s"}, "on_end": "flush",
                          "window": {"type": "cumulating", "size": "3s", "step": "1s"}})"},
        {"delay", R"({"window": {"type": "tumbling", "size": "1s"}, "filter": "$delay >= 0.2 AND abs($delay) < 5",
                      "watermark": {"skip_filtered": true}})"},
        {"uneven_sliding",
         R"({"window": {"type": "sliding", "size": "100.5s", "slide": "40s", "offset": "3s"}, "group_by": null,
             "watermark": {"max_out_of_orderness": "1m"}})",
         "{}", false},
        {"session", R"({"window": {"type": "session", "gap": "600ms"}})"},
        {"counting", R"({"window": {"type": "counting", "count": 7, "slide": 3}, "on_end": "hold"})", "{}", false},
        {"local_days", R"json({"window": {"type": "tumbling", "size": "1d", "timezone": "Europe/Berlin"},
                               "aggregates": ["first(site)", "last(site)"]})json",
         kFormattedTime, false},
        {"awkward_text", awkwardSettings(), kAwkwardName}}),
    testing::PrintToStringParamName());

} // namespace
} // namespace tidemark
