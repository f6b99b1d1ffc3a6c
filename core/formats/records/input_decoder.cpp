#include "formats/records/input_decoder.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

/// From here on, a double cannot tell neighbouring integers apart.
constexpr double kFirstInexactInteger = 9'007'199'254'740'992.0;

bool isIntegerText(std::string_view text) {
    return text.find_first_not_of("0123456789", text.starts_with('-') ? 1 : 0) == std::string_view::npos;
}

/// Such as `007` or `+4930123`: as a number, it would lose what tells it from others.
bool isCode(std::string_view text) {
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    return text.size() > 1 && (text.front() == '0' || text.front() == '+') && isIntegerText(text.substr(1));
}

} // namespace

InputDecoder::Slots::Slots(const DecodePlan& plan, const FieldSettings& fields) {
    const auto addIfNamed = [this](const std::string& name, bool needsText) {
        return name.empty() ? std::nullopt : std::optional(add(name, needsText));
    };
    time = addIfNamed(fields.timeField, false);
    arrival = addIfNamed(fields.arrivalField, false);
    partition = addIfNamed(fields.partitionField, true);
    watermark = addIfNamed(plan.columns.watermarkField, false);
    if (fields.timeField == kBrokerTimeField || fields.arrivalField == kBrokerTimeField)
        brokerTime = add(std::string(kBrokerTimeField), false);
    payload = addIfNamed(plan.payloadField, true);
    for (const std::string& name : plan.groupBy)
        keys.push_back(add(name, true));
    for (const ValueColumn& column : plan.columns.values)
        values.push_back(add(column.field, false));
    if (plan.filter) {
        for (const std::string& name : plan.filter->variables())
            filter.push_back(add(name, false));
        if (std::ranges::count(plan.filter->variables(), kDelayField) > 0)
            delay = add(std::string(kDelayField), false);
    }
}

std::size_t InputDecoder::Slots::add(const std::string& name, bool needsText) {
    const auto slot = static_cast<std::size_t>(std::ranges::find(wanted, name, &WantedField::name) - wanted.begin());
    if (slot == wanted.size())
        wanted.push_back({name, false});
    wanted[slot].needsText = wanted[slot].needsText || needsText;
    return slot;
}

InputDecoder::InputDecoder(const DecodePlan& plan, InputId id, PartitionId firstPartition, NameInterner& names,
                           std::vector<std::string>& warnings)
    : m_plan(plan), m_input(plan.inputs[id]), m_id(id),
      m_partition(m_input.fields.partitionField.empty() ? firstPartition : kNoPartition), m_names(names),
      m_warnings(warnings), m_slots(plan, m_input.fields), m_reader(m_input.name, m_slots.wanted),
      m_values(m_reader.wanted()), m_payloads(plan.payloadCodec), m_times(TimeReader::forEventTime(m_input.fields)),
      m_arrivals(TimeReader::forArrival(m_input.fields)) {
    for (std::size_t slot = 0; slot < m_values.size(); ++slot) {
        if (slot != m_slots.arrival && slot != m_slots.delay)
            m_unseen.push_back(slot);
    }
    if (m_slots.partition && firstPartition != kNoPartition) {
        for (const std::string& value : m_input.fields.partitions)
            names.bindPartition(id, value, firstPartition++);
    }
    if (m_input.source.job)
        prepareForJob();
}

void InputDecoder::survey(const RawBatch& batch, std::size_t index) {
    if (isSettled() || (m_job && hasOwnArrival(batch[index])) || !m_reader.read(batch, index))
        return;
    for (const auto& [slot, times] : {std::pair(m_slots.time, &m_times), std::pair(m_slots.arrival, &m_arrivals)}) {
        if (slot && !times->isSettled())
            times->survey(withText(*slot));
    }
}

