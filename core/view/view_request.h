#pragma once

#include "analysis/explanation.h"
#include "model/time_display.h"

#include <optional>
#include <string>

namespace tidemark {

enum class VerticalAxis { Arrival, Delay, Order };
enum class TableKind { Fired, Open, Dropped, Rejected, Events, Errors, Changes };

struct RowRange {
    std::int64_t first = 0;
    std::int64_t count = 0;

    bool operator==(const RowRange&) const = default;
};

/// A range on the vertical axis, in microseconds or records.
struct Heights {
    double low = 0;
    double high = 1;

    bool operator==(const Heights&) const = default;
};

/// What the user wants to see of a run.
struct ViewRequest {
    /// The event time at the left edge. Without one, the view follows the playhead.
    std::optional<Timestamp> left;
    /// Without one, about ten windows.
    std::optional<Duration> width;
    /// Without one, arrival time, or arrival order if the clock is made up.
    std::optional<VerticalAxis> axis;
    /// Without them, the vertical axis fits the events in view.
    std::optional<Heights> heights;
    TimeBase timeBase = TimeBase::Utc;
    Selection selection;
    /// The key whose windows and events are shown alone.
    std::optional<KeyRef> focusKey;
    std::string keySearch;
    RowRange lanes{0, 4};
    TableKind table = TableKind::Fired;
    RowRange rows{0, 100};
    /// Which aggregate labels the windows and is charted.
    std::size_t aggregate = 0;

    std::optional<KeyId> focusId() const { return focusKey ? std::optional(focusKey->id) : std::nullopt; }
    bool operator==(const ViewRequest&) const = default;
};

} // namespace tidemark
