#include "charts/delay_chart.h"

#include "model/text.h"
#include "model/time_text.h"
#include "state/theme.h"

namespace tidemark {
namespace {

/// Logarithmic, so that a few stragglers show beside thousands of others.
double heightOfCount(double count) {
    return count < 1 ? 0 : std::log10(count) + 0.5;
}

QList<QPointF> outlineOf(const std::vector<double>& bins, std::size_t first) {
    QList<QPointF> points{{static_cast<double>(first), 0}};
    for (std::size_t bin = first; bin < bins.size(); ++bin)
        points << QPointF(static_cast<double>(bin), heightOfCount(bins[bin]))
               << QPointF(static_cast<double>(bin + 1), heightOfCount(bins[bin]));
    return points << QPointF(static_cast<double>(bins.size()), 0);
}

} // namespace

DelayChart::DelayChart(const SessionLink& link, QWidget* parent) : Plot(tr("Delays"), parent), m_link(link) {
    connect(&link, &SessionLink::detailsChanged, this, &DelayChart::refresh);
    connect(this, &Plot::needsContent, this, &DelayChart::refresh);
}

void DelayChart::refresh() {
    constexpr std::size_t kBinsPerDecade = 5;
    const Picture* picture = m_link.picture();
    if (picture == nullptr || !isVisible())
        return;
    const DelayHistogram& delays = picture->delays;
    const auto firstUsed = std::ranges::find_if(delays.events, [](double count) { return count > 0; });
    if (firstUsed == delays.events.end() && delays.ahead == 0) {
        setContent({.note = picture->policy.time == TimeDomain::Event ? tr("No events yet")
                                                                      : tr("In processing time there are no delays")});
        return;
    }
    const Theme theme(palette());
    const std::size_t first =
        static_cast<std::size_t>(firstUsed - delays.events.begin()) / kBinsPerDecade * kBinsPerDecade;
    const auto ahead = static_cast<double>(delays.ahead);
    const double tallest = delays.events.empty() ? ahead : std::max(ahead, std::ranges::max(delays.events));
    PlotContent content{.x = {static_cast<double>(first) - 0.3, static_cast<double>(delays.events.size()) + 0.8},
                        .y = {-0.1, heightOfCount(tallest) + 0.4},
                        .lines = {{.color = theme.open, .points = outlineOf(delays.events, first)},
                                  {.color = theme.lost, .points = outlineOf(delays.lost, first)}}};
    content.x.title = picture->hasMadeUpClock ? tr("behind the newest event") : tr("delay");
    content.y.title = tr("events; lost in red");
    if (delays.ahead > 0) {
        const double left = static_cast<double>(first) - kBinsPerDecade;
        const double top = heightOfCount(ahead);
        content.lines.push_back(
            {.color = theme.late, .points = {{left, 0}, {left, top}, {left + 1, top}, {left + 1, 0}}});
        content.x.low = left - 1.5;
        content.x.ticks.emplace_back(left + 0.5, "< 0");
    }
    const double decades = static_cast<double>(delays.edges.size() - first) / kBinsPerDecade;
    const auto step =
        kBinsPerDecade * static_cast<std::size_t>(std::ceil(decades / std::max(tickRoom("100ms").width(), 2.0)));
    for (std::size_t edge = first; edge < delays.edges.size(); edge += step)
        content.x.ticks.emplace_back(edge, QString::fromStdString(describeDuration(delays.edges[edge] + Duration(1))));
    for (std::int64_t count = 1; heightOfCount(static_cast<double>(count)) < content.y.high - 0.2;
         count *= content.y.high > 5 ? 100 : 10)
        content.y.ticks.emplace_back(heightOfCount(static_cast<double>(count)),
                                     QString::fromStdString(formatCount(count)));
    setContent(std::move(content));
}

} // namespace tidemark
