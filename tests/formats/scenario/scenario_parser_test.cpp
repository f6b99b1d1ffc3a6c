#include "formats/scenario/scenario_parser.h"

#include "formats/scenario/saved_comparison.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "support/source_path.h"

#include <fstream>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Edits = std::vector<std::pair<std::string, std::string>>;

Json edited(const Edits& edits) {
    Json json = Json::parse(R"({"inputs": [{"path": "a.csv", "time_field": "ts"}], "window": {"size": "5s"},
                               "time": "processing"})");
    for (const auto& [path, text] : edits)
        EXPECT_TRUE(setSetting(json, path, text)) << path;
    return json;
}

Scenario scenarioOf(const Edits& edits) {
    return parseScenario(edited(edits), "/data").value().scenario;
}

std::string problemsOf(const Json& json) {
    const auto parsed = parseScenario(json, "/data");
    std::string text = parsed ? "valid" : "";
    for (const SettingProblem& problem : parsed ? parsed->warnings : parsed.error())
        text += "\n" + describe(problem);
    return text;
}

Json everyKey() {
    return loadScenarioFile(sourcePath("tests/formats/scenario/every_key_v1.json")).value();
}

/// Some settings shut each other out, so it takes several samples.
TEST(ScenarioParser, TheSamplesUseEveryKey) {
    std::vector<Json> samples{everyKey(),
                              loadScenarioFile(sourcePath("tests/formats/scenario/new_keys_v2.json")).value()};
    EXPECT_EQ(problemsOf(samples.back()), "valid");
    samples.push_back(Json::parse(R"({"job": "CREATE TABLE t (v INT); SELECT v FROM t",
                                      "inputs": [{"name": "t", "path": "t.log", "read_by": "names"}]})"));
    EXPECT_EQ(problemsOf(samples.back()), "valid");
    std::ifstream others(sourcePath("tests/formats/scenario/engine_keys_v1.json"));
    for (const Json& json : Json::parse(others)) {
        EXPECT_EQ(problemsOf(json), "valid");
        samples.push_back(json);
    }
    for (const Setting& setting : allSettings()) {
        bool used = false;
        for (const Json& json : samples) {
            for (std::size_t i = 0; i < inputCount(json); ++i)
                used = used || SettingScope(json, i).given(setting) != nullptr;
        }
        EXPECT_TRUE(used) << setting.key;
    }
}

TEST(ScenarioParser, ReadsTheInputsOfVersionOne) {
    const auto inputs = parseScenario(everyKey(), "/base").value().scenario.inputs;
    ASSERT_EQ(inputs.size(), 9U);
    EXPECT_EQ(inputs[7].source.network, (NetworkSettings{.brokers = {"a:9092", "b"},
                                                         .topics = {"t"},
                                                         .from = {TopicPlace::Kind::Earliest},
                                                         .tls = true,
                                                         .caFile = "/base/ca.pem",
                                                         .username = "u",
                                                         .passwordVariable = "KAFKA_PASSWORD",
                                                         .saslMechanism = SaslMechanism::ScramSha512,
                                                         .connectTimeout = 10 * kSecond}));
    EXPECT_TRUE(inputs[7].fields.usesBrokerPartitions());
    EXPECT_EQ(inputs[0],
              (InputSettings{
                  "log",
                  {.format = RecordFormat::Json, .path = "/base/data/log.json", .sort = true, .recordsPath = "items"},
                  {"ts",
                   TimeUnit::Seconds,
                   "%d/%m/%Y %H:%M",
                   "Asia/Tokyo",
                   "arrival",
                   TimeUnit::Microseconds,
                   "p",
                   {"a", "1"}}}));
    EXPECT_THAT(inputs[1].source.inlineRecords, ElementsAre(R"({"ts":1,"id":"123456789012345678901234567890"})"));
    EXPECT_EQ(inputs[2].source.generator,
              (GeneratorSettings{7, 2.5, 4, 50, fromMillis(1000), R"({"value":1})", kSecond, DelayDistribution::Uniform,
                                 0.25, 2 * kSecond, 3 * kSecond, 6, 4 * kSecond, 5 * kSecond, -6 * kSecond}));
}

TEST(ScenarioParser, ReadsThePolicyOfVersionOne) {
    const Scenario scenario = parseScenario(everyKey(), "/base").value().scenario;
    const Policy expected{TimeDomain::Event,
                          {WindowType::Sliding, 2 * kDay, kDay, -kHour, Alignment::Epoch, "Europe/Berlin"},
                          {kSecond, 2 * kSecond, 3 * kSecond, 4 * kSecond, IdleMode::Exclude, "mark"},
                          90 * kSecond,
                          {5, 6 * kSecond, *Condition::parse("count > 1", Condition::Subject::Aggregates),
                           Accumulation::Retracting, LateFiring::OnClose},
                          {*parseAggregate("sum(value)"), *parseAggregate("p99(value)")},
                          OnEnd::Hold,
                          100};
    EXPECT_EQ(scenario.policy, expected);
    EXPECT_THAT(scenario.groupBy, ElementsAre("site", "device"));
    EXPECT_EQ(scenario.filter, *Condition::parse("value > 0", Condition::Subject::Fields));
    EXPECT_EQ(scenario.maxHistory, 2000);
}

