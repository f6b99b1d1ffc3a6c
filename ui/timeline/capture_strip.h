#pragma once

#include "state/workspace.h"

#include <QAbstractSlider>

namespace tidemark {

/// The whole capture by arrival time, with its results, losses and findings. It is the one control for the playhead.
/// A click or a drag of the playhead moves it, and any other drag zooms.
class CaptureStrip : public QAbstractSlider {
    Q_OBJECT
public:
    explicit CaptureStrip(Workspace& workspace);

    /// Index for index with the frame's findings. It is null for one that is about no particular time, or has no room.
    std::vector<QRectF> badges() const;
    QSize sizeHint() const override { return {300, fontMetrics().height() * 5 / 2 + 3}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF bars() const;
    /// All records have the same arrival, so the playhead goes by their number.
    bool isTimeless() const;
    double shareAt(double x) const;
    double xOf(Timestamp arrival) const;
    double playheadX() const;
    Timestamp arrivalAt(double share) const;
    void followFrame();
    void seek(int step);
    void paintBars(QPainter& painter, const Strip& strip) const;

    Workspace& m_workspace;
    double m_pressedAt = 0;
    std::optional<double> m_draggedTo;
};

} // namespace tidemark
