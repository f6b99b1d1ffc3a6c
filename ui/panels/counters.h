#pragma once

#include "state/workspace.h"

#include <QWidget>

#include <array>

namespace tidemark {

class CounterCard;

/// The run's headline figures. A click on one opens what it counts.
class Counters : public QWidget {
    Q_OBJECT

public:
    explicit Counters(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();

    Workspace& m_workspace;
    CounterCard* m_onTime;
    CounterCard* m_late;
    CounterCard* m_lost;
    CounterCard* m_open;
    CounterCard* m_fired;
    CounterCard* m_lag;
};

} // namespace tidemark
