#include "cli/cli_process.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

TEST(ExportCommand, PrintsThePolicyAndWarnsOfWhatDiffers) {
    const TemporaryFolder folder;
    folder.write("e.jsonl", "{\"ts\": 1767268800000}\n");
    folder.write("s.json", R"({"inputs": [{"path": "e.jsonl", "time_field": "ts"}], "time": "event",
                               "window": {"type": "tumbling", "size": "5s"}})");
    const CliOutcome job = runCli({"export", "s.json", "--to", "flink", "--parallelism", "3", "--set",
                                   "allowed_lateness=2s", "--set", "limits.max_open_windows=9000"},
                                  folder.path());
    EXPECT_EQ(job.status, 0);
    EXPECT_EQ(job.err, "warning: limits.max_open_windows does not carry over\n");
    for (const char* part :
         {"PARALLELISM = 3;", "ALLOWED_LATENESS = 2000L;", "// - limits.max_open_windows", "path = \"/"})
        EXPECT_THAT(job.out, testing::HasSubstr(part));

    EXPECT_EQ(runCli({"export", "s.json"}, folder.path()).status, 2);
    EXPECT_EQ(runCli({"export", "s.json", "--to", "storm"}, folder.path()).status, 2);
    EXPECT_EQ(runCli({"export", "s.json", "--to", "flink", "--parallelism", "0"}, folder.path()).status, 2);
    EXPECT_EQ(runCli({"export", "none.json", "--to", "flink"}, folder.path()).status, 1);
}

} // namespace
} // namespace tidemark
