#include "sources/scenario_proposal.h"

#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_table.h"
#include "model/round_durations.h"
#include "model/time_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {
namespace {

/// The mean time between events, unless an absurd timestamp has stretched it: then that of the first rows.
Duration usualSpacing(const PreviewTimes& times) {
    constexpr int kAbsurdFactor = 100;
    const Duration mean = elapsed(times.earliest, times.latest) / (times.timedCount - 1);
    std::vector<Timestamp> rows;
    for (const Expected<Timestamp>& time : times.times) {
        if (time)
            rows.push_back(*time);
    }
    std::ranges::sort(rows);
    const auto quarter = std::ssize(rows) / 4;
    if (quarter == 0)
        return mean;
    const Duration middle = elapsed(rows.begin()[quarter], rows.begin()[3 * quarter]) / (2 * quarter);
    return middle > kZeroDuration && mean / kAbsurdFactor > middle ? middle : mean;
}

std::string unitName(TimeUnit unit) {
    return unit == TimeUnit::Guess ? "" : std::string(spellingOf("time_unit", unit));
}

std::string listOf(const std::string& item) {
    return item.empty() ? "" : toJsonText(Json::array({item}));
}

} // namespace

Expected<Preview> previewDataFile(const std::filesystem::path& path) {
    return previewInput({.name = path.stem().string(), .source = {.path = path.string()}});
}

Expected<Preview> previewFileInput(const Json& input) {
    const auto parsed = parseScenario(scenarioForData(input, {.recordsPath = input.value("records", "")}, {}), {});
    if (!parsed)
        return failure("{}", describe(parsed.error().front()).substr(std::size("inputs[0].") - 1));
    return previewInput(parsed->scenario.inputs.front());
}

DataChoices proposeChoices(const Preview& preview) {
    return {preview.proposed,    preview.keyField, preview.valueField, preview.proposedTimes.needsSort(),
            preview.recordsPath, preview.isDump};
}

Duration proposeWindowSize(const PreviewTimes& times) {
    constexpr std::int64_t kEventsPerWindow = 40;
    constexpr std::int64_t kFewestWindows = 8;
    if (times.timedCount < 2 || times.earliest == times.latest)
        return kSecond;
    const std::int64_t events = std::clamp<std::int64_t>(times.timedCount / kFewestWindows, 1, kEventsPerWindow);
    return roundDurationAbove(std::max(kMillisecond, std::min(usualSpacing(times), 1000 * kDay) * events));
}

Json inputForFile(const std::filesystem::path& path) {
    return {{"type", "file"},
            {"path",
             (path.has_filename() ? resolvedPath(path.parent_path()) / path.filename() : resolvedPath(path)).string()}};
}

Json scenarioForData(const Json& input, const DataChoices& choices, const PreviewTimes& times) {
    const FieldSettings& fields = choices.fields;
    const std::string type = input.value("type", "");
    const bool hasArrivals = !fields.arrivalField.empty();
    const bool merges = choices.mergesPartitions && hasArrivals && !fields.partitionField.empty();
    const std::vector<std::pair<std::string_view, std::string>> settings{
        {"inputs[0].records", choices.recordsPath},
        {"inputs[0].time_field", fields.timeField},
        {"inputs[0].time_unit", unitName(fields.timeUnit)},
        {"inputs[0].time_format", fields.timeFormat},
        {"inputs[0].timezone", fields.timezone},
        {"inputs[0].arrival_field", fields.arrivalField},
        {"inputs[0].arrival_unit",
         hasArrivals && fields.arrivalUnit != fields.timeUnit ? unitName(fields.arrivalUnit) : ""},
        {"inputs[0].partition_field", fields.usesBrokerPartitions() && type == "kafka" ? "" : fields.partitionField},
        {"inputs[0].sort", choices.sort && !merges && type == "file" ? "true" : ""},
        {"inputs[0].merge_partitions", merges ? "true" : ""},
        {"time", fields.timeField.empty() && type != "kafka" ? "processing" : "event"},
        {"group_by", listOf(choices.keyField)},
        {"window.type", "tumbling"},
        {"window.size", formatDuration(proposeWindowSize(times))},
        {"aggregates", choices.valueField.empty() ? "" : listOf(choices.function + "(" + choices.valueField + ")")},
    };
    Json scenario{{"version", kScenarioVersion}, {"inputs", Json::array({input})}};
    for (const auto& [key, text] : settings)
        std::ignore = setSetting(scenario, key, text);
    return scenario;
}

Expected<Json> proposeScenario(const std::filesystem::path& path) {
    return previewDataFile(path).map([&](const Preview& preview) {
        return scenarioForData(inputForFile(path), proposeChoices(preview), preview.proposedTimes);
    });
}

} // namespace tidemark
