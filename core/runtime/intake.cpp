#include "runtime/intake.h"

namespace tidemark {

Intake::Intake(const Scenario& scenario, std::function<void()> onUpdate, WallClock clock)
    : m_feed(scenario, std::move(onUpdate), std::move(clock)) {}

void Intake::decodeAgain(const Scenario& scenario) {
    m_feed.halt();
    while (takeUpdate()) {
    }
    Journal past = std::exchange(m_journal, m_journal.emptied());
    m_feed.decodeAgain(scenario, past);
    if (!m_past)
        m_past = std::move(past);
    m_update.isLast = false;
    m_updateCount = m_keysAtFreeing = 0;
    m_warnings.clear();
}

bool Intake::takeUpdate() {
    if (!m_feed.take(m_update))
        return false;
    m_warnings.insert(m_warnings.end(), m_update.warnings.begin(), m_update.warnings.end());
    m_errors.insert(m_errors.end(), m_update.errors.begin(), m_update.errors.end());
    ++m_updateCount;
    m_journal.addNames(m_update.names);
    m_journal.append(m_update.batch, m_past ? &*m_past : nullptr);
    if (m_past && m_journal.lastSeq() >= m_past->lastSeq())
        m_past.reset();
    return true;
}

void Intake::freeKeys(const std::function<std::vector<bool>()>& forgetIdleKeys) {
    if (m_journal.firstSeq() > 1 && m_journal.names().isTimeToFreeKeys(m_keysAtFreeing))
        m_feed.freeKeys(forgetIdleKeys(), m_updateCount);
}

std::optional<double> Intake::share() const {
    double total = 0;
    for (const InputProgress& input : inputs()) {
        if (!input.share && !input.hasEnded())
            return std::nullopt;
        total += input.hasEnded() ? 1 : *input.share;
    }
    return inputs().empty() ? 0 : total / static_cast<double>(inputs().size());
}

} // namespace tidemark
