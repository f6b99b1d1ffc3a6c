#include "docs/example_checker.h"
#include "docs/example_shell.h"
#include "docs/manual.h"

#include <gmock/gmock.h>

#include <set>

namespace tidemark {
namespace {

/// The page's source, with plain hyphens.
QString manPage(const QString& program) {
    return readText(fullPath("packaging/man/" + program + ".1")).replace("\\-", "-");
}

std::set<std::string> distinct(const QStringList& words) {
    std::set<std::string> found;
    for (const QString& word : words)
        found.insert(word.toStdString());
    return found;
}

std::set<std::string> longOptions(const QString& text) {
    return distinct(captures(text, "(--[a-z][a-z-]*)"));
}

TEST(ManPages, HaveTheOptionsOfTheWindow) {
    EXPECT_EQ(longOptions(manPage("tidemark")), longOptions(ExampleShell().run("tidemark --help").out));
}

TEST(ManPages, HaveTheCommandsAndOptionsOfTheCommandLine) {
    const ExampleShell shell;
    QString help = shell.run("tidemark-cli --help").out;
    const QStringList commands =
        captures(help.section("Subcommands:", 1, -1, QString::SectionCaseInsensitiveSeps), R"(^  ([a-z-]+)\s)");
    for (const QString& command : commands)
        help += shell.run("tidemark-cli " + command + " --help").out;
    const QString page = manPage("tidemark-cli");
    ASSERT_FALSE(commands.empty());
    EXPECT_EQ(distinct(captures(page, "^\\.SS (.+)$")), distinct(commands));
    EXPECT_EQ(longOptions(page), longOptions(help));
}

TEST(ManPages, HaveExamplesThatWork) {
    for (const QString program : {"tidemark", "tidemark-cli"}) {
        const ExampleReport report = checkExamples(
            program + ".1", manPage(program).replace("\n.EX\n", "\n```sh\n").replace("\n.EE\n", "\n```\n"));
        EXPECT_THAT(report.failed, testing::IsEmpty());
        EXPECT_THAT(report.passed, testing::Not(testing::IsEmpty()));
    }
}

} // namespace
} // namespace tidemark
