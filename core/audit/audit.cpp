#include "audit/audit.h"

#include "audit/hypotheses.h"
#include "audit/suspect_events.h"
#include "audit/verdict.h"
#include "model/text.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

std::string spelled(Cell value, const Names& names) {
    return value.isText()     ? names.text(value.text()).text
           : value.isNumber() ? fmt::format("{:.15g}", value.number())
                              : "–";
}

std::string describeAgreement(const Agreement& agreement) {
    return fmt::format("{} of {}", formatCount(agreement.matched), countOf(agreement.of, "window"));
}

Audit auditLinedUp(const RunCopy& run, const Lineup& lineup, Audit found, const Progress& progress) {
    Trials trials(run, lineup, progress);
    found.measures = lineup.measures();
    found.agreement = agreementOf(run, trials.input(), lineup, progress, &found.mismatches);
    std::ranges::stable_sort(found.mismatches, {}, &Mismatch::window);
    found.overfullWindows = findSuspectEvents(run, found.measures, found.mismatches);
    found.unchecked = findUnchecked(run, lineup, found.mapping);
    found.hypotheses = findHypotheses(trials, progress);
    found.verdict = verdictOn(found, run, lineup);
    found.hasFailed = !found.mismatches.empty() || (found.agreement.of == 0 && !lineup.output().isEmpty());
    return found;
}

double bestShareOf(const Audit& audit) {
    return std::max(audit.agreement.share(), audit.hypotheses.empty() ? 0 : audit.hypotheses.front().agreement.share());
}

/// A long output of a steady stream may fit an hour later by chance, which must not excuse a wrong window.
bool isBetterReading(const Audit& local, const Audit& plain) {
    return bestShareOf(local) > std::max(bestShareOf(plain), 0.5) &&
           (plain.agreement.share() < 0.5 || local.agreement.outside < plain.agreement.outside);
}

} // namespace

TextTable Audit::mismatchTable(const RunCopy& run, std::size_t mostRows) const {
    TextTable table{"", {"in the job", "key", "window", "model", "job", "events"}};
    for (const Mismatch& mismatch : std::span(mismatches).first(std::min(mismatches.size(), mostRows))) {
        std::vector<std::string> parts;
        std::ranges::transform(splitKey(mismatch.key), std::back_inserter(parts),
                               [](KeyPart part) { return abridged(part.value_or("null"), 60); });
        std::vector<std::string> ours;
        std::vector<std::string> theirs;
        for (const Measure& measure : measures) {
            const std::string name = measures.size() > 1 ? measure.role + " " : "";
            if (mismatch.expected)
                ours.push_back(name + spelled(measure.expected(run, *mismatch.expected), run.journal.names()));
            if (!mismatch.rows.empty())
                theirs.push_back(name + measure.actual(mismatch.rows).value_or("–"));
        }
        if (measures.empty() && mismatch.expected)
            ours.push_back(countOf(mismatch.expected->count, "event"));
        const auto joined = [](const std::vector<std::string>& texts) {
            return texts.empty() ? "–" : abridged(fmt::to_string(fmt::join(texts, ", ")), 200);
        };
        table.rows.push_back({std::string(nameOf(mismatch.kind)), joined(parts), run.times.span(mismatch.window),
                              joined(ours), joined(theirs),
                              mismatch.events.empty() ? "" : fmt::format("#{}", fmt::join(mismatch.events, " #"))});
    }
    return table;
}

Ticket::Section Audit::section(const RunCopy& run) const {
    constexpr std::size_t kMostRows = 20;
    Ticket::Section section{"Audit",
                            {fmt::format("The job's output is {}. {}", outputName,
                                         obstacle.empty() ? verdict : capitalised(obstacle) + ".")}};
    TextTable tried{"", {"hypothesis", "reproduces"}};
    for (const Hypothesis& hypothesis : hypotheses)
        tried.rows.push_back({hypothesis.describe(), describeAgreement(hypothesis.agreement)});
    for (TextTable& table : std::array{tried, mismatchTable(run, kMostRows)}) {
        if (!table.rows.empty())
            section.tables.push_back(std::move(table));
    }
    if (mismatches.size() > kMostRows)
        section.paragraphs.push_back(fmt::format("The table has the first {} of {} mismatches.", kMostRows,
                                                 formatCount(std::ssize(mismatches))));
    return section;
}

std::optional<Audit> audit(const RunCopy& run, const JobOutput& output, const ColumnMapping& given,
                           const Progress& progress) {
    Audit found{.outputName = output.name, .mapping = guessMapping(output, run, given), .warnings = output.warnings};
    const Expected<Lineup> lineup = Lineup::of(output, found.mapping, run);
    if (!lineup) {
        found.obstacle = lineup.error().message;
        return found;
    }
    if (lineup->skippedRows() > 0)
        found.warnings.push_back(
            fmt::format("skipped {} of the output without a window", countOf(lineup->skippedRows(), "row")));
    if (run.journal.firstSeq() > 1)
        found.warnings.emplace_back(
            "the oldest records are no longer kept, so their windows are not compared: raise limits.max_history");
    Audit best = auditLinedUp(run, *lineup, found, progress);
    found.zoneOfOutput = bestShareOf(best) < 1 ? likelyZone(run, *lineup, LocalTimes::OfOutput) : std::nullopt;
    if (found.zoneOfOutput) {
        const Duration shift = -found.zoneOfOutput->offset;
        found.mapping = guessMapping(output, run, given, shift);
        if (const Expected<Lineup> shifted = Lineup::of(output, found.mapping, run, shift)) {
            if (Audit local = auditLinedUp(run, *shifted, found, progress); isBetterReading(local, best))
                best = std::move(local);
        }
    }
    return progress(1) ? std::optional(std::move(best)) : std::nullopt;
}

} // namespace tidemark
