#include "studies/study_panel.h"

#include "forms/form_text.h"
#include "runtime/session.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QTableWidget>
#include <QToolButton>

namespace tidemark {

StudyPanel::StudyPanel(Workspace& workspace, const QString& title)
    : m_workspace(workspace), m_header(new QHBoxLayout), m_body(new QVBoxLayout(this)), m_verdict(makeParagraph()) {
    setAccessibleName(title);
    setMinimumHeight(fontMetrics().height() * 18);
    auto* progress = new QProgressBar;
    progress->setAccessibleName(tr("Progress"));
    progress->setMaximumWidth(120);
    auto* cancel = new QToolButton;
    cancel->setText(tr("Cancel"));
    auto* close = new QToolButton;
    close->setText(tr("Close"));
    auto* top = new QHBoxLayout;

    top->addLayout(m_header);
    top->addStretch(1);
    for (QWidget* part : std::initializer_list<QWidget*>{progress, cancel, close})
        top->addWidget(part);
    progress->hide();
    cancel->hide();
    m_body->setContentsMargins(10, 5, 6, 6);
    m_body->setSpacing(4);
    m_body->addLayout(top);
    m_body->addWidget(m_verdict);

    connect(close, &QToolButton::clicked, this, &StudyPanel::closeWanted);
    connect(cancel, &QToolButton::clicked, this, [this] {
        m_job.cancel();
        m_verdict->setText(tr("Cancelled."));
    });
    connect(&m_job, &BackgroundJob::failed, m_verdict, &QLabel::setText);
    connect(&m_job, &BackgroundJob::progressed, progress, &QProgressBar::setValue);
    connect(&m_job, &BackgroundJob::runningChanged, this, [progress, cancel](bool isRunning) {
        progress->setValue(0);
        progress->setVisible(isRunning);
        cancel->setVisible(isRunning);
    });
    connect(&workspace.document, &ScenarioDocument::scenarioChanged, this, &StudyPanel::studyAgain);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &StudyPanel::startIfReady);
}

void StudyPanel::studyAgain() {
    m_job.cancel();
    ++m_request;
    m_isWanted = true;
    m_verdict->setText(tr("Working…"));
    forget();
    // Later, so that the worker has heard of the edit.
    QMetaObject::invokeMethod(this, &StudyPanel::startIfReady, Qt::QueuedConnection);
}

void StudyPanel::startIfReady() {
    const Frame& frame = m_workspace.link.frame();
    if (!m_isWanted || !isVisible() || !m_workspace.link.isUpToDate() || frame.isStale ||
        (frame.progress && !frame.isLive))
        return;
    m_isWanted = false;
    m_workspace.link.post([](Session& session) { session.transport().seekEnd(); });
    m_workspace.link.withRunAtPlayhead([this, request = m_request](const RunCopy& run) {
        if (const BackgroundJob::Work work = request == m_request ? workFor(run) : nullptr)
            m_job.start(work);
    });
}

void StudyPanel::showEvent(QShowEvent* event) {
    if (!event->spontaneous())
        studyAgain();
}

void StudyPanel::hideEvent(QHideEvent* event) {
    if (!event->spontaneous())
        m_job.cancel();
}

QTableWidget* StudyPanel::makeTable(const QString& name) {
    auto* table = new QTableWidget;
    table->setObjectName(name);
    table->setAccessibleName(name);
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setAlternatingRowColors(true);
    table->setEditTriggers(QTableWidget::NoEditTriggers);
    table->setSelectionBehavior(QTableWidget::SelectRows);
    table->setSelectionMode(QTableWidget::SingleSelection);
    table->verticalHeader()->hide();
    table->verticalHeader()->setMinimumSectionSize(1);
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 5);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setStretchLastSection(true);
    return table;
}

void StudyPanel::fill(QTableWidget& table, const TextTable& content) {
    table.setRowCount(0);
    table.setColumnCount(static_cast<int>(content.columns.size()));
    table.setHorizontalHeaderLabels(toStringList(content.columns));
    table.setRowCount(static_cast<int>(content.rows.size()));
    for (int row = 0; const std::vector<std::string>& cells : content.rows) {
        for (int column = 0; const std::string& text : cells) {
            auto* item = new QTableWidgetItem(formText(text));
            item->setToolTip(formToolTip(formText(text)));
            table.setItem(row, column++, item);
        }
        ++row;
    }
    for (int column = 0; column + 1 < table.columnCount(); ++column)
        table.resizeColumnToContents(column);
}

} // namespace tidemark
