// The checks of what holds a job's watermarks back. Each goes to the root, so stages that wait for the same table
// share one finding.

#include "analysis/job/job_checks.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

using Harm = JobSuspicion::Harm;

/// The rows that wait at one stage, and what for.
struct Queue {
    StageId stage = 0;
    std::vector<Seq> rows;
    Holder holder;
    /// The source of the holder's table.
    StageId source = 0;
};

std::string rowsWait(std::int64_t count) {
    return countOf(count, "row") + (count == 1 ? " waits" : " wait");
}

/// Longer than the pauses that ended, so that no record is overtaken, unless the silence to be ended is shorter still.
ScriptEditor::Changes idleTimeouts(const JobExamination& exam, StageId source, Duration silence) {
    Duration pause = 8 * kSecond;
    for (PartitionId id = 0; id < exam.job.moment.partitions.size(); ++id) {
        if (const Duration own = longestPause(exam.job, id); own < silence / 2)
            pause = std::max(pause, own);
    }
    return exam.editor.setIdleTimeout(exam.job.tableOf(source),
                                      std::min(withMargin(pause), roundDurationBelow(std::max(silence / 2, kSecond))));
}

bool isNew(const JobExamination& exam, const std::string& subject) {
    return std::ranges::count(exam.found, subject, &Finding::subject) == 0;
}

void addEmptySubtask(JobExamination& exam, const Queue& queue) {
    const JobView& job = exam.job;
    const TablePlan& table = job.tableOf(queue.source);
    if (!isNew(exam, table.name + " subtasks"))
        return;
    const auto partitions = std::ssize(job.partitionsOf(queue.source));
    JobSuspicion& finding = exam.add(partitions > 0 ? "empty_subtask" : "blocking_partition", table.name + " subtasks",
                                     Harm::HoldsBack, {queue.stage, queue.rows.front()});
    finding.table = table.name;
    finding.title = partitions > 0 ? fmt::format("A subtask of {} has no partition, so nothing comes out", table.name)
                                   : fmt::format("The table {} has had no record, so nothing comes out", table.name);
    finding.text = fmt::format("It has {} for {}. Flink goes by the lowest watermark of all subtasks, and an empty one "
                               "never has any. So {} in {}.",
                               countOf(partitions, "partition"), countOf(table.reading.parallelism, "subtask"),
                               rowsWait(std::ssize(queue.rows)), job.mention(queue.stage));
    finding.size = std::ssize(queue.rows);
    if (partitions > 0 && partitions < table.reading.parallelism)
        finding.candidates = exam.editor.setParallelism(table, partitions);
    std::ranges::move(idleTimeouts(exam, queue.source, elapsed(job.run.times.origin, job.run.until.clock)),
                      std::back_inserter(finding.candidates));
}

/// False if the others are not far enough ahead to release any row.
bool addBlockage(JobExamination& exam, const Queue& queue) {
    const JobView& job = exam.job;
    const PartitionId id = *queue.holder.partition;
    const Millis own = job.watermarkOf(id);
    Millis lead = kNoWatermark;
    for (const PartitionId other : job.partitionsOf(queue.stage))
        lead = std::max(lead, std::min(job.watermarkOf(other), toMillis(job.run.until.clock)));
    Duration shortestWait = waitOf(job, queue.source);
    for (const StageId source : job.sourcesOf(queue.stage))
        shortestWait = std::min(shortestWait, waitOf(job, source));
    const auto kept = std::ranges::count_if(
        queue.rows, [&](Seq row) { return job.watermarkFor(queue.stage, job.log(queue.stage).row(row)) <= lead; });
    const Timestamp lastHeard = job.moment.partitions[id].lastHeard;
    const Duration silence = elapsed(lastHeard, job.run.until.clock);
    const Duration tolerated =
        std::max({2 * std::min(longestPause(job, id), silence), job.windowLengthOf(queue.stage), 10 * kSecond});
    // A longer wait is the script's choice, and no delay of the senders.
    const Duration behind =
        own == kNoWatermark ? Duration::max()
                            : (lead - std::min(own, lead)) * kMillisecond - (waitOf(job, queue.source) - shortestWait);
    if (kept == 0 || (behind <= tolerated && (job.rowsWritten() > 0 || behind <= kZeroDuration)))
        return false;
    const std::string name = job.nameOf(id);
    if (!isNew(exam, name + " blocks"))
        return true;
    const bool isSilent = own == kNoWatermark || silence >= behind / 2;
    JobSuspicion& finding =
        exam.add("blocking_partition", name + " blocks", Harm::HoldsBack, {queue.stage, queue.rows.front()});
    finding.table = job.tableOf(queue.source).name;
    finding.title = fmt::format("{}{} is {}, so the {} waits", name == finding.table ? "The table " : "P",
                                name.substr(name == finding.table ? 0 : 1), isSilent ? "silent" : "behind",
                                lowerCase(job.titleOf(queue.stage)));
    finding.text = fmt::format(
        "A stage goes by the lowest watermark before it. That of {} {}, while another has reached {}. So {} in {}.",
        name, own == kNoWatermark ? "has never been set" : "stands at " + job.timeText(own), job.timeText(lead),
        rowsWait(std::ssize(queue.rows)), job.mention(queue.stage));
    finding.size = std::ssize(queue.rows);
    finding.during = {std::max(lastHeard, job.run.times.origin), job.run.until.clock};
    finding.caption =
        fmt::format("{} {}", name, isSilent ? "silent for " + describeDuration(finding.during->length()) : "behind");
    if (isSilent && job.detail<TemporalJoinPlan>(queue.stage) != nullptr &&
        job.leadsTo(queue.source, job.plan.stages[queue.stage].inputs.back().from))
        finding.advice = "With an idle timeout, they get its last versions, however old those are.";
    if (isSilent && job.tableOf(queue.source).reading.idleTimeout == kZeroDuration)
        finding.candidates = idleTimeouts(exam, queue.source, finding.during->length());
    else if (isSilent)
        finding.candidates = idleTimeouts(
            exam, queue.source, std::min(finding.during->length(), job.tableOf(queue.source).reading.idleTimeout));
    else
        finding.advice = "Only its own records move its watermark, so its senders have to catch up.";
    return true;
}

