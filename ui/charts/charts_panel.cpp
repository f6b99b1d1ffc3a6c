#include "charts/charts_panel.h"

#include "charts/delay_chart.h"
#include "charts/time_chart.h"
#include "panels/tabbed_card.h"

#include <QStackedWidget>
#include <QTabBar>

namespace tidemark {

QWidget* makeChartsPanel(Workspace& workspace) {
    auto* pages = new QStackedWidget;
    pages->addWidget(new TimeChart(
        workspace, {&Picture::results, TimeChart::tr("Results"), {}, TimeChart::tr("No results in view yet")}));
    pages->addWidget(new TimeChart(
        workspace, {&Picture::lag, TimeChart::tr("Watermark lag"), " s", TimeChart::tr("No watermark in view yet")}));
    pages->addWidget(new DelayChart(workspace.link));
    QStringList titles;
    for (int page = 0; page < pages->count(); ++page)
        titles << pages->widget(page)->accessibleName();

    auto* card = new TabbedCard(TimeChart::tr("Charts"), titles, pages);
    card->tabs().setObjectName("chartTabs");
    QObject::connect(&card->tabs(), &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    return card;
}

} // namespace tidemark
