#include "runtime/playback.h"

namespace tidemark {
namespace {

Timestamp nextArrival(const Journal& journal, Seq seq) {
    return journal.contains(seq + 1) ? journal.event(seq + 1).arrival : journal.end().clock;
}

Timestamp nextFiring(const DecisionLog& log, Timestamp clock) {
    const FiringId next = log.firings().partitionPoint([&](const FiringFacts& firing) { return firing.at <= clock; });
    return next < log.firings().endIndex() ? log.firings()[next].at : kPlusInfinity;
}

} // namespace

Position onPath(const Journal& journal, Position wanted) {
    const Timestamp latest = nextArrival(journal, wanted.seq);
    const Timestamp earliest = journal.contains(wanted.seq) ? journal.event(wanted.seq).arrival : latest;
    return {wanted.seq, std::clamp(wanted.clock, earliest, latest)};
}

void Playback::playTo(Position stop) {
    pause();
    seek(std::min(m_position, stop));
    m_isPlaying = m_position < stop;
    if (m_isPlaying)
        m_stop = stop;
}

void Playback::pause() {
    m_isPlaying = false;
    m_stop.reset();
}

void Playback::seek(Position position) {
    m_stop.reset();
    m_position = position;
    m_isAtEnd = false;
}

void Playback::advance(const Journal& journal, const Run& run, Duration played, Duration longSilence) {
    if (!m_isPlaying || m_isAtEnd || journal.empty() || m_position.seq > journal.lastSeq())
        return;
    Timestamp clock = plus(m_position.clock, played);
    if (played > 2 * kMillisecond) // spares the reader of the clock three digits
        clock = std::chrono::round<std::chrono::milliseconds>(clock);
    if (m_skipsSilences) {
        const Timestamp next = std::min(nextArrival(journal, m_position.seq), nextFiring(run.log(), m_position.clock));
        if (elapsed(clock, next) > longSilence)
            clock = minus(next, longSilence / 4);
    }
    m_position = std::max(m_position, journal.at(clock));
    if (m_stop && m_position >= *m_stop) {
        m_position = *m_stop;
        pause();
    }
}

bool Playback::settle(const Journal& journal, const Run& run, bool isComplete) {
    if (!m_isAtEnd && m_position.seq > journal.lastSeq() && !isComplete)
        return false;
    m_isAtEnd =
        m_isAtEnd || (isComplete && m_position >= journal.end()) || (run.hasStopped() && m_position >= run.head());
    if (m_isAtEnd) {
        m_position = run.hasStopped() ? std::min(run.head(), journal.end()) : journal.end();
        m_isPlaying = m_isPlaying && !isComplete;
    } else {
        m_position = onPath(journal, std::max(m_position, run.earliest()));
    }
    return true;
}

} // namespace tidemark
