// The checks of the rows that a job loses: those that come too late, and those that find no partner.

#include "analysis/doctor/checks.h"
#include "analysis/job/job_checks.h"
#include "analysis/job/journey.h"
#include "analysis/job/mismatch.h"
#include "model/decode_plan.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"
#include "syntax/tokens.h"

#include <fmt/format.h>

#include <map>

namespace tidemark {
namespace {

using Harm = JobSuspicion::Harm;

/// The rows of a source whose times lie far ahead of those that came after them, ascending.
std::vector<Seq> rowsAhead(const JobView& job, StageId source) {
    constexpr Seq kNeighbours = 15;
    const StageLog& log = job.log(source);
    const Seq last = job.moment.counts[source].taken;
    const Millis margin = std::max(2 * waitOf(job, source), 5 * kSecond) / kMillisecond;
    std::vector<Seq> ahead;
    job.forEachRow(source, [&](Seq seq, const LoggedRow& row) {
        if (row.time == kNever || !isFinite(row.when.clock))
            return;
        // Without arrivals of its own, a file's clock follows its times, so only its neighbours tell.
        const bool isOnClock = row.time == toMillis(row.when.clock);
        Seq behind = 0;
        for (Seq next = seq + 1;
             isOnClock && next <= std::min(last, seq + kNeighbours) && 2 * (next - seq - behind) <= kNeighbours; ++next)
            behind += log.row(next).time < row.time - margin ? 1 : 0;
        if (row.time > toMillis(row.when.clock) + margin || 2 * behind > kNeighbours)
            ahead.push_back(seq);
    });
    // Where most are ahead, it is a matter of the time zone.
    return 2 * std::ssize(ahead) < last - log.firstSeq() ? ahead : std::vector<Seq>();
}

/// The dropped rows of one stage that came from one table, by their cause.
struct Drops {
    std::vector<Seq> dragged;
    std::vector<Seq> overtaken;
    std::vector<Seq> absurd;
    std::vector<Seq> late;
};

class LateRows {
public:
    LateRows(JobExamination& exam, StageId source)
        : m_exam(exam), m_job(exam.job), m_source(source), m_table(m_job.tableOf(source)),
          m_ahead(rowsAhead(m_job, source)) {}

    void checkStage(StageId stage, const std::vector<Seq>& dropped, const std::vector<Seq>& recordsAhead) {
        Drops drops;
        for (const Seq seq : dropped) {
            const LoggedRow& row = m_job.log(stage).row(seq);
            if (m_job.run.journal.contains(row.record) &&
                m_job.run.journal.event(row.record).input == m_job.inputOf(m_source))
                causeOf(stage, seq, recordsAhead, drops).push_back(seq);
        }
        if (!drops.overtaken.empty())
            addOvertaken(stage, drops.overtaken);
        if (!drops.absurd.empty())
            addAbsurd(stage, drops.absurd);
        if (!drops.late.empty())
            addLate(stage, drops.late);
    }

    std::vector<Seq> recordsAhead() const { return m_job.recordsOf(m_source, m_ahead); }

    /// `cost` is how many rows were dropped because they had moved the watermark.
    void addAhead(std::int64_t cost) {
        JobSuspicion& finding = m_exam.add("future_timestamp", m_table.name + " ahead",
                                           cost > 0 ? Harm::Loses : Harm::Delays, {m_source, m_ahead.front()});
        m_exam.describeRows(finding, m_ahead);
        const LoggedRow& first = m_job.log(m_source).row(m_ahead.front());
        finding.title = finding.culprit
                            ? fmt::format("The clock of {} ran ahead", finding.culprit->text())
                            : fmt::format("{} of {} {} dated far ahead", countOf(std::ssize(m_ahead), "record"),
                                          m_table.name, m_ahead.size() == 1 ? "is" : "are");
        finding.text = fmt::format(
            "#{} is dated {}, far ahead of the rest. A watermark follows such a time, and cannot go back. {}",
            first.record, m_job.timeText(first.time),
            cost > 0 ? fmt::format("That cost {}.", countOf(cost, "row")) : "So far, that has cost no row.");
        finding.caption = (finding.culprit ? finding.culprit->text() : m_table.name) + ": a clock ahead";
        finding.size = std::max<std::int64_t>(cost, 1);
        finding.candidates = m_exam.editor.guardWatermark(m_table, m_job.detail<SourcePlan>(m_source)->watermark->type);
    }

