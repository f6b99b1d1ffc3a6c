#include "docs/example_checker.h"
#include "docs/manual.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <gmock/gmock.h>

#include <iostream>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

QString fenced(const QString& language, const QString& text) {
    return "```" + language + '\n' + text + "\n```\n";
}

/// What a link to each heading ends in.
QStringList anchors(const QString& markdown) {
    QStringList found;
    for (const QString& heading : captures(markdown, "^#+ (.+)$"))
        found << heading.toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-');
    return found;
}

TEST(Manual, ExamplesWork) {
    std::size_t passed = 0;
    for (const QString& page : manualPages()) {
        const QString markdown = readText(fullPath(page));
        EXPECT_EQ(codeBlocks(markdown).size() * 2, captures(markdown, "^[ >]*(```|~~~)").size()) << page.toStdString();
        const ExampleReport report = checkExamples(page, markdown);
        for (const std::string& line : report.passed)
            std::cout << "passed   " << line << '\n';
        for (const std::string& line : report.skipped)
            std::cout << "left out " << line << '\n';
        for (const std::string& line : report.failed)
            ADD_FAILURE() << line;
        passed += report.passed.size();
    }
    EXPECT_GE(passed, 10U);
}

TEST(Manual, LinksLeadSomewhere) {
    for (const QString& page : manualPages()) {
        const QFileInfo source(fullPath(page));
        for (const QString& link : captures(readText(source.filePath()), R"(\]\(([^): ]+)\))")) {
            const QString target =
                link.startsWith('#') ? source.filePath() : source.path() + '/' + link.section('#', 0, 0);
            const QString anchor = link.section('#', 1);
            EXPECT_TRUE(anchor.isEmpty() ? QFileInfo::exists(target) : anchors(readText(target)).contains(anchor))
                << page.toStdString() << " links to " << link.toStdString();
        }
    }
}

TEST(ExampleChecker, FailsStaleExamples) {
    const QString summary = fenced("sh", "tidemark-cli run scenario.json --summary-only");
    const std::vector<std::pair<QString, std::string>> cases{
        {fenced("sh", "tidemark-cli run scenario.json --gone | tail -1"), "--gone"},
        {fenced("sh", "tidemark missing.json"), "missing.json"},
        {fenced("sh", "sort events.csv"), "command not found"},
        {fenced("sh", "packaging/gone.sh"), "no script"},
        {fenced("sh", "echo 1\necho 2 # the same output"), "printed"},
        {summary + fenced("jsonl", R"({"type":"summary","records":7,…})"), "the page shows"},
        {fenced("json", R"({"type": "tcp", "port": 9000})"), "port"},
        {fenced("json", R"({"inputs": [{"path": "gone.csv"}], "window": {"size": "5s"}})"), "gone.csv"},
        {fenced("sql", "SELECT 1"), "import"},
        {fenced("bash", "echo"), "no rule"}};
    for (const auto& [markdown, complaint] : cases)
        EXPECT_THAT(checkExamples("page", markdown).failed, testing::Contains(HasSubstr(complaint)));
    EXPECT_THAT(checkExamples("page", summary + fenced("jsonl", R"({"type":"summary","records":100,…})")).failed,
                IsEmpty());
}

TEST(ExampleChecker, RunsNothingWithANetworkInput) {
    const QString scenario = R"({"inputs": [{"type": "tcp", "listen": "0"}], "window": {"size": "5s"}})";
    const ExampleReport report =
        checkExamples("page", fenced("json peer.json", scenario) + fenced("sh", "tidemark-cli run peer.json"));
    EXPECT_THAT(report.skipped, ElementsAre(HasSubstr("network peer"), HasSubstr("network peer")));
    EXPECT_THAT(report.passed, IsEmpty());
}

} // namespace
} // namespace tidemark
