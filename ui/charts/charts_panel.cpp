#include "charts/charts_panel.h"

#include "charts/delay_chart.h"
#include "charts/time_chart.h"
#include "panels/card.h"

#include <QGridLayout>
#include <QLabel>

namespace tidemark {

QWidget* makeChartsPanel(Workspace& workspace) {
    auto* panel = new QWidget;
    panel->setMinimumHeight(panel->fontMetrics().height() * 14);
    auto* grid = new QGridLayout(panel);
    grid->setContentsMargins(6, 2, 6, 0);
    grid->setVerticalSpacing(0);
    grid->setHorizontalSpacing(16);
    grid->setRowStretch(1, 1);
    const std::array<QWidget*, 3> charts{
        new TimeChart(workspace,
                      {&Picture::results, TimeChart::tr("Results"), {}, TimeChart::tr("No results in view yet")}),
        new TimeChart(workspace,
                      {&Picture::lag, TimeChart::tr("Watermark lag"), " s", TimeChart::tr("No watermark in view yet")}),
        new DelayChart(workspace.link)};
    const QStringList headings{TimeChart::tr("Results of up to four keys"), TimeChart::tr("Watermark lag"),
                               TimeChart::tr("Delays in the whole capture")};
    for (int column = 0; QWidget * chart : charts) {
        grid->addWidget(makeHeading(headings[column]), 0, column);
        grid->addWidget(chart, 1, column);
        grid->setColumnStretch(column, column == 0 ? 3 : 2);
        ++column;
    }
    return panel;
}

} // namespace tidemark