    std::int64_t dragged = 0;

private:
    std::vector<Seq>& causeOf(StageId stage, Seq seq, const std::vector<Seq>& recordsAhead, Drops& drops) {
        const LoggedRow& row = m_job.log(stage).row(seq);
        if (row.time < toMillis(row.when.clock) - 365 * kDay / kMillisecond &&
            row.time < levelAt(m_job.log(stage).watermarks, row.when) - 365 * kDay / kMillisecond)
            return drops.absurd;
        if (!recordsAhead.empty() && std::ranges::binary_search(recordsAhead, m_job.moverOf(stage, seq).value_or(0))) {
            ++dragged;
            return drops.dragged;
        }
        const Position before{row.record - 1, kPlusInfinity};
        const Millis own =
            levelAt(m_job.moment.log->watermarksOf(m_job.run.journal.event(row.record).partition), before);
        return m_table.reading.idleTimeout > kZeroDuration && own < m_job.watermarkFor(stage, row, true) &&
                       m_job.moverOf(stage, seq)
                   ? drops.overtaken
                   : drops.late;
    }

    void addOvertaken(StageId stage, const std::vector<Seq>& rows) {
        JobSuspicion& finding =
            m_exam.add("idle_overtook_data", m_table.name + " overtaken", Harm::Loses, {stage, rows.front()});
        m_exam.describeRows(finding, rows);
        const Duration pause =
            longestPause(m_job, m_job.run.journal.event(m_job.log(stage).row(rows.front()).record).partition);
        finding.title = "The idle timeout overtook the data";
        finding.text = fmt::format(
            "After {} of silence, the watermark went on without a partition of {}. So {} dropped {} that then came.",
            describeDuration(m_table.reading.idleTimeout), m_table.name, m_job.mention(stage),
            countOf(std::ssize(rows), "row"));
        finding.candidates =
            m_exam.editor.setIdleTimeout(m_table, withMargin(std::max(pause, m_table.reading.idleTimeout)));
    }

    void addAbsurd(StageId stage, const std::vector<Seq>& rows) {
        JobSuspicion& finding =
            m_exam.add("bad_timestamp", m_table.name + " absurd", Harm::Loses, {stage, rows.front()});
        m_exam.describeRows(finding, rows);
        finding.title = fmt::format("{} of {} {} over a year too old", countOf(std::ssize(rows), "row"), m_table.name,
                                    rows.size() == 1 ? "is" : "are");
        finding.text =
            fmt::format("The first is dated {}, so {} dropped it. No wait makes up for that.",
                        formatIso(fromMillis(m_job.log(stage).row(rows.front()).time)), m_job.mention(stage));
    }

    /// How far the worst of these records was behind the newest sound time of its table.
    Duration disorderOf(const std::vector<Seq>& records) const {
        Millis newest = kNoWatermark;
        Millis worst = 0;
        m_job.forEachRow(m_source, [&](Seq seq, const LoggedRow& row) {
            if (row.time != kNever && !std::ranges::binary_search(m_ahead, seq))
                newest = std::max(newest, row.time);
            if (row.time < newest && std::ranges::binary_search(records, row.record))
                worst = std::max(worst, newest - row.time);
        });
        return worst * kMillisecond;
    }

    void addLate(StageId stage, const std::vector<Seq>& rows) {
        JobSuspicion& finding =
            m_exam.add("dropped_events", fmt::format("{} late at {}", m_table.name, m_job.titleOf(stage)), Harm::Loses,
                       {stage, rows.front()});
        m_exam.describeRows(finding, rows);
        const Duration disorder = disorderOf(m_job.recordsOf(stage, rows));
        const bool isUnordered =
            2 * std::ssize(rows) > m_job.moment.counts[stage].taken &&
            !isFinite(m_job.run.journal.raw(m_job.log(stage).row(rows.front()).record).envelope.timestamp) &&
            hasMadeUpClock(m_job.run.scenario.inputs[m_job.inputOf(m_source)]);
        finding.table = m_table.name;
        finding.code = isUnordered ? "read_order" : finding.culprit ? "late_group" : finding.code;
        finding.title = isUnordered ? fmt::format("The file of {} is not in the order of its times", m_table.name)
                        : finding.culprit
                            ? fmt::format("Rows with {} come too late", finding.culprit->text())
                            : fmt::format("{} of {} came too late", countOf(std::ssize(rows), "row"), m_table.name);
        finding.text = fmt::format("{} dropped {}. They were up to {} out of order, and the watermark waits {}.{}",
                                   capitalised(m_job.mention(stage)), countOf(std::ssize(rows), "row"),
                                   describeDuration(disorder), describeDuration(waitOf(m_job, m_source)), finding.text);
        finding.caption = fmt::format("{}: too late", finding.culprit ? finding.culprit->text() : m_table.name);
        if (isUnordered)
            finding.advice = "If the job gets them in another order, sort the file, or use a dump of the topic.";
        else if (disorder >= waitOf(m_job, m_source))
            finding.candidates = m_exam.editor.setWait(m_table, withMargin(disorder + kMillisecond));
    }

