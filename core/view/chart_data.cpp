#include "view/chart_data.h"

#include "analysis/phrases.h"
#include "analysis/true_results.h"
#include "history/result_set.h"
#include "view/window_labels.h"
#include "view/window_shapes.h"

#include <algorithm>
#include <bit>

namespace tidemark {
namespace {

constexpr std::size_t kMostSeries = 4;
constexpr std::size_t kMostPoints = 300;
constexpr std::size_t kMostTruePoints = 60;

struct ResultPoint {
    Timestamp time;
    double value;
    FiringId firing;
};

/// All of them if they are few, and otherwise the lowest and the highest of each bucket of neighbours.
std::vector<ResultPoint> extremesOf(std::span<const ResultPoint> points) {
    const std::size_t size = 2 * (points.size() / kMostPoints + 1);
    std::vector<ResultPoint> kept;
    for (std::size_t first = 0; first < points.size(); first += size) {
        const auto bucket = points.subspan(first, std::min(size, points.size() - first));
        const auto [low, high] = std::ranges::minmax_element(bucket, {}, &ResultPoint::value);
        kept.push_back(*std::min(low, high));
        if (low != high)
            kept.push_back(*std::max(low, high));
    }
    return kept;
}

std::vector<Lag> lagOfSteps(const RunView& view, TaskId task, std::int64_t begin, std::int64_t end) {
    // A power of two, so that buckets keep their bounds as the view moves, and match the log's blocks.
    const auto stride =
        static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(end - begin) / (2 * kMostPoints) + 1));
    const SharedLog<WatermarkStep>& steps = view.log().watermarkSteps(task);
    begin = std::max(begin, steps.beginIndex());
    // Where steps are rare, a bucket is cut short, or the line would pass over a long stretch that it knows nothing of.
    const Duration longest = begin < end ? elapsed(steps[begin].at, steps[end - 1].at) / 100 : kZeroDuration;
    std::vector<Lag> lags;
    for (std::int64_t from = begin; from < end;) {
        std::int64_t to = std::min(end, (from / stride + 1) * stride);
        while (to - from > 1 && elapsed(steps[from].at, steps[to - 1].at) > longest)
            to = from + (to - from) / 2;
        const LagRange range = view.log().lagRange(task, std::exchange(from, to), to);
        const bool isMostFirst = range.most.at <= range.least.at;
        if (!range.empty())
            lags.insert(lags.end(), {isMostFirst ? range.most : range.least, isMostFirst ? range.least : range.most});
    }
    return lags;
}

std::int64_t countAhead(const RunView& view) {
    std::int64_t ahead = 0;
    view.journal.forEachBlock(view.position.seq, [&](const EventBlock& block, Seq first, Seq last) {
        const bool isWhole = last - first + 1 == Journal::kBlockSize;
        ahead += isWhole ? block.ahead : 0;
        for (Seq seq = first; !isWhole && block.ahead > 0 && seq <= last; ++seq)
            ahead += isAheadOfArrival(view.journal.event(seq)) ? 1 : 0;
    });
    return ahead;
}

} // namespace

ChartData chartResults(const RunView& view, const ViewRequest& request, const Timeline& timeline,
                       const Matches* matches) {
    const ShownAggregate shown(view.policy(), request.aggregate);
    ChartData chart{shown.aggregate().name, timeline.range};
    std::vector<KeyId> keys = request.focusKey
                                  ? std::vector{request.focusKey->id}
                                  : busiestKeys(view, timeline.range, kMostSeries, matches, KeysWith::Results);
    // The chart is read beside the lanes, so it takes their keys where those have results.
    std::vector<KeyId> laneKeys;
    for (const Lane& lane : timeline.lanes) {
        if (laneKeys.size() < kMostSeries && !firingsOfKey(view, lane.key.id, timeline.range).empty())
            laneKeys.push_back(lane.key.id);
    }
    if (!request.focusKey && !laneKeys.empty())
        keys = laneKeys;
    // The order of first appearance, so that a key keeps its colour as the others catch up.
    std::ranges::sort(keys);
    for (const KeyId key : keys) {
        ChartSeries& series = chart.series.emplace_back(ChartSeries{abridged(view.keyLabel(key), 24), key});
        const ResultSet results(view.log(), firingsOfKey(view, key, timeline.range));
        std::vector<ResultPoint> points;
        for (const WindowResult& result : results.all()) {
            if (const Cell value = shown.resultOf(view, result.last).second; value.isNumber())
                points.push_back({extentOf(view.log().firings()[result.last]).end, value.number(), result.last});
        }
        std::ranges::stable_sort(points, {}, &ResultPoint::time);
        for (const ResultPoint& point : extremesOf(points))
            series.points.push_back(
                {point.time, point.value, referTo(view.log().firings()[point.firing], view.journal.names())});
    }
    return chart;
}

