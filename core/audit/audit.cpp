#include "audit/audit.h"

#include "model/text.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

constexpr std::size_t kMostEvents = 20;

/// How many more events the job counted than the run. None if the output has no counts.
std::optional<double> surplusOf(const Mismatch& mismatch, const Audit& audit, const RunCopy& run) {
    if (audit.measures.front().aggregate)
        return std::nullopt;
    const double theirs =
        mismatch.row ? parseNumber(audit.measures.front().column->cells[*mismatch.row].value_or("")).value_or(0) : 0;
    return theirs - (mismatch.firing ? static_cast<double>(run.log.result(*mismatch.firing).count) : 0);
}

/// Returns the number of windows in which the job counted more events than there are.
std::int64_t findEvents(const RunCopy& run, Audit& audit) {
    absl::flat_hash_map<std::string, std::vector<std::pair<Timestamp, Seq>>> eventsByKey;
    for (const Mismatch& mismatch : audit.mismatches)
        eventsByKey[mismatch.key];
    for (Seq seq = run.journal.firstSeq(); !eventsByKey.empty() && seq <= run.until.seq; ++seq) {
        const Event event = run.journal.event(seq);
        if (const auto events = event.kind == EventKind::Data ? eventsByKey.find(run.journal.names().keyText(event.key))
                                                              : eventsByKey.end();
            events != eventsByKey.end())
            events->second.emplace_back(event.time, seq);
    }
    for (auto& [key, events] : eventsByKey)
        std::ranges::sort(events);
    std::int64_t overfull = 0;
    for (Mismatch& mismatch : audit.mismatches) {
        const auto& events = eventsByKey[mismatch.key];
        std::array<std::vector<Seq>, 2> keptAndLost;
        for (auto event = std::ranges::lower_bound(events, std::pair(mismatch.window.start, Seq{0}));
             event != events.end() && event->first < mismatch.window.end; ++event)
            keptAndLost[isLost(run.log.fate(event->second)) ? 1 : 0].push_back(event->second);
        auto& [kept, lost] = keptAndLost;
        const std::optional<double> surplus = surplusOf(mismatch, audit, run);
        overfull += surplus > static_cast<double>(lost.size()) && mismatch.firing ? 1 : 0;
        // Another policy would keep the first that were lost, or lose the last that were kept.
        const bool hasMore = surplus ? *surplus > 0 : mismatch.kind != MismatchKind::Missing && !lost.empty();
        std::ranges::sort(lost);
        std::ranges::sort(kept, std::greater());
        mismatch.events = hasMore ? lost : kept;
        const double wanted = surplus ? std::min<double>(std::abs(*surplus), kMostEvents) : kMostEvents;
        mismatch.events.resize(std::min(mismatch.events.size(), static_cast<std::size_t>(wanted)));
    }
    return overfull;
}

std::string spelled(Cell value, const Names& names) {
    return value.isText()     ? names.text(value.text()).text
           : value.isNumber() ? fmt::format("{:.10g}", value.number())
                              : "–";
}

std::string describeAgreement(const Agreement& agreement) {
    return fmt::format("{} of {}", formatCount(agreement.matched), countOf(agreement.of, "window"));
}

std::string verdictOn(const Audit& audit, std::int64_t overfull) {
    std::string text = fmt::format("The model matches the job on {}.", describeAgreement(audit.agreement));
    if (audit.agreement.isWhole())
        return text;
    const auto wholes =
        std::ranges::count_if(audit.hypotheses, [](const Hypothesis& each) { return each.agreement.isWhole(); });
    if (wholes > 0)
        return fmt::format("{} {} all {} of the job.{}", text,
                           wholes == 1 ? "The first hypothesis reproduces"
                                       : fmt::format("{} hypotheses reproduce", wholes),
                           countOf(audit.hypotheses.front().agreement.of, "window"),
                           wholes == 1 ? "" : " The output cannot tell them apart.");
    text += audit.hypotheses.empty() && audit.agreement.share() < 0.5
                ? " Nothing that was tried comes near. The output may be of another stream, its columns may be mapped "
                  "wrongly, or the job may have a filter."
                : " Nothing that was tried reproduces them all, and a near match is not a proof.";
    if (overfull > 0)
        text += fmt::format(
            " In {}, the job counted more events than the input has. It may have counted duplicates, as after a "
            "restart, or the input may be incomplete.",
            countOf(overfull, "window"));
    return text;
}

/// `shift` is how much later the output's times are than the run's.
Audit auditShifted(const RunCopy& run, const JobOutput& output, Audit found, Duration shift, const Progress& progress) {
    const Lineup lineup = Lineup::of(output, found.mapping, run.scenario, -shift).value();
    found.measures = lineup.measures();
    found.agreement = lineup.compare(run, &found.mismatches);
    std::ranges::stable_sort(found.mismatches, {}, &Mismatch::window);
    const std::int64_t overfull = findEvents(run, found);
    found.hypotheses = findHypotheses(run, output, lineup, progress);
    if (shift != kZeroDuration)
        found.verdict =
            fmt::format("The job writes local time, so its windows are read as UTC{:+}. ", toSeconds(shift) / 3600);
    found.verdict += verdictOn(found, overfull);
    if (found.agreement.isWhole() && run.rules.emission == EmissionRule::AtEnd && lineup.replacedRows() > 0 &&
        lineup.replacedRows() != replacedResults(run))
        found.verdict += fmt::format(" But the job replaced {} by a later one, and the model {}.",
                                     countOf(lineup.replacedRows(), "result"), formatCount(replacedResults(run)));
    return found;
}

double bestShareOf(const Audit& audit) {
    return std::max(audit.agreement.share(), audit.hypotheses.empty() ? 0 : audit.hypotheses.front().agreement.share());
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
        for (const Lineup::Measure& measure : measures) {
            const std::string name = measures.size() > 1 ? measure.role + " " : "";
            if (mismatch.firing)
                ours.push_back(name + spelled(valueOf(measure, run.log.result(*mismatch.firing)), run.journal.names()));
            if (const std::string text = mismatch.row ? measure.column->cells[*mismatch.row].value_or("–") : "";
                mismatch.row)
                theirs.push_back(name + (parseNumber(text) ? fmt::format("{:.10g}", *parseNumber(text)) : text));
        }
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
    const Expected<Lineup> lineup = Lineup::of(output, found.mapping, run.scenario);
    if (!lineup) {
        found.obstacle = lineup.error().message;
        return found;
    }
    if (lineup->skippedRows() > 0)
        found.warnings.push_back(
            fmt::format("skipped {} of the output without a window", countOf(lineup->skippedRows(), "row")));
    if (run.journal.firstSeq() > 1)
        found.warnings.emplace_back(
            "the oldest records are no longer kept, so their windows are extra: raise limits.max_history");
    Audit best = auditShifted(run, output, found, kZeroDuration, progress);
    if (const Duration shift = shiftOfOutput(run, *lineup); shift != kZeroDuration && bestShareOf(best) < 1) {
        found.mapping = guessMapping(output, run, given, -shift);
        if (Audit local = auditShifted(run, output, found, shift, progress);
            bestShareOf(local) > std::max(bestShareOf(best), 0.5))
            best = std::move(local);
    }
    return progress(1) ? std::optional(std::move(best)) : std::nullopt;
}

} // namespace tidemark
