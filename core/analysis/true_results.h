#pragma once

#include "analysis/run_copy.h"

namespace tidemark {

/// A window that lost events: what it emitted, beside what it would hold with nothing dropped.
struct TrueResult {
    KeyId key = 0;
    /// For sessions, the bounds with nothing dropped.
    TimeSpan window;
    /// All that was reported of its events, in any pane or session. None if nothing was.
    std::optional<WindowValues> emitted;
    /// None if some of its events may have been forgotten.
    std::optional<WindowValues> truth;
    std::int64_t lost = 0;
    Seq firstLost = 0;

    /// The emitted value less the true one. An index after the last aggregate stands for the count. A window that never
    /// fired has emitted 0.
    std::optional<double> error(std::size_t aggregate) const;
};

/// The true results of the windows that lost events. All other windows have emitted their true results.
class TrueResults {
public:
    /// None if it was cancelled.
    static std::optional<TrueResults> of(const RunCopy& run, const Progress& progress = {});

    /// By key and start.
    const std::vector<TrueResult>& windows() const { return m_windows; }
    std::span<const TrueResult> ofKey(KeyId key) const;
    /// The one with these bounds; of sessions, the one that contains them.
    const TrueResult* find(KeyId key, const TimeSpan& window) const;
    /// The largest error first, as `TrueResult::error` has it.
    const std::vector<std::size_t>& worstFirst(std::size_t aggregate) const;

private:
    TrueResult* findToChange(KeyId key, const TimeSpan& window) { return const_cast<TrueResult*>(find(key, window)); }
    TrueResult* ownerOf(KeyId key, const TimeSpan& window);
    void countLosses(const RunCopy& run);
    void addEmitted(const RunCopy& run);
    void rank(std::size_t aggregates);

    bool m_areSessions = false;
    std::vector<TrueResult> m_windows;
    std::vector<std::vector<std::size_t>> m_rankings;
};

} // namespace tidemark
