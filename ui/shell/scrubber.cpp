#include "shell/scrubber.h"

#include "state/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace tidemark {
namespace {

constexpr int kSteps = 10'000;

} // namespace

Scrubber::Scrubber(QWidget* parent) : QAbstractSlider(parent) {
    setObjectName("scrubber");
    setAccessibleName(tr("Playhead"));
    setToolTip(tr("Drag to rewind. Tall ticks are lost events, short ones late events."));
    setOrientation(Qt::Horizontal);
    setRange(0, kSteps);
    setSingleStep(kSteps / 50);
    setPageStep(kSteps / 10);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(this, &QAbstractSlider::valueChanged, this,
            [this](int value) { emit sought(static_cast<double>(value) / kSteps); });
}

void Scrubber::display(const ScrubberData& data) {
    m_data = data;
    const QSignalBlocker blocker(this);
    if (!isSliderDown())
        setValue(qRound(data.playhead * kSteps));
    update();
}

QRectF Scrubber::track() const {
    return {12, height() / 2.0, width() - 24.0, 5};
}

void Scrubber::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    const QRectF whole = track();
    const auto xAt = [&](double share) { return whole.left() + share * whole.width(); };
    QPainter painter(this);
    for (const double share : m_data.late)
        painter.fillRect(QRectF(xAt(share) - 1, whole.top() - 7, 2, 5).toRect(), theme.late);
    for (const double share : m_data.lost)
        painter.fillRect(QRectF(xAt(share) - 1, whole.top() - 11, 2, 9).toRect(), theme.lost);

    const QPointF handle(xAt(static_cast<double>(value()) / kSteps), whole.center().y());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme.text, 0.18));
    painter.drawRoundedRect(whole, 2.5, 2.5);
    painter.setBrush(theme.open);
    painter.drawRoundedRect(QRectF(whole.topLeft(), QPointF(handle.x(), whole.bottom())), 2.5, 2.5);
    painter.setPen(QPen(theme.open, 2));
    painter.setBrush(hasFocus() ? theme.open : theme.card);
    painter.drawEllipse(handle, 7, 7);
}

void Scrubber::mousePressEvent(QMouseEvent* event) {
    setSliderDown(event->button() == Qt::LeftButton);
    mouseMoveEvent(event);
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
    if (isSliderDown())
        setValue(qRound((event->position().x() - track().left()) / track().width() * kSteps));
}

void Scrubber::mouseReleaseEvent(QMouseEvent* /*event*/) {
    setSliderDown(false);
}

} // namespace tidemark
