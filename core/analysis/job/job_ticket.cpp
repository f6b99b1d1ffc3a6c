#include "analysis/fix_trial.h"
#include "analysis/job/job_doctor.h"
#include "analysis/job/job_view.h"
#include "model/text.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

namespace tidemark {
namespace {

TextTable stageTable(const JobView& job) {
    TextTable table{"",
                    {"stage", "line", "taken", "given", "waiting", "filtered", "dropped", "unmatched", "watermark"}};
    for (StageId stage = 0; stage < job.size(); ++stage) {
        const StageCounts& counts = job.moment.counts[stage];
        std::vector<std::string>& row = table.rows.emplace_back(std::vector{
            job.titleOf(stage), std::to_string(locate(job.plan.script, job.plan.stages[stage].span.begin).line),
            formatCount(counts.taken), formatCount(counts.given)});
        for (const Outcome outcome : {Outcome::Waiting, Outcome::Filtered, Outcome::Dropped, Outcome::Unmatched})
            row.push_back(formatCount(job.count(stage, outcome)));
        row.push_back(job.timeText(counts.watermark));
    }
    return table;
}

} // namespace

std::optional<Ticket> writeJobTicket(const RunCopy& run, const Progress& progress) {
    const std::optional<JobDiagnosis> diagnosis = diagnoseJob(run, progress);
    if (!diagnosis)
        return std::nullopt;
    const Remedy& remedy = diagnosis->remedy;
    const bool hasFix = !remedy.fix.edits.empty();
    Ticket ticket{"Tidemark report on a job that reads " + describeInputs(run.scenario),
                  {{"Cause", describeCause(diagnosis->findings)},
                   {"Cost", diagnosis->verdict.trouble + " " + diagnosis->verdict.cost},
                   {"Fix", hasFix ? remedy.fix.label + "." : remedy.describe()},
                   {"Tried", hasFix ? remedy.describeOutcome() : "No change of the script is proposed."},
                   {"Basis", fmt::format("{} of {}, under the rules of Flink SQL 2.1.",
                                         countOf(run.counts.records, "record"), describeInputs(run.scenario))}}};
    if (hasFix) {
        TextTable lines{"", {"", "line of the script"}};
        for (const std::string& line : std::vector<std::string>(absl::StrSplit(remedy.fix.difference, '\n')))
            lines.rows.push_back({line.starts_with('+') ? "new" : "old", line.substr(2)});
        ticket.sections.push_back({"The change", {}, {lines}});
    }
    ticket.sections.push_back(findingsSection(diagnosis->findings));
    ticket.sections.push_back({"Stages", {}, {stageTable(JobView(run))}});
    return ticket;
}

} // namespace tidemark
