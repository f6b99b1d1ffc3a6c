#include "timeline/legend.h"

#include "timeline/glyphs.h"

#include <QPainter>

namespace tidemark {
namespace {

/// A fate's glyph, or without one, a dot or a line in `color`.
struct Entry {
    QString text;
    std::optional<Fate> fate;
    QColor color;
    Qt::PenStyle line = Qt::NoPen;
};

std::vector<Entry> entriesOfEvents(const Picture& picture, const Theme& theme) {
    std::vector<Entry> entries;
    for (std::size_t input = 0; picture.inputNames.size() > 1 && input < picture.inputNames.size(); ++input)
        entries.push_back({QString::fromStdString(picture.inputNames[input]).left(16), {}, theme.series(input)});
    const bool canBeLate = picture.policy.time == TimeDomain::Event && picture.policy.window.isTimed();
    for (const Fate fate : {Fate::OnTime, Fate::Late, Fate::Dropped, Fate::Partial, Fate::Unassigned, Fate::Filtered}) {
        const bool isExpected =
            canBeLate &&
            ((fate == Fate::Late && traitsOf(picture.policy.engine.type).hasTriggers) || fate == Fate::Dropped);
        if (fate == Fate::OnTime ? entries.empty() : isExpected || picture.counts.of(fate) > 0)
            entries.push_back({QString::fromStdString(labelOf(fate)), fate});
    }
    return entries;
}

std::vector<Entry> entriesOf(const Picture& picture, const Theme& theme) {
    std::vector<Entry> entries = entriesOfEvents(picture, theme);
    if (picture.kind == TimelineKind::Delay) {
        entries.push_back({QObject::tr("watermark lag"), {}, theme.watermark, Qt::SolidLine});
        if (picture.delayField.stride > 1)
            entries.front().text = QObject::tr("on time (1 in %L1)").arg(picture.delayField.stride);
        return entries;
    }
    if (std::ranges::any_of(picture.timeline.events, &EventMark::isUnmatched))
        entries.push_back({QObject::tr("ringed: no partner"), {}, Qt::transparent});
    if (picture.kind == TimelineKind::Windows && !picture.policy.window.isTimed())
        return entries;
    const QString task = QString::fromStdString(picture.timeline.taskName);
    entries.push_back(
        {task.isEmpty() ? QObject::tr("watermark") : QObject::tr("stream time − grace, task %1").arg(task),
         {},
         theme.watermark,
         Qt::SolidLine});
    if (picture.firesAtEnd || traitsOf(picture.policy.engine.type).hasBatches)
        entries.push_back({QObject::tr("fired"), {}, theme.fired, Qt::SolidLine});
    if (picture.policy.watermark.idleTimeout > kZeroDuration)
        entries.push_back({QObject::tr("idle"), {}, theme.series(1), Qt::DotLine});
    if (picture.firesEarly)
        entries.push_back(
            {picture.firesAtEnd ? QObject::tr("fired early") : QObject::tr("update"), {}, theme.open, Qt::DotLine});
    if (picture.counts.of(Fate::Late) > 0)
        entries.push_back({QObject::tr("fired late"), {}, theme.late, Qt::SolidLine});
    return entries;
}

} // namespace

Legend::Legend(const SessionLink& link, QWidget* parent) : QWidget(parent), m_link(link) {
    setAccessibleName(tr("Legend"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    connect(&link, &SessionLink::detailsChanged, this, qOverload<>(&QWidget::update));
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_link.picture() != nullptr)
        paintLegend(painter, rect(), *m_link.picture(), Theme(palette()));
}

void paintLegend(QPainter& painter, const QRectF& area, const Picture& picture, const Theme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    const QFontMetricsF metrics(painter.font());
    const double size = metrics.height() * 0.9;
    double left = area.left() + 6;
    for (const Entry& entry : entriesOf(picture, theme)) {
        const QRectF label(left + size + 4, area.top(), metrics.horizontalAdvance(entry.text) + 2, area.height());
        if (label.right() > area.right())
            break;
        const QPointF centre(left + size / 2, area.center().y());
        if (entry.fate) {
            paintFate(painter, theme, *entry.fate, centre, size / 4.4);
        } else if (entry.line == Qt::NoPen) {
            paintDot(painter, entry.color, centre, size / 4.4);
        } else {
            painter.setPen(QPen(entry.color, 2, entry.line, Qt::FlatCap));
            painter.drawLine(centre - QPointF(size / 2, 0), centre + QPointF(size / 2, 0));
        }
        painter.setPen(theme.muted);
        painter.drawText(label, Qt::AlignVCenter | Qt::TextSingleLine, entry.text);
        left = label.right() + 8;
    }
}

} // namespace tidemark
