#include "analysis/job/job_doctor.h"

#include "analysis/fix_trial.h"
#include "analysis/job/job_checks.h"
#include "formats/output/job_writer.h"
#include "formats/scenario/job_script.h"
#include "model/parallel.h"
#include "model/round_durations.h"
#include "model/text.h"

#include <fmt/ranges.h>

#include <set>

namespace tidemark {
namespace {

using Harm = JobSuspicion::Harm;

/// The costliest is first.
std::vector<JobSuspicion> suspectJob(const RunCopy& run, const Progress& progress, bool seeksCulprits) {
    const JobView job(run);
    JobExamination exam{job, progress, seeksCulprits};
    // Made-up rows say nothing about the real ones.
    const bool isReal = madeUpTables(run.scenario).empty();
    for (const auto check : {checkFailure, checkReading, checkPlan, checkWaiting, checkLateRows, checkJoins}) {
        if (run.journal.contains(run.until.seq) && (isReal || check == checkFailure || check == checkPlan) &&
            progress(0))
            check(exam);
    }
    for (JobSuspicion& finding : exam.found)
        finding.text += isReal ? "" : " The rows are made up.";
    std::ranges::stable_sort(exam.found, {}, [](const JobSuspicion& finding) {
        return std::pair(finding.harm == Harm::Loses ? Harm::HoldsBack : finding.harm, -finding.size);
    });
    return std::move(exam.found);
}

/// A run of the same records under a mended script, and what is wrong with that.
struct Trial {
    RunCopy run;
    std::vector<JobSuspicion> left;

    static std::optional<Trial> of(const RunCopy& run, const std::string& script, const Progress& progress) {
        std::optional<RunCopy> mended = tryFix(run, {"", {{std::string(kJobKey), script}}}, progress);
        return mended ? std::optional(Trial{*mended, suspectJob(*mended, progress, false)}) : std::nullopt;
    }

