#pragma once

#include "view/picture.h"

namespace tidemark {

Timestamp endOfStep(const Strip& strip, int step, int steps);
/// With `matches`, it counts only those records.
Strip drawStrip(const RunView& view, const Matches* matches);

constexpr Seq kMostDelaySamples = 16'000;

/// An event of a delay field.
struct Speck {
    Seq seq;
    Timestamp time;
    Timestamp arrival;
    /// It was lost or late.
    bool isTrouble = false;
    /// What a scenario's log says of such a one.
    const NotableEvent* notable = nullptr;

    Duration delay() const { return elapsed(time, arrival); }
};

struct DelaySpecks {
    /// One event in `stride`, and those that such a sample would miss.
    std::vector<Speck> sample;
    std::vector<Speck> unusual;
    Seq stride = 1;
    std::vector<Lag> lag;
};

DelayField plotDelays(DelaySpecks specks, const TimeSpan& arrivals,
                      const std::function<EventMark(const Speck&)>& markOf);
/// The events so far that arrived within the timeline's range, or with `matches` only those.
DelayField drawDelayField(const RunView& view, const Timeline& timeline, const Matches* matches);

} // namespace tidemark
