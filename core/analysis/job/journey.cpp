#include "analysis/job/journey.h"

#include "analysis/job/mismatch.h"
#include "model/text.h"
#include "plan/expression_tools.h"

#include <fmt/format.h>

#include <numeric>

namespace tidemark {
namespace {

std::string whyFiltered(const JobView& job, const RowRef& row) {
    const auto* filter = job.detail<FilterPlan>(row.stage);
    if (filter == nullptr) {
        return job.detail<UnnestPlan>(row.stage) != nullptr ? "It has no elements."
               : job.detail<SinkPlan>(row.stage) != nullptr ? "It has NULL in a column that is NOT NULL."
                                                            : "It gave no row here.";
    }
    std::vector<bool> isRead(job.columnsInto(row.stage, 0).size());
    plan::markColumns(filter->condition, isRead);
    ColumnList read;
    for (std::size_t column = 0; column < isRead.size(); ++column) {
        if (isRead[column])
            read.push_back(column);
    }
    return fmt::format("The condition is not true{}{}.", read.empty() ? "" : " for ", job.describeValues(row, read));
}

std::string whyUnmatched(const JobView& job, const RowRef& ref, JourneyStep& step) {
    const LoggedRow& row = job.log(ref.stage).row(ref.row);
    if (job.pairingOf(ref.stage) == nullptr)
        return "It takes back a row that the stage does not have.";
    if (job.log(ref.stage).isReference(row))
        return "No row asked for it.";
    const PartnerSearch search(job, ref.stage, row.side);
    const NoPartner why = search.explain(ref.row);
    if (why.nearest > 0 && !step.other && step.outcome == Outcome::Unmatched)
        step.other = job.log(ref.stage).row(why.nearest).record;
    return search.describe(ref.row, why);
}

std::string whyWaiting(const JobView& job, const RowRef& ref, JourneyStep& step) {
    const LoggedRow& row = job.log(ref.stage).row(ref.row);
    if (job.moment.stop)
        return "The job stopped before anything was decided about it.";
    if (job.log(ref.stage).isReference(row))
        return "It is kept for rows that may ask for it.";
    if (job.plan.stages[ref.stage].followsClock)
        return "It waits for the clock.";
    if (!job.waitsForWatermark(ref.stage))
        return job.pairingOf(ref.stage) != nullptr ? "It waits for a partner. " + whyUnmatched(job, ref, step)
                                                   : "No row has been made from it so far.";
    if (job.watermarkFor(ref.stage, row) <= job.moment.counts[ref.stage].watermark)
        return "It came behind the watermark, and goes on when that next moves. " + describeHolder(job, ref.stage);
    return fmt::format("It {} a watermark of {}. {}",
                       job.detail<IntervalJoinPlan>(ref.stage) != nullptr ? "waits for a partner until" : "needs",
                       job.timeText(job.watermarkFor(ref.stage, row)), describeHolder(job, ref.stage));
}

std::string whyDropped(const JobView& job, const RowRef& ref, JourneyStep& step) {
    const StageLog& log = job.log(ref.stage);
    if (step.other)
        return fmt::format("It came too late: #{} is dated no earlier, and had gone on already.", *step.other);
    step.other = job.moverOf(ref.stage, ref.row);
    return fmt::format("It came too late. {} past {}, and it stood at {}.",
                       step.other ? fmt::format("#{} had moved the watermark", *step.other) : "The watermark had moved",
                       job.timeText(job.watermarkFor(ref.stage, log.row(ref.row), true)),
                       job.timeText(levelAt(log.watermarks, step.when)));
}

std::string whyLost(const JobView& job, const RowRef& ref, const JourneyStep& step) {
    const Seq winner = job.log(ref.stage).ruling(ref.row).other;
    if (step.outcome == Outcome::Duplicate)
        return step.other ? fmt::format("It is a duplicate of #{}.", *step.other) : "It is a duplicate of another row.";
    const auto* rank = job.detail<RankPlan>(ref.stage);
    const auto* windowRank = job.detail<WindowRankPlan>(ref.stage);
    if (!job.has({ref.stage, winner}) || (rank == nullptr && windowRank == nullptr))
        return "It lost its place to another row.";
    ColumnList order;
    std::ranges::transform((rank != nullptr ? rank->ranking : windowRank->ranking).order, std::back_inserter(order),
                           &OrderKey::column);
    return fmt::format("It has {}, and lost its place to a row with {}.", job.describeValues(ref, order),
                       job.describeValues({ref.stage, winner}, order));
}

std::string howPassed(const JobView& job, const RowRef& ref) {
    const LoggedRow& row = job.log(ref.stage).row(ref.row);
    if (job.detail<SourcePlan>(ref.stage) == nullptr || !job.run.journal.contains(row.record))
        return job.log(ref.stage).isReference(row) ? "A row asked for it, and was joined with it."
                                                   : "It went on, or counted in a row that did.";
    return fmt::format("{}.{}", capitalised(describePlace(job.run.journal.raw(row.record))),
                       row.time == kNever ? "" : " It is dated " + job.timeText(row.time) + ".");
}

} // namespace

Tone toneOf(Outcome outcome) {
    using enum Outcome;
    return outcome == Waiting                           ? Tone::Late
           : outcome == Dropped || outcome == Unmatched ? Tone::Lost
           : outcome == Emitted                         ? Tone::Good
                                                        : Tone::Neutral;
}

std::string describeHolder(const JobView& job, StageId stage) {
    const std::optional<Holder> holder = job.holderOf(stage);
    const Millis watermark = job.moment.counts[stage].watermark;
    if (!holder)
        return fmt::format("No partition is active, so the watermark stays at {}.", job.timeText(watermark));
    if (!holder->partition)
        return fmt::format("Subtask {} of {} has no partition, so there is no watermark.", holder->subtask,
                           job.run.scenario.inputs[holder->input].name);
    const std::string name = job.nameOf(*holder->partition);
    if (job.watermarkOf(*holder->partition) == kNoWatermark)
        return fmt::format("There is no watermark, since {} has given none.", name);
    return fmt::format("The watermark is {}, and {} holds it there.", job.timeText(watermark), name);
}

std::vector<std::vector<Seq>> rowsMadeFrom(const JobView& job, const std::vector<Seq>& records) {
    std::vector<std::vector<Seq>> reached(job.size());
    std::vector<Seq> origins;
    for (StageId stage = 0; stage < job.size() && !records.empty(); ++stage) {
        const std::vector<Edge>& inputs = job.plan.stages[stage].inputs;
        const StageLog& log = job.log(stage);
        if (!inputs.empty() &&
            std::ranges::all_of(inputs, [&](const Edge& edge) { return reached[edge.from].empty(); }))
            continue;
        const Seq last = std::min(job.moment.counts[stage].taken,
                                  inputs.empty() ? log.lastBy({records.back(), kPlusInfinity}) : log.lastSeq());
        for (Seq seq = std::max(log.firstSeq(), log.lastBy({records.front() - 1, kPlusInfinity}) + 1); seq <= last;
             ++seq) {
            const std::vector<Seq>& before = inputs.empty() ? records : reached[inputs[log.row(seq).side].from];
            log.readOrigins(seq, origins);
            if (std::ranges::any_of(origins, [&](Seq origin) { return std::ranges::binary_search(before, origin); }))
                reached[stage].push_back(seq);
        }
    }
    return reached;
}

JourneyStep describeStep(const JobView& job, const RowRef& row) {
    const StageLog& log = job.log(row.stage);
    const Ruling& ruling = log.ruling(row.row);
    const bool isDecided = ruling.when <= job.run.until;
    JourneyStep step{row, job.outcomeOf(row.stage, row.row), isDecided ? ruling.when : log.row(row.row).when};
    if (isDecided && log.has(ruling.other) && log.row(ruling.other).record > 0)
        step.other = log.row(ruling.other).record;
    switch (step.outcome) {
    case Outcome::Waiting:
        step.text = whyWaiting(job, row, step);
        break;
    case Outcome::Passed:
        step.text = howPassed(job, row);
        break;
    case Outcome::Filtered:
        step.text = whyFiltered(job, row);
        break;
    case Outcome::Dropped:
        step.text = whyDropped(job, row, step);
        break;
    case Outcome::Duplicate:
    case Outcome::Outranked:
        step.text = whyLost(job, row, step);
        break;
    case Outcome::Unmatched:
        step.text = "It found no partner. " + whyUnmatched(job, row, step);
        break;
    case Outcome::Emitted:
        ColumnList all(std::min<std::size_t>(job.plan.stages[row.stage].columns.size(), 6));
        std::iota(all.begin(), all.end(), 0);
        step.text = fmt::format("The sink {} a row with {}.", adds(log.row(row.row).kind) ? "gets" : "loses",
                                job.describeValues(row, all));
    }
    return step;
}

std::vector<JourneyStep> describeJourney(const JobView& job, Seq record) {
    std::vector<JourneyStep> steps;
    const std::vector<std::vector<Seq>> reached = rowsMadeFrom(job, {record});
    for (StageId stage = 0; stage < job.size(); ++stage) {
        std::array<bool, kOutcomeCount> isTold{};
        const auto outcomeOf = [&](Seq row) { return job.outcomeOf(stage, row); };
        for (const Seq row : reached[stage]) {
            if (std::exchange(isTold[static_cast<std::size_t>(outcomeOf(row))], true))
                continue;
            steps.push_back(describeStep(job, {stage, row}));
            if (const auto alike = std::ranges::count(reached[stage], outcomeOf(row), outcomeOf); alike > 1)
                steps.back().text += fmt::format(" This is the first of {} like it.", countOf(alike, "row"));
        }
    }
    return steps;
}

std::vector<Seq> recordsBehind(const JobView& job, const RowRef& row) {
    std::vector<std::vector<Seq>> rows(row.stage + 1);
    rows.back() = {row.row};
    std::vector<Seq> records;
    std::vector<Seq> origins;
    const auto sortAndThin = [](std::vector<Seq>& numbers) {
        std::ranges::sort(numbers);
        numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    };
    for (StageId stage = row.stage + 1; stage-- > 0;) {
        const std::vector<Edge>& inputs = job.plan.stages[stage].inputs;
        sortAndThin(rows[stage]);
        for (const Seq seq : rows[stage]) {
            if (!job.log(stage).has(seq))
                continue;
            job.log(stage).readOrigins(seq, origins);
            std::vector<Seq>& before = inputs.empty() ? records : rows[inputs[job.log(stage).row(seq).side].from];
            before.insert(before.end(), origins.begin(), origins.end());
        }
    }
    sortAndThin(records);
    std::erase_if(records, [&](Seq seq) { return !job.run.journal.contains(seq); });
    return records;
}

} // namespace tidemark
