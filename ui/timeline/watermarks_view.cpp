#include "timeline/watermarks_view.h"

#include "forms/form_text.h"
#include "timeline/axis_ticks.h"
#include "timeline/glyphs.h"

#include <QPainter>

namespace tidemark {
namespace {

/// A line without a watermark runs along the bottom.
double levelY(const Scene& scene, Timestamp value) {
    const TimeSpan& heights = scene.picture.watermarks.heights;
    const double share =
        toSeconds(elapsed(heights.start, std::clamp(value, heights.start, heights.end))) / toSeconds(heights.length());
    return std::clamp(scene.plot.bottom() - share * scene.plot.height(), scene.plot.top() + 2, scene.plot.bottom() - 4);
}

QPointF levelPoint(const Scene& scene, const std::vector<Timestamp>& values, std::size_t index) {
    return {scene.x(scene.picture.watermarks.instants[index]), levelY(scene, values[index])};
}

/// A watermark stands until it jumps. Only the corners are listed.
QPolygonF staircase(const Scene& scene, const std::vector<Timestamp>& values, std::size_t from, std::size_t to) {
    QPolygonF corners;
    for (std::size_t index = from; index < to; ++index) {
        const QPointF point = levelPoint(scene, values, index);
        if (index > from && index + 1 < to && values[index] == values[index - 1])
            continue;
        if (index > from + 1 && values[index - 1] == values[index - 2])
            corners << QPointF(point.x(), corners.back().y());
        corners << point;
    }
    return corners;
}

void paintLevelAxis(QPainter& painter, const Scene& scene) {
    const WatermarkField& field = scene.picture.watermarks;
    const double line = scene.metrics.height();
    const bool hasNone = !field.published.empty() && !isFinite(field.published.front());
    for (const TimeTick& tick : timeTicks(field.heights, scene.plot.height() / (line * 3), scene.picture.times)) {
        if (const double y = std::round(levelY(scene, tick.time));
            y < scene.plot.bottom() - 1.5 * line && y > scene.plot.top() + 2)
            paintVerticalTick(painter, scene, y, tick.label);
    }
    if (hasNone)
        paintVerticalTick(painter, scene, scene.plot.bottom() - 4, QObject::tr("none"));
    paintVerticalTitle(painter, scene, QObject::tr("event time"));
}

void paintWaiting(QPainter& painter, const Scene& scene) {
    const WatermarkField& field = scene.picture.watermarks;
    for (std::size_t from = 0, index = 1; index < field.instants.size(); ++index) {
        if (index + 1 < field.instants.size() && field.published[index] == field.published[from] &&
            field.newest[index] == field.newest[from])
            continue;
        const QPointF low = levelPoint(scene, field.published, from);
        const double high = levelY(scene, field.newest[std::exchange(from, index)]);
        const int left = qRound(low.x());
        if (high < low.y())
            painter.fillRect(QRectF(left, high, qRound(scene.x(field.instants[index])) - left, low.y() - high),
                             withAlpha(scene.theme.late, 0.18));
    }
}

/// It is dotted wherever the watermark has gone on without it.
void paintWatermarkLine(QPainter& painter, const Scene& scene, const WatermarkLine& line) {
    const WatermarkField& field = scene.picture.watermarks;
    const auto isLeftOut = [&](std::size_t index) {
        return !field.areSeparate && line.values[index] < field.published[index];
    };
    for (std::size_t from = 0, to = 0; from < line.values.size(); from = to) {
        while (to < line.values.size() && isLeftOut(to) == isLeftOut(from) &&
               (!isLeftOut(from) || isFinite(line.values[to]) == isFinite(line.values[from])))
            ++to;
        painter.setPen(QPen(scene.theme.open, 0, isLeftOut(from) ? Qt::DotLine : Qt::SolidLine));
        // A partition that nobody had heard of yet has no line.
        if (isFinite(line.values[to - 1]) || !isLeftOut(from) || !line.state.empty())
            painter.drawPolyline(
                staircase(scene, line.values, from > 0 && isFinite(line.values[from - 1]) ? from - 1 : from, to));
    }
}

void paintLevels(QPainter& painter, const Scene& scene) {
    const WatermarkField& field = scene.picture.watermarks;
    if (field.instants.empty())
        return;
    paintWaiting(painter, scene);
    if (isFinite(field.needed)) {
        painter.setPen(QPen(scene.theme.fired, 1.2, Qt::DashLine));
        painter.drawLine(
            QLineF(scene.plot.left(), levelY(scene, field.needed), scene.plot.right(), levelY(scene, field.needed)));
    }
    for (const WatermarkLine& line : field.lines)
        paintWatermarkLine(painter, scene, line);
    // Piece by piece, since a wide outline of a jagged line takes very long to fill.
    painter.setPen(QPen(scene.theme.watermark, 2.2 * scene.scale, Qt::SolidLine, Qt::SquareCap));
    const QPolygonF corners = staircase(scene, field.published, 0, field.instants.size());
    for (qsizetype index = 1; index < corners.size(); ++index)
        painter.drawLine(corners[index - 1], corners[index]);
    if (field.decider) {
        painter.setPen(QPen(scene.theme.textOf(Tone::Late), 2.2));
        painter.setBrush(scene.theme.card);
        painter.drawEllipse(levelPoint(scene, field.lines[*field.decider].values, field.moment), 4.5, 4.5);
    }
}

QString nameOf(const WatermarkLine& line) {
    return formText(line.state.empty() ? line.name : line.name + ": " + line.state);
}

class LabelPlacer {
public:
    explicit LabelPlacer(const Scene& scene) : m_scene(scene), m_field(scene.picture.watermarks), m_space(scene.plot) {}