/// How far a record's time ever was behind the newest one of its table.
Duration disorderOf(const JobView& job, StageId source) {
    Millis newest = kNoWatermark;
    Millis worst = 0;
    job.forEachRow(source, [&](Seq, const LoggedRow& row) {
        newest = row.time == kNever ? newest : std::max(newest, row.time);
        worst = row.time == kNever ? worst : std::max(worst, newest - row.time);
    });
    return worst * kMillisecond;
}

bool addSlowness(JobExamination& exam, const Queue& queue, bool doMostWait) {
    const JobView& job = exam.job;
    const TablePlan& table = job.tableOf(queue.source);
    const Duration wait = waitOf(job, queue.source);
    if (wait <= std::max(kMinute, job.windowLengthOf(queue.stage)) || !isNew(exam, table.name + " wait"))
        return false;
    const Duration least = disorderOf(job, queue.source);
    if (wait <= 10 * least)
        return false;
    JobSuspicion& finding = exam.add("slow_results", table.name + " wait", doMostWait ? Harm::HoldsBack : Harm::Delays,
                                     {queue.stage, queue.rows.front()});
    finding.table = table.name;
    finding.title = fmt::format("The watermark of {} makes results slow", table.name);
    finding.text = fmt::format("It waits {}, but no record was more than {} out of order.", describeDuration(wait),
                               describeDuration(least));
    finding.size = std::ssize(queue.rows);
    finding.candidates = exam.editor.setWait(table, withMargin(std::max(least, kSecond / 2)));
    return true;
}

void addStall(JobExamination& exam, const Queue& queue) {
    const JobView& job = exam.job;
    Millis needed = kNever;
    for (const Seq row : queue.rows)
        needed = std::min(needed, job.watermarkFor(queue.stage, job.log(queue.stage).row(row)));
    JobSuspicion& finding = exam.add("stalled_watermark", "stall", Harm::HoldsBack, {queue.stage, queue.rows.front()});
    finding.title = rowsWait(std::ssize(queue.rows)) + " for a later record";
    finding.text = fmt::format("Only records move the watermark, and none has come since {}. In {}, the first of them "
                               "needs a watermark of {}.",
                               job.run.times.brief(job.run.journal.event(job.run.until.seq).arrival),
                               job.mention(queue.stage), job.timeText(needed));
    finding.advice = "Send a heartbeat: a record with the present time, to every partition now and then. An idle "
                     "timeout does not help while all partitions are silent.";
    finding.size = std::ssize(queue.rows);
}

/// The longest silence of a partition that is far longer than its usual pauses. One that lasts to the last record of
/// the run counts too, since an idle timeout may have ended its hold only long after that.
std::optional<TimeSpan> unusualSilence(const JobView& job, PartitionId id) {
    constexpr std::int64_t kFewSteps = 20;
    const SharedLog<Level>& steps = job.moment.log->watermarksOf(id);
    const std::int64_t first = steps.beginIndex();
    const std::int64_t end = steps.partitionPoint([&](const Level& step) { return step.when <= job.run.until; });
    const Timestamp lastHeard = end > first ? steps[end - 1].when.clock : job.run.times.origin;
    TimeSpan longest{lastHeard, job.moment.partitions[id].status == PartitionStatus::Idle
                                    ? job.run.journal.event(job.run.until.seq).arrival
                                    : lastHeard};
    if (end - first < kFewSteps)
        return longest;
    for (std::int64_t step = first + 1; step < end; ++step) {
        if (const TimeSpan gap{steps[step - 1].when.clock, steps[step].when.clock}; gap.length() > longest.length())
            longest = gap;
    }
    return longest.length() > 30 * (elapsed(steps[first].when.clock, lastHeard) / (end - first))
               ? std::optional(longest)
               : std::nullopt;
}

