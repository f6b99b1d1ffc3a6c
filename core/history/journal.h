#pragma once

#include "history/field_columns.h"
#include "model/batch.h"
#include "model/names.h"
#include "model/shared_log.h"

#include <algorithm>
#include <array>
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
    Timestamp earliestArrival;
    Timestamp latestArrival;
    /// How many of its events are dated after their arrival.
    std::int64_t ahead = 0;

    bool overlaps(const TimeSpan& range) const { return earliest < range.end && latest >= range.start; }
};

/// The facts of a run in arrival order: records, marks, and how far the clock ran.
///
/// Records lie in chunks, which end at multiples of `kChunkSize`. A full chunk never changes, and has two parts: the
/// records' text, and the columns that one `DecodePlan` made of it. A copy shares both, and is safe to read on another
/// thread. A journal of the same records under another plan shares the text.
class Journal {
public:
    static constexpr Seq kChunkSize = 4096;
    static constexpr Seq kBlockSize = 256;

    /// The first record will be `recordsBefore` + 1.
    explicit Journal(Seq recordsBefore = 0);
    // These are defined once, since they are dear to compile.
    Journal(const Journal&);
    Journal(Journal&&) noexcept;
    Journal& operator=(const Journal&);
    Journal& operator=(Journal&&) noexcept;
    ~Journal();

    /// An empty journal for the retained records to be decoded into again. It remembers what came before them.
    Journal emptied() const;

    void addNames(const NewNames& names) { m_names.add(names); }
    /// `twin` is a journal of the same records, whose chunks are shared as far as they are equal.
    void append(const Batch& batch, const Journal* twin = nullptr);
    /// Adds a manual trigger, which may lie in the past.
    void insertTrigger(Position position);
    void forgetThrough(Seq seq);

    /// The first record that is retained, and the last.
    Seq firstSeq() const { return m_forgotten + 1; }
    Seq lastSeq() const { return m_tailFirst + std::ssize(m_tail) - 1; }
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

    Event event(Seq seq) const {
        const Chunk* chunk = chunkOf(seq);
        return chunk != nullptr ? (*chunk->events)[chunk->eventIndex(seq)] : m_tail.events[tailIndex(seq)];
    }
    std::span<const Cell> cells(Seq seq) const;
    RawRecord raw(Seq seq) const;
    /// Null unless the record is CSV.
    const std::shared_ptr<const CsvLayout>& layout(Seq seq) const;
    const std::string& reason(Seq seq) const;
    /// Fills `buffer` with the events from `first` on, as far as their chunk goes, and returns those. Their cells
    /// follow each other in memory.
    std::span<const Event> events(Seq first, std::span<Event> buffer) const;
    /// The columns that readers have built of the text. They last as long as the text does.
    FieldColumns& fieldColumns() const { return *m_fieldColumns; }
    /// The last record of the chunk that holds `seq`, once that is full.
    static Seq chunkEnd(Seq seq) { return ((seq - 1) / kChunkSize + 1) * kChunkSize; }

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

    /// Calls `visit(seq, event)` for about one in `stride` of the records from `first` to `last`. A sparse sample is
    /// taken in clumps of neighbours, which cost hardly more than single records. It does not shift as the range does.
    template <typename Visitor>
    void forEachSampled(Seq first, Seq last, Seq stride, Visitor visit) const {
        constexpr Seq kClump = 16;
        const Seq clump = stride > 2 * kClump || stride == 1 ? kClump : 1;
        std::array<Event, kClump> buffer;
        for (Seq start = (first - 1) / (stride * clump) * stride * clump + 1; start <= last; start += stride * clump) {
            const Seq end = std::min(start + clump, last + 1);
            if (Seq seq = std::max(start, first); seq < end) {
                for (const Event& event : events(seq, std::span(buffer).first(static_cast<std::size_t>(end - seq))))
                    visit(seq++, event);
            }
        }
    }

private:
    /// Only the first chunk of a journal may start later than its place, and a shared text may start before it.
    struct Chunk {
        Seq textFirst;
        Seq eventsFirst;
        Timestamp lastArrival;
        std::shared_ptr<const PackedRawBatch> text;
        std::shared_ptr<const PackedEvents> events;

        std::size_t textIndex(Seq seq) const { return static_cast<std::size_t>(seq - textFirst); }
        std::size_t eventIndex(Seq seq) const { return static_cast<std::size_t>(seq - eventsFirst); }
    };

    /// Null for a record in the tail, which is the chunk that is not full yet.
    const Chunk* chunkOf(Seq seq) const {
        ensure(contains(seq), "only retained records are read");
        return seq < m_tailFirst
                   ? &m_chunks[static_cast<std::size_t>((seq - 1) / kChunkSize - m_forgotten / kChunkSize)]
                   : nullptr;
    }
    std::size_t tailIndex(Seq seq) const { return static_cast<std::size_t>(seq - m_tailFirst); }
    void sealTail(const Journal* twin);
    Seq firstSeqOfBlock(std::int64_t block) const { return m_base + block * kBlockSize + 1; }
    void summarise(const Event& event, Seq seq);

    Seq m_base;
    Seq m_forgotten;
    std::vector<Chunk> m_chunks;
    Batch m_tail;
    Seq m_tailFirst;
    std::shared_ptr<FieldColumns> m_fieldColumns = std::make_shared<FieldColumns>();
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

} // namespace tidemark
