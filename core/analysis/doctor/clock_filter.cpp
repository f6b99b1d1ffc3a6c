#include "analysis/doctor/clock_filter.h"

#include "analysis/field_scan.h"
#include "formats/records/field_reader.h"
#include "model/text.h"
#include "model/time_text.h"

#include <cmath>
#include <fmt/format.h>
#include <set>

namespace tidemark {
namespace {

std::string withoutValue(const FieldShare& share) {
    const std::string field = Condition::nameOf(share.field);
    const std::string test = fmt::format("{} <> {}", field, inQuotes(share.value, '\''));
    return share.hasNulls ? fmt::format("({} IS NULL OR {})", field, test) : test;
}

Fix keepingOnly(const RunCopy& run, const std::string& condition, std::string label = {}) {
    const std::string filter =
        run.scenario.filter ? fmt::format("({}) AND {}", run.scenario.filter->text(), condition) : condition;
    Fix fix{label.empty() || run.scenario.filter ? "Keep only " + abridged(filter, 80) : std::move(label),
            {{"filter", filter}}};
    if (run.engineTraits().hasWatermarkOptions)
        fix.edits.emplace_back("watermark.skip_filtered", "true");
    return fix;
}

/// Times go on rising, so a lower bound still holds tomorrow.
std::optional<std::string> laterThan(const RunCopy& run, Seq seq) {
    const std::string& field = run.scenario.inputs[run.journal.event(seq).input].fields.timeField;
    const auto readsAlike = [&](const InputSettings& input) { return input.fields.timeField == field; };
    FieldReader reader;
    if (field.empty() || !std::ranges::all_of(run.scenario.inputs, readsAlike) ||
        !reader.read(run.journal.raw(seq), run.journal.layout(seq)))
        return std::nullopt;
    // Times in ISO 8601 compare as text, and the trial shows whether these do.
    const FieldValue value = reader.find(field);
    return fmt::format("{} > {}", Condition::nameOf(field),
                       value.toNumber() ? fmt::to_string(*value.toNumber()) : inQuotes(value.text, '\''));
}

} // namespace

std::vector<Fix> filtersForFutureTimes(const RunCopy& run, const std::vector<Seq>& odd, Duration guard,
                                       const Progress& progress) {
    std::vector<Fix> fixes{keepingOnly(
        run, fmt::format("{} >= -{}", kDelayField, toSeconds(guard)),
        fmt::format("Leave out events that are dated more than {} after their arrival", spellDuration(guard)))};
    // Leaving the culprit out does nothing against the next wrong clock, so it is the last resort.
    if (const std::optional<FieldShare> share = odd.size() > 1 ? rarestSharedValue(run, odd, progress) : std::nullopt)
        fixes.push_back(keepingOnly(run, withoutValue(*share)));
    return fixes;
}

std::vector<Fix> filtersForAbsurdTimes(const RunCopy& run, const std::vector<Seq>& odd) {
    constexpr Duration kYear = 365 * kDay;
    std::vector<Fix> fixes{keepingOnly(run, fmt::format("{} < {}", kDelayField, kYear / kSecond),
                                       "Leave out events that are dated more than a year before their arrival")};
    if (const auto bound =
            laterThan(run, std::ranges::max(odd, {}, [&](Seq seq) { return run.journal.event(seq).time; })))
        fixes.push_back(keepingOnly(run, *bound));
    return fixes;
}

} // namespace tidemark