TEST(ScenarioParser, DefaultsAgreeWithTheModel) {
    const Scenario expected{
        .inputs = {{"generator",
                    {.type = InputType::Generator},
                    {.timeField = "ts", .timeUnit = TimeUnit::Milliseconds, .arrivalUnit = TimeUnit::Milliseconds}}},
        .policy = {.time = TimeDomain::Event, .window = {.size = 5 * kSecond, .slide = 5 * kSecond}}};
    EXPECT_EQ(scenarioOf({{"inputs[0]", R"({"type": "generator"})"}, {"time", "event"}}), expected);
}

TEST(ScenarioParser, DefaultsFollowOtherSettings) {
    EXPECT_EQ(scenarioOf({}).policy.window.align, Alignment::FirstEvent);
    EXPECT_EQ(scenarioOf({{"window.size", "1d"}, {"window.timezone", "UTC"}}).policy.window.align, Alignment::Epoch);
    EXPECT_EQ(scenarioOf({{"window.type", "counting"}, {"window.count", "4"}}).policy.window.countSlide, 4);
    EXPECT_EQ(scenarioOf({{"window.type", "global"}}).policy.trigger.accumulation, Accumulation::Discarding);
    EXPECT_EQ(scenarioOf({{"inputs[1]", R"({"path": "b/a.csv"})"}}).inputs[1].name, "a_2");
    EXPECT_EQ(scenarioOf({{"inputs[0].path", "-"}}).inputs[0].source.path, "-");
}

TEST(ScenarioParser, TheDefaultsAreThoseOfARealJobUnlessTheScenarioIsOfVersionOne) {
    const Edits backlog{{"time", ""},
                        {"engine.type", "flink"},
                        {"inputs[1]", R"({"type": "kafka", "brokers": ["b"], "topics": ["t"], "from": "-18h"})"}};
    const auto defaultsOf = [&](Edits edits) {
        edits.insert(edits.begin(), backlog.begin(), backlog.end());
        const Scenario scenario = scenarioOf(edits);
        const SourceSettings& kafka = scenario.inputs[1].source;
        return std::tuple(scenario.policy.time, scenario.policy.onEnd, kafka.mergesPartitions, kafka.network.isolation);
    };
    const std::tuple realJob(TimeDomain::Event, OnEnd::Wait, true, Isolation::ReadUncommitted);
    EXPECT_EQ(defaultsOf({}), realJob);
    EXPECT_EQ(defaultsOf({{"version", "2"}}), realJob);
    EXPECT_EQ(defaultsOf({{"version", "1"}}),
              std::tuple(TimeDomain::Processing, OnEnd::Flush, false, Isolation::ReadCommitted));
    EXPECT_EQ(defaultsOf({{"engine.type", ""}, {"inputs[0].time_field", ""}, {"inputs[1].from", "latest"}}),
              std::tuple(TimeDomain::Processing, OnEnd::Flush, false, Isolation::ReadCommitted));
    EXPECT_TRUE(std::get<bool>(defaultsOf({{"version", "1"}, {"inputs[1].until", "end"}})));
}

TEST(ScenarioParser, TheOtherSideOfAComparisonOfVersionOneKeepsItsDefaults) {
    const Scenario old = scenarioOf({{"version", "1"}, {"time", "event"}, {"compare_with", R"({"time": ""})"}});
    EXPECT_EQ(savedComparisonOf(old).value().value().policy.time, TimeDomain::Processing);
}

TEST(ScenarioParser, WarnsOfSettingsWithoutEffect) {
    EXPECT_EQ(problemsOf(edited({})), "valid");
    const Edits idle{
        {"watermark.interval", "1s"}, {"window.gap", "1s"}, {"window.offset", "1s"}, {"window.slide", "3"}};
    EXPECT_EQ(problemsOf(edited(idle)), "valid\n"
                                        "window.slide: has no effect unless window.type is counting\n"
                                        "window.gap: has no effect unless window.type is session\n"
                                        "window.offset: has no effect unless window.align is not first_event\n"
                                        "watermark.interval: has no effect unless time is event");
    EXPECT_EQ(scenarioOf(idle), scenarioOf({}));
}

