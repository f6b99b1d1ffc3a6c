#include "model/batch.h"

namespace tidemark {

void Batch::append(const Batch& other, std::size_t from, std::size_t to) {
    raw.append(other.raw, from, to);
    columnCount = other.columnCount;
    cells.insert(cells.end(), other.cells.data() + from * columnCount, other.cells.data() + to * columnCount);
    for (std::size_t index = from; index < to; ++index) {
        events.push_back(other.events[index]);
        if (events.back().kind == EventKind::Rejected) {
            events.back().key = static_cast<KeyId>(reasons.size());
            reasons.push_back(other.reasonOf(index));
        }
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
