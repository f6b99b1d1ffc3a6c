#include "timeline/windows_view.h"

#include "forms/form_text.h"
#include "timeline/glyphs.h"
#include "view/tooltips.h"

#include <QPainter>

namespace tidemark {

namespace {

/// Each bar takes the first level that is free, below the bars that it replaces.
void stackBars(const Scene& scene, PlacedRow& placed) {
    const std::vector<WindowBar>& bars = placed.row->bars;
    std::vector<std::size_t> levels;
    std::size_t depth = 1;
    for (const WindowBar& bar : bars) {
        const double left = std::max(scene.x(bar.extent.start), scene.plot.left() - 4);
        const double right = std::min(scene.x(bar.extent.end), scene.plot.right() + 4);
        const QRectF span(left, 0, std::max(right - left - 1, 3.0), 1);
        std::vector<bool> isTaken(levels.size() + depth + 1);
        for (std::size_t other = 0; other < levels.size(); ++other)
            isTaken[levels[other]] = isTaken[levels[other]] || placed.bars[other].intersects(span);
        std::size_t level = 0;
        for (const std::size_t replaced : bar.replaces)
            level = std::max(level, replaced < levels.size() ? levels[replaced] + 1 : 0);
        while (isTaken[level])
            ++level;
        depth = std::max(depth, level + 1);
        levels.push_back(level);
        placed.bars.push_back(span);
    }
    const double top = placed.eventLine + 9 * scene.scale;
    const double room = placed.area.bottom() - top;
    const double pitch = std::clamp(room / static_cast<double>(depth), 4.0, scene.metrics.height() + 7);
    for (std::size_t index = 0; index < bars.size(); ++index) {
        QRectF& bar = placed.bars[index];
        bar = {bar.left(), top + pitch * static_cast<double>(levels[index]), bar.width(), pitch - 2};
        if (bar.bottom() > placed.area.bottom())
            bar = {};
    }
}

/// As much of a label as fits: all of it, then without its remarks, then only the value.
QString fitted(const Scene& scene, const QString& label, double width) {
    const QString values = label.section(" · ", 0, 0);
    for (const QString& text : {label, values, values.section(' ', values.count(' ') == 1 ? 1 : 0)}) {
        if (scene.metrics.horizontalAdvance(text) <= width)
            return text;
    }
    return {};
}

void paintBar(QPainter& painter, const Scene& scene, const WindowBar& bar, const QRectF& rect) {
    const QColor color = scene.theme.of(bar.tone);
    painter.setPen(QPen(bar.isLit ? scene.theme.text : color, bar.isLit ? 1.8 : 1));
    painter.setBrush(scene.theme.card);
    painter.drawRoundedRect(rect, 2, 2);
    painter.fillRect(rect, withAlpha(color, bar.tone == Tone::Open ? 0.08 : 0.25));
    if (bar.tone == Tone::Open)
        painter.fillRect(rect, QBrush(withAlpha(color, 0.35), Qt::BDiagPattern));
    if (bar.places > 0 && bar.events < bar.places) {
        const double share = static_cast<double>(bar.events) / static_cast<double>(bar.places);
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 2, rect.width() * share, 2), color);
    }
    const QRectF room = (rect & scene.plot).adjusted(3, 0, -2, 0);
    painter.setPen(scene.theme.text);
    // The window of a single event has no length, so its value stands beside it.
    if (bar.extent.length() <= kMillisecond && !scene.picture.policy.window.isTimed())
        painter.drawText(rect.translated(rect.width() + 3, 0), Qt::AlignVCenter | Qt::TextDontClip | Qt::TextSingleLine,
                         formText(bar.label).section(" · ", 0, 0));
    else if (room.height() >= scene.metrics.ascent())
        painter.drawText(room, Qt::AlignCenter | Qt::TextDontClip | Qt::TextSingleLine,
                         fitted(scene, formText(bar.label), room.width()));
}

