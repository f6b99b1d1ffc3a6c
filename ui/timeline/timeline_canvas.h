#pragma once

#include "state/workspace.h"
#include "timeline/painters.h"

#include <QWidget>

class QScrollBar;

namespace tidemark {

/// Shows the timeline and its lanes, and turns the pointer's gestures into changes of view.
class TimelineCanvas : public QWidget {
    Q_OBJECT

public:
    /// `shown` is the frame's own picture, or the pinned one.
    using Source = std::shared_ptr<const Picture> Frame::*;

    explicit TimelineCanvas(Workspace& workspace, Source shown = &Frame::picture, QWidget* parent = nullptr);

    /// None until there is a picture. Valid until the next frame.
    std::optional<Scene> scene() const;
    Highlight highlight() const;
    const Workspace& workspace() const { return m_workspace; }
    /// It shows while the playhead is at `moment`.
    void setCallout(std::optional<Callout> callout, Position moment);

    QSize sizeHint() const override { return {800, 480}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    enum class Gesture { None, Click, Pan, Range };

    void followFrame();
    void fitLanes();
    void click(const Scene& scene, QPointF point);
    QString emptyNote() const;

    Workspace& m_workspace;
    Source m_shown;
    QScrollBar* m_laneBar;
    Gesture m_gesture = Gesture::None;
    QPointF m_pressedAt;
    Timestamp m_pressedTime;
    /// In a view whose times are arrivals, a drag zooms instead of selecting event times.
    std::optional<Timestamp> m_brushEnd;
    std::optional<EventMark> m_hovered;
    std::optional<Callout> m_callout;
    Position m_calloutMoment;
};

} // namespace tidemark
