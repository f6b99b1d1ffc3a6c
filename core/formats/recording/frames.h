#pragma once

#include "model/error.h"

#include <array>
#include <iosfwd>

namespace tidemark {

/// A recording is this line, then frames. docs/recordings.md has the layout.
constexpr std::string_view kRecordingMagic = "TIDEMARK-RECORDING ";
constexpr int kRecordingVersion = 3;
constexpr std::size_t kFrameHeadBytes = 8;

/// In a layout, where earlier versions have 0 or 1 for the decimal mark of the whole file.
constexpr std::uint64_t kHabitsByColumn = 2;

enum class FrameKind : char { Scenario = 'S', Layout = 'L', Record = 'R', Mark = 'M', Trigger = 'T', Edge = 'E' };

void appendFrame(std::string& bytes, FrameKind kind, std::string_view payload);
/// The length and the checksum that start a frame.
std::array<std::uint32_t, 2> frameHeadOf(std::string_view bytes);

/// Reads the frames of a recording, as far as they are whole.
class FrameReader {
public:
    explicit FrameReader(std::istream& in) : m_in(in) {}

    /// False at the end. A frame that the end cuts short is no error: `tail` has it.
    Expected<bool> next();

    FrameKind kind() const { return static_cast<FrameKind>(m_frame[kFrameHeadBytes]); }
    std::string_view payload() const { return std::string_view(m_frame).substr(kFrameHeadBytes + 1); }
    /// From version 2 on, a reader passes over the kinds of frame and mark that it does not know.
    bool maySkipUnknown() const { return m_version >= 2; }

    /// At the end: all that follows the last whole frame, which is nothing unless a frame was cut short.
    std::string_view tail() const { return m_frame; }
    std::int64_t bytesRead() const { return m_bytesRead; }
    /// The error for a frame that makes no sense.
    tl::unexpected<Error> damage() const;

private:
    Expected<void> readMagic();
    bool readUpTo(std::size_t size);

    std::istream& m_in;
    std::string m_frame;
    std::int64_t m_bytesRead = 0;
    std::int64_t m_frameStart = 0;
    int m_version = 0;
};

} // namespace tidemark
