#pragma once

#include "formats/recording/recording_reader.h"
#include "sources/source.h"

#include <fstream>

namespace tidemark {

/// Replays some or all of the inputs of a recording, with their arrival times and marks.
class RecordingSource final : public Source {
public:
    /// The names of the wanted inputs, and the ids that their records get.
    using Inputs = std::vector<std::pair<std::string, InputId>>;

    static Expected<std::unique_ptr<Source>> open(const std::string& path, const Inputs& inputs);
    RecordingSource(std::string path, Inputs inputs);

    Expected<ReadState> read(RawBatch& batch) override;
    std::optional<double> progress() const override;
    std::vector<std::string> takeWarnings() override { return std::exchange(m_warnings, {}); }

private:
    Expected<ReadState> survey();
    Expected<ReadState> replay(RawBatch& batch);
    /// `tail` is what follows the last whole frame.
    Expected<ReadState> endBefore(std::string_view tail);

    std::string m_path;
    Inputs m_inputs;
    std::ifstream m_file;
    RecordingSurvey m_survey{m_file};
    std::optional<RecordingReader> m_reader;
    /// Its writer marks its end, and that mark has not come yet.
    bool m_awaitsEnd = false;
    /// Kept for the next read, so that the records before it are not lost.
    std::optional<Error> m_error;
    std::vector<std::string> m_warnings;
};

} // namespace tidemark