    std::vector<PlacedLabel> place() {
        addCaption();
        if (m_field.instants.empty())
            return m_labels;
        blockLines();
        if (m_field.decider) {
            const WatermarkLine& line = m_field.lines[*m_field.decider];
            const bool isOneOfMany = m_field.lines.size() > 1 && !m_field.areSeparate;
            add(isOneOfMany ? QObject::tr("%1 decides").arg(formText(line.name)) : nameOf(line),
                levelPoint(m_scene, line.values, m_field.moment), false, Tone::Late);
        }
        addWaiting();
        addLines();
        if (isFinite(m_field.needed))
            add((m_scene.picture.job ? QObject::tr("the first of them needs %1")
                                     : QObject::tr("the next result needs %1"))
                    .arg(formText(m_scene.picture.times.brief(m_field.needed))),
                {m_scene.plot.center().x(), levelY(m_scene, m_field.needed)}, true, Tone::Good);
        return m_labels;
    }

private:
    /// The lines rise to the right, so the upper left corner is free.
    void addCaption() {
        const QRectF room = m_scene.plot.adjusted(8, 4, -m_scene.plot.width() * 0.4, 0);
        const QString text = formText(m_field.caption);
        m_labels.push_back({m_scene.metrics.boundingRect(room, Qt::TextWordWrap, text).adjusted(0, 0, 2, 0), text});
        m_space.block(m_labels.back().rect);
    }

    void blockLines() {
        for (const std::vector<Timestamp>* values : {&m_field.published, &m_field.usual}) {
            for (std::size_t index = 0; index < values->size(); index += 3)
                m_space.block({levelPoint(m_scene, *values, index) - QPointF(2, 1), QSizeF(4, 2)});
        }
    }

    void add(const QString& text, QPointF point, bool isAbove, Tone tone) {
        const QSizeF size(m_scene.metrics.horizontalAdvance(text) + 6, m_scene.metrics.height());
        const double left = std::clamp(point.x() - size.width() - 4, m_scene.plot.left() + 1,
                                       std::max(m_scene.plot.left() + 1, m_scene.plot.right() - size.width() - 1));
        const double above = point.y() - size.height() - 5;
        const double below = point.y() + 6;
        const double step = size.height() + 1;
        if (const auto rect = m_space.take(size, {{left, isAbove ? above : below},
                                                  {left, isAbove ? below : above},
                                                  {point.x() + 4, below},
                                                  {left, above - step},
                                                  {left - size.width() / 2, above},
                                                  {left, below + step},
                                                  {left, below + 3 * step}}))
            m_labels.push_back({*rect, text, tone});
    }

