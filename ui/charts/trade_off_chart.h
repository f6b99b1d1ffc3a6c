#pragma once

#include "analysis/advice.h"
#include "charts/plot.h"

namespace tidemark {

/// One of the two trade-offs of a sweep, with a point for each policy that was tried.
class TradeOffChart : public Plot {
    Q_OBJECT

public:
    enum class Kind { Loss, Revision };

    explicit TradeOffChart(Kind kind, QWidget* parent = nullptr);

    /// The points of the recommended and of the present policy stand out.
    void display(const Advice& advice, const Policy& present);

signals:
    void chosen(const Fix& fix);

private:
    void refresh();

    Kind m_kind;
    std::vector<PolicyTrial> m_trials;
    std::optional<PolicyTrial> m_recommended;
    Policy m_present;
};

/// The policy, and what it gives.
QString describeTrial(const PolicyTrial& trial);

} // namespace tidemark
