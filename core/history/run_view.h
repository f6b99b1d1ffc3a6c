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
    const Rules& rules() const { return engine.rules(); }
    WindowTraits windowTraits() const { return policy().window.traits(); }
    const EngineTraits& engineTraits() const { return traitsOf(policy().engine.type); }

    bool hasRecord(Seq seq) const { return journal.contains(seq) && seq <= position.seq; }
    /// The id after the last firing so far.
    FiringId firingEnd() const { return engine.counts().fired; }
    /// When the record arrived; for a forgotten one, the start of what is retained.
    Position arrivalOf(Seq seq) const;
    /// The task of an event's key; `kNoTask` for a record that has no key where tasks differ.
    TaskId taskOfRecord(Seq seq) const;
    /// The watermark against which the record was judged, in event time.
    Timestamp watermarkBefore(Seq seq) const { return log().watermarkBefore(taskOfRecord(seq), seq); }
    /// The step that brought the task's watermark to `value`, if that has happened yet. Steps that a restart had undone
    /// by record `since` do not count.
    std::optional<WatermarkStep> stepReaching(TaskId task, Timestamp value, Seq since) const;
    /// The moment of that step. Unlike `stepReaching`, it also works in processing time.
    std::optional<Position> whenWatermarkReached(TaskId task, Timestamp value, Seq since) const;
    std::string partitionLabel(PartitionId id) const { return rules().partitionLabel(id, journal.names()); }
    std::string keyLabel(KeyId key) const { return journal.names().keyLabel(key); }
    /// To six significant digits, or whole; a dash if missing.
    std::string valueText(Cell cell) const;
};

std::string formatValue(double value);

} // namespace tidemark
