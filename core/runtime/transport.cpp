#include "runtime/transport.h"

#include "view/viewport.h"

#include <cmath>

namespace tidemark {

void Transport::setPlaying(bool playing) {
    if (playing && m_playback.isAtEnd() && m_input.isComplete())
        m_playback.seek({});
    if (!playing && !m_input.isComplete())
        m_playback.seek(m_playback.position());
    playing ? m_playback.play() : m_playback.pause();
}

void Transport::step(Seq records) {
    m_playback.pause();
    const Seq seq = m_playback.position().seq + records;
    m_playback.seek(seq > journal().lastSeq() ? journal().end() : Position{std::max<Seq>(seq, 0)});
}

void Transport::seekShare(double share) {
    const Seq before = journal().firstSeq() - 1;
    const Seq seq = before + std::llround(share * static_cast<double>(journal().lastSeq() - before));
    m_playback.seek(seq >= journal().lastSeq() ? journal().end() : Position{seq});
}

void Transport::seekArrival(Timestamp time) {
    m_playback.seek(time >= journal().end().clock ? journal().end() : Position{journal().at(time).seq, time});
}

void Transport::seekEnd() {
    if (m_input.isEndless() && !m_input.isLive())
        m_playback.seek(journal().end());
    else
        m_playback.seekEnd();
    if (m_input.isLive())
        m_playback.play();
}

void Transport::seekIncident(IncidentKind kind, bool isForward) {
    const Position limit = isForward ? m_input.run().head() : m_input.run().earliest();
    if (const std::optional<Incident> found =
            findIncident(m_input.run(), journal(), kind, m_playback.position(), limit))
        stopAt(*found);
    else
        m_notices.add(fmt::format("There is no {} {}", isForward ? "later" : "earlier",
                                  kind == IncidentKind::Drop    ? "drop"
                                  : kind == IncidentKind::Stall ? "stall"
                                                                : "late firing"));
}

void Transport::stopAt(const Incident& incident) {
    m_playback.pause();
    m_playback.seek(incident.when);
    m_incident = incident;
    ++m_incidentCount;
}

void Transport::setPausesOn(IncidentKind kind, bool pauses) {
    if (pauses)
        m_pausesOn.insert(kind);
    else
        m_pausesOn.erase(kind);
}

void Transport::pauseOnIncidents(Position from) {
    for (const IncidentKind kind : m_pausesOn) {
        const Position to = std::min(m_playback.position(), m_input.run().head());
        if (const std::optional<Incident> found =
                from < to ? findIncident(m_input.run(), journal(), kind, from, to) : std::nullopt)
            stopAt(*found);
    }
}

double Transport::speed() const {
    if (m_speed)
        return *m_speed;
    if (m_input.isLive())
        return 1;
    // About five seconds to a window; real time wherever that is near enough.
    const double fitting = toSeconds(naturalWidth(journal(), m_input.run().scenario().policy, false)) / 50;
    return fitting > 0.1 && fitting < 3 ? 1 : std::pow(10, std::round(std::log10(fitting)));
}

void Transport::passTime(Duration realTime) {
    if (!isAnimated() || !settle())
        return;
    const auto played = [speed = speed()](Duration real) { return std::max(scaled(real, speed), Duration(1)); };
    const Position before = m_playback.position();
    m_playback.advance(journal(), m_input.run(), played(realTime), played(4 * kSecond));
    pauseOnIncidents(before);
    if (m_input.isLive() && m_playback.isPlaying() && m_playback.position() >= journal().end())
        m_playback.seekEnd();
}

void Transport::rewind() {
    m_playback.pause();
    m_playback.seek({});
    m_speed.reset();
}

void Transport::watch(Position from) {
    if (m_playback.isPlaying() && m_playback.isAtEnd() && !m_pausesOn.empty() &&
        m_playback.settle(journal(), m_input.run(), false))
        pauseOnIncidents(from);
}

void Transport::describe(Frame& frame) const {
    frame.incident = m_incident;
    frame.incidentCount = m_incidentCount;
    frame.isPlaying = m_playback.isPlaying();
    frame.isAtEnd = m_playback.isAtEnd();
    frame.speed = speed();
}

} // namespace tidemark
