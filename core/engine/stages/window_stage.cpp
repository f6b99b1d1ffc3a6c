#include "engine/stages/window_stage.h"

#include "language/local_time.h"

#include <algorithm>
#include <numeric>

namespace tidemark {

WindowStage::WindowStage(const WindowPlan& plan, const StagePlan& stage, bool tracksMembers)
    : m_plan(&plan), m_windows(plan.windowing, stage.followsClock, tracksMembers), m_followsClock(stage.followsClock) {
    m_areSmall = std::ranges::all_of(plan.aggregates, [](const AggregateCall& call) {
        constexpr std::array<std::string_view, 6> kSmall{"COUNT", "SUM", "$SUM0", "AVG", "MIN", "MAX"};
        return !call.isDistinct && !call.retracts && std::ranges::count(kSmall, call.name) > 0;
    });
}

Millis WindowStage::misalignedSlice(const absl::TimeZone& zone) {
    if (m_slice)
        return *m_slice;
    const Windowing& windowing = m_plan->windowing;
    const WindowSettings& settings = windowing.settings;
    if (m_followsClock || windowing.isGroupWindow || !settings.isAligned())
        return m_slice.emplace(0);
    const Millis slice = std::gcd(settings.size / kMillisecond, settings.traits().grid.step / kMillisecond);
    // Nor does Flink heed a zone here, unless that still has summer time.
    constexpr Millis kWinter2100 = 4'102'444'800'000;
    constexpr Millis kSummer2100 = 4'118'083'200'000;
    const Millis shift = windowing.followsZone ? localTimeOf(kWinter2100, zone) - kWinter2100 : 0;
    const bool hasSummerTime = localTimeOf(kSummer2100, zone) - kSummer2100 != shift;
    return m_slice.emplace((settings.offset / kMillisecond - (hasSummerTime ? 0 : shift)) % slice == 0 ? 0 : slice);
}

void WindowStage::take(const StageRow& row, StageFlow& flow) {
    if (misalignedSlice(flow.zone()) == 0)
        place(row, flow);
    else
        m_gathered.emplace_back(row.seq, Change{row.kind, row.values});
}

void WindowStage::placeGathered(StageFlow& flow) {
    for (const auto& [seq, row] : m_gathered)
        place({seq, 0, row.kind, row.values}, flow);
    m_gathered.clear();
}

void WindowStage::place(const StageRow& row, StageFlow& flow) {
    windowOperator().useFollower(*this);
    m_row = &row;

    m_windows.place(row.seq, RowWindows::timeOf(m_plan->windowing, row.values[m_plan->time], flow), row.values,
                    m_plan->key, flow);
}

void WindowStage::advance(StageFlow& flow) {
    if (const Millis slice = misalignedSlice(flow.zone()); slice != 0 && flow.watermark() >= m_gathersUntil) {
        placeGathered(flow);
        m_gathersUntil = (floorDiv(flow.watermark() + 1, slice) + 1) * slice - 1;
    }
    windowOperator().useFollower(*this);
    m_flow = &flow;
    m_windows.advance(flow, *this);
}

WindowStage::Content& WindowStage::contentOf(AccumulatorId id) {
    if (id >= m_contents.size())
        m_contents.resize(id + std::size_t{1}, {0, std::vector<AggregateTally>(m_plan->aggregates.size())});
    return m_contents[id];
}

std::int64_t WindowStage::keptValuesOf(const Content& content) {
    std::size_t kept = 0;
    for (const AggregateTally& tally : content.tallies)
        kept += tally.keptValues();
    return static_cast<std::int64_t>(kept);
}

void WindowStage::cleared(AccumulatorId id) {
    Content& content = contentOf(id);
    m_keptValues -= keptValuesOf(content);
    content.rows = 0;
    std::ranges::fill(content.tallies, AggregateTally());
}

void WindowStage::added(AccumulatorId id) {
    Content& content = contentOf(id);
    const bool isAdded = adds(m_row->kind);
    content.rows += isAdded ? 1 : -1;
    m_keptValues -= keptValuesOf(content);
    for (std::size_t index = 0; index < content.tallies.size(); ++index) {
        if (isAdded)
            content.tallies[index].add(m_plan->aggregates[index], m_row->values);
        else
            content.tallies[index].retract(m_plan->aggregates[index], m_row->values);
    }
    m_keptValues += keptValuesOf(content);
}

void WindowStage::merged(AccumulatorId into, AccumulatorId from) {
    contentOf(std::max(into, from));
    Content& whole = m_contents[into];
    const Content& part = m_contents[from];
    // The slices come oldest first, and Flink adds up those of a hopping window newest first.
    const bool goesFirst =
        !m_areSmall && m_plan->windowing.settings.type == WindowType::Sliding && !m_plan->windowing.isGroupWindow;
    m_keptValues -= keptValuesOf(whole);
    whole.rows += part.rows;
    for (std::size_t index = 0; index < whole.tallies.size(); ++index) {
        const AggregateCall& call = m_plan->aggregates[index];
        if (goesFirst && (call.name == "LISTAGG" || call.name == "ARRAY_AGG"))
            whole.tallies[index].merge(call, std::exchange(whole.tallies[index], part.tallies[index]));
        else
            whole.tallies[index].merge(call, part.tallies[index]);
    }
    m_keptValues += keptValuesOf(whole);
}

void WindowStage::fired(Firing& firing) {
    const Content& content = contentOf(m_reported);
    if (content.rows == 0)
        return;
    Values& row = m_result;
    row.assign(m_windows.key(firing.key).begin(), m_windows.key(firing.key).end());
    for (std::size_t index = 0; index < content.tallies.size(); ++index)
        row.push_back(content.tallies[index].result(m_plan->aggregates[index]));
    RowWindows::appendBounds(row, firing.window, m_plan->windowing, *m_flow);
    m_flow->handOn(RowKind::Insert, row, firing.members);
}

AssignStage::AssignStage(const AssignPlan& plan, const StagePlan& stage) : m_plan(&plan) {
    if (plan.windowing.settings.isAligned())
        m_grid.emplace(plan.windowing.settings, Timestamp());
    else
        m_sessions.emplace(plan.windowing, stage.followsClock, true);
}

void AssignStage::take(const StageRow& row, StageFlow& flow) {
    const Scope scope = flow.scopeOf(row.values);
    const Value stamp = m_plan->time.evaluate(scope);
    if (stamp.isNull()) {
        flow.decide(row.seq, Outcome::Filtered);
        return;
    }
    const Millis time = RowWindows::timeOf(m_plan->windowing, stamp, flow);
    if (m_sessions) {
        Values key;
        ColumnList all;
        for (const Expression& part : m_plan->key) {
            all.push_back(key.size());
            key.push_back(part.evaluate(scope));
        }
        if (m_sessions->place(row.seq, time, key, all, flow))
            m_waiting[row.seq] = {row.kind, row.values};
        return;
    }
    const WindowGrid::Range windows = m_grid->windowsAt(fromMillis(time));
    if (windows.empty())
        flow.decide(row.seq, Outcome::Filtered);
    for (std::int64_t index = windows.first; index <= windows.last; ++index)
        handOn(row.seq, row.kind, row.values, m_grid->window(index), flow);
}

void AssignStage::advance(StageFlow& flow) {
    m_flow = &flow;
    if (m_sessions)
        m_sessions->advance(flow, *this);
}

void AssignStage::fired(Firing& firing) {
    for (const Seq member : firing.members) {
        const Change row = std::move(m_waiting.extract(member).mapped());
        handOn(member, row.kind, row.values, firing.window, *m_flow);
    }
}

void AssignStage::handOn(Seq seq, RowKind kind, const Values& row, const TimeSpan& window, StageFlow& flow) {
    m_assigned = row;
    RowWindows::appendBounds(m_assigned, window, m_plan->windowing, flow);
    flow.handOn(kind, m_assigned, seq);
}

} // namespace tidemark