    void addWaiting() {
        const QPointF low = levelPoint(m_scene, m_field.published, m_field.moment);
        const double high = levelY(m_scene, m_field.newest[m_field.moment]);
        if (!m_field.waiting.empty() && low.y() - high > 3 * m_scene.metrics.height())
            add(formText(m_field.waiting), {low.x(), low.y() - (low.y() - high) / 3}, true, Tone::Late);
    }

    /// A line is named where it is furthest from the rest. Those that never part from the rest share a label.
    void addLines() {
        QStringList together;
        QSet<QString> tables;
        const WatermarkLine* last = nullptr;
        for (std::size_t index = 0; index < m_field.lines.size(); ++index) {
            const WatermarkLine& line = m_field.lines[index];
            if (index == m_field.decider)
                continue;
            std::size_t furthest = 0;
            double most = 0;
            for (std::size_t instant = 0; instant < line.values.size(); ++instant) {
                const double distance = levelY(m_scene, line.values[instant]) - levelY(m_scene, m_field.usual[instant]);
                if (std::abs(distance) >= std::abs(most) && (isFinite(line.values[instant]) || !line.state.empty())) {
                    most = distance;
                    furthest = instant;
                }
            }
            if (std::abs(most) > m_scene.metrics.height()) {
                add(nameOf(line), levelPoint(m_scene, line.values, furthest), most < 0, Tone::Open);
            } else {
                together << nameOf(line);
                tables << formText(line.table);
                last = &line;
            }
        }
        const std::size_t place = m_field.instants.size() * 2 / 5;
        const qsizetype others = together.size() + m_field.lineCount - std::ssize(m_field.lines);
        const bool areOfOneTable =
            others > 1 && others == together.size() && tables.size() == 1 && !tables.begin()->isEmpty();
        if (!together.isEmpty())
            add(areOfOneTable ? QObject::tr("%L1 partitions of %2").arg(others).arg(*tables.begin())
                : others > 2  ? QObject::tr("%L1 other %2s").arg(others).arg(formText(m_field.word))
                              : together.join(", "),
                areOfOneTable ? levelPoint(m_scene, last->values, place * 3 / 2)
                              : levelPoint(m_scene, m_field.usual, place),
                true, Tone::Open);
    }

    const Scene& m_scene;
    const WatermarkField& m_field;
    LabelSpace m_space;
    std::vector<PlacedLabel> m_labels;
};

void paintWatermarkLabels(QPainter& painter, const Scene& scene) {
    for (const PlacedLabel& label : placeWatermarkLabels(scene)) {
        if (label.tone != Tone::Neutral) {
            paintTag(painter, scene.theme, label.rect, label.text, scene.theme.textOf(label.tone));
            continue;
        }
        painter.fillRect(label.rect, withAlpha(scene.theme.card, 0.85));
        painter.setPen(scene.theme.text);
        painter.drawText(label.rect, Qt::TextWordWrap, label.text);
    }
}

} // namespace

std::vector<PlacedLabel> placeWatermarkLabels(const Scene& scene) {
    return LabelPlacer(scene).place();
}

std::vector<Layer> watermarkLayers(const Scene& scene, const Highlight& /*highlight*/) {
    return {{std::nullopt,
             [&](QPainter& painter) {
                 paintTimeAxis(painter, scene);
                 paintLevelAxis(painter, scene);
             }},
            {scene.plot.adjusted(0, -4, 6, 4), [&](QPainter& painter) {
                 paintLevels(painter, scene);
                 paintWatermarkLabels(painter, scene);
             }}};
}

Hit watermarkLineHit(const Scene& scene, QPointF point) {
    constexpr qsizetype kMostNames = 6;
    const WatermarkField& field = scene.picture.watermarks;
    const auto next = std::ranges::upper_bound(field.instants, scene.timeAt(point.x()));
    if (next == field.instants.begin() || !scene.plot.contains(point))
        return {};
    const auto index = static_cast<std::size_t>(next - field.instants.begin() - 1);
    QStringList lines;
    for (const WatermarkLine& line : field.lines) {
        const Timestamp value = line.values[index];
        if (std::abs(levelY(scene, value) - point.y()) < 6 && lines.size() < kMostNames)
            lines << formText(line.name + ": " + (isFinite(value) ? scene.picture.times.exact(value) : "no watermark"));
    }
    return {.description = lines.join('\n').toStdString()};
}

} // namespace tidemark
