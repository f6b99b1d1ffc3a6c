#include "cli/studied_run.h"

#include "cli/console.h"
#include "cli/job_commands.h"
#include "cli/reading.h"
#include "model/text.h"

namespace tidemark {

std::optional<StudiedRun> StudiedRun::read(const LoadedScenario& loaded, std::optional<Seq> lastSeq) {
    if (loaded.scenario.policy.job)
        warnOfMadeUpRows(loaded.scenario);
    Reading reading(loaded);
    Journal& journal = reading.journal();
    Run run(loaded.scenario, journal);
    // A signal is how a live input is ended. With stored inputs, it cancels the command.
    if (!loaded.scenario.isLive())
        stopCatchingInterrupts();
    const bool isSound = reading.readToEnd([&] {
        const bool hasCaughtUp = reading.catchUp(run.engine(), [&](Seq limit) { return run.advance(journal, limit); });
        run.trim(journal, lastSeq ? *lastSeq - 1 : journal.lastSeq());
        // A file is read on while that costs no history, for what came of the record's windows.
        const Seq enough = lastSeq.value_or(0) + (loaded.scenario.isLive() ? 0 : loaded.scenario.maxHistory);
        // A job that fails is read on, since a mended one may get further.
        return hasCaughtUp &&
               (!run.hasStopped() ||
                (run.hasJobFailed() && !loaded.scenario.isLive() && journal.lastSeq() < loaded.scenario.maxHistory)) &&
               (!lastSeq || journal.lastSeq() < enough);
    });
    stopCatchingInterrupts();
    const bool isCut = run.hasStopped() && !run.hasJobFailed();
    if (isCut)
        printError(run.whyStopped());
    if (!isSound || isCut)
        return std::nullopt;
    std::ranges::for_each(run.engine().warnings(journal.names()), printWarning);
    if (journal.firstSeq() > 1)
        printWarning(fmt::format("this leaves out the oldest {}: raise limits.max_history to cover them",
                                 countOf(journal.firstSeq() - 1, "record")));
    return StudiedRun(journal, std::move(run));
}

bool StudiedRun::checkHas(Seq seq) const {
    if (!m_journal.contains(seq))
        printError(fmt::format("there is no record #{}: the run has {}", seq, countOf(m_journal.lastSeq(), "record")));
    return m_journal.contains(seq);
}

} // namespace tidemark
