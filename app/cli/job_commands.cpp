#include "cli/job_commands.h"

#include "analysis/journey.h"
#include "cli/console.h"
#include "cli/reading.h"
#include "cli/report.h"
#include "formats/scenario/job_script.h"
#include "model/text.h"
#include "runtime/job_printer.h"

#include <fmt/format.h>

#include <iostream>

namespace tidemark {
namespace {

/// Replays the journal of a job into a log for each stage.
class JobLogger : private RunObserver {
public:
    JobLogger(const Scenario& scenario, const Journal& journal)
        : m_journal(journal), m_log(*scenario.policy.job), m_replay(scenario, journal, {.trackMembers = true}),
          m_mostRows(scenario.maxHistory) {}

    bool advance(Seq limit) { return isFull() || m_replay.advance(m_journal, m_journal.end(), *this, limit); }
    bool isFull() const { return engine().stages().effort() > m_mostRows; }
    const Engine& engine() const { return m_replay.engine(); }
    const JobLog& log() const { return m_log; }

private:
    StageObserver* stages() override { return &m_log; }

    const Journal& m_journal;
    JobLog m_log;
    Replay m_replay;
    std::int64_t m_mostRows;
};

/// False if an input failed, or the output. It keeps no record that the job has taken.
template <typename Player>
bool playJob(Reading& reading, Player& player) {
    Journal& journal = reading.journal();
    return reading.readToEnd([&] {
        const bool hasCaughtUp = reading.catchUp(player.engine(), [&](Seq limit) { return player.advance(limit); });
        if (player.engine().seq() == journal.lastSeq())
            journal.forgetThrough(journal.lastSeq());
        return flushOutput() && hasCaughtUp && journal.empty() && !player.engine().hasStopped();
    });
}

void warnOfMadeUpRows(const Scenario& scenario) {
    if (const std::vector<std::string> tables = madeUpTables(scenario); !tables.empty())
        printWarning(fmt::format("the rows of {} are made up. For your own records, add --input {}=FILE",
                                 fmt::join(tables, " and "), tables.front()));
}

std::string describeStopAndPlace(const JobPrinter& printer) {
    return fmt::format("{} (Record {} is {}.)", describeStop(printer.engine()), printer.engine().seq(),
                       printer.lastPlace());
}

/// The table of the stage, or else of the first source before it.
std::optional<std::string> nearestTable(const JobPlan& job, StageId stage) {
    while (!tableOfStage(job, stage) && !job.stages[stage].inputs.empty())
        stage = job.stages[stage].inputs.front().from;
    return tableOfStage(job, stage);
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
        printError(fmt::format("{} does not work on a job yet", output.members ? "--members" : "--only lost"));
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

int explainJobCommand(const LoadedScenario& loaded, const OutputOptions& output, std::optional<Seq> seq) {
    if (!seq) {
        printError("for a job, explain needs --seq and the number of a record. run says what each stage holds");
        return kBadUsage;
    }
    warnOfMadeUpRows(loaded.scenario);
    Reading reading(loaded);
    JobLogger logger(loaded.scenario, reading.journal());
    if (!playJob(reading, logger))
        return kCouldNotRun;
    const Engine& engine = logger.engine();
    if (logger.isFull()) {
        printError(
            fmt::format("stopped at record {}: the stages have taken more than {} rows. Raise limits.max_history",
                        engine.seq(), formatCount(loaded.scenario.maxHistory)));
        return kCouldNotRun;
    }
    if (engine.hasStopped())
        printWarning(describeStop(engine));
    const JobPlan& job = *loaded.scenario.policy.job;
    const std::vector<JourneyStep> steps = describeJourney(job, logger.log(), *seq);
    if (*seq > engine.seq()) {
        printError(fmt::format("there is no record {}: the job took {}", *seq, countOf(engine.seq(), "record")));
        return kBadUsage;
    }
    if (steps.empty())
        printWarning(fmt::format("record {} holds no row that a query reads, so it reached no stage", *seq));
    Report report(output);
    for (const JourneyStep& step : steps) {
        const StagePlan& stage = job.stages[step.stage];
        report.add({{"type", "step"},
                    {"stage", step.stage},
                    {"kind", stage.kind()},
                    {"outcome", nameOf(step.outcome)},
                    {"at", report.time(fromMillis(step.at))},
                    {"other", step.other ? Json(*step.other) : Json()},
                    {"text", fmt::format("{}, line {}: {}. {}", stage.kind(), locate(job.script, stage.span.begin).line,
                                         nameOf(step.outcome), step.text)}});
    }
    return report.print();
}

int doctorJobCommand(const LoadedScenario& loaded, const OutputOptions& output, bool isCheck) {
    warnOfMadeUpRows(loaded.scenario);
    Reading reading(loaded);
    if (!loaded.scenario.isLive())
        stopCatchingInterrupts();
    JobPrinter printer(loaded.scenario, reading.journal(), {.only = RecordChoice::None}, std::cout);
    const bool isSound = playJob(reading, printer);
    const std::optional<JobStop>& stop = printer.engine().stages().stop();
    if (stop && stop->isLimit)
        printError(describeStopAndPlace(printer));
    if (!isSound || (stop && stop->isLimit))
        return kCouldNotRun;
    Report report(output);
    if (stop) {
        const std::optional<std::string> table = nearestTable(*loaded.scenario.policy.job, stop->stage);
        const bool isMadeUp = !madeUpTables(loaded.scenario).empty();
        report.add({{"type", "finding"},
                    {"code", "job_fails"},
                    {"text", describeStopAndPlace(printer) + (isMadeUp ? " The rows are made up." : "")},
                    {"fix", nullptr},
                    {"at", report.time(stop->at)},
                    {"seq", stop->seq},
                    {"stage", stop->stage},
                    {"table", table ? Json(*table) : Json()}});
    }
    const int status = report.print();
    printWarning("the doctor checks only whether Flink would stop a job, and has checked nothing else");
    return status == kDone && isCheck && stop ? kFoundTrouble : status;
}

} // namespace tidemark
