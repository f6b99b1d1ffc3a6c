#pragma once

#include "charts/trade_off_chart.h"
#include "panels/card.h"
#include "state/background_job.h"
#include "state/workspace.h"

class QComboBox;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace tidemark {

/// Sweeps late-data policies over the whole run, and shows their trade-offs beside the remedy.
class TunePanel : public QWidget {
    Q_OBJECT

public:
    explicit TunePanel(Workspace& workspace, QWidget* parent = nullptr);

signals:
    void closeWanted();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* makeHeader();
    void forgetAdvice();
    void sweep();
    /// Sweeps again unless only the settings that it tries have changed.
    void followScenario();
    void display();

    Workspace& m_workspace;
    QLineEdit* m_maxLost;
    QLineEdit* m_maxRevised;
    QPushButton* m_sweep;
    QProgressBar* m_progress;
    QLabel* m_verdict;
    QPushButton* m_apply;
    QComboBox* m_others;
    QLabel* m_remedy = nullptr;
    QPushButton* m_applyRemedy = nullptr;
    QPushButton* m_copy = nullptr;
    TradeOffChart* m_loss;
    TradeOffChart* m_revision;
    Scenario m_swept;
    Advice m_advice;
    std::vector<Fix> m_otherFixes;
    BackgroundJob m_job;
};

} // namespace tidemark
