#pragma once

#include "model/time.h"

#include <bit>
#include <cstdint>
#include <string>

namespace tidemark {

/// A record's place in the run: 1, 2, 3 … over all inputs.
using Seq = std::int64_t;
using InputId = std::uint16_t;
/// Indexes into `Names`.
using KeyId = std::uint32_t;
using PartitionId = std::uint32_t;
using TextId = std::uint32_t;

constexpr PartitionId kNoPartition = ~PartitionId{0};

enum class EventKind : std::uint8_t { Data, Filtered, Control, Rejected, Tombstone };

/// A decoded record. Its values are `Cell`s kept beside it.
struct Event {
    /// Equal to `arrival` in processing time, and for control and rejected records.
    Timestamp time;
    Timestamp arrival;
    /// For a rejected record, the index of its reason in its batch.
    KeyId key = 0;
    PartitionId partition = 0;
    InputId input = 0;
    EventKind kind = EventKind::Data;
};

/// The record has an event time of its own.
inline bool isEvent(const Event& event) {
    return event.kind == EventKind::Data || event.kind == EventKind::Filtered;
}

inline bool isAheadOfArrival(const Event& event) {
    return isEvent(event) && event.time > event.arrival;
}

/// A field's value in eight bytes: missing, a finite number, or interned text.
class Cell {
public:
    constexpr Cell() = default;
    /// A number that is not finite is missing.
    static constexpr Cell ofNumber(double number) {
        const Cell cell(std::bit_cast<std::uint64_t>(number + 0.0)); // −0 becomes 0, so equal numbers have equal bits
        return cell.isNumber() ? cell : Cell();
    }
    static constexpr Cell ofText(TextId text) { return Cell(kTextTag | text); }
    /// The explicit-watermark column holds times instead; minus infinity stands for none.
    static constexpr Cell ofTime(Timestamp time) { return Cell(static_cast<std::uint64_t>(toMicros(time))); }

    constexpr bool isMissing() const { return m_bits == kMissing; }
    constexpr bool isNumber() const { return (m_bits & kExponent) != kExponent; }
    constexpr bool isText() const { return !isNumber() && !isMissing(); }
    constexpr double number() const { return std::bit_cast<double>(m_bits); }
    constexpr TextId text() const { return static_cast<TextId>(m_bits); }
    constexpr Timestamp time() const { return fromMicros(static_cast<std::int64_t>(m_bits)); }
    constexpr std::uint64_t bits() const { return m_bits; }
    bool operator==(const Cell&) const = default;

private:
    // Everything but a number hides in the bit patterns of NaN.
    static constexpr std::uint64_t kExponent = 0x7ff0'0000'0000'0000;
    static constexpr std::uint64_t kMissing = 0x7ff8'0000'0000'0000;
    static constexpr std::uint64_t kTextTag = 0x7ff9'0000'0000'0000;

    explicit constexpr Cell(std::uint64_t bits) : m_bits(bits) {}

    std::uint64_t m_bits = kMissing;
};

/// Recordings hold these numbers, so a new kind goes last.
enum class MarkKind : std::uint8_t {
    InputEnded,
    ManualTrigger,
    PartitionAnnounced,
    ClockRan,
    /// A live input has lost its connection, or has it again.
    InputDown,
    InputUp,
    /// Tidemark has not taken in all that a live input has for it, or has done so again.
    InputBehind,
    InputCaughtUp,
    /// The same for one of a broker's partitions. A note says why, if it cannot be read at all.
    PartitionBehind,
    PartitionCaughtUp,
    /// The broker no longer has the partition.
    PartitionGone
};

/// A fact of the journal that is not a record.
struct Mark {
    /// How many records come before it: in its batch while it is in one, in the run once it is in a journal.
    Seq after = 0;
    /// The clock runs to here first. Minus infinity means straight after the previous record.
    Timestamp at = kMinusInfinity;
    MarkKind kind = MarkKind::ClockRan;
    InputId input = 0;
    PartitionId partition = 0;
    std::string note;

    bool isOfPartition() const { return kind == MarkKind::PartitionAnnounced || kind >= MarkKind::PartitionBehind; }

    bool operator==(const Mark&) const = default;
};

} // namespace tidemark
