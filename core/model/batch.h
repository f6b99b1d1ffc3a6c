#pragma once

#include "model/event.h"
#include "model/raw_batch.h"

#include <span>
#include <string>
#include <vector>

namespace tidemark {

/// Raw records and what they decode to, index for index.
struct Batch {
    RawBatch raw;
    std::vector<Event> events;
    /// `columnCount` cells per event, laid out as `ValueColumns` says.
    std::vector<Cell> cells;
    std::size_t columnCount = 0;
    /// Why records were rejected; a rejected event's `key` indexes it.
    std::vector<std::string> reasons;
    std::vector<Mark> marks;

    std::size_t size() const { return events.size(); }
    bool empty() const { return events.empty() && marks.empty(); }
    std::span<const Cell> cellsOf(std::size_t index) const { return {cells.data() + index * columnCount, columnCount}; }
    const std::string& reasonOf(std::size_t index) const { return reasons[events[index].key]; }

    /// Appends records [from, to) of `other`, without its marks.
    void append(const Batch& other, std::size_t from, std::size_t to);
    /// Lets no arrival or mark come before `clock` or the one before it, and runs `clock` on to the last.
    void keepClockRising(Timestamp& clock, bool usesArrivalsAsTimes);
    /// Keeps the buffers for reuse.
    void clear();
};

/// What the records of a complete `Batch` decoded to, in narrow columns.
class PackedEvents {
public:
    explicit PackedEvents(const Batch& batch);

    Event operator[](std::size_t index) const {
        return {.time = fromMicros(m_times.at(index)),
                .arrival = fromMicros(m_arrivals.at(index)),
                .key = m_keys.at<KeyId>(index),
                .partition = m_partitions.at<PartitionId>(index),
                .input = m_inputs.at<InputId>(index),
                .kind = m_kinds.at<EventKind>(index)};
    }
    Timestamp arrivalOf(std::size_t index) const { return fromMicros(m_arrivals.at(index)); }
    /// Many events, from `first` on.
    void unpack(std::size_t first, std::span<Event> events) const;
    std::span<const Cell> cellsOf(std::size_t index) const {
        return {m_cells.data() + index * m_columnCount, m_columnCount};
    }
    const std::string& reasonOf(std::size_t index) const { return m_reasons[m_keys.at<std::size_t>(index)]; }
    bool operator==(const PackedEvents&) const = default;

private:
    PackedColumn m_times;
    PackedColumn m_arrivals;
    PackedColumn m_keys;
    PackedColumn m_partitions;
    PackedColumn m_inputs;
    PackedColumn m_kinds;
    std::vector<Cell> m_cells;
    std::size_t m_columnCount;
    std::vector<std::string> m_reasons;
};

} // namespace tidemark