void paintRow(QPainter& painter, const Scene& scene, const PlacedRow& placed) {
    const WindowRow& row = *placed.row;
    if (isFinite(row.watermark)) {
        painter.setPen(QPen(scene.theme.watermark, 2));
        painter.drawLine(
            QLineF(scene.x(row.watermark), placed.area.top(), scene.x(row.watermark), placed.area.bottom()));
    }
    for (std::size_t index = 0; index < row.bars.size(); ++index) {
        if (!placed.bars[index].isNull())
            paintBar(painter, scene, row.bars[index], placed.bars[index]);
    }
    FateStamps stamps(painter, scene.theme, 3.2 * scene.scale, row.events.size() > 200);
    for (const EventMark& mark : row.events)
        stamps.paint(mark.fate, {scene.x(mark.time), placed.eventLine});
    const std::optional<EventMark>& selected = scene.timeline.selectedEvent;
    painter.setPen(QPen(scene.theme.text, 1.5));
    painter.setBrush(Qt::NoBrush);
    if (selected && std::ranges::count(row.events, selected->seq, &EventMark::seq) > 0)
        painter.drawEllipse(QPointF(scene.x(selected->time), placed.eventLine), 7 * scene.scale, 7 * scene.scale);
}

void paintRowNames(QPainter& painter, const Scene& scene) {
    const double line = scene.metrics.height();
    const double left = scene.bounds.left() + line + 8;
    for (const PlacedRow& placed : placeWindowRows(scene)) {
        const QRectF name(left, placed.eventLine - line / 2, scene.plot.left() - 6 - left, line);
        painter.setPen(scene.theme.text);
        painter.drawText(name, Qt::AlignRight | Qt::TextSingleLine,
                         scene.metrics.elidedText(formText(placed.row->key), Qt::ElideMiddle, name.width()));
        painter.setPen(scene.theme.muted);
        if (placed.row->isCut || std::ranges::any_of(placed.bars, &QRectF::isNull))
            painter.drawText(name.adjusted(0, line, 0, 3 * line), Qt::AlignRight | Qt::TextWordWrap,
                             QObject::tr("zoom in to see all"));
        if (placed.area.top() > scene.plot.top())
            painter.fillRect(QRectF(left, placed.area.top(), scene.plot.right() - left, 1), scene.theme.border);
    }
    paintVerticalTitle(
        painter, scene,
        scene.picture.hasKeys
            ? QObject::tr("windows of %L1 of %L2 keys").arg(scene.picture.windowRows.size()).arg(scene.picture.keyCount)
            : QObject::tr("windows"));
}

} // namespace

std::vector<PlacedRow> placeWindowRows(const Scene& scene) {
    const std::vector<WindowRow>& rows = scene.picture.windowRows;
    std::vector<PlacedRow> placed;
    for (const WindowRow& row : rows) {
        const double height = scene.plot.height() / static_cast<double>(rows.size());
        const double top = scene.plot.top() + height * static_cast<double>(placed.size());
        placed.push_back({&row, {scene.plot.left(), top, scene.plot.width(), height}, top + 10 * scene.scale});
        stackBars(scene, placed.back());
    }
    return placed;
}

std::vector<Layer> windowRowLayers(const Scene& scene, const Highlight& highlight) {
    return {{std::nullopt,
             [&](QPainter& painter) {
                 paintTimeAxis(painter, scene);
                 paintRowNames(painter, scene);
             }},
            {scene.plot, [&](QPainter& painter) {
                 paintRange(painter, scene, highlight);
                 for (const PlacedRow& placed : placeWindowRows(scene))
                     paintRow(painter, scene, placed);
             }}};
}

Hit windowRowHit(const Scene& scene, QPointF point) {
    Hit hit;
    double least = 8 * scene.scale;
    for (const PlacedRow& placed : placeWindowRows(scene)) {
        for (std::size_t index = 0; index < placed.bars.size(); ++index) {
            const WindowBar& bar = placed.row->bars[index];
            if (placed.bars[index].contains(point))
                return {.selection = bar.target,
                        .description = scene.picture.times.span(bar.extent) + "\n" + bar.label};
        }
        for (const EventMark& mark : placed.row->events) {
            if (const double distance = QLineF({scene.x(mark.time), placed.eventLine}, point).length();
                distance < least) {
                least = distance;
                hit = {EventRef{mark.seq}, mark, std::nullopt, tooltipOf(scene.picture, mark)};
            }
        }
    }
    return hit;
}

} // namespace tidemark
