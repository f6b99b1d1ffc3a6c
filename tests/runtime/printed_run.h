#pragma once

#include "runtime/blocking_intake.h"
#include "runtime/result_printer.h"

#include <sstream>

namespace tidemark {

/// What `run --times ms --members` prints for the journal, taken `stride` records at a time.
inline std::string printRun(const Scenario& scenario, const Journal& journal, Seq stride = Replay::kUnlimited) {
    std::ostringstream out;
    const auto writer =
        makeResultWriter({scenario, journal.names(), {.times = TimeStyle::Milliseconds, .members = true}}, out);
    ResultPrinter printer(journal, *writer);
    Replay replay(scenario, journal, {.trackMembers = true});
    while (!replay.advance(journal, journal.end(), printer, stride)) {
    }
    writer->summary(replay.engine().counts());
    return out.str();
}

inline Journal readJournal(const Scenario& scenario) {
    BlockingIntake intake(scenario);
    intake.readToEnd();
    return intake.journal();
}

} // namespace tidemark
