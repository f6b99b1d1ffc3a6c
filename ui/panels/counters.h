#pragma once

#include "state/workspace.h"

#include <QWidget>

#include <array>

class QLabel;

namespace tidemark {

class Counter;

/// The run's headline figures, in one line. A click on one opens what it counts.
class Counters : public QWidget {
    Q_OBJECT

public:
    explicit Counters(Workspace& workspace, QWidget* parent = nullptr);

signals:
    void tableWanted(TableKind kind);
    void watermarkWanted();

private:
    void refresh();

    Workspace& m_workspace;
    QLabel* m_unfinished;
    Counter* m_onTime;
    Counter* m_late;
    Counter* m_lost;
    Counter* m_open;
    Counter* m_fired;
    Counter* m_lag;
};

} // namespace tidemark
