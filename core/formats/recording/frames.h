#pragma once

#include "model/error.h"

#include <array>
#include <iosfwd>

namespace tidemark {

// A recording is the line `TIDEMARK-RECORDING 3`, and then frames, which are only ever appended. A frame is its length
// and its CRC-32, each four bytes, lowest first. Then come that many bytes: a letter and its content. Numbers are
// LEB128, signed ones in zigzag form, and times are microseconds. A text is its length plus one and its bytes, or 0 for
// none.
//
// S  The scenario, as JSON. Inputs are numbered by their place in it.
// L  Input. Then, if its records from here on are CSV: the separator, 2, and for each column its name, its decimal
//    mark or else 0 or `?`, and 1 if `NA` is text.
// R  Input, line, arrival, date order, text. Then, if it has any: fault, topic, key, partition and timestamp. Then
//    offset, headers, file, and 1 for a tombstone. Then what surrounds it.
// M  A mark: input, kind, time, partition name, and perhaps a reason. The kinds are: 0 the input ended, 2 a partition
//    was announced, 3 the clock ran, 4 and 5 the input went down or came up, 6 and 7 reading fell behind or caught up,
//    8 and 9 the same for one partition, 10 the partition is gone.
// T  A manual trigger: after how many records, and when.
// E  `<` in the first frame, and `>` in the last. A recording with the first and not the last was cut short.
//
// A reader skips a frame or a mark of a kind that it does not know, and bytes that it does not expect at the end of a
// frame. Version 1 has only the kinds of mark up to 3. In versions 1 and 2, a layout has 1 for decimal commas or else
// 0, and then only the names.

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
