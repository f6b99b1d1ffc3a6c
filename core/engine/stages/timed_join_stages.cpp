#include "engine/stages/timed_join_stages.h"

#include <algorithm>

namespace tidemark {

namespace {

/// Lets the row and its two neighbours in time on the other side take note of each other.
void meetNeighbours(TimedRow& row, Millis time, TimedRows& others) {
    const auto meet = [&](TimedRows::value_type& other) {
        const Millis distance = std::abs(other.first - time);
        if (distance < row.nearest.distance)
            row.nearest = {other.second.seq, distance};
        if (distance < other.second.nearest.distance)
            other.second.nearest = {row.seq, distance};
    };
    const auto next = others.lower_bound(time);
    if (next != others.begin())
        meet(*std::prev(next));
    if (next != others.end())
        meet(*next);
}

void prefetchFirst(const TimedRows& rows) {
    if (!rows.empty()) {
        fetchEarly(&rows.begin()->first);
        fetchEarly(&rows.begin()->second.nearest);
    }
}

/// Removes the rows up to a time, and gives up on those that found no partner. Returns how many it removed.
std::int64_t letGoUpTo(Millis time, std::size_t side, TimedRows& rows, TimedRows& others, Pairer& pairer,
                       StageFlow& flow) {
    std::int64_t count = 0;
    for (auto entry = rows.begin(); entry != rows.end() && entry->first <= time; entry = rows.erase(entry), ++count) {
        TimedRow& row = entry->second;
        if (!row.isMatched) {
            meetNeighbours(row, entry->first, others);
            pairer.giveUp(RowKind::Insert, {side, row.seq, row.values}, row.nearest.seq, flow);
        }
    }
    return count;
}

} // namespace

// Window join

void WindowJoinStage::take(const StageRow& row, StageFlow& flow) {
    const Millis end = eventTimeOf(row.values[m_plan->windowEnds[row.side]]);
    const Millis due = firingTimeOf(end, m_plan->followsZone, flow);
    if (due <= flow.watermark()) {
        flow.decide(row.seq, Outcome::Dropped);
        return;
    }
    const KeyId key = m_rows.enter(row.values, m_pairer.keyColumnsOf(row));
    Sides& sides = m_rows[key];
    if (!sides[0].contains(end) && !sides[1].contains(end))
        m_alarms.set(due, key);
    meetNeighbours(sides[row.side].emplace(end, TimedRow{row.seq, row.values})->second, end, sides[1 - row.side]);
    ++m_held;
}

void WindowJoinStage::advance(StageFlow& flow) {
    const auto firstEndOf = [](const TimedRows& rows) { return rows.empty() ? kNever : rows.begin()->first; };
    const Millis watermark = flow.watermark();
    const auto fetchRows = [this](KeyId key) {
        m_rows.prefetchIndex(key);
        prefetchFirst(m_rows[key][0]);
        prefetchFirst(m_rows[key][1]);
    };
    while (const auto alarm = m_alarms.takeDue(watermark, m_rows, fetchRows)) {
        const KeyId key = alarm->second;
        Sides& sides = m_rows[key];
        const Millis end = std::min(firstEndOf(sides[0]), firstEndOf(sides[1]));
        if (m_pairer.canMatch(m_rows.key(key)))
            pairUp(sides, end, flow);
        for (const std::size_t side : {0U, 1U})
            m_held -= letGoUpTo(end, side, sides[side], sides[1 - side], m_pairer, flow);
        if (sides[0].empty() && sides[1].empty())
            m_rows.erase(key);
    }
}

void WindowJoinStage::pairUp(Sides& sides, Millis end, StageFlow& flow) {
    const auto [firstRight, endOfRight] = sides[1].equal_range(end);
    for (auto [entry, endOfLeft] = sides[0].equal_range(end); entry != endOfLeft; ++entry) {
        TimedRow& left = entry->second;
        const SideRow row{0, left.seq, left.values};
        for (auto other = firstRight; other != endOfRight; ++other) {
            TimedRow& right = other->second;
            const bool isSettled = m_pairer.givesOnlyLeft() && left.isMatched;
            if (isSettled && std::prev(endOfRight)->second.isMatched && !m_plan->pairing.condition)
                break;
            if ((isSettled && right.isMatched) || !m_pairer.accepts(row, right.values, flow))
                continue;
            if (m_pairer.givesOnlyLeft() && !right.isMatched)
                flow.decide(right.seq, Outcome::Passed);
            left.isMatched = right.isMatched = true;
            if (m_pairer.type() == JoinType::Anti && !isSettled)
                flow.decide(left.seq, Outcome::Filtered, right.seq);
            else if (!isSettled)
                m_pairer.emitPair(RowKind::Insert, row, right.seq, right.values, flow);
        }
    }
}

// Interval join

Millis IntervalJoinStage::progress(const StageFlow& flow) const {
    return m_followsClock ? flow.now() : std::max<Millis>(flow.watermark(), 0);
}

void IntervalJoinStage::take(const StageRow& row, StageFlow& flow) {
    const SideRow arrived{row.side, row.seq, row.values};
    if (isEmpty()) {
        m_pairer.giveUp(RowKind::Insert, arrived, 0, flow);
        return;
    }
    const std::size_t otherSide = 1 - row.side;
    const Millis time = m_followsClock ? flow.now() : eventTimeOf(row.values[m_plan->times[row.side]]);
    const Millis latest = time + reachOf(row.side);
    const KeyId key = m_rows.enter(row.values, m_pairer.keyColumnsOf(row));
    std::array<Side, 2>& sides = m_rows[key];
    Side& own = sides[row.side];
    TimedRows& others = sides[otherSide].rows;
    TimedRow kept{row.seq};
    meetNeighbours(kept, time, others);

    if (m_expiredUpTo[otherSide] < latest) {
        auto other = m_pairer.canMatch(m_rows.key(key)) ? others.lower_bound(time - reachOf(otherSide)) : others.end();
        for (; other != others.end() && other->first <= latest; ++other) {
            if (m_pairer.accepts(arrived, other->second.values, flow)) {
                kept.isMatched = other->second.isMatched = true;
                m_pairer.emitPair(RowKind::Insert, arrived, other->second.seq, other->second.values, flow);
            }
        }
        expire(sides, otherSide, flow);
    }

    if (progress(flow) < latest) {
        kept.values = row.values;
        own.rows.emplace(time, std::move(kept));
        ++m_held;
        if (!own.clearsAt)
            setTimer(own, row.side, time, key);
        return;
    }
    if (!kept.isMatched && !m_followsClock && !m_pairer.isOuter(row.side) && time <= flow.watermark())
        flow.decide(row.seq, Outcome::Dropped);
    else if (!kept.isMatched)
        m_pairer.giveUp(RowKind::Insert, arrived, kept.nearest.seq, flow);
    if (!own.clearsAt && !sides[otherSide].clearsAt)
        m_rows.erase(key);
}

void IntervalJoinStage::setTimer(Side& side, std::size_t index, Millis time, KeyId key) {
    side.clearsAt = time + reachOf(index) + m_plan->clearingDelay + 1;
    m_alarms.set(*side.clearsAt, key);
}

void IntervalJoinStage::expire(std::array<Side, 2>& sides, std::size_t side, StageFlow& flow) {
    m_expiredUpTo[side] = progress(flow) - reachOf(side) - 1;
    m_held -= letGoUpTo(m_expiredUpTo[side], side, sides[side].rows, sides[1 - side].rows, m_pairer, flow);
}

void IntervalJoinStage::advance(StageFlow& flow) {
    const Millis watermark = flow.watermark();
    const auto fetchRows = [this](KeyId key) {
        m_rows.prefetchIndex(key);
        prefetchFirst(m_rows[key][0].rows);
        prefetchFirst(m_rows[key][1].rows);
    };
    while (const auto alarm = m_alarms.takeDue(watermark, m_rows, fetchRows)) {
        const auto [time, key] = *alarm;
        std::array<Side, 2>& sides = m_rows[key];
        if (sides[0].clearsAt != time && sides[1].clearsAt != time)
            continue;
        for (const std::size_t index : {1U, 0U}) {
            Side& side = sides[index];
            if (side.clearsAt != time)
                continue;
            expire(sides, index, flow);
            if (!side.rows.empty() && side.rows.begin()->first > 0) {
                setTimer(side, index, side.rows.begin()->first, key);
                continue;
            }
            // Flink takes an earliest time that is not after 1970 to mean that no row is left.
            for (const auto& [rowTime, row] : side.rows) {
                if (!row.isMatched)
                    flow.decide(row.seq, Outcome::Dropped);
            }
            m_held -= std::ssize(side.rows);
            side = {};
        }
        if (!sides[0].clearsAt && !sides[1].clearsAt)
            m_rows.erase(key);
    }
}

// Temporal join

void TemporalJoinStage::take(const StageRow& row, StageFlow& flow) {
    const Millis time = eventTimeOf(row.values[m_plan->times[row.side]]);
    const KeyId key = m_histories.enter(row.values, m_pairer.keyColumnsOf(row));
    History& history = m_histories[key];
    if (row.side == 0) {
        history.waiting.push_back({time, row.seq, row.values, row.kind});
        std::ranges::push_heap(history.waiting, std::greater(), &WaitingRow::time);
        ++m_held;
    } else {
        TimedRow& version = history.versions[time];
        if (version.seq == 0)
            ++m_held;
        else if (!version.isMatched)
            flow.decide(version.seq, Outcome::Duplicate, row.seq);
        version = {row.seq, row.values, row.kind};
    }
    wakeBy(history, time, key);
}

void TemporalJoinStage::wakeBy(History& history, Millis time, KeyId key) {
    if (time < history.due)
        m_alarms.set(history.due = time, key);
}

void TemporalJoinStage::advance(StageFlow& flow) {
    const Millis watermark = flow.watermark();
    while (const auto alarm = m_alarms.takeDue(watermark, m_histories, [](KeyId /*key*/) {})) {
        const auto [time, key] = *alarm;
        History& history = m_histories[key];
        if (history.due != time)
            continue;
        m_held -= std::ssize(history.waiting) + std::ssize(history.versions);

        std::vector<WaitingRow>& waiting = history.waiting;
        auto ready = waiting.end();
        for (; ready != waiting.begin() && waiting.front().time <= watermark; --ready)
            std::ranges::pop_heap(waiting.begin(), ready, std::greater(), &WaitingRow::time);
        std::ranges::sort(ready, waiting.end(), {}, &WaitingRow::seq);
        for (auto row = ready; row != waiting.end(); ++row) {
            fetchEarly(row[std::min<std::ptrdiff_t>(4, waiting.end() - row - 1)].values.data());
            join(history, *row, m_pairer.canMatch(m_histories.key(key)), flow);
        }
        waiting.erase(ready, waiting.end());

        auto& versions = history.versions;
        while (versions.size() > 1 && std::next(versions.begin())->first <= watermark) {
            if (!versions.begin()->second.isMatched)
                flow.decide(versions.begin()->second.seq, Outcome::Unmatched);
            versions.erase(versions.begin());
        }
        m_held += std::ssize(waiting) + std::ssize(versions);

        history.due = kNever;
        if (!waiting.empty())
            wakeBy(history, waiting.front().time, key);
        else if (versions.empty())
            m_histories.erase(key);
    }
}

void TemporalJoinStage::join(History& history, const WaitingRow& row, bool canMatch, StageFlow& flow) {
    const SideRow left{0, row.seq, row.values};
    const auto next = history.versions.upper_bound(row.time);
    if (next == history.versions.begin()) {
        m_pairer.giveUp(row.kind, left, history.versions.empty() ? 0 : next->second.seq, flow);
        return;
    }
    TimedRow& version = std::prev(next)->second;
    if (canMatch && adds(version.kind) && m_pairer.accepts(left, version.values, flow)) {
        version.isMatched = true;
        m_pairer.emitPair(row.kind, left, version.seq, version.values, flow);
    } else {
        m_pairer.giveUp(row.kind, left, version.seq, flow);
    }
}

} // namespace tidemark
