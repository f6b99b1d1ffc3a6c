#pragma once

#include "view/view_request.h"

#include <string>
#include <vector>

namespace tidemark {

struct EventMark {
    Timestamp time;
    Timestamp arrival;
    Seq seq = 0;
    KeyId key = 0;
    InputId input = 0;
    Fate fate = Fate::OnTime;
    /// Its number among the records of an `inline` input, from 1; 0 for other inputs.
    std::uint32_t inlineNumber = 0;

    Position position() const { return {seq, arrival}; }
};

struct WatermarkPoint {
    Position when;
    Timestamp value;
    /// It got here by following the clock, not in a jump.
    bool isRamp = false;
    /// None for a point that is no step of the published watermark.
    std::optional<WatermarkCause> cause;
    /// Its partition was idle on the way here.
    bool wasIdle = false;
};

/// One partition's own watermark.
struct PartitionPath {
    std::string label;
    std::vector<WatermarkPoint> points;
    bool isIdle = false;
};

/// A session's events, while they spanned `first` to `last`.
struct SessionStrip {
    Position from;
    Position to;
    Timestamp first;
    Timestamp last;
};

struct WindowShape : WindowRecord {
    /// Such as `Σ 44`; empty if there is nothing to show.
    std::string label;
    std::vector<SessionStrip> strips;
    /// For a box, what each of its panes reported, index for index.
    std::vector<std::string> paneLabels;
    /// For a total, what its keys reported on time, taken together.
    std::string onTimeLabel;
};

/// Several things of a lane that lie too close together to be drawn one by one.
struct Crowd {
    TimeSpan extent;
    std::int64_t count = 0;
};

struct Lane {
    KeyRef key;
    std::string label;
    std::int64_t events = 0;
    std::int64_t lost = 0;
    std::vector<WindowShape> windows;
    /// That of the key's task.
    Timestamp watermark = kMinusInfinity;
    /// Every firing in view is in one of these, if there are too many windows to list them all.
    std::vector<Crowd> firings;
    /// Every dropped event in view is in one of these, and every partly dropped one.
    std::vector<Crowd> dropped;
    std::vector<Crowd> partial;
};

/// Where on the vertical axis something at event time `time` lies, at the moment `when`.
inline double heightOf(VerticalAxis axis, Timestamp time, Position when) {
    if (axis == VerticalAxis::Order)
        return static_cast<double>(when.seq);
    return static_cast<double>(axis == VerticalAxis::Arrival ? toMicros(when.clock)
                                                             : elapsed(time, when.clock).count());
}

/// The draw list of the timeline. Its size is bounded, however long the run.
struct Timeline {
    TimeSpan range;
    VerticalAxis axis = VerticalAxis::Arrival;
    Heights heights;
    /// In arrival order. Those outside the range or the heights belong on its edge.
    std::vector<EventMark> events;
    /// There are more events than are listed; every place with a late or lost one still has a mark.
    bool isSampled = false;
    /// The task whose watermark is drawn, and its name if the run has several.
    TaskId task = 0;
    std::string taskName;
    std::vector<WatermarkPoint> watermark;
    std::vector<PartitionPath> partitions;
    std::vector<WindowShape> boxes;
    /// There are none, since they would be too many to tell apart.
    bool hidesBoxes = false;
    std::vector<Lane> lanes;
    std::int64_t firstLane = 0;
    /// How many keys match the search.
    std::int64_t laneCount = 0;
    std::optional<EventMark> selectedEvent;
    /// The watermark against which the selected event was judged.
    Timestamp selectedEventWatermark = kMinusInfinity;
    std::optional<WindowRef> selectedWindow;
};

struct ChartPoint {
    Timestamp time;
    double value = 0;
    Selection target;

    bool operator==(const ChartPoint&) const = default;
};

struct ChartSeries {
    std::string label;
    KeyId key = 0;
    std::vector<ChartPoint> points;
    /// Where the values would be with nothing dropped, for the windows that lost events.
    std::vector<ChartPoint> truePoints;

    bool operator==(const ChartSeries&) const = default;
};

struct ChartData {
    std::string valueName;
    TimeSpan range;
    std::vector<ChartSeries> series;

    bool operator==(const ChartData&) const = default;
};

/// How many events had each delay, on a logarithmic scale.
struct DelayHistogram {
    /// Bin n holds delays from `edges[n]` up to the next; the first also holds all below.
    std::vector<Duration> edges;
    std::vector<double> events;
    std::vector<double> lost;
    /// The events that are dated after their arrival, and so are in no bin.
    std::int64_t ahead = 0;

    bool operator==(const DelayHistogram&) const = default;
};

struct TableRow {
    std::vector<std::string> cells;
    Selection target;
    /// Where on the timeline it is.
    Timestamp time;
    Tone tone = Tone::Neutral;

    bool operator==(const TableRow&) const = default;
};

/// The rows of a table that are in view, newest first.
struct TablePage {
    TableKind kind = TableKind::Fired;
    std::vector<std::string> columns;
    /// The column that takes each row's tone.
    std::size_t toneColumn = 0;
    std::int64_t rowCount = 0;
    std::int64_t firstRow = 0;
    std::vector<TableRow> rows;
    std::optional<std::int64_t> selectedRow;

    bool operator==(const TablePage&) const = default;
};

/// Where the playhead is among the retained records, and where the trouble before it was; all from 0 to 1.
struct ScrubberData {
    double playhead = 0;
    std::vector<double> lost;
    std::vector<double> late;
};

/// All that the screen shows of a run at one moment.
struct Picture {
    Policy policy;
    std::vector<std::string> inputNames;
    bool hasKeys = false;
    bool hasMadeUpClock = false;
    /// Windows fire before their end, by a trigger or as updates.
    bool firesEarly = false;
    bool firesAtEnd = true;
    TimeDisplay times;
    Position position;
    Counts counts;
    Timestamp watermark = kMinusInfinity;
    /// The event times of the run so far, leaving out absurd ones.
    TimeSpan extent;
    /// A delay that few events exceed.
    Duration longDelay{};
    Timeline timeline;
    ChartData results;
    ChartData lag;
    DelayHistogram delays;
    TablePage table;
    ScrubberData scrubber;
    Explanation explanation;
};

struct Comparison;

/// What slower work has found out about the run, as far as that is ready.
struct Insights {
    const TrueResults* truth = nullptr;
    /// With the pinned run as A, and this one as B.
    const Comparison* comparison = nullptr;
    const RunView* pinned = nullptr;
};

/// Gives the keys in a request the ids that they have in this run, and leaves out those that it lacks.
ViewRequest withKnownKeys(const RunView& view, ViewRequest request);

Picture drawPicture(const RunView& view, const ViewRequest& wanted, const Insights& insights = {});

} // namespace tidemark