    JobExamination& m_exam;
    const JobView& m_job;
    StageId m_source;
    const TablePlan& m_table;
    std::vector<Seq> m_ahead;
};

ScriptEditor::Changes respellings(const JobExamination& exam, StageId stage, Seq row, Seq other) {
    const JobView& job = exam.job;
    const Values own = pick(job.log(stage).valuesOf(row), job.keyOf(stage, 0));
    const Values theirs = pick(job.log(stage).valuesOf(other), job.keyOf(stage, 1));
    const auto [left, right] = std::ranges::mismatch(own, theirs);
    const std::string bare(trimmed(left->text()));
    std::vector<std::string> functions;
    if (bare != left->text() || trimmed(right->text()) != right->text())
        functions.emplace_back("TRIM");
    if (bare != trimmed(right->text()))
        functions.emplace_back(right->text() == lowerCase(right->text()) ? "LOWER" : "UPPER");
    const bool isOneEnough =
        right->text() == bare || right->text() == lowerCase(bare) || right->text() == syntax::upperCase(bare);
    ScriptEditor::Changes changes =
        isOneEnough ? exam.editor.wrapJoinKey(stage, functions, false) : ScriptEditor::Changes();
    std::ranges::move(exam.editor.wrapJoinKey(stage, functions, true), std::back_inserter(changes));
    return changes;
}

/// The nearest row with a common key is often no partner, but merely the next one. So it covers nine in ten.
ScriptEditor::Changes widenings(const JobExamination& exam, StageId stage, std::vector<Millis> excesses) {
    const bool isAbove =
        2 * std::ranges::count_if(excesses, [](Millis excess) { return excess > 0; }) > std::ssize(excesses);
    std::erase_if(excesses, [&](Millis excess) { return (excess > 0) != isAbove; });
    std::ranges::sort(excesses, {}, [](Millis excess) { return std::abs(excess); });
    const Millis usual = std::abs(excesses[excesses.size() * 9 / 10]);
    const Millis covered = withMargin(std::min(std::abs(excesses.back()), 3 * usual) * kMillisecond) / kMillisecond;
    return exam.editor.widenBound(stage, isAbove ? covered : -covered);
}

/// A wait with which the rows of one side of a join would all have come before their table's watermark.
ScriptEditor::Changes longerWait(const JobExamination& exam, StageId stage, const std::vector<Seq>& rows) {
    const JobView& job = exam.job;
    const StageLog& log = job.log(stage);
    const std::vector<StageId> sources = job.sourcesOf(job.plan.stages[stage].inputs[log.row(rows.front()).side].from);
    Millis behind = 0;
    for (const Seq row : sources.size() == 1 ? rows : std::vector<Seq>())
        behind = std::max(behind, std::clamp(levelAt(job.log(sources.front()).watermarks, log.row(row).when),
                                             log.row(row).time, kFurthestTime) -
                                      log.row(row).time);
    return behind > 0 ? exam.editor.setWait(job.tableOf(sources.front()),
                                            withMargin(waitOf(job, sources.front()) + behind * kMillisecond))
                      : ScriptEditor::Changes();
}

/// It tells the findings of one join apart.
std::string_view predicateOf(NoPartner::Reason reason) {
    switch (reason) {
    case NoPartner::Reason::NullKey:
        return "found no partner for a NULL key";
    case NoPartner::Reason::OtherSpelling:
        return "found no partner, by the key's spelling";
    case NoPartner::Reason::TooFar:
        return "found no partner within the bounds";
    case NoPartner::Reason::OtherWindow:
        return "found no partner in the same window";
    case NoPartner::Reason::NoVersionYet:
    case NoPartner::Reason::VersionLate:
        return "found no version yet";
    case NoPartner::Reason::VersionGone:
        return "came too late to find a partner";
    default:
        return "found no partner";
    }
}

void addUnmatched(JobExamination& exam, StageId stage, const PartnerSearch& search, const std::vector<Seq>& rows) {
    using enum NoPartner::Reason;
    const JobView& job = exam.job;
    const NoPartner why = search.explain(rows.front());
    JobSuspicion& finding =
        exam.add("unmatched_rows", fmt::format("unmatched at {} for {}", stage, static_cast<int>(why.reason)),
                 Harm::Loses, {stage, rows.front()});
    exam.describeRows(finding, rows);
    finding.title =
        fmt::format("{} of {} {}", countOf(std::ssize(rows), "row"), finding.table, predicateOf(why.reason));
    finding.text =
        fmt::format("In {}, the first is #{}. {}{}", job.mention(stage), job.log(stage).row(rows.front()).record,
                    search.describe(rows.front(), why), finding.text);
    if (job.detail<TemporalJoinPlan>(stage) == nullptr && why.nearest > 0 &&
        job.outcomeOf(stage, why.nearest) == Outcome::Unmatched)
        finding.text += " The stage also counts their would-be partners as unmatched.";
    std::vector<Millis> excesses;
    std::vector<Seq> nearest;
    for (const Seq row : why.reason == TooFar || why.reason == VersionLate ? rows : std::vector<Seq>()) {
        const NoPartner own = search.explain(row);
        excesses.push_back(own.excess);
        nearest.push_back(own.nearest);
    }
    if (why.reason == OtherSpelling)
        finding.candidates = respellings(exam, stage, rows.front(), why.nearest);
    else if (why.reason == TooFar)
        finding.candidates = widenings(exam, stage, excesses);
    else if (why.reason == VersionGone || why.reason == VersionLate)
        finding.candidates = longerWait(exam, stage, why.reason == VersionGone ? rows : nearest);
    else if (why.reason == OtherWindow)
        finding.advice = "An interval join has no boundaries between partners.";
    else if (why.reason == NoVersionYet)
        finding.advice = "A LEFT JOIN would keep such rows, with NULL for the version.";
}

void checkJoin(JobExamination& exam, StageId stage) {
    using Reason = NoPartner::Reason;
    const JobView& job = exam.job;
    const JoinType type = job.pairingOf(stage)->type;
    std::vector<Seq> alone = job.rowsWith(stage, Outcome::Unmatched);
    if (job.detail<JoinPlan>(stage) != nullptr)
        std::ranges::copy(job.rowsWith(stage, Outcome::Waiting), std::back_inserter(alone));
    std::erase_if(alone,
                  [&](Seq row) { return job.log(stage).row(row).side != 0 || !adds(job.log(stage).row(row).kind); });
    if (alone.empty() || type == JoinType::Anti)
        return;
    std::ranges::sort(alone);
    const PartnerSearch search(job, stage, 0);
    std::map<Reason, std::vector<Seq>> rowsByReason;
    const Timestamp lastArrival = job.run.journal.event(job.run.until.seq).arrival;
    for (const Seq row : alone) {
        // The clock runs on after a capture, and an idle timeout may then give up on a row whose partner was still to
        // come.
        const Reason reason = search.explain(row).reason;
        if (reason != Reason::NoSuchKey || !job.run.hasEnded ||
            job.log(stage).ruling(row).when.clock <= plus(lastArrival, job.plan.watermarkInterval))
            rowsByReason[reason].push_back(row);
    }
    for (const auto& [reason, rows] : rowsByReason) {
        // An outer join or a test for a partner expects rows without one, and so does a condition beyond the key.
        const bool isExpected = (reason == Reason::NoSuchKey || reason == Reason::NullKey)
                                    ? type != JoinType::Inner
                                    : reason == Reason::Condition;
        if (!isExpected)
            addUnmatched(exam, stage, search, rows);
    }
}

} // namespace

void checkLateRows(JobExamination& exam) {
    const JobView& job = exam.job;
    std::vector<std::pair<StageId, LateRows>> tables;
    std::vector<Seq> recordsAhead;
    for (StageId stage = 0; stage < job.size(); ++stage) {
        if (const auto* source = job.detail<SourcePlan>(stage); source != nullptr && source->watermark)
            std::ranges::copy(tables.emplace_back(stage, LateRows(exam, stage)).second.recordsAhead(),
                              std::back_inserter(recordsAhead));
    }
    std::ranges::sort(recordsAhead);
    std::int64_t dragged = 0;
    for (StageId stage = 0; stage < job.size(); ++stage) {
        const std::vector<Seq> dropped = job.rowsWith(stage, Outcome::Dropped);
        for (auto& [source, table] : tables) {
            table.checkStage(stage, dropped, recordsAhead);
            dragged += std::exchange(table.dragged, 0);
        }
    }
    // A watermark that is guarded takes no harm from them.
    for (auto& [source, table] : tables) {
        const Expression& rule = *job.detail<SourcePlan>(source)->watermark;
        const bool isGuarded = (rule.calls("-") ? rule.arguments.front() : rule).calls("LEAST");
        if (!table.recordsAhead().empty() && (dragged > 0 || !isGuarded))
            table.addAhead(std::exchange(dragged, 0));
    }
}

void checkJoins(JobExamination& exam) {
    for (StageId stage = 0; stage < exam.job.size(); ++stage) {
        if (exam.job.pairingOf(stage) != nullptr)
            checkJoin(exam, stage);
    }
}

} // namespace tidemark
