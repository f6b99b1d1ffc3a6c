#include "cli/console.h"
#include "cli/export_command.h"
#include "cli/import_command.h"
#include "cli/job_commands.h"
#include "cli/job_studies.h"
#include "cli/run_command.h"
#include "cli/study_commands.h"
#include "sources/source.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>
#include <unistd.h>

#include <clocale>

#include <map>

namespace tidemark {
namespace {

void addScenarioOptions(CLI::App& command, ScenarioOptions& options, const std::string& name = "SCENARIO") {
    command.add_option(name, options.path, "A scenario, a job (.sql), a recording or a data file; - is standard input")
        ->required();
    command.add_option("--set", options.settings, "Change any setting, such as watermark.interval=200ms")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--time-field", options.timeField, "Use event time, from this field")->type_name("FIELD");
    command.add_option("--arrival-field", options.arrivalField, "Take arrival times from this field")
        ->type_name("FIELD");
    command.add_option("--partition-field", options.partitionField, "Keep a watermark for each value of this field")
        ->type_name("FIELD");
    command.add_option("--group-by", options.groupBy, "Keep windows per value of these fields")
        ->type_name("FIELD,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--agg", options.aggregates, "Aggregates, such as sum(value),p95(value)")
        ->type_name("AGGREGATE,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--out-of-orderness", options.outOfOrderness, "How far the watermark trails the newest event")
        ->type_name("DURATION");
    command.add_option("--lateness", options.lateness, "How long a window takes late events")->type_name("DURATION");

    command.add_option("--engine", options.engine, "Follow the rules of flink, flink-sql, spark or kafka-streams")
        ->type_name("ENGINE");
    const std::array windows{
        command.add_option("--tumbling", options.tumbling, "Tumbling windows, such as 5s")->type_name("SIZE"),
        command.add_option("--sliding", options.sliding, "Sliding windows, such as 30s/10s")->type_name("SIZE/SLIDE"),
        command.add_option("--cumulating", options.cumulating, "Cumulating windows, such as 1h/10m")
            ->type_name("SIZE/STEP"),
        command.add_option("--session", options.session, "Session windows, such as 1m")->type_name("GAP"),
        command.add_option("--counting", options.counting, "Counting windows, such as 100")
            ->type_name("COUNT[/SLIDE]")};
    for (std::size_t first = 0; first < windows.size(); ++first) {
        for (std::size_t second = 0; second < first; ++second)
            windows[first]->excludes(windows[second]);
    }
}

void addTableOptions(CLI::App& command, ScenarioOptions& options) {
    command
        .add_option("--input", options.tableInputs, "Read a job's table from a file, a scenario's input, or made-up")
        ->type_name("TABLE=FILE")
        ->allow_extra_args(false);
    command.add_option("--partitions", options.tablePartitions, "How many partitions the topic of a job's table has")
        ->type_name("TABLE=N")
        ->allow_extra_args(false);
    command.add_flag("--made-up", options.makesUpRows,
                     "Make up rows for all tables without --input, and connect nowhere");
}

template <typename Value>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Value& value,
                       const std::map<std::string, Value>& choices, const std::string& help) {
    const auto choose = [&value, choices](const std::string& choice) { value = choices.at(choice); };
    return command.add_option_function<std::string>(name, choose, help)->check(CLI::IsMember(choices));
}

void addOutputOptions(CLI::App& command, OutputOptions& options) {
    addChoice(command, "--times", options.times, {{"iso", TimeStyle::Iso}, {"ms", TimeStyle::Milliseconds}},
              "How to write times (default: iso)");
    addChoice(command, "--format", options.format,
              {{"jsonl", OutputFormat::JsonLines}, {"csv", OutputFormat::Csv}, {"table", OutputFormat::Table}},
              "How to write records (default: table on a terminal, otherwise jsonl)");
}

/// All the arguments, whichever command takes them.
struct Arguments {
    ScenarioOptions scenario;
    OutputOptions output{.format = isatty(STDOUT_FILENO) != 0 ? OutputFormat::Table : OutputFormat::JsonLines};
    std::string recordTo;
    std::optional<Seq> seq;
    std::optional<Seq> atSeq;
    std::optional<Seq> row;
    std::string from;
    std::string to;
    std::string text;
    std::string where;
    std::string field;
    bool isCheck = false;
    Goal goal;
    std::string otherPath;
    ExportOptions exporting;
    AuditOptions auditing;
    int status = kDone;
};

using Command = std::function<int(const LoadedScenario&)>;

/// A command that works on a scenario, and perhaps on a job.
CLI::App& addCommand(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& help,
                     const Command& run, const Command& runJob = {}) {
    CLI::App& command = *app.add_subcommand(name, help);
    addScenarioOptions(command, arguments.scenario, name == "compare" ? "A" : "SCENARIO");
    addTableOptions(command, arguments.scenario);
    addOutputOptions(command, arguments.output);
    command.callback([&arguments, name, run, runJob] {
        const auto loaded = loadScenario(arguments.scenario, runJob ? "" : name);
        arguments.status = !loaded ? loaded.error() : loaded->scenario.policy.job ? runJob(*loaded) : run(*loaded);
    });
    return command;
}

CLI::Option* addSeq(CLI::App& command, const std::string& name, std::optional<Seq>& seq, const std::string& help) {
    return command
        .add_option_function<Seq>(
            name, [&seq](Seq number) { seq = number; }, help)
        ->type_name("N")
        ->check(CLI::Range(Seq{1}, Replay::kUnlimited / 2).description(""));
}

void addShare(CLI::App& command, const std::string& name, double& share, const std::string& help) {
    const auto read = [&share, name](const std::string& text) {
        const Expected<double> parsed = parseShare(text);
        if (!parsed)
            throw CLI::ValidationError(name, parsed.error().message);
        share = *parsed;
    };
    command.add_option_function<std::string>(name, read, help)->type_name("SHARE");
}

void addRun(CLI::App& app, Arguments& given) {
    CLI::App& run = addCommand(
        app, given, "run", "Print results, lost and rejected records, and a summary",
        [&](const LoadedScenario& loaded) { return runCommand(loaded, given.output, given.recordTo); },
        [&](const LoadedScenario& loaded) { return runJobCommand(loaded, given.output, given.recordTo); });
    run.add_flag("--members", given.output.members, "List the records in each result");
    addChoice(run, "--only", given.output.only, {{"results", RecordChoice::Results}, {"lost", RecordChoice::Lost}},
              "Print only results, or only lost and rejected records, before the summary");
    run.add_flag_callback(
        "--summary-only", [&] { given.output.only = RecordChoice::None; }, "Print only the summary");
    run.add_option("--record", given.recordTo, "Also write a recording, which replays to the same results")
        ->type_name("FILE");

    CLI::App& plan = *app.add_subcommand("plan", "Print the stages of a job, without reading any input");
    plan.add_option("JOB", given.scenario.path, "A Flink SQL script, or a scenario or a recording that has one")
        ->required();
    addTableOptions(plan, given.scenario);
    addOutputOptions(plan, given.output);
    plan.callback([&] { given.status = planCommand(given.scenario.path, given.output); });
}

void addStudies(CLI::App& app, Arguments& given) {
    CLI::App& explain = addCommand(
        app, given, "explain", "Say what became of a record, or why windows are still open",
        [&](const LoadedScenario& loaded) { return explainCommand(loaded, given.output, given.seq, given.atSeq); },
        [&](const LoadedScenario& loaded) {
            return explainJobCommand(loaded, given.output, given.seq, given.atSeq, given.row);
        });
    addSeq(explain, "--at-seq", given.atSeq,
           "Explain the windows that are open after this record (default: at the end)")
        ->excludes(addSeq(explain, "--seq", given.seq, "Explain this record"));
    addSeq(explain, "--row", given.row, "For a job, list the records behind the Nth row that run prints")
        ->excludes("--seq");
    addCommand(
        app, given, "doctor", "Look for trouble, and propose fixes",
        [&](const LoadedScenario& loaded) { return doctorCommand(loaded, given.output, given.isCheck); },
        [&](const LoadedScenario& loaded) { return doctorJobCommand(loaded, given.output, given.isCheck); })
        .add_flag("--check", given.isCheck, "Exit with 3 if there is a finding");
    addCommand(
        app, given, "mend", "Print the changes that mend all findings together, and the cost of doing nothing",
        [&](const LoadedScenario& loaded) { return mendCommand(loaded, given.output, given.otherPath); },
        [&](const LoadedScenario& loaded) { return mendJobCommand(loaded, given.output, given.otherPath); })
        .add_option("--write", given.otherPath, "Also save the scenario, or a job's script, with those changes")
        ->type_name("FILE");
    addCommand(app, given, "errors",
               "List the windows that lost events, with their emitted and true values, worst first",
               [&](const LoadedScenario& loaded) { return errorsCommand(loaded, given.output); });

    CLI::App& advise = addCommand(
        app, given, "advise", "Try late-data policies, and recommend one",
        [&](const LoadedScenario& loaded) { return adviseCommand(loaded, given.output, given.goal); },
        [&](const LoadedScenario& loaded) { return adviseJobCommand(loaded, given.output); });
    addShare(advise, "--max-dropped", given.goal.maxLost, "The share of events that may be lost (default: 0.1%)");
    addShare(advise, "--max-revised", given.goal.maxRevised, "The share of results that may be revised (default: any)");

    const auto compareWithOther = [&](const LoadedScenario& loaded) {
        ScenarioOptions options = given.scenario;
        options.path = given.otherPath;
        const auto other = loadScenario(options, "");
        const bool hasAJob = other && (loaded.scenario.policy.job || other->scenario.policy.job);
        return other ? (hasAJob ? compareJobsCommand : compareCommand)(loaded, *other, given.output) : other.error();
    };
    addCommand(app, given, "compare", "List the events and windows whose outcome differs between two scenarios",
               compareWithOther, compareWithOther)
        .add_option("B", given.otherPath, "The other scenario; options apply to both")
        ->required();

    const Command cut = [&](const LoadedScenario& loaded) {
        return extractCommand(loaded, given.seq, given.from, given.to);
    };
    CLI::App& extract = addCommand(
        app, given, "extract", "Print a small scenario in which a record or a range has the same outcome", cut, cut);
    CLI::Option* record = addSeq(extract, "--seq", given.seq, "Extract this record");
    extract.add_option("--from", given.from, "Extract the event times from here")->type_name("TIME")->excludes(record);
    extract.add_option("--to", given.to, "... up to here")->type_name("TIME")->excludes(record);
}

CLI::Option* addAuditOptions(CLI::App& command, AuditOptions& options) {
    command
        .add_option("--match", options.matches,
                    "Tie start, end, count, a key field or an aggregate to a column of that output")
        ->type_name("ROLE=COLUMN")
        ->allow_extra_args(false);
    return command
        .add_option("--actual", options.actualPath, "The real job's output: a data file, or a scenario that reads it")
        ->type_name("FILE");
}

void addAudits(CLI::App& app, Arguments& given) {
    CLI::App& audit = addCommand(
        app, given, "audit", "Line a real job's output up with the run, and search for what reproduces it",
        [&](const LoadedScenario& loaded) { return auditCommand(loaded, given.output, given.auditing); },
        [&](const LoadedScenario& loaded) { return auditJobCommand(loaded, given.output, given.auditing); });
    addAuditOptions(audit, given.auditing)->required();
    audit.add_flag("--check", given.auditing.isCheck, "Exit with 3 if there is a mismatch");
    addCommand(app, given, "engines",
               "Run the stream under each engine's rules, and list the events on which they differ",
               [&](const LoadedScenario& loaded) { return enginesCommand(loaded, given.output); });
}

void addSearches(CLI::App& app, Arguments& given) {
    CLI::App& find = addCommand(
        app, given, "find", "List the records that contain a text or meet a condition",
        [&](const LoadedScenario& loaded) { return findCommand(loaded, given.output, given.text, given.where); },
        [&](const LoadedScenario& loaded) { return findInJobCommand(loaded, given.output, given.text, given.where); });
    find.add_option("TEXT", given.text, "Any part of a record, in any letter case");
    find.add_option("--where", given.where, "A condition, such as \"device = 'a' AND $fate = 'dropped'\"")
        ->type_name("CONDITION");
    addCommand(app, given, "keys", "Rank the keys by the events that they lost",
               [&](const LoadedScenario& loaded) { return keysCommand(loaded, given.output, given.field); })
        .add_option("--by", given.field, "Rank the values of this field instead")
        ->type_name("FIELD");
    const auto report = [&](const LoadedScenario& loaded) {
        if (given.otherPath.empty())
            return reportCommand(loaded, nullptr, given.auditing);
        ScenarioOptions options = given.scenario;
        options.path = given.otherPath;
        const auto other = loadScenario(options, "report");
        return other ? reportCommand(loaded, &*other, given.auditing) : other.error();
    };
    CLI::App& reporting =
        addCommand(app, given, "report", "Print cause, cost and fix, and then the details, as Markdown", report,
                   [&](const LoadedScenario& loaded) {
                       if (given.otherPath.empty() && given.auditing.actualPath.empty())
                           return reportCommand(loaded, nullptr, given.auditing);
                       printError("the report on a job takes neither --against nor --actual: use compare or audit");
                       return int{kBadUsage};
                   });
    addAuditOptions(reporting, given.auditing);
    reporting.add_option("--against", given.otherPath, "Also compare with this scenario; options apply to both")
        ->type_name("SCENARIO");
}

void addExchange(CLI::App& app, Arguments& given) {
    app.add_subcommand("import",
                       "Print the scenario for an ArkFlow configuration, a StreamSQL statement or client.properties")
        ->callback([&] { given.status = importCommand(given.otherPath); })
        ->add_option("FILE", given.otherPath, "The file to import; - is standard input")
        ->required();

    CLI::App& command = *app.add_subcommand("export", "Print the policy as a job or configuration for another engine");
    addScenarioOptions(command, given.scenario);
    std::map<std::string, ExportTarget> targets;
    for (const ExportTargetInfo& each : kExportTargets)
        targets.emplace(each.name, each.target);
    addChoice(command, "--to", given.exporting.target, targets, "The engine to write for")->required();
    command.add_flag("--snippet", given.exporting.isSnippet, "Print only the few lines that set the policy");
    command
        .add_option("--parallelism", given.exporting.parallelism,
                    "How many tasks or threads it runs (default: engine.parallelism for Flink, or else 1)")
        ->type_name("N")
        ->check(CLI::Range(1, 32768).description(""));
    command.callback([&] {
        const auto loaded = loadScenario(given.scenario, "export");
        given.status = loaded ? exportCommand(*loaded, given.exporting) : loaded.error();
    });
}

int runProgram(int argc, char** argv) {
    CLI::App app("Runs streams through windows, and says what became of every event.", "tidemark-cli");
    app.set_version_flag("--version", "tidemark-cli " TIDEMARK_VERSION);
    app.require_subcommand(1);
    Arguments given;
    addRun(app, given);
    addStudies(app, given);
    addSearches(app, given);
    addAudits(app, given);
    addExchange(app, given);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? kDone : kBadUsage;
    }
    return given.status;
}

} // namespace
} // namespace tidemark

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    // WebSocket inputs need it. It sees no arguments, and must not change how numbers are read.
    int ownArguments = 1;
    const QCoreApplication application(ownArguments, argv);
    std::setlocale(LC_ALL, "C");
    try {
        return tidemark::leaveProgram(tidemark::runProgram(argc, argv));
    } catch (const std::exception& error) {
        tidemark::printError(error.what());
        return tidemark::leaveProgram(tidemark::kCouldNotRun);
    }
}
