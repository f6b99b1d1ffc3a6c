#pragma once

#include "history/replay.h"
#include "history/stage_log.h"

namespace tidemark {

/// Keeps a log for each stage of a job. The engine must track members, or a window's row has no origins.
class JobLog : public StageObserver {
public:
    JobLog(std::shared_ptr<const JobPlan> plan, Seq recordsBefore);

    const StageLog& operator[](StageId stage) const { return m_stages[stage]; }
    /// What a sink would write. The origin of each is a row of the sink.
    const StageLog& writtenBy(StageId sink) const { return m_written[sink]; }
    /// Each step of a partition's own watermark is at the record that made it.
    const SharedLog<Level>& watermarksOf(PartitionId partition) const;

    /// The run has taken this record, whether or not it held a row.
    void noteRecord(Seq seq) { m_record = seq; }
    void noteSizes(const Engine& engine);
    void forgetBefore(Position position);

private:
    friend class JobRerun;

    /// What one stage told the next.
    struct SentSignal {
        Position when;
        StageSignal signal;
        std::uint16_t from;
        std::uint16_t lane;
        std::uint32_t outlet;
    };
    /// In `m_order`, any other entry is the stage that the next row reached.
    static constexpr std::uint8_t kSignalSent = 255;
    static constexpr std::uint8_t kStepEnded = 254;

    void signalled(StageId stage, std::uint32_t lane, std::size_t outlet, const StageSignal& signal,
                   Millis at) override;
    void stepEnded() override { m_order.push(kStepEnded); }
    void arrived(StageId stage, const StageRow& row, std::span<const Seq> origins, Millis at) override;
    void decided(StageId stage, Seq row, Outcome outcome, Seq other, Millis at) override;
    void watermarkMoved(StageId stage, Millis watermark, Millis at) override;
    void partitionMoved(PartitionId partition, Millis watermark, Millis at) override;
    void written(StageId sink, RowKind kind, const Values& values, Millis at) override;

    /// The rows of a table that is looked up come before the clock has started.
    Position positionAt(Millis at) const { return {m_record, at < -kFurthestTime ? kMinusInfinity : fromMillis(at)}; }
    Millis timeOf(StageId stage, const StageRow& row, Millis at) const;

    std::shared_ptr<const JobPlan> m_plan;
    std::vector<StageLog> m_stages;
    std::vector<StageLog> m_written;
    /// By stage, the column with the time that it goes by, for each side.
    std::vector<std::optional<std::array<std::size_t, 2>>> m_timeColumns;
    std::vector<SharedLog<Level>> m_partitions;
    /// All that went from stage to stage, in order, so that some stages can be run again without the others.
    SharedLog<std::uint8_t> m_order;
    SharedLog<SentSignal> m_signals;
    Seq m_record;
    Seq m_lastEmitted = 0;
};

} // namespace tidemark
