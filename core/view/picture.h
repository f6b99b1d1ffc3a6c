#pragma once

#include "view/job/job_picture.h"
#include "view/view_request.h"

#include <cmath>
#include <map>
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
    /// It found no partner in a join.
    bool isUnmatched = false;
    /// Set for a row of a job. Its `seq` is then the first record that it was made from, and `fate` only gives its
    /// shape.
    std::optional<Outcome> outcome;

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
    /// When the watermark had reached the end that the session then had. None if that was not before `to`.
    std::optional<Position> ended;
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
    /// The keys whose windows are drawn, as boxes, rows or lanes.
    std::vector<KeyId> keys;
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
    /// For a handful of inline records, each one's `label` and value.
    std::map<Seq, std::string> labels;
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
    /// What narrows the views to its key, or to its value.
    std::optional<KeyRef> key;
    std::optional<Chip> value;
    /// In a journey, the stage that the row is about.
    std::optional<std::uint32_t> stage;
    /// Set in the table of firings.
    FiringId firing = kNoFiring;
    /// The share of the tone's column that a bar fills.
    double bar = 0;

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
    /// Its rows are still being searched or sorted.
    bool isPending = false;

    bool operator==(const TablePage&) const = default;
};

/// The whole capture by arrival time, in equal steps.
struct Strip {
    /// Results come at a regular beat, in which coarse steps would show gaps.
    static constexpr int kResultSteps = 640;
    TimeSpan arrivals;
    std::vector<std::int64_t> records;
    /// These two go up to the playhead.
    std::vector<std::int64_t> results;
    std::vector<std::int64_t> lost;
};

/// The Delay view: arrival runs to the right, and delay runs up.
struct DelayField {
    static constexpr std::size_t kColumns = 220;
    static constexpr std::size_t kRows = 80;

    /// The scale is even for delays below this, and logarithmic beyond it on both sides.
    Duration unit = kMillisecond;
    Heights heights;
    /// How many of the sampled events each cell has, row by row from the bottom. Empty if every event has a mark.
    std::vector<std::uint32_t> density;
    /// One event in `stride` was sampled.
    Seq stride = 1;
    /// An event for each cell that has a late or a lost one, or one with a rare delay.
    std::vector<EventMark> marks;
    std::vector<Lag> lag;

    double heightOf(Duration delay) const { return std::asinh(toSeconds(delay) / toSeconds(unit)); }
};

/// In the Watermarks view, the watermark of an input, a partition, a task or an empty subtask.
struct WatermarkLine {
    std::string name;
    /// Such as `idle`. It is empty if there is nothing to say.
    std::string state;
    /// Index for index with the instants.
    std::vector<Timestamp> values;
    /// In a job, the table that it is of.
    std::string table;
};

/// The Watermarks view: arrival runs to the right, and event time runs up.
struct WatermarkField {
    std::vector<Timestamp> instants;
    TimeSpan heights;
    /// What the lines are of, such as `partition`, and how many there would be if all were listed.
    std::string word;
    std::int64_t lineCount = 0;
    std::vector<WatermarkLine> lines;
    /// These three are index for index with the instants. The windows go by the first. The events between it and the
    /// newest have to wait.
    std::vector<Timestamp> published;
    std::vector<Timestamp> newest;
    /// Where most of the lines are.
    std::vector<Timestamp> usual;
    /// The line that decides, at the instant of which the caption speaks.
    std::optional<std::size_t> decider;
    std::size_t moment = 0;
    std::string caption;
    /// What waits at that instant.
    std::string waiting;
    /// The watermark that would release the next result.
    Timestamp needed = kPlusInfinity;
    /// The lines do not hold each other back.
    bool areSeparate = false;
};

/// In the Windows view, a window or one firing of a session.
struct WindowBar {
    TimeSpan extent;
    std::string label;
    Tone tone = Tone::Neutral;
    WindowRef target;
    /// The earlier bars of its row that it replaces.
    std::vector<std::size_t> replaces;
    /// For a window without bounds: the events that it has, and that it takes to fire.
    std::int64_t events = 0;
    std::int64_t places = 0;
    /// It is selected, or has the selected event.
    bool isLit = false;
};

/// One key in the Windows view.
struct WindowRow {
    std::string key;
    std::vector<EventMark> events;
    std::vector<WindowBar> bars;
    Timestamp watermark = kMinusInfinity;
    /// There are more windows in the range than these.
    bool isCut = false;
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
    bool hidesWatermark = false;
    bool isOfLesson = false;
    TimeDisplay times;
    Position position;
    Counts counts;
    Timestamp watermark = kMinusInfinity;
    /// The windows that end after this fired only because the input ended.
    Timestamp reachWithoutEnd = kPlusInfinity;
    /// The event times of the run so far, leaving out absurd ones.
    TimeSpan extent;
    /// A delay that few events exceed.
    Duration longDelay{};
    /// The counts of the records that the search has found. None until it has finished.
    std::optional<Counts> found;
    /// The record that it found, if there is only one.
    std::optional<Seq> onlyFound;
    std::int64_t keyCount = 0;
    /// The label of the key that is shown alone.
    std::string focusLabel;
    Strip strip;
    TimelineKind kind = TimelineKind::EventByArrival;
    /// Its range and its selection hold for every kind.
    Timeline timeline;
    DelayField delayField;
    WatermarkField watermarks;
    std::vector<WindowRow> windowRows;
    ChartData results;
    ChartData lag;
    DelayHistogram delays;
    TablePage table;

    Explanation explanation;
    /// None unless the run is of a job.
    std::optional<JobPicture> job;
};

struct Comparison;
struct JobComparison;
struct JobStory;
struct Listing;
class Partners;

/// What slower work has found out about the run, as far as that is ready.
struct Insights {
    const TrueResults* truth = nullptr;
    /// With the pinned run as A, and this one as B.
    const Comparison* comparison = nullptr;
    const RunView* pinned = nullptr;
    const Partners* partners = nullptr;
    /// Null unless the view is narrowed, and the search has been made.
    const Matches* matches = nullptr;
    /// Null unless it is for the table in view.
    const Listing* listing = nullptr;
    /// The worst finding is that the watermark keeps results back.
    bool isHeldUp = false;
    /// These two are of a job. The story is that of the selection.
    const JobComparison* jobComparison = nullptr;
    const JobStory* story = nullptr;
    /// A picture of the same run at the same moment, and without a search. Its strip and its delays still hold.
    const Picture* earlier = nullptr;
};

/// Gives the keys in a request the ids that they have in this run, and leaves out those that it lacks. It has a stage
/// if, and only if, the run is of a job.
ViewRequest withKnownKeys(const RunView& view, ViewRequest request);

Picture drawPicture(const RunView& view, const ViewRequest& wanted, const Insights& insights = {});

} // namespace tidemark
