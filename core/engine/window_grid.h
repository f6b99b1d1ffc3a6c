#pragma once

#include "model/policy.h"

#include <absl/time/time.h>

#include <optional>

namespace tidemark {

/// The windows of a policy that lie on a grid, numbered in order of their end.
class WindowGrid {
public:
    /// Windows `first` to `last`, both included.
    struct Range {
        std::int64_t first = 0;
        std::int64_t last = -1;

        bool empty() const { return first > last; }
    };

    /// `firstEvent` matters only to `Alignment::FirstEvent`.
    WindowGrid(const WindowSettings& settings, Timestamp firstEvent);

    TimeSpan window(std::int64_t index) const;
    /// The last window that starts at or before `time`.
    std::int64_t lastStartingBy(Timestamp time) const;
    Range windowsAt(Timestamp time) const;
    /// The times that belong to exactly the windows of `range`, which is not empty.
    TimeSpan sliceOf(const Range& range) const;

private:
    Timestamp startOf(std::int64_t index) const;
    Timestamp endOf(std::int64_t index) const { return boundary(index, m_shape.firstLength); }
    Timestamp boundary(std::int64_t index, Duration extra) const;
    std::int64_t lastBoundaryBy(Timestamp time, Duration extra) const;

    GridShape m_shape;
    /// Where window 0 starts; in local time if there is a zone.
    std::int64_t m_origin;
    bool m_hasFirstWindow;
    std::optional<absl::TimeZone> m_zone;
};

} // namespace tidemark
