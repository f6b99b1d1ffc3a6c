#include "timeline/delay_view.h"

#include "forms/form_text.h"
#include "model/time_text.h"
#include "timeline/glyphs.h"
#include "view/tooltips.h"

#include <QPainter>
#include <cmath>

namespace tidemark {

namespace {

double delayY(const Scene& scene, Duration delay) {
    const DelayField& field = scene.picture.delayField;
    const double share = (field.heightOf(delay) - field.heights.low) / (field.heights.high - field.heights.low);
    return scene.plot.bottom() - share * scene.plot.height();
}

void paintDelayAxis(QPainter& painter, const Scene& scene) {
    const double zero = delayY(scene, kZeroDuration);
    paintVerticalTick(painter, scene, std::round(zero), "0");
    for (const int sign : {1, -1}) {
        double last = zero;
        for (const Duration step : std::initializer_list<Duration>{
                 kMillisecond, 10 * kMillisecond, 100 * kMillisecond, kSecond, 10 * kSecond, kMinute, 10 * kMinute,
                 kHour, 6 * kHour, kDay, 7 * kDay, 30 * kDay, 365 * kDay, 3650 * kDay}) {
            const double y = delayY(scene, sign * step);
            if (std::abs(y - last) < scene.metrics.height() * 1.2 || y < scene.plot.top() || y > scene.plot.bottom())
                continue;
            last = y;
            paintVerticalTick(painter, scene, std::round(y), (sign < 0 ? "−" : "") + formText(formatDuration(step)));
        }
    }
    paintVerticalTitle(painter, scene, QObject::tr("delay (logarithmic)"));
}

void paintDensity(QPainter& painter, const Scene& scene) {
    const std::vector<std::uint32_t>& density = scene.picture.delayField.density;
    if (density.empty())
        return;
    const double most = std::log1p(std::ranges::max(density));
    QImage image(DelayField::kColumns, DelayField::kRows, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    for (std::size_t cell = 0; cell < density.size(); ++cell) {
        if (density[cell] > 0)
            image.setPixelColor(static_cast<int>(cell % DelayField::kColumns),
                                static_cast<int>(DelayField::kRows - 1 - cell / DelayField::kColumns),
                                withAlpha(scene.theme.open, 0.2 + 0.65 * std::log1p(density[cell]) / most));
    }
    painter.drawImage(scene.plot, image);
}

/// A lag that rises and falls with every event would fill a band, and hide the events.
std::vector<Lag> peaksOf(const Scene& scene) {
    constexpr double kStretch = 6;
    std::vector<Lag> peaks;
    double end = scene.plot.left();
    for (const Lag& lag : scene.picture.delayField.lag) {
        if (peaks.empty() || scene.x(lag.at) >= end) {
            peaks.push_back(lag);
            end = scene.x(lag.at) + kStretch;
        } else if (lag.behind > peaks.back().behind) {
            peaks.back() = lag;
        }
    }
    return peaks;
}

QPolygonF lagLine(const Scene& scene) {
    QPolygonF line;
    const std::vector<Lag> lags = hasDenseLag(scene.picture) ? peaksOf(scene) : scene.picture.delayField.lag;
    for (std::size_t index = 0; index < lags.size(); ++index) {
        const Lag& from = lags[index - std::min<std::size_t>(index, 1)];
        const Lag& to = lags[index];
        // The lag grows evenly between two steps, which is a curve on this scale.
        const double left = scene.x(from.at);
        const double width = scene.x(to.at) - left;
        const int pieces = std::clamp(static_cast<int>(width / 2), 1, 200);
        for (int piece = 1; piece <= pieces; ++piece) {
            const double share = static_cast<double>(piece) / pieces;
            line << QPointF(left + width * share, delayY(scene, from.behind + scaled(to.behind - from.behind, share)));
        }
    }
    return line;
}

/// The room that the lag line and the marks take.
LabelSpace spaceBesideData(const Scene& scene) {
    LabelSpace space(scene.plot.adjusted(-1, -1, 1, 1));
    const QPolygonF line = lagLine(scene);
    for (qsizetype index = 1; index < line.size(); ++index)
        space.block(QRectF(line[index - 1], line[index]).normalized().adjusted(-1, -1, 1, 1));
    for (const EventMark& mark : scene.picture.delayField.marks)
        space.block({delayPoint(scene, mark) - QPointF(3, 3), QSizeF(6, 6)});
    return space;
}

void paintLagLine(QPainter& painter, const Scene& scene) {
    const QPolygonF line = lagLine(scene);
    // Piece by piece, since a wide outline of a jagged line takes very long to fill.
    painter.setPen(QPen(scene.theme.watermark, 1.4));
    for (qsizetype index = 1; index < line.size(); ++index)
        painter.drawLine(line[index - 1], line[index]);
}

void paintDelayMarks(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    const std::vector<EventMark>& marks = scene.picture.delayField.marks;
    const bool areMany = marks.size() > 200;
    FateStamps stamps(painter, scene.theme, (areMany ? 1.9 : 3.2) * scene.scale, areMany);
    for (const bool isTrouble : {false, true}) {
        for (const EventMark& mark : marks) {
            if (isNotable(mark) == isTrouble)
                stamps.paint(mark.fate, delayPoint(scene, mark));
        }
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(scene.theme.text, 1.5));
    for (const std::optional<EventMark>& mark : {scene.timeline.selectedEvent, highlight.hovered}) {
        if (mark)
            painter.drawEllipse(delayPoint(scene, *mark), 8 * scene.scale, 8 * scene.scale);
    }
    const double now = scene.x(scene.picture.position.clock);
    painter.setPen(QPen(scene.theme.muted, 1.2));
    painter.drawLine(QLineF(now, scene.plot.top(), now, scene.plot.bottom()));
}

void paintFindings(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    for (const FindingLabel& label : placeFindings(scene, highlight.findings)) {
        const double side = label.rect.height();
        painter.fillRect(label.rect.adjusted(side / 2, 0, 0, 0), scene.theme.card);
        paintTag(painter, scene.theme, label.rect.adjusted(side, 0, 0, 0), label.text, scene.theme.text);
        paintBadge(painter, scene.theme, {label.rect.topLeft(), QSizeF(side, side)}, label.number);
    }
}

} // namespace

QPointF delayPoint(const Scene& scene, const EventMark& mark) {
    return {scene.x(mark.arrival),
            std::clamp(delayY(scene, elapsed(mark.time, mark.arrival)), scene.plot.top(), scene.plot.bottom())};
}

std::vector<FindingLabel> placeFindings(const Scene& scene, const std::vector<Finding>& findings) {
    if (findings.empty())
        return {};
    const QRectF& plot = scene.plot;
    LabelSpace space(plot.adjusted(-1, -1, 1, 1));
    LabelSpace clear = spaceBesideData(scene);
    std::vector<FindingLabel> labels;
    for (std::size_t index = 0; index < findings.size(); ++index) {
        const Finding& finding = findings[index];
        if (finding.caption.empty() || !finding.during || finding.during->end < scene.timeline.range.start ||
            finding.during->start > scene.timeline.range.end)
            continue;
        const double line = scene.metrics.height() + 1;
        const QString text = scene.metrics.elidedText(formText(finding.caption), Qt::ElideRight, plot.width() * 0.7);
        const QSizeF size(scene.metrics.horizontalAdvance(text) + line + 10, line);
        const double middle = (scene.x(finding.during->start) + scene.x(finding.during->end) - size.width()) / 2;
        const double x = std::max(plot.left(), std::min(middle, plot.right() - size.width()));
        const double y = std::clamp(delayY(scene, finding.delay), plot.top(), plot.bottom());
        const std::initializer_list<QPointF> corners{{x, y - line - 9},
                                                     {scene.x(finding.during->end) + 9, y - line / 2},
                                                     {scene.x(finding.during->start) - size.width() - 9, y - line / 2},
                                                     {x, y + 17},
                                                     {x, y - 2 * line - 11},
                                                     {x, y + line + 11},
                                                     {x, y + 2 * line + 13}};
        // Only where the data leaves no room does a caption cover some.
        std::optional<QRectF> rect = clear.take(size, corners);
        rect = rect ? rect : space.take(size, corners);
        if (!rect)
            continue;
        space.block(*rect);
        clear.block(*rect);
        labels.push_back({index + 1, *rect, text});
    }
    return labels;
}

std::vector<Layer> delayLayers(const Scene& scene, const Highlight& highlight) {
    return {{std::nullopt,
             [&](QPainter& painter) {
                 paintTimeAxis(painter, scene);
                 paintDelayAxis(painter, scene);
             }},
            {scene.plot.adjusted(0, -6, 0, 6), [&](QPainter& painter) {
                 paintDensity(painter, scene);
                 paintLagLine(painter, scene);
                 paintDelayMarks(painter, scene, highlight);
                 paintFindings(painter, scene, highlight);
             }}};
}

Hit delayHit(const Scene& scene, QPointF point) {
    const EventMark* nearest = nullptr;
    double least = 8 * scene.scale;
    for (const EventMark& mark : scene.picture.delayField.marks) {
        if (const double distance = QLineF(delayPoint(scene, mark), point).length(); distance < least) {
            least = distance;
            nearest = &mark;
        }
    }
    if (nearest == nullptr)
        return {};
    return {EventRef{nearest->seq}, *nearest, std::nullopt, tooltipOf(scene.picture, *nearest)};
}

} // namespace tidemark
