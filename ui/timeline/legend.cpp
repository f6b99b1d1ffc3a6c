#include "timeline/legend.h"

#include "forms/form_text.h"
#include "panels/term_tips.h"
#include "timeline/delay_view.h"
#include "timeline/glyphs.h"
#include "timeline/scene.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace tidemark {
namespace {

/// A fate's glyph, or without one, a dot or a line in `color`.
struct Entry {
    QString text;
    std::optional<Fate> fate;
    QColor color;
    Qt::PenStyle line = Qt::NoPen;
    /// The text is the name of an input, and no term.
    bool isName = false;
    QRectF label;
};

std::vector<Entry> entriesOfEvents(const Picture& picture, const Theme& theme) {
    std::vector<Entry> entries;
    for (std::size_t input = 0; picture.inputNames.size() > 1 && input < picture.inputNames.size(); ++input)
        entries.push_back(
            {QString::fromStdString(picture.inputNames[input]).left(16), {}, theme.series(input), Qt::NoPen, true});
    const bool canBeLate =
        picture.policy.time == TimeDomain::Event && picture.policy.window.isTimed() && !picture.isOfLesson;
    const bool hasOneFate = picture.counts.records == picture.counts.of(Fate::OnTime);
    for (const Fate fate : {Fate::OnTime, Fate::Late, Fate::Dropped, Fate::Partial, Fate::Unassigned, Fate::Filtered}) {
        const bool isExpected =
            canBeLate &&
            ((fate == Fate::Late && traitsOf(picture.policy.engine.type).hasTriggers) || fate == Fate::Dropped);
        if (fate == Fate::OnTime ? entries.empty() : isExpected || picture.counts.of(fate) > 0)
            entries.push_back({fate == Fate::OnTime && picture.isOfLesson && hasOneFate ? QObject::tr("event")
                                                                                        : formText(labelOf(fate)),
                               fate});
    }
    return entries;
}

QString nameOfThickLine(const Picture& picture) {
    if (picture.policy.time == TimeDomain::Processing)
        return QObject::tr("processing time");
    if (!traitsOf(picture.policy.engine.type).hasTasks)
        return QObject::tr("watermark");
    const QString task = formText(picture.timeline.taskName);
    return task.isEmpty() ? QObject::tr("stream time − grace") : QObject::tr("stream time − grace, task %1").arg(task);
}

std::vector<Entry> entriesOfWatermarks(const Picture& picture, const Theme& theme) {
    const WatermarkField& field = picture.watermarks;
    QString lines = formText(field.word);
    if (field.lineCount > std::ssize(field.lines))
        lines += QObject::tr(" (%1 of %L2)").arg(field.lines.size()).arg(field.lineCount);
    std::vector<Entry> entries{{nameOfThickLine(picture), {}, theme.watermark, Qt::SolidLine},
                               {lines, {}, theme.open, Qt::SolidLine},
                               {QObject::tr("waiting"), {}, withAlpha(theme.late, 0.5)}};
    if (!field.areSeparate && field.lines.size() > 1)
        entries.push_back({QObject::tr("left out"), {}, theme.open, Qt::DotLine});
    return entries;
}

std::vector<Entry> entriesOfStage(const Picture& picture, const Theme& theme) {
    const Seq stride = picture.delayField.stride;
    std::vector<Entry> entries{{stride > 1                   ? QObject::tr("rows (1 in %L1)").arg(stride)
                                : picture.timeline.isSampled ? QObject::tr("passed (a sample)")
                                                             : QObject::tr("passed"),
                                Fate::OnTime}};
    for (const Outcome outcome : picture.job->outcomes) {
        // In a dense field, only the rows that were lost have marks.
        if (picture.delayField.density.empty() || toneOf(glyphOf(outcome)) == Tone::Lost)
            entries.push_back({formText(nameOf(outcome)), glyphOf(outcome)});
    }
    if (picture.kind != TimelineKind::Partners) {
        entries.push_back(
            {picture.kind == TimelineKind::Delay ? QObject::tr("watermark lag") : QObject::tr("watermark"),
             {},
             theme.watermark,
             Qt::SolidLine});
        if (!picture.timeline.boxes.empty())
            entries.push_back({QObject::tr("fired"), {}, theme.fired, Qt::SolidLine});
        return entries;
    }
    entries.push_back({QObject::tr("partners"), {}, theme.open, Qt::SolidLine});
    if (isFinite(picture.job->partners.watermark))
        entries.push_back({QObject::tr("watermark"), {}, theme.watermark, Qt::SolidLine});
    if (picture.job->hasEventTimes)
        entries.push_back({picture.job->partners.hasVersions ? QObject::tr("a version holds")
                                                             : QObject::tr("where a partner may lie"),
                           {},
                           withAlpha(theme.fired, 0.5)});
    return entries;
}

/// The lines for firings, batches and idleness.
void addEntriesOfLines(const Picture& picture, const Theme& theme, std::vector<Entry>& entries) {
    const bool namesFirings = !picture.isOfLesson || picture.counts.fired > 0;
    if ((picture.firesAtEnd || traitsOf(picture.policy.engine.type).hasBatches) && namesFirings)
        entries.push_back({QObject::tr("fired"), {}, theme.fired, Qt::SolidLine});
    if (picture.counts.firedAtEnd > 0)
        entries.push_back({QObject::tr("only at the end"), {}, theme.fired, Qt::DotLine});
    if (drawsBatches(picture))
        entries.push_back({QObject::tr("batch"), {}, theme.muted, Qt::DotLine});
    if (picture.policy.watermark.idleTimeout > kZeroDuration)
        entries.push_back({QObject::tr("idle"), {}, theme.series(1), Qt::DotLine});
    if (picture.firesEarly && namesFirings)
        entries.push_back(
            {picture.firesAtEnd ? QObject::tr("fired early") : QObject::tr("update"), {}, theme.open, Qt::DotLine});
    if (picture.counts.of(Fate::Late) > 0)
        entries.push_back({QObject::tr("fired late"), {}, theme.late, Qt::SolidLine});
}

std::vector<Entry> entriesOf(const Picture& picture, const Theme& theme) {
    if (picture.kind == TimelineKind::Watermarks)
        return entriesOfWatermarks(picture, theme);
    if (picture.job)
        return entriesOfStage(picture, theme);
    std::vector<Entry> entries = entriesOfEvents(picture, theme);
    if (picture.kind == TimelineKind::Delay) {
        entries.push_back({hasDenseLag(picture) ? QObject::tr("watermark lag (peaks)") : QObject::tr("watermark lag"),
                           {},
                           theme.watermark,
                           Qt::SolidLine});
        if (picture.delayField.stride > 1)
            entries.front().text = QObject::tr("on time (1 in %L1)").arg(picture.delayField.stride);
        return entries;
    }
    if (picture.timeline.isSampled && entries.front().fate)
        entries.front().text = QObject::tr("on time (a sample)");
    if (std::ranges::any_of(picture.timeline.events, &EventMark::isUnmatched))
        entries.push_back({QObject::tr("ringed: no partner"), {}, Qt::transparent});
    if (picture.kind == TimelineKind::Windows && !picture.policy.window.isTimed())
        return entries;
    if (!picture.hidesWatermark)
        entries.push_back({nameOfThickLine(picture), {}, theme.watermark, Qt::SolidLine});
    addEntriesOfLines(picture, theme, entries);
    return entries;
}

double signSize(const QFontMetricsF& metrics) {
    return metrics.height() * 0.9;
}

/// Those that fit, each with the place of its label. Its sign is left of that.
std::vector<Entry> placeEntries(const Picture& picture, const Theme& theme, const QRectF& area,
                                const QFontMetricsF& metrics) {
    std::vector<Entry> entries = entriesOf(picture, theme);
    const double lines = std::max(1.0, std::floor(area.height() / legendLineHeight(metrics)));
    QPointF next(area.left() + 6, area.top());
    for (Entry& entry : entries) {
        const QSizeF size(metrics.horizontalAdvance(entry.text) + 2, area.height() / lines);
        if (next.x() + signSize(metrics) + 4 + size.width() > area.right())
            next = {area.left() + 6, next.y() + size.height()};
        entry.label = {next + QPointF(signSize(metrics) + 4, 0), size};
        next.rx() = entry.label.right() + 8;
    }
    std::erase_if(entries, [&](const Entry& entry) { return entry.label.center().y() > area.bottom(); });
    return entries;
}

} // namespace

