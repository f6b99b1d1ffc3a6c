#include "timeline/scene.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr double kFarAway = 20'000;
constexpr std::int64_t kMostSubLanes = 3;

} // namespace

Scene::Scene(const Picture& shown, const QRectF& area, const QFont& textFont, const QPalette& palette)
    : picture(shown), timeline(shown.timeline), windows(shown.policy.window.traits()), theme(palette), font(textFont),
      metrics(textFont), bounds(area), scale(std::max(1.0, metrics.height() / 15)) {
    const double line = metrics.height();
    // Out-of-order events make one counting window reach back into the one before.
    const bool reachesBack = windows.eventsPerFiring > 0 && picture.counts.outOfOrder > 0;
    const std::int64_t overlap = std::max<std::int64_t>(windows.overlap, reachesBack ? 2 : 1);
    laneHeight = overlap > 1 && overlap <= kMostSubLanes ? (line + 2) * static_cast<double>(overlap) + 5 : line + 12;
    laneCapacity = std::max(1, static_cast<int>(bounds.height() * 0.32 / laneHeight));
    const double lanesHeight =
        picture.kind != TimelineKind::EventByArrival || picture.job
            ? 0
            : laneHeight * static_cast<double>(std::clamp<std::int64_t>(timeline.laneCount, 1, laneCapacity));

    const bool isBrief = picture.times.base == TimeBase::Seconds;
    const char* widestLabel =
        picture.kind == TimelineKind::Delay      ? "−100ms"
        : picture.kind == TimelineKind::Partners ? (picture.isOfLesson ? "key and table" : "a key and a table's name")
        : isBrief && picture.isOfLesson          ? "100.5s"
        : picture.kind == TimelineKind::Watermarks && picture.watermarks.heights.length() > 20 * kSecond &&
                picture.watermarks.heights.length() < kDay
            ? "00:00:00"
            : "00:00:00.000";
    const double left = bounds.left() + line + 10 + metrics.horizontalAdvance(widestLabel);
    const double width = std::max(10.0, bounds.right() - (lanesHeight > 0 ? 18 : 8) - left);
    lanes = {left, bounds.bottom() - line - 4 - lanesHeight, width, lanesHeight};
    plot = {left, bounds.top() + 6, width, std::max(10.0, lanes.top() - (lanesHeight > 0 ? 12 : 0) - bounds.top() - 6)};
}

double Scene::x(Timestamp time) const {
    const double share = toSeconds(elapsed(timeline.range.start, time)) / toSeconds(timeline.range.length());
    return std::clamp(plot.left() + share * plot.width(), -kFarAway, kFarAway);
}

double Scene::y(double height) const {
    const double share = (height - timeline.heights.low) / (timeline.heights.high - timeline.heights.low);
    return std::clamp(plot.bottom() - share * plot.height(), -kFarAway, kFarAway);
}

Timestamp Scene::timeAt(double x) const {
    return plus(timeline.range.start, scaled(timeline.range.length(), (x - plot.left()) / plot.width()));
}

double Scene::heightAt(double y) const {
    return timeline.heights.low + (plot.bottom() - y) / plot.height() * (timeline.heights.high - timeline.heights.low);
}

QPointF Scene::point(const EventMark& mark) const {
    const QPointF exact = point(mark.time, mark.position());
    return {std::clamp(exact.x(), plot.left(), plot.right()), std::clamp(exact.y(), plot.top(), plot.bottom())};
}

bool Scene::isBeyondEdge(const EventMark& mark) const {
    return !plot.adjusted(-1, -1, 1, 1).contains(point(mark.time, mark.position()));
}

bool Scene::hasEdgeMarker(const EventMark& mark) const {
    const bool isJustOutside = !timeline.range.contains(mark.time) && nearView({}).contains(mark.time);
    const QPointF exact = point(mark.time, mark.position());
    const QPointF edge = point(mark);
    const bool isOffCorner = exact.x() != edge.x() && exact.y() != edge.y() && timeline.axis != VerticalAxis::Delay;
    return (!isJustOutside || isNotable(mark)) && !isOffCorner;
}

TimeSpan Scene::nearView(const TimeSpan& times) const {
    const Timestamp low = minus(timeline.range.start, timeline.range.length());
    const Timestamp high = plus(timeline.range.end, timeline.range.length());
    return {std::clamp(times.start, low, high), std::clamp(times.end, low, high)};
}

QLineF Scene::line(const TimeSpan& times, Position when) const {
    const TimeSpan near = nearView(times);
    return {point(near.start, when), point(near.end, when)};
}

QPolygonF Scene::region(const TimeSpan& times, Position from, Position to) const {
    const QLineF bottom = line(times, from);
    const QLineF top = line(times, to);
    return QPolygonF({bottom.p1(), bottom.p2(), top.p2(), top.p1()});
}

QPolygonF Scene::outline(const WindowRecord& window) const {
    QPolygonF corners = region(window.extent, window.opened, window.closed.value_or(picture.position));
    if (!picture.policy.window.isTimed()) {
        const double margin = 5 * scale;
        corners[0] += QPointF(-margin, margin);
        corners[1] += QPointF(margin, margin);
        corners[2] += QPointF(margin, -margin);
        corners[3] += QPointF(-margin, -margin);
    }
    return corners;
}

QRectF Scene::laneRect(std::size_t lane) const {
    return {lanes.left(), lanes.top() + static_cast<double>(lane) * laneHeight, lanes.width(), laneHeight};
}

bool Scene::showsLastSlideOnly() const {
    return hasOverlappingBoxes() && windows.overlap > kMostSubLanes;
}

std::vector<QRectF> Scene::laneCells(std::size_t lane) const {
    const std::vector<WindowShape>& shapes = timeline.lanes[lane].windows;
    std::vector<TimeSpan> spans;
    std::vector<std::size_t> rows;
    std::vector<Timestamp> rowEnds;
    for (const WindowShape& window : shapes) {
        spans.push_back(showsLastSlideOnly() ? lastStepOf(window.extent) : window.extent);
        auto row = std::ranges::find_if(rowEnds, [&](Timestamp end) { return end <= spans.back().start; });
        if (row == rowEnds.end())
            row = std::ssize(rowEnds) < kMostSubLanes ? rowEnds.emplace(rowEnds.end())
                                                      : std::ranges::min_element(rowEnds);
        *row = spans.back().end;
        rows.push_back(static_cast<std::size_t>(row - rowEnds.begin()));
    }
    const bool isStacked = hasOverlappingBoxes() && !showsLastSlideOnly();
    const QRectF area = laneRect(lane).adjusted(0, 2, 0, -2);
    std::vector<QRectF> cells;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        std::size_t row = rows[index];
        std::size_t depth = rowEnds.size();
        const auto overlapsNeighbour = [&](std::size_t other) {
            return other < spans.size() && spans[other].overlaps(spans[index]);
        };
        if (isStacked) {
            // By its place in the grid, so that a window keeps its row as the view moves.
            depth = static_cast<std::size_t>(windows.overlap);
            row = static_cast<std::size_t>(
                floorMod(floorDiv(toMicros(spans[index].end), windows.grid.step.count()), windows.overlap));
        } else if (row == 0 && !overlapsNeighbour(index - 1) && !overlapsNeighbour(index + 1)) {
            depth = 1;
        }
        const double height = area.height() / static_cast<double>(depth);
        const double left = x(spans[index].start);
        cells.emplace_back(left, area.top() + static_cast<double>(row) * height,
                           std::max(x(spans[index].end) - left - 1, 2.0), height - 1);
    }
    return cells;
}

} // namespace tidemark
