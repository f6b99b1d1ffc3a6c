#include "timeline/capture_strip.h"

#include "runtime/session.h"
#include "timeline/glyphs.h"
#include "timeline/label_space.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace tidemark {

namespace {

constexpr int kStripSteps = 100'000;

} // namespace

CaptureStrip::CaptureStrip(Workspace& workspace) : m_workspace(workspace) {
    setObjectName("strip");
    setAccessibleName(tr("Playhead"));
    setToolTip(tr("The whole capture by arrival time. Each row has its own scale. Click, or drag the playhead, to move "
                  "it. Drag elsewhere to zoom."));
    setOrientation(Qt::Horizontal);
    setRange(0, kStripSteps);
    setSingleStep(kStripSteps / 50);
    setPageStep(kStripSteps / 10);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(this, &QAbstractSlider::valueChanged, this, &CaptureStrip::seek);
    connect(&workspace.link, &SessionLink::frameChanged, this, &CaptureStrip::followFrame);
}

void CaptureStrip::followFrame() {
    const QSignalBlocker blocker(this);
    if (m_workspace.link.picture() != nullptr && m_workspace.link.isUpToDate() && !isSliderDown())
        setValue(qRound(shareAt(playheadX()) * kStripSteps));
    update();
}

void CaptureStrip::seek(int step) {
    if (m_workspace.link.picture() == nullptr)
        return;
    const double share = static_cast<double>(step) / kStripSteps;
    m_workspace.view.followPlayhead();
    m_workspace.link.post(
        [share, time = arrivalAt(share), byNumber = isTimeless()](Session& session) {
            byNumber || share == 0 ? session.transport().seekShare(share) : session.transport().seekArrival(time);
        },
        Worker::Topic::Seek);
}

QRectF CaptureStrip::bars() const {
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance(tr("records")) + 12, 1, -10, -2);
}

bool CaptureStrip::isTimeless() const {
    return m_workspace.link.picture()->strip.arrivals.length() <= Duration(1);
}

double CaptureStrip::shareAt(double x) const {
    return std::clamp((x - bars().left()) / bars().width(), 0.0, 1.0);
}

double CaptureStrip::xOf(Timestamp arrival) const {
    const TimeSpan& all = m_workspace.link.picture()->strip.arrivals;
    const double share = toSeconds(elapsed(all.start, arrival)) / std::max(toSeconds(all.length()), 1e-6);
    return bars().left() + std::clamp(share, 0.0, 1.0) * bars().width();
}

double CaptureStrip::playheadX() const {
    const Position position = m_workspace.link.picture()->position;
    const auto records = static_cast<double>(std::max<Seq>(m_workspace.link.frame().records, 1));
    return isTimeless() ? bars().left() + bars().width() * static_cast<double>(position.seq) / records
                        : xOf(position.clock);
}

Timestamp CaptureStrip::arrivalAt(double share) const {
    const TimeSpan& all = m_workspace.link.picture()->strip.arrivals;
    return plus(all.start, scaled(all.length(), share));
}

std::vector<QRectF> CaptureStrip::badges() const {
    const double side = fontMetrics().height() + 1;
    LabelSpace space(QRectF(rect()).adjusted(bars().left() - 1, 0, 0, 0));
    std::vector<QRectF> places;
    for (const Finding& finding : m_workspace.link.frame().findings) {
        const bool isPlaced = finding.during && !finding.caption.empty();
        const double x =
            isPlaced ? std::max(bars().left(), (xOf(finding.during->start) + xOf(finding.during->end) - side) / 2) : 0;
        places.push_back(
            isPlaced ? space.take({side, side}, {{x, 0}, {x + side + 1, 0}, {x - side - 1, 0}}).value_or(QRectF())
                     : QRectF());
    }
    return places;
}

