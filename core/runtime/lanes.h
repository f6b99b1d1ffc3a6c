#pragma once

#include "model/batch.h"
#include "sources/source.h"

namespace tidemark {

/// A source, and its records that are decoded but not yet merged.
struct FeedLane : OpenSource {
    Batch pending;
    std::size_t nextRecord = 0;
    std::size_t nextMark = 0;
    /// Its records arrive by the wall clock.
    bool followsWallClock = false;
    /// The other lanes do not wait for its next record.
    bool mayBeSilent = false;
    /// It is read like a file for now, and will then follow the wall clock.
    bool isInBacklog = false;
    bool hasClock = false;
    bool isEnding = false;
    bool hasEnded = false;
    /// Its source has more than has been taken in.
    bool isBehind = false;
    /// How often, and since when, its source has had something at every read.
    std::int64_t readsSinceWaiting = 0;
    Timestamp busySince;

    bool isDrained() const { return nextRecord == pending.size() && nextMark == pending.marks.size(); }
    bool isDone() const { return hasEnded && isDrained(); }
    bool isReady() const { return hasClock && !isDrained(); }

    /// Takes the content of a decoded batch, and leaves it buffers to use again.
    void add(Batch& batch);
};

/// Moves the lanes' records and marks to `merged` in order of arrival, as far as `horizon`. A tie goes to the lane
/// listed first. False if it stopped short, because a lane that has run dry may yet bring an earlier record.
bool mergeLanes(std::span<FeedLane> lanes, Timestamp horizon, Batch& merged);

} // namespace tidemark
