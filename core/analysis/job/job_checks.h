#pragma once

#include "analysis/doctor/doctor.h"
#include "analysis/job/job_view.h"
#include "analysis/job/script_editor.h"

namespace tidemark {

/// A finding about a job whose fixes have not been tried yet. Its subject names its root, whatever its code.
struct JobSuspicion : Finding {
    /// From the costliest to the least.
    enum class Harm { Stops, Misreads, HoldsBack, Loses, Delays };

    Harm harm = Harm::Loses;
    ScriptEditor::Changes candidates;
};

/// What the checks of one job share.
struct JobExamination {
    const JobView& job;
    const Progress& progress;
    /// The search for a culprit is slow, and a trial does without it.
    bool seeksCulprits = true;
    ScriptEditor editor{job.plan};
    std::vector<JobSuspicion> found;

    /// Adds a finding that points at a row.
    JobSuspicion& add(std::string code, std::string subject, JobSuspicion::Harm harm, const RowRef& row);
    /// Says how many rows it is about, when they came, and which value of a field sets them apart.
    void describeRows(JobSuspicion& finding, const std::vector<Seq>& rows) const;
    bool has(JobSuspicion::Harm harm) const { return std::ranges::count(found, harm, &JobSuspicion::harm) > 0; }
};

// Each adds what it finds. A later one may leave out what an earlier one explains.

void checkFailure(JobExamination& exam);
void checkReading(JobExamination& exam);
void checkPlan(JobExamination& exam);
void checkWaiting(JobExamination& exam);
void checkLateRows(JobExamination& exam);
void checkJoins(JobExamination& exam);

/// How far the table's watermark trails its times.
Duration waitOf(const JobView& job, StageId source);
/// The longest time between two records of a partition.
Duration longestPause(const JobView& job, PartitionId partition);

} // namespace tidemark
