#include "engine/valve.h"

#include <algorithm>

namespace tidemark {

[[gnu::noinline]] void Valve::changeState(std::size_t inlet, State state) {
    m_inlets.resize(std::max(m_inlets.size(), inlet + 1));
    const State before = std::exchange(m_inlets[inlet].state, state);
    m_inletCount += int{state != State::Absent} - int{before != State::Absent};
    m_activeCount += int{state >= State::Trails} - int{before >= State::Trails};
}

bool Valve::raiseTo(Timestamp watermark) {
    return std::exchange(m_output, std::max(m_output, watermark)) < watermark;
}

bool Valve::raiseToHighest() {
    return !m_inlets.empty() && raiseTo(std::ranges::max(m_inlets, {}, &Inlet::watermark).watermark);
}

bool Valve::letGo(std::size_t inlet) {
    setIdle(inlet);
    return m_inlets[inlet].watermark == m_output && (isIdle() ? raiseToHighest() : raiseToLowest());
}

std::optional<std::size_t> Valve::slowest() const {
    return lowest() == kPlusInfinity ? std::nullopt : std::optional(m_counting.earliestSlot());
}

} // namespace tidemark
