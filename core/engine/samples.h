#pragma once

#include <vector>

namespace tidemark {

/// Every number of one field in a window, for its percentiles.
///
/// Most windows are read once, and selecting a rank among the plain values is the cheapest way to do that. A window
/// that fires again and again would pay for all its values each time, so it gets a *cut* for each percentile: two heaps
/// that meet at the rank, and that only have to take the values which came since.
class Samples {
public:
    void add(double value) { m_values.push_back(value); }
    void add(const Samples& other) { m_values.insert(m_values.end(), other.m_values.begin(), other.m_values.end()); }
    /// Interpolates between the two nearest ranks. There must be a value.
    double percentile(double quantile);
    /// How many numbers are held, with those in the cuts.
    std::size_t footprint() const { return m_values.size() * (1 + m_cuts.size()); }

private:
    struct Cut {
        double quantile = 0;
        /// The values up to the rank, with the highest first.
        std::vector<double> lower;
        /// The others, with the lowest first.
        std::vector<double> upper;
    };

    Cut& cutAt(double quantile, std::size_t rank);

    /// A cut holds the first so many of these, so they keep their order once there is one.
    std::vector<double> m_values;
    std::vector<Cut> m_cuts;
    int m_selections = 0;
};

} // namespace tidemark
