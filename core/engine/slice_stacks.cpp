#include "engine/slice_stacks.h"

namespace tidemark {

bool SliceStacks::addUp(KeyId key, const TimeSpan& window, const Slices& slices, Accumulators& pool,
                        AccumulatorId result) {
    if (key >= m_keys.size())
        m_keys.resize(key + std::size_t{1});
    Stacks& stacks = m_keys[key];
    if (window.end < stacks.until)
        return false;
    if (stacks.back == kNoAccumulator || window.start > stacks.split)
        rebuild(key, window, slices, pool);

    for (; !stacks.front.empty() && stacks.front.back().start < window.start; stacks.front.pop_back())
        pool.release(stacks.front.back().content);
    for (auto slice = slices.lower_bound(toMicros(stacks.until));
         slice != slices.end() && slice->first < toMicros(window.end); ++slice)
        pool.mergeValues(stacks.back, slice->second.content);
    stacks.until = window.end;

    if (!stacks.front.empty())
        pool.mergeValues(result, stacks.front.back().content);
    pool.mergeValues(result, stacks.back);
    return true;
}

void SliceStacks::rebuild(KeyId key, const TimeSpan& window, const Slices& slices, Accumulators& pool) {
    forget(key, pool);
    Stacks& stacks = m_keys[key];
    for (auto slice = std::make_reverse_iterator(slices.lower_bound(toMicros(window.end)));
         slice != slices.rend() && slice->first >= toMicros(window.start); ++slice) {
        const AccumulatorId suffix = pool.create();
        pool.mergeValues(suffix, slice->second.content);
        if (!stacks.front.empty())
            pool.mergeValues(suffix, stacks.front.back().content);
        stacks.front.push_back({fromMicros(slice->first), suffix});
    }
    stacks.back = pool.create();
    stacks.split = stacks.until = window.end;
}

void SliceStacks::follow(KeyId key, Seq seq, Timestamp time, std::span<const Cell> cells, Accumulators& pool) {
    if (key >= m_keys.size() || time >= m_keys[key].until)
        return;
    if (time >= m_keys[key].split)
        pool.addValues(m_keys[key].back, seq, time, cells);
    else
        forget(key, pool);
}

void SliceStacks::prefetch(KeyId key, const Accumulators& pool) const {
    if (key >= m_keys.size())
        return;
    const Stacks& stacks = m_keys[key];
    pool.prefetch(stacks.back);
    if (stacks.front.size() > 1)
        pool.prefetch(stacks.front.end()[-2].content);
}

void SliceStacks::forget(KeyId key, Accumulators& pool) {
    if (key >= m_keys.size() || m_keys[key].back == kNoAccumulator)
        return;
    Stacks& stacks = m_keys[key];
    for (const Suffix& suffix : stacks.front)
        pool.release(suffix.content);
    stacks.front.clear();
    pool.release(std::exchange(stacks.back, kNoAccumulator));
    stacks.split = stacks.until = kMinusInfinity;
}

} // namespace tidemark
