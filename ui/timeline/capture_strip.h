#pragma once

#include "state/workspace.h"

#include <QWidget>

namespace tidemark {

/// The whole capture by arrival time, with its losses and findings. A click moves the playhead, and a drag zooms.
class CaptureStrip : public QWidget {
    Q_OBJECT

public:
    explicit CaptureStrip(Workspace& workspace, QWidget* parent = nullptr);

    /// Index for index with the frame's findings. It is null for one that is about no particular time, or has no room.
    std::vector<QRectF> badges() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF bars() const;
    double xOf(Timestamp arrival) const;
    Timestamp arrivalAt(double x) const;
    void paintBars(QPainter& painter, const Strip& strip) const;

    Workspace& m_workspace;
    double m_pressedAt = 0;
    std::optional<double> m_draggedTo;
};

} // namespace tidemark
