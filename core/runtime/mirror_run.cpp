#include "runtime/mirror_run.h"

namespace tidemark {

MirrorRun::MirrorRun(const Scenario& scenario, const Journal& original, const EngineOptions& options)
    : m_reader(original), m_decoder(DecodePlan(scenario)), m_journal(original.emptied()),
      m_run(scenario, m_journal, options) {}

bool MirrorRun::advance(const Journal& original) {
    if (m_isReplaying) {
        m_isReplaying = !m_run.advance(m_journal, Journal::kChunkSize);
        return true;
    }
    m_batch.clear();
    const bool hasNews = m_reader.read(original, m_batch.raw);
    m_decoder.decode(m_batch);
    const bool usesArrivals = m_run.scenario().policy.time == TimeDomain::Processing;
    for (Seq seq = m_journal.lastSeq(); Event & event : m_batch.events) {
        event.arrival = original.event(++seq).arrival;
        event.time = usesArrivals || !isEvent(event) ? event.arrival : event.time;
    }
    m_journal.addNames(m_decoder.takeNewNames());
    ++m_batchCount;
    m_journal.append(m_batch, &original);
    const bool hasTriggers = copyTriggers(original);
    m_isReplaying = !m_run.advance(m_journal, 2 * Journal::kChunkSize);
    return hasNews || hasTriggers;
}

void MirrorRun::trim(Seq keepFrom) {
    m_run.trim(m_journal, keepFrom);
    if (!m_isReplaying && !m_run.hasStopped() && m_journal.firstSeq() > 1 &&
        m_journal.names().isTimeToFreeKeys(m_keysAtFreeing))
        m_decoder.freeKeys(m_run.forgetIdleKeys(), m_batchCount);
}

bool MirrorRun::copyTriggers(const Journal& original) {
    const std::size_t before = m_triggersCopied;
    for (std::size_t count = 0; const Mark& mark : original.marks()) {
        if (mark.kind == MarkKind::ManualTrigger && count++ == m_triggersCopied && isReached(mark, m_journal.end())) {
            m_journal.insertTrigger({mark.after, mark.at});
            ++m_triggersCopied;
        }
    }
    return m_triggersCopied > before;
}

} // namespace tidemark
