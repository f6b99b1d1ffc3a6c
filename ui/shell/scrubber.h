#pragma once

#include "view/picture.h"

#include <QAbstractSlider>

namespace tidemark {

/// The playhead's place among the records, with a tick for each lost and each late event before it.
class Scrubber : public QAbstractSlider {
    Q_OBJECT

public:
    explicit Scrubber(QWidget* parent = nullptr);

    void display(const ScrubberData& data);
    QSize sizeHint() const override { return {200, 28}; }
    QSize minimumSizeHint() const override { return {80, 28}; }

signals:
    /// The user moved it to here, from 0 to 1.
    void sought(double share);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF track() const;

    ScrubberData m_data;
};

} // namespace tidemark
