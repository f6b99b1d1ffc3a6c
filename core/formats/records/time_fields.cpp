#include "formats/records/time_fields.h"

#include "model/text.h"
#include "values/column_guesses.h"
#include "values/date_text.h"
#include "values/epoch_number.h"

#include <fmt/format.h>

#include <algorithm>

namespace tidemark {
namespace {

bool isDateAlone(const FieldValue& value) {
    return !value.toNumber() && value.text.find(':') == std::string_view::npos &&
           parseDateText(value.text, DateOrder::Unknown);
}

bool isTimeOfDay(const FieldValue& value) {
    return !value.toNumber() && value.text.find_first_of(":.") <= 2 && !parseDateText(value.text, DateOrder::Unknown) &&
           parseDateText(joinDateAndTime("2000-01-01", value.text), DateOrder::Unknown);
}

} // namespace

std::string joinDateAndTime(std::string_view date, std::string_view timeOfDay) {
    std::string time(trimmed(timeOfDay));
    // Some languages write 18.00.00.
    if (time.find(':') == std::string::npos)
        std::ranges::replace(time, '.', ':');
    return fmt::format("{} {}", trimmed(date), time);
}

std::string BetterTimeField::warning(const std::string& chosen) const {
    return fmt::format("field {} {}. To go by the event's own time, set time_field to {}", quotedExcerpt(chosen),
                       reason, quotedExcerpt(name));
}

std::optional<BetterTimeField> betterTimeField(FieldReader& reader, const std::string& chosen) {
    const bool isDate = isDateAlone(reader.find(chosen));
    const bool isOfDump = chosen == "ts" && !reader.find("tstype").isNull();
    for (const Field& field : isDate || isOfDump ? reader.leaves() : std::vector<Field>()) {
        if (isDate && isTimeOfDay(field.value))
            return {{chosen + "+" + field.name, "holds only the date, so all events of a day are at its midnight"}};
        if (isOfDump && field.name.starts_with("payload.") && isFinite(likelyTime(field.value, DateOrder::Unknown)))
            return {{field.name, "is when Kafka got the record, and its payload has a time of its own"}};
    }
    return std::nullopt;
}

void surveyTimes(const RawBatch& batch, const std::string& field, TimeReader& times) {
    FieldReader reader({}, {{field}});
    for (std::size_t index = 0; !field.empty() && index < batch.size() && !times.isSettled(); ++index) {
        if (reader.read(batch, index))
            times.survey(reader.wanted().front());
    }
}

Timestamp likelyTime(const FieldValue& value, DateOrder order) {
    constexpr TimeSpan kLikelyTimes{fromMillis(788'918'400'000), fromMillis(4'102'444'800'000)};
    std::string scratch;
    const std::string_view text = value.plainText(scratch);
    if (const std::optional<EpochNumber> number = EpochNumber::parse(text)) {
        const std::optional<Timestamp> date = dateInDigits(text);
        const Timestamp time = date.value_or(number->toTime(number->likelyUnit()));
        return kLikelyTimes.contains(time) ? time : kMinusInfinity;
    }
    const std::optional<WrittenTime> written = parseDateText(text, order);
    return written ? written->local - written->utcOffset.value_or(kZeroDuration) : kMinusInfinity;
}

} // namespace tidemark
