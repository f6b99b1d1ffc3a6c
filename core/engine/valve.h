#pragma once

#include "engine/earliest_tree.h"

#include <optional>
#include <vector>

namespace tidemark {

/// Merges several watermarks into one, which only rises. The watermarks come in through numbered *inlets*, and the
/// merged one is the *output*. An inlet *counts* if the output has to wait for it. An inlet that is not idle is
/// *active*. One that wakes below the output may be active without counting, until it has caught up.
class Valve {
public:
    /// Makes the inlet count at once, however far behind it is.
    void count(std::size_t inlet, Timestamp watermark) { put(inlet, watermark, State::Counts); }
    /// Makes the inlet active. It counts if it did before, or has reached the output.
    void hear(std::size_t inlet, Timestamp watermark) {
        put(inlet, watermark, counts(inlet) || watermark >= m_output ? State::Counts : State::Trails);
    }
    void setIdle(std::size_t inlet) { put(inlet, m_inlets[inlet].watermark, State::Idle); }
    void remove(std::size_t inlet) { put(inlet, kMinusInfinity, State::Absent); }

    // These say whether the output rose.
    bool raiseToLowest() { return lowest() != kPlusInfinity && raiseTo(lowest()); }
    /// Sets the inlet idle. If it stood at the output, that moves on; to the highest inlet, if all are idle now.
    bool letGo(std::size_t inlet);
    /// Idle inlets are included.
    bool raiseToHighest();

    Timestamp output() const { return m_output; }
    /// Of the inlets that count; plus infinity if none does.
    Timestamp lowest() const { return m_counting.earliest(); }
    std::optional<std::size_t> slowest() const;

    bool counts(std::size_t inlet) const { return inlet < m_inlets.size() && m_inlets[inlet].state == State::Counts; }
    bool isActive(std::size_t inlet) const { return m_inlets[inlet].state >= State::Trails; }
    /// No inlet is active.
    bool isIdle() const { return m_activeCount == 0; }
    bool isEmpty() const { return m_inletCount == 0; }

private:
    enum class State : std::uint8_t { Absent, Idle, Trails, Counts };
    struct Inlet {
        Timestamp watermark = kMinusInfinity;
        State state = State::Absent;
    };

    void put(std::size_t inlet, Timestamp watermark, State state) {
        if (inlet >= m_inlets.size() || m_inlets[inlet].state != state)
            changeState(inlet, state);
        m_inlets[inlet].watermark = watermark;
        m_counting.set(inlet, state == State::Counts ? watermark : kPlusInfinity);
    }
    void changeState(std::size_t inlet, State state);
    bool raiseTo(Timestamp watermark);

    std::vector<Inlet> m_inlets;
    EarliestTree m_counting;
    int m_inletCount = 0;
    int m_activeCount = 0;
    Timestamp m_output = kMinusInfinity;
};

} // namespace tidemark
