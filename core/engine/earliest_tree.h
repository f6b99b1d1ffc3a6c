#pragma once

#include "model/time.h"

#include <algorithm>
#include <vector>

namespace tidemark {

/// The earliest of many times, each of which can change in logarithmic time. Unset slots are plus infinity.
class EarliestTree {
public:
    Timestamp earliest() const { return m_nodes[1]; }

    /// The lowest slot that holds the earliest time.
    std::size_t earliestSlot() const {
        std::size_t node = 1;
        while (node < capacity())
            node = 2 * node + (m_nodes[2 * node] == m_nodes[node] ? 0 : 1);
        return node - capacity();
    }

    void set(std::size_t slot, Timestamp time) {
        while (slot >= capacity())
            grow();
        std::size_t node = capacity() + slot;
        for (; node > 1 && m_nodes[node] != time; node /= 2) {
            m_nodes[node] = time;
            time = std::min(time, m_nodes[node ^ 1]);
        }
        m_nodes[node] = time;
    }

    void unset(std::size_t slot) { set(slot, kPlusInfinity); }

private:
    std::size_t capacity() const { return m_nodes.size() / 2; }

    void grow() {
        std::vector<Timestamp> nodes(2 * m_nodes.size(), kPlusInfinity);
        std::copy_n(&m_nodes[capacity()], capacity(), &nodes[m_nodes.size()]);
        for (std::size_t node = m_nodes.size() - 1; node > 0; --node)
            nodes[node] = std::min(nodes[2 * node], nodes[2 * node + 1]);
        m_nodes = std::move(nodes);
    }

    std::vector<Timestamp> m_nodes{kPlusInfinity, kPlusInfinity};
};

} // namespace tidemark
