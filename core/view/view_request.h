#pragma once

#include "analysis/explanation.h"
#include "analysis/search.h"
#include "model/time_display.h"

#include <optional>
#include <string>

namespace tidemark {

enum class VerticalAxis { Arrival, Delay, Order };
enum class TableKind { Fired, Open, Dropped, Rejected, Events, Errors, Changes, Keys, Journey };

/// The views of the timeline. They share their range, the selection and the playhead.
enum class TimelineKind { Delay, EventByArrival, Windows, Watermarks, Partners };

/// The view's range is one of arrival times, and not of event times.
constexpr bool goesByArrival(TimelineKind kind) {
    return kind == TimelineKind::Delay || kind == TimelineKind::Watermarks;
}

struct TableSort {
    /// The column's title. Without one, a table keeps its own order.
    std::string column;
    bool isDescending = false;

    bool operator==(const TableSort&) const = default;
};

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
    /// Unless an edge or a width is set, the whole capture is in view.
    bool showsAll = false;
    /// Without one, the view that shows the most.
    std::optional<TimelineKind> kind;
    /// Without one, arrival time, or arrival order if the clock is made up.
    std::optional<VerticalAxis> axis;
    /// Without them, the vertical axis fits the events in view.
    std::optional<Heights> heights;
    TimeBase timeBase = TimeBase::Utc;
    Selection selection;
    /// The stage of a job that the timeline and the tables are about. Without one, it is where the trouble is.
    std::optional<std::uint32_t> stage;
    /// The key whose windows and events are shown alone.
    std::optional<KeyRef> focusKey;
    /// What the search has narrowed every view to, besides `focusKey`.
    std::vector<Chip> chips;
    /// These keys get the lanes, in this order, if there are any.
    std::vector<KeyRef> laneKeys;
    /// Set for a run that has windows for these keys alone.
    std::optional<std::vector<KeyId>> outlineKeys;
    RowRange lanes{0, 4};
    TableKind table = TableKind::Fired;
    RowRange rows{0, 100};
    TableSort sort;
    /// Fields that the tables of records show as columns.
    std::vector<std::string> shownFields;
    /// The field whose values the Keys table ranks. Without one, it ranks the keys.
    std::string breakdownField;
    /// Which aggregate labels the windows and is charted.
    std::size_t aggregate = 0;
    /// The legend then names only the marks that there have been, since the others may not have been taught.
    bool isOfLesson = false;
    /// The record that a lesson is about to let arrive, or 0. Its task is the one that is drawn.
    Seq upcoming = 0;
    /// For a lesson that comes before the watermark has been taught.
    bool hidesWatermark = false;
    /// While a lesson asks for a prediction, what an open window holds would give the answer away.
    bool hidesAnswers = false;

    std::optional<KeyId> focusId() const { return focusKey ? std::optional(focusKey->id) : std::nullopt; }
    bool isNarrowed() const { return focusKey || !chips.empty(); }

    bool operator==(const ViewRequest&) const = default;
};

} // namespace tidemark
