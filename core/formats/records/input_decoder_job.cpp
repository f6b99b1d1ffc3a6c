#include "formats/records/input_decoder.h"
#include "formats/rows/table_format.h"
#include "language/local_time.h"

namespace tidemark {
namespace {

bool readsOnlyBefore(const Expression& expression, std::size_t column) {
    return (!expression.isColumn() || expression.column < column) &&
           std::ranges::all_of(expression.arguments,
                               [&](const Expression& argument) { return readsOnlyBefore(argument, column); });
}

/// What stands in for the arrivals of a file that has none: the time that the watermark trails, or else any time.
std::optional<Expression> clockOf(const InputSettings& input) {
    const JobPlan& job = *input.source.job;
    const TablePlan& table = tableOf(input);
    for (const StagePlan& stage : job.stages) {
        const auto* source = std::get_if<SourcePlan>(&stage.detail);
        if (source == nullptr || &job.tables[source->table] != &table || !source->watermark)
            continue;
        const Expression* time = source->eventTime();
        if (time->type.isTimestamp() && readsOnlyBefore(*time, table.physical.size()))
            return *time;
    }
    for (std::size_t column = 0; column < table.physical.size(); ++column) {
        if (table.physical[column].type.isTimestamp())
            return Expression::ofColumn(column, table.physical[column].type);
    }
    return std::nullopt;
}

} // namespace

/// Reading one field is much quicker than reading a row.
void nameClockField(InputSettings& input) {
    const TablePlan& table = tableOf(input);
    const std::optional<Expression> time = clockOf(input);
    const bool hasFields = input.fields.readBy == ReadBy::Names || table.format().empty() || table.format() == "json";
    if (!time || !hasFields || !input.fields.timeField.empty())
        return;
    const Expressions& arguments = time->arguments;
    if (time->isColumn() && input.source.job->zone == absl::UTCTimeZone()) {
        input.fields.timeField = table.physical[time->column].name;
    } else if (time->calls("TO_TIMESTAMP_LTZ") && arguments.size() == 2 && arguments[0].isColumn() &&
               arguments[1].type.isInteger() && arguments[1].constant == Value::ofWhole(3)) {
        input.fields.timeField = table.physical[arguments[0].column].name;
        input.fields.timeUnit = TimeUnit::Milliseconds;
    }
}

struct InputDecoder::JobState {
    bool isLookup = false;
    std::optional<Expression> clock;
    std::optional<JobReader> rows;
    std::size_t dealt = 0;
    PartitionId lastPartition = kNoPartition;
};

void InputDecoder::prepareForJob() {
    m_job = std::make_shared<JobState>(JobState{tableOf(m_input).isLookup, clockOf(m_input)});
    m_unseen.clear();
}

bool InputDecoder::hasOwnArrival(const RawRecord& record) const {
    return m_slots.arrival ? m_slots.arrival == m_slots.brokerTime && isFinite(record.envelope.timestamp)
                           : isFinite(record.received);
}

/// A job reads its rows as it runs, so a record is parsed here only for an arrival or a partition.
void InputDecoder::decodeForJob(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout, Event& event) {
    event.kind = record.envelope.isTombstone ? EventKind::Tombstone : EventKind::Data;
    if (m_job->isLookup) {
        event.time = event.arrival = kMinusInfinity;
        return;
    }
    const bool hasArrival = hasOwnArrival(record);
    const bool needsFields = (!hasArrival && (m_slots.arrival || m_slots.time)) ||
                             (m_slots.partition && !m_input.fields.usesBrokerPartitions());
    const bool isRead = needsFields && m_reader.read(record, layout);
    if (m_slots.arrival && (hasArrival || isRead))
        arrivalByField(*m_slots.arrival, record);
    else if (!m_slots.arrival && (hasArrival || (!m_slots.time && !m_job->clock)))
        advanceClock(record.received, kMinusInfinity);
    else if (!m_slots.arrival)
        m_clock = std::max(m_clock, !m_slots.time ? timeOfRow(record, layout)
                                    : isRead      ? readTime(m_times, *m_slots.time, record)
                                                  : kMinusInfinity);
    event.time = event.arrival = m_clock;
    if (!m_slots.partition)
        return;
    if (const PartitionId partition = partitionForJob(record, isRead); partition != kNoPartition)
        m_job->lastPartition = partition;
    event.partition = m_job->lastPartition;
}

Timestamp InputDecoder::timeOfRow(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout) {
    if (!m_job->rows)
        m_job->rows.emplace(m_plan.inputs);
    const absl::TimeZone& zone = m_input.source.job->zone;
    const auto rows = m_job->rows->read(record, layout, m_clock);
    try {
        const Value time = rows && !rows->empty() ? m_job->clock->evaluate({rows->back().values, zone}) : Value();
        if (time.isNull() || std::abs(time.millis()) > toMicros(kPlusInfinity) / 2000)
            return kMinusInfinity;
        return fromMillis(m_job->clock->type.kind == TypeKind::Timestamp ? instantOf(time.millis(), zone)
                                                                         : time.millis());
    } catch (const JobFailure&) { // the run says so when it gets there
        return kMinusInfinity;
    }
}

/// Records that name no partition are dealt round, as a producer deals those without a key.
PartitionId InputDecoder::partitionForJob(const RawRecord& record, bool isRead) {
    const std::vector<std::string>& listed = m_input.fields.partitions;
    if (!m_input.fields.usesBrokerPartitions())
        return isRead ? readPartition(record) : m_names.partition(m_id, m_input.name, std::nullopt);
    if (record.envelope.partition)
        return m_names.partition(m_id, m_input.name, partitionNameOf(record.envelope));
    return m_names.partition(m_id, m_input.name, listed.empty() ? "0" : listed[m_job->dealt++ % listed.size()]);
}

std::string partitionNameOf(const Envelope& envelope) {
    const std::int64_t number = envelope.partition.value_or(0);
    return envelope.topic ? brokerPartitionName(*envelope.topic, number) : std::to_string(number);
}

} // namespace tidemark
