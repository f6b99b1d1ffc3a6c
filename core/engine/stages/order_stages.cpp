#include "engine/stages/order_stages.h"

#include <algorithm>

namespace tidemark {

// Top-N

void RankStage::take(const StageRow& row, StageFlow& flow) {
    const Ranking& ranking = m_plan->ranking;
    const auto entry = m_rows.try_emplace(pick(row.values, ranking.key), RowOrder{ranking.order}).first;
    OrderedRows& rows = entry->second;
    m_held -= std::ssize(rows);
    if (!adds(row.kind))
        retract(rows, row, flow);
    else if (m_plan->upsertKey.empty() || !update(rows, row, flow))
        add(rows, row, flow);
    m_held += std::ssize(rows);
    if (rows.empty())
        m_rows.erase(entry);
}

RankStage::Leaders RankStage::leadersOf(const OrderedRows& rows) const {
    Leaders leaders;
    for (auto row = rows.begin(); row != rows.end() && std::ssize(leaders) < m_plan->ranking.last; ++row)
        leaders.push_back(&*row);
    return leaders;
}

void RankStage::add(OrderedRows& rows, const StageRow& row, StageFlow& flow) {
    const std::int64_t places = m_plan->ranking.last;
    if (!m_keepsAll && std::ssize(rows) >= places &&
        (rows.empty() || rows.key_comp().compare(row.values, rows.rbegin()->values) >= 0)) {
        flow.decide(row.seq, Outcome::Outranked, rows.empty() ? 0 : rows.rbegin()->seq);
        return;
    }
    const Leaders before = leadersOf(rows);
    const HeldRow& added = *rows.insert({row.seq, row.values}).first;
    const Leaders after = leadersOf(rows);
    if (before == after)
        flow.decide(row.seq, Outcome::Outranked, after.empty() ? 0 : after.back()->seq);
    else if (std::ranges::find(after, &added) - after.begin() + 1 < m_plan->ranking.first)
        flow.decide(row.seq, Outcome::Filtered);
    sendChanges(before, after, nullptr, row, flow);

    if (m_keepsAll)
        m_finder.add(row.values, row.seq);
    if (!m_plan->upsertKey.empty())
        m_latest[pick(row.values, m_plan->upsertKey)] = added;
    if (!m_keepsAll && std::ssize(rows) > places) {
        const auto loser = rows.extract(std::prev(rows.end()));
        m_latest.erase(pick(loser.value().values, m_plan->upsertKey));
    }
}

void RankStage::retract(OrderedRows& rows, const StageRow& row, StageFlow& flow) {
    const Seq seq = m_finder.remove(row.values);
    if (seq == 0) {
        flow.decide(row.seq, Outcome::Unmatched);
        return;
    }
    const Leaders before = leadersOf(rows);
    const auto removed = rows.extract({seq, row.values});
    const Leaders after = leadersOf(rows);
    if (before == after)
        flow.decide(row.seq, Outcome::Outranked, after.empty() ? 0 : after.back()->seq);
    sendChanges(before, after, nullptr, row, flow);
}

bool RankStage::update(OrderedRows& rows, const StageRow& row, StageFlow& flow) {
    const auto entry = m_latest.find(pick(row.values, m_plan->upsertKey));
    if (entry == m_latest.end())
        return false;
    HeldRow& latest = entry->second;
    const bool staysInPlace = rows.key_comp().compare(row.values, latest.values) == 0;
    // Flink's operator for the top row hears only of a row that is better.
    if (staysInPlace && m_plan->ranking.last == 1) {
        flow.decide(row.seq, Outcome::Outranked, latest.seq);
        return true;
    }
    const Leaders before = leadersOf(rows);
    const auto outdated = rows.extract(latest);
    latest = {staysInPlace ? latest.seq : row.seq, row.values};
    rows.insert(latest);
    if (staysInPlace)
        flow.decide(row.seq, Outcome::Passed);
    sendChanges(before, leadersOf(rows), &outdated.value(), row, flow);
    return true;
}

void RankStage::sendChanges(const Leaders& before, const Leaders& after, const HeldRow* outdated, const StageRow& cause,
                            StageFlow& flow) const {
    const auto firstPlace = static_cast<std::size_t>(m_plan->ranking.first - 1);
    const bool isTopRow = m_plan->ranking.last == 1 && !m_keepsAll;
    if (m_plan->hidesRank && firstPlace == 0 && !isTopRow) {
        sendMembers(before, after, outdated != nullptr, cause, flow);
        return;
    }
    const auto oldPlace = static_cast<std::size_t>(std::ranges::find(before, outdated) - before.begin());
    bool owesOutdated = oldPlace < before.size();
    for (std::size_t place = firstPlace; place < std::max(before.size(), after.size()); ++place) {
        if (place >= before.size()) {
            send(RowKind::Insert, *after[place], place, cause, flow);
        } else if (place >= after.size()) {
            send(RowKind::Delete, *before[place], place, cause, flow);
        } else if (before[place] != after[place]) {
            if (m_retracts && place != oldPlace)
                send(RowKind::UpdateBefore, *before[place], place, cause, flow);
            // A row that moves up leaves its old place before it takes the new one.
            if (std::exchange(owesOutdated, false))
                send(RowKind::UpdateBefore, *outdated, oldPlace, cause, flow);
            send(RowKind::UpdateAfter, *after[place], place, cause, flow);
        }
    }
}

/// At most one row has left and one has entered, and the others have kept their order.
void RankStage::sendMembers(const Leaders& before, const Leaders& after, bool isUpdate, const StageRow& cause,
                            StageFlow& flow) const {
    const auto onlyIn = [](const Leaders& one, const Leaders& other) -> const HeldRow* {
        const auto [first, second] = std::ranges::mismatch(one, other);
        if (first == one.end())
            return nullptr;
        // If the other list has a row more here, the one that it lacks comes later.
        if (second == other.end() || std::next(second) == other.end() || *std::next(second) != *first)
            return *first;
        const auto later = std::mismatch(first, one.end(), std::next(second), other.end()).first;
        return later == one.end() ? nullptr : *later;
    };
    if (const HeldRow* gone = onlyIn(before, after))
        send(isUpdate ? RowKind::UpdateBefore : RowKind::Delete, *gone, 0, cause, flow);
    if (const HeldRow* come = onlyIn(after, before))
        send(isUpdate ? RowKind::UpdateAfter : RowKind::Insert, *come, 0, cause, flow);
}

void RankStage::send(RowKind kind, const HeldRow& row, std::size_t place, const StageRow& cause,
                     StageFlow& flow) const {
    const std::array origins{row.seq, cause.seq};
    const bool isTakenBack = !adds(cause.kind) && !adds(kind) && row.values == cause.values;
    flow.handOn(kind, withRank(row.values, m_plan->hidesRank ? 1 : static_cast<std::int64_t>(place) + 1),
                std::span(origins).first(isTakenBack ? 2 : 1));
}

// Top-N of a window

void WindowRankStage::take(const StageRow& row, StageFlow& flow) {
    const Ranking& ranking = m_plan->ranking;
    const Value& end = row.values[m_plan->windowEnd];
    const Millis due = firingTimeOf(eventTimeOf(end), m_plan->followsZone, flow);
    if (due <= flow.watermark()) {
        flow.decide(row.seq, Outcome::Dropped);
        return;
    }
    Values key = pick(row.values, ranking.key);
    key.push_back(end);
    const auto [entry, isNew] = m_leaders.try_emplace(std::move(key), RowOrder{ranking.order});
    if (isNew)
        m_timers.set(due, entry->first);
    OrderedRows& rows = entry->second;
    rows.insert({row.seq, row.values});
    if (std::ssize(rows) <= ranking.last) {
        ++m_held;
        return;
    }
    // Keeping the last row is the one ranking in which the later of two equals wins.
    const bool laterWins = m_plan->isDeduplication && ranking.order.front().isDescending &&
                           rows.key_comp().compare(rows.begin()->values, rows.rbegin()->values) == 0;
    const auto loser = rows.extract(laterWins ? rows.begin() : std::prev(rows.end()));
    flow.decide(loser.value().seq, m_plan->isDeduplication ? Outcome::Duplicate : Outcome::Outranked,
                rows.empty() ? 0 : rows.rbegin()->seq);
}

void WindowRankStage::advance(StageFlow& flow) {
    while (const std::optional<KeyTimers::Timer> timer = m_timers.takeDue(flow)) {
        const auto window = m_leaders.extract(timer->second);
        m_held -= std::ssize(window.mapped());
        std::int64_t rank = 0;
        for (const HeldRow& row : window.mapped()) {
            if (++rank >= m_plan->ranking.first)
                flow.handOn(RowKind::Insert, withRank(row.values, rank), row.seq);
            else
                flow.decide(row.seq, Outcome::Filtered);
        }
    }
}

// Sorting

/// In processing time, Flink sorts all that has gathered by the further keys alone.
SortStage::SortStage(const SortPlan& plan, const StagePlan& stage)
    : m_plan(&plan), m_followsClock(stage.followsClock),
      m_rows(RowOrder{std::span(plan.order).subspan(stage.followsClock ? 1 : 0)}) {}

void SortStage::take(const StageRow& row, StageFlow& flow) {
    if (m_followsClock && m_plan->order.size() == 1) {
        flow.handOn(row.kind, row.values, row.seq);
    } else if (m_followsClock) {
        m_rows.insert({row.seq, row.values});
        m_timers.set(flow.now() + 1, {});
    } else if (timeOf(row.values) > m_lastTime) {
        m_rows.insert({row.seq, row.values});
    } else {
        flow.decide(row.seq, Outcome::Dropped, m_lastRow);
    }
}

void SortStage::advance(StageFlow& flow) {
    bool releasesAll = false;
    while (m_timers.takeDue(flow))
        releasesAll = true;
    while (!m_rows.empty() && (m_followsClock ? releasesAll : timeOf(m_rows.begin()->values) <= flow.watermark())) {
        const HeldRow row = std::move(m_rows.extract(m_rows.begin()).value());
        m_lastTime = timeOf(row.values);
        m_lastRow = row.seq;
        flow.handOn(RowKind::Insert, row.values, row.seq);
    }
}

} // namespace tidemark
