#include "timeline/partners_view.h"

#include "forms/form_text.h"
#include "timeline/glyphs.h"

#include <QPainter>

namespace tidemark {
namespace {

/// Where the keys and their tracks are.
struct Tracks {
    const Scene& scene;
    const PartnerField& field = scene.picture.job->partners;
    /// A line at the top is for the note.
    QRectF area = scene.plot.adjusted(0, scene.metrics.height(), 0, 0);
    std::span<const PartnerLane> lanes =
        std::span(field.lanes)
            .first(std::min(field.lanes.size(),
                            static_cast<std::size_t>(std::max(1.0, area.height() / (2.3 * scene.metrics.height())))));
    double laneHeight = std::min(area.height() / static_cast<double>(std::max<std::size_t>(lanes.size(), 1)),
                                 (lanes.size() == 1 ? 14 : 7) * scene.metrics.height());

    QRectF laneRect(std::size_t lane) const {
        return {area.left(), area.top() + static_cast<double>(lane) * laneHeight, area.width(), laneHeight};
    }
    double y(std::size_t lane, std::size_t side) const {
        return laneRect(lane).top() + laneHeight * (side == 0 ? 0.26 : 0.74);
    }
    QPointF point(std::size_t lane, const PartnerMark& mark) const { return {scene.x(mark.time), y(lane, mark.side)}; }
};

void paintTrackNames(QPainter& painter, const Tracks& tracks) {
    const Scene& scene = tracks.scene;
    const double line = scene.metrics.height();
    const double sideWidth = std::max(scene.metrics.horizontalAdvance(formText(tracks.field.sides[0])),
                                      scene.metrics.horizontalAdvance(formText(tracks.field.sides[1]))) +
                             8;
    for (std::size_t lane = 0; lane < tracks.lanes.size(); ++lane) {
        const QRectF rect = tracks.laneRect(lane);
        painter.fillRect(
            QRectF(scene.bounds.left() + line + 6, rect.top(), scene.plot.right() - scene.bounds.left() - line - 6, 1),
            scene.theme.border);
        const QRectF room(scene.bounds.left() + line + 8, rect.top(),
                          rect.left() - scene.bounds.left() - line - 8 - sideWidth, rect.height());
        painter.setPen(scene.theme.text);
        painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                         scene.metrics.elidedText(formText(tracks.lanes[lane].key), Qt::ElideMiddle, room.width()));
        painter.setPen(scene.theme.muted);
        for (std::size_t side = 0; side < 2; ++side)
            painter.drawText(QRectF(rect.left() - sideWidth, tracks.y(lane, side) - line / 2, sideWidth - 5, line),
                             Qt::AlignRight | Qt::AlignVCenter, formText(tracks.field.sides[side]));
    }
    paintVerticalTitle(painter, scene, QObject::tr("key of the join"));
    QStringList notes;
    if (std::ssize(tracks.lanes) < tracks.field.keyCount)
        notes << QObject::tr("%1 of the %L2 keys in view. That of a selected record comes first.")
                     .arg(tracks.lanes.size())
                     .arg(tracks.field.keyCount);
    if (tracks.field.isCut)
        notes << QObject::tr("Zoom in to see all rows.");
    painter.drawText(QRectF(scene.plot.left(), scene.plot.top() - 3, scene.plot.width(), line), Qt::AlignRight,
                     notes.join(' '));
}

void paintJoinWatermark(QPainter& painter, const Tracks& tracks) {
    const Scene& scene = tracks.scene;
    if (!scene.timeline.range.contains(tracks.field.watermark))
        return;
    const double x = scene.x(tracks.field.watermark);
    painter.setPen(QPen(scene.theme.watermark, 2 * scene.scale));
    painter.drawLine(QLineF(x, tracks.area.top(), x, tracks.area.bottom()));
}

void paintPartnerLabel(QPainter& painter, const Scene& scene, const PartnerMark& mark, QPointF point, bool hasRoom) {
    const auto label = scene.timeline.labels.find(mark.record);
    if (label == scene.timeline.labels.end())
        return;
    const QString text = formText(label->second);
    const QSizeF size(scene.metrics.horizontalAdvance(text) + 4, scene.metrics.height());
    const double gap = (mark.isSelected ? 10 : 6) * scene.scale;
    // On the side from which no line leaves.
    const QPointF corner = hasRoom ? QPointF(-size.width() / 2, mark.side == 0 ? -gap - size.height() : gap + 2)
                                   : QPointF(mark.side == 0 ? -gap - size.width() : gap, -size.height() / 2);
    paintTag(painter, scene.theme, {point + corner, size}, text, scene.theme.text);
}

void paintPartnerLane(QPainter& painter, const Tracks& tracks, std::size_t index) {
    constexpr std::size_t kFewMarks = 24;
    const Scene& scene = tracks.scene;
    const PartnerLane& lane = tracks.lanes[index];
    const double half = std::min(tracks.laneHeight / 7, 6 * scene.scale);
    for (const PartnerMark& mark : lane.marks) {
        // Among many rows, the reach of each would be one solid bar.
        if (!mark.reach ||
            (mark.side == 0 && !mark.isSelected && mark.outcome != Outcome::Unmatched && lane.marks.size() > kFewMarks))
            continue;
        const QRectF bar(QPointF(scene.x(mark.reach->start), tracks.y(index, 1) - half),
                         QPointF(scene.x(mark.reach->end) - 1, tracks.y(index, 1) + half));
        painter.setPen(QPen(withAlpha(scene.theme.fired, 0.7), 1));
        painter.setBrush(withAlpha(scene.theme.fired, mark.isSelected ? 0.3 : 0.13));
        painter.drawRect(bar);
    }
    painter.setPen(QPen(withAlpha(scene.theme.open, 0.6), 1));
    for (const auto& [left, right] : lane.links)
        painter.drawLine(QLineF(scene.x(left), tracks.y(index, 0), scene.x(right), tracks.y(index, 1)));
    FateStamps stamps(painter, scene.theme, (lane.marks.size() > 200 ? 2 : 3) * scene.scale, lane.marks.size() > 200);
    for (const PartnerMark& mark : lane.marks)
        stamps.paint(glyphOf(mark.outcome), tracks.point(index, mark));
    for (const PartnerMark& mark : lane.marks)
        paintPartnerLabel(painter, scene, mark, tracks.point(index, mark),
                          tracks.laneHeight > 6.5 * scene.metrics.height());
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(scene.theme.text, 1.5));
    for (const PartnerMark& mark : lane.marks) {
        if (mark.isSelected)
            painter.drawEllipse(tracks.point(index, mark), 8 * scene.scale, 8 * scene.scale);
    }
}

} // namespace

