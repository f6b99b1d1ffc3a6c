#include "cli/cli_process.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::HasSubstr;

class Run : public testing::Test {
protected:
    Run() { m_folder.write("e.csv", "ts,key,v\n1000,a,1\n7000,a,2\n2000,=1+1,4\nsoon,a,8\n"); }

    CliOutcome run(std::vector<std::string> more) const {
        more.insert(more.begin(), {"run", "e.csv", "--time-field", "ts", "--set", "inputs[0].time_unit=ms"});
        return runCli(more, m_folder.path());
    }

    TemporaryFolder m_folder;
};

TEST_F(Run, PrintsEveryKindOfRecord) {
    const CliOutcome outcome = run({"--tumbling", "5s", "--agg", "sum(v)", "--times", "ms", "--members"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out,
                testing::StartsWith(
                    R"json({"type":"fired","at":7000,"key":{},"start":0,"end":5000,"timing":"on_time",)json"
                    R"json("cause":"watermark","pane":0,"watermark":7000,"count":1,"first":1000,"last":1000,)json"
                    R"json("values":{"sum(v)":1},"members":[1]})json"));
    EXPECT_THAT(outcome.out,
                HasSubstr(R"({"type":"dropped","at":7000,"seq":3,"key":{},"time":2000,"watermark":7000,)"));
    EXPECT_THAT(outcome.out, HasSubstr(R"({"type":"rejected","at":7000,"seq":4,"input":"events","line":5,)"));
    EXPECT_THAT(outcome.out,
                HasSubstr(R"({"type":"summary","records":4,"on_time":2,"late":0,"partial":0,"dropped":1,)"));
    EXPECT_THAT(outcome.err, HasSubstr("1 of 4 records rejected"));
}

TEST_F(Run, LatenessKeepsTheDrop) {
    EXPECT_THAT(run({"--tumbling", "5s", "--lateness", "3s", "--summary-only"}).out,
                testing::StartsWith(R"({"type":"summary","records":4,"on_time":2,"late":1,"partial":0,"dropped":0,)"));
}

TEST_F(Run, WritesNoFormulaIntoCsv) {
    const std::string csv = run({"--tumbling", "5s", "--group-by", "key", "--format", "csv"}).out;
    EXPECT_THAT(csv, testing::StartsWith("type,at,key,start,end,"));
    EXPECT_THAT(csv, HasSubstr("dropped,1970-01-01T00:00:07.000Z,'=1+1,"));
}

TEST_F(Run, ExitStatusTellsUsageFromFailure) {
    EXPECT_EQ(run({}).status, 2);
    const CliOutcome misspelt = run({"--tumbling", "5s", "--set", "alowed_lateness=1s"});
    EXPECT_EQ(misspelt.status, 2);
    EXPECT_THAT(misspelt.err, HasSubstr("allowed_lateness"));
    EXPECT_EQ(runCli({"run", "missing.json"}, m_folder.path()).status, 1);
    const CliOutcome hopeless = runCli({"run", "e.csv", "--time-field", "key", "--tumbling", "5s"}, m_folder.path());
    EXPECT_EQ(hopeless.status, 1);
    EXPECT_THAT(hopeless.err, HasSubstr("every record was rejected"));
}

TEST_F(Run, UnderFlinkSaysThatAPartitionFieldIsLeftUnused) {
    m_folder.write("p.csv", "ts,partition\n1773478801,0\n1773478802,1\n");
    std::vector<std::string> arguments{"run", "p.csv", "--time-field", "ts", "--tumbling", "5s", "--engine", "flink"};
    EXPECT_THAT(runCli(arguments, m_folder.path()).err, HasSubstr(R"(set partition_field to "partition")"));
    arguments.insert(arguments.end(), {"--partition-field", "partition"});
    const CliOutcome named = runCli(arguments, m_folder.path());
    EXPECT_EQ(named.status, 0);
    EXPECT_THAT(named.err, testing::Not(HasSubstr("partition")));
}

TEST_F(Run, LeavesDearRecordsOutWhenTerminatedAndHasNoLimitOnResults) {
    m_folder.write("dear.json", R"({"inputs": [{"type": "generator", "rate": 0.001, "count": 100000}],
        "window": {"type": "sliding", "size": "1h", "slide": "100ms"}, "limits": {"max_results": 10}})");
    CliProcess cli({"run", "dear.json"}, m_folder.path());
    ASSERT_TRUE(cli.waitForReadyRead());
    cli.terminate();
    const CliOutcome outcome = cli.finish();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("interrupted at record"));
    const CliOutcome doctor = runCli({"doctor", "dear.json"}, m_folder.path());
    EXPECT_EQ(doctor.status, 1);
    EXPECT_THAT(doctor.err, HasSubstr("raise limits.max_results"));
}

TEST_F(Run, PrintsTheSummaryWhenTerminated) {
    m_folder.write("endless.json", R"({"inputs": [{"type": "generator", "count": 0}], "window": {"size": "1h"}})");
    CliProcess cli({"run", "endless.json"}, m_folder.path());
    ASSERT_TRUE(cli.waitForReadyRead());
    cli.terminate();
    const CliOutcome outcome = cli.finish();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr(R"({"type":"summary")"));
}

} // namespace
} // namespace tidemark
