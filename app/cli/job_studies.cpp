#include "cli/job_studies.h"

#include "analysis/field_scan.h"
#include "analysis/fix_trial.h"
#include "analysis/job/job_doctor.h"
#include "analysis/job/journey.h"
#include "analysis/job/sink_rows.h"
#include "analysis/search.h"
#include "audit/sink_audit.h"
#include "cli/console.h"
#include "cli/report.h"
#include "cli/studied_run.h"
#include "formats/atomic_file.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_file.h"
#include "model/text.h"
#include "plan/planner.h"

#include <fmt/format.h>

#include <sstream>

namespace tidemark {
namespace {

std::optional<RunCopy> studyJob(const LoadedScenario& loaded, std::optional<Seq> atSeq = std::nullopt) {
    std::optional<StudiedRun> run = StudiedRun::read(loaded);
    if (!run || (atSeq && !run->checkHas(*atSeq)))
        return std::nullopt;
    return RunCopy(atSeq ? run->viewAfter(*atSeq) : run->viewAtEnd());
}

Json stepLine(const JobView& job, const JourneyStep& step, const Report& report) {
    const StageId stage = step.row.stage;
    return {{"type", "step"},
            {"stage", stage},
            {"kind", job.plan.stages[stage].kind()},
            {"outcome", nameOf(step.outcome)},
            {"at", report.time(step.when.clock)},
            {"other", step.other ? Json(*step.other) : Json()},
            {"text", fmt::format("{}, line {}: {}. {}", job.titleOf(stage),
                                 locate(job.plan.script, job.plan.stages[stage].span.begin).line, nameOf(step.outcome),
                                 step.text)}};
}

Json jobRecordLine(const RunCopy& run, Seq seq, const Report& report) {
    const RawRecord record = run.journal.raw(seq);
    const std::string& table = run.scenario.inputs[record.input].name;
    return {
        {"type", "record"},
        {"seq", seq},
        {"table", table},
        {"arrival", report.time(run.journal.event(seq).arrival)},
        {"record", record.text},
        {"text", fmt::format("#{} {}, {}: {}", seq, table, describePlace(record), abridged(messageOf(run, seq), 200))}};
}

/// The rows of all sinks count together, in the order in which they are written.
std::optional<RowRef> writtenRow(const JobView& job, Seq number) {
    std::vector<std::tuple<Position, StageId, Seq>> rows;
    std::vector<Seq> origin;
    for (StageId sink = 0; sink < job.size(); ++sink) {
        const StageLog& written = job.moment.log->writtenBy(sink);
        number -= written.firstSeq() - 1;
        for (Seq seq = written.firstSeq(); seq <= written.lastBy(job.run.until); ++seq) {
            written.readOrigins(seq, origin);
            rows.emplace_back(written.row(seq).when, sink, origin.front());
        }
    }
    std::ranges::sort(rows);
    if (number < 1 || number > std::ssize(rows))
        return std::nullopt;
    const auto& [when, sink, row] = rows.begin()[number - 1];
    return RowRef{sink, row};
}

void addWaiting(const JobView& job, Report& report) {
    for (StageId stage = 0; stage < job.size(); ++stage) {
        if (const std::vector<Seq> rows = job.rowsWith(stage, Outcome::Waiting); !rows.empty()) {
            report.add({{"type", "waiting"},
                        {"stage", stage},
                        {"kind", job.plan.stages[stage].kind()},
                        {"rows", rows.size()},
                        {"seq", job.log(stage).row(rows.front()).record},
                        {"text", fmt::format("{} in {}. The first is #{}. {}", countOf(std::ssize(rows), "waiting row"),
                                             job.mention(stage), job.log(stage).row(rows.front()).record,
                                             describeStep(job, {stage, rows.front()}).text)}});
        }
    }
}

Json jobEffectLine(const FixEffect& effect) {
    return {{"rows_before", effect.before.fired},
            {"rows_after", effect.after.fired},
            {"waiting_before", effect.waitingBefore},
            {"waiting_after", effect.waitingAfter},
            {"lost_before", effect.before.lost()},
            {"lost_after", effect.after.lost()},
            {"unmatched_before", effect.before.of(Fate::Unassigned)},
            {"unmatched_after", effect.after.of(Fate::Unassigned)}};
}

std::string shownScript(const Fix& fix) {
    return scriptWithoutSecrets(planJob(fix.edits.front().second).value());
}

Json jobFindingLine(const Finding& finding, const Report& report) {
    Json line{{"type", "finding"},
              {"code", finding.code},
              {"text", finding.title + ". " + finding.describe()},
              {"fix", nullptr},
              {"culprit", nullptr},
              {"stage", finding.stage ? Json(*finding.stage) : Json()},
              {"table", finding.table.empty() ? Json() : Json(finding.table)},
              {"size", finding.size}};
    if (finding.culprit)
        line["culprit"] = {{"field", finding.culprit->field}, {"value", finding.culprit->value}};
    if (const auto* event = std::get_if<EventRef>(&finding.target))
        line["seq"] = event->seq;
    if (finding.code == "job_fails")
        line.update({{"at", report.time(finding.moment->clock)}, {"seq", finding.moment->seq}});
    if (finding.fix) {
        line["text"] =
            fmt::format("{} Fix: {}. {}", line.value("text", ""), finding.fix->label, describeEffect(*finding.effect));
        line.update({{"fix", {{kJobKey, shownScript(*finding.fix)}}},
                     {"difference", finding.fix->difference},
                     {"effect", jobEffectLine(*finding.effect)}});
    }
    return line;
}

/// A table prints one line of text for each record, so a difference gets one for each of its own.
void addDifference(const Fix& fix, const OutputOptions& output, Report& report) {
    std::istringstream lines(output.format == OutputFormat::Table ? fix.difference : "");
    for (std::string line; std::getline(lines, line);)
        report.add({{"text", "    " + line}});
}

Expected<void> writeMended(const LoadedScenario& loaded, const std::string& script, const std::string& path) {
    if (isJobFile(path))
        return replaceFile(path, script);
    if (std::error_code error; std::filesystem::exists(path, error) && !isScenarioFile(path))
        return failure("cannot write {}: it exists, and is not a scenario", path);
    Json mended = loaded.json;
    mended[kJobKey] = script + "\n";
    return saveScenarioFile(path, mended, loaded.folder);
}

} // namespace

int explainJobCommand(const LoadedScenario& loaded, const OutputOptions& output, std::optional<Seq> seq,
                      std::optional<Seq> atSeq, std::optional<Seq> row) {
    const std::optional<RunCopy> run = studyJob(loaded, atSeq);
    if (!run)
        return kCouldNotRun;
    const JobView job(*run);
    if (job.moment.stop)
        printWarning(job.moment.stopText);
    const std::optional<RowRef> written = row ? writtenRow(job, *row) : std::nullopt;
    if ((seq && (*seq > run->until.seq || !run->journal.contains(*seq))) || (row && !written)) {
        printError(seq ? fmt::format("there is no record {}: the job took {}", *seq, countOf(run->until.seq, "record"))
                       : fmt::format("there is no row {}: the job wrote {}", *row, countOf(job.rowsWritten(), "row")));
        return kBadUsage;
    }
    Report report(output);
    const std::vector<JourneyStep> steps = seq       ? describeJourney(job, *seq)
                                           : written ? std::vector{describeStep(job, *written)}
                                                     : std::vector<JourneyStep>();
    if (seq && steps.empty())
        printWarning(fmt::format("record {} holds no row that a query reads, so it reached no stage", *seq));
    for (const JourneyStep& step : steps)
        report.add(stepLine(job, step, report));
    for (const Seq record : written ? recordsBehind(job, *written) : std::vector<Seq>())
        report.add(jobRecordLine(*run, record, report));
    if (!seq && !row)
        addWaiting(job, report);
    return report.print();
}

int doctorJobCommand(const LoadedScenario& loaded, const OutputOptions& output, bool isCheck) {
    const std::optional<RunCopy> run = studyJob(loaded);
    if (!run)
        return kCouldNotRun;
    Report report(output);
    const std::vector<Finding> findings = diagnoseJob(*run).value().findings;
    for (const Finding& finding : findings) {
        report.add(jobFindingLine(finding, report));
        addDifference(finding.fix.value_or(Fix()), output, report);
    }
    if (findings.empty() && output.format == OutputFormat::Table)
        report.add({{"text", "No findings."}});
    const int status = report.print();
    return status == kDone && isCheck && !findings.empty() ? kFoundTrouble : status;
}

int mendJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& writeTo) {
    const std::optional<RunCopy> run = studyJob(loaded);
    if (!run)
        return kCouldNotRun;
    const JobDiagnosis diagnosis = diagnoseJob(*run).value();
    const Remedy& remedy = diagnosis.remedy;
    const Fix fix =
        remedy.fix.edits.empty() ? Fix{"", {{std::string(kJobKey), run->policy().job->script}}} : remedy.fix;
    Json left = Json::array();
    for (const auto& [code, title] : remedy.left)
        left.push_back(code);
    Report report(output);
    report.add(
        {{"type", "remedy"},
         {kJobKey, shownScript(fix)},
         {"difference", fix.difference},
         {"effect", jobEffectLine(remedy.effect)},
         {"left", left},
         {"text", fmt::format("{} {} {}", diagnosis.verdict.trouble, diagnosis.verdict.cost, remedy.describe())}});
    addDifference(fix, output, report);
    const int status = report.print();
    const Expected<void> saved =
        writeTo.empty() ? Expected<void>() : writeMended(loaded, fix.edits.front().second, writeTo);
    if (!saved)
        printError(saved.error().message);
    return saved ? status : kCouldNotRun;
}

int findInJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& text,
                     const std::string& where) {
    if (!checkSearch(text, where))
        return kBadUsage;
    const std::optional<RunCopy> run = studyJob(loaded);
    if (!run)
        return kCouldNotRun;
    const Matches matches =
        Matches::find(*run, {{Chip::Kind::Text, text}, {Chip::Kind::Condition, where.empty() ? "true" : where}},
                      std::nullopt, {})
            .value();
    Report report(output);
    for (const Seq seq : matches.records())
        report.add(jobRecordLine(*run, seq, report));
    if (matches.records().empty())
        printWarning("no record was found");
    return report.print();
}

int adviseJobCommand(const LoadedScenario& loaded, const OutputOptions& output) {
    const std::optional<RunCopy> run = studyJob(loaded);
    if (!run)
        return kCouldNotRun;
    Report report(output);
    const std::vector<WaitTrial> trials = tryWaits(*run, JobView(*run).size() - 1);
    for (const WaitTrial& trial : trials)
        report.add({{"type", "trial"},
                    {"difference", trial.fix.difference},
                    {"effect", jobEffectLine(trial.effect)},
                    {"text", trial.fix.label + ". " + describeEffect(trial.effect)}});
    if (trials.empty())
        printWarning("no table with a watermark has a record out of order, so there is no wait to try");
    return report.print();
}

