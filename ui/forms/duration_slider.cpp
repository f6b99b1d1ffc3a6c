#include "forms/duration_slider.h"

#include "model/round_durations.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace tidemark {
namespace {

std::vector<Duration> evenStops(Duration reach, bool hasZero) {
    const Duration end = roundDurationAbove(reach);
    const Duration step = roundDurationBelow(end / 20);
    std::vector<Duration> stops;
    for (Duration stop = hasZero ? kZeroDuration : step; stop <= end; stop += step)
        stops.push_back(stop);
    return stops;
}

} // namespace

DurationSlider::DurationSlider(Scale scale, QWidget* parent) : QSlider(Qt::Horizontal, parent), m_scale(scale) {
    setRange(0, 0);
    setPageStep(5);
    connect(this, &QSlider::valueChanged, this, [this](int stop) {
        const QScopedValueRollback moving(m_isMoving, true);
        emit moved(m_stops.at(static_cast<std::size_t>(stop)));
    });
}

void DurationSlider::display(Duration value, Duration reach) {
    if (m_isMoving || isSliderDown())
        return;
    const QSignalBlocker quiet(this);
    reach = std::max(reach, value);
    m_stops = m_scale == Scale::Uneven ? sliderStops(reach) : evenStops(reach, m_scale == Scale::Even);
    setMaximum(static_cast<int>(m_stops.size()) - 1);
    setValue(static_cast<int>(std::ranges::lower_bound(m_stops, value) - m_stops.begin()));
}

} // namespace tidemark
