#include "panels/join_panel.h"

#include "forms/form_text.h"
#include "tables/page_model.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>

namespace tidemark {

class JoinPanel::TableBox : public QWidget {
public:
    TableBox() : m_title(makeHeading({})), m_view(new QTableView), m_model(new PageModel(this)) {
        m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        m_view->setModel(m_model);
        m_view->setShowGrid(false);
        m_view->setWordWrap(false);
        m_view->setAlternatingRowColors(true);
        m_view->setTabKeyNavigation(false);
        m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        m_view->setHorizontalScrollMode(QTableView::ScrollPerPixel);
        m_view->verticalHeader()->hide();
        m_view->verticalHeader()->setMinimumSectionSize(1);
        m_view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
        m_view->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        m_view->horizontalHeader()->setResizeContentsPrecision(20);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(2);
        layout->addWidget(m_title);
        layout->addWidget(m_view, 1);
    }

    void display(const TextTable& table) {
        TablePage page{.columns = table.columns};
        for (const std::vector<std::string>& cells : table.rows)
            page.rows.push_back({cells});
        m_model->setPage(page);
        m_title->setText(formText(table.title));
        m_view->setAccessibleName(m_title->text());
        m_view->resizeColumnsToContents();
    }

private:
    QLabel* m_title;
    QTableView* m_view;
    PageModel* m_model;
};

JoinPanel::JoinPanel(const Workspace& workspace, QWidget* parent)
    : Card(parent), m_workspace(workspace), m_caption(makeParagraph()), m_row(new QHBoxLayout) {
    setAccessibleName(tr("Join"));
    setMinimumHeight(fontMetrics().height() * 8);
    m_caption->setObjectName("joinCaption");
    auto* header = new QHBoxLayout;
    header->addWidget(makeHeading(tr("Join")), 0, Qt::AlignTop);
    header->addWidget(m_caption, 1, Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 8, 6);
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addLayout(m_row, 1);
    hide();
    connect(&workspace.link, &SessionLink::detailsChanged, this, &JoinPanel::refresh);
}

void JoinPanel::setShowing(Showing showing) {
    m_showing = showing;
    setVisible(m_shown != nullptr && showing != Showing::Nothing &&
               (showing == Showing::Everything || !m_shown->inputs.empty()));
}

void JoinPanel::refresh() {
    const std::pair wanted(m_workspace.link.frame().join, m_workspace.view.request().hidesAnswers);
    if (std::pair(m_shown, m_hidesResult) == wanted)
        return;
    std::tie(m_shown, m_hidesResult) = wanted;
    setShowing(m_showing);
    if (!m_shown)
        return;
    QPalette colors;
    if (m_shown->tone != Tone::Neutral && !m_hidesResult)
        colors.setColor(m_caption->foregroundRole(), Theme(palette()).textOf(m_shown->tone));
    m_caption->setPalette(colors);
    m_caption->setText(m_hidesResult ? tr("The result is hidden until you have answered.")
                                     : formText(m_shown->caption));
    while (m_tables.size() < m_shown->tables.size())
        m_row->addWidget(m_tables.emplace_back(new TableBox), 1);
    for (std::size_t index = 0; index < m_tables.size(); ++index) {
        m_tables[index]->setVisible(index < (m_hidesResult ? m_shown->inputs.size() : m_shown->tables.size()));
        if (index < m_shown->tables.size())
            m_tables[index]->display(m_shown->tables[index]);
    }
}

} // namespace tidemark
