#include "runtime/extract/job_extract.h"

#include "analysis/field_scan.h"
#include "analysis/job/journey.h"
#include "analysis/job/sink_rows.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_table.h"
#include "model/time_text.h"
#include "runtime/blocking_intake.h"

#include <nlohmann/json.hpp>

#include <set>

namespace tidemark {
namespace {

/// A change log's record keeps its own shape. Any other is written as the row that was read from it.
Json recordOfJob(const JobView& job, StageId source, Seq seq) {
    const Event event = job.run.journal.event(seq);
    const StageLog& log = job.log(source);
    const Seq row = log.lastBy({seq, event.arrival});
    Expected<Json> record = parseJson(messageOf(job.run, seq));
    if (job.tableOf(source).changes != TableChanges::Retractions && log.has(row) && log.row(row).record == seq)
        record = parseJson(jsonOfRow(log.valuesOf(row), job.plan.stages[source].columns));
    Json whole = record && record->is_object() ? *record : Json::object();
    if (!job.tableOf(source).isLookup) {
        const std::string& partition = job.run.journal.names().partition(event.partition).value;
        whole["_partition"] = partition.substr(partition.rfind('/') + 1);
        whole["_arrival"] = formatIso(event.arrival);
    }
    return whole;
}

Json scenarioOfJourney(const JobView& job, const std::set<Seq>& records) {
    Json scenario{
        {"version", kScenarioVersion}, {kJobKey, scriptWithoutSecrets(job.plan) + "\n"}, {"inputs", Json::array()}};
    std::vector<StageId> sources;
    for (StageId stage = 0; stage < job.size(); ++stage) {
        if (job.detail<SourcePlan>(stage) != nullptr)
            sources.push_back(stage);
    }
    std::ranges::sort(sources, {}, [&](StageId source) { return job.inputOf(source); });
    for (const StageId source : sources) {
        const TablePlan& table = job.tableOf(source);
        Json input{{"name", table.name}, {"type", "inline"}};
        if (table.changes != TableChanges::Retractions)
            input["read_by"] = "names";
        if (!table.isLookup)
            input.update({{"arrival_field", "_arrival"}, {"partition_field", "_partition"}});
        for (const PartitionId id : job.partitionsOf(source)) {
            const std::string& partition = job.run.journal.names().partition(id).value;
            input["partitions"].push_back(partition.substr(partition.rfind('/') + 1));
        }
        input["records"] = Json::array();
        for (const Seq seq : records) {
            if (job.run.journal.event(seq).input == job.inputOf(source))
                input["records"].push_back(recordOfJob(job, source, seq));
        }
        scenario["inputs"].push_back(std::move(input));
    }
    return scenario;
}

/// The record, those that decided about it, its partners, and those that put each partition's watermark where it was
/// then.
std::set<Seq> recordsOfJourney(const JobView& job, Seq record, const std::vector<JourneyStep>& steps, Seq lookBack) {
    constexpr std::size_t kFewPartners = 4;
    std::set<Seq> records{record};
    std::vector<Position> moments{job.run.journal.after(record)};
    for (const JourneyStep& step : steps) {
        records.insert(step.other.value_or(record));
        moments.push_back(step.outcome == Outcome::Waiting ? job.run.until : step.when);
        if (const std::vector<Seq> partners = recordsBehind(job, step.row); partners.size() <= kFewPartners)
            records.insert(partners.begin(), partners.end());
    }
    for (const Position moment : moments) {
        for (PartitionId id = 0; id < job.moment.partitions.size(); ++id) {
            const SharedLog<Level>& raised = job.moment.log->watermarksOf(id);
            if (const std::int64_t next = raised.partitionPoint([&](const Level& step) { return step.when <= moment; });
                next > raised.beginIndex())
                records.insert(raised[next - 1].when.seq);
        }
        for (Seq seq = std::max<Seq>(moment.seq - lookBack, 0) + 1;
             seq <= std::min(moment.seq + std::min<Seq>(lookBack, 1), job.run.until.seq); ++seq)
            records.insert(seq);
    }
    std::erase_if(records, [&](Seq seq) { return !job.run.journal.contains(seq); });
    return records;
}

std::vector<std::pair<StageId, Outcome>> outcomesOf(const std::vector<JourneyStep>& steps) {
    std::vector<std::pair<StageId, Outcome>> outcomes;
    outcomes.reserve(steps.size());
    for (const JourneyStep& step : steps)
        outcomes.emplace_back(step.row.stage, step.outcome);
    return outcomes;
}

bool repeatsJourney(const Json& extract, Seq record, const std::vector<JourneyStep>& steps) {
    const auto parsed = parseScenario(extract, {});
    if (!parsed)
        return false;
    BlockingIntake intake(parsed->scenario);
    intake.readToEnd();
    Run run(parsed->scenario, intake.journal());
    run.advance(intake.journal());
    const RunCopy copy(RunView(intake.journal(), run, intake.journal().end()));
    return outcomesOf(describeJourney(JobView(copy), record)) == outcomesOf(steps);
}

} // namespace

Expected<Json> extractJourney(const RunCopy& run, const Selection& selection, const Progress& progress) {
    const JobView job(run);
    const auto* event = std::get_if<EventRef>(&selection);
    const auto* row = std::get_if<RowRef>(&selection);
    const Seq record = event != nullptr                  ? event->seq
                       : row != nullptr && job.has(*row) ? job.log(row->stage).row(row->row).record
                                                         : 0;
    if (!run.journal.contains(record) || record > run.until.seq)
        return failure("an extract of a job shows the journey of one record, so choose a record that the run has");
    const std::vector<JourneyStep> steps = describeJourney(job, record);
    for (const Seq lookBack : {0, 2, 32, 1024, 10'000}) {
        const std::set<Seq> records = recordsOfJourney(job, record, steps, lookBack);
        const Json extract = scenarioOfJourney(job, records);
        if (progress && !progress(0))
            break;
        if (repeatsJourney(extract, std::distance(records.begin(), records.find(record)) + 1, steps))
            return extract;
    }
    return failure("no small set of records gives #{} the same journey: make a recording instead", record);
}

} // namespace tidemark
