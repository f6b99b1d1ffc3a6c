#pragma once

#include "formats/recording/recording_writer.h"
#include "history/journal_reader.h"
#include "model/scenario.h"

namespace tidemark {

/// Writes a journal to a recording, from its first retained record, and follows it as it grows.
class Recorder {
public:
    /// `scenarioText` is from `scenarioToRecord`.
    static Expected<Recorder> start(const std::string& path, const Scenario& scenario, std::string_view scenarioText,
                                    const Journal& journal);

    static Expected<void> checkIsNoInput(const std::string& path, const Scenario& scenario);

    /// Says where an earlier file of that name has gone. Empty if there was none.
    const std::string& notice() const { return m_writer.notice(); }

    /// Writes the next stretch. False if there was nothing new.
    Expected<bool> advance(const Journal& journal);
    /// Writes all that is new.
    Expected<void> catchUp(const Journal& journal);
    Expected<void> finish(const Journal& journal);

    void addScenario(std::string_view scenarioText) { m_writer.addScenario(scenarioText); }
    void addTrigger(Position position) { m_writer.addTrigger(position.seq - m_recordsBefore, position.clock); }

    /// The last record written. The journal must not forget any after it.
    Seq seq() const { return m_reader.seq(); }

private:
    Recorder(RecordingWriter writer, const Journal& journal);

    RecordingWriter m_writer;
    JournalReader m_reader;
    Seq m_recordsBefore;
    RawBatch m_batch;
    Timestamp m_clockWritten = kMinusInfinity;
};

} // namespace tidemark
