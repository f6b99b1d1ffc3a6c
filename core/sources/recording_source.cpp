#include "sources/recording_source.h"

#include "formats/recording/recorded_scenario.h"
#include "sources/batch_size.h"

#include <fmt/format.h>

namespace tidemark {

Expected<std::unique_ptr<Source>> RecordingSource::open(const std::string& path, const Inputs& inputs) {
    auto source = std::make_unique<RecordingSource>(path, inputs);
    if (!source->m_file)
        return failure("cannot open {}: {}", path, systemError());
    return source;
}

RecordingSource::RecordingSource(std::string path, Inputs inputs)
    : m_path(std::move(path)), m_inputs(std::move(inputs)), m_file(m_path, std::ios::binary) {}

Expected<ReadState> RecordingSource::read(RawBatch& batch) {
    if (m_error)
        return tl::unexpected(*m_error);
    Expected<ReadState> state = m_reader ? replay(batch) : survey();
    if (state)
        return state;
    m_error = Error{fmt::format("cannot read {}: {}", m_path, state.error().message)};
    return ReadState::More;
}

Expected<ReadState> RecordingSource::survey() {
    if (const Expected<bool> more = m_survey.advance(); more != false)
        return more.map([](bool) { return ReadState::More; });
    const Expected<std::vector<std::string>> names = recordedInputNames(m_survey.scenario());
    if (!names)
        return tl::unexpected(names.error());
    std::vector<std::optional<InputId>> ids(names->size());
    for (const auto& [name, id] : m_inputs) {
        const auto found = std::ranges::find(*names, name);
        if (found == names->end())
            return failure("it has no input \"{}\": set name to {}", name, fmt::join(*names, " or "));
        ids[static_cast<std::size_t>(found - names->begin())] = id;
    }
    m_file.clear();
    m_file.seekg(0);
    m_reader.emplace(m_file, std::move(ids), m_survey.triggers());
    return ReadState::More;
}

Expected<ReadState> RecordingSource::replay(RawBatch& batch) {
    constexpr int kMostFrames = 8192;
    for (int frames = 0; frames < kMostFrames && !isFull(batch); ++frames) {
        // What was appended since the survey may lack its triggers.
        const bool isSurveyed = m_reader->frames().bytesRead() <= m_survey.bytesRead();
        const Expected<bool> more = isSurveyed ? m_reader->read(batch) : false;
        if (more == true)
            continue;
        if (m_reader->frames().isCutShort())
            m_warnings.push_back(m_path + " was cut short while it was written; every whole record was read");
        return more.map([](bool) { return ReadState::Ended; });
    }
    return ReadState::More;
}

std::optional<double> RecordingSource::progress() const {
    if (!m_reader)
        return 0;
    return std::min(1.0,
                    static_cast<double>(m_reader->frames().bytesRead()) / static_cast<double>(m_survey.bytesRead()));
}

} // namespace tidemark
