#include "timeline/glyphs.h"
#include "timeline/painters.h"

#include <QPainter>

#include <algorithm>

namespace tidemark {
namespace {

void fill(QPainter& painter, const QPolygonF& region, const QColor& color) {
    const bool isUpright = region[0].y() == region[1].y();
    if (isUpright) {
        painter.fillRect(region.boundingRect().toRect(), color);
        return;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(region);
}

void stroke(QPainter& painter, const QPolygonF& region, const QColor& color, double width) {
    painter.setPen(QPen(color, width));
    painter.setBrush(Qt::NoBrush);
    painter.drawPolygon(region);
}

void paintBar(QPainter& painter, const Scene& scene, const QLineF& line, Timing timing, bool isOnlyAtEnd) {
    painter.setPen(QPen(scene.theme.of(toneOf(timing)), (timing == Timing::OnTime ? 2.6 : 1.4) * scene.scale,
                        isOnlyAtEnd               ? Qt::DotLine
                        : timing == Timing::Early ? Qt::DashLine
                                                  : Qt::SolidLine,
                        Qt::FlatCap));
    painter.drawLine(line);
}

/// Each strip keeps the look that it had at its time, whatever the session has become since.
void paintSessionGrowth(QPainter& painter, const Scene& scene, const WindowShape& session, const QColor& color) {
    for (const SessionStrip& strip : session.strips) {
        const Position to = strip.ended.value_or(strip.to);
        if (strip.ended)
            fill(painter, scene.region({strip.first, plus(strip.last, scene.windows.length)}, to, strip.to),
                 withAlpha(scene.theme.late, 0.26));
        if (to <= strip.from)
            continue;
        fill(painter, scene.region({strip.first, strip.last}, strip.from, to), withAlpha(color, color.alphaF() * 2));
        fill(painter, scene.region({strip.last, plus(strip.last, scene.windows.length)}, strip.from, to),
             withAlpha(color, color.alphaF() * 0.7));
        painter.setPen(QPen(withAlpha(color, 0.55), 1));
        painter.drawLine(scene.point(strip.first, strip.from), scene.point(strip.first, to));
    }
}

void paintTimedBox(QPainter& painter, const Scene& scene, const WindowShape& box, bool lit) {
    const Theme& theme = scene.theme;
    const bool isSliding = scene.hasOverlappingBoxes();
    const Position due = std::max(box.opened, box.ended.value_or(scene.picture.position));
    const QPolygonF open = scene.region(box.extent, box.opened, due);
    const QColor tint = withAlpha(theme.open, box.ended && !lit ? 0.11 : 0.2);
    if (!box.strips.empty()) {
        paintSessionGrowth(painter, scene, box, tint);
        return;
    }
    if (!isSliding || lit)
        fill(painter, open, isSliding ? withAlpha(theme.open, 0.08) : tint);
    stroke(painter, open, withAlpha(theme.open, isSliding && !lit ? 0.3 : 0.55), 1);
    const TimeSpan bar = lit ? box.extent : scene.lastStepOf(box.extent);
    // Overlapping windows show only their last step, so that they form stairs.
    if (box.ended)
        fill(painter, scene.region(bar, due, box.closed.value_or(scene.picture.position)), withAlpha(theme.late, 0.26));
}

void paintBand(QPainter& painter, const Scene& scene, const WindowShape& band, bool lit) {
    const QPolygonF outline = scene.outline(band);
    fill(painter, outline, withAlpha(scene.theme.open, band.ended && !lit ? 0.09 : 0.18));
    stroke(painter, outline, withAlpha(scene.theme.open, 0.5), 1);
    if (band.ended)
        paintBar(painter, scene, {outline[3], outline[2]}, band.panes.back().timing, band.panes.back().isOnlyAtEnd);
}

/// The pane whose bar is the top of the box.
bool isOnTop(const Scene& scene, const WindowShape& box, const Pane& pane) {
    return box.key != kAllKeys && box.ended == pane.when && pane.extent == box.extent &&
           (pane.timing == Timing::OnTime || !scene.picture.policy.window.isTimed());
}

/// What an open box holds, or what the bar on top of it reported. Later results stand at their own bars.
std::string topLabel(const Scene& scene, const WindowShape& box) {
    if (!box.ended || !scene.picture.firesAtEnd)
        return box.label;
    for (std::size_t index = 0; index < box.panes.size(); ++index) {
        if (isOnTop(scene, box, box.panes[index]))
            return box.paneLabels[index];
    }
    return box.onTimeLabel;
}

/// They are painted last, and would cover the digits of a label. Very many of them are small, and are not worth the
/// time.
void blockNotableEvents(const Scene& scene, LabelSpace& space) {
    constexpr std::ptrdiff_t kMostMarks = 500;
    if (std::ranges::count_if(scene.timeline.events, isNotable) > kMostMarks)
        return;
    for (const EventMark& mark : scene.timeline.events) {
        if (isNotable(mark))
            space.block({scene.point(mark) - QPointF(1.5, 1.5), QSizeF(3, 3)});
    }
}

void paintPaneLabels(QPainter& painter, const Scene& scene, const WindowShape& box, const QFontMetricsF& metrics,
                     LabelSpace& space) {
    const bool isNarrow = scene.line(scene.lastStepOf(box.extent), box.opened).dx() < metrics.height();
    if (isNarrow && scene.picture.policy.window.isAligned())
        return;
    // The last result matters most, so it has the first choice of room.
    for (std::size_t index = box.panes.size(); index-- > 0;) {
        const Pane& pane = box.panes[index];
        const QString text = QString::fromStdString(box.paneLabels[index]);
        const QLineF bar = scene.line(scene.lastStepOf(pane.extent), pane.when);
        const QSizeF size(metrics.horizontalAdvance(text) + 6, metrics.height());
        const QRectF rect(QPointF(bar.x2() - size.width(), bar.y2() - size.height() - 2), size);
        const bool fits =
            scene.plot.contains(rect) && (rect.left() >= bar.x1() || !scene.picture.policy.window.isAligned());
        if (!fits || (isOnTop(scene, box, pane) && scene.picture.firesAtEnd))
            continue;
        // A late event's own label often takes the first place, so the final result has others to choose from.
        const bool isFinal = pane.timing == Timing::Late && index + 1 == box.panes.size();
        const double left = isFinal ? std::max(bar.x1(), scene.plot.left()) + 2 : rect.left();
        const double below =
            isFinal ? bar.y2() + (scene.picture.policy.window.isAligned() ? 2 : 10 * scene.scale) : rect.top();
        if (const std::optional<QRectF> place =
                space.take(size, {rect.topLeft(), {left, rect.top()}, {left, below}, {rect.left(), below}}))
            paintTag(painter, scene.theme, *place, text, scene.theme.textOf(toneOf(pane.timing)));
    }
}

} // namespace

bool isLit(const Scene& scene, const Highlight& highlight, const WindowRecord& window) {
    const std::optional<WindowRef>& selected = scene.timeline.selectedWindow;
    if (selected && selected->extent == window.extent && (selected->key == window.key || window.key == kAllKeys))
        return true;
    const std::optional<EventMark>& event = highlight.hovered ? highlight.hovered : scene.timeline.selectedEvent;
    if (!event || event->fate == Fate::Filtered || (window.key != kAllKeys && window.key != event->key))
        return false;
    const bool wasAlive = window.openedBy <= event->seq && (!window.closed || event->seq <= window.closed->seq);
    return window.extent.contains(event->time) && (scene.picture.policy.window.isAligned() || wasAlive);
}

void paintBoxes(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    const bool isTimed = scene.picture.policy.window.isTimed();
    for (const WindowShape& box : scene.timeline.boxes) {
        const bool lit = isLit(scene, highlight, box);
        (isTimed ? paintTimedBox : paintBand)(painter, scene, box, lit);
        const std::optional<WindowRef>& selected = scene.timeline.selectedWindow;
        // A session has had its present bounds only since its last event.
        if (selected && selected->extent == box.extent && isLit(scene, {}, box))
            stroke(painter,
                   box.strips.empty() ? scene.outline(box)
                                      : scene.region(box.extent, box.strips.back().from, box.strips.back().to),
                   scene.theme.text, 1.5);
    }
}

void paintFiringBars(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    const bool isTimed = scene.picture.policy.window.isTimed();
    for (const WindowShape& box : scene.timeline.boxes) {
        const bool lit = isLit(scene, highlight, box);
        // Zoomed out, many late firings fall on the same pixels, and one bar serves for them all.
        std::optional<std::pair<QLine, Timing>> last;
        const auto paint = [&](const TimeSpan& extent, Position when, Timing timing, bool isOnlyAtEnd) {
            const QLineF bar = scene.line(lit ? extent : scene.lastStepOf(extent), when);
            if (const std::pair look(bar.toLine(), timing); std::exchange(last, look) != look)
                paintBar(painter, scene, bar, timing, isOnlyAtEnd);
        };
        // A total has no firing of its own, and stands for those of its keys.
        if (isTimed && box.key == kAllKeys && scene.picture.firesAtEnd && box.ended && *box.ended >= box.opened)
            paint(box.extent, *box.ended, Timing::OnTime, box.extent.end > scene.picture.reachWithoutEnd);
        for (const Pane& pane : box.panes) {
            // The last firing of a band is drawn with it.
            if (isTimed || box.ended != pane.when || pane.extent != box.extent)
                paint(pane.extent, pane.when, pane.timing, pane.isOnlyAtEnd);
        }
    }
}

void paintBoxLabels(QPainter& painter, const Scene& scene, LabelSpace& space) {
    QFont bold = scene.font;
    bold.setBold(true);
    const QFontMetricsF metrics(bold);
    painter.setFont(bold);
    for (const WindowShape& box : scene.timeline.boxes) {
        const QString text = QString::fromStdString(topLabel(scene, box));
        const Position top = std::max(box.opened, box.ended.value_or(scene.picture.position));
        const QLineF bar = scene.line(scene.lastStepOf(box.extent), top);
        QRectF rect(std::max(bar.x1(), scene.plot.left()) + 2, bar.y1() + 3, metrics.horizontalAdvance(text) + 6,
                    metrics.height());
        // A low box has no room for a label that leaves its events in sight.
        const bool isLow =
            scene.point(scene.lastStepOf(box.extent).start, {top.seq, scene.lastStepOf(box.extent).start}).y() -
                bar.y1() <
            2.2 * rect.height();
        if (scene.picture.policy.window.isAligned() && isLow && scene.timeline.axis == VerticalAxis::Arrival)
            rect.moveBottom(scene.point(box.extent.end, box.closed.value_or(scene.picture.position)).y() - 1);
        else if (!scene.picture.policy.window.isAligned())
            rect.moveBottom(bar.y1() - (scene.picture.policy.window.isTimed() ? 3 : 8 * scene.scale));
        const bool fits = rect.right() <= bar.x2() || !scene.picture.policy.window.isAligned();
        if (text.isEmpty() || !fits || bar.x2() < scene.plot.left() || !space.take(rect.size(), {rect.topLeft()}))
            continue;
        paintTag(painter, scene.theme, rect, text, scene.theme.textOf(box.ended ? Tone::Good : Tone::Open));
    }
    blockNotableEvents(scene, space);
    for (const WindowShape& box : scene.timeline.boxes)
        paintPaneLabels(painter, scene, box, metrics, space);
    painter.setFont(scene.font);
}

} // namespace tidemark
