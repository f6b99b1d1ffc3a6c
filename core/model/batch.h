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
    /// Keeps the buffers for reuse.
    void clear();
};

} // namespace tidemark
