#include "view/partition_paths.h"

#include "analysis/phrases.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kMostPaths = 6;
constexpr Seq kMostRecordsToTrace = 50'000;

/// Follows one partition as the engine does.
class PartitionTrace {
public:
    PartitionTrace(const RunView& view, PartitionId id, Timestamp lastHeard, Duration resolution)
        : m_view(view), m_settings(view.policy().watermark), m_lastHeard(lastHeard), m_resolution(resolution),
          m_path{abridged(view.journal.names().partition(id).label, 24)} {}

    void hear(Position when, Timestamp proposed) {
        passSilence({when.seq - 1, when.clock});
        m_lastHeard = when.clock;
        if (proposed <= m_watermark)
            return;
        m_watermark = proposed;
        if (m_path.points.empty() || elapsed(m_path.points.back().value, proposed) >= m_resolution)
            m_path.points.push_back({when, proposed});
    }

    PartitionPath finish(const PartitionState& state) {
        if (state.status == PartitionStatus::Ended)
            return std::move(m_path);
        if (m_path.points.empty()) {
            m_watermark = state.watermark;
            m_lastHeard = state.lastHeard;
            m_path.points.push_back({m_view.arrivalOf(state.raisedBy), m_watermark});
        }
        passSilence(m_view.position);
        m_path.points.push_back({m_view.position, m_watermark});
        return std::move(m_path);
    }

private:
    void passSilence(Position until) {
        const Timestamp idleFrom = plus(m_lastHeard, m_settings.idleTimeout);
        if (m_settings.idleTimeout == kNoTime || idleFrom > until.clock)
            return;
        const auto at = [&](Timestamp clock) {
            return m_settings.idleMode == IdleMode::Advance
                       ? std::max(m_watermark, minus(clock, m_settings.maxOutOfOrderness))
                       : m_watermark;
        };
        m_path.points.push_back({m_view.journal.at(idleFrom), at(idleFrom)});
        m_watermark = at(until.clock);
        m_path.points.push_back({.when = until, .value = m_watermark, .isRamp = true, .wasIdle = true});
    }

    const RunView& m_view;
    const WatermarkSettings& m_settings;
    Timestamp m_lastHeard;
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

} // namespace

std::vector<PartitionPath> tracePartitions(const RunView& view, const TimeSpan& range) {
    const WatermarkSettings& settings = view.policy().watermark;
    const std::vector<PartitionId> ids = slowestPartitions(view);
    if (view.position.seq < view.journal.firstSeq() || (ids.size() < 2 && settings.idleTimeout == kNoTime))
        return {};
    // Earlier records leave every watermark to the left of the view.
    const TimeSpan relevant{minus(range.start, range.length()),
                            plus(plus(range.end, range.length()), settings.maxOutOfOrderness)};
    Seq first = view.position.seq + 1;
    Seq last = 0;
    view.journal.forEachBlock(view.position.seq, [&](const EventBlock& block, Seq from, Seq to) {
        first = block.latest >= relevant.start ? std::min(first, from) : first;
        last = block.earliest < relevant.end ? to : last;
    });
    if (last - first > kMostRecordsToTrace)
        return {};

    std::vector<PartitionTrace> traces;
    traces.reserve(ids.size());
    for (const PartitionId id : ids)
        traces.emplace_back(view, id, view.arrivalOf(std::min(first, view.position.seq)).clock, range.length() / 300);
    for (Seq seq = first; seq <= last; ++seq) {
        const auto [batch, index] = view.journal.place(seq);
        const Event& event = batch.events[index];
        if (const auto id = std::ranges::find(ids, event.partition);
            id != ids.end() && event.kind != EventKind::Rejected)
            traces.begin()[id - ids.begin()].hear({seq, event.arrival},
                                                  proposedWatermark(settings, event, batch.cellsOf(index)));
    }
    std::vector<PartitionPath> paths;
    for (std::size_t index = 0; index < ids.size(); ++index)
        paths.push_back(traces[index].finish(view.engine.partitions().partitions()[ids[index]]));
    return paths;
}

} // namespace tidemark
