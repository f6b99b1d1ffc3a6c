#include "model/batch.h"

#include <utility>

namespace tidemark {

void Batch::append(const Batch& other, std::size_t from, std::size_t to) {
    raw.append(other.raw, from, to);
    columnCount = other.columnCount;
    cells.insert(cells.end(), other.cells.data() + from * columnCount, other.cells.data() + to * columnCount);
    events.insert(events.end(), other.events.data() + from, other.events.data() + to);
    for (Event& event : std::span(events).last(other.reasons.empty() ? 0 : to - from)) {
        if (event.kind == EventKind::Rejected)
            reasons.push_back(other.reasons[std::exchange(event.key, static_cast<KeyId>(reasons.size()))]);
    }
}

void Batch::clear() {
    raw.clear();
    events.clear();
    cells.clear();
    reasons.clear();
    marks.clear();
}

} // namespace tidemark
