#include "history/job_log.h"

#include <algorithm>

namespace tidemark {

std::span<const Seq> StageLog::originsOf(Seq seq) const {
    const std::size_t end = seq < lastSeq() ? row(seq + 1).firstOrigin : m_origins.size();
    return std::span(m_origins).first(end).subspan(row(seq).firstOrigin);
}

Millis StageLog::watermarkAt(Millis instant) const {
    const auto next = std::ranges::upper_bound(m_steps, instant, {}, &Step::at);
    return next == m_steps.begin() ? kNoWatermark : std::prev(next)->watermark;
}

void JobLog::arrived(StageId stage, const StageRow& row, std::span<const Seq> origins, Millis at) {
    StageLog& log = m_stages[stage];
    log.m_rows.push_back({at, row.values, row.kind, row.side, Outcome::Waiting, at, 0, log.m_origins.size()});
    log.m_origins.insert(log.m_origins.end(), origins.begin(), origins.end());
    const std::vector<Edge>& inputs = m_plan->stages[stage].inputs;
    for (const Seq origin : inputs.empty() ? std::span<const Seq>() : origins) {
        const StageId before = inputs[row.side].from;
        decided(before, origin, Outcome::Passed, 0, at);
    }
}

void JobLog::decided(StageId stage, Seq row, Outcome outcome, Seq other, Millis at) {
    StageLog::Row& entry = m_stages[stage].m_rows[static_cast<std::size_t>(row - 1)];
    if (outcome == Outcome::Passed && entry.outcome != Outcome::Waiting)
        return;
    entry.outcome = outcome;
    entry.other = other;
    entry.decidedAt = at;
}

void JobLog::watermarkMoved(StageId stage, Millis watermark, Millis at) {
    if (watermark > m_stages[stage].watermarkAt(at))
        m_stages[stage].m_steps.push_back({at, watermark});
}

std::vector<Reach> JobLog::journeyOf(Seq record) const {
    std::vector<Reach> reached(m_stages.size());
    const std::vector<Seq> start{record};
    for (StageId stage = 0; stage < m_stages.size(); ++stage) {
        const std::vector<Edge>& inputs = m_plan->stages[stage].inputs;
        const StageLog& log = m_stages[stage];
        reached[stage].stage = stage;
        for (Seq seq = 1; seq <= log.lastSeq(); ++seq) {
            const std::vector<Seq>& before = inputs.empty() ? start : reached[inputs[log.row(seq).side].from].rows;
            const auto isReached = [&](Seq origin) { return std::ranges::binary_search(before, origin); };
            if (!before.empty() && std::ranges::any_of(log.originsOf(seq), isReached))
                reached[stage].rows.push_back(seq);
        }
    }
    std::erase_if(reached, [](const Reach& reach) { return reach.rows.empty(); });
    return reached;
}

std::optional<Seq> JobLog::recordOf(StageId stage, Seq row) const {
    const std::span<const Seq> origins = m_stages[stage].originsOf(row);
    if (origins.empty())
        return std::nullopt;
    const std::vector<Edge>& inputs = m_plan->stages[stage].inputs;
    return inputs.empty() ? origins.front() : recordOf(inputs[m_stages[stage].row(row).side].from, origins.front());
}

} // namespace tidemark