std::vector<Layer> partnerLayers(const Scene& scene, const Highlight& /*highlight*/) {
    return {{std::nullopt,
             [&](QPainter& painter) {
                 paintTimeAxis(painter, scene);
                 paintTrackNames(painter, {scene});
             }},
            {scene.plot, [&](QPainter& painter) {
                 const Tracks tracks{scene};
                 paintJoinWatermark(painter, tracks);
                 for (std::size_t lane = 0; lane < tracks.lanes.size(); ++lane)
                     paintPartnerLane(painter, tracks, lane);
             }}};
}

Hit partnerHit(const Scene& scene, QPointF point) {
    const Tracks tracks{scene};
    Hit hit;
    double least = 8 * scene.scale;
    for (std::size_t lane = 0; lane < tracks.lanes.size(); ++lane) {
        for (const PartnerMark& mark : tracks.lanes[lane].marks) {
            const double distance = QLineF(tracks.point(lane, mark), point).length();
            if (distance >= least)
                continue;
            least = distance;
            const bool isVersion = tracks.field.hasVersions && mark.side == 1;
            hit = {.selection = RowRef{scene.picture.job->stage, mark.row},
                   .description = fmt::format("Record #{} of {}: {}\n{}", mark.record, tracks.field.sides[mark.side],
                                              isVersion ? "a version" : nameOf(mark.outcome),
                                              scene.picture.times.exact(mark.time))};
        }
    }
    return hit;
}

} // namespace tidemark