int compareJobsCommand(const LoadedScenario& a, const LoadedScenario& b, const OutputOptions& output) {
    if (!a.scenario.policy.job || !b.scenario.policy.job) {
        printError("a job can only be compared with another job");
        return kBadUsage;
    }
    // B runs on the very records that A has read, as long as it has the same inputs.
    const std::optional<RunCopy> first = studyJob(a);
    const bool sharesRecords = first && (a.scenario.isLive() || decodesAlikeForJobs(a.scenario, b.scenario));
    const std::optional<RunCopy> second =
        sharesRecords ? tryFix(*first, {"", {{std::string(kJobKey), b.scenario.policy.job->script + "\n"}}},
                               [](double) { return true; })
        : first       ? studyJob(b)
                      : std::nullopt;
    if (!second) {
        printError("the two jobs could not both be run on these records");
        return kCouldNotRun;
    }
    const JobComparison comparison = compareJobs(*first, *second);
    Report report(output);
    for (const RowChange& change : comparison.changes)
        report.add({{"type", "row_change"},
                    {"sink", change.sink},
                    {"values", parseJson(change.row).value_or(Json())},
                    {"a", change.inFirst},
                    {"b", change.inSecond},
                    {"text", fmt::format("{} {} {}", change.inSecond > change.inFirst ? "only B:" : "only A:",
                                         change.sink, change.row)}});
    report.add({{"type", "summary"},
                {"same", comparison.same},
                {"only_a", comparison.onlyInFirst},
                {"only_b", comparison.onlyInSecond},
                {"text", comparison.describe()}});
    return report.print();
}

int auditJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const AuditOptions& options) {
    const std::optional<RunCopy> run = studyJob(loaded);
    if (!run)
        return kCouldNotRun;
    const Expected<SinkAudit> audit =
        inputOfOutput(options.actualPath)
            .and_then([](const InputSettings& input) { return readJobOutput(input, [](double) { return true; }); })
            .and_then([&](const JobOutput& actual) { return auditSink(*run, actual); });
    if (!audit) {
        printError(audit.error().message);
        return kCouldNotRun;
    }
    std::ranges::for_each(audit->warnings, printWarning);
    Report report(output);
    for (const SinkMismatch& each : audit->mismatches)
        report.add({{"type", "mismatch"},
                    {"kind", each.kind},
                    {"expected", parseJson(each.expected).value_or(Json())},
                    {"actual", parseJson(each.actual).value_or(Json())},
                    {"stage", each.place ? Json(each.place->stage) : Json()},
                    {"text", fmt::format("{}: {}{}{}. {}", each.kind, each.expected,
                                         each.kind == "different" ? " here, but the real job wrote " : "", each.actual,
                                         each.text)}});
    report.add({{"type", "verdict"},
                {"sink", audit->sink},
                {"matched", audit->matched},
                {"mismatches", audit->mismatches.size()},
                {"text", audit->verdict}});
    const int status = report.print();
    return status == kDone && options.isCheck && !audit->mismatches.empty() ? kFoundTrouble : status;
}

} // namespace tidemark
