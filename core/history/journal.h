#pragma once

#include "model/batch.h"
#include "model/names.h"
#include "model/shared_log.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

namespace tidemark {

/// A point in a run: so many records taken, and the clock run this far.
struct Position {
    Seq seq = 0;
    Timestamp clock = kMinusInfinity;

    auto operator<=>(const Position&) const = default;
};

/// The extremes of event time among `Journal::kBlockSize` consecutive records, for finding events without reading all.
struct EventBlock {
    Timestamp earliest = kPlusInfinity;
    Timestamp latest = kMinusInfinity;
    Seq earliestSeq = 0;
    Seq latestSeq = 0;

    bool overlaps(const TimeSpan& range) const { return earliest < range.end && latest >= range.start; }
};

/// The facts of a run in arrival order: records, marks, and how far the clock ran.
/// A copy shares all full chunks, and is safe to read on another thread.
class Journal {
public:
    static constexpr Seq kChunkSize = 4096;
    static constexpr Seq kBlockSize = 256;

    /// A record's batch, and its index there.
    struct Place {
        const Batch& batch;
        std::size_t index;
    };

    /// The first record will be `recordsBefore` + 1.
    explicit Journal(Seq recordsBefore = 0)
        : m_base(recordsBefore), m_chunkBase(recordsBefore), m_forgotten(recordsBefore) {}

    /// An empty journal for the retained records to be decoded into again. It remembers what came before them.
    Journal emptied() const;

    void addNames(const NewNames& names) { m_names.add(names); }
    void append(const Batch& batch);
    /// Adds a manual trigger, which may lie in the past.
    void insertTrigger(Position position);
    void forgetThrough(Seq seq);

    /// The first record that is retained, and the last.
    Seq firstSeq() const { return m_forgotten + 1; }
    Seq lastSeq() const { return m_chunkBase + std::ssize(m_chunks) * kChunkSize + std::ssize(m_tail); }
    bool contains(Seq seq) const { return seq >= firstSeq() && seq <= lastSeq(); }
    bool empty() const { return lastSeq() < firstSeq(); }
    Position end() const { return {lastSeq(), m_clock}; }
    /// Just after the record has been taken.
    Position after(Seq seq) const { return {seq, contains(seq) ? event(seq).arrival : kMinusInfinity}; }
    /// After every record that has arrived by `clock`.
    Position at(Timestamp clock) const;
    /// The arrival of the run's first record, even if that is forgotten.
    std::optional<Timestamp> firstArrival() const { return m_firstArrival; }

    /// No forgotten event has a later event time.
    Timestamp latestForgotten() const { return m_latestForgotten; }

    Place place(Seq seq) const {
        const auto offset = static_cast<std::size_t>(seq - 1 - m_chunkBase);
        const std::size_t chunk = offset / kChunkSize;
        return {chunk < m_chunks.size() ? *m_chunks[chunk] : m_tail, offset % kChunkSize};
    }
    const Event& event(Seq seq) const {
        const Place found = place(seq);
        return found.batch.events[found.index];
    }
    RawRecord raw(Seq seq) const;
    const std::string& reason(Seq seq) const;
    /// In order; `ClockRan` is not among them.
    const std::vector<Mark>& marks() const { return m_marks; }
    const Names& names() const { return m_names; }

    /// Calls `visit(block, first, last)` for the retained records up to `through`, a block at a time.
    template <typename Visitor>
    void forEachBlock(Seq through, Visitor visit) const {
        for (std::int64_t block = (m_forgotten - m_base) / kBlockSize; firstSeqOfBlock(block) <= through; ++block)
            visit(m_blocks[block], std::max(firstSeq(), firstSeqOfBlock(block)),
                  std::min(through, firstSeqOfBlock(block + 1) - 1));
    }

private:
    Seq firstSeqOfBlock(std::int64_t block) const { return m_base + block * kBlockSize + 1; }
    void summarise(const Event& event, Seq seq);

    Seq m_base;
    /// The records before the first chunk.
    Seq m_chunkBase;
    Seq m_forgotten;
    std::vector<std::shared_ptr<const Batch>> m_chunks;
    Batch m_tail;
    SharedLog<EventBlock> m_blocks;
    std::vector<Mark> m_marks;
    Names m_names;
    Timestamp m_clock = kMinusInfinity;
    Timestamp m_latestForgotten = kMinusInfinity;
    std::optional<Timestamp> m_firstArrival;
};

/// Whether the mark takes effect by `position`.
inline bool isReached(const Mark& mark, Position position) {
    return Position{mark.after, mark.at} <= position;
}

/// The record has an event time of its own.
inline bool isEvent(const Event& event) {
    return event.kind == EventKind::Data || event.kind == EventKind::Filtered;
}

} // namespace tidemark