void addTruePoints(const RunView& view, const ViewRequest& request, const TrueResults& truth, ChartData& chart) {
    const ShownAggregate shown(view.policy(), request.aggregate);
    for (ChartSeries& series : chart.series) {
        std::vector<ChartPoint> points;
        for (const TrueResult& result : truth.ofKey(series.key)) {
            const Cell value = result.truth ? shown.of(result.truth->count, result.truth->values) : Cell();
            if (value.isNumber() && chart.range.contains(result.window.end))
                points.push_back({result.window.end, value.number(), EventRef{result.firstLost}});
        }
        // Too many are thinned evenly, so that they still span all the data.
        const std::size_t count = std::min(points.size(), kMostTruePoints);
        for (std::size_t index = 0; index < count; ++index)
            series.truePoints.push_back(points[index * (points.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
    }
}

DelayHistogram chartDelays(const RunView& view, const Matches* matches) {
    // Each sample of a long run is a wait for memory.
    const auto strideFor = [](Seq total) { return total <= 10'000 ? 1 : total / 2000; };
    constexpr double kBinsPerDecade = 5;
    DelayHistogram histogram{.ahead = view.usesEventTime() && matches == nullptr ? countAhead(view) : 0};
    const auto count = [&](std::vector<double>& bins, const Event& event, Seq weight) {
        const double millis = toSeconds(elapsed(event.time, event.arrival)) * 1000;
        const auto bin = static_cast<std::size_t>(std::log10(std::max(millis, 1.0)) * kBinsPerDecade);
        bins.resize(std::max(bins.size(), bin + 1));
        bins[bin] += isEvent(event) && !isAheadOfArrival(event) ? static_cast<double>(weight) : 0;
    };
    const Seq first = view.journal.firstSeq();
    const Seq stride = strideFor(view.position.seq - first);
    if (view.usesEventTime() && matches == nullptr)
        view.journal.forEachSampled(first, view.position.seq, stride,
                                    [&](Seq, const Event& event) { count(histogram.events, event, stride); });
    const std::span<const Seq> found =
        matches != nullptr && view.usesEventTime() ? matches->records() : std::span<const Seq>();
    for (Seq index = 0, step = strideFor(std::ssize(found)); index < std::ssize(found); index += step) {
        if (const Seq seq = found.begin()[index]; view.hasRecord(seq)) {
            count(histogram.events, view.journal.event(seq), step);
            histogram.ahead += isAheadOfArrival(view.journal.event(seq)) ? step : 0;
        }
    }
    const SharedLog<NotableEvent>& lost = view.log().lostEvents();
    const std::int64_t begin = countThrough(lost, first - 1);
    const std::int64_t end = countThrough(lost, view.position.seq);
    for (std::int64_t index = begin, step = strideFor(end - begin); index < end; index += step)
        count(histogram.lost, {lost[index].time, lost[index].arrival},
              matches == nullptr || matches->has(lost[index].seq) ? step : 0);

    const std::size_t bins = std::max(histogram.events.size(), histogram.lost.size());
    histogram.events.resize(bins);
    histogram.lost.resize(bins);
    for (std::size_t bin = 0; bin <= bins && bins > 0; ++bin)
        histogram.edges.push_back(toDuration(1000 * std::pow(10, static_cast<double>(bin) / kBinsPerDecade)));
    std::ranges::transform(histogram.events, histogram.lost, histogram.events.begin(),
                           [](double all, double part) { return std::max(all, part); });
    return histogram;
}

std::vector<Lag> traceLag(const RunView& view, TaskId task, const TimeSpan& arrivals) {
    const SharedLog<WatermarkStep>& steps = view.log().watermarkSteps(task);
    const auto firstFrom = [&](Timestamp time) {
        return steps.partitionPoint([&](const WatermarkStep& step) { return step.at < time; });
    };
    const std::int64_t end = std::min(firstFrom(arrivals.end) + 1, view.log().stepsBy(task, view.position));
    std::vector<Lag> lags = lagOfSteps(view, task, std::min(firstFrom(arrivals.start), end), end);
    if (const Timestamp watermark = view.engine.watermark(task);
        isFinite(watermark) && view.position.clock < arrivals.end)
        lags.push_back({view.position.clock, elapsed(watermark, view.position.clock)});
    return lags;
}

ChartData chartLag(const RunView& view, const Timeline& timeline) {
    ChartData chart{"seconds behind the clock", timeline.range, {{"watermark lag"}}};
    std::vector<ChartPoint>& points = chart.series.front().points;
    const auto plot = [&](const Lag& lag) {
        points.emplace_back().time = lag.at;
        points.back().value = toSeconds(lag.behind);
    };
    const auto stepBy = [&](const WatermarkPoint& point) { return view.log().stepsBy(timeline.task, point.when); };
    const std::int64_t begin = timeline.watermark.empty() ? 0 : stepBy(timeline.watermark.front()) - 1;
    const std::int64_t end = timeline.watermark.empty() ? 0 : stepBy(timeline.watermark.back());
    std::ranges::for_each(lagOfSteps(view, timeline.task, begin, end), plot);
    if (const WatermarkPoint* now = timeline.watermark.empty() ? nullptr : &timeline.watermark.back();
        now != nullptr && !now->cause && isFinite(now->value))
        plot({now->when.clock, elapsed(now->value, now->when.clock)});
    if (!view.usesEventTime() && view.position.seq > 0) {
        plot({timeline.range.start});
        plot({std::clamp(view.position.clock, timeline.range.start, timeline.range.end)});
    }
    if (!points.empty() && !timeline.range.contains(points[points.size() / 2].time))
        chart.range = {points.front().time, std::max(points.back().time, plus(points.front().time, kSecond))};
    return chart;
}

} // namespace tidemark
