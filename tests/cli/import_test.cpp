#include "cli/cli_process.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

TEST(ImportCommand, PrintsAScenarioThatRunsElsewhereOrSaysWhyNot) {
    const TemporaryFolder home;
    const TemporaryFolder elsewhere;
    home.write("e.jsonl", "{\"v\": 1}\n{\"v\": 2}\n");
    home.write("a.yaml", "input: {type: file, path: e.jsonl}\nbuffer: {type: session_window, gap: 1s}\nextra: 1\n");
    const CliOutcome imported = runCli({"import", "a.yaml"}, home.path());
    EXPECT_EQ(imported.status, 0);
    EXPECT_EQ(imported.err, "warning: line 3: extra does not carry over\n");
    elsewhere.write("s.json", imported.out);
    EXPECT_THAT(runCli({"run", "s.json"}, elsewhere.path()).out, testing::HasSubstr(R"("count":2)"));

    EXPECT_EQ(runCli({"import", "a.yaml"}, elsewhere.path()).status, 1);
    EXPECT_EQ(runCli({"import", home.path()}).status, 1);

    CliProcess piped({"import", "-"});
    piped.write("SELECT a FROM s\nGROUP BY TumblingWindow('soon')");
    const CliOutcome refused = piped.finish();
    EXPECT_EQ(refused.status, 2);
    EXPECT_EQ(refused.out, "");
    EXPECT_THAT(refused.err, testing::StartsWith(R"(error: standard input: line 2: TumblingWindow: "soon" is not)"));
}

} // namespace
} // namespace tidemark
