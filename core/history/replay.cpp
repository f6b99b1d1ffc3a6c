#include "history/replay.h"

namespace tidemark {
namespace {

/// Keys come in no order that the processor could foresee, so their state is fetched this many records early.
constexpr std::size_t kLookahead = 8;

[[gnu::always_inline]] inline void prefetchKey(const std::vector<KeyState>& keys, KeyId key) {
    if (key < keys.size()) {
        __builtin_prefetch(&keys[key]);
        __builtin_prefetch(&keys[key].slices);
    }
}

EngineOptions resuming(const Journal& journal, EngineOptions options) {
    options.recordsBefore = journal.firstSeq() - 1;
    if (!options.firstArrival)
        options.firstArrival = journal.firstArrival();
    return options;
}

} // namespace

Replay::Replay(const Scenario& scenario, const Journal& journal, EngineOptions options)
    : m_engine(scenario.policy, scenario.inputs, resuming(journal, options)) {}

bool Replay::advance(const Journal& journal, Position target, RunObserver& observer, Seq limit) {
    target = std::min(target, journal.end());
    const Seq last = m_engine.seq() + std::min(limit, target.seq - m_engine.seq());
    while (m_engine.seq() < last && !m_engine.isOverfull()) {
        applyMarks(journal, {m_engine.seq(), kPlusInfinity}, observer);
        const std::vector<Mark>& marks = journal.marks();
        takeRecords(journal, m_nextMark < marks.size() ? std::min(last, marks[m_nextMark].after) : last, observer);
    }
    if (m_engine.isOverfull())
        return true;
    if (m_engine.seq() < target.seq)
        return false;
    applyMarks(journal, target, observer);
    m_engine.runClockTo(target.clock, observer);
    return true;
}

void Replay::applyMarks(const Journal& journal, Position reached, RunObserver& observer) {
    const std::vector<Mark>& marks = journal.marks();
    for (; m_nextMark < marks.size() && isReached(marks[m_nextMark], reached); ++m_nextMark)
        m_engine.apply(marks[m_nextMark], observer);
}

/// Stops early at the end of a chunk.
void Replay::takeRecords(const Journal& journal, Seq last, RunObserver& observer) {
    const auto [batch, first] = journal.place(m_engine.seq() + 1);
    const std::size_t end = std::min(batch.size(), first + static_cast<std::size_t>(last - m_engine.seq()));
    for (std::size_t index = first; index < end && !m_engine.isOverfull(); ++index) {
        if (const std::size_t ahead = index + kLookahead; ahead < end) {
            __builtin_prefetch(&batch.events[std::min(ahead + 2 * kLookahead, end - 1)]);
            __builtin_prefetch(batch.cellsOf(ahead).data());
            prefetchKey(m_engine.windows().keys(), batch.events[ahead].key);
        }
        const Fate fate = m_engine.take(batch.events[index], batch.cellsOf(index), observer);
        observer.judged(m_engine.seq(), batch.events[index], fate);
    }
}

} // namespace tidemark
