#pragma once

#include "model/time.h"

#include <QSlider>

#include <vector>

namespace tidemark {

/// A slider over round durations.
class DurationSlider : public QSlider {
    Q_OBJECT

public:
    /// An uneven scale has finer steps near zero, where the delays of real data are.
    enum class Scale { Uneven, Even, EvenWithoutZero };

    DurationSlider(Scale scale, QWidget* parent);

    /// Shows `value`, on a scale that goes at least as far as `reach`. It does nothing while the user is dragging.
    void display(Duration value, Duration reach);

signals:
    /// By the user, also in the middle of a drag.
    void moved(tidemark::Duration value);

private:
    std::vector<Duration> m_stops{kZeroDuration};
    Scale m_scale;
    bool m_isMoving = false;
};

} // namespace tidemark
