#pragma once

#include "history/decision_log.h"

#include <functional>

namespace tidemark {

/// Hears how far long work has come, from 0 to 1, and returns false to cancel it.
using Progress = std::function<bool(double)>;

/// What it takes to repeat a run on another thread, or under another policy. It is cheap to copy.
struct Snapshot {
    Scenario scenario;
    Journal journal;
    EngineOptions options;
    /// Where a repeat stops.
    Position until;

    Replay start() const { return {scenario, journal, options}; }
    /// Takes `replay` as far as `until`. False if it was cancelled.
    bool finish(Replay& replay, RunObserver& observer, const Progress& progress = {}) const;
};

} // namespace tidemark
