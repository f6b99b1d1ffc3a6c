#include "analysis/doctor/clock_filter.h"

#include "analysis/field_scan.h"
#include "formats/records/field_reader.h"
#include "model/text.h"

#include <cmath>
#include <fmt/format.h>
#include <set>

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

Fix keepingOnly(const RunCopy& run, const std::string& condition) {
    Fix fix{"Keep only " + abridged(condition, 80),
            {{"filter",
              run.scenario.filter ? fmt::format("({}) AND {}", run.scenario.filter->text(), condition) : condition}}};
    if (run.engineTraits().hasWatermarkOptions)
        fix.edits.emplace_back("watermark.skip_filtered", "true");
    return fix;
}

/// The time field of a record as it is written, and its number if it is one.
std::pair<std::string, std::optional<double>> writtenTime(const RunCopy& run, Seq seq) {
    FieldReader reader;
    if (!reader.read(run.journal.raw(seq), run.journal.layout(seq)))
        return {};
    const FieldValue value = reader.find(run.scenario.inputs[run.journal.event(seq).input].fields.timeField);
    return {std::string(value.text), value.toNumber()};
}

} // namespace

std::optional<Fix> timeFilter(const RunCopy& run, const std::vector<Seq>& odd, Side side) {
    constexpr std::size_t kMostValues = 5;
    const Event first = run.journal.event(odd.front());
    const std::string& field = run.scenario.inputs[first.input].fields.timeField;
    const auto readsAlike = [&](const InputSettings& input) { return input.fields.timeField == field; };
    if (field.empty() || !std::ranges::all_of(run.scenario.inputs, readsAlike))
        return std::nullopt;
    const bool isBefore = side == Side::Before;
    const auto extremes = std::ranges::minmax(odd, {}, [&](Seq seq) { return run.journal.event(seq).time; });
    const Seq nearest = isBefore ? extremes.max : extremes.min;
    if (const std::optional<double> number = writtenTime(run, nearest).second)
        return keepingOnly(run, fmt::format("{} {} {}", Condition::nameOf(field), isBefore ? '>' : '<', *number));
    std::set<std::string> values;
    for (auto seq = odd.begin(); seq != odd.end() && values.size() <= kMostValues; ++seq)
        values.insert(inQuotes(writtenTime(run, *seq).first, '\''));
    if (values.size() <= kMostValues)
        return keepingOnly(run, fmt::format("{} NOT IN ({})", Condition::nameOf(field), fmt::join(values, ", ")));
    // Times in ISO 8601 compare as text, and the trial shows whether these do.
    return keepingOnly(run, fmt::format("{} {} {}", Condition::nameOf(field), isBefore ? '>' : '<',
                                        inQuotes(writtenTime(run, nearest).first, '\'')));
}

std::vector<Fix> clockFilters(const RunCopy& run, const std::vector<Seq>& odd, Duration guard,
                              const Progress& progress) {
    std::vector<Fix> fixes;
    const bool mayReadTime = !run.rules.runsTimeFiltersLate();
    if (const std::optional<std::string> bound = mayReadTime ? boundOnLead(run, odd.front(), guard) : std::nullopt)
        fixes.push_back(keepingOnly(run, *bound));
    if (const std::optional<Fix> byTime = mayReadTime ? timeFilter(run, odd, Side::After) : std::nullopt)
        fixes.push_back(*byTime);
    // A value names the culprit, but it should not take many sound records with it.
    if (const std::optional<FieldShare> share = rarestSharedValue(run, odd, progress)) {
        const bool isExact = odd.size() > 1 && share->records == std::ssize(odd);
        fixes.insert(isExact ? fixes.begin() : fixes.end(), keepingOnly(run, withoutValue(*share)));
    }
    return fixes;
}

} // namespace tidemark