void CaptureStrip::paintBars(QPainter& painter, const Strip& strip) const {
    const Theme theme(palette());
    std::vector rows{std::tuple(&strip.records, tr("records"), withAlpha(theme.open, 0.5)),
                     std::tuple(&strip.results, tr("results"), theme.fired)};
    if (std::ranges::any_of(strip.lost, std::identity()))
        rows.emplace_back(&strip.lost, tr("lost"), theme.lost);
    const double height = bars().height() / static_cast<double>(rows.size());
    double bottom = bars().top();
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    painter.setFont(small);
    for (const auto& [counts, name, color] : rows) {
        bottom += height;
        painter.fillRect(QRectF(bars().left(), bottom - 1, bars().width(), 1), theme.grid);
        painter.setPen(theme.muted);
        painter.drawText(QRectF(0, bottom - height, bars().left() - 6, height),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, name);
        // The last step may have all that the end of the input fired, beside which the others would vanish.
        const double most =
            counts->size() < 2
                ? 1
                : std::max(1.0, static_cast<double>(*std::max_element(counts->begin(), counts->end() - 1)));
        for (std::size_t step = 0; step < counts->size(); ++step) {
            if ((*counts)[step] == 0)
                continue;
            const double width = bars().width() / static_cast<double>(counts->size());
            const double tall =
                std::max(2.0, (height - 2) * std::min(1.0, static_cast<double>((*counts)[step]) / most));
            painter.fillRect(
                QRectF(bars().left() + width * static_cast<double>(step), bottom - tall, std::max(width, 2.0), tall),
                color);
        }
    }
}

void CaptureStrip::paintEvent(QPaintEvent* /*event*/) {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr)
        return;
    const Theme theme(palette());
    QPainter painter(this);

    paintBars(painter, picture->strip);
    const double from = m_draggedTo ? m_pressedAt : xOf(picture->timeline.range.start);
    const double to = m_draggedTo.value_or(xOf(picture->timeline.range.end));
    painter.setPen(theme.muted);
    painter.setBrush(withAlpha(theme.text, 0.08));
    if (std::abs(to - from) < bars().width() - 1 && std::abs(to - from) > 0)
        painter.drawRect(QRectF(from, 0, to - from, height() - 1).normalized());
    const QColor head = hasFocus() ? theme.open : theme.text;
    painter.fillRect(QRectF(playheadX() - 1, 0, 2, height()), head);
    painter.setRenderHint(QPainter::Antialiasing);
    paintDot(painter, head, {playheadX(), height() / 2.0}, 5);
    for (std::size_t number = 1; const QRectF& badge : badges()) {
        if (!badge.isNull())
            paintBadge(painter, theme, badge, number);
        ++number;
    }
}

void CaptureStrip::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = event->position().x();
    setSliderDown(m_workspace.link.picture() != nullptr && std::abs(m_pressedAt - playheadX()) <= 8);
}

void CaptureStrip::mouseMoveEvent(QMouseEvent* event) {
    if (isSliderDown())
        setValue(qRound(shareAt(event->position().x()) * kStripSteps));
    else if (m_draggedTo || std::abs(event->position().x() - m_pressedAt) >= QApplication::startDragDistance())
        m_draggedTo = event->position().x();
    update();
}

void CaptureStrip::mouseReleaseEvent(QMouseEvent* event) {
    const bool wasScrubbing = isSliderDown();
    setSliderDown(false);
    if (m_workspace.link.picture() == nullptr || wasScrubbing)
        return;
    if (const std::optional<double> to = std::exchange(m_draggedTo, std::nullopt)) {
        m_workspace.view.showRange(
            {arrivalAt(shareAt(std::min(*to, m_pressedAt))), arrivalAt(shareAt(std::max(*to, m_pressedAt)))});
        return;
    }
    const std::vector<QRectF> places = badges();
    const auto hit =
        std::ranges::find_if(places, [&](const QRectF& badge) { return badge.contains(event->position()); });
    if (hit != places.end())
        m_workspace.show(Finding(m_workspace.link.frame().findings[static_cast<std::size_t>(hit - places.begin())]));
    else
        setValue(qRound(shareAt(m_pressedAt) * kStripSteps));
}

} // namespace tidemark