double legendLineHeight(const QFontMetricsF& metrics) {
    return metrics.height() + 4;
}

Legend::Legend(const SessionLink& link, QWidget* parent) : QWidget(parent), m_link(link) {
    setObjectName("legend");
    setAccessibleName(tr("Legend"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    setMinimumHeight(fontMetrics().height() + 8);
    connect(&link, &SessionLink::detailsChanged, this, qOverload<>(&QWidget::update));
}

QString Legend::toolTipAt(QPoint point) const {
    if (m_link.picture() == nullptr)
        return {};
    for (const Entry& entry : placeEntries(*m_link.picture(), Theme(palette()), rect(), QFontMetricsF(font()))) {
        if (point.x() <= entry.label.right())
            return termToolTip(entry.isName ? "input" : entry.text);
    }
    return {};
}

bool Legend::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), toolTipAt(help->pos()), this);
    return true;
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_link.picture() != nullptr)
        paintLegend(painter, rect(), *m_link.picture(), Theme(palette()));
}

void paintLegend(QPainter& painter, const QRectF& area, const Picture& picture, const Theme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    const QFontMetricsF metrics(painter.font());
    const double size = signSize(metrics);
    for (const Entry& entry : placeEntries(picture, theme, area, metrics)) {
        const QPointF centre(entry.label.left() - 4 - size / 2, entry.label.center().y());
        if (entry.fate) {
            paintFate(painter, theme, *entry.fate, centre, size / 4.4);
        } else if (entry.line == Qt::NoPen) {
            paintDot(painter, entry.color, centre, size / 4.4);
        } else {
            painter.setPen(QPen(entry.color, 2, entry.line, Qt::FlatCap));
            painter.drawLine(centre - QPointF(size / 2, 0), centre + QPointF(size / 2, 0));
        }
        painter.setPen(theme.muted);
        painter.drawText(entry.label, Qt::AlignVCenter | Qt::TextSingleLine, entry.text);
    }
}

} // namespace tidemark
