#include "analysis/doctor/checks.h"
#include "formats/records/field_reader.h"
#include "formats/scenario/json.h"
#include "model/decode_plan.h"
#include "model/spelling.h"
#include "model/text.h"
#include "model/time_text.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <set>

namespace tidemark {
namespace {

/// The times when one input, or one of its partitions, could not be read.
struct Outages {
    std::int64_t count = 0;
    /// The last one.
    Position since;
    std::string reason;
    std::optional<Timestamp> until;
};

/// By input and partition. The partition of a whole input is `kNoPartition`.
std::map<std::pair<InputId, PartitionId>, Outages> outagesOf(const RunCopy& run) {
    std::map<std::pair<InputId, PartitionId>, Outages> outages;
    for (const Mark& mark : run.journal.marks()) {
        if (!isReached(mark, run.until))
            break;
        const std::pair name(mark.input, mark.isOfPartition() ? mark.partition : kNoPartition);
        const auto known = outages.find(name);
        const bool isDown = known != outages.end() && !known->second.until;
        if (mark.kind == MarkKind::InputDown || (mark.kind == MarkKind::PartitionBehind && !mark.note.empty())) {
            if (!isDown)
                outages[name] = {outages[name].count + 1, {mark.after, mark.at}, mark.note};
        } else if (isDown && (mark.kind == MarkKind::InputUp || mark.isOfPartition())) {
            known->second.until = mark.at;
        }
    }
    return outages;
}

/// A field that the scenario reads, and what for.
struct FieldUse {
    std::string name;
    std::string_view role;
    std::string_view outcome;
    /// A partition field is looked for in its own input only.
    std::optional<InputId> input;
};

std::vector<FieldUse> fieldUses(const Scenario& scenario) {
    std::vector<FieldUse> uses;
    const auto add = [&](FieldUse use) {
        if (!use.name.empty() && use.name != kDelayField && std::ranges::count(uses, use.name, &FieldUse::name) == 0)
            uses.push_back(std::move(use));
    };
    for (const std::string& name : scenario.groupBy)
        add({name, "key field", "That part of every key is null."});
    for (const ValueColumn& column : ValueColumns(scenario.policy).values)
        add({column.field, "value field", "Its aggregates have nothing to add up."});
    for (std::size_t input = 0; input < scenario.inputs.size(); ++input)
        add({scenario.inputs[input].fields.partitionField, "partition field", "All records count as one partition.",
             static_cast<InputId>(input)});
    for (const std::string& name : scenario.filter ? scenario.filter->variables() : std::vector<std::string>())
        add({name, "field", "The filter reads it as NULL."});
    return uses;
}

/// The same scenario with the field spelt `meant`, where that is one setting.
std::vector<Fix> respelling(const Scenario& scenario, const FieldUse& use, const std::string& meant) {
    const std::string label = "Use " + quotedExcerpt(meant);
    if (use.input)
        return {{label, {{fmt::format("inputs[{}].partition_field", *use.input), meant}}}};
    std::vector<std::string> keys = scenario.groupBy;
    std::ranges::replace(keys, use.name, meant);
    if (keys == scenario.groupBy)
        return {};
    return {{label, {{"group_by", toJsonText(keys)}}}};
}

/// Leaves in `uses` the fields that no record has. Returns the fields of the first records; none if none is readable.
std::set<std::string> strikeOffFound(const RunCopy& run, std::vector<FieldUse>& uses, const Progress& progress) {
    constexpr Seq kRecordsToLearnFrom = 20;
    std::set<std::string> known;
    std::map<InputId, FieldReader> readers;
    Seq readable = 0;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq && !uses.empty() && (seq % 4096 != 0 || progress(0));
         ++seq) {
        const RawRecord record = run.journal.raw(seq);
        FieldReader& reader = readers.try_emplace(record.input, run.scenario.inputs[record.input].name).first->second;
        if (!reader.read(record, run.journal.layout(seq)))
            continue;
        for (Field& field : readable++ < kRecordsToLearnFrom ? reader.leaves() : std::vector<Field>())
            known.insert(std::move(field.name));
        std::erase_if(uses, [&](const FieldUse& use) {
            return use.input.value_or(record.input) == record.input && reader.find(use.name).kind != FieldKind::Missing;
        });
    }
    std::erase_if(uses, [&](const FieldUse& use) { return use.input && !readers.contains(*use.input); });
    return known;
}

} // namespace

