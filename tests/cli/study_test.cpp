#include "cli/cli_process.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

using testing::HasSubstr;

class Study : public testing::Test {
protected:
    Study() {
        m_folder.write("e.csv", "ts;at;v\n1000;1000;1\n7250;7300;2\n2000;8000;4,5\n");
        for (const auto& [name, lateness] : {std::pair("a.json", "0s"), std::pair("b.json", "5s")})
            m_folder.write(
                name,
                R"json({"inputs": [{"path": "e.csv", "time_field": "ts", "arrival_field": "at", "time_unit": "ms"}],
                "time": "event", "window": {"size": "5s"}, "aggregates": ["sum(v)"], "allowed_lateness": ")json" +
                    std::string(lateness) + "\"}");
    }

    CliOutcome cli(std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {"--times", "ms"});
        return runCli(arguments, m_folder.path());
    }

    TemporaryFolder m_folder;
};

TEST_F(Study, ExplainsADrop) {
    auto line = nlohmann::json::parse(cli({"explain", "a.json", "--seq", "3"}).out);
    EXPECT_THAT(line["text"], HasSubstr("event #2 moved the watermark past 00:00:05"));
    line.erase("text");
    EXPECT_EQ(line, nlohmann::json::parse(R"json({"type": "explanation", "seq": 3, "fate": "dropped", "closed_by": 2,
        "keep_with": {"allowed_lateness": "2.251s", "max_out_of_orderness": "2.251s"},
        "windows": [{"start": 0, "end": 5000, "refused": true, "lost": 1, "emitted": {"count": 1, "values": {"sum(v)": 1}},
                     "true": {"count": 2, "values": {"sum(v)": 5.5}}}]})json"));
    EXPECT_EQ(cli({"explain", "a.json", "--seq", "4"}).status, 2);
}

TEST_F(Study, ExplainsAnOpenWindow) {
    EXPECT_THAT(cli({"explain", "a.json", "--at-seq", "2"}).out,
                HasSubstr("It fires when the watermark reaches 00:00:10.000"));
}

TEST_F(Study, DoctorsFixIsForSet) {
    EXPECT_THAT(cli({"doctor", "a.json"}).out, HasSubstr(R"("fix":{"allowed_lateness":"3s"})"));
    EXPECT_EQ(cli({"doctor", "a.json", "--set", "allowed_lateness=3s"}).out, "");
}

TEST_F(Study, MendWritesAScenarioThatPassesTheCheck) {
    EXPECT_EQ(cli({"doctor", "a.json", "--check"}).status, 3);
    EXPECT_THAT(cli({"mend", "a.json", "--write", "mended.json"}).out, HasSubstr(R"("set":{"allowed_lateness":"3s"})"));
    EXPECT_EQ(cli({"doctor", "mended.json", "--check"}).status, 0);
    m_folder.write("data.csv", "ts\n1\n");
    EXPECT_THAT(cli({"mend", "a.json", "--write", "data.csv"}).err, HasSubstr("is not a scenario"));
    EXPECT_EQ(m_folder.read("data.csv"), "ts\n1\n");
}

TEST_F(Study, AdvisesExactlyOnePolicy) {
    const std::string out = cli({"advise", "a.json", "--max-dropped", "0%", "--max-revised", "0%"}).out;
    EXPECT_THAT(
        out,
        HasSubstr(
            R"("max_out_of_orderness":"2.251s","allowed_lateness":"0s","dropped":0,"partial":0,"recommended":true)"));
    EXPECT_EQ(out.find(R"("recommended":true)"), out.rfind(R"("recommended":true)"));
    EXPECT_EQ(cli({"advise", "a.json", "--max-dropped", "5"}).status, 2);
}

TEST_F(Study, ComparesAndListsErrors) {
    const std::string out = cli({"compare", "a.json", "b.json"}).out;
    EXPECT_THAT(out, testing::StartsWith(R"({"type":"event","seq":3,"a":"dropped","b":"late",)"));
    EXPECT_THAT(
        out,
        HasSubstr(R"("events_changed":1,"windows_changed":1,"first_results_later":"0s","last_results_later":"350ms")"));
    EXPECT_THAT(cli({"errors", "a.json", "--format", "table"}).out,
                HasSubstr("it emitted 1, and the true value is 5.5"));
}

TEST_F(Study, AnExtractStandsAlone) {
    m_folder.write("small.json", cli({"extract", "a.json", "--seq", "3"}).out);
    std::filesystem::remove(m_folder.path("e.csv"));
    EXPECT_THAT(cli({"explain", "small.json", "--seq", "3"}).out,
                HasSubstr(R"j("true":{"count":2,"values":{"sum(v)":5.5}})j"));
}

} // namespace
} // namespace tidemark
