#include "charts/plot.h"

#include "forms/form_text.h"
#include "model/time_text.h"
#include "state/theme.h"
#include "timeline/axis_ticks.h"

#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLegendMarker>
#include <QLineSeries>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace tidemark {
namespace {

void fillAxis(QCategoryAxis& axis, const PlotAxis& wanted) {
    for (const QString& label : axis.categoriesLabels())
        axis.remove(label);
    axis.setRange(wanted.low, wanted.high);
    axis.setStartValue(wanted.low - (wanted.high - wanted.low));
    // A label is its tick's identity, so a repeated one is made different by what cannot be seen.
    for (qsizetype index = 0; const auto& [value, label] : wanted.ticks)
        axis.append(label.toHtmlEscaped() + QString("<!--%1-->").arg(index++), value);
    axis.setTitleText(wanted.title.toHtmlEscaped());
}

/// Without the ticks whose labels would touch the one before, on an axis of so many pixels.
PlotAxis thinnedToFit(PlotAxis axis, double pixels, const QFontMetricsF& metrics) {
    std::vector<std::pair<double, QString>> kept;
    double free = -pixels;
    for (const auto& tick : axis.ticks) {
        const double middle = (tick.first - axis.low) / (axis.high - axis.low) * pixels;
        const double half = metrics.horizontalAdvance(tick.second) / 2 + 5;
        if (kept.empty() || middle - half >= free) {
            kept.push_back(tick);
            free = middle + half;
        }
    }
    axis.ticks = std::move(kept);
    return axis;
}

} // namespace

PlotAxis durationAxis(Duration low, Duration high, double count) {
    const Duration step = roundStep(std::max(scaled(high - low, 1 / std::max(count, 2.0)), kMillisecond));
    const std::int64_t first = low / step;
    const std::int64_t last = std::max(high / step, first) + 1;
    PlotAxis axis{toSeconds(first * step - step / 7), toSeconds(last * step + step / 7)};
    for (std::int64_t index = first; index <= last; ++index)
        axis.ticks.emplace_back(toSeconds(index * step), formText(spellDuration(index * step)));
    return axis;
}

PlotAxis numberAxis(double low, double high, double count, const QString& unit) {
    // Halves keep the spread finite, whatever the values.
    const double spread =
        high / 2 - low / 2 > 1e-9 * std::abs(high) ? high / 2 - low / 2 : std::max(std::abs(high) / 10, 0.5);
    const double step = roundNumberStep(spread / std::max(count, 2.0) * 2);
    const double first = std::floor(low / step);
    const double steps = std::max(std::ceil(high / step) - first, 1.0);
    PlotAxis axis{(first - 0.15) * step, (first + steps + 0.15) * step};
    for (double index = 0; index <= steps; ++index)
        axis.ticks.emplace_back((first + index) * step,
                                QString::fromStdString(formatValue((first + index) * step + 0.0)) + unit);
    return axis;
}

Plot::Plot(const QString& name, QWidget* parent)
    : QWidget(parent), m_chart(new QChart), m_view(new QChartView(m_chart)), m_x(new QCategoryAxis),
      m_y(new QCategoryAxis), m_right(new QCategoryAxis), m_note(new QLabel) {
    setAccessibleName(name);
    m_chart->setBackgroundVisible(false);
    m_chart->setMargins({0, 4, 4, 0});
    m_chart->layout()->setContentsMargins(0, 0, 0, 0);
    m_chart->legend()->setAlignment(Qt::AlignRight);
    m_chart->legend()->setMarkerShape(QLegend::MarkerShapeCircle);
    m_chart->legend()->setContentsMargins(0, 0, 0, 0);
    m_chart->legend()->layout()->setContentsMargins(0, 0, 0, 0);
    m_chart->addAxis(m_x, Qt::AlignBottom);
    m_chart->addAxis(m_y, Qt::AlignLeft);
    m_chart->addAxis(m_right, Qt::AlignRight);
    m_right->setGridLineVisible(false);
    m_view->setRenderHint(QPainter::Antialiasing);
    // A series leaves out its large dots when it says what to paint again.
    m_view->setViewportUpdateMode(QGraphicsView::FullViewportUpdate);
    m_view->setFrameShape(QFrame::NoFrame);
    m_view->setFocusPolicy(Qt::NoFocus);
    m_view->setAcceptDrops(false);
    m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_view->viewport()->installEventFilter(this);
    m_note->setTextFormat(Qt::PlainText);
    m_note->setAlignment(Qt::AlignCenter);
    m_note->setWordWrap(true);
    m_note->setForegroundRole(QPalette::PlaceholderText);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_view, 0, 0);
    layout->addWidget(m_note, 0, 0);
    applyPalette();
    connect(m_chart, &QChart::plotAreaChanged, this, &Plot::fitHorizontalAxis, Qt::QueuedConnection);
}

