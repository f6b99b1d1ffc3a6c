#pragma once

#include "history/run_view.h"

#include <string>

namespace tidemark {

/// The aggregate that is shown and charted: the chosen one, or the count if the scenario has none.
class ShownAggregate {
public:
    ShownAggregate(const Policy& policy, std::size_t chosen);

    const Aggregate& aggregate() const { return m_aggregate; }
    Cell of(std::int64_t count, const std::vector<Cell>& values) const;
    Cell of(const RunView& view, FiringId firing) const;
    /// The count and the value that a consumer has of the window after the firing.
    std::pair<std::int64_t, Cell> resultOf(const RunView& view, FiringId firing) const;
    /// Such as `Σ 44` or `avg 3.5`.
    std::string label(const RunView& view, Cell value) const;
    /// Itself if its values for several keys can be combined into one, and otherwise the count.
    ShownAggregate totalled() const;
    Cell combine(Cell total, Cell value) const;

private:
    ShownAggregate() = default;

    Aggregate m_aggregate{.name = "count"};
    std::optional<std::size_t> m_index;
};

} // namespace tidemark
