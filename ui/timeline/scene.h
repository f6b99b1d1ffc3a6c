#pragma once

#include "state/theme.h"
#include "view/picture.h"

#include <QFontMetricsF>
#include <QPolygonF>
#include <QRectF>

namespace tidemark {

inline bool isNotable(const EventMark& mark) {
    return mark.fate == Fate::Late || isLost(mark.fate);
}

/// The batches get a line each only while there are few enough in view to tell them apart.
inline bool drawsBatches(const Picture& picture) {
    constexpr double kMostLines = 30;
    const Timeline& timeline = picture.timeline;
    return traitsOf(picture.policy.engine.type).hasBatches && picture.policy.time == TimeDomain::Event &&
           picture.kind == TimelineKind::EventByArrival && timeline.axis == VerticalAxis::Arrival &&
           timeline.heights.high - timeline.heights.low <=
               kMostLines * static_cast<double>(picture.policy.engine.batchInterval.count());
}

/// A picture laid out in a rectangle: where everything on the timeline is. Painting and hit testing both go by it.
class Scene {
public:
    Scene(const Picture& shown, const QRectF& area, const QFont& textFont, const QPalette& palette);

    const Picture& picture;
    const Timeline& timeline;
    WindowTraits windows;
    Theme theme;
    QFont font;
    QFontMetricsF metrics;
    QRectF bounds;
    QRectF plot;
    QRectF lanes;
    /// Marks and lines grow with the font, for presentations.
    double scale;
    double laneHeight;
    /// How many lanes there is room for.
    int laneCapacity;

    double x(Timestamp time) const;
    double y(double height) const;
    Timestamp timeAt(double x) const;
    double heightAt(double y) const;
    QPointF point(Timestamp time, Position when) const { return {x(time), y(heightOf(timeline.axis, time, when))}; }
    /// On the plot's edge if it lies beyond.
    QPointF point(const EventMark& mark) const;
    bool isBeyondEdge(const EventMark& mark) const;
    /// For one beyond the edge. An ordinary event that is merely scrolled out of view has none, nor has one off a
    /// corner.
    bool hasEdgeMarker(const EventMark& mark) const;
    bool isShown(const EventMark& mark) const { return !isBeyondEdge(mark) || hasEdgeMarker(mark); }
    QLineF line(const TimeSpan& times, Position when) const;
    /// The event times `times`, between two moments.
    QPolygonF region(const TimeSpan& times, Position from, Position to) const;
    /// All of the window's life so far.
    QPolygonF outline(const WindowRecord& window) const;

    /// Windows on a grid overlap, as sliding and cumulating ones do.
    bool hasOverlappingBoxes() const { return windows.grid.step > kZeroDuration && windows.overlap > 1; }
    /// The part of such a window that the one before it does not have. Other windows are left whole.
    TimeSpan lastStepOf(const TimeSpan& window) const {
        return hasOverlappingBoxes()
                   ? TimeSpan{std::max(window.start, minus(window.end, windows.grid.step)), window.end}
                   : window;
    }

    QRectF laneRect(std::size_t lane) const;
    /// One for each of the lane's windows; those that overlap are stacked.
    std::vector<QRectF> laneCells(std::size_t lane) const;

private:
    /// Sliding windows that overlap too deeply to stack show only their last slide.
    bool showsLastSlideOnly() const;
    /// Keeps far-off corners of a shape within what a painter can clip.
    TimeSpan nearView(const TimeSpan& times) const;
};

} // namespace tidemark
