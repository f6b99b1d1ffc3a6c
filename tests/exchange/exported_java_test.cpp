// Compiles the Java that exports write, if TIDEMARK_ENGINE_JARS names the folder that fetch-jars.sh fills.
#include "exchange/pasted_job.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

/// Between them, these and the engine's own cases reach every part of the programs.
std::vector<JobCase> casesToCompile(ExportTarget target) {
    std::vector<JobCase> cases = jobCasesFor(target);
    cases.push_back({"processing_time", {{"time", "processing"}, {"filter", "abs($delay) / 2 < 9 OR till > 'm'"}}});
    cases.push_back({"guard_and_ticks",
                     {{"engine.type", "tidemark"}, {"watermark.max_future_skew", "1s"}, {"watermark.interval", "1s"}}});
    cases.push_back({"awkward_text",
                     {{"inputs[0].name", kAwkwardText},
                      {"filter", "till = 'a\"\\u000a */' AND lower(till) LIKE '\\u000a\n'"},
                      {"inputs[0].time_format", "%Y\"\\u000a%m%d"}}});
    cases.push_back({"triggers",
                     {{"engine.type", "tidemark"},
                      {"window", R"({"type": "sliding", "size": "1s", "slide": "2s", "align": "first_event"})"},
                      {"aggregates", "sum(id)"},
                      {"trigger.when", "count > 2"}},
                     "whole"});
    return cases;
}

class ExportedJava : public testing::TestWithParam<ExportTarget> {};

TEST_P(ExportedJava, Compiles) {
    if (environmentValue("TIDEMARK_ENGINE_JARS").empty())
        GTEST_SKIP() << "set TIDEMARK_ENGINE_JARS to what tests/exchange/fetch-jars.sh prints";
    const TemporaryFolder folder;
    const Json topic{{"type", "kafka"}, {"brokers", {"127.0.0.1"}}, {"topics", {"orders"}}, {"username", "ann"}};
    const Json file{{"path", folder.write("orders.csv", "key,ms,iso\na,1767268800000,2026-01-01T12:00:00Z\n")}};
    std::vector<std::string> classes;
    for (JobCase each : casesToCompile(GetParam())) {
        const auto save = [&](const std::string& prefix, const Json& input) {
            classes.push_back(saveJavaClass(folder, prefix + each.name,
                                            programFor(each, GetParam(), scenarioFor(each, GetParam(), input))));
        };
        save("pasted_", topic);
        each.traits = "whole";
        save("whole_", GetParam() == ExportTarget::Flink ? file : topic);
    }
    compileJava(folder, GetParam());
    for (const std::string& name : classes)
        EXPECT_TRUE(std::filesystem::exists(folder.path(name + ".class"))) << name;
}

INSTANTIATE_TEST_SUITE_P(For, ExportedJava, testing::Values(ExportTarget::Flink, ExportTarget::KafkaStreams),
                         [](const auto& test) { return test.param == ExportTarget::Flink ? "Flink" : "KafkaStreams"; });

} // namespace
} // namespace tidemark
