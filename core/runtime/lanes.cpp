#include "runtime/lanes.h"

#include <algorithm>
#include <queue>

namespace tidemark {
namespace {

/// Records that come before an input's first usable arrival time take that time, if it comes within this many.
constexpr std::size_t kLongestWaitForClock = 65'536;

bool isAtMark(const FeedLane& lane) {
    const std::vector<Mark>& marks = lane.pending.marks;
    return lane.nextMark < marks.size() && marks[lane.nextMark].after <= static_cast<Seq>(lane.nextRecord);
}

Timestamp nextTime(const FeedLane& lane) {
    return isAtMark(lane) ? lane.pending.marks[lane.nextMark].at : lane.pending.events[lane.nextRecord].arrival;
}

void startClock(FeedLane& lane) {
    const std::span events(lane.pending.events.data(), std::min(lane.pending.size(), kLongestWaitForClock));
    const auto timed = std::ranges::find_if(events, isFinite, &Event::arrival);
    if (timed == events.end() && !lane.hasEnded && events.size() < kLongestWaitForClock)
        return;
    const Timestamp start = timed == events.end() ? Timestamp() : timed->arrival;
    for (Event& event : std::span(events.begin(), timed))
        event.arrival = start;
    lane.hasClock = true;
}

/// Moves the lane's next mark, or its next records as far as they arrive by `until`.
void moveNext(FeedLane& lane, Timestamp until, Batch& merged) {
    if (isAtMark(lane)) {
        merged.marks.push_back(lane.pending.marks[lane.nextMark++]);
        merged.marks.back().after = std::ssize(merged);
        return;
    }
    const std::size_t from = lane.nextRecord++;
    while (!lane.isDrained() && !isAtMark(lane) && nextTime(lane) <= until)
        ++lane.nextRecord;
    merged.append(lane.pending, from, lane.nextRecord);
}

} // namespace

void FeedLane::add(Batch& batch) {
    if (isDrained()) {
        std::swap(pending, batch);
        nextRecord = nextMark = 0;
    } else {
        pending.append(batch, 0, batch.size());
        for (std::size_t index = 0; index < batch.marks.size(); ++index) {
            pending.raw.addMark(batch.raw.marks()[index]);
            pending.marks.emplace_back(batch.marks[index]).after = std::ssize(pending);
        }
    }
    if (!hasClock)
        startClock(*this);
}

bool mergeLanes(std::span<FeedLane> lanes, Timestamp horizon, Batch& merged) {
    if (lanes.size() == 1 && lanes.front().hasClock) {
        std::swap(merged, lanes.front().pending);
        return true;
    }
    const auto holdsBack = [](const FeedLane& lane) { return !lane.isReady() && !lane.hasEnded && !lane.mayBeSilent; };
    if (std::ranges::any_of(lanes, holdsBack))
        return false;
    using Turn = std::pair<Timestamp, FeedLane*>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (FeedLane& lane : lanes) {
        if (lane.isReady())
            turns.emplace(nextTime(lane), &lane);
    }
    while (!turns.empty() && turns.top().first <= horizon) {
        FeedLane& lane = *turns.top().second;
        turns.pop();
        const Timestamp until = turns.empty()                ? horizon
                                : turns.top().second < &lane ? minus(turns.top().first, Duration(1))
                                                             : turns.top().first;
        moveNext(lane, std::min(until, horizon), merged);
        if (holdsBack(lane))
            return false;
        if (lane.isReady())
            turns.emplace(nextTime(lane), &lane);
    }
    return true;
}

} // namespace tidemark
