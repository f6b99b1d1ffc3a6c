#include "timeline/timeline_canvas.h"

#include "forms/form_text.h"
#include "teaching/lesson.h"
#include "timeline/glyphs.h"
#include "timeline/hit_test.h"

#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace tidemark {

TimelineCanvas::TimelineCanvas(Workspace& workspace, Source shown, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_shown(shown), m_laneBar(new QScrollBar(Qt::Vertical, this)) {
    setObjectName(shown == &Frame::picture ? "timeline" : "pinnedTimeline");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(
        tr("Events, windows and the watermark. The tables list the same, and the View menu moves about."));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(280, 170);
    m_laneBar->setAccessibleName(tr("Keys"));
    m_laneBar->setFocusPolicy(Qt::TabFocus);
    m_laneBar->hide();
    connect(&workspace, &Workspace::auditChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace.document, &ScenarioDocument::edited, this, qOverload<>(&QWidget::update));
    connect(m_laneBar, &QScrollBar::valueChanged, this, &TimelineCanvas::fitLanes);
    connect(&workspace.link, &SessionLink::frameChanged, this, &TimelineCanvas::followFrame);
}

void TimelineCanvas::followFrame() {
    const Picture* picture = (m_workspace.link.frame().*m_shown).get();
    // An edit may have moved the event under the pointer, or given its number to another.
    const auto isHovered = [this](const EventMark& mark) {
        return mark.position() == m_hovered->position() && mark.time == m_hovered->time && mark.key == m_hovered->key;
    };
    if (m_hovered && (picture == nullptr || std::ranges::none_of(picture->timeline.events, isHovered)))
        m_hovered.reset();
    fitLanes();
    update();
}

void TimelineCanvas::setCallout(std::optional<Callout> callout, Position moment) {
    m_callout = std::move(callout);
    m_calloutMoment = moment;
    update();
}

Highlight TimelineCanvas::highlight() const {
    const ViewRequest& request = m_workspace.view.request();
    const auto* range = std::get_if<TimeSpan>(&request.selection);
    const bool isAtCallout = m_workspace.link.picture()->position == m_calloutMoment;
    return {m_hovered,
            range != nullptr ? std::optional(*range) : std::nullopt,
            request.focusKey,
            isAtCallout ? m_callout : std::nullopt,
            m_shown == &Frame::picture && !request.isNarrowed() ? m_workspace.link.frame().findings
                                                                : std::vector<Finding>(),
            m_shown == &Frame::picture ? std::span(m_workspace.mismatches()) : std::span<const MarkedWindow>()};
}

std::optional<Scene> TimelineCanvas::scene() const {
    const Picture* picture = (m_workspace.link.frame().*m_shown).get();
    if (picture == nullptr)
        return std::nullopt;
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.92);
    return std::optional<Scene>(std::in_place, *picture, rect(), small, palette());
}

void TimelineCanvas::fitLanes() {
    const std::optional<Scene> shown = scene();
    if (!shown || m_shown != &Frame::picture)
        return;
    if (shown->picture.kind != TimelineKind::EventByArrival) {
        m_laneBar->hide();
        return;
    }
    const QSignalBlocker blocker(m_laneBar);
    m_laneBar->setRange(0,
                        static_cast<int>(std::max<std::int64_t>(0, shown->timeline.laneCount - shown->laneCapacity)));
    m_laneBar->setPageStep(shown->laneCapacity);
    m_laneBar->setGeometry(QRectF(shown->lanes.right() + 2, shown->lanes.top(), 14, shown->lanes.height()).toRect());
    m_laneBar->setVisible(m_laneBar->maximum() > 0);
    m_workspace.view.set(&ViewRequest::lanes, RowRange{m_laneBar->value(), shown->laneCapacity});
}

QString TimelineCanvas::emptyNote() const {
    const Frame& frame = m_workspace.link.frame();
    if (m_shown != &Frame::picture)
        return frame.pinned ? QString() : tr("Running the pinned policy…");
    if (!frame.picture)
        return tr("Waiting for the first record…");
    const Counts& counts = frame.picture->counts;
    if (frame.records == 0)
        return frame.errors.empty() ? (frame.isLive ? tr("Waiting for the first record…") : tr("No records so far."))
                                    : tr("Nothing could be read.");
    if (counts.records == 0)
        return m_callout ? QString() : tr("At the start. Press Play or Step.");
    if (counts.records == counts.of(Fate::Rejected))
        return tr("Every record so far was rejected. The Rejected table says why.");
    if (frame.picture->found && frame.picture->found->records == 0)
        return tr("No record matches the search.");
    if (frame.picture->kind == TimelineKind::Watermarks)
        return {};
    if (frame.picture->kind == TimelineKind::Partners)
        return frame.picture->job->partners.lanes.empty() ? tr("No rows of this join are in view.") : QString();
    if (frame.picture->job && !frame.picture->job->hasEventTimes)
        return tr("No row with an event time has reached this stage.");
    const DelayField& field = frame.picture->delayField;
    return frame.picture->timeline.events.empty() && field.marks.empty() && field.density.empty()
               ? tr("No events in view. View > Show All finds them.")
               : QString();
}

void TimelineCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Theme theme(palette());
    painter.fillRect(rect(), theme.card);
    QRectF noteArea = rect();
    if (const std::optional<Scene> shown = scene()) {
        paintTimeline(painter, *shown, highlight());
        noteArea = shown->plot;
        if (m_brushEnd)
            paintRange(painter, *shown,
                       {.range = TimeSpan{std::min(*m_brushEnd, m_pressedTime), std::max(*m_brushEnd, m_pressedTime)}});
        painter.setPen(theme.muted);
        if (shown->timeline.hidesBoxes)
            painter.drawText(noteArea.adjusted(0, 0, -6, -4), Qt::AlignRight | Qt::AlignBottom,
                             tr("Zoom in to see the windows"));
    }
    painter.setPen(theme.muted);
    if (const QString note = emptyNote(); !note.isEmpty()) {
        constexpr int kFlags = Qt::AlignCenter | Qt::TextWordWrap;
        painter.fillRect(painter.boundingRect(noteArea, kFlags, note).adjusted(-8, -4, 8, 4), theme.card);
        painter.drawText(noteArea, kFlags, note);
    }
    const Frame& frame = m_workspace.link.frame();
    // A sandbox replays at once, and would only flicker.
    if (m_workspace.showsOldJob() ||
        (frame.isStale && !frame.isOutlined && !isSmallAndInline(m_workspace.document.scenario())))
        painter.fillRect(rect(), withAlpha(palette().color(QPalette::Base), frame.isUnfinished ? 0.35 : 0.55));
    if (frame.isUnfinished) {
        const QString text =
            (frame.isOutlined ? tr("Results and tables: %1% replayed") : tr("Unfinished: %1% replayed"))
                .arg(qRound(frame.progress.value_or(0) * 100));
        paintTag(painter, theme,
                 painter.boundingRect(noteArea, Qt::AlignTop | Qt::AlignHCenter, text).adjusted(-8, 0, 8, 6), text,
                 theme.text);
    }
}

void TimelineCanvas::resizeEvent(QResizeEvent* /*event*/) {
    fitLanes();
}

bool TimelineCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<Scene> shown = scene();
    const std::string text = shown ? hitTest(*shown, help->pos()).description : "";
    QToolTip::showText(help->globalPos(), text.empty() ? QString() : formToolTip(formText(text)), this);
    return true;
}

void TimelineCanvas::mousePressEvent(QMouseEvent* event) {
    const std::optional<Scene> shown = scene();
    const bool pans = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ControlModifier);
    if (!shown || (!pans && event->button() != Qt::LeftButton))
        return;
    m_gesture = pans ? Gesture::Pan : Gesture::Click;
    m_pressedAt = event->position();
    m_pressedTime = shown->timeAt(m_pressedAt.x());
    if (pans)
        setCursor(Qt::ClosedHandCursor);
}

void TimelineCanvas::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<Scene> shown = scene();
    if (!shown)
        return;
    const double moved = event->position().x() - m_pressedAt.x();
    if (m_gesture == Gesture::Click && std::abs(moved) >= QApplication::startDragDistance())
        m_gesture = Gesture::Range;
    if (m_gesture == Gesture::Pan) {
        m_workspace.view.pan(-moved / shown->plot.width());
        m_pressedAt = event->position();
    } else if (m_gesture == Gesture::Range && (goesByArrival(shown->picture.kind) || shown->picture.job)) {
        m_brushEnd = shown->timeAt(event->position().x());
        update();
    } else if (m_gesture == Gesture::Range) {
        const Timestamp time = shown->timeAt(event->position().x());
        m_workspace.view.set(&ViewRequest::selection,
                             TimeSpan{std::min(time, m_pressedTime), std::max(time, m_pressedTime)});
    } else if (const std::optional<EventMark> hovered = hitTest(*shown, event->position()).event;
               hovered || m_hovered) {
        m_hovered = hovered;
        update();
    }
}

void TimelineCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (const std::optional<Scene> shown = scene(); shown && m_gesture == Gesture::Click)
        click(*shown, event->position());
    if (const std::optional<Timestamp> end = std::exchange(m_brushEnd, std::nullopt))
        m_workspace.view.showRange({std::min(*end, m_pressedTime), std::max(*end, m_pressedTime)});
    m_gesture = Gesture::None;
    unsetCursor();
}

void TimelineCanvas::click(const Scene& scene, QPointF point) {
    const Hit hit = hitTest(scene, point);
    ViewState& view = m_workspace.view;
    // It would move to what is selected, and away from under the pointer.
    if (scene.picture.kind == TimelineKind::Partners) {
        view.set(&ViewRequest::width, scene.timeline.range.length());
        view.set(&ViewRequest::left, scene.timeline.range.start);
    }
    const bool isOnWindow = std::holds_alternative<WindowRef>(hit.selection);
    if (hit.lane && scene.picture.hasKeys)
        view.set(&ViewRequest::focusKey, view.request().focusKey == hit.lane && !isOnWindow ? std::nullopt : hit.lane);
    if (!hit.lane || isOnWindow)
        view.set(&ViewRequest::selection, hit.selection);
}

void TimelineCanvas::leaveEvent(QEvent* /*event*/) {
    m_hovered.reset();
    update();
}

void TimelineCanvas::wheelEvent(QWheelEvent* event) {
    const std::optional<Scene> shown = scene();
    if (!shown)
        return;
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    if (m_laneBar->isVisible() && event->position().y() >= shown->lanes.top() &&
        event->position().y() < shown->lanes.bottom())
        m_laneBar->setValue(m_laneBar->value() - qRound(notches.y()));
    else if (std::abs(notches.x()) > std::abs(notches.y()))
        m_workspace.view.pan(-notches.x() / 10);
    else
        m_workspace.view.zoom(std::pow(0.8, notches.y()),
                              (event->position().x() - shown->plot.left()) / shown->plot.width());
}

} // namespace tidemark
