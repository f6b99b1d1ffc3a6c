#pragma once

#include "analysis/run_copy.h"
#include "runtime/printed_run.h"
#include "support/scenarios.h"

#include <random>

namespace tidemark {

/// A scenario, read and run to its end.
struct Studied {
    Json json;
    Scenario scenario;
    Journal journal;
    Run run;

    explicit Studied(std::string_view text, const Edits& edits = {})
        : json(jsonOf(text, edits)), scenario(scenarioOf(json.dump())), journal(readJournal(scenario)),
          run(scenario, journal) {
        run.advance(journal);
    }

    Studied edited(const Edits& edits) const { return Studied(json.dump(), edits); }
    RunView view() { return {journal, run, journal.end()}; }
    RunCopy copy() { return RunCopy(view()); }
    Counts counts() const { return run.engine().counts(); }
};

/// A short, disordered stream under a policy that the seed picks.
inline Studied randomlyStudied(unsigned seed, std::string_view windowType) {
    std::mt19937 random(seed);
    const auto pick = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
    return Studied(kStragglers, {{"inputs[0].seed", std::to_string(seed)},
                                 {"inputs[0].count", "150"},
                                 {"inputs[0].pause_every", pick({"0s", "7s"})},
                                 {"inputs[0].partition_field", pick({"", "", "key"})},
                                 {"window.type", std::string(windowType)},
                                 {"window.size", pick({"1s", "2500ms", "4s"})},
                                 {"window.slide", pick({"700ms", "1s", "3s"})},
                                 {"window.gap", pick({"300ms", "1s"})},
                                 {"watermark.max_out_of_orderness", pick({"0s", "250ms", "1500us"})},
                                 {"watermark.interval", pick({"0s", "0s", "200ms"})},
                                 {"watermark.idle_timeout", pick({"0s", "0s", "2s"})},
                                 {"watermark.idle_mode", pick({"advance", "exclude"})},
                                 {"allowed_lateness", pick({"0s", "400ms"})}});
}

} // namespace tidemark
