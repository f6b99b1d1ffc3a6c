#pragma once

#include "history/run.h"
#include "model/time_display.h"

#include <optional>
#include <string>

namespace tidemark {

/// A run as it stood at one position. Nothing later shows through it.
struct RunView {
    const Journal& journal;
    const Run& run;
    Engine& engine;
    Position position;
    TimeDisplay times;

    RunView(const Journal& facts, Run& decisions, Position at, TimeBase base = TimeBase::Utc);

    const Scenario& scenario() const { return run.scenario(); }
    const Policy& policy() const { return run.scenario().policy; }
    const DecisionLog& log() const { return run.log(); }
    bool usesEventTime() const { return policy().time == TimeDomain::Event; }
    /// Zero in processing time, whatever the scenario says.
    Duration lateness() const { return usesEventTime() ? policy().allowedLateness : kNoTime; }

    bool hasRecord(Seq seq) const { return journal.contains(seq) && seq <= position.seq; }
    /// The id after the last firing so far.
    FiringId firingEnd() const { return engine.counts().fired; }
    /// When the record arrived; for a forgotten one, the start of what is retained.
    Position arrivalOf(Seq seq) const;
    /// When the watermark reached `value`, if it has.
    std::optional<Position> whenWatermarkReached(Timestamp value) const;

    std::string keyLabel(KeyId key) const { return journal.names().keyLabel(key); }
    /// To six significant digits, or whole; a dash if missing.
    std::string valueText(Cell cell) const;
};

std::string formatValue(double value);

} // namespace tidemark
