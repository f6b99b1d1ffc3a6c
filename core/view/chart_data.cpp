#include "view/chart_data.h"

#include "analysis/phrases.h"
#include "analysis/true_results.h"
#include "history/result_set.h"
#include "view/window_labels.h"
#include "view/window_shapes.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kMostSeries = 4;
constexpr std::size_t kMostPoints = 300;
constexpr std::size_t kMostTruePoints = 60;

} // namespace

ChartData chartResults(const RunView& view, const ViewRequest& request, const Timeline& timeline) {
    const ShownAggregate shown(view.policy(), request.aggregate);
    ChartData chart{shown.aggregate().name, timeline.range};
    std::vector<KeyId> keys =
        request.focusKey ? std::vector{request.focusKey->id} : busiestKeys(view, timeline.range, kMostSeries);
    // The order of first appearance, so that a key keeps its colour as the others catch up.
    std::ranges::sort(keys);
    for (const KeyId key : keys) {
        ChartSeries& series = chart.series.emplace_back(ChartSeries{abridged(view.keyLabel(key), 24), key});
        const ResultSet results(view.log(), firingsOfKey(view, key, timeline.range));
        for (std::size_t index = 0; index < results.all().size(); index += results.all().size() / kMostPoints + 1) {
            const FiringId last = results.all()[index].last;
            const WindowValues result = view.log().result(last);
            const FiringFacts& firing = view.log().firings()[last];
            if (const Cell value = shown.of(result.count, result.values); value.isNumber())
                series.points.push_back({extentOf(firing).end, value.number(), referTo(firing, view.journal.names())});
        }
        std::ranges::stable_sort(series.points, {}, &ChartPoint::time);
    }
    return chart;
}

void addTruePoints(const RunView& view, const ViewRequest& request, const TrueResults& truth, ChartData& chart) {
    const ShownAggregate shown(view.policy(), request.aggregate);
    for (ChartSeries& series : chart.series) {
        for (const TrueResult& result : truth.ofKey(series.key)) {
            const Cell value = result.truth ? shown.of(result.truth->count, result.truth->values) : Cell();
            if (value.isNumber() && chart.range.contains(result.window.end) &&
                series.truePoints.size() < kMostTruePoints)
                series.truePoints.push_back({result.window.end, value.number(), EventRef{result.firstLost}});
        }
    }
}

DelayHistogram chartDelays(const RunView& view) {
    // Each sample of a long run is a wait for memory.
    const auto strideFor = [](Seq total) { return total <= 10'000 ? 1 : total / 2000; };
    constexpr double kBinsPerDecade = 5;
    DelayHistogram histogram;
    const auto count = [&](std::vector<double>& bins, Seq seq, Seq weight) {
        const Event& event = view.journal.event(seq);
        const double millis = toSeconds(elapsed(event.time, event.arrival)) * 1000;
        const auto bin = static_cast<std::size_t>(std::log10(std::max(millis, 1.0)) * kBinsPerDecade);
        bins.resize(std::max(bins.size(), bin + 1));
        bins[bin] += isEvent(event) ? static_cast<double>(weight) : 0;
    };
    const Seq first = view.journal.firstSeq();
    const Seq stride = strideFor(view.position.seq - first);
    for (Seq seq = (first + stride - 1) / stride * stride; view.usesEventTime() && seq <= view.position.seq;
         seq += stride)
        count(histogram.events, seq, stride);
    const SharedLog<NotableEvent>& lost = view.log().lostEvents();
    const std::int64_t begin = countThrough(lost, first - 1);
    const std::int64_t end = countThrough(lost, view.position.seq);
    for (std::int64_t index = begin, step = strideFor(end - begin); index < end; index += step)
        count(histogram.lost, lost[index].seq, step);

    const std::size_t bins = std::max(histogram.events.size(), histogram.lost.size());
    histogram.events.resize(bins);
    histogram.lost.resize(bins);
    for (std::size_t bin = 0; bin <= bins && bins > 0; ++bin)
        histogram.edges.push_back(toDuration(1000 * std::pow(10, static_cast<double>(bin) / kBinsPerDecade)));
    std::ranges::transform(histogram.events, histogram.lost, histogram.events.begin(),
                           [](double all, double part) { return std::max(all, part); });
    return histogram;
}

ChartData chartLag(const RunView& view, const Timeline& timeline) {
    ChartData chart{"seconds behind the clock", timeline.range, {{"watermark lag"}}};
    std::vector<ChartPoint>& points = chart.series.front().points;
    const auto plot = [&](Timestamp at, Timestamp watermark) {
        if (isFinite(watermark))
            points.push_back({at, toSeconds(elapsed(watermark, at))});
    };
    Timestamp previous = kMinusInfinity;
    for (const WatermarkPoint& point : timeline.watermark) {
        // Between its steps the watermark falls behind as fast as the clock runs.
        plot(point.isRamp && isFinite(previous) ? minus(point.when.clock, elapsed(previous, point.value))
                                                : point.when.clock,
             previous);
        plot(point.when.clock, point.value);
        previous = point.value;
    }
    if (!view.usesEventTime() && view.position.seq > 0)
        points = {{timeline.range.start, 0},
                  {std::clamp(view.position.clock, timeline.range.start, timeline.range.end), 0}};
    if (!points.empty() && !timeline.range.contains(points[points.size() / 2].time))
        chart.range = {points.front().time, std::max(points.back().time, plus(points.front().time, kSecond))};
    return chart;
}

} // namespace tidemark
