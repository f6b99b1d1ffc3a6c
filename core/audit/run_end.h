#pragma once

#include "analysis/run_copy.h"
#include "history/result_set.h"

namespace tidemark {

/// How far a run had come when its last record arrived.
class RunEnd {
public:
    /// Both must outlive this.
    RunEnd(const RunCopy& run, const ResultSet& results);

    /// The watermark of the key's task, or for a key that the run does not know, the lowest.
    Timestamp watermarkOf(std::optional<KeyId> key) const;
    /// A job that goes on running has not written this result, or not for the last time.
    bool isOpen(const WindowResult& result) const;
    /// The watermark reached the end of no window.
    bool hasReachedNothing() const { return m_hasReachedNothing; }
    bool hasNeverMoved() const { return m_hasReachedNothing && std::ranges::none_of(m_watermarks, isFinite); }

private:
    const RunCopy& m_run;
    /// By task.
    std::vector<Timestamp> m_watermarks;
    bool m_hasReachedNothing = false;
};

} // namespace tidemark
