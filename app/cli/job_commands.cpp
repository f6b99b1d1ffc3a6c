#include "cli/job_commands.h"

#include "cli/console.h"
#include "cli/reading.h"
#include "cli/report.h"
#include "formats/scenario/job_script.h"
#include "model/text.h"
#include "runtime/job_printer.h"

#include <fmt/ranges.h>

#include <iostream>

namespace tidemark {
namespace {

/// False if an input failed, or the output. It keeps no record that the job has taken.
bool playJob(Reading& reading, JobPrinter& player) {
    Journal& journal = reading.journal();
    return reading.readToEnd([&] {
        const bool hasCaughtUp = reading.catchUp(player.engine(), [&](Seq limit) { return player.advance(limit); });
        if (player.engine().seq() == journal.lastSeq())
            journal.forgetThrough(journal.lastSeq());
        return flushOutput() && hasCaughtUp && journal.empty() && !player.engine().hasStopped();
    });
}

std::string describeStopAndPlace(const JobPrinter& printer) {
    return fmt::format("{} (Record {} is {}.)", describeStop(printer.engine()), printer.engine().seq(),
                       printer.lastPlace());
}

Json stageLine(const JobPlan& job, StageId id) {
    const StagePlan& stage = job.stages[id];
    std::vector<StageId> inputs;
    for (const Edge& edge : stage.inputs)
        inputs.push_back(edge.from);
    const int line = locate(job.script, stage.span.begin).line;
    const std::optional<std::string> table = tableOfStage(job, id);
    const bool updates = stage.givesUpdates || (std::holds_alternative<SinkPlan>(stage.detail) && stage.takesUpdates);
    return {{"type", "stage"},
            {"id", id},
            {"kind", stage.kind()},
            {"inputs", inputs},
            {"line", line},
            {"changes", updates ? "update" : "append"},
            {"table", table ? Json(*table) : Json()},
            {"text", fmt::format("{:<3} {}{}, line {}{}{}", id, stage.kind(), table ? " " + *table : "", line,
                                 inputs.empty() ? "" : fmt::format(", after {}", fmt::join(inputs, " and ")),
                                 updates ? ", with updates" : "")}};
}

} // namespace

void warnOfMadeUpRows(const Scenario& scenario) {
    if (const std::vector<std::string> tables = madeUpTables(scenario); !tables.empty())
        printWarning(fmt::format("the rows of {} are made up. For your own records, add --input {}=FILE",
                                 fmt::join(tables, " and "), tables.front()));
}

int planCommand(const std::string& path, const OutputOptions& output) {
    const auto loaded = loadDocument(path);
    if (!loaded)
        return loaded.error();
    if (!hasJob(loaded->json)) {
        printError(path + " is no job: plan takes a .sql file, or a scenario that has one as its job");
        return kBadUsage;
    }
    const auto job = loadJobScript(loaded->json, loaded->folder).and_then(&JobScript::plan);
    if (!job) {
        printErrorLines(job.error().message);
        return kBadUsage;
    }
    Report report(output);
    for (StageId stage = 0; stage < (*job)->stages.size(); ++stage)
        report.add(stageLine(**job, stage));
    return report.print();
}

int runJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& recordTo) {
    if (output.members || output.only == RecordChoice::Lost) {
        printError(fmt::format("{} does not work on a job: use doctor, find and explain",
                               output.members ? "--members" : "--only lost"));
        return kBadUsage;
    }
    warnOfMadeUpRows(loaded.scenario);
    Reading reading(loaded);
    if (!recordTo.empty() && !reading.record(recordTo))
        return kCouldNotRun;
    JobPrinter printer(loaded.scenario, reading.journal(), output, std::cout);
    const bool isSound = playJob(reading, printer);
    const Engine& engine = printer.engine();
    if (isSound || engine.seq() > 0 || wasInterrupted())
        printer.finish();
    const bool wasWritten = flushOutput();
    if (printer.skipped() > 0)
        printWarning(fmt::format("{} of {} could not be read, which 'ignore-parse-errors' hides. The first is {}",
                                 formatCount(printer.skipped()), countOf(engine.seq(), "record"),
                                 printer.firstSkipped()));
    if (engine.hasStopped())
        printError(describeStopAndPlace(printer));
    return isSound && wasWritten && !engine.hasStopped() ? kDone : kCouldNotRun;
}

} // namespace tidemark
