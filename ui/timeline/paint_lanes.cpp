#include "timeline/glyphs.h"
#include "timeline/painters.h"

#include <QPainter>

#include <algorithm>

namespace tidemark {
namespace {

/// An open counting window may be a sliver, and its fill is what the user waits on.
void paintFillBeside(QPainter& painter, const Scene& scene, const WindowShape& window, const QRectF& cell) {
    if (window.state != WindowState::Open || scene.picture.policy.window.isTimed())
        return;
    painter.setPen(scene.theme.textOf(Tone::Open));
    painter.drawText(cell.translated(cell.width() + 4, 0), Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                     QString::fromStdString(window.label).section(' ', 0, 0));
}

/// Either all the cells of a lane name their aggregate, or none does.
bool haveRoomForNames(const Scene& scene, const Lane& lane, const std::vector<QRectF>& cells) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (scene.metrics.horizontalAdvance(QString::fromStdString(lane.windows[index].label)) >
                cells[index].width() - 6 &&
            scene.picture.policy.window.isAligned())
            return false;
    }
    return true;
}

void paintCell(QPainter& painter, const Scene& scene, const WindowShape& window, const QRectF& cell, bool lit,
               bool namesAggregate) {
    const QColor color = scene.theme.of(toneOf(window.state));
    const bool isClosed = window.state == WindowState::Closed;
    if (cell.width() < 7) {
        painter.fillRect(cell, lit ? scene.theme.text : withAlpha(color, isClosed ? 0.4 : 0.7));
        paintFillBeside(painter, scene, window, cell);
        return;
    }
    const QRectF shape = QRectF(cell.toRect()).adjusted(0.5, 0.5, -0.5, -0.5);
    painter.setPen(
        lit ? QPen(scene.theme.text, 1.5)
            : QPen(withAlpha(color, isClosed ? 0.4 : 0.75), 1, window.isIncomplete ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(withAlpha(color, window.state == WindowState::Fired ? 0.2 : 0.1));
    painter.drawRoundedRect(shape, 3, 3);
    if (window.state == WindowState::Open)
        painter.fillRect(shape, QBrush(withAlpha(color, 0.35), Qt::BDiagPattern));

    const QRectF room = (cell & scene.lanes).adjusted(4, 0, -2, 0);
    const QString label = QString::fromStdString(window.label);
    // Closing is taught together with the watermark.
    const WindowState named = isClosed && scene.picture.hidesWatermark ? WindowState::Fired : window.state;
    const QString state = window.isIncomplete ? QObject::tr("incomplete") : QString::fromStdString(labelOf(named));
    const QString first = label.section(' ', 0, 0);
    const QString shown = namesAggregate ? label : label.section(' ', 1);
    for (const QString& text :
         {label.isEmpty() ? state : shown + " · " + state, shown, first.contains('/') ? first : shown}) {
        if (scene.metrics.horizontalAdvance(text) <= room.width() && scene.metrics.height() <= room.height() + 3) {
            painter.setPen(scene.theme.text);
            painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip, text);
            return;
        }
    }
    paintFillBeside(painter, scene, window, cell);
}

void paintName(QPainter& painter, const Scene& scene, const Lane& lane, const QRectF& row, bool isFocus) {
    QFont font = scene.font;
    font.setBold(isFocus);
    const QRectF room(scene.bounds.left() + 4, row.top(), row.left() - scene.bounds.left() - 10, row.height());
    painter.setFont(font);
    painter.setPen(lane.lost > 0 ? scene.theme.textOf(Tone::Lost) : isFocus ? scene.theme.text : scene.theme.muted);
    painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter | Qt::TextSingleLine,
                     QFontMetricsF(font).elidedText(QString::fromStdString(lane.label), Qt::ElideMiddle, room.width()));
    painter.setFont(scene.font);
}

/// On the lane's upper edge, clear of its text.
void paintLosses(QPainter& painter, const Scene& scene, const std::vector<Crowd>& losses, Fate fate,
                 const QRectF& row) {
    constexpr double kClosest = 3;
    FateStamps stamps(painter, scene.theme, 2 * scene.scale, losses.size() > 20);
    double last = -kClosest;
    for (const Crowd& crowd : losses) {
        const double first = std::max(scene.x(crowd.extent.start), last + kClosest);
        for (int step = 0; first + step * kClosest <= scene.x(crowd.extent.end); ++step) {
            last = first + step * kClosest;
            stamps.paint(fate, {last, row.top() + 3});
        }
    }
}

/// They stand for closed windows that are too many to draw one by one, so that a gap in a lane is a real one.
void paintFirings(QPainter& painter, const Scene& scene, const Lane& lane, const QRectF& row) {
    for (const Crowd& crowd : lane.firings) {
        const double left = std::max(scene.x(crowd.extent.start), row.left());
        const double right = std::min(scene.x(crowd.extent.end), row.right());
        painter.fillRect(QRectF(left, row.top() + 2, std::max(right - left, 1.0), row.height() - 4),
                         withAlpha(scene.theme.of(toneOf(WindowState::Closed)), 0.35));
    }
}

std::size_t shownLanes(const Scene& scene) {
    return std::min(scene.timeline.lanes.size(), static_cast<std::size_t>(scene.laneCapacity));
}

} // namespace

void paintLaneNames(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    for (std::size_t index = 0; index < shownLanes(scene); ++index) {
        const Lane& lane = scene.timeline.lanes[index];
        const QRectF row = scene.laneRect(index);
        const bool isFocus = highlight.focusKey == lane.key;
        if (isFocus)
            painter.fillRect(QRectF(scene.bounds.left(), row.top(), scene.bounds.width(), row.height()),
                             withAlpha(scene.theme.open, 0.08));
        paintName(painter, scene, lane, row, isFocus);
    }
}

void paintLanes(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    for (std::size_t index = 0; index < shownLanes(scene); ++index) {
        const Lane& lane = scene.timeline.lanes[index];
        if (scene.timeline.range.contains(lane.watermark) && scene.picture.policy.window.isTimed()) {
            const QRectF row = scene.laneRect(index);
            painter.setPen(QPen(scene.theme.watermark, 2 * scene.scale, Qt::SolidLine, Qt::FlatCap));
            // It leaves out the middle, where the windows' text is.
            const double x = scene.x(lane.watermark);
            painter.drawLine(QLineF(x, row.top(), x, row.top() + 7));
            painter.drawLine(QLineF(x, row.bottom() - 7, x, row.bottom()));
        }
        const std::vector<QRectF> cells = scene.laneCells(index);
        const bool namesAggregate = haveRoomForNames(scene, lane, cells);
        paintFirings(painter, scene, lane, scene.laneRect(index));
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            const bool lit = isLit(scene, highlight, lane.windows[cell]);
            if (lit || lane.firings.empty() || lane.windows[cell].state != WindowState::Closed)
                paintCell(painter, scene, lane.windows[cell], cells[cell], lit, namesAggregate);
        }
        paintLosses(painter, scene, lane.partial, Fate::Partial, scene.laneRect(index));
        paintLosses(painter, scene, lane.dropped, Fate::Dropped, scene.laneRect(index));
    }
}

} // namespace tidemark
