#pragma once

#include "history/run.h"

namespace tidemark {

/// The playhead. It only chooses which moment of a run is shown, so it can never change a result.
class Playback {
public:
    Position position() const { return m_position; }
    bool isPlaying() const { return m_isPlaying; }
    /// The playhead stays at the newest record as the journal grows.
    bool isAtEnd() const { return m_isAtEnd; }

    void play() { m_isPlaying = true; }
    void playTo(Position stop);
    void pause();
    void setSkipsSilences(bool skips) { m_skipsSilences = skips; }
    /// A position beyond the journal waits for it to get there.
    void seek(Position position);
    void seekEnd() { m_isAtEnd = true; }

    /// Lets `played` of the run's time pass. A silence longer than `longSilence` is cut short.
    void advance(const Journal& journal, const Run& run, Duration played, Duration longSilence);
    /// Keeps the position inside the journal, and its clock between the arrivals on either side.
    /// False while the journal has yet to get there.
    bool settle(const Journal& journal, const Run& run, bool isComplete);

private:
    Position m_position;
    std::optional<Position> m_stop;
    bool m_isPlaying = false;
    bool m_isAtEnd = false;
    bool m_skipsSilences = true;
};

/// The nearest position to `wanted` that lies on the journal's path, with the same records taken.
Position onPath(const Journal& journal, Position wanted);

} // namespace tidemark
