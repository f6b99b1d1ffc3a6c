#include "view/chart_data.h"

#include "analysis/phrases.h"
#include "view/window_labels.h"
#include "view/window_shapes.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kMostSeries = 4;
constexpr std::size_t kMostPoints = 300;

} // namespace

ChartData chartResults(const RunView& view, const ViewRequest& request, const Timeline& timeline) {
    const ShownAggregate shown(view.policy(), request.aggregate);
    ChartData chart{shown.aggregate().name, timeline.range};
    std::vector<KeyId> keys =
        request.focusKey ? std::vector{*request.focusKey} : busiestKeys(view, timeline.range, kMostSeries);
    // The order of first appearance, so that a key keeps its colour as the others catch up.
    std::ranges::sort(keys);
    for (const KeyId key : keys) {
        ChartSeries& series = chart.series.emplace_back(ChartSeries{abridged(view.keyLabel(key), 24), key});
        for (const WindowRecord& window : windowsOfKey(view, key, timeline.range, kMostPoints)) {
            const bool showsEveryPane = view.policy().window.type == WindowType::Global;
            for (const Pane& pane : window.panes) {
                const Cell value = shown.of(view, pane.firing);
                if (value.isNumber() && (showsEveryPane || &pane == &window.panes.back()))
                    series.points.push_back({pane.extent.end, value.number(), referTo(window, view.position)});
            }
        }
        std::ranges::stable_sort(series.points, {}, &ChartPoint::time);
    }
    return chart;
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
