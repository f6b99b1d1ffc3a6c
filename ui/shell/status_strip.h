#pragma once

#include "state/workspace.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace tidemark {

/// The state of each input, the totals, and the progress of long work.
class StatusStrip : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusStrip(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();

    Workspace& m_workspace;
    QLabel* m_summary;
    QProgressBar* m_progress;
    QToolButton* m_stop;
    QToolButton* m_cancel;
    std::int64_t m_noticeCount = 0;
};

} // namespace tidemark
