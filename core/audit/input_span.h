#pragma once

#include "analysis/run_copy.h"

namespace tidemark {

/// The event times that a run's input covers. The input may be a stretch of a longer stream, and then the windows at
/// its edges lack events that the job had.
class InputSpan {
public:
    explicit InputSpan(const RunCopy& run);

    /// The input has no event in the window, which lies before its first events, or after its last.
    bool beginsAfter(const TimeSpan& window) const { return window.end <= m_earliest && !hasEventIn(window); }
    bool endsBefore(const TimeSpan& window) const { return window.start > m_latest && !hasEventIn(window); }

    /// The records that came before the input's first may have event times up to here.
    Timestamp front() const { return m_front; }
    /// The records that come after its last may have event times from here on.
    Timestamp tail() const { return m_tail; }
    /// The latest event time, but for a few that are far ahead of the rest.
    Timestamp latest() const { return m_latest; }
    /// From the lowest event time to the highest.
    Duration length() const { return m_times.empty() ? kZeroDuration : elapsed(m_times.front(), m_times.back()); }

    /// The scenario itself says that the stream has more records before the input's, or after them.
    bool isCutAtStart() const { return m_isCutAtStart; }
    bool isCutAtEnd() const { return m_isCutAtEnd; }

private:
    bool hasEventIn(const TimeSpan& window) const;

    /// In ascending order.
    std::vector<Timestamp> m_times;
    Timestamp m_earliest = kPlusInfinity;
    Timestamp m_latest = kMinusInfinity;
    Timestamp m_front = kMinusInfinity;
    Timestamp m_tail = kPlusInfinity;
    bool m_isCutAtStart;
    bool m_isCutAtEnd;
};

} // namespace tidemark