bool isAnyInputDown(const RunCopy& run) {
    return std::ranges::any_of(outagesOf(run), [](const auto& entry) { return !entry.second.until; });
}

std::vector<Suspicion> checkInputDown(const RunCopy& run, const Progress& /*progress*/) {
    constexpr std::size_t kMostFindings = 5;
    std::vector<Suspicion> found;
    const auto outages = outagesOf(run);
    for (const auto& [name, last] : outages) {
        const auto [input, partition] = name;
        const bool isWhole = partition == kNoPartition;
        if (!isWhole && last.until && outages.contains({input, kNoPartition}))
            continue;
        const std::string subject = isWhole ? "Input " + run.scenario.inputs[input].name
                                            : "Partition " + run.journal.names().partition(partition).label;
        std::string text =
            last.until ? fmt::format("From {} to {}", run.times.exact(last.since.clock), run.times.exact(*last.until))
            : isFinite(last.since.clock) ? "Since " + run.times.exact(last.since.clock)
                                         : "From the start";
        text += fmt::format(": {}.", abridged(last.reason, 300));
        if (last.count > 1)
            text += fmt::format(" That has happened {} times.", formatCount(last.count));
        text += " Silence in that time does not count as idleness, so windows may wait for it.";
        const char* state = isWhole ? "disconnected" : "unreadable";
        found.push_back({{.title = fmt::format("{} {} {}", abridged(subject, 80), last.until ? "was" : "is", state),
                          .text = std::move(text),
                          .moment = last.since,
                          .subject = subject}});
        found.back().isHarmless = last.until.has_value();
        if (isFinite(last.since.clock))
            found.back().during = {last.since.clock, last.until.value_or(run.until.clock)};
    }
    found.resize(std::min(found.size(), kMostFindings));
    return found;
}

std::vector<Suspicion> checkRejected(const RunCopy& run, const Progress& /*progress*/) {
    const SharedLog<NotableEvent>& rejected = run.log.rejectedRecords();
    const std::int64_t first = countThrough(rejected, run.journal.firstSeq() - 1);
    if (first == countThrough(rejected, run.until.seq))
        return {};
    const Seq seq = rejected[first].seq;
    const RawRecord raw = run.journal.raw(seq);
    Suspicion finding =
        findingAt(run, seq, shareOf(run.counts.of(Fate::Rejected), run.counts.records, "record") + " rejected",
                  fmt::format("The first is #{}, {} of {}: {}.", seq, describePlace(raw),
                              run.scenario.inputs[raw.input].name, abridged(run.journal.reason(seq), 300)));
    finding.size = run.counts.of(Fate::Rejected);
    return {finding};
}

std::vector<Suspicion> checkMissingFields(const RunCopy& run, const Progress& progress) {
    std::vector<FieldUse> missing = fieldUses(run.scenario);
    const std::set<std::string> known = strikeOffFound(run, missing, progress);
    const std::vector<std::string_view> names(known.begin(), known.end());
    std::vector<Suspicion> found;
    for (const FieldUse& use : names.empty() ? std::span<FieldUse>() : missing) {
        const std::string meant(closestTo(use.name, names));
        const std::string hint =
            meant.empty() ? fmt::format("The records have {}.", abridged(fmt::to_string(fmt::join(names, ", ")), 200))
                          : fmt::format("Did you mean {}?", quotedExcerpt(meant));
        Suspicion& finding = found.emplace_back(findingAt(
            run, run.journal.firstSeq(), fmt::format("No record has the {} {}", use.role, quotedExcerpt(use.name)),
            fmt::format("{} {}", use.outcome, hint)));
        finding.subject = use.name;
        if (!meant.empty())
            finding.candidates = respelling(run.scenario, use, meant);
    }
    return found;
}

} // namespace tidemark