void InputDecoder::decode(const RawRecord& record, Batch& batch, std::size_t index) {
    Event& event = batch.events[index];
    event.input = m_id;
    event.partition = m_partition;
    if (m_slots.watermark)
        batch.cells[(index + 1) * batch.columnCount - 1] = Cell::ofTime(kMinusInfinity);
    const std::shared_ptr<const CsvLayout>& layout = batch.raw.layout(index);
    if (m_job) {
        decodeForJob(record, layout, event);
        return;
    }
    if (Expected<void> outcome = m_reader.read(record, layout); !outcome) {
        event.arrival = m_slots.arrival ? m_clock : advanceClock(record.received, kMinusInfinity);
        reject(batch, event, std::move(outcome.error().message));
        return;
    }
    if (record.envelope.isTombstone && !countsTombstone()) {
        decodeTombstone(record, event);
        return;
    }
    if (!m_unseen.empty() && !record.envelope.isTombstone)
        lookForUnseen(record, layout != nullptr);
    decodeFields(record, batch, index);
}

Timestamp InputDecoder::sortingTimeOf(const RawBatch& batch, std::size_t index) {
    const RawRecord record = batch[index];
    if (!(m_slots.arrival || m_slots.time) || !m_reader.read(record, batch.layout(index)))
        return kMinusInfinity;
    return m_slots.arrival ? readTime(m_arrivals, *m_slots.arrival, record) : readTime(m_times, *m_slots.time, record);
}

/// An application that takes its time or its key from the value has to leave tombstones out.
bool InputDecoder::countsTombstone() const {
    const auto isThere = [&](std::size_t slot) { return m_values[slot].kind != FieldKind::Missing; };
    return m_plan.countsTombstones && (!m_slots.time || isThere(*m_slots.time)) &&
           std::ranges::all_of(m_slots.keys, isThere);
}

void InputDecoder::decodeTombstone(const RawRecord& record, Event& event) {
    const bool hasArrival = m_slots.arrival && !m_values[*m_slots.arrival].isNull();
    event.kind = EventKind::Tombstone;
    event.arrival = hasArrival        ? arrivalByField(*m_slots.arrival, record)
                    : m_slots.arrival ? m_clock
                                      : advanceClock(record.received, kMinusInfinity);
    event.time = event.arrival;
    // It must not make up a partition that would then hold the watermark back.
    if (m_slots.partition && !m_values[*m_slots.partition].isNull())
        event.partition = readPartition(record);
}

void InputDecoder::decodeFields(const RawRecord& record, Batch& batch, std::size_t index) {
    Event& event = batch.events[index];
    Cell* const cells = batch.cells.data() + index * batch.columnCount;
    const Timestamp time = m_slots.time ? readTime(m_times, *m_slots.time, record) : record.envelope.timestamp;
    if (m_slots.arrival)
        arrivalByField(*m_slots.arrival, record);
    // A made-up clock has not seen this record yet, so the delay is how far it is behind those before it.
    const Timestamp now = m_slots.arrival ? m_clock : std::max(m_clock, record.received);
    m_delay = isFinite(time) ? std::optional(isFinite(now) ? elapsed(time, now) : kZeroDuration) : std::nullopt;
    const bool movesClock = !m_plan.clockSkipsFiltered || passesFilter(*m_plan.filter);
    event.arrival = m_slots.arrival ? m_clock : advanceClock(record.received, movesClock ? time : kMinusInfinity);
    event.time = event.arrival;
    const Timestamp watermark = readWatermark(record);
    if (m_plan.time == TimeDomain::Event) {
        if (isFinite(time)) {
            event.time = time;
        } else if (isFinite(watermark) && (!m_slots.time || m_values[*m_slots.time].isNull())) {
            event.kind = EventKind::Control;
        } else {
            reject(batch, event,
                   m_slots.time ? whyNoTime(m_times, *m_slots.time, record) : "no event time: set time_field");
            return;
        }
    }
    if (m_slots.payload && !hasSoundPayload(batch, event))
        return;
    if (m_slots.watermark)
        cells[batch.columnCount - 1] = Cell::ofTime(watermark);
    decodeContent(record, batch, event, cells);
}

