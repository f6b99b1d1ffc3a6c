#pragma once

#include "engine/window_store.h"

#include <vector>

namespace tidemark {

/// Adds up the slices of each key's overlapping windows as they fire one after the other, in constant time each.
///
/// It is the method of two stacks. Of a window with the slices a b c d e, the front may hold a+b+c, b+c and c, and the
/// back d+e. The next window drops a+b+c and adds f to the back, so it is (b+c) + (d+e+f). When the front runs out, it
/// is built again from the window's slices.
class SliceStacks {
public:
    /// Puts the values of the window's slices into `result`, which is empty. False if the window lies before the one
    /// that was asked for last, so that the stacks are no help.
    bool addUp(KeyId key, const TimeSpan& window, const Slices& slices, Accumulators& pool, AccumulatorId result);
    /// An event was added to a slice, which the stacks may already cover.
    void follow(KeyId key, Seq seq, Timestamp time, std::span<const Cell> cells, Accumulators& pool);
    void forget(KeyId key, Accumulators& pool);
    void prefetch(KeyId key, const Accumulators& pool) const;

private:
    struct Suffix {
        Timestamp start;
        /// The slices from `start` up to the split.
        AccumulatorId content;
    };

    struct Stacks {
        /// The earliest start is last.
        std::vector<Suffix> front;
        /// The slices from `split` up to `until`.
        AccumulatorId back = kNoAccumulator;
        Timestamp split = kMinusInfinity;
        Timestamp until = kMinusInfinity;
    };

    void rebuild(KeyId key, const TimeSpan& window, const Slices& slices, Accumulators& pool);

    std::vector<Stacks> m_keys;
};

} // namespace tidemark
