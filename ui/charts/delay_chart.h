#pragma once

#include "charts/plot.h"
#include "state/session_link.h"

namespace tidemark {

/// A histogram of the events' delays, and of those that were lost.
class DelayChart : public Plot {
    Q_OBJECT

public:
    explicit DelayChart(const SessionLink& link, QWidget* parent = nullptr);

private:
    void refresh();

    const SessionLink& m_link;
};

} // namespace tidemark
