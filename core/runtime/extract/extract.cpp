#include "runtime/extract/extract.h"

#include "formats/records/field_reader.h"
#include "formats/scenario/migration.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_text.h"
#include "model/text.h"
#include "model/time_text.h"
#include "runtime/blocking_intake.h"
#include "runtime/extract/job_extract.h"
#include "runtime/extract/record_choice.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr const char* kTimeField = "_time";
constexpr const char* kArrivalField = "_arrival";

Json jsonOfCell(const FieldValue& cell) {
    std::string scratch;
    if (cell.isNull())
        return {};
    return cell.toNumber() ? numberOrText(std::string(cell.plainText(scratch))) : Json(cell.text);
}

Json inlineRecord(const Snapshot& run, Seq seq) {
    const RawRecord raw = run.journal.raw(seq);
    const Event event = run.journal.event(seq);
    Json record = Json::object();
    if (FieldReader reader; run.journal.layout(seq) && reader.read(raw, run.journal.layout(seq))) {
        for (const Field& field : reader.fields())
            record[field.name] = jsonOfCell(field.value);
    } else if (Expected<Json> parsed = parseJson(raw.text); parsed && parsed->is_object()) {
        record = std::move(*parsed);
    } else {
        record["_unreadable"] = raw.text;
    }
    if (raw.envelope.topic)
        record["$topic"] = *raw.envelope.topic;
    if (raw.envelope.key)
        record["$key"] = *raw.envelope.key;
    if (raw.envelope.topic && raw.envelope.partition)
        record["$partition"] = brokerPartitionName(*raw.envelope.topic, *raw.envelope.partition);
    record.erase(kTimeField);
    if (run.scenario.policy.time == TimeDomain::Event && isEvent(event))
        record[kTimeField] = formatIso(event.time);
    record[kArrivalField] = formatIso(event.arrival);
    return record;
}

Json inlineInput(const Snapshot& run, const Json& source, InputId id) {
    const InputSettings& settings = run.scenario.inputs[id];
    Json input{{"name", settings.name}, {"type", "inline"}, {"arrival_field", kArrivalField}};
    if (run.scenario.policy.time == TimeDomain::Event)
        input["time_field"] = kTimeField;
    // An explicit watermark is still read as the input's times were.
    for (const char* key : {"time_unit", "timezone"}) {
        const std::string value = SettingScope(source, id).effective(key);
        if (!run.scenario.policy.watermark.explicitField.empty() && !value.empty())
            input[key] = value;
    }
    std::vector<std::string> partitions = settings.fields.partitions;
    for (const Mark& mark : run.journal.marks()) {
        if (mark.kind == MarkKind::PartitionAnnounced && mark.input == id && settings.fields.usesBrokerPartitions())
            partitions.push_back(run.journal.names().partition(mark.partition).value);
    }
    if (!settings.fields.partitionField.empty())
        input["partition_field"] = settings.fields.partitionField;
    if (!partitions.empty())
        input["partitions"] = std::set(partitions.begin(), partitions.end());
    input["records"] = Json::array();
    return input;
}

/// Enough to tell whether two runs gave the same result.
std::string describeResult(const Journal& journal, const DecisionLog& log, FiringId id) {
    const FiringFacts& firing = log.firings()[id];
    std::string text =
        fmt::format("{} {} {} {} {} {}", journal.names().keyLabel(firing.key), toMicros(extentOf(firing).start),
                    toMicros(extentOf(firing).end), nameOf(firing.timing), firing.count, toMicros(firing.at));
    for (const Cell value : log.values(id))
        text += " " + (value.isText() ? journal.names().text(value.text()).text : formatValue(value.number()));
    return text;
}

bool showsTheSame(const RunCopy& run, const ExtractSubject& subject, const std::vector<Seq>& records,
                  const Json& extract) {
    const auto parsed = parseScenario(extract, {});
    if (!parsed)
        return false;
    BlockingIntake intake(parsed->scenario);
    intake.readToEnd();
    const Journal& journal = intake.journal();
    Run repeat(parsed->scenario, journal);
    repeat.advance(journal);

    // Records that arrived together may have changed places between inputs, but not within one.
    std::vector<std::vector<Seq>> repeated(run.scenario.inputs.size());
    for (Seq seq = journal.lastSeq(); seq > 0; --seq)
        repeated[journal.event(seq).input].push_back(seq);
    for (const Seq seq : records) {
        std::vector<Seq>& ofInput = repeated[run.journal.event(seq).input];
        if (ofInput.empty() || ofInput.back() > repeat.head().seq ||
            (subject.events.contains(seq) && repeat.log().fate(ofInput.back()) != run.log.fate(seq)))
            return false;
        ofInput.pop_back();
    }
    std::set<std::string> results;
    for (FiringId id = 0; id < repeat.log().firings().endIndex(); ++id)
        results.insert(describeResult(journal, repeat.log(), id));
    return std::ranges::all_of(subject.firings,
                               [&](FiringId id) { return results.contains(describeResult(run.journal, run.log, id)); });
}

} // namespace

Json inlineScenario(const Snapshot& run, const Json& source, const std::vector<Seq>& records) {
    Json scenario = withVersion(source);
    for (std::size_t input = 0; input < run.scenario.inputs.size(); ++input)
        scenario["inputs"][input] = inlineInput(run, source, static_cast<InputId>(input));
    for (const Seq seq : records)
        scenario["inputs"][run.journal.event(seq).input]["records"].push_back(inlineRecord(run, seq));
    return scenario;
}

Expected<Json> extractScenario(const RunCopy& run, const Json& source, const Selection& selection,
                               const Progress& progress) {
    constexpr std::size_t kMostRecords = 50'000;
    if (run.job)
        return extractJourney(run, selection, progress);
    Expected<ExtractSubject> subject = subjectOf(run, selection);
    if (!subject)
        return tl::unexpected(subject.error());
    for (const std::optional<Seq> lookBack : {std::optional<Seq>(), {0}, {64}, {1024}, {Seq{kMostRecords}}}) {
        std::set<Seq> chosen = chooseRecords(run, *subject, lookBack);
        if (chosen.size() > kMostRecords && !lookBack)
            return failure("an extract holds at most {} records: select less, or make a recording",
                           formatCount(kMostRecords));
        if (chosen.size() > kMostRecords || (progress && !progress(0)))
            break;
        // An extract's inputs end early, which must neither fire its open windows nor release its watermark.
        for (const char* onEnd : {"hold", "wait", "flush"}) {
            const std::vector<Seq> records(chosen.begin(), chosen.end());
            Json extract = inlineScenario(run, source, records);
            extract["on_end"] = onEnd;
            if (showsTheSame(run, *subject, records, extract))
                return extract;
            if (run.hasEnded)
                chosen.insert(run.until.seq);
        }
    }
    return failure(
        "no small scenario has the same outcome, as with manual triggers or a live clock: make a recording instead");
}

} // namespace tidemark