void Plot::applyPalette() {
    const Theme theme(palette());
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    m_view->setBackgroundBrush(theme.card);
    m_chart->legend()->setLabelColor(theme.text);
    m_chart->legend()->setFont(small);
    for (QCategoryAxis* axis : {m_x, m_y, m_right}) {
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setLabelsFont(small);
        axis->setTitleFont(small);
        axis->setLabelsColor(theme.muted);
        axis->setTitleBrush(theme.muted);
        axis->setGridLineColor(theme.grid);
        axis->setLineVisible(false);
        axis->setTruncateLabels(false);
    }
}

QSizeF Plot::tickRoom(const QString& widestLabel) const {
    return {(width() - 130.0) / (fontMetrics().horizontalAdvance(widestLabel) + 8),
            (height() - 40.0) / (fontMetrics().height() * 2)};
}

void Plot::setContent(PlotContent content) {
    if (content == m_content && m_view->isHidden() != content.note.isEmpty())
        return;
    m_note->setText(content.note);
    m_note->setVisible(!content.note.isEmpty());
    m_view->setVisible(content.note.isEmpty());
    while (m_series.size() < content.lines.size()) {
        QLineSeries* series = m_series.emplace_back(new QLineSeries);
        m_chart->addSeries(series);
        series->attachAxis(m_x);
        series->attachAxis(m_y);
    }
    for (std::size_t index = 0; index < m_series.size(); ++index) {
        const PlotLine line = index < content.lines.size() ? content.lines[index] : PlotLine();
        QLineSeries& series = *m_series[index];
        if (QCategoryAxis* axis = line.isOnRightAxis ? m_right : m_y; !series.attachedAxes().contains(axis)) {
            series.detachAxis(line.isOnRightAxis ? m_y : m_right);
            series.attachAxis(axis);
            m_content.right = m_content.y = m_shownX = {}; // attaching resets the range
        }
        series.setName(line.name.toHtmlEscaped());
        // Dots take the pen's colour, and no pen would hide them too.
        QPen pen(line.color, line.points.size() > 150 ? 1 : 1.6, line.style);
        if (line.style == Qt::NoPen)
            pen.setDashPattern({0.001, 100'000});
        series.setPen(pen);
        series.setPointsVisible(line.dotSize > 0);
        series.setMarkerSize(line.dotSize);
        series.replace(line.points);
        m_chart->legend()->markers(&series).front()->setVisible(!line.name.isEmpty());
    }
    m_chart->legend()->setVisible(
        std::ranges::any_of(content.lines, [](const PlotLine& line) { return !line.name.isEmpty(); }));
    if (content.y != m_content.y)
        fillAxis(*m_y, content.y);
    m_right->setVisible(!content.right.ticks.empty());
    if (content.right != m_content.right)
        fillAxis(*m_right, content.right);
    m_content = std::move(content);
    fitHorizontalAxis();
}

void Plot::fitHorizontalAxis() {
    const PlotAxis fitted = thinnedToFit(m_content.x, m_chart->plotArea().width(), QFontMetricsF(m_x->labelsFont()));
    if (std::exchange(m_shownX, fitted) != fitted)
        fillAxis(*m_x, fitted);
}

bool Plot::event(QEvent* event) {
    const bool handled = QWidget::event(event);
    if (event->type() == QEvent::PaletteChange)
        applyPalette();
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Resize || event->type() == QEvent::Show)
        emit needsContent();
    return handled;
}

bool Plot::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress) {
        if (const auto found = pointAt(static_cast<QMouseEvent*>(event)->position()))
            emit pointClicked(found->first, found->second);
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto found = pointAt(help->pos());
        const QString tip =
            found ? m_content.lines[found->first].tips.value(static_cast<qsizetype>(found->second)) : QString();
        QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : formToolTip(tip), this);
        return true;
    }
    return false;
}

std::optional<std::pair<std::size_t, std::size_t>> Plot::pointAt(QPointF position) const {
    double least = 12;
    std::optional<std::pair<std::size_t, std::size_t>> nearest;
    for (std::size_t line = 0; line < m_content.lines.size(); ++line) {
        for (std::size_t point = 0; const QPointF value : m_content.lines[line].points) {
            const double distance = QLineF(m_chart->mapToPosition(value, m_series[line]), position).length();
            if (distance < least) {
                least = distance;
                nearest = {line, point};
            }
            ++point;
        }
    }
    return nearest;
}

} // namespace tidemark
