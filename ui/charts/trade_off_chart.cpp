#include "charts/trade_off_chart.h"

#include "forms/form_text.h"
#include "model/text.h"
#include "model/time_text.h"
#include "state/theme.h"

namespace tidemark {

QString describeTrial(const PolicyTrial& trial) {
    return formText(fmt::format("{}: {} lost, {} revised, up to {} open", fixFor(trial).label,
                                formatShare(trial.lostShare()), formatShare(trial.revisedShare()),
                                countOf(trial.peakWindows, "window")));
}

TradeOffChart::TradeOffChart(Kind kind, QWidget* parent)
    : Plot(kind == Kind::Loss ? tr("Events lost against waiting") : tr("Results revised against waiting"), parent),
      m_kind(kind) {
    connect(this, &Plot::needsContent, this, &TradeOffChart::refresh);
    connect(this, &Plot::pointClicked, this, [this](std::size_t line, std::size_t point) {
        // The marks lie on points of the first line, which is found first.
        if (content().lines[line].points.size() == std::ssize(m_trials))
            emit chosen(fixFor(m_trials[point]));
    });
}

void TradeOffChart::display(const Advice& advice, const Policy& present) {
    m_trials = m_kind == Kind::Loss ? advice.slackCurve : advice.splitCurve;
    std::erase_if(m_trials, [&](const PolicyTrial& trial) {
        return trial.hasStopped || !(m_kind == Kind::Loss ? trial.timeToFinal : trial.timeToFirst);
    });
    m_recommended = advice.recommended;
    m_present = present;
    refresh();
}

void TradeOffChart::refresh() {
    if (m_trials.empty()) {
        setContent({.note = tr("No window fires before the end")});
        return;
    }
    const bool isLoss = m_kind == Kind::Loss;
    const Theme theme(palette());
    PlotLine curve{.color = isLoss ? theme.lost : theme.late, .dotSize = 3};
    PlotLine windows{.color = theme.muted, .style = Qt::DashLine, .isOnRightAxis = true};
    PlotLine recommended{.color = theme.fired, .dotSize = 7};
    PlotLine present{.color = theme.text, .dotSize = 4};
    for (const PolicyTrial& trial : m_trials) {
        const QPointF point(toSeconds(isLoss ? *trial.timeToFinal : *trial.timeToFirst),
                            100 * (isLoss ? trial.lostShare() : trial.revisedShare()));
        curve.points << point;
        curve.tips << describeTrial(trial) + "\n" + tr("Click to apply it.");
        windows.points << QPointF(point.x(), static_cast<double>(trial.peakWindows));
        if (m_recommended && fixFor(trial) == fixFor(*m_recommended))
            recommended.points = {point};
        if (trial.outOfOrderness == m_present.watermark.maxOutOfOrderness &&
            trial.lateness == m_present.allowedLateness)
            present.points = {point};
    }
    windows.tips = curve.tips;
    if (!isLoss) {
        recommended.name = tr("least");
        present.name = tr("set now");
    }
    const QSizeF room = tickRoom("0.00 s");
    const auto highest = [](const PlotLine& line) { return std::ranges::max(line.points, {}, &QPointF::y).y(); };
    const auto [soonest, latest] = std::ranges::minmax(curve.points, {}, &QPointF::x);
    PlotContent content{.x = durationAxis(toDuration(soonest.x() * 1e6), toDuration(latest.x() * 1e6), room.width()),
                        .y = numberAxis(0, highest(curve), room.height() - 1, "%"),
                        .lines = {curve, recommended, present}};
    content.x.high += (content.x.high - content.x.low) / 12; // room for the last label
    content.x.title = isLoss ? tr("time to the final result") : tr("time to the first result");
    content.y.title = isLoss ? tr("events lost") : tr("results revised");
    if (isLoss) {
        content.right = numberAxis(0, std::max(highest(windows), 4.0), room.height() - 1);
        content.right.title = tr("╌ peak windows");
        content.lines.push_back(windows);
    }
    setContent(std::move(content));
}

} // namespace tidemark
