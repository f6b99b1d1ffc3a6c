#include "sandbox/event_dragger.h"

#include "timeline/hit_test.h"
#include "timeline/timeline_canvas.h"

#include <QMouseEvent>

namespace tidemark {

EventDragger::EventDragger(EventEditor& editor, TimelineCanvas& canvas)
    : QObject(&canvas), m_editor(editor), m_canvas(canvas) {
    canvas.installEventFilter(this);
    connect(&editor, &EventEditor::switched, this, [this] {
        m_drag.reset();
        m_canvas.unsetCursor();
    });
}

bool EventDragger::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool isPress = type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick;
    if ((!isPress && type != QEvent::MouseMove && type != QEvent::MouseButtonRelease) || !m_editor.isOn())
        return false;
    const std::optional<Scene> scene = m_canvas.scene();
    const auto* mouse = static_cast<QMouseEvent*>(event);
    if (!scene)
        return false;
    if (isPress)
        return mouse->button() == Qt::LeftButton && mouse->modifiers() == Qt::NoModifier &&
               press(*scene, mouse->position());
    if (!m_drag) {
        if (mouse->buttons() == Qt::NoButton)
            m_canvas.setCursor(hitTest(*scene, mouse->position()).event  ? Qt::SizeAllCursor
                               : scene->plot.contains(mouse->position()) ? Qt::CrossCursor
                                                                         : Qt::ArrowCursor);
        return false;
    }
    if (type == QEvent::MouseMove) {
        drag(*scene, mouse->position());
    } else {
        m_drag.reset();
        m_editor.finish();
    }
    return true;
}

bool EventDragger::press(const Scene& scene, QPointF point) {
    const std::optional<EventMark> mark = hitTest(scene, point).event;
    if (!mark && !scene.plot.contains(point))
        return false;
    m_canvas.setFocus();
    m_editor.holdView();
    // On another axis a point is no pair of times, so this press only brings arrival time back.
    if (scene.timeline.axis != VerticalAxis::Arrival)
        return true;
    m_drag = Drag{point};
    if (mark)
        m_editor.select(*mark);
    else
        std::apply([this](Timestamp time, Timestamp arrival) { m_editor.add(time, arrival); }, timesAt(scene, point));
    return true;
}

void EventDragger::drag(const Scene& scene, QPointF point) {
    constexpr double kSlack = 5;
    m_drag->hasMovedAcross |= std::abs(point.x() - m_drag->from.x()) > kSlack;
    m_drag->hasMovedUp |= std::abs(point.y() - m_drag->from.y()) > kSlack;
    if (!m_drag->hasMovedAcross && !m_drag->hasMovedUp)
        return;
    const auto [time, arrival] = timesAt(scene, point);
    m_editor.move(m_drag->hasMovedAcross ? std::optional(time) : std::nullopt,
                  m_drag->hasMovedUp || m_editor.isOnDiagonal() ? std::optional(arrival) : std::nullopt);
}

std::pair<Timestamp, Timestamp> EventDragger::timesAt(const Scene& scene, QPointF point) const {
    const Timestamp time = scene.timeAt(std::clamp(point.x(), scene.plot.left(), scene.plot.right()));
    const Timestamp arrival(toDuration(scene.heightAt(std::clamp(point.y(), scene.plot.top(), scene.plot.bottom()))));
    return {m_editor.snapped(time), m_editor.snapped(m_editor.isOnDiagonal() ? time : arrival)};
}

} // namespace tidemark
