// The checks of how a job reads its records, and of what its plan does whatever the records.

#include "analysis/doctor/checks.h"
#include "analysis/field_scan.h"
#include "analysis/job/job_checks.h"
#include "formats/rows/job_reader.h"
#include "model/spelling.h"
#include "model/text.h"
#include "model/time_text.h"
#include "plan/expression_tools.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

namespace tidemark {
namespace {

using Harm = JobSuspicion::Harm;

/// Up to about 200 of a stage's rows.
std::vector<Seq> sampleOf(const JobView& job, StageId stage) {
    const Seq first = job.log(stage).firstSeq();
    const Seq last = job.moment.counts[stage].taken;
    std::vector<Seq> rows;
    for (Seq seq = first; seq <= last; seq += (last - first) / 200 + 1)
        rows.push_back(seq);
    return rows;
}

std::vector<bool> columnsReadOf(const JobView& job, StageId source) {
    std::vector<bool> isRead(job.plan.stages[source].columns.size());
    for (const StagePlan& stage : job.plan.stages) {
        for (const Edge& edge : stage.inputs) {
            if (edge.from == source && !edge.projection)
                isRead.assign(isRead.size(), true);
            for (const Expression& column :
                 edge.from == source && edge.projection ? std::span(*edge.projection) : std::span<const Expression>())
                plan::markColumns(column, isRead);
        }
    }
    return isRead;
}

/// Letter case and underscores are the commonest slips.
std::string nearestField(const std::string& column, const std::set<std::string>& fields) {
    const auto bare = [](const std::string& name) {
        std::string letters = lowerCase(name);
        std::erase(letters, '_');
        return letters;
    };
    const auto same = std::ranges::find(fields, bare(column), bare);
    const std::vector<std::string_view> names(fields.begin(), fields.end());
    return same != fields.end() ? *same : std::string(closestTo(column, names));
}

std::set<std::string> fieldsOf(const JobView& job, StageId source, const std::vector<Seq>& rows) {
    std::set<std::string> fields;
    for (const Seq record : job.recordsOf(source, rows)) {
        for (const auto& [name, value] : fieldsOfRecord(job.run.scenario, job.run.journal, record)) {
            if (!name.starts_with('$'))
                fields.insert(name.starts_with("after.") ? name.substr(6) : name);
        }
    }
    return fields;
}

void checkMissingColumns(JobExamination& exam, StageId source) {
    const JobView& job = exam.job;
    const TablePlan& table = job.tableOf(source);
    const std::vector<Seq> sample = sampleOf(job, source);
    std::vector<bool> isMissing = columnsReadOf(job, source);
    for (const Seq row : sample) {
        const Values values = job.log(source).valuesOf(row);
        for (std::size_t column = 0; column < isMissing.size(); ++column)
            isMissing[column] = isMissing[column] && values[column].isNull();
    }
    const std::set<std::string> fields = fieldsOf(job, source, sample);
    std::set<std::string> unclaimed = fields;
    for (const Column& column : table.physical)
        unclaimed.erase(column.name);
    for (std::size_t index = 0; index < table.physical.size() && !sample.empty(); ++index) {
        const std::string& column = table.physical[index].name;
        const std::string field = nearestField(column, unclaimed);
        if (!isMissing[index] || (field.empty() && job.rowsWritten() > 0))
            continue;
        JobSuspicion& finding =
            exam.add("missing_field", table.name + "." + column, Harm::Misreads, {source, sample.front()});
        finding.title = fmt::format("The column {} of {} is NULL", column, table.name);
        finding.text =
            fields.contains(column) ? "The records have that field, but its values do not fit the column's type."
            : field.empty()
                ? "None of the records that were looked at has a field of that name."
                : fmt::format("The records have no field of that name, but they have {}. Flink heeds every letter.",
                              field);
        finding.size = job.moment.counts[source].taken;
        if (!field.empty() && !fields.contains(column))
            finding.candidates = exam.editor.readColumnFrom(table, column, field);
    }
}

void checkTimes(JobExamination& exam, StageId source) {
    constexpr Millis kYear1973 = 100'000'000'000;
    constexpr Millis kYear2001 = 1'000'000'000'000;
    const JobView& job = exam.job;
    const StageLog& log = job.log(source);
    std::vector<Seq> sample = sampleOf(job, source);
    std::erase_if(sample, [&](Seq row) { return log.row(row).time == kNever || !isFinite(log.row(row).when.clock); });
    if (sample.empty())
        return;
    const auto delayOf = [&](Seq row) { return toMillis(log.row(row).when.clock) - log.row(row).time; };
    std::ranges::sort(sample, {}, delayOf);
    const Seq usual = sample[sample.size() / 2];
    const Millis time = log.row(usual).time;
    const TablePlan& table = job.tableOf(source);
    if ((time < kYear1973 && time * 1000 > kYear2001) || time > 100 * kYear2001) {
        JobSuspicion& finding = exam.add("suspect_time_unit", table.name + " unit", Harm::Misreads, {source, usual});
        finding.title = fmt::format("The times of {} are in another unit", table.name);
        finding.text = fmt::format("A usual one is read as {}. So time passes a thousand times too {}.",
                                   formatIso(fromMillis(time)), time < kYear1973 ? "slowly" : "quickly");
        finding.size = job.moment.counts[source].taken;
        finding.candidates = exam.editor.switchTimeUnit(table);
        return;
    }
    const Millis hour = kHour / kMillisecond;
    const Millis hours = floorDiv(delayOf(usual) + hour / 2, hour);
    const auto isNear = [&](Seq row) { return std::abs(delayOf(row) - hours * hour) < hour / 12; };
    if (hours != 0 && std::abs(hours) <= 14 && isNear(sample[sample.size() / 10]) &&
        isNear(sample[sample.size() * 9 / 10])) {
        JobSuspicion& finding = exam.add("zone_mismatch", table.name + " zone", Harm::Delays, {source, usual});
        finding.title = fmt::format("The times of {} may be of another time zone", table.name);
        finding.text = fmt::format("Nearly all are {} {} their arrival.", countOf(std::abs(hours), "hour"),
                                   hours > 0 ? "before" : "after");
        finding.advice = "That matters where they meet the times of another table, or the clock.";
    }
}

void checkSkipped(JobExamination& exam) {
    const RunCopy& run = exam.job.run;
    std::vector<Seq> skipped;
    JobReader reader(run.scenario.inputs);
    std::string reason;
    run.forEach(run.log.rejectedRecords(), [&](Seq seq) {
        if (reader.read(run.journal.raw(seq), run.journal.layout(seq), run.journal.event(seq).arrival) &&
            !reader.whySkipped().empty()) {
            reason = skipped.empty() ? reader.whySkipped() : reason;
            skipped.push_back(seq);
        }
    });
    if (skipped.empty())
        return;
    JobSuspicion& finding =
        exam.found.emplace_back(JobSuspicion{{.code = "rejected_records", .target = EventRef{skipped.front()}}});
    finding.table = run.scenario.inputs[run.journal.event(skipped.front()).input].name;
    finding.subject = "skipped";
    finding.title = shareOf(std::ssize(skipped), run.counts.records, "record") + " skipped";
    finding.text = fmt::format("They cannot be read, which 'ignore-parse-errors' hides. The first is #{}: {}.",
                               skipped.front(), reason);
    finding.size = std::ssize(skipped);
}

bool roundsTime(const Expression& key) {
    const bool readsTime = !key.arguments.empty() && key.arguments.front().type.isTimestamp();
    return (readsTime && (key.calls("FLOOR") || key.calls("DATE_FORMAT"))) ||
           std::ranges::any_of(key.arguments, roundsTime);
}

/// False if the aggregate is meant as one.
bool checkWindowLike(JobExamination& exam, StageId stage, const AggregatePlan& plan) {
    const JobView& job = exam.job;
    const Edge& edge = job.plan.stages[stage].inputs.front();
    StageId before = edge.from;
    while (job.detail<FilterPlan>(before) != nullptr)
        before = job.plan.stages[before].inputs.front().from;
    const bool hasWindows = job.detail<AssignPlan>(before) != nullptr;
    if (!hasWindows && !(edge.projection && std::ranges::any_of(plan.key, [&](std::size_t key) {
                             return roundsTime((*edge.projection)[key]);
                         })))
        return false;
    JobSuspicion& finding = exam.add("not_a_window", "not a window after " + job.titleOf(job.sourcesOf(stage).front()),
                                     hasWindows ? Harm::Misreads : Harm::Delays, {stage, 1});
    finding.title = capitalised(job.mention(stage)) + " is not a window";
    finding.text =
        fmt::format("{} So it updates its rows with every record, and never lets go of them.",
                    hasWindows ? "Flink sees a window only where the GROUP BY has both window_start and window_end."
                               : "It groups by a rounded time, which to Flink is a key like any other.");
    finding.advice = hasWindows ? "" : "Use TUMBLE, and group by window_start and window_end.";
    finding.size = job.moment.counts[stage].given;
    finding.candidates = hasWindows ? exam.editor.groupByBothBounds(stage) : ScriptEditor::Changes();
    return true;
}

/// A state that has stopped growing has as many keys as there are.
void checkGrowth(JobExamination& exam, StageId stage) {
    constexpr std::int64_t kSmall = 50;
    constexpr auto kUnbounded = std::to_array<std::string_view>({"join", "aggregate", "dedup", "rank", "normalize"});
    const JobView& job = exam.job;
    const StagePlan& plan = job.plan.stages[stage];
    const std::int64_t held = job.moment.counts[stage].held;
    const Seq first = job.run.journal.firstSeq();
    const Position middle = job.run.journal.after(std::max(first, (first + job.run.until.seq) / 2));
    const std::int64_t earlier = std::max<std::int64_t>(levelAt(job.log(stage).sizes, middle), 0);
    const bool isPlainJoin = plan.kind() == "join" && !plan.takesUpdates;
    if (std::ranges::count(kUnbounded, plan.kind()) == 0 || held < (isPlainJoin ? 10 : kSmall) ||
        (!isPlainJoin && (earlier == 0 || (held - earlier) * 5 < held * 2)))
        return;
    const Duration length = elapsed(job.run.times.origin, job.run.until.clock);
    JobSuspicion& finding =
        exam.add("growing_state", fmt::format("state of stage {}", stage), Harm::Delays, {stage, 0});
    finding.title = fmt::format("The state of {} only grows", job.mention(stage));
    finding.text = fmt::format("It holds {} rows and keys, and lets none go.", formatCount(held));
    if (length > kZeroDuration && job.run.journal.firstSeq() == 1)
        finding.text +=
            fmt::format(" That is about {} more an hour.",
                        formatCount(std::llround(static_cast<double>(held) * toSeconds(kHour) / toSeconds(length))));
    finding.advice = isPlainJoin ? "Give the join bounds on the times of its two sides, or set table.exec.state.ttl."
                                 : "Use a window, or set table.exec.state.ttl.";
    finding.size = held;
}

} // namespace

void checkFailure(JobExamination& exam) {
    const JobView& job = exam.job;
    const std::optional<JobStop>& stop = job.moment.stop;
    if (!stop || stop->isLimit)
        return;
    JobSuspicion& finding =
        exam.add("job_fails", fmt::format("failure at {}", stop->seq), Harm::Stops, {stop->stage, 0});
    finding.title = fmt::format("Flink would stop the job at record #{}", stop->seq);
    finding.text = fmt::format("It fails in {}. {}", job.mention(stop->stage), stop->reason);
    finding.moment = {stop->seq, stop->at};
    if (!job.run.journal.contains(stop->seq))
        return;
    const RawRecord record = job.run.journal.raw(stop->seq);
    const std::string message = messageOf(job.run, stop->seq);
    finding.target = EventRef{stop->seq};
    finding.text += fmt::format(" The record is of the table {}: {}.", job.run.scenario.inputs[record.input].name,
                                describePlace(record));
    for (const StageId source : job.sourcesOf(stop->stage)) {
        if (job.inputOf(source) != record.input)
            continue;
        finding.table = job.tableOf(source).name;
        if (job.run.log.fate(stop->seq) == Fate::Rejected)
            finding.candidates =
                exam.editor.ignoreParseErrors(job.tableOf(source), message.starts_with('{') && !Json::accept(message));
        else if (stop->reason.find("event time is NULL") != std::string::npos)
            finding.candidates = exam.editor.switchTimeUnit(job.tableOf(source));
    }
}

void checkReading(JobExamination& exam) {
    for (Suspicion& down : checkInputDown(exam.job.run, exam.progress)) {
        down.code = "input_down";
        exam.found.push_back({down, down.isHarmless ? Harm::Delays : Harm::HoldsBack});
    }
    checkSkipped(exam);
    for (StageId stage = 0; stage < exam.job.size(); ++stage) {
        if (exam.job.detail<SourcePlan>(stage) != nullptr) {
            checkMissingColumns(exam, stage);
            checkTimes(exam, stage);
        }
    }
}

void checkPlan(JobExamination& exam) {
    for (StageId stage = 0; stage < exam.job.size(); ++stage) {
        const auto* aggregate = exam.job.detail<AggregatePlan>(stage);
        if (aggregate == nullptr || !checkWindowLike(exam, stage, *aggregate))
            checkGrowth(exam, stage);
    }
}

} // namespace tidemark
