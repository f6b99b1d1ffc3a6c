#pragma once

#include "engine/stages/stage_flow.h"

#include <deque>

namespace tidemark {

/// The journal and the log of one stage. Its journal is derived: it has the rows that reached the stage, each with the
/// rows of the stage before that it was made from.
class StageLog {
public:
    struct Row {
        Millis arrival = 0;
        Values values;
        RowKind kind = RowKind::Insert;
        /// Which of the stage's inputs it came by.
        std::size_t side = 0;
        Outcome outcome = Outcome::Waiting;
        Millis decidedAt = 0;
        /// The row of this stage that decided the matter, or 0.
        Seq other = 0;
        std::size_t firstOrigin = 0;
    };
    struct Step {
        Millis at = 0;
        Millis watermark = 0;
    };

    Seq lastSeq() const { return std::ssize(m_rows); }
    const Row& row(Seq seq) const { return m_rows[static_cast<std::size_t>(seq - 1)]; }
    /// For a source, it is the record.
    std::span<const Seq> originsOf(Seq seq) const;
    /// The stage's watermark once all that happens at this instant is over.
    Millis watermarkAt(Millis instant) const;

private:
    friend class JobLog;

    std::deque<Row> m_rows;
    std::vector<Seq> m_origins;
    std::vector<Step> m_steps;
};

/// The rows of one stage that were made from a record.
struct Reach {
    StageId stage = 0;
    std::vector<Seq> rows;
};

/// Keeps a log for each stage of a job. The engine must track members, or a window's row has no origins.
class JobLog : public StageObserver {
public:
    /// The plan outlives it.
    explicit JobLog(const JobPlan& plan) : m_plan(&plan), m_stages(plan.stages.size()) {}

    const StageLog& operator[](StageId stage) const { return m_stages[stage]; }
    /// Follows a record forwards, and lists the stages that it reached.
    std::vector<Reach> journeyOf(Seq record) const;
    /// Follows a row backwards, to the first record that it was made from. A row of `VALUES` has none.
    std::optional<Seq> recordOf(StageId stage, Seq row) const;

private:
    void arrived(StageId stage, const StageRow& row, std::span<const Seq> origins, Millis at) override;
    void decided(StageId stage, Seq row, Outcome outcome, Seq other, Millis at) override;
    void watermarkMoved(StageId stage, Millis watermark, Millis at) override;

    const JobPlan* m_plan;
    std::vector<StageLog> m_stages;
};

} // namespace tidemark
