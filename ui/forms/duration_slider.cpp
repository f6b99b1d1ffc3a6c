#include "forms/duration_slider.h"

#include "model/round_durations.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace tidemark {

DurationSlider::DurationSlider(bool startsAtZero, QWidget* parent)
    : QSlider(Qt::Horizontal, parent), m_startsAtZero(startsAtZero) {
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
    m_stops = sliderStops(std::max(reach, value));
    if (!m_startsAtZero && m_stops.size() > 1)
        m_stops.erase(m_stops.begin());
    setMaximum(static_cast<int>(m_stops.size()) - 1);
    setValue(static_cast<int>(std::ranges::lower_bound(m_stops, value) - m_stops.begin()));
}

} // namespace tidemark
