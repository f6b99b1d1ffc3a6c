#pragma once

#include "formats/recording/frames.h"
#include "model/raw_batch.h"

#include <deque>

namespace tidemark {

/// A first pass over a recording, for what may have been written after the records that it concerns.
class RecordingSurvey {
public:
    explicit RecordingSurvey(std::istream& in) : m_frames(in) {}

    /// Reads a millisecond's worth. False once done; damage after the first scenario is left for the second pass.
    Expected<bool> advance();

    /// The last one, as JSON.
    const std::string& scenario() const { return m_scenario; }
    /// In order.
    const std::vector<Mark>& triggers() const { return m_triggers; }
    std::int64_t bytesRead() const { return m_frames.bytesRead(); }

private:
    FrameReader m_frames;
    std::string m_scenario;
    std::vector<Mark> m_triggers;
};

/// Reads a recording's records and marks in their order.
class RecordingReader {
public:
    /// `inputs` gives each recorded input its id in this run, or none to leave it out.
    RecordingReader(std::istream& in, std::vector<std::optional<InputId>> inputs, const std::vector<Mark>& triggers);

    /// Reads one frame into `batch`. False at the end.
    Expected<bool> read(RawBatch& batch);

    const FrameReader& frames() const { return m_frames; }

private:
    /// These return false if the frame makes no sense.
    bool readRecord(Unpacker& payload, std::size_t input, RawBatch& batch);
    bool readMark(Unpacker& payload, std::size_t input, RawBatch& batch);
    void readLayout(Unpacker& payload, std::size_t input);
    void addTriggersBefore(Timestamp time, RawBatch& batch);

    FrameReader m_frames;
    std::vector<std::optional<InputId>> m_inputs;
    std::vector<std::shared_ptr<const CsvLayout>> m_layouts;
    std::deque<Mark> m_triggers;
    Seq m_records = 0;
};

} // namespace tidemark
