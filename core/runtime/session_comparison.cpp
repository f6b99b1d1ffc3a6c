#include "runtime/session_comparison.h"

namespace tidemark {

void SessionComparison::setOn(bool isOn) {
    pin(isOn ? &m_input.scenario() : nullptr);
}

void SessionComparison::restart() {
    pin(m_pinned ? &m_pinned->run().scenario() : nullptr);
}

void SessionComparison::pin(const Scenario* scenario) {
    m_isBehind = scenario != nullptr;
    ++m_changeCount;
    if (scenario == nullptr) {
        m_pinned.reset();
        return;
    }
    const Journal& journal = m_input.journal();
    m_pinned = std::make_unique<MirrorRun>(*scenario, journal,
                                           journal.firstSeq() > 1 ? m_input.snapshot().options : EngineOptions());
}

bool SessionComparison::work(Seq keepFrom) {
    const bool wasBehind = std::exchange(m_isBehind, m_pinned && m_pinned->advance(m_input.journal()));
    if (m_pinned)
        m_pinned->trim(keepFrom);
    return wasBehind || m_isBehind;
}

std::optional<RunView> SessionComparison::viewAt(Position position, TimeBase base) const {
    if (!m_pinned || !m_pinned->covers(position))
        return std::nullopt;
    return RunView(m_pinned->journal(), m_pinned->run(), position, base);
}

} // namespace tidemark
