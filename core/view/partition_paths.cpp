#include "view/partition_paths.h"

#include "model/text.h"
#include "view/event_marks.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kMostPaths = 6;
constexpr Seq kMostRecordsToTrace = 50'000;

/// Draws one partition's path from what its records proposed, and from the log of its idle spans.
class PartitionTrace {
public:
    PartitionTrace(const RunView& view, PartitionId id, Duration resolution)
        : m_resolution(resolution), m_path{abridged(view.partitionLabel(id), 24)} {}

    void hear(Position when, Timestamp proposed) {
        if (proposed <= m_watermark)
            return;
        m_watermark = proposed;
        if (m_path.points.empty() || elapsed(m_path.points.back().value, proposed) >= m_resolution)
            m_path.points.push_back({when, proposed});
    }

    void change(const IdleChange& change) {
        m_watermark = change.watermark;
        m_path.points.push_back(
            {.when = positionOf(change), .value = m_watermark, .isRamp = !change.isIdle, .wasIdle = !change.isIdle});
    }

    PartitionPath finish(const RunView& view, PartitionId id) {
        const PartitionState& state = view.engine.partitions().partitions()[id];
        if (state.status == PartitionStatus::Ended)
            return std::move(m_path);
        if (m_path.points.empty())
            m_path.points.push_back({view.arrivalOf(state.raisedBy), state.watermark});
        m_path.isIdle = state.status == PartitionStatus::Idle;
        m_path.points.push_back({.when = view.position,
                                 .value = view.engine.partitions().watermarkOf(id, view.position.clock),
                                 .isRamp = m_path.isIdle,
                                 .wasIdle = m_path.isIdle});
        return std::move(m_path);
    }

private:
    Duration m_resolution;
    Timestamp m_watermark = kMinusInfinity;
    PartitionPath m_path;
};

/// In order of their ids, so that each keeps its colour.
std::vector<PartitionId> slowestPartitions(const RunView& view) {
    const std::vector<PartitionState>& states = view.engine.partitions().partitions();
    std::vector<PartitionId> ids;
    for (PartitionId id = 0; id < states.size(); ++id) {
        if (states[id].status != PartitionStatus::Unknown)
            ids.push_back(id);
    }
    const auto last = ids.begin() + static_cast<std::ptrdiff_t>(std::min(ids.size(), kMostPaths));
    std::ranges::nth_element(ids, last, {}, [&](PartitionId id) { return states[id].watermark; });
    ids.erase(last, ids.end());
    std::ranges::sort(ids);
    return ids;
}

/// The first and last record that can put a watermark near the range.
std::pair<Seq, Seq> recordsNear(const RunView& view, const TimeSpan& range) {
    const TimeSpan relevant{minus(range.start, range.length()),
                            view.rules().timeToPropose(plus(range.end, range.length()))};
    Seq first = view.position.seq + 1;
    Seq last = 0;
    view.journal.forEachBlock(view.position.seq, [&](const EventBlock& block, Seq from, Seq to) {
        first = block.latest >= relevant.start ? std::min(first, from) : first;
        last = block.earliest < relevant.end ? to : last;
    });
    return {first, last};
}

std::vector<PartitionPath> traceFromRecords(const RunView& view, const std::vector<PartitionId>& ids,
                                            const TimeSpan& range) {
    const auto [first, last] = recordsNear(view, range);
    if (last - first > kMostRecordsToTrace)
        return {};
    std::vector<PartitionTrace> traces;
    traces.reserve(ids.size());
    for (const PartitionId id : ids)
        traces.emplace_back(view, id, range.length() / 300);
    const auto traceOf = [&](PartitionId id) {
        const auto found = std::ranges::find(ids, id);
        return found == ids.end() ? nullptr : &traces.begin()[found - ids.begin()];
    };

    const SharedLog<IdleChange>& changes = view.log().idleChanges();
    std::int64_t next =
        changes.partitionPoint([from = first](const IdleChange& change) { return change.after < from - 1; });
    const auto changeUpTo = [&](Position until) {
        for (; next < changes.endIndex() && positionOf(changes[next]) <= until; ++next) {
            if (PartitionTrace* trace = traceOf(changes[next].partition))
                trace->change(changes[next]);
        }
    };
    for (Seq seq = first; seq <= last; ++seq) {
        const Event event = view.journal.event(seq);
        changeUpTo({seq, event.arrival});
        if (PartitionTrace* trace = traceOf(view.engine.partitionOf(event)))
            trace->hear({seq, event.arrival}, view.rules().proposal(event, view.journal.cells(seq)));
    }
    changeUpTo(std::min(view.position, {std::max(first, last), kPlusInfinity}));

    std::vector<PartitionPath> paths;
    for (std::size_t index = 0; index < ids.size(); ++index)
        paths.push_back(traces[index].finish(view, ids[index]));
    return paths;
}

} // namespace

std::vector<PartitionPath> tracePartitions(const RunView& view, TaskId shownTask, const TimeSpan& range) {
    const std::vector<PartitionId> ids = slowestPartitions(view);
    if (view.position.seq < view.journal.firstSeq() ||
        (ids.size() < 2 && view.policy().watermark.idleTimeout == kZeroDuration))
        return {};
    if (!view.engine.hasTasks())
        return traceFromRecords(view, ids, range);
    std::vector<PartitionPath> paths;
    for (const TaskId task : ids) {
        if (task != shownTask)
            paths.push_back({"task " + abridged(view.partitionLabel(task), 24), traceWatermarkPath(view, task, range)});
    }
    return paths;
}

} // namespace tidemark
