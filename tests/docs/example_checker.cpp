#include "docs/example_checker.h"

#include "docs/example_shell.h"
#include "docs/manual.h"
#include "formats/scenario/scenario_parser.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <nlohmann/json.hpp>

#include <csignal>

namespace tidemark {
namespace {

struct SkipRule {
    const char* pattern;
    const char* reason;
};

constexpr std::array kSkippedCommands{
    SkipRule{R"(^(\w+=\S+ )*(packaging/|\.ci/|tests/|docs/|build/tests/|(cmake|cpack|ctest|git|cd) ))",
             "it fetches, builds or tests the project"},
    SkipRule{R"(^(sudo |apt |micromamba ))", "it installs software"},
    SkipRule{R"(^javac? |FLINK_LIB)", "it needs Flink, which has a test of its own"},
};

/// The status of a program whose reader, such as `head`, has seen enough.
constexpr int kPipeClosed = 128 + SIGPIPE;

/// In `shown`, `…` stands for any text.
bool showsOutput(const QString& shown, const QString& real) {
    QStringList parts;
    for (const QString& part : shown.split(QRegularExpression(R"(\s*…\s*)")))
        parts << QRegularExpression::escape(part);
    return matches(real, "(?s)\\A" + parts.join(".*") + "\\z");
}

bool isEndless(const InputSettings& input) {
    return input.source.follow || (input.source.type == InputType::Generator && input.source.generator.count == 0);
}

class PageChecker {
public:
    explicit PageChecker(QString page) : m_page(std::move(page)) {}

    ExampleReport check(const QString& markdown) {
        QString previousLanguage;
        for (const CodeBlock& block : codeBlocks(markdown)) {
            m_line = block.line;
            checkBlock(block, previousLanguage == "sh");
            previousLanguage = block.language;
        }
        return m_report;
    }

private:
    void checkBlock(const CodeBlock& block, bool followsCommands) {
        if (!block.fileName.isEmpty())
            m_shell.write(block.fileName, block.text);
        const QString& language = block.language;
        if (language == "sh")
            checkCommands(block.text);
        else if (m_page == "docs/embedding.md" && matches(language, "^(cmake|cpp|text)$"))
            skip(language, "embed_install builds and runs it");
        else if (followsCommands && block.fileName.isEmpty() && matches(language, "^(text|jsonl|csv|java)$"))
            checkOutput(block.text);
        else if (language == "json")
            checkJson(block.text);
        else if (language == "sql" && !block.fileName.isEmpty())
            expectSuccess("tidemark-cli plan " + block.fileName);
        else if (language == "yaml" || language == "sql")
            checkImport(block.text);
        else if (language == "csv" || language == "jsonl")
            checkData(block.text);
        else
            fail("no rule covers this block of \"" + language + "\"");
    }

    void checkCommands(QString text) {
        m_printed = ShellOutcome{};
        QString previousOutput;
        for (const QString& command : text.remove("\\\n").split('\n', Qt::SkipEmptyParts)) {
            if (skips(command)) {
                m_printed.reset();
                continue;
            }
            const ShellOutcome outcome = expectSuccess(command);
            if (command.endsWith("# the same output") && outcome.out != previousOutput)
                fail(command + " printed\n" + outcome.out + "after\n" + previousOutput);
            previousOutput = outcome.out;
            if (m_printed) {
                m_printed->out += outcome.out;
                m_printed->err += outcome.err;
            }
        }
    }

    bool skips(const QString& command) {
        for (const QString& script : captures(command, R"(^((?:packaging|\.ci|tests|docs)/\S+))")) {
            if (!QFileInfo(fullPath(script)).isExecutable())
                fail("there is no script " + script);
        }
        const auto* rule = std::ranges::find_if(kSkippedCommands,
                                                [&](const SkipRule& each) { return matches(command, each.pattern); });
        if (rule != kSkippedCommands.end())
            skip(command, rule->reason);
        else if (m_shell.mayReachOut(command))
            skip(command, "it needs a network peer");
        else
            return false;
        return true;
    }

    void checkOutput(const QString& shown) {
        if (!m_printed)
            skip("output", "its commands were skipped");
        else if (showsOutput(shown, m_printed->out) || showsOutput(shown, m_printed->err + m_printed->out))
            pass("output");
        else
            fail("the page shows\n" + shown + "but the commands print\n" + m_printed->err + m_printed->out);
    }

    void checkJson(const QString& text) {
        const Expected<Json> json = parseJson(text.toStdString());
        if (json && json->contains("lesson")) {
            skip("lesson", "the lessons' tests check it");
        } else if (matches(text, R"(\A(\{"type":.*\}\n)+\z)")) {
            for (const QString& input : text.split('\n', Qt::SkipEmptyParts))
                checkScenario(R"({"window": {"size": "5s"}, "inputs": [)" + input + "]}");
        } else {
            checkScenario(text);
        }
    }

    void checkScenario(const QString& text) {
        const Expected<Json> json = parseJson(text.toStdString());
        if (!json)
            return fail(QString::fromStdString(json.error().message));
        const auto parsed = parseScenario(*json, {});
        if (!parsed || !parsed->warnings.empty())
            return fail(QString::fromStdString(describe((parsed ? parsed->warnings : parsed.error()).front())));
        const std::vector<InputSettings>& inputs = parsed->scenario.inputs;
        if (std::ranges::any_of(inputs, [](const InputSettings& input) { return input.source.usesNetwork(); }))
            return skip("running a valid scenario", "it needs a network peer");
        if (std::ranges::any_of(inputs, isEndless))
            return skip("running a valid scenario", "it never ends");
        m_shell.write("block.json", text);
        const QString printed = expectSuccess("tidemark-cli run block.json").out;
        if (!matches(printed, R"("type":"fired")") || matches(printed, R"("type":"rejected"|"error":")"))
            fail("the scenario should fire without errors, but prints\n" + printed);
    }

    void checkImport(const QString& text) {
        m_shell.write("block", text);
        if (const ShellOutcome imported = expectSuccess("tidemark-cli import block"); imported.status == 0)
            checkScenario(imported.out);
    }

    void checkData(const QString& text) {
        m_shell.write("block", text);
        const QString printed = expectSuccess("tidemark-cli run block --counting 1").out;
        if (matches(printed, R"("type":"rejected")"))
            fail("a record is rejected:\n" + printed);
    }

    ShellOutcome expectSuccess(const QString& command) {
        ShellOutcome outcome = m_shell.run(command);
        if (outcome.status == 0 || outcome.status == kPipeClosed)
            pass(command);
        else
            fail(command + " ended with " + QString::number(outcome.status) + ":\n" + outcome.err);
        return outcome;
    }

    std::string placed(const QString& text) const {
        return (m_page + ':' + QString::number(m_line) + ": " + text).toStdString();
    }
    void pass(const QString& what) { m_report.passed.push_back(placed(what)); }
    void skip(const QString& what, const QString& why) { m_report.skipped.push_back(placed(what + ": " + why)); }
    void fail(const QString& why) { m_report.failed.push_back(placed(why)); }

    QString m_page;
    int m_line = 0;
    ExampleShell m_shell;
    /// What the last `sh` block printed, unless a command of it was skipped.
    std::optional<ShellOutcome> m_printed;
    ExampleReport m_report;
};

} // namespace

ExampleReport checkExamples(const QString& page, const QString& markdown) {
    return PageChecker(page).check(markdown);
}

} // namespace tidemark
