#pragma once

#include "engine/stages/pairer.h"

// The joins that go by time, and so can let go of their rows.

namespace tidemark {

/// Of the rows of the other side with the same key that a row has met, the one that is nearest in time.
struct NearestRow {
    Seq seq = 0;
    Millis distance = kNever;
};

/// A row that a join keeps under a time.
struct TimedRow {
    Seq seq = 0;
    Values values;
    RowKind kind = RowKind::Insert;
    bool isMatched = false;
    NearestRow nearest;
};

using TimedRows = std::multimap<Millis, TimedRow>;

class WindowJoinStage : public StageDefaults {
public:
    WindowJoinStage(const WindowJoinPlan& plan, const StagePlan& /*stage*/) : m_plan(&plan), m_pairer(plan.pairing) {}

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    Millis nextDue() const { return m_alarms.next(); }
    std::int64_t held() const { return m_held; }

private:
    /// By the end of their window.
    using Sides = std::array<TimedRows, 2>;

    void pairUp(Sides& sides, Millis end, StageFlow& flow);

    const WindowJoinPlan* m_plan;
    Pairer m_pairer;
    KeyTable<Sides> m_rows;
    /// A key has one for each of its windows.
    KeyAlarms m_alarms;
    std::int64_t m_held = 0;
};

class IntervalJoinStage : public StageDefaults {
public:
    IntervalJoinStage(const IntervalJoinPlan& plan, const StagePlan& stage)
        : m_plan(&plan), m_pairer(plan.pairing), m_followsClock(stage.followsClock) {}

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    Millis nextDue() const { return m_alarms.next(); }
    Millis holdsBack() const { return isEmpty() ? 0 : std::max(reachOf(0), reachOf(1)); }
    std::int64_t held() const { return m_held; }

private:
    struct Side {
        TimedRows rows;
        /// A side has one timer, which an earlier row does not bring forward.
        std::optional<Millis> clearsAt;
    };

    bool isEmpty() const { return m_plan->lowest > m_plan->highest; }
    /// How much later than a row of this side its partners can be.
    Millis reachOf(std::size_t side) const { return side == 0 ? -m_plan->lowest : m_plan->highest; }
    Millis progress(const StageFlow& flow) const;
    void setTimer(Side& side, std::size_t index, Millis time, KeyId key);
    /// Lets go of the rows that no partner can reach any more.
    void expire(std::array<Side, 2>& sides, std::size_t side, StageFlow& flow);

    const IntervalJoinPlan* m_plan;
    Pairer m_pairer;
    bool m_followsClock;
    KeyTable<std::array<Side, 2>> m_rows;
    KeyAlarms m_alarms;
    /// For each side, up to which time rows were last let go, of whichever key.
    std::array<Millis, 2> m_expiredUpTo{};
    std::int64_t m_held = 0;
};

class TemporalJoinStage : public StageDefaults {
public:
    TemporalJoinStage(const TemporalJoinPlan& plan, const StagePlan& /*stage*/)
        : m_plan(&plan), m_pairer(plan.pairing) {}

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    std::int64_t held() const { return m_held; }

private:
    struct WaitingRow {
        Millis time;
        Seq seq;
        Values values;
        RowKind kind;
    };
    struct History {
        /// A heap, with the earliest first.
        std::vector<WaitingRow> waiting;
        std::map<Millis, TimedRow> versions;
        /// Old versions are let go only when this timer fires.
        Millis due = kNever;
    };

    void wakeBy(History& history, Millis time, KeyId key);
    void join(History& history, const WaitingRow& row, bool canMatch, StageFlow& flow);

    const TemporalJoinPlan* m_plan;
    Pairer m_pairer;
    KeyTable<History> m_histories;
    KeyAlarms m_alarms;
    std::int64_t m_held = 0;
};

} // namespace tidemark
