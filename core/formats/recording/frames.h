#pragma once

#include "model/error.h"

#include <iosfwd>

namespace tidemark {

/// A recording is this line, then frames. docs/recordings.md has the layout.
constexpr std::string_view kRecordingMagic = "TIDEMARK-RECORDING ";
constexpr int kRecordingVersion = 3;

/// In a layout, where earlier versions have 0 or 1 for the decimal mark of the whole file.
constexpr std::uint64_t kHabitsByColumn = 2;

enum class FrameKind : char { Scenario = 'S', Layout = 'L', Record = 'R', Mark = 'M', Trigger = 'T' };

void appendFrame(std::string& bytes, FrameKind kind, std::string_view payload);

/// Reads the frames of a recording, as far as they are whole.
class FrameReader {
public:
    explicit FrameReader(std::istream& in) : m_in(in) {}

    /// False at the end. A frame that the end cuts short is no error: `isCutShort` tells.
    Expected<bool> next();

    FrameKind kind() const { return static_cast<FrameKind>(m_frame.front()); }
    std::string_view payload() const { return std::string_view(m_frame).substr(1); }
    /// From version 2 on, a reader passes over the kinds of frame and mark that it does not know.
    bool maySkipUnknown() const { return m_version >= 2; }

    bool isCutShort() const { return m_isCutShort; }
    std::int64_t bytesRead() const { return m_bytesRead; }
    /// The error for a frame that makes no sense.
    tl::unexpected<Error> damage() const;

private:
    Expected<void> readMagic();
    bool readExactly(char* into, std::size_t count);

    std::istream& m_in;
    std::string m_frame;
    std::int64_t m_bytesRead = 0;
    std::int64_t m_frameStart = 0;
    int m_version = 0;
    bool m_isCutShort = false;
};

} // namespace tidemark
