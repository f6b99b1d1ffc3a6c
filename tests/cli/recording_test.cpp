#include "cli/cli_process.h"
#include "formats/recording/frames.h"
#include "support/loopback_client.h"
#include "support/source_path.h"
#include "support/temporary_folder.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <thread>

namespace tidemark {
namespace {

using testing::HasSubstr;

class Recording : public testing::Test {
protected:
    Recording() {
        m_folder.write("tcp.json",
                       R"({"inputs": [{"type": "tcp", "listen": "0", "time_field": "ts", "time_unit": "ms"}],
            "time": "event", "group_by": ["key"], "window": {"size": "10s"}})");
    }

    CliOutcome cli(const std::vector<std::string>& arguments) const { return runCli(arguments, m_folder.path()); }

    TemporaryFolder m_folder;
};

TEST_F(Recording, AFloodIsAllAccountedForAndReplaysAlike) {
    CliProcess live({"run", "tcp.json", "--record", "r", "--only", "results"}, m_folder.path());
    const std::string address = live.firstMessage();
    std::atomic<int> sending = 4;
    std::vector<std::jthread> senders;
    for (int sender = 0; sender < 4; ++sender) {
        senders.emplace_back([&, sender] {
            std::string lines;
            for (int index = 1; index <= 125'000; ++index) {
                const std::string line = fmt::format(R"({{"ts":{},"key":"k{}"}})", index, sender);
                lines += index % 1000 == 0 ? line.substr(0, 9) : line;
                lines += index == 125'000 ? "" : "\n";
            }
            const LoopbackClient client(address);
            client.send(lines);
            client.finish();
            --sending;
        });
    }
    while (sending > 0)
        live.waitForReadyRead(10);
    live.terminate();
    const CliOutcome outcome = live.finish();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr(R"("records":500000,)"));
    EXPECT_THAT(outcome.out, HasSubstr(R"("rejected":500,)"));
    EXPECT_EQ(cli({"run", "r", "--only", "results"}).out, outcome.out);
    EXPECT_THAT(cli({"run", "r", "--lateness", "1h", "--summary-only"}).out, HasSubstr(R"("dropped":0,)"));
}

TEST_F(Recording, OpensAfterAKill) {
    CliProcess live({"run", "tcp.json", "--record", "r"}, m_folder.path());
    LoopbackClient(live.firstMessage()).send("{\"ts\":1}\n{\"ts\":2}\n{\"ts\":20000}\n");
    ASSERT_TRUE(live.bytesAvailable() > 0 || live.waitForReadyRead());
    live.kill();
    live.finish();
    const CliOutcome replay = cli({"run", "r"});
    EXPECT_EQ(replay.status, 0);
    EXPECT_THAT(replay.out, HasSubstr(R"("records":3,)"));
}

TEST_F(Recording, KeepsEveryWholeRecordWhereverItIsCutOrDamaged) {
    m_folder.write("e.csv", "ts;v\n1;1,5\n2;2,5\n3;\"last\"\n");
    cli({"run", "e.csv", "--time-field", "ts", "--tumbling", "1m", "--agg", "sum(v)", "--record", "r"});
    std::string bytes = m_folder.read("r");
    const std::size_t last = bytes.find("last");
    m_folder.write("cut", bytes.substr(0, last));
    const CliOutcome cut = cli({"run", "cut"});
    EXPECT_EQ(cut.status, 0);
    EXPECT_THAT(cut.out, HasSubstr(R"j("values":{"sum(v)":4})j"));
    EXPECT_THAT(cut.err, HasSubstr("cut short"));
    bytes[last] = 'L';
    m_folder.write("damaged", bytes);
    const CliOutcome damaged = cli({"run", "damaged"});
    EXPECT_EQ(damaged.status, 1);
    EXPECT_EQ(damaged.out, cut.out);
    EXPECT_THAT(damaged.err, HasSubstr("damaged at byte"));
}

TEST_F(Recording, AGeneratorOnProcessingTimeReplaysAlike) {
    m_folder.write("g.json", R"({"inputs": [{"type": "generator", "count": 50}], "window": {"size": "5s"}})");
    const CliOutcome first = cli({"run", "g.json", "--record", "r"});
    EXPECT_THAT(first.out, HasSubstr(R"("cause":"clock")"));
    EXPECT_EQ(cli({"run", "r"}).out, first.out);
}

TEST_F(Recording, RefusesWhatItCannotDo) {
    EXPECT_THAT(cli({"run", "tcp.json", "--record", "/dev/full"}).err, HasSubstr("No space left"));
    EXPECT_EQ(cli({"run", "tcp.json", "--record", "tcp.json"}).status, 1);
    EXPECT_THAT(m_folder.read("tcp.json"), HasSubstr("inputs"));
    m_folder.write("newer", "TIDEMARK-RECORDING 99\n");
    EXPECT_THAT(cli({"run", "newer"}).err, HasSubstr("install a newer one"));
}