/// A silence that no longer holds the watermark back only delayed the results.
void addPastSilence(JobExamination& exam, StageId stage) {
    const JobView& job = exam.job;
    const std::vector<PartitionId> partitions = job.timedPartitionsOf(stage);
    for (const PartitionId id : partitions.size() > 1 ? partitions : std::vector<PartitionId>()) {
        const std::optional<TimeSpan> gap = unusualSilence(job, id);
        if (!gap || gap->length() <= std::max(2 * job.windowLengthOf(stage), kMinute) ||
            !isNew(exam, job.nameOf(id) + " blocks"))
            continue;
        const Position late = job.run.journal.at(minus(gap->end, kMillisecond));
        const Millis own = levelAt(job.moment.log->watermarksOf(id), late);
        const bool wentOn = std::ranges::any_of(partitions, [&](PartitionId other) {
            return levelAt(job.moment.log->watermarksOf(other), late) > own + gap->length() / kMillisecond / 2;
        });
        if (!wentOn || levelAt(job.log(stage).watermarks, late) > own)
            continue;
        const std::vector<StageId> sources = job.sourcesOf(stage);
        const StageId source = *std::ranges::find(sources, job.moment.partitions[id].input,
                                                  [&](StageId each) { return job.inputOf(each); });
        JobSuspicion& finding = exam.add("blocking_partition", job.nameOf(id) + " blocks", Harm::Delays, {stage, 0});
        finding.table = job.tableOf(source).name;
        finding.title = fmt::format("A silence of {} held results back", job.nameOf(id));
        finding.text = fmt::format("It gave no watermark from {} to {}, so {} had to wait.",
                                   job.run.times.brief(gap->start), job.run.times.brief(gap->end), job.mention(stage));
        finding.during = gap;
        finding.caption = fmt::format("{} silent for {}", job.nameOf(id), describeDuration(gap->length()));
        finding.candidates = idleTimeouts(exam, source, gap->length());
    }
}

void checkQueue(JobExamination& exam, Queue queue) {
    const JobView& job = exam.job;
    const std::optional<Holder> holder = job.holderOf(queue.stage);
    const std::vector<StageId> sources = job.sourcesOf(queue.stage);
    queue.holder = holder.value_or(Holder{job.inputOf(sources.front())});
    queue.source = *std::ranges::find(sources, queue.holder.input, [&](StageId source) { return job.inputOf(source); });
    // The rows of an interval join wait for partners that may never come, and the last windows of any capture are open.
    const bool doMostWait = 2 * std::ssize(queue.rows) > job.moment.counts[queue.stage].taken &&
                            (job.detail<IntervalJoinPlan>(queue.stage) == nullptr || job.rowsWritten() == 0);
    const Duration silence = elapsed(job.run.journal.event(job.run.until.seq).arrival, job.run.until.clock);
    const bool isQuiet =
        job.run.hasEnded ? doMostWait : silence > std::clamp(job.windowLengthOf(queue.stage), 5 * kSecond, kMinute);
    if (holder && !holder->partition)
        addEmptySubtask(exam, queue);
    else if (!(holder && addBlockage(exam, queue)) && !addSlowness(exam, queue, doMostWait) && isQuiet &&
             !exam.has(Harm::HoldsBack))
        addStall(exam, queue);
}

} // namespace

Duration waitOf(const JobView& job, StageId source) {
    const std::optional<Expression>& rule = job.detail<SourcePlan>(source)->watermark;
    const bool hasInterval = rule && rule->calls("-") && rule->arguments.back().isConstant() &&
                             rule->arguments.back().type.kind == TypeKind::DayInterval;
    return hasInterval ? rule->arguments.back().constant.integer() * kMillisecond : kZeroDuration;
}

Duration longestPause(const JobView& job, PartitionId partition) {
    const SharedLog<Level>& steps = job.moment.log->watermarksOf(partition);
    Duration longest{};
    for (std::int64_t step = steps.beginIndex() + 1; step < steps.endIndex() && steps[step].when <= job.run.until;
         ++step)
        longest = std::max(longest, elapsed(steps[step - 1].when.clock, steps[step].when.clock));
    return longest;
}

void checkWaiting(JobExamination& exam) {
    const JobView& job = exam.job;
    // Times in the wrong unit keep everything waiting.
    if (job.moment.stop || std::ranges::count(exam.found, "suspect_time_unit", &Finding::code) > 0)
        return;
    for (StageId stage = 0; stage < job.size(); ++stage) {
        if (!job.waitsForWatermark(stage) || job.sourcesOf(stage).empty())
            continue;
        if (std::vector<Seq> rows = job.rowsWith(stage, Outcome::Waiting); !rows.empty())
            checkQueue(exam, {stage, std::move(rows)});
        addPastSilence(exam, stage);
    }
}

} // namespace tidemark
