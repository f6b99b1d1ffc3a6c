#include "charts/time_chart.h"

#include "state/theme.h"
#include "timeline/axis_ticks.h"

namespace tidemark {
namespace {

PlotLine emptyLine(const Picture& picture, const ChartSeries& series, bool isLag, const Theme& theme,
                   std::size_t index) {
    if (isLag)
        return {.color = theme.watermark};
    return {.name = picture.hasKeys ? QString::fromStdString(series.label) : QString(),
            .color = theme.series(index),
            .dotSize = series.points.size() <= 60 ? 2.6 : 0};
}

} // namespace

TimeChart::TimeChart(Workspace& workspace, Options options, QWidget* parent)
    : Plot(options.name, parent), m_workspace(workspace), m_options(std::move(options)) {
    connect(&workspace.link, &SessionLink::detailsChanged, this, &TimeChart::refresh);
    connect(this, &Plot::needsContent, this, &TimeChart::refresh);
    connect(this, &Plot::pointClicked, this, [this](std::size_t line, std::size_t point) {
        m_workspace.view.set(&ViewRequest::selection, m_targets[line][point]);
    });
}

/// Each true value is a dot, tied to what was emitted.
void TimeChart::addErrors(const ChartData& data, const Theme& theme, PlotContent& content,
                          std::vector<double>& values) {
    constexpr std::size_t kMostErrorBars = 24;
    PlotLine dots{.name = tr("true value"), .color = theme.lost, .style = Qt::NoPen, .dotSize = 3.2};
    std::vector<Selection> targets;
    for (const ChartSeries& series : data.series) {
        for (const ChartPoint& point : series.truePoints) {
            const QPointF dot = dots.points.emplace_back(toSeconds(elapsed(data.range.start, point.time)), point.value);
            const auto emitted = std::ranges::find(series.points, point.time, &ChartPoint::time);
            dots.tips << tr("With nothing dropped: %1").arg(QString::fromStdString(formatValue(point.value)));
            targets.push_back(point.target);
            values.push_back(point.value);
            if (emitted != series.points.end() && content.lines.size() < kMostErrorBars) {
                content.lines.push_back(
                    {.color = theme.lost, .points = {{dot.x(), emitted->value}, dot}, .style = Qt::DotLine});
                m_targets.push_back({emitted->target, point.target});
            }
        }
    }
    if (!targets.empty()) {
        content.lines.push_back(std::move(dots));
        m_targets.push_back(std::move(targets));
    }
}

void TimeChart::refresh() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr || !isVisible())
        return;
    const ChartData& data = picture->*m_options.data;
    const Theme theme(palette());
    const auto secondsAt = [&](Timestamp time) { return toSeconds(elapsed(data.range.start, time)); };
    const std::optional<WindowRef>& selected = picture->timeline.selectedWindow;

    PlotContent content;
    PlotLine marker{.color = theme.text, .dotSize = 5};
    std::vector<double> values;
    m_targets.clear();
    for (const ChartSeries& series : data.series) {
        PlotLine line = emptyLine(*picture, series, m_options.data == &Picture::lag, theme, content.lines.size());
        m_targets.emplace_back();
        for (const ChartPoint& point : series.points) {
            line.points.emplace_back(secondsAt(point.time), point.value);
            m_targets.back().push_back(point.target);
            if (point.time >= data.range.start && point.time <= data.range.end)
                values.push_back(point.value);
            if (selected && point.target == Selection(*selected))
                marker.points = {line.points.back()};
        }
        content.lines.push_back(std::move(line));
    }
    addErrors(data, theme, content, values);
    content.lines.push_back(marker);
    m_targets.push_back({m_workspace.view.request().selection});
    if (values.empty()) {
        setContent({.note = m_options.emptyNote});
        return;
    }

    const QSizeF room = tickRoom(data.range.length() < 5 * kSecond ? "00:00:00.000"
                                 : data.range.length() < kDay      ? "0:00:00"
                                                                   : "0000-00-00");
    const auto [low, high] = std::ranges::minmax(values);
    content.y = numberAxis(low > 0 && low < high / 2 ? 0 : low, high, room.height(), m_options.unit);
    content.y.title = QString::fromStdString(data.valueName);
    content.x.title = m_options.data == &Picture::lag ? tr("arrival time") : tr("window end");
    content.x.high = secondsAt(data.range.end);
    for (const TimeTick& tick : timeTicks(data.range, room.width(), picture->times)) {
        // A label at the very end would be cut in half.
        if (secondsAt(tick.time) < content.x.high * (1 - 0.3 / std::max(room.width(), 1.0)))
            content.x.ticks.emplace_back(secondsAt(tick.time), tick.label);
    }
    setContent(std::move(content));
}

} // namespace tidemark
