#include "history/replay.h"

#include "language/value.h"

namespace tidemark {
namespace {

/// Keys come in no order that the processor could foresee, so their state is fetched this many records early.
constexpr std::size_t kLookahead = 8;

void prefetchKey(const std::vector<KeyTally>& keys, KeyId key) {
    if (key < keys.size())
        fetchEarly(&keys[key]);
}

EngineOptions resuming(const Journal& journal, EngineOptions options) {
    options.recordsBefore = journal.firstSeq() - 1;
    if (!options.firstArrival)
        options.firstArrival = journal.firstArrival();
    return options;
}

} // namespace

Replay::Replay(const Scenario& scenario, const Journal& journal, EngineOptions options)
    : m_engine(scenario.policy, scenario.inputs, resuming(journal, std::move(options))), m_rows(scenario.inputs) {}

bool Replay::advance(const Journal& journal, Position target, RunObserver& observer, Seq limit) {
    target = std::min(target, journal.end());
    m_engine.useNames(journal.names());
    const Seq last = m_engine.seq() + std::min(limit, target.seq - m_engine.seq());
    constexpr std::int64_t kLeastEffort = 16'384;
    m_effortLimit = limit == kUnlimited ? kUnlimited : m_engine.effort() + std::max(limit, kLeastEffort);
    while (m_engine.seq() < last && mayGoOn()) {
        applyMarks(journal, {m_engine.seq(), kPlusInfinity}, observer);
        const std::vector<Mark>& marks = journal.marks();
        takeRecords(journal, m_nextMark < marks.size() ? std::min(last, marks[m_nextMark].after) : last, observer);
    }
    if (m_engine.hasStopped())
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

/// Stops early after a short stretch.
void Replay::takeRecords(const Journal& journal, Seq last, RunObserver& observer) {
    constexpr Seq kStretch = 256;
    std::array<Event, kStretch> buffer;
    const Seq first = m_engine.seq() + 1;
    const std::span<const Event> events =
        journal.events(first, std::span(buffer).first(static_cast<std::size_t>(std::min(kStretch, last - first + 1))));
    if (m_engine.stages().isJob()) {
        takeRows(journal, events, observer);
        return;
    }
    std::span<const Cell> cells = journal.cells(first);
    const bool skims = m_engine.canSkim();
    for (std::size_t index = 0; index < events.size() && mayGoOn(); ++index) {
        if (const std::size_t count =
                skims ? m_engine.skim(events.subspan(index, events.size() - index - 1), observer) : 0;
            count > 0) {
            observer.skimmed(count);
            index += count;
            cells = {cells.data() + count * cells.size(), cells.size()};
        }
        if (index + kLookahead < events.size())
            prefetchKey(m_engine.windows().keys(), events[index + kLookahead].key);
        if (index + kLookahead / 2 < events.size())
            m_engine.stages().window().prefetch(events[index + kLookahead / 2].key);
        const Fate fate = m_engine.take(events[index], cells, observer);
        observer.judged(m_engine.seq(), events[index], fate);
        cells = {cells.data() + cells.size(), cells.size()};
    }
}

void Replay::takeRows(const Journal& journal, std::span<const Event> events, RunObserver& observer) {
    for (std::size_t index = 0; index < events.size() && mayGoOn(); ++index) {
        const Seq seq = m_engine.seq() + 1;
        const Event& event = events[index];
        const Fate fate =
            m_engine.take(event, m_rows.read(journal.raw(seq), journal.layout(seq), event.arrival), observer);
        // A tick before the record may have stopped the job.
        if (m_engine.seq() == seq)
            observer.judged(seq, event, fate);
    }
}

} // namespace tidemark
