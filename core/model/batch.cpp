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

void Batch::keepClockRising(Timestamp& clock, bool usesArrivalsAsTimes) {
    auto event = events.begin();
    const auto raiseUpTo = [&](Seq end) {
        for (; event < events.begin() + end; ++event) {
            event->arrival = clock = std::max(clock, event->arrival);
            if (usesArrivalsAsTimes || !isEvent(*event))
                event->time = event->arrival;
        }
    };
    for (Mark& mark : marks) {
        raiseUpTo(mark.after);
        mark.at = clock = std::max(clock, mark.at);
    }
    raiseUpTo(std::ssize(events));
}

void Batch::clear() {
    raw.clear();
    events.clear();
    cells.clear();
    reasons.clear();
    marks.clear();
}

PackedEvents::PackedEvents(const Batch& batch)
    : m_cells(batch.cells), m_columnCount(batch.columnCount), m_reasons(batch.reasons) {
    const Event* events = batch.events.data();
    m_times = {batch.size(), [=](std::size_t index) { return toMicros(events[index].time); }};
    m_arrivals = {batch.size(), [=](std::size_t index) { return toMicros(events[index].arrival); }};
    m_keys = {batch.size(), [=](std::size_t index) { return events[index].key; }};
    m_partitions = {batch.size(), [=](std::size_t index) { return events[index].partition; }};
    m_inputs = {batch.size(), [=](std::size_t index) { return events[index].input; }};
    m_kinds = {batch.size(), [=](std::size_t index) { return events[index].kind; }};
}

void PackedEvents::unpack(std::size_t first, std::span<Event> events) const {
    const auto fill = [&](const PackedColumn& column, auto store) {
        column.forEach(first, events.size(),
                       [&](std::size_t index, std::int64_t value) { store(events[index], value); });
    };
    fill(m_times, [](Event& event, std::int64_t value) { event.time = fromMicros(value); });
    fill(m_arrivals, [](Event& event, std::int64_t value) { event.arrival = fromMicros(value); });
    fill(m_keys, [](Event& event, std::int64_t value) { event.key = static_cast<KeyId>(value); });
    fill(m_partitions, [](Event& event, std::int64_t value) { event.partition = static_cast<PartitionId>(value); });
    fill(m_inputs, [](Event& event, std::int64_t value) { event.input = static_cast<InputId>(value); });
    fill(m_kinds, [](Event& event, std::int64_t value) { event.kind = static_cast<EventKind>(value); });
}

} // namespace tidemark
