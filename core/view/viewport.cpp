#include "view/viewport.h"

#include "plan/job_plan.h"

#include <algorithm>

namespace tidemark {
namespace {

template <typename T>
T quantile(std::vector<T>& values, double share) {
    const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// The lowest and highest of the values that lie within `reach` spreads, or `least`, of the middle ones.
std::pair<double, double> withoutOutliers(std::vector<double>& values, double reach, double least) {
    const double lower = quantile(values, 0.25);
    const double upper = quantile(values, 0.7);
    const double fence = std::max(reach * (upper - lower), least);
    std::pair bounds(lower, upper);
    for (const double value : values) {
        if (value >= lower - fence && value <= upper + fence)
            bounds = {std::min(bounds.first, value), std::max(bounds.second, value)};
    }
    return bounds;
}

/// Up to about `count` values, from events spread evenly over records `first` to `last`.
template <typename Measure>
std::vector<double> sample(const Journal& journal, Seq first, Seq last, Seq count, Measure measure) {
    std::vector<double> values;
    first = std::max(first, journal.firstSeq());
    journal.forEachSampled(first, last, std::max<Seq>(1, (last - first) / count), [&](Seq, const Event& event) {
        if (isEvent(event))
            values.push_back(static_cast<double>(measure(event)));
    });
    // The two ends say how far the records reach.
    for (const Seq seq : {first, last}) {
        if (last - first >= 2 * count && isEvent(journal.event(seq)))
            values.push_back(static_cast<double>(measure(journal.event(seq))));
    }
    return values;
}

std::vector<double> sampleTimes(const Journal& journal, Seq first, Seq last) {
    return sample(journal, first, last, 512, [](const Event& event) { return toMicros(event.time); });
}

/// How long ten windows last. Windows that count events go by the rate at the start of the run.
Duration tenWindows(const Journal& journal, const WindowSettings& window) {
    const WindowTraits traits = window.traits();
    if (window.isAligned())
        return scaled(traits.grid.step, 9) + scaled(traits.length, 1);
    if (traits.merges)
        return scaled(traits.length, 20);
    const Seq last = std::min(journal.lastSeq(), journal.firstSeq() + 2000);
    const auto perEvent = static_cast<double>(usualExtent(journal, last).length().count()) /
                          static_cast<double>(std::max<Seq>(1, last - journal.firstSeq()));
    const auto keys = static_cast<double>(std::clamp<std::int64_t>(journal.names().keyCount(), 1, 1000));
    const double events = traits.eventsPerFiring > 0 ? 6 * keys * static_cast<double>(window.count) : 150;
    return perEvent < 1 ? 10 * kSecond : roundStep(toDuration(perEvent * events));
}

/// By its longest windows, or a minute if it has none.
Duration tenWindowsOf(const JobPlan& job) {
    Duration longest{};
    for (const StagePlan& stage : job.stages) {
        if (const auto* window = std::get_if<WindowPlan>(&stage.detail))
            longest = std::max(longest, window->windowing.settings.traits().length);
    }
    return longest > kZeroDuration ? scaled(longest, 10) : kMinute;
}

} // namespace

TimeSpan usualExtent(const Journal& journal, Seq through) {
    std::vector<double> times = sampleTimes(journal, journal.firstSeq(), through);
    if (times.empty())
        return {Timestamp(), Timestamp()};
    const std::vector<double> firstTimes =
        sampleTimes(journal, journal.firstSeq(), std::min(through, journal.firstSeq() + 16));
    times.insert(times.end(), firstTimes.begin(), firstTimes.end());
    return usualSpanOf(times);
}

TimeSpan usualSpanOf(std::vector<double>& times) {
    const auto [low, high] = withoutOutliers(times, 20, static_cast<double>(kMinute.count()));
    return {Timestamp(toDuration(low)), Timestamp(toDuration(high + 1))};
}

Duration naturalWidth(const Journal& journal, const Policy& policy, bool isComplete) {
    if (policy.job)
        return tenWindowsOf(*policy.job);
    const Duration width = std::max(tenWindows(journal, policy.window), Duration(10));
    if (!isComplete || journal.empty())
        return width;
    const Duration oneWindow = policy.window.traits().length;
    const Duration margin = policy.window.isTimed() ? scaled(oneWindow, 2) : kZeroDuration;
    const Duration whole = scaled(usualExtent(journal, journal.lastSeq()).length(), 1.15) + margin;
    return std::clamp(whole, std::min(width, kMillisecond), width);
}

TimeSpan arrivalsInView(const RunView& view, const ViewRequest& request, const TimeSpan& all) {
    const Duration length = std::max(all.length(), kSecond);
    if (!request.width)
        return {minus(all.start, length / 100), plus(all.start, scaled(length, 1.02))};
    const Timestamp left = std::max(all.start, minus(view.position.clock, scaled(*request.width, 0.95)));
    return {left, plus(left, *request.width)};
}

TimeSpan chooseRange(const RunView& view, const ViewRequest& request, const TimeSpan& extent) {
    const Duration width =
        request.width.value_or(naturalWidth(view.journal, view.policy(), view.run.engine().hasEnded()));
    if (request.left)
        return {*request.left, plus(*request.left, width)};
    std::vector<double> recent = sampleTimes(view.journal, view.position.seq - 40, view.position.seq);
    const Timestamp clock = isFinite(view.position.clock) ? view.position.clock : view.times.origin;
    if (recent.empty() && extent.length() == kZeroDuration)
        return {clock, plus(clock, width)};

    Timestamp front = extent.end;
    if (!recent.empty())
        front = Timestamp(toDuration(withoutOutliers(recent, 3, static_cast<double>(width.count())).second));
    // Where event time keeps up with the clock, going by the clock scrolls smoothly. In a long silence the view stops.
    const Duration behind = elapsed(front, view.arrivalOf(view.position.seq).clock);
    if (std::chrono::abs(behind) < width / 2)
        front = std::clamp(clock, front, plus(front, scaled(width, 0.5)));

    Timestamp start = extent.start;
    if (const std::optional<WindowGrid>& grid = view.engine.grid())
        start = std::max(grid->window(grid->lastStartingBy(start)).start, minus(start, width / 2));
    const Timestamp left = std::max(minus(start, scaled(width, 0.01)), minus(front, scaled(width, 0.9)));
    return {left, plus(left, width)};
}

void holdAround(const TimeSpan& times, ViewRequest& request) {
    const TimeSpan range{minus(times.start, times.length() / 25), plus(times.end, times.length() / 6)};
    request.left = range.start;
    request.width = std::max(range.length(), kMillisecond);
    request.kind = TimelineKind::EventByArrival;
    request.axis = VerticalAxis::Arrival;
    request.heights = {static_cast<double>(toMicros(range.start)),
                       static_cast<double>(toMicros(plus(range.start, *request.width)))};
}

Heights fitHeights(const RunView& view, const Timeline& timeline) {
    const auto start = static_cast<double>(toMicros(timeline.range.start));
    const auto width = static_cast<double>(timeline.range.length().count());
    std::vector<double> values;
    for (const EventMark& mark : timeline.events) {
        if (timeline.range.contains(mark.time))
            values.push_back(heightOf(timeline.axis, mark.time, mark.position()));
    }
    if (values.empty())
        return timeline.axis == VerticalAxis::Arrival
                   ? Heights{start, start + width}
                   : Heights{0, timeline.axis == VerticalAxis::Order ? 10 : width / 10};
    if (timeline.axis == VerticalAxis::Delay) {
        const Duration slack = view.usesEventTime() ? view.policy().watermark.maxOutOfOrderness : kZeroDuration;
        const double tolerated =
            static_cast<double>(slack.count()) + static_cast<double>(view.rules().lateness().count());
        const auto [low, high] = withoutOutliers(values, 200, width);
        return {std::min(low, 0.0), 1.1 * std::max({high, std::min(tolerated, width), width / 100})};
    }
    const bool isArrival = timeline.axis == VerticalAxis::Arrival;
    auto [low, high] = withoutOutliers(values, isArrival ? 4 : 8, isArrival ? 2 * width : 20);
    const double now = heightOf(timeline.axis, {}, view.position);
    if (now < high + (isArrival ? width : high - low) / 2)
        high = std::max(high, now);
    if (!isArrival)
        return {low - 1, std::max(high + 1 + (high - low) / 20, low + 10)};
    // With small delays the diagonal runs from corner to corner, and the axis holds still.
    if (std::abs(low - start) < width)
        return {std::min(low, start), std::max(high + width / 25, start + width)};
    const double margin = std::max(high - low, width) / 25;
    return {low - margin, high + margin};
}

Duration longDelay(const RunView& view) {
    const auto delayOf = [](const Event& event) { return elapsed(event.time, event.arrival).count(); };
    std::vector<double> delays = sample(view.journal, 0, view.run.head().seq, 512, delayOf);
    const SharedLog<NotableEvent>& lost = view.log().lostEvents();
    for (std::int64_t index = lost.endIndex() - 1; index >= std::max(lost.beginIndex(), lost.endIndex() - 64);
         --index) {
        if (view.journal.contains(lost[index].seq))
            delays.push_back(static_cast<double>(elapsed(lost[index].time, lost[index].arrival).count()));
    }
    if (delays.empty())
        return kZeroDuration;
    const auto [low, high] = withoutOutliers(delays, 200, static_cast<double>(kMinute.count()));
    return toDuration(high - low);
}

} // namespace tidemark
