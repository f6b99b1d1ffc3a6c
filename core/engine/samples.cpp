#include "engine/samples.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace tidemark {
namespace {

/// Cuts cost memory, which a few values or a few readings do not repay.
constexpr std::size_t kFewValues = 32;
constexpr int kFewSelections = 16;

template <typename Order>
void pushOnHeap(std::vector<double>& heap, double value, Order order) {
    heap.push_back(value);
    std::push_heap(heap.begin(), heap.end(), order);
}

template <typename Order>
double popOffHeap(std::vector<double>& heap, Order order) {
    std::pop_heap(heap.begin(), heap.end(), order);
    const double top = heap.back();
    heap.pop_back();
    return top;
}

} // namespace

double Samples::percentile(double quantile) {
    const double place = quantile * static_cast<double>(m_values.size() - 1);
    const double fraction = place - std::floor(place);
    const auto rank = static_cast<std::size_t>(place);
    if (m_selections == kFewSelections) {
        const Cut& cut = cutAt(quantile, rank);
        return fraction == 0 ? cut.lower.front() : std::lerp(cut.lower.front(), cut.upper.front(), fraction);
    }
    m_selections += m_values.size() > kFewValues ? 1 : 0;
    const auto lower = m_values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(m_values.begin(), lower, m_values.end());
    return fraction == 0 ? *lower : std::lerp(*lower, *std::min_element(lower + 1, m_values.end()), fraction);
}

Samples::Cut& Samples::cutAt(double quantile, std::size_t rank) {
    const auto known = std::ranges::find(m_cuts, quantile, &Cut::quantile);
    Cut& cut = known != m_cuts.end() ? *known : m_cuts.emplace_back(Cut{quantile});
    for (std::size_t next = cut.lower.size() + cut.upper.size(); next < m_values.size(); ++next) {
        if (!cut.lower.empty() && m_values[next] < cut.lower.front())
            pushOnHeap(cut.lower, m_values[next], std::less());
        else
            pushOnHeap(cut.upper, m_values[next], std::greater());
    }
    while (cut.lower.size() > rank + 1)
        pushOnHeap(cut.upper, popOffHeap(cut.lower, std::less()), std::greater());
    while (cut.lower.size() < rank + 1)
        pushOnHeap(cut.lower, popOffHeap(cut.upper, std::greater()), std::less());
    return cut;
}

} // namespace tidemark
