#pragma once

#include "runtime/blocking_intake.h"
#include "runtime/result_printer.h"

#include <sstream>

namespace tidemark {

/// What `run --times ms --members` prints for the journal, taken `stride` records at a time.
inline std::string printRun(const Scenario& scenario, const Journal& journal, Seq stride = Replay::kUnlimited) {
    std::ostringstream out;
    ResultPrinter printer(scenario, journal, {.times = TimeStyle::Milliseconds, .members = true}, out);
    while (!printer.advance(stride)) {
    }
    printer.writer().summary(printer.engine().counts());
    return out.str();
}

inline Journal readJournal(const Scenario& scenario) {
    BlockingIntake intake(scenario);
    intake.readToEnd();
    return intake.journal();
}

} // namespace tidemark
