#include "cli/run_command.h"

#include "cli/console.h"
#include "model/text.h"
#include "runtime/blocking_intake.h"
#include "runtime/result_printer.h"

#include <iostream>

namespace tidemark {
namespace {

/// Prints the run unless only its summary is wanted, and remembers the first rejection for the closing warning.
class RunPrinter : public ResultPrinter {
public:
    RunPrinter(const Scenario& scenario, const Journal& journal, ResultWriter& writer)
        : ResultPrinter(journal, writer), m_scenario(scenario), m_journal(journal) {}

    void judged(Seq seq, const Event& event, Fate fate) override {
        if (fate != Fate::Rejected)
            return;
        if (m_firstRejection.empty())
            m_firstRejection = fmt::format("{} line {}: {}", m_scenario.inputs[event.input].name,
                                           m_journal.raw(seq).line, m_journal.reason(seq));
        ResultPrinter::judged(seq, event, fate);
    }

    const std::string& firstRejection() const { return m_firstRejection; }

private:
    const Scenario& m_scenario;
    const Journal& m_journal;
    std::string m_firstRejection;
};

int reportRejections(const Counts& counts, const std::string& first) {
    const std::int64_t rejected = counts.of(Fate::Rejected);
    if (rejected == 0)
        return kDone;
    if (rejected == counts.records) {
        printError("every record was rejected. The first: " + first);
        return kCouldNotRun;
    }
    printWarning(fmt::format("{} of {} rejected. The first: {}", formatCount(rejected),
                             countOf(counts.records, "record"), first));
    return kDone;
}

} // namespace

int runCommand(const LoadedScenario& loaded, const OutputOptions& output, const RunOptions& options) {
    const Scenario& scenario = loaded.scenario;
    catchInterrupts();
    BlockingIntake intake(scenario);
    Journal& journal = intake.journal();
    const auto writer = makeResultWriter({scenario, journal.names(), output}, std::cout);
    ResultWriter silent;
    RunPrinter printer(scenario, journal, options.summaryOnly ? silent : *writer);
    Replay replay(scenario, journal, {.trackMembers = output.members && !options.summaryOnly});

    const auto takeNewRecords = [&] {
        replay.advance(journal, journal.end(), printer);
        journal.forgetThrough(journal.lastSeq());
        return flushOutput() && !replay.engine().isOverfull();
    };
    intake.readToEnd({takeNewRecords, printWarning, wasInterrupted});
    std::vector<Error> errors = intake.errors();
    if (replay.engine().isOverfull())
        errors.push_back({describeOverfull(replay.engine())});

    const Counts counts = replay.engine().counts();
    if (errors.empty() || counts.records > 0)
        writer->summary(counts);
    const bool wasWritten = flushOutput();
    const int status = reportRejections(counts, printer.firstRejection());
    for (const Error& error : errors)
        printError(error.message);
    return errors.empty() && wasWritten ? status : kCouldNotRun;
}

} // namespace tidemark
