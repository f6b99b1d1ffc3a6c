#include "analysis/doctor/clock_filter.h"

#include "analysis/field_scan.h"
#include "formats/records/field_reader.h"
#include "model/text.h"

#include <cmath>

namespace tidemark {
namespace {

/// Holds of the records that are at most `guard` ahead of their arrival, if both times are numbers of one unit.
std::optional<std::string> boundOnLead(const RunCopy& run, Seq example, Duration guard) {
    const Event event = run.journal.event(example);
    const FieldSettings& fields = run.scenario.inputs[event.input].fields;
    FieldReader reader;
    if (run.scenario.inputs.size() > 1 || fields.arrivalField.empty() ||
        !reader.read(run.journal.raw(example), run.journal.layout(example)))
        return std::nullopt;
    const std::optional<double> time = reader.find(fields.timeField).toNumber();
    const std::optional<double> arrival = reader.find(fields.arrivalField).toNumber();
    if (!time || !arrival || *time == 0)
        return std::nullopt;
    const double unit = std::pow(10, std::round(std::log10(static_cast<double>(toMicros(event.time)) / *time)));
    if (!(std::abs(*arrival * unit - static_cast<double>(toMicros(event.arrival))) <
          static_cast<double>(guard.count())))
        return std::nullopt;
    return fmt::format("{} - {} <= {:.15g}", Condition::nameOf(fields.timeField),
                       Condition::nameOf(fields.arrivalField), static_cast<double>(guard.count()) / unit);
}

std::string withoutValue(const FieldShare& share) {
    const std::string field = Condition::nameOf(share.field);
    const std::string test = fmt::format("{} <> {}", field, inQuotes(share.value, '\''));
    return share.hasNulls ? fmt::format("({} IS NULL OR {})", field, test) : test;
}

} // namespace

std::optional<Fix> clockFilter(const RunCopy& run, const std::vector<Seq>& odd, Duration guard,
                               const Progress& progress) {
    const auto reads = [&](const std::string& field) {
        return run.scenario.filter && std::ranges::count(run.scenario.filter->variables(), field) > 0;
    };
    const bool mayReadTime = !run.rules.runsTimeFiltersLate();
    if (!mayReadTime && reads(run.scenario.inputs[run.journal.event(odd.front()).input].fields.timeField))
        return std::nullopt;
    // A value names the culprit, but it should not take many sound records with it.
    const std::optional<FieldShare> share = rarestSharedValue(run, odd, progress);
    std::optional<std::string> condition = mayReadTime ? boundOnLead(run, odd.front(), guard) : std::nullopt;
    if (share && (!condition || (odd.size() > 1 && share->records == std::ssize(odd))))
        condition = withoutValue(*share);
    if (!condition)
        return std::nullopt;
    Fix fix{"Keep only " + abridged(*condition, 80),
            {{"filter",
              run.scenario.filter ? fmt::format("({}) AND {}", run.scenario.filter->text(), *condition) : *condition}}};
    if (run.engineTraits().hasWatermarkOptions)
        fix.edits.emplace_back("watermark.skip_filtered", "true");
    return fix;
}

} // namespace tidemark
