#include "cli/run_command.h"

#include "cli/console.h"
#include "cli/reading.h"
#include "model/text.h"
#include "runtime/result_printer.h"

#include <iostream>

namespace tidemark {
namespace {

/// Prints the run, and remembers the first rejection for the closing warning.
class RunPrinter : public ResultPrinter {
public:
    RunPrinter(const Scenario& scenario, const Journal& journal, ResultWriter& writer, RecordChoice choice)
        : ResultPrinter(journal, writer, choice), m_scenario(scenario), m_journal(journal) {}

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

int runCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& recordTo) {
    const Scenario& scenario = loaded.scenario;
    Reading reading(loaded);
    if (!recordTo.empty() && !reading.record(recordTo))
        return kCouldNotRun;
    Journal& journal = reading.journal();
    const auto writer = makeResultWriter({scenario, journal.names(), output}, std::cout);
    RunPrinter printer(scenario, journal, *writer, output.only);
    Replay replay(scenario, journal, {.trackMembers = output.members && output.only != RecordChoice::None});

    bool isSound = reading.readToEnd([&] {
        replay.advance(journal, journal.end(), printer);
        journal.forgetThrough(journal.lastSeq());
        return flushOutput() && !replay.engine().isOverfull();
    });
    if (replay.engine().isOverfull()) {
        printError(describeOverfull(replay.engine()));
        isSound = false;
    }
    const Counts counts = replay.engine().counts();
    if (isSound || counts.records > 0 || wasInterrupted())
        writer->summary(counts);
    const bool wasWritten = flushOutput();
    const int status = reportRejections(counts, printer.firstRejection());
    return isSound && wasWritten ? status : kCouldNotRun;
}

} // namespace tidemark
