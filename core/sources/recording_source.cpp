#include "sources/recording_source.h"

#include "formats/recording/recorded_scenario.h"
#include "model/text.h"
#include "sources/batch_size.h"

#include <fmt/ranges.h>
#include <zlib.h>

namespace tidemark {
namespace {

/// A frame that runs past the end of the file was cut, unless its length is damaged. In that case its checksum fits
/// fewer bytes, or the file ends in another frame that is whole.
bool hasWrongLength(std::string_view tail) {
    constexpr std::size_t kLongestLastFrame = 4096;
    if (tail.size() <= kFrameHeadBytes)
        return false;
    const auto* bytes = reinterpret_cast<const Bytef*>(tail.data());
    const std::uint32_t wanted = frameHeadOf(tail)[1];
    uLong sum = 0;
    for (std::size_t at = kFrameHeadBytes; at < tail.size(); ++at) {
        sum = crc32_z(sum, bytes + at, 1);
        const std::size_t left = tail.size() - at;
        const auto [length, checksum] = frameHeadOf(tail.substr(at - kFrameHeadBytes));
        if (sum == wanted || (length == left && left <= kLongestLastFrame && crc32_z(0, bytes + at, left) == checksum))
            return true;
    }
    return false;
}

} // namespace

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
        const FrameReader& reached = m_reader->frames();
        if (!more)
            return tl::unexpected(more.error());
        if (!*more)
            return endBefore(isSurveyed ? reached.tail() : "");
        if (reached.kind() == FrameKind::Edge)
            m_awaitsEnd = reached.payload().starts_with('<');
    }
    return ReadState::More;
}

Expected<ReadState> RecordingSource::endBefore(std::string_view tail) {
    const FrameReader& frames = m_reader->frames();
    if (hasWrongLength(tail))
        return frames.damage();
    if (m_awaitsEnd || !tail.empty())
        m_warnings.push_back(
            fmt::format("{} is cut short at byte {}: the run that wrote it was killed or is still going, or the file "
                        "has lost its end. The records before that byte were read",
                        m_path, formatCount(frames.bytesRead() - std::ssize(tail))));
    return ReadState::Ended;
}

std::optional<double> RecordingSource::progress() const {
    if (!m_reader)
        return 0;
    return std::min(1.0,
                    static_cast<double>(m_reader->frames().bytesRead()) / static_cast<double>(m_survey.bytesRead()));
}

} // namespace tidemark
