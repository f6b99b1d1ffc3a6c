
#include "formats/records/field_path.h"
#include "fuzz/harness.h"
#include "model/address.h"
#include "model/text.h"
#include "model/time_text.h"
#include "values/time_reader.h"

#include <cmath>

namespace tidemark::fuzz {
namespace {

/// Digits for the unit, the date order, the zone and decimal commas; a line with the `time_format`; the time.
void checkTime(Input input) {
    FieldSettings fields{.timeUnit = static_cast<TimeUnit>(input.choice(5))};
    const auto order = static_cast<DateOrder>(input.choice(3));
    fields.timezone = input.flag() ? "Europe/Berlin" : "";
    const char decimalMark = input.flag() ? ',' : '\0';
    fields.timeFormat = input.line();
    const FieldValue value{.kind = FieldKind::Cell, .decimalMark = decimalMark, .text = input.rest()};
    TimeSurvey().add(value.text);

    TimeReader reader = TimeReader::forEventTime(fields);
    const Timestamp time = reader.read(value, order);
    if (time == kMinusInfinity) {
        require(!reader.explain(value, order).empty(), "an unusable time has a reason");
        return;
    }
    require(isFinite(time), "a time is finite");
    require(TimeReader::forArrival(fields).read(value, order) == time, "an arrival is read like an event time");
    TimeReader plain = TimeReader::forEventTime({.timeUnit = TimeUnit::Milliseconds});
    const auto readBack = [&](const std::string& text) { return plain.read({FieldKind::Text, 0, text}, order); };
    require(readBack(formatMillis(time)) == time, "formatMillis is read back");
    const std::string iso = formatIso(time);
    require(iso.find('-') != 4 || readBack(iso) == time, "formatIso is read back, in the years 0 to 9999");
}

void checkNumber(Input input) {
    const FieldValue cell{.kind = FieldKind::Cell, .decimalMark = input.flag() ? ',' : '\0', .text = input.rest()};
    std::string scratch;
    const std::optional<double> number = cell.toNumber();
    require(!number || std::isfinite(*number), "a number is finite");
    const FieldValue plain{.kind = FieldKind::Cell, .text = cell.plainText(scratch)};
    require(plain.toNumber() == number, "a number equals its plain text");
    const char mark = evidentDecimalMark(cell.text);
    require(mark == 0 || cell.text.find_first_of(".,") != std::string_view::npos, "only a mark shows a mark");
    require(quotedExcerpt(cell.text).size() < 1000, "an excerpt is short");
}

void checkDuration(Input input) {
    if (const Expected<Duration> span = parseDuration(input.rest()))
        require(parseDuration(formatDuration(*span)) == *span, "formatDuration is read back");
}

void checkAggregate(Input input) {
    if (const Expected<Aggregate> aggregate = parseAggregate(input.rest())) {
        require(parseAggregate(aggregate->name) == *aggregate, "an aggregate's name is read back");
        require(aggregate->quantile >= 0 && aggregate->quantile <= 1, "a quantile is from 0 to 1");
    }
}

ConditionValue valueOf(std::string_view text) {
    if (const std::optional<double> number = parseNumber(text))
        return *number;
    return text.empty() ? ConditionValue() : text;
}

/// A digit for the subject, three lines with values for the variables, and the condition.
void checkCondition(Input input) {
    const auto subject = input.flag() ? Condition::Subject::Aggregates : Condition::Subject::Fields;
    const std::array samples{valueOf(input.line()), valueOf(input.line()), valueOf(input.line())};
    const Expected<Condition> condition = Condition::parse(input.rest(), subject);
    if (!condition) {
        require(condition.error().message.starts_with("column "), "an error names its column");
        return;
    }
    std::vector<ConditionValue> values;
    for (const std::string& name : condition->variables()) {
        require(subject == Condition::Subject::Fields || parseAggregate(name), "a variable is an aggregate");
        values.push_back(samples.at(values.size() % samples.size()));
    }
    const bool holds = condition->holds(values);
    if (const Expected<Condition> opposite = Condition::parse(fmt::format("NOT ({})", input.rest()), subject)) {
        require(opposite->variables() == condition->variables(), "NOT reads the same variables");
        require(!holds || !opposite->holds(values), "a condition and its opposite do not both hold");
    }
}

std::string spell(const std::vector<PathStep>& steps) {
    std::string text;
    for (const PathStep& step : steps)
        text += step.index ? fmt::format("[{}]", *step.index) : (text.empty() ? "" : ".") + step.member;
    return text;
}

void checkFieldPath(Input input) {
    const std::string path = spell(parseFieldPath(input.rest()));
    require(spell(parseFieldPath(path)) == path, "a field path is read back");
}

void checkAddress(Input input) {
    for (const Expected<Address>& address :
         {parseAddress(input.rest()), parseAddress(input.rest(), 9092),
          parseUrl(input.rest(), InputType::Mqtt).map([](const Url& url) { return url.address; }),
          parseUrl(input.rest(), InputType::WebSocket).map([](const Url& url) { return url.address; })})
        require(!address || parseAddress(address->text()) == *address, "an address is read back");
}

} // namespace

std::span<const Parser> texts() {
    static const std::vector<Parser> kParsers{{'t', checkTime},      {'n', checkNumber},    {'d', checkDuration},
                                              {'a', checkAggregate}, {'c', checkCondition}, {'p', checkFieldPath},
                                              {'u', checkAddress}};
    return kParsers;
}

} // namespace tidemark::fuzz