/// What a record has besides its times: its partition, its key and its values.
void InputDecoder::decodeContent(const RawRecord& record, Batch& batch, Event& event, Cell* cells) {
    if (m_slots.partition)
        event.partition = readPartition(record);
    if (event.partition == kNoPartition)
        reject(batch, event, kNoRoomForPartition);
    if (event.kind == EventKind::Data && m_plan.filter && !passesFilter(*m_plan.filter))
        event.kind = EventKind::Filtered;
    if (event.kind != EventKind::Data || !hasClearNumbers(batch, event))
        return;
    packKey(m_key);
    event.key = m_names.key(m_key);
    for (std::size_t column = 0; column < m_slots.values.size(); ++column)
        cells[column] = readCell(column, record);
    if (std::ranges::count(std::span(cells, m_slots.values.size()), Cell::ofText(kNoText)) > 0)
        reject(batch, event, kNoRoomForText);
}

void InputDecoder::reject(Batch& batch, Event& event, std::string reason) {
    event.kind = EventKind::Rejected;
    event.time = event.arrival;
    event.key = static_cast<KeyId>(batch.reasons.size());
    batch.reasons.push_back(std::move(reason));
}

Timestamp InputDecoder::readTime(TimeReader& times, std::size_t slot, const RawRecord& record) {
    if (slot == m_slots.brokerTime && isFinite(record.envelope.timestamp))
        return record.envelope.timestamp;

    const Timestamp time = m_values[slot].kind == FieldKind::Number ? times.read(withText(slot), record.dateOrder)
                                                                    : times.read(m_values[slot], record.dateOrder);
    if (!m_hasShownGuess.at(&times == &m_times ? 0 : 1))
        warnOfGuess(times, slot, record, time);
    if (times.hasGuessedHour() && isFirst(Concern::RepeatedHour, slot))
        warn(record, fmt::format("field {} is in an hour that came twice, when the clocks went back. Only the order of "
                                 "the records shows which of the two is meant",
                                 quotedExcerpt(m_slots.wanted[slot].name)));
    return time;
}

Timestamp InputDecoder::readWatermark(const RawRecord& record) {
    if (!m_slots.watermark || m_values[*m_slots.watermark].isNull())
        return kMinusInfinity;
    const std::size_t slot = *m_slots.watermark;
    const Timestamp watermark = readTime(m_times, slot, record);
    if (!isFinite(watermark) && isFirst(Concern::Watermark, slot))
        warn(record, whyNoTime(m_times, slot, record) + ". Such values move no watermark");
    return watermark;
}

Timestamp InputDecoder::arrivalByField(std::size_t slot, const RawRecord& record) {
    // Once a topic's backlog is over, its records arrive by the wall clock.
    const bool isWatched = slot == m_slots.brokerTime && isFinite(record.received);
    const Timestamp arrival = isWatched ? record.received : readTime(m_arrivals, slot, record);
    if (isFinite(arrival) && arrival >= m_clock)
        m_clock = arrival;
    else if (!isFinite(arrival) || !m_input.source.mergesPartitions) // a partition keeps its own order
        warnOfArrival(slot, record, arrival);
    return m_clock;
}

Timestamp InputDecoder::advanceClock(Timestamp received, Timestamp eventTime) {
    if (isFinite(received)) {
        m_clock = std::max(m_clock, received);
    } else if (!m_slots.time && !isFinite(eventTime)) {
        m_clock = isFinite(m_clock) ? plus(m_clock, kMillisecond) : fromMicros(0);
    } else if (m_plan.maxFutureSkew == kZeroDuration || !isFinite(m_clock) ||
               eventTime <= plus(m_clock, m_plan.maxFutureSkew)) {
        m_clock = std::max(m_clock, eventTime);
    }
    return m_clock;
}

