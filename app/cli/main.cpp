#include "cli/console.h"
#include "cli/import_command.h"
#include "cli/run_command.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>
#include <unistd.h>

#include <clocale>

#include <map>

namespace tidemark {
namespace {

void addScenarioOptions(CLI::App& command, ScenarioOptions& options) {
    command.add_option("SCENARIO", options.path, "A scenario, a recording or a data file; - is standard input")
        ->required();
    command.add_option("--set", options.settings, "Change any setting, such as watermark.interval=200ms")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--time-field", options.timeField, "Use event time, from this field")->type_name("FIELD");
    command.add_option("--arrival-field", options.arrivalField, "Take arrival times from this field")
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

    const std::array windows{
        command.add_option("--tumbling", options.tumbling, "Tumbling windows, such as 5s")->type_name("SIZE"),
        command.add_option("--sliding", options.sliding, "Sliding windows, such as 30s/10s")->type_name("SIZE/SLIDE"),
        command.add_option("--session", options.session, "Session windows, such as 1m")->type_name("GAP"),
        command.add_option("--counting", options.counting, "Counting windows, such as 100")
            ->type_name("COUNT[/SLIDE]")};
    for (std::size_t first = 0; first < windows.size(); ++first) {
        for (std::size_t second = 0; second < first; ++second)
            windows[first]->excludes(windows[second]);
    }
}

template <typename Value>
void addChoice(CLI::App& command, const std::string& name, Value& value, const std::map<std::string, Value>& choices,
               const std::string& help) {
    const auto choose = [&value, choices](const std::string& choice) { value = choices.at(choice); };
    command.add_option_function<std::string>(name, choose, help)->check(CLI::IsMember(choices));
}

void addOutputOptions(CLI::App& command, OutputOptions& options) {
    addChoice(command, "--times", options.times, {{"iso", TimeStyle::Iso}, {"ms", TimeStyle::Milliseconds}},
              "How to write times (default: iso)");
    addChoice(command, "--format", options.format,
              {{"jsonl", OutputFormat::JsonLines}, {"csv", OutputFormat::Csv}, {"table", OutputFormat::Table}},
              "How to write records (default: table on a terminal, otherwise jsonl)");
}

int runProgram(int argc, char** argv) {
    CLI::App app("Runs streams through windows, and says what became of every event.", "tidemark-cli");
    app.set_version_flag("--version", "tidemark-cli " TIDEMARK_VERSION);
    app.require_subcommand(1);

    ScenarioOptions scenario;
    OutputOptions output{.format = isatty(STDOUT_FILENO) != 0 ? OutputFormat::Table : OutputFormat::JsonLines};
    std::string recordTo;
    CLI::App* run = app.add_subcommand("run", "Print results, lost and rejected records, and a summary");
    addScenarioOptions(*run, scenario);
    addOutputOptions(*run, output);
    run->add_flag("--members", output.members, "List the records in each result");
    addChoice(*run, "--only", output.only, {{"results", RecordChoice::Results}, {"lost", RecordChoice::Lost}},
              "Print only results, or only lost and rejected records, before the summary");
    run->add_flag_callback(
        "--summary-only", [&] { output.only = RecordChoice::None; }, "Print only the summary");
    run->add_option("--record", recordTo, "Also write a recording, which replays to the same results")
        ->type_name("FILE");

    std::string configuration;
    CLI::App* importer = app.add_subcommand("import", "Print the scenario for another engine's configuration");
    importer->add_option("FILE", configuration, "ArkFlow YAML or a StreamSQL statement; - is standard input")
        ->required();

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? kDone : kBadUsage;
    }
    if (importer->parsed())
        return importCommand(configuration);
    const auto loaded = loadScenario(scenario);
    return loaded ? runCommand(*loaded, output, recordTo) : loaded.error();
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
        return tidemark::runProgram(argc, argv);
    } catch (const std::exception& error) {
        tidemark::printError(error.what());
        return tidemark::kCouldNotRun;
    }
}
