#include "exchange/sample_input.h"

#include "model/condition_tree.h"
#include "model/decode_plan.h"
#include "sources/generator_source.h"
#include "sources/made_up/row_maker.h"

namespace tidemark::importing {
namespace {

constexpr std::size_t kMostSampleFields = 100;
constexpr std::int64_t kMostInlineRecords = 600;

/// `places` has the field of each of the condition's variables.
void surveyCondition(const condition::Node& node, const std::vector<std::size_t>& places, Demand& demand) {
    using condition::Operation;
    if (node.operation == Operation::Variable)
        demand.fields.push_back(places[node.variable]);
    else if (node.operation == Operation::Number)
        demand.constants.push_back(numberAsJson(static_cast<double>(node.number)));
    else if (node.operation == Operation::Text)
        demand.constants.emplace_back(node.text);
    else if (node.operation == Operation::IsNull)
        demand.constants.emplace_back();
    for (const condition::Node& operand : node.operands)
        surveyCondition(operand, places, demand);
}

void addDemands(const condition::Node& node, const std::vector<std::size_t>& places, std::vector<Demand>& demands) {
    if (node.operation == condition::Operation::And) {
        for (const condition::Node& operand : node.operands)
            addDemands(operand, places, demands);
        return;
    }
    surveyCondition(node, places, demands.emplace_back());
    demands.back().holds = [node, places](const MadeRow& row) {
        std::vector<ConditionValue> values(places.size());
        for (std::size_t index = 0; index < places.size(); ++index) {
            if (const Json& value = row[places[index]]; value.is_number())
                values[index] = value.get<double>();
            else if (value.is_string())
                values[index] = std::string_view(value.get_ref<const std::string&>());
        }
        return condition::isTrue(node, values);
    };
}

/// A field that is not there yet is added as a measure.
std::size_t placeOfField(const std::string& name, std::vector<MadeField>& fields) {
    const auto place = static_cast<std::size_t>(std::ranges::find(fields, name, &MadeField::label) - fields.begin());
    if (place == fields.size())
        fields.push_back({name});
    return place;
}

/// It adds the fields that only the condition reads.
RowMaker makerMeeting(std::string_view text, std::vector<MadeField>& fields) {
    std::vector<Demand> demands;
    if (const auto tree = condition::parseTree(text, Condition::Subject::Fields)) {
        std::vector<std::size_t> places;
        for (const std::string& variable : tree->variables)
            places.push_back(placeOfField(variable, fields));
        addDemands(tree->root, places, demands);
    }
    return {fields, std::move(demands)};
}

/// A path such as `a.b` is a plain key, since a name is first tried as it stands.
Json recordOfRow(const std::vector<MadeField>& fields, const MadeRow& row) {
    Json record = Json::object();
    for (std::size_t index = 0; index < fields.size(); ++index)
        record[fields[index].label] = row[index];
    return record;
}

Json timeInUnit(Timestamp time, const std::string& unit) {
    const std::int64_t micros = toMicros(time);
    if (unit == "ns")
        return micros * 1000;
    const std::int64_t size = unit == "s" ? kSecond.count() : unit == "ms" ? kMillisecond.count() : 1;
    return micros % size == 0 ? Json(micros / size) : Json(static_cast<double>(micros) / static_cast<double>(size));
}

Pace paceOf(const WindowSettings& window, std::int64_t keys) {
    const WindowTraits traits = window.traits();
    Pace pace;
    (traits.merges ? pace.gap : pace.window) = traits.length;
    if (traits.eventsPerFiring > 0)
        pace.count = std::max(pace.count, 2 * keys * std::min<std::int64_t>(window.count, 100'000));
    return pace;
}

std::vector<MadeField> fieldsOfStatement(const SampleStream& stream, const Scenario& scenario) {
    std::vector<MadeField> fields;
    for (const std::string& key : scenario.groupBy)
        fields.push_back({.label = key, .role = MadeField::Role::Key});
    for (const auto& aggregates : {scenario.policy.aggregates, conditionAggregates(scenario.policy)}) {
        for (const Aggregate& aggregate : aggregates) {
            if (!aggregate.field.empty())
                fields[placeOfField(aggregate.field, fields)].role = MadeField::Role::Measure;
        }
    }
    if (!stream.timeField.empty()) {
        MadeField& time = fields[placeOfField(stream.timeField, fields)];
        time.role = MadeField::Role::Time;
        time.spellTime = [unit = stream.timeUnit](Timestamp when) { return timeInUnit(when, unit); };
    }
    return fields;
}

bool suitsPlainGenerator(const SampleStream& stream, const Scenario& scenario, const std::vector<MadeField>& fields) {
    const auto isMade = [&](const MadeField& field) {
        using enum MadeField::Role;
        return field.role == Time ? field.label == "ts" && stream.timeUnit == "ms"
                                  : field.label == (field.role == Key ? "key" : "value");
    };
    return std::ranges::all_of(fields, isMade) &&
           (!scenario.filter || (scenario.filter->variables() == std::vector<std::string>{"value"} &&
                                 scenario.filter->holds(std::array{ConditionValue(ExactNumber{5})})));
}

} // namespace

Json pacedGenerator(const WindowSettings& window) {
    return tidemark::pacedGenerator(paceOf(window, GeneratorSettings().keys));
}

Json recordMeeting(std::string_view condition, const Json& names) {
    std::vector<MadeField> fields;
    // Equal values meet any condition of a join that could not be read.
    for (const auto& name : names.items())
        fields.push_back({.label = name.key(), .lowest = 1, .highest = 1});
    const MadeRow row = makerMeeting(condition, fields).make(0, {});
    return recordOfRow(fields, row);
}

void addSampleInput(const SampleStream& stream, Draft& draft) {
    const Scenario scenario = draft.scenario();
    const WindowSettings& window = scenario.policy.window;
    std::vector<MadeField> fields = fieldsOfStatement(stream, scenario);
    const RowMaker maker = makerMeeting(scenario.filter ? scenario.filter->text() : "", fields);
    if (fields.size() > kMostSampleFields)
        refuse(0, "the statement reads more than {} fields", kMostSampleFields);
    Json input = {{"name", stream.name}};
    Pace pace = paceOf(window, scenario.groupBy.empty() ? 1 : GeneratorSettings().keys);
    const bool isPlain = suitsPlainGenerator(stream, scenario, fields);
    input.update(isPlain ? tidemark::pacedGenerator(pace) : Json{{"type", "inline"}});
    if (!stream.timeField.empty())
        input.update({{"time_field", stream.timeField}, {"time_unit", stream.timeUnit}});
    if (isPlain) {
        draft.addInput(std::move(input), {0, "input"});
        draft.warn(0, "the statement has no input, so a generator of ts, key and value stands in");
        return;
    }

    pace.wait = scenario.policy.watermark.maxOutOfOrderness;
    pace.count = std::min(pace.count, kMostInlineRecords);
    GeneratorSettings settings = pace.settings();
    settings.start -=
        window.isAligned() ? settings.start.time_since_epoch() % window.traits().grid.step : kZeroDuration;
    bool passes = false;
    GeneratorSource generator(settings, 0, [&](std::int64_t number, Timestamp time) {
        const MadeRow row = maker.make(number, time);
        passes = passes || maker.fits(row);
        return toJsonText(recordOfRow(fields, row));
    });
    std::string arrival = "arrival";
    while (std::ranges::count(fields, arrival, &MadeField::label) > 0)
        arrival += '_';
    input.update({{"arrival_field", arrival}, {"arrival_unit", stream.timeUnit}, {"records", Json::array()}});
    Json& records = input["records"];
    for (RawBatch batch; std::ssize(records) < pace.count && generator.read(batch); batch.clear()) {
        for (std::size_t index = 0; index < batch.size(); ++index)
            records.emplace_back(Json::parse(batch[index].text))[arrival] =
                timeInUnit(batch[index].received, stream.timeUnit);
    }
    draft.warn(
        0, "the statement has no input, and a generator cannot make its fields, so {} made-up inline records stand in",
        pace.count);
    draft.addInput(std::move(input), {0, "input"});
    if (!passes)
        draft.warn(0, "no values were found that pass the filter, so it removes the made-up records");
}

} // namespace tidemark::importing