bool InputDecoder::hasSoundPayload(Batch& batch, Event& event) {
    const Expected<void> outcome =
        event.kind == EventKind::Data ? m_payloads.read(m_values[*m_slots.payload]) : Expected<void>();
    if (!outcome)
        reject(batch, event, fmt::format("field {} {}", quotedExcerpt(m_plan.payloadField), outcome.error().message));
    return outcome.has_value();
}

ConditionValue InputDecoder::conditionValueOf(std::size_t slot) {
    if (slot == m_slots.delay)
        return m_delay ? ConditionValue(static_cast<ExactNumber>(toSeconds(*m_delay))) : ConditionValue();
    const FieldValue& value = m_values[slot];
    if (value.isNull())
        return {};
    if (value.kind == FieldKind::Integer || value.kind == FieldKind::Boolean)
        return static_cast<ExactNumber>(value.integer);
    const std::optional<double> number = value.kind == FieldKind::Number ? value.number
                                         : value.kind == FieldKind::Cell ? value.toNumber()
                                                                         : std::nullopt;
    if (!number)
        return value.text;
    if (std::abs(*number) < kFirstInexactInteger)
        return *number;
    std::string scratch;
    return parseExactNumber(withText(slot).plainText(scratch)).value_or(*number);
}

bool InputDecoder::passesFilter(const Condition& filter) {
    m_filterValues.clear();
    for (const std::size_t slot : m_slots.filter)
        m_filterValues.push_back(conditionValueOf(slot));
    return filter.holds(m_filterValues);
}

PartitionId InputDecoder::readPartition(const RawRecord& record) {
    const Envelope& envelope = record.envelope;
    if (!envelope.topic || !envelope.partition || !m_input.fields.usesBrokerPartitions())
        return m_names.partition(m_id, m_input.name, keyPartOf(m_values[*m_slots.partition]));
    return m_names.partition(m_id, m_input.name, brokerPartitionName(*envelope.topic, *envelope.partition));
}

void InputDecoder::packKey(std::string& key) const {
    key.clear();
    for (const std::size_t slot : m_slots.keys)
        appendKeyPart(key, keyPartOf(m_values[slot]));
}

Cell InputDecoder::readCell(std::size_t column, const RawRecord& record) {
    const std::size_t slot = m_slots.values[column];
    const FieldValue& value = m_values[slot];
    if (value.isNull())
        return {};
    if (!m_plan.columns.values[column].numbersOnly)
        return keptCell(slot);
    if (value.isJsonNumber() && std::isfinite(value.number))
        return Cell::ofNumber(value.number);
    if (const std::optional<double> number = value.toNumber())
        return Cell::ofNumber(*number);
    if (isFirst(Concern::NotANumber, slot))
        warn(record, fmt::format("field {}: {} is not a number. Numeric aggregates skip such values",
                                 quotedExcerpt(m_slots.wanted[slot].name), quotedExcerpt(withText(slot).text)));
    return {};
}

/// A value for `first`, `last` or `count_distinct`: a number where that loses nothing, otherwise its text.
Cell InputDecoder::keptCell(std::size_t slot) {
    const FieldValue& value = m_values[slot];
    if (value.kind == FieldKind::Text || (value.kind == FieldKind::Cell && isCode(value.text)))
        return Cell::ofText(m_names.text(value.text, false));
    const std::optional<double> number = value.toNumber();
    if (number && std::abs(*number) < kFirstInexactInteger)
        return Cell::ofNumber(*number);
    const std::string_view text = withText(slot).text;
    if (number && !isIntegerText(text))
        return Cell::ofNumber(*number);
    return Cell::ofText(m_names.text(text, number || value.kind != FieldKind::Cell));
}

FieldValue InputDecoder::withText(std::size_t slot) {
    const FieldValue& value = m_values[slot];
    return value.isJsonNumber() && value.text.empty() ? m_reader.find(m_slots.wanted[slot].name) : value;
}

} // namespace tidemark
