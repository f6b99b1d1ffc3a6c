#include "formats/records/input_decoder.h"

#include "formats/records/time_fields.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostNamesListed = 12;

/// The first records may not have shown that each holds several.
std::string adviceOnRecords(const std::vector<Field>& fields) {
    for (const auto& [name, value] : fields) {
        if (value.kind == FieldKind::Nested && value.text.starts_with('[') &&
            trimmed(value.text.substr(1)).starts_with('{'))
            return fmt::format(". If the records are inside {0}, set records to {0}", quotedExcerpt(name));
    }
    return {};
}

} // namespace

std::string InputDecoder::whyNoTime(const TimeReader& times, std::size_t slot, const RawRecord& record) {
    const std::string name = quotedExcerpt(m_slots.wanted[slot].name);
    const FieldValue value = withText(slot);
    if (value.kind == FieldKind::Missing)
        return fmt::format("field {} is missing; the record has {}{}", name, fieldNames(),
                           adviceOnRecords(m_reader.fields()));
    if (value.kind == FieldKind::Null)
        return fmt::format("field {} has no value", name);
    return fmt::format("field {}: {} {}", name, quotedExcerpt(value.text), times.explain(value, record.dateOrder));
}

void InputDecoder::warnOfGuess(const TimeReader& times, std::size_t slot, const RawRecord& record, Timestamp time) {
    const bool isTime = &times == &m_times;
    // A placeholder such as 0 or -1 would make a poor example.
    if (!isFinite(time) || toMicros(time) == 0 || m_values[slot].toNumber() == -1)
        return;
    m_hasShownGuess.at(isTime ? 0 : 1) = true;
    const double number = m_values[slot].toNumber().value_or(0);
    const bool mayBeDays = number > 30'000 && number < 60'000; // from 1982 to 2064
    if (const std::string guess = times.describeGuess(record.dateOrder); !guess.empty())
        warn(record, fmt::format("field {} is taken to be {}, which makes it {}. If that is wrong, set {}{}",
                                 quotedExcerpt(m_slots.wanted[slot].name), guess, formatIso(time),
                                 !m_values[slot].toNumber() ? "time_format"
                                 : isTime                   ? "time_unit"
                                                            : "arrival_unit",
                                 mayBeDays ? ", to excel if it counts a spreadsheet's days" : ""));
}

bool InputDecoder::hasClearNumbers(Batch& batch, Event& event) {
    for (std::size_t column = 0; column < m_slots.values.size(); ++column) {
        const FieldValue& value = m_values[m_slots.values[column]];
        if (!value.isDoubtfulNumber() || !m_plan.columns.values[column].numbersOnly)
            continue;
        const auto reading = [&](char mark) {
            return FieldValue{FieldKind::Cell, mark, value.text}.toNumber().value_or(0);
        };
        reject(
            batch, event,
            fmt::format(
                "field {}: {} may be {} or {}, and its column does not show which; set decimal_mark to point or comma",
                quotedExcerpt(m_slots.wanted[m_slots.values[column]].name), quotedExcerpt(value.text), reading('.'),
                reading(',')));
        return false;
    }
    return true;
}

void InputDecoder::warnOfArrival(std::size_t slot, const RawRecord& record, Timestamp arrival) {
    if (!isFirst(Concern::Arrival, slot))
        return;
    const std::string cause = isFinite(arrival)
                                  ? fmt::format("field {} goes back by {}", quotedExcerpt(m_slots.wanted[slot].name),
                                                formatDuration(elapsed(arrival, m_clock)))
                                  : whyNoTime(m_arrivals, slot, record);
    warn(record, cause + ". Such records arrive with the one before; if the file is not in arrival order, set sort");
}

void InputDecoder::lookForUnseen(const RawRecord& record, bool hasHeader) {
    // A live input has no end at which to say so.
    constexpr std::int64_t kMostRecordsLookedAt = 1000;
    std::erase_if(m_unseen, [&](std::size_t slot) { return m_values[slot].kind != FieldKind::Missing; });
    if (m_recordsLookedAt++ == 0) {
        m_firstFields = m_unseen.empty() ? "" : fieldNames();
        const std::string& timeField = m_input.fields.timeField;
        if (const auto better = m_plan.time == TimeDomain::Event ? betterTimeField(m_reader, timeField) : std::nullopt)
            warn(record, better->warning(timeField));
        const std::string_view partition = record.envelope.partition ? "$partition" : "partition";
        if (m_plan.expectsPartitions && !m_slots.partition && !m_reader.find(partition).isNull())
            warn(record, fmt::format("the records have a field {0}, but are read as one partition. Flink keeps a "
                                     "watermark for each, so set partition_field to {0}",
                                     quotedExcerpt(partition)));
    }
    if (hasHeader) {
        for (const std::size_t slot : std::exchange(m_unseen, {}))
            warn(record, fmt::format("there is no column {}; the header has {}",
                                     quotedExcerpt(m_slots.wanted[slot].name), fieldNames()));
    } else if (m_recordsLookedAt == kMostRecordsLookedAt) {
        warnOfUnseen();
    }
}

void InputDecoder::warnOfUnseen() {
    for (const std::size_t slot : std::exchange(m_unseen, {})) {
        // A record without these is rejected, or is meant to lack them.
        if (m_recordsLookedAt == 0 || slot == m_slots.time || slot == m_slots.payload || slot == m_slots.watermark)
            continue;
        m_warnings.push_back(fmt::format("input {}: no field {} is in its first {}; the first has {}",
                                         quotedExcerpt(m_input.name), quotedExcerpt(m_slots.wanted[slot].name),
                                         countOf(m_recordsLookedAt, "record"), m_firstFields));
    }
}

void InputDecoder::warn(const RawRecord& record, std::string_view text) {
    m_warnings.push_back(fmt::format("input {}, {}: {}", quotedExcerpt(m_input.name), describePlace(record), text));
}

std::string InputDecoder::fieldNames() {
    const std::vector<Field> fields = m_reader.fields();
    std::string names = fields.empty() ? "no fields" : "";
    for (std::size_t index = 0; index < std::min(fields.size(), kMostNamesListed); ++index)
        names += (index > 0 ? ", " : "") + quotedExcerpt(fields[index].name);
    if (fields.size() > kMostNamesListed)
        names += fmt::format(" and {} more", fields.size() - kMostNamesListed);
    return names;
}

} // namespace tidemark
