#include "formats/records/input_decoder.h"
#include "model/parallel.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

namespace tidemark {

/// Only the usual settings are read ahead. Values that are texts get their ids in order, which rules them out.
bool InputDecoder::canReadAhead() const {
    return !m_job && m_unseen.empty() && !m_slots.payload && !m_slots.watermark && !m_slots.brokerTime &&
           !m_slots.delay && m_slots.time && !m_plan.clockSkipsFiltered && m_times.isOrderFree() &&
           m_hasShownGuess[0] && (!m_slots.arrival || (m_arrivals.isOrderFree() && m_hasShownGuess[1])) &&
           std::ranges::all_of(m_plan.columns.values, &ValueColumn::numbersOnly);
}

std::span<const ReadAhead> InputDecoder::readAhead(Batch& batch) {
    constexpr std::size_t kPartSize = 128;
    constexpr std::size_t kFewestParts = 8;
    constexpr std::size_t kMostHelpers = 8;
    const std::size_t count = batch.raw.size();
    const std::size_t helpers = std::min<std::size_t>(std::thread::hardware_concurrency(), kMostHelpers);
    if (count < kFewestParts * kPartSize || helpers < 2 || !canReadAhead())
        return {};
    while (m_helpers.size() < helpers)
        m_helpers.push_back(std::make_unique<InputDecoder>(m_plan, m_id, m_partition, m_names, m_warnings));
    m_ahead.resize(std::max(m_ahead.size(), count));
    std::atomic<std::size_t> next = 0;
    forEachInParallel(helpers, [&](std::size_t number) {
        InputDecoder& helper = *m_helpers[number];
        helper.m_times = m_times;
        helper.m_arrivals = m_arrivals;
        for (std::size_t first = 0; (first = next.fetch_add(kPartSize)) < count;) {
            for (std::size_t index = first; index < std::min(first + kPartSize, count); ++index)
                m_ahead[index].isOrdinary = helper.readAlone(batch, index, m_ahead[index]);
        }
    });
    return {m_ahead.data(), count};
}

bool InputDecoder::readAlone(Batch& batch, std::size_t index, ReadAhead& ahead) {
    const RawRecord record = batch.raw[index];
    const bool hasBrokerPartition = m_slots.partition && record.envelope.topic && m_input.fields.usesBrokerPartitions();
    if (record.input != m_id || record.envelope.isTombstone || hasBrokerPartition ||
        !m_reader.read(record, batch.raw.layout(index)))
        return false;

    const auto timeIn = [&](TimeReader& times, std::size_t slot) {
        const FieldValue& value = m_values[slot];
        return times.read(value.kind == FieldKind::Number ? withText(slot) : value, record.dateOrder);
    };
    ahead.time = timeIn(m_times, *m_slots.time);
    ahead.arrival = m_slots.arrival ? timeIn(m_arrivals, *m_slots.arrival) : record.received;
    if (!isFinite(ahead.time) || (m_slots.arrival && !isFinite(ahead.arrival)))
        return false;
    if (m_slots.partition)
        ahead.partition = keyPartOf(m_values[*m_slots.partition]);
    Event& event = batch.events[index];
    if (m_plan.filter && !passesFilter(*m_plan.filter)) {
        event.kind = EventKind::Filtered;
        return true;
    }
    packKey(ahead.key);
    for (std::size_t column = 0; column < m_slots.values.size(); ++column) {
        const FieldValue& value = m_values[m_slots.values[column]];
        const std::optional<double> number =
            value.isJsonNumber() && std::isfinite(value.number) ? value.number : value.toNumber();
        if (!number && !value.isNull())
            return false;
        batch.cells[index * batch.columnCount + column] = number ? Cell::ofNumber(*number) : Cell();
    }
    ahead.keyHash = NameInterner::hashOf(ahead.key);
    return true;
}

bool InputDecoder::finish(const ReadAhead& ahead, Event& event) {
    const bool needsWarning = m_slots.arrival && ahead.arrival < m_clock && !m_input.source.mergesPartitions &&
                              !m_warned.contains({Concern::Arrival, *m_slots.arrival});
    if (!ahead.isOrdinary || needsWarning)
        return false;
    event.partition = m_slots.partition ? m_names.partition(m_id, m_input.name, ahead.partition) : m_partition;
    if (event.partition == kNoPartition)
        return false;
    event.input = m_id;
    event.arrival = advanceClock(ahead.arrival, ahead.time);
    event.time = m_plan.time == TimeDomain::Event ? ahead.time : event.arrival;
    if (event.kind == EventKind::Data)
        event.key = m_names.key(ahead.key, ahead.keyHash);
    return true;
}

} // namespace tidemark