TEST(ScenarioParser, ErrorsNameTheKeyAndTheMend) {
    const std::vector<std::pair<Edits, std::string>> cases{
        {{{"window", R"({"szie": "5s"})"}}, R"(window.szie: unknown key; did you mean "size"?)"},
        {{{"window", R"({"allowed_lateness": "5s"})"}}, R"(did you mean "allowed_lateness"?)"},
        {{{"window", "5"}}, "window: must be an object"},
        {{{"window.type", "tumblng"}}, R"(did you mean "tumbling"?)"},
        {{{"window.size", ""}}, "window.size: is missing"},
        {{{"window.size", "0s"}}, "window.size: must be more than 0"},
        {{{"window.gap", "soon"}}, "window.gap: "},
        {{{"allowed_lateness", "-1s"}}, "allowed_lateness: must not be negative"},
        {{{"window.timezone", "Europe/Berlin"}}, "window.size: must be whole days"},
        {{{"window.timezone", "Mars/Olympus"}}, "is not a known time zone"},
        {{{"window.type", "sliding"}, {"window.slide", "49us"}}, "use at least 50us"},
        {{{"window.type", "counting"}, {"window.count", "2.5"}}, "is not a whole number"},
        {{{"time", "event"}, {"inputs[0].time_field", ""}}, "inputs[0].time_field: is missing"},
        {{{"inputs[0].sort", "true"}, {"inputs[0].time_field", ""}}, "inputs[0].sort: needs an arrival_field"},
        {{{"inputs[0].name", "x"}, {"inputs[1]", R"({"name": "x", "path": "b"})"}}, "inputs[1].name: another input"},
        {{{"inputs[0]", ""}}, "inputs: must list"},
        {{{"inputs[0]", "3"}}, "inputs[0]: must be an object"},
        {{{"aggregates", "total(v)"}}, "is not an aggregate"},
        {{{"filter", "a >"}}, "filter: "},
        {{{"version", "3"}}, "install a newer one"},
    };
    for (const auto& [edits, message] : cases) {
        EXPECT_FALSE(parseScenario(edited(edits), "")) << message;
        EXPECT_THAT(problemsOf(edited(edits)), HasSubstr(message));
    }
    EXPECT_THAT(problemsOf(Json::array()), HasSubstr("a scenario is a JSON object"));
    EXPECT_THAT(problemsOf(Json{{"window.size", "5s"}}), HasSubstr("must be nested"));
}

TEST(ScenarioParser, AnyValueAnywhereIsJudgedWithoutThrowing) {
    const Json sample = everyKey();
    const Json leaves = sample.flatten();
    for (auto leaf = leaves.begin(); leaf != leaves.end(); ++leaf) {
        const Json::json_pointer pointer(leaf.key());
        for (const auto& place : {pointer, pointer.parent_pointer()}) {
            Json json = sample;
            json[place] = Json::parse("[[null]]");
            const bool isInsideRecord = place.to_string().find("/records/0/") != std::string::npos ||
                                        place.to_string().ends_with("/template/value");
            EXPECT_EQ(parseScenario(json, "").has_value(), isInsideRecord) << place.to_string();
        }
    }
}

TEST(SetSetting, TypesTextByKind) {
    const Json json = edited({{"window.slide", "3"},
                              {"inputs[0].name", "12"},
                              {"inputs[0].sort", "true"},
                              {"aggregates", "sum(a,b), count"},
                              {"group_by", R"(["a,b"])"}});
    EXPECT_EQ(json["window"]["slide"], 3);
    EXPECT_EQ(json["inputs"][0]["name"], "12");
    EXPECT_EQ(json["inputs"][0]["sort"], true);
    EXPECT_EQ(json["aggregates"], Json::array({"sum(a,b)", "count"}));
    EXPECT_EQ(json["group_by"], Json::array({"a,b"}));
}

TEST(SetSetting, EmptyTextRemovesTheKeyAndItsEmptyGroup) {
    EXPECT_EQ(edited({{"trigger.count", "3"}, {"trigger.count", ""}}), edited({}));
    EXPECT_THAT(scenarioOf({{"group_by", "a"}, {"group_by", ""}}).groupBy, IsEmpty());
}

TEST(SetSetting, RefusesUnknownPaths) {
    Json json = edited({});
    EXPECT_THAT(setSetting(json, "watermark.intervall", "1s").error().message, HasSubstr("\"interval\""));
    EXPECT_THAT(setSetting(json, "time_field", "ts").error().message, HasSubstr("inputs[0].time_field"));
    EXPECT_THAT(setSetting(json, "inputs[4].path", "a").error().message, HasSubstr("has 1 input"));
    EXPECT_THAT(setSetting(json, "inputs[x].path", "a").error().message, HasSubstr("like inputs[0].path"));
    EXPECT_EQ(json, edited({}));
}

} // namespace
} // namespace tidemark
