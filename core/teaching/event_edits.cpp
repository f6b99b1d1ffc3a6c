#include "teaching/event_edits.h"

#include "analysis/record_labels.h"
#include "formats/records/field_reader.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_text.h"
#include "model/time_text.h"
#include "teaching/lesson.h"
#include "values/time_reader.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

namespace tidemark {
namespace {

/// Reads a record's fields as the engine does, paths included.
class RecordFields {
public:
    explicit RecordFields(std::string_view text) {
        m_batch.add({.text = text});
        m_isReadable = m_reader.read(m_batch, 0).has_value();
    }

    FieldValue operator[](const std::string& name) { return m_isReadable ? m_reader.find(name) : FieldValue(); }

private:
    RawBatch m_batch;
    FieldReader m_reader;
    bool m_isReadable = false;
};

Json timeAsJson(Timestamp time, TimeUnit unit, const Json& before) {
    if (unit == TimeUnit::Guess || unit == TimeUnit::SpreadsheetDays || before.is_string())
        return formatIso(time);
    const std::int64_t micros = toMicros(time);
    if (unit == TimeUnit::Nanoseconds)
        return std::abs(micros) < INT64_MAX / 1000 ? Json(micros * 1000) : Json(formatIso(time));
    const std::int64_t perUnit = unit == TimeUnit::Seconds ? 1'000'000 : unit == TimeUnit::Milliseconds ? 1000 : 1;
    return micros % perUnit == 0 ? Json(micros / perUnit)
                                 : Json(static_cast<double>(micros) / static_cast<double>(perUnit));
}

/// A, B … Z, AA, AB …
std::string lettersOf(std::size_t number) {
    return (number < 26 ? "" : lettersOf(number / 26 - 1)) + static_cast<char>('A' + number % 26);
}

EventEdit editOf(RecordPlace place, const std::vector<std::string>& records) {
    return {inputPath(place.input) + ".records", fmt::format("[{}]", fmt::join(records, ",")), place};
}

} // namespace

bool hasEditableEvents(const Scenario& scenario) {
    return !scenario.policy.job && isSmallAndInline(scenario) &&
           std::ranges::all_of(scenario.inputs, [](const InputSettings& input) {
               return !input.fields.arrivalField.empty() && input.fields.timeFormat.empty();
           });
}

bool EventEdits::has(RecordPlace place) const {
    return place.input < m_scenario.inputs.size() && place.index < textsOf(place.input).size();
}

std::string EventEdits::text(RecordPlace place, const std::string& field) const {
    RecordFields record(textsOf(place.input)[place.index]);
    const FieldValue value = record[field];
    return std::string(value.isNull() ? "" : value.text);
}

std::vector<std::string> EventEdits::fieldNames(InputId input) const {
    const FieldSettings& fields = m_scenario.inputs[input].fields;
    std::vector<std::string> wanted = m_scenario.groupBy;
    wanted.push_back(fields.partitionField);
    for (const Aggregate& aggregate : m_scenario.policy.aggregates)
        wanted.push_back(aggregate.field);
    std::vector<std::string> names;
    for (const std::string& name : wanted) {
        const bool isTime = name == fields.timeField || name == fields.arrivalField;
        if (!name.empty() && !isTime && name != "$input" && std::ranges::find(names, name) == names.end())
            names.push_back(name);
    }
    return names;
}

std::vector<std::pair<std::string, std::string>> EventEdits::fields(RecordPlace place) const {
    const FieldSettings& settings = m_scenario.inputs[place.input].fields;
    std::vector<std::string> names = fieldNames(place.input);
    const bool mayReadAny = m_scenario.filter || !m_scenario.join.query.empty();
    const Json record = Json::parse(textsOf(place.input)[place.index]);
    std::set<std::string> listed(names.begin(), names.end());
    listed.insert({settings.timeField, settings.arrivalField, kLabelField});
    for (const auto& [name, value] : record.items()) {
        if (mayReadAny && !value.is_structured() && !listed.contains(name))
            names.push_back(name);
    }
    names.insert(names.begin(), settings.arrivalField);
    if (!settings.timeField.empty() && settings.timeField != settings.arrivalField)
        names.insert(names.begin(), settings.timeField);
    if (std::ranges::find(names, kLabelField) == names.end())
        names.insert(names.begin(), kLabelField);
    std::vector<std::pair<std::string, std::string>> found;
    for (const std::string& name : names)
        found.emplace_back(name, text(place, name));
    return found;
}

std::string EventEdits::freeLabel() const {
    std::set<std::string> taken;
    for (const InputSettings& input : m_scenario.inputs) {
        for (const std::string& text : input.source.inlineRecords)
            taken.insert(plainText(Json::parse(text).value(kLabelField, Json())));
    }
    std::size_t number = 0;
    while (taken.contains(lettersOf(number)))
        ++number;
    return lettersOf(number);
}

EventEdit EventEdits::add(std::optional<RecordPlace> model, Timestamp time, Timestamp arrival) const {
    if (!model && !textsOf(0).empty())
        model = {0, textsOf(0).size() - 1};
    const InputId input = model ? model->input : InputId{0};
    Json record = model ? Json::parse(textsOf(input)[model->index]) : Json::object();
    record[kLabelField] = freeLabel();
    record.erase(m_scenario.policy.watermark.explicitField);
    writeTimes(record, input, time, arrival);
    for (const std::string& name : model ? std::vector<std::string>() : fieldNames(input))
        record.emplace(name, std::ranges::count(m_scenario.groupBy, name) > 0 ? Json("pump") : Json(1));
    return put({input, textsOf(input).size()}, record);
}

EventEdit EventEdits::move(RecordPlace place, std::optional<Timestamp> time, std::optional<Timestamp> arrival) const {
    Json record = Json::parse(textsOf(place.input)[place.index]);
    writeTimes(record, place.input, time, arrival);
    return put(place, record);
}

EventEdit EventEdits::set(RecordPlace place, const std::string& field, const std::string& text) const {
    Json record = Json::parse(textsOf(place.input)[place.index]);
    if (text.empty())
        record.erase(field);
    else
        record[field] = numberOrText(text);
    return put(place, record);
}

bool EventEdits::isTimeField(RecordPlace place, const std::string& field) const {
    const FieldSettings& fields = m_scenario.inputs[place.input].fields;
    return field == fields.timeField || field == fields.arrivalField;
}

Expected<EventEdit> EventEdits::setTime(RecordPlace place, const std::string& field, const std::string& text) const {
    const FieldSettings& fields = m_scenario.inputs[place.input].fields;
    const bool isArrival = field == fields.arrivalField;
    TimeReader reader = isArrival ? TimeReader::forArrival(fields) : TimeReader::forEventTime(fields);
    RecordFields typed(toJsonText({{"time", numberOrText(text)}}));
    Timestamp time = reader.read(typed["time"], DateOrder::Unknown);
    if (const Expected<Duration> sinceEpoch = parseDuration(text); !isFinite(time) && sinceEpoch)
        time = Timestamp(*sinceEpoch);
    if (!isFinite(time))
        return failure(R"("{}" is no time for the field {}: write it like {})", text, field, this->text(place, field));
    return isArrival ? move(place, std::nullopt, time) : move(place, time, std::nullopt);
}

EventEdit EventEdits::remove(RecordPlace place) const {
    std::vector<std::string> records = textsOf(place.input);
    records.erase(records.begin() + static_cast<std::ptrdiff_t>(place.index));
    return editOf(place, records);
}

void EventEdits::writeTimes(Json& record, InputId input, std::optional<Timestamp> time,
                            std::optional<Timestamp> arrival) const {
    const FieldSettings& fields = m_scenario.inputs[input].fields;
    if (time && !fields.timeField.empty())
        record[fields.timeField] = timeAsJson(*time, fields.timeUnit, record.value(fields.timeField, Json()));
    if (arrival)
        record[fields.arrivalField] =
            timeAsJson(*arrival, TimeReader::forArrival(fields).unit(), record.value(fields.arrivalField, Json()));
}

EventEdit EventEdits::put(RecordPlace place, const Json& record) const {
    const FieldSettings& fields = m_scenario.inputs[place.input].fields;
    TimeReader reader = TimeReader::forArrival(fields);
    const auto arrivalOf = [&](const std::string& text) {
        return reader.read(RecordFields(text)[fields.arrivalField], DateOrder::Unknown);
    };
    std::vector<std::string> records = textsOf(place.input);
    const std::string text = toJsonText(record);
    const Timestamp arrival = arrivalOf(text);
    if (has(place) && arrivalOf(records[place.index]) == arrival) {
        records[place.index] = text;
        return editOf(place, records);
    }
    if (has(place))
        records.erase(records.begin() + static_cast<std::ptrdiff_t>(place.index));
    const auto later =
        std::ranges::find_if(records, [&](const std::string& other) { return arrivalOf(other) > arrival; });
    place.index = static_cast<std::size_t>(later - records.begin());
    records.insert(later, text);
    return editOf(place, records);
}

} // namespace tidemark
