#pragma once

#include "panels/card.h"
#include "state/background_job.h"
#include "state/workspace.h"

class QBoxLayout;
class QTableWidget;

namespace tidemark {

/// A panel that studies the whole run on another thread, and again after each edit, for as long as it is shown.
class StudyPanel : public QWidget {
    Q_OBJECT

signals:
    void closeWanted();

protected:
    StudyPanel(Workspace& workspace, const QString& title);

    /// The work for a run. Null if there is nothing to do yet.
    virtual BackgroundJob::Work workFor(const RunCopy& run) = 0;
    /// Called when the panel's content is out of date, to clear it.
    virtual void forget() = 0;

    void studyAgain();
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    /// Makes a table that cannot be edited, and in which whole rows are selected.
    static QTableWidget* makeTable(const QString& name);
    static void fill(QTableWidget& table, const TextTable& content);

    Workspace& m_workspace;
    /// Further controls go before its buttons.
    QBoxLayout* m_header;
    QBoxLayout* m_body;
    QLabel* m_verdict;

private:
    void startIfReady();

    BackgroundJob m_job;
    bool m_isWanted = false;
    /// Counts the requests, so that the run for an earlier one can be ignored.
    int m_request = 0;
};

} // namespace tidemark
