#include "timeline/capture_strip.h"

#include "panels/card.h"
#include "runtime/session.h"
#include "timeline/glyphs.h"
#include "timeline/label_space.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace tidemark {

CaptureStrip::CaptureStrip(Workspace& workspace, QWidget* parent) : QWidget(parent), m_workspace(workspace) {
    setObjectName("strip");
    setAccessibleName(tr("The whole capture"));
    setToolTip(tr("All records by arrival time. The lower row shows the lost ones, on its own scale. Click to move the "
                  "playhead, or drag to zoom."));
    setFixedHeight(fontMetrics().height() * 3);
    hide();
    connect(&workspace.link, &SessionLink::detailsChanged, this, [this] {
        constexpr Seq kFewestRecords = 1000;
        const Picture* picture = m_workspace.link.picture();
        setVisible(picture != nullptr && m_workspace.link.frame().records >= kFewestRecords &&
                   picture->strip.arrivals.length() > kZeroDuration);
        update();
    });
}

QRectF CaptureStrip::bars() const {
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance(tr("records")) + 16, 5, -10, -4);
}

double CaptureStrip::xOf(Timestamp arrival) const {
    const TimeSpan& all = m_workspace.link.picture()->strip.arrivals;
    const double share = toSeconds(elapsed(all.start, arrival)) / std::max(toSeconds(all.length()), 1e-6);
    return bars().left() + std::clamp(share, 0.0, 1.0) * bars().width();
}

Timestamp CaptureStrip::arrivalAt(double x) const {
    const TimeSpan& all = m_workspace.link.picture()->strip.arrivals;
    return plus(all.start, scaled(all.length(), std::clamp((x - bars().left()) / bars().width(), 0.0, 1.0)));
}

std::vector<QRectF> CaptureStrip::badges() const {
    const double side = fontMetrics().height();
    LabelSpace space(QRectF(rect()).adjusted(bars().left() - 1, 0, 0, 0));
    std::vector<QRectF> places;
    for (const Finding& finding : m_workspace.link.frame().findings) {
        const bool isPlaced = finding.during && !finding.caption.empty();
        const double x =
            isPlaced ? std::max(bars().left(), (xOf(finding.during->start) + xOf(finding.during->end) - side) / 2) : 0;
        places.push_back(
            isPlaced ? space.take({side, side}, {{x, 3}, {x + side + 1, 3}, {x - side - 1, 3}}).value_or(QRectF())
                     : QRectF());
    }
    return places;
}

void CaptureStrip::paintBars(QPainter& painter, const Strip& strip) const {
    const Theme theme(palette());
    const double height = bars().height() / 2;
    double bottom = bars().top();
    for (const auto& [counts, name, color] : {std::tuple(&strip.records, tr("records"), withAlpha(theme.open, 0.5)),
                                              std::tuple(&strip.lost, tr("lost"), theme.lost)}) {
        bottom += height;
        painter.setPen(theme.muted);
        painter.drawText(QRectF(0, bottom - height, bars().left() - 6, height), Qt::AlignRight | Qt::AlignVCenter,
                         name);
        const double most = counts->empty() ? 0 : static_cast<double>(std::ranges::max(*counts));
        for (std::size_t step = 0; step < counts->size(); ++step) {
            if ((*counts)[step] == 0)
                continue;
            const double width = bars().width() / static_cast<double>(counts->size());
            const double tall = std::max(2.0, (height - 2) * static_cast<double>((*counts)[step]) / most);
            painter.fillRect(QRectF(bars().left() + width * static_cast<double>(step), bottom - tall, width, tall),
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
    paintCard(painter, rect(), theme.card, theme.border);
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintBars(painter, picture->strip);
    const double from = m_draggedTo ? m_pressedAt : xOf(picture->timeline.range.start);
    const double to = m_draggedTo.value_or(xOf(picture->timeline.range.end));
    painter.setPen(theme.muted);
    painter.setBrush(withAlpha(theme.text, 0.08));
    if (std::abs(to - from) < bars().width() - 1)
        painter.drawRect(QRectF(from, 2, to - from, height() - 5).normalized());
    painter.fillRect(QRectF(xOf(picture->position.clock), 2, 2, height() - 4), theme.text);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t number = 1; const QRectF& badge : badges()) {
        if (!badge.isNull())
            paintBadge(painter, theme, badge, number);
        ++number;
    }
}

void CaptureStrip::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = event->position().x();
}

void CaptureStrip::mouseMoveEvent(QMouseEvent* event) {
    if (m_draggedTo || std::abs(event->position().x() - m_pressedAt) >= QApplication::startDragDistance())
        m_draggedTo = event->position().x();
    update();
}

void CaptureStrip::mouseReleaseEvent(QMouseEvent* event) {
    if (m_workspace.link.picture() == nullptr)
        return;
    if (const std::optional<double> to = std::exchange(m_draggedTo, std::nullopt)) {
        m_workspace.view.showRange({arrivalAt(std::min(*to, m_pressedAt)), arrivalAt(std::max(*to, m_pressedAt))});
        return;
    }
    const std::vector<QRectF> places = badges();
    const auto hit =
        std::ranges::find_if(places, [&](const QRectF& badge) { return badge.contains(event->position()); });
    if (hit != places.end())
        m_workspace.show(Finding(m_workspace.link.frame().findings[static_cast<std::size_t>(hit - places.begin())]));
    else
        m_workspace.link.post(
            [time = arrivalAt(m_pressedAt)](Session& session) { session.transport().seekArrival(time); });
}

} // namespace tidemark
