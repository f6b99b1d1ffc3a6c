#pragma once

#include "sandbox/event_editor.h"

#include <QPointF>

namespace tidemark {

class Scene;
class TimelineCanvas;

/// While the editor is on, takes over the left button in the timeline's plot: to add events, and to drag them.
class EventDragger : public QObject {
public:
    EventDragger(EventEditor& editor, TimelineCanvas& canvas);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Drag {
        QPointF from;
        /// A coordinate changes only once the pointer has really moved along its axis.
        bool hasMovedAcross = false;
        bool hasMovedUp = false;
    };

    bool press(const Scene& scene, QPointF point);
    void drag(const Scene& scene, QPointF point);
    std::pair<Timestamp, Timestamp> timesAt(const Scene& scene, QPointF point) const;

    EventEditor& m_editor;
    TimelineCanvas& m_canvas;
    std::optional<Drag> m_drag;
};

} // namespace tidemark
