#include "formats/records/input_decoder.h"

#include "model/parallel.h"
#include "model/text.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

namespace tidemark {
namespace {

/// From here on, a double cannot tell neighbouring integers apart.
constexpr double kFirstInexactInteger = 9'007'199'254'740'992.0;

KeyPart keyPartOf(const FieldValue& value) {
    return value.isNull() ? KeyPart() : KeyPart(value.text);
}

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
        if (slot != m_slots.arrival)
            m_unseen.push_back(slot);
    }
    if (m_slots.partition && firstPartition != kNoPartition) {
        for (const std::string& value : m_input.fields.partitions)
            names.bindPartition(id, value, firstPartition++);
    }
}

void InputDecoder::decode(const RawRecord& record, Batch& batch, std::size_t index) {
    Event& event = batch.events[index];
    event.input = m_id;
    event.partition = m_partition;
    if (m_slots.watermark)
        batch.cells[(index + 1) * batch.columnCount - 1] = Cell::ofTime(kMinusInfinity);
    const std::shared_ptr<const CsvLayout>& layout = batch.raw.layout(index);
    if (Expected<void> outcome = m_reader.read(record, layout); !outcome) {
        event.arrival = m_slots.arrival ? m_clock : advanceClock(record.received, kMinusInfinity);
        reject(batch, event, std::move(outcome.error().message));
        return;
    }
    if (record.envelope.isTombstone) {
        decodeTombstone(record, event);
        return;
    }
    if (!m_unseen.empty())
        lookForUnseen(record, layout != nullptr);
    decodeFields(record, batch, index);
}

/// Only the usual settings are read ahead. Values that are texts get their ids in order, which rules them out.
bool InputDecoder::canReadAhead() const {
    return m_unseen.empty() && !m_slots.payload && !m_slots.watermark && !m_slots.brokerTime && m_slots.time &&
           !m_plan.clockSkipsFiltered && std::ranges::all_of(m_plan.columns.values, &ValueColumn::numbersOnly);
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
    // A number would settle a unit that is still to be guessed.
    const auto timeIn = [&](TimeReader& times, std::size_t slot) {
        const FieldValue& value = m_values[slot];
        return times.unit() == TimeUnit::Guess && value.toNumber() ? kMinusInfinity
               : value.kind == FieldKind::Number                   ? times.read(withText(slot), record.dateOrder)
                                                                   : times.read(value, record.dateOrder);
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
    event.input = m_id;
    event.arrival = advanceClock(ahead.arrival, ahead.time);
    event.time = m_plan.time == TimeDomain::Event ? ahead.time : event.arrival;
    event.partition = m_slots.partition ? m_names.partition(m_id, m_input.name, ahead.partition) : m_partition;
    if (event.kind == EventKind::Data)
        event.key = m_names.key(ahead.key, ahead.keyHash);
    return true;
}

Timestamp InputDecoder::sortingTimeOf(const RawBatch& batch, std::size_t index) {
    const RawRecord record = batch[index];
    if (!(m_slots.arrival || m_slots.time) || !m_reader.read(record, batch.layout(index)))
        return kMinusInfinity;
    return m_slots.arrival ? readTime(m_arrivals, *m_slots.arrival, record) : readTime(m_times, *m_slots.time, record);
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
    const bool movesClock = !m_plan.clockSkipsFiltered || passesFilter(*m_plan.filter);
    event.arrival = m_slots.arrival ? arrivalByField(*m_slots.arrival, record)
                                    : advanceClock(record.received, movesClock ? time : kMinusInfinity);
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
    if (m_slots.partition)
        event.partition = readPartition(record);
    if (event.kind == EventKind::Data && m_plan.filter && !passesFilter(*m_plan.filter))
        event.kind = EventKind::Filtered;
    if (event.kind != EventKind::Data)
        return;
    packKey(m_key);
    event.key = m_names.key(m_key);
    for (std::size_t column = 0; column < m_slots.values.size(); ++column)
        cells[column] = readCell(column, record);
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
    const TimeUnit unit = times.unit();
    const Timestamp time = m_values[slot].kind == FieldKind::Number ? times.read(withText(slot), record.dateOrder)
                                                                    : times.read(m_values[slot], record.dateOrder);
    if (times.unit() != unit)
        warnOfGuess(times, slot, record, time);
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
    const Timestamp arrival = readTime(m_arrivals, slot, record);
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
