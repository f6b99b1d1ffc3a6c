#include "formats/records/input_decoder.h"

#include "formats/records/time_fields.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostNamesListed = 12;

std::string_view nameOf(TimeUnit unit) {
    switch (unit) {
    case TimeUnit::Seconds:
        return "seconds";
    case TimeUnit::Milliseconds:
        return "milliseconds";
    case TimeUnit::Microseconds:
        return "microseconds";
    default:
        return "nanoseconds";
    }
}

/// In a live stream, a document on one line cannot be told from a record, so the user has to say which it is.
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
    if (isFirst(Concern::GuessedUnit, slot))
        warn(record, fmt::format("field {} is taken to be in {}, which makes it {}. If that is wrong, set {}",
                                 quotedExcerpt(m_slots.wanted[slot].name), nameOf(times.unit()), formatIso(time),
                                 &times == &m_times ? "time_unit" : "arrival_unit"));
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
