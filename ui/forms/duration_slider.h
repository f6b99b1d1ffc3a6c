#pragma once

#include "model/time.h"

#include <QSlider>

#include <vector>

namespace tidemark {

/// A slider over round durations.
class DurationSlider : public QSlider {
    Q_OBJECT

public:
    DurationSlider(bool startsAtZero, QWidget* parent);

    /// Shows `value`, on a scale that goes at least as far as `reach`. It does nothing while the user is dragging.
    void display(Duration value, Duration reach);

signals:
    /// By the user, also in the middle of a drag.
    void moved(tidemark::Duration value);

private:
    std::vector<Duration> m_stops{kZeroDuration};
    bool m_startsAtZero;
    bool m_isMoving = false;
};

} // namespace tidemark
