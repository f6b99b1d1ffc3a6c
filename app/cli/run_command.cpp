#include "cli/run_command.h"

#include "cli/console.h"
#include "cli/reading.h"
#include "model/text.h"
#include "runtime/result_printer.h"

#include <iostream>

namespace tidemark {
namespace {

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
    // After a signal, a slow query must not hold up the summary.
    ResultPrinter printer(scenario, journal, output, std::cout, {}, [&] { return !reading.isOutOfTime(); });
    std::size_t warningsShown = 0;
    bool isSound = reading.readToEnd([&] {
        const bool hasCaughtUp = reading.catchUp(printer.engine(), [&](Seq limit) { return printer.advance(limit); });
        std::ranges::for_each(printer.takeWarnings(), printWarning);
        for (const auto warnings = printer.engine().warnings(journal.names()); warningsShown < warnings.size();)
            printWarning(warnings[warningsShown++]);
        if (printer.engine().seq() == journal.lastSeq()) {
            journal.forgetThrough(journal.lastSeq());
            reading.freeKeys([&] { return printer.forgetIdleKeys(); });
        }
        return flushOutput() && hasCaughtUp && !printer.engine().hasStopped();
    });
    if (printer.engine().hasStopped()) {
        printError(describeStop(printer.engine()));
        isSound = false;
    }
    const Counts counts = printer.engine().counts();
    if (isSound || counts.records > 0 || wasInterrupted())
        printer.writer().summary(counts);
    const bool wasWritten = flushOutput();
    const int status = reportRejections(counts, printer.firstRejection());
    return isSound && wasWritten ? status : kCouldNotRun;
}

} // namespace tidemark