TEST_F(Recording, LeavesAFileAloneUntilTheInputsHaveStartedAndThenKeepsIt) {
    m_folder.write("r.tidemark", "yesterday");
    m_folder.write("typo.json", R"({"inputs": [{"path": "evnets.csv"}], "window": {"size": "1s"}})");
    EXPECT_EQ(cli({"run", "typo.json", "--record", "r.tidemark"}).status, 1);
    EXPECT_EQ(m_folder.read("r.tidemark"), "yesterday");

    m_folder.write("evnets.csv", "v\n1\n");
    EXPECT_THAT(cli({"run", "typo.json", "--record", "r.tidemark"}).err, HasSubstr("r.1.tidemark"));
    EXPECT_THAT(cli({"run", "typo.json", "--record", "r.tidemark"}).err, HasSubstr("r.2.tidemark"));
    EXPECT_EQ(m_folder.read("r.1.tidemark"), "yesterday");
    EXPECT_THAT(cli({"run", "r.2.tidemark"}).out, HasSubstr(R"("records":1,)"));
}

TEST_F(Recording, RefusesAFileThatAnotherRunIsWriting) {
    CliProcess live({"run", "tcp.json", "--record", "r"}, m_folder.path());
    LoopbackClient(live.firstMessage()).send("{\"ts\":1}\n{\"ts\":20000}\n");
    ASSERT_TRUE(live.bytesAvailable() > 0 || live.waitForReadyRead());
    const CliOutcome second = cli({"run", "tcp.json", "--record", "r"});
    EXPECT_EQ(second.status, 1);
    EXPECT_THAT(second.err, HasSubstr("another run is recording to it"));
    live.terminate();
    live.finish();
    EXPECT_THAT(cli({"run", "r"}).out, HasSubstr(R"("records":2,)"));
}

TEST_F(Recording, RefusesTheFileOnStandardInput) {
    const QString events = QString::fromStdString(m_folder.write("f", "{}\n"));
    QProcess run;
    run.setStandardInputFile(events);
    run.start(QString::fromStdString(programPath("tidemark-cli")),
              {"run", "-", "--tumbling", "1s", "--record", events});
    run.waitForFinished();
    EXPECT_EQ(run.exitCode(), 1);
    EXPECT_EQ(m_folder.read("f"), "{}\n");
}

TEST_F(Recording, VersionTwoReplaysPastAFrameOfAnUnknownKind) {
    std::ostringstream expected;
    expected << std::ifstream(sourcePath("tests/cli/samples/recording-v2.jsonl")).rdbuf();
    std::ostringstream sample;
    sample << std::ifstream(sourcePath("tests/cli/samples/recording-v2.tidemark")).rdbuf();
    std::string bytes = sample.str();
    appendFrame(bytes, FrameKind{'?'}, "of a later Tidemark");
    m_folder.write("r", bytes);
    const CliOutcome replay = cli({"run", "r"});
    EXPECT_EQ(replay.status, 0);
    EXPECT_EQ(replay.out, expected.str());
    EXPECT_THAT(cli({"doctor", "r"}).out, HasSubstr(R"("code":"input_down")"));
}

TEST_F(Recording, VersionThreeKeepsEachColumnsHabitsAndEachRecordsParent) {
    std::ostringstream expected;
    expected << std::ifstream(sourcePath("tests/cli/samples/recording-v3.jsonl")).rdbuf();
    EXPECT_EQ(cli({"run", sourcePath("tests/cli/samples/recording-v3.tidemark")}).out, expected.str());
}

TEST_F(Recording, StandardInputRunsByTheWallClock) {
    CliProcess live({"run", "-", "--tumbling", "10ms", "--record", "r"}, m_folder.path());
    live.write("{\"a\":1}\n");
    ASSERT_TRUE(live.waitForReadyRead());
    const CliOutcome outcome = live.finish();
    EXPECT_THAT(outcome.out, HasSubstr(R"("cause":"clock")"));
    EXPECT_EQ(cli({"run", "r"}).out, outcome.out);
}

TEST_F(Recording, VersionOneStillReplays) {
    std::ostringstream expected;
    expected << std::ifstream(sourcePath("tests/cli/samples/recording-v1.jsonl")).rdbuf();
    const std::string recording = sourcePath("tests/cli/samples/recording-v1.tidemark");
    EXPECT_EQ(cli({"run", recording}).out, expected.str());
    m_folder.write("one.json", fmt::format(R"({{"window": {{"size": "1d"}},
        "inputs": [{{"type": "recording", "name": "table", "path": "{}"}}]}})",
                                           recording));
    EXPECT_THAT(cli({"run", "one.json"}).out, HasSubstr(R"("records":3,)"));
    EXPECT_THAT(cli({"run", "one.json", "--set", "inputs[0].name=x"}).err, HasSubstr("set name to table or lines"));
}

} // namespace
} // namespace tidemark
