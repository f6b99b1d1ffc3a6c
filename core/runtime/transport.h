#pragma once

#include "runtime/playback.h"
#include "runtime/session_input.h"

#include <set>

namespace tidemark {

/// The controls of a session's playhead: playing, stepping, seeking, and stopping at incidents.
class Transport {
public:
    /// Both arguments must outlive it.
    Transport(const SessionInput& input, Notices& notices) : m_input(input), m_notices(notices) {}

    void setPlaying(bool playing);
    /// Plays, and pauses at `stop`. It goes straight to one that lies behind the playhead.
    void playTo(Position stop) { m_playback.playTo(stop); }
    /// Without a speed, one is chosen that suits the windows.
    void setSpeed(std::optional<double> speed) { m_speed = speed; }
    void setSkipsSilences(bool skips) { m_playback.setSkipsSilences(skips); }
    void step(Seq records);
    void seek(Position position) { m_playback.seek(position); }
    void seekRecord(Seq seq) { m_playback.seek({seq}); }
    /// From 0 to 1, over the retained records.
    void seekShare(double share);
    void seekArrival(Timestamp time);
    void seekEnd();
    /// Pauses at the next or previous incident, or says that there is none.
    void seekIncident(IncidentKind kind, bool isForward);
    void setPausesOn(IncidentKind kind, bool pauses);
    /// Pauses at the beginning, at the speed that suits the windows.
    void rewind();

    void passTime(Duration realTime);
    /// A playhead that follows the newest record stops at an incident that has come since `from`.
    void watch(Position from);
    /// Keeps the playhead inside the journal. False while the journal has yet to get there.
    bool settle() { return m_playback.settle(m_input.journal(), m_input.run(), m_input.isComplete()); }

    const Playback& playhead() const { return m_playback; }
    /// The playhead moves as time passes.
    bool isAnimated() const { return m_input.isOpen() && m_playback.isPlaying() && !m_playback.isAtEnd(); }
    std::int64_t incidentCount() const { return m_incidentCount; }
    /// Fills in what a frame says of the playhead.
    void describe(Frame& frame) const;

private:
    const Journal& journal() const { return m_input.journal(); }
    double speed() const;
    void stopAt(const Incident& incident);
    void pauseOnIncidents(Position from);

    const SessionInput& m_input;
    Notices& m_notices;
    Playback m_playback;
    std::optional<double> m_speed;
    std::set<IncidentKind> m_pausesOn;
    Incident m_incident;
    std::int64_t m_incidentCount = 0;
};

} // namespace tidemark