    bool mends(const JobSuspicion& finding) const {
        const auto same = std::ranges::find(left, finding.subject, &Finding::subject);
        const bool failsAnew =
            run.job->stop && (finding.harm != Harm::Stops || run.job->stop->seq <= finding.moment->seq);
        return !failsAnew && (same == left.end() || (finding.harm == Harm::Loses && 4 * same->size <= finding.size));
    }
};

/// Gives the finding the first of its candidates that a trial shows to mend it, and returns that. In `alone`, a finding
/// that is left has no code if it could be mended too.
std::optional<ScriptChange> prescribe(const RunCopy& run, JobSuspicion& finding, const Progress& progress,
                                      Remedy& alone) {
    constexpr std::size_t kMostTrials = 4;
    const JobPlan& plan = *run.policy().job;
    for (const ScriptChange& change :
         std::span(finding.candidates).first(std::min(finding.candidates.size(), kMostTrials))) {
        const std::optional<Trial> trial = Trial::of(run, withEdits(plan.script, change.edits), progress);
        if (!trial || !trial->mends(finding))
            continue;
        alone = {.fix = fixBetween(plan, *trial->run.policy().job, change.label),
                 .effect = effectBetween(run, trial->run)};
        for (const JobSuspicion& other : trial->left)
            alone.left.emplace_back(other.candidates.empty() ? other.code : "", other.title);
        finding.fix = alone.fix;
        finding.effect = alone.effect;
        return change;
    }
    return std::nullopt;
}

/// Mending one finding may bring another to light, so it goes on for a few rounds.
Remedy combine(const RunCopy& run, std::vector<ScriptChange> changes, const Progress& progress) {
    constexpr int kMostRounds = 3;
    Remedy remedy;
    std::string script = run.policy().job->script;
    std::vector<std::string> labels;
    std::set<std::string> tried;
    for (int round = 0; round < kMostRounds && !changes.empty(); ++round) {
        std::vector<TextEdit> edits;
        for (const ScriptChange& change : changes) {
            edits.insert(edits.end(), change.edits.begin(), change.edits.end());
            // A later value of the same setting takes the place of the earlier.
            const auto stem = [](const std::string& label) {
                return label.substr(0, label.find_first_of("0123456789"));
            };
            std::erase_if(labels, [&](const std::string& label) { return stem(label) == stem(change.label); });
            labels.push_back(change.label);
        }
        const std::optional<Trial> trial = Trial::of(run, script = withEdits(script, edits), progress);
        if (!trial || (trial->run.job->stop && !run.job->stop))
            break;
        remedy = {.fix =
                      fixBetween(*run.policy().job, *trial->run.policy().job, fmt::to_string(fmt::join(labels, ". "))),
                  .effect = effectBetween(run, trial->run)};
        changes.clear();
        for (const JobSuspicion& finding : trial->left) {
            remedy.left.emplace_back(finding.code, finding.title);
            if (!finding.candidates.empty() && finding.harm != Harm::Stops && tried.insert(finding.subject).second)
                changes.push_back(finding.candidates.front());
        }
    }
    return remedy;
}

Remedy prescribeAll(const RunCopy& run, std::vector<JobSuspicion>& findings, const Progress& progress) {
    std::vector<std::optional<ScriptChange>> chosen(findings.size());
    std::vector<Remedy> alone(findings.size());
    forEachInParallel(findings.size(), [&](std::size_t index) {
        chosen[index] = prescribe(run, findings[index], progress, alone[index]);
    });
    std::vector<ScriptChange> changes;
    Remedy remedy;
    for (std::size_t index = 0; index < findings.size(); ++index) {
        if (chosen[index]) {
            changes.push_back(*chosen[index]);
            remedy = alone[index];
        } else if (changes.empty()) {
            remedy.left.emplace_back(findings[index].code, findings[index].title);
        }
    }
    const bool isDone =
        changes.size() <= 1 && std::ranges::none_of(remedy.left, [](const auto& left) { return left.first.empty(); });
    return isDone ? remedy : combine(run, changes, progress);
}

std::string describeWritten(const JobView& job) {
    Timestamp last = kMinusInfinity;
    for (StageId stage = 0; stage < job.size(); ++stage) {
        const StageLog& written = job.moment.log->writtenBy(stage);
        if (const Seq row = written.lastBy(job.run.until); written.has(row))
            last = std::max(last, written.row(row).when.clock);
    }
    if (isFinite(last) && elapsed(last, job.run.until.clock) < 10 * kSecond)
        return "Results are held back.";
    return isFinite(last) ? fmt::format("No row has come since {}.",
                                        job.run.times.brief(std::chrono::floor<std::chrono::seconds>(last)))
                          : "The job has written nothing.";
}

Verdict verdictOfJob(const JobView& job, const std::vector<JobSuspicion>& findings) {
    const std::string written = fmt::format("It writes {}.", countOf(job.rowsWritten(), "row"));
    const auto are = [](std::int64_t count, std::string_view state) {
        return fmt::format("{} {} {}.", countOf(count, "row"), count == 1 ? "is" : "are", state);
    };
    if (findings.empty())
        return {madeUpTables(job.run.scenario).empty() ? "Nothing wrong was found." : "The job runs on made-up rows.",
                written};
    std::int64_t lost = 0;
    for (const JobSuspicion& finding : findings)
        lost += finding.harm == Harm::Loses ? finding.size : 0;
    switch (findings.front().harm) {
    case Harm::Stops:
        return {"Flink would stop this job.",
                fmt::format("It writes {} before that.", countOf(job.rowsWritten(), "row"))};
    case Harm::Misreads:
        return {"The job does not do what it says.", "Any of its rows may be wrong."};
    case Harm::HoldsBack:
        return {describeWritten(job), are(job.total(Outcome::Waiting), "waiting")};
    case Harm::Loses:
        return {are(lost, "lost"), "The results lack them."};
    case Harm::Delays:
        break;
    }
    return {"Something needs a look.", written};
}

/// Each covers a share of the source's records, by how far they were out of order.
std::set<Millis> waitsWorthTrying(const JobView& job, StageId source) {
    std::vector<Millis> disorders;
    Millis newest = kNoWatermark;
    job.forEachRow(source, [&](Seq, const LoggedRow& row) {
        if (row.time != kNever)
            disorders.push_back((newest = std::max(newest, row.time)) - row.time);
    });
    std::ranges::sort(disorders);
    if (disorders.empty() || disorders.back() == 0)
        return {};
    std::set<Millis> waits{disorders.back() / 4, disorders.back() / 2};
    for (const double share : {0.0, 0.9, 0.99, 1.0})
        waits.insert(disorders[static_cast<std::size_t>(share * static_cast<double>(disorders.size() - 1))]);
    return waits;
}

} // namespace

JobSuspicion& JobExamination::add(std::string code, std::string subject, JobSuspicion::Harm harm, const RowRef& row) {
    JobSuspicion& finding = found.emplace_back(
        JobSuspicion{{.code = std::move(code), .stage = row.stage, .subject = std::move(subject)}, harm});
    if (const std::vector<StageId> sources = job.sourcesOf(row.stage); !sources.empty())
        finding.table = job.tableOf(sources.front()).name;
    if (const Seq record = job.has(row) ? job.log(row.stage).row(row.row).record : 0;
        job.run.journal.contains(record)) {
        finding.target = EventRef{record};
        finding.table = job.run.scenario.inputs[job.run.journal.event(record).input].name;
    }
    return finding;
}

void JobExamination::describeRows(JobSuspicion& finding, const std::vector<Seq>& rows) const {
    const StageLog& log = job.log(*finding.stage);
    const LoggedRow& middle = log.row(rows[rows.size() / 2]);
    finding.size = std::ssize(rows);
    finding.during = {std::max(log.row(rows.front()).when.clock, job.run.times.origin),
                      std::max(log.row(rows.back()).when.clock, job.run.times.origin)};
    finding.delay = middle.time == kNever ? kZeroDuration : elapsed(fromMillis(middle.time), middle.when.clock);
    const std::vector<Seq> records = job.recordsOf(*finding.stage, rows);
    if (const std::optional<Blame> blamed = seeksCulprits ? blame(job.run, records, progress) : std::nullopt) {
        finding.culprit = blamed->culprit;
        finding.text =
            fmt::format(" {} of them have {}.",
                        blamed->events.size() == records.size() ? "All" : formatCount(std::ssize(blamed->events)),
                        blamed->culprit.text());
    }
}

FixEffect effectBetween(const RunCopy& before, const RunCopy& after) {
    const auto countsOf = [](const JobView& job) {
        Counts counts{.records = job.run.counts.records, .fired = job.rowsWritten()};
        counts.of(Fate::Dropped) = job.total(Outcome::Dropped);
        counts.of(Fate::Unassigned) = job.total(Outcome::Unmatched);
        counts.of(Fate::Filtered) = job.total(Outcome::Filtered);
        counts.of(Fate::Rejected) = job.moment.stop ? 0 : job.run.counts.of(Fate::Rejected);
        return counts;
    };
    return {.before = countsOf(JobView(before)),
            .after = countsOf(JobView(after)),
            .waitingBefore = JobView(before).total(Outcome::Waiting),
            .waitingAfter = JobView(after).total(Outcome::Waiting),
            .isOfJob = true};
}

std::optional<JobDiagnosis> diagnoseJob(const RunCopy& run, const Progress& progress, bool triesFixes) {
    const Progress goesOn = progress ? progress : [](double) { return true; };
    std::vector<JobSuspicion> findings = suspectJob(run, goesOn, true);
    JobDiagnosis diagnosis{{.remedy = triesFixes ? prescribeAll(run, findings, goesOn) : Remedy()},
                           verdictOfJob(JobView(run), findings)};
    diagnosis.findings.assign(findings.begin(), findings.end());
    if (diagnosis.remedy.fix.edits.empty())
        diagnosis.remedy.effect = effectBetween(run, run);
    if (!findings.empty() && findings.front().harm == Harm::HoldsBack)
        diagnosis.heldBack = std::max<std::int64_t>(findings.front().size, 1);
    return goesOn(0) ? std::optional(std::move(diagnosis)) : std::nullopt;
}

std::vector<WaitTrial> tryWaits(const RunCopy& run, std::uint32_t stage, const Progress& progress) {
    const Progress goesOn = progress ? progress : [](double) { return true; };
    const JobView job(run);
    const ScriptEditor editor(job.plan);
    std::vector<ScriptChange> changes;
    for (const StageId source : job.sourcesOf(stage)) {
        for (const Millis wait : waitsWorthTrying(job, source)) {
            const Duration least = wait * kMillisecond;
            for (ScriptChange& change :
                 editor.setWait(job.tableOf(source), least == kZeroDuration ? least : withMargin(least))) {
                if (changes.empty() || changes.back().label != change.label)
                    changes.push_back(std::move(change));
            }
        }
    }
    std::vector<WaitTrial> trials(changes.size());
    forEachInParallel(changes.size(), [&](std::size_t index) {
        if (const auto mended =
                tryFix(run, {"", {{std::string(kJobKey), withEdits(job.plan.script, changes[index].edits)}}}, goesOn))
            trials[index] = {fixBetween(job.plan, *mended->policy().job, changes[index].label),
                             effectBetween(run, *mended)};
    });
    std::erase_if(trials, [](const WaitTrial& trial) { return trial.fix.edits.empty(); });
    return trials;
}

} // namespace tidemark
