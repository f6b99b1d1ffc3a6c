#include "analysis/field_scan.h"

#include "formats/records/field_reader.h"
#include "model/parallel.h"

#include <absl/container/flat_hash_map.h>

namespace tidemark {
namespace {

constexpr std::size_t kMostCandidates = 32;

/// In a line of kcat, the message is under this name. A job's script calls its fields by their bare names.
const std::string kMessagePrefix = "payload.";

bool isMessageOfJob(const Scenario& scenario, const RawRecord& record) {
    return scenario.policy.job && record.envelope.offset && record.text.find("\"tstype\"") != std::string_view::npos;
}

FieldColumn buildColumn(const Snapshot& run, const std::string& field, Seq first, Seq last) {
    FieldColumn column{first, last};
    std::map<InputId, FieldReader> readers;
    absl::flat_hash_map<std::optional<std::string>, std::size_t> codeOfValue;
    std::vector<std::size_t> codes;
    for (Seq seq = first; seq <= last; ++seq) {
        const RawRecord record = run.journal.raw(seq);
        auto reader = readers.find(record.input);
        if (reader == readers.end())
            reader = readers.emplace(record.input, FieldReader(run.scenario.inputs[record.input].name, {{field, true}}))
                         .first;
        const bool isInMessage =
            isMessageOfJob(run.scenario, record) && !field.starts_with('$') && !field.starts_with(kMessagePrefix);
        std::optional<std::string> value;
        if (reader->second.read(record, run.journal.layout(seq))) {
            if (const FieldValue found =
                    isInMessage ? reader->second.find(kMessagePrefix + field) : reader->second.wanted().front();
                !found.isNull())
                value = found.text;
        }
        const auto [known, isNew] = codeOfValue.try_emplace(value, column.values.size());
        if (isNew)
            column.values.push_back(std::move(value));
        codes.push_back(known->second);
    }
    column.codes = {codes.size(), [&](std::size_t index) { return codes[index]; }};
    return column;
}

/// The fields of the first record whose values all the others have too.
std::vector<FieldShare> sharedValues(const Snapshot& run, const std::vector<Seq>& records) {
    const FieldSettings& fields = run.scenario.inputs[run.journal.event(records.front()).input].fields;
    FieldReader reader;
    std::vector<FieldShare> shared;
    for (const Seq seq : records) {
        if (!reader.read(run.journal.raw(seq), run.journal.layout(seq)))
            return {};
        for (const Field& field : seq == records.front() ? reader.leaves() : std::vector<Field>()) {
            if (!field.value.isNull() && field.name != fields.timeField && field.name != fields.arrivalField &&
                shared.size() < kMostCandidates)
                shared.push_back({field.name, std::string(field.value.text)});
        }
        std::erase_if(shared, [&](const FieldShare& share) { return reader.find(share.field).text != share.value; });
    }
    return shared;
}

} // namespace

std::shared_ptr<const FieldColumn> fieldColumn(const Snapshot& run, const std::string& field, Seq seq) {
    const Seq first = std::max(run.journal.firstSeq(), Journal::chunkEnd(seq) - Journal::kChunkSize + 1);
    const Seq last = std::min(run.journal.lastSeq(), Journal::chunkEnd(seq));
    return run.journal.fieldColumns().get(field, first, last, [&] { return buildColumn(run, field, first, last); });
}

Seq prepareFieldColumns(const Snapshot& run, const std::string& field, Seq seq) {
    constexpr Seq kMostChunks = 32;
    const Seq chunks = std::min(kMostChunks, (run.until.seq - seq) / Journal::kChunkSize + 1);
    forEachInParallel(static_cast<std::size_t>(chunks), [&](std::size_t chunk) {
        fieldColumn(run, field, seq + static_cast<Seq>(chunk) * Journal::kChunkSize);
    });
    return Journal::chunkEnd(seq + (chunks - 1) * Journal::kChunkSize);
}

std::optional<ExactNumber> numberIn(std::string_view text) {
    const bool isCode = text.size() > 1 && (text[0] == '+' || (text[0] == '0' && text[1] != '.'));
    return isCode ? std::nullopt : parseExactNumber(text);
}

std::vector<std::pair<std::string, std::string>> fieldsOfRecord(const Scenario& scenario, const Journal& journal,
                                                                Seq seq) {
    const RawRecord record = journal.raw(seq);
    FieldReader reader(scenario.inputs[record.input].name);
    std::vector<std::pair<std::string, std::string>> fields;
    if (!reader.read(record, journal.layout(seq)))
        return fields;
    const std::string prefix = isMessageOfJob(scenario, record) ? kMessagePrefix : "";
    for (const Field& field : reader.leaves()) {
        if (!field.value.isNull() && field.name.starts_with(prefix))
            fields.emplace_back(field.name.substr(prefix.size()), field.value.text);
    }
    for (const Field& field : reader.envelopeFields())
        fields.emplace_back(field.name, field.value.text);
    if (scenario.inputs.size() > 1)
        fields.emplace_back("$input", scenario.inputs[record.input].name);
    return fields;
}

std::string messageOf(const Snapshot& run, Seq seq) {
    const RawRecord record = run.journal.raw(seq);
    FieldReader reader;
    const bool isWrapped = isMessageOfJob(run.scenario, record) && reader.read(record, run.journal.layout(seq)) &&
                           !reader.find("payload").isNull();
    return std::string(isWrapped ? reader.find("payload").text : record.text);
}

std::optional<FieldShare> rarestSharedValue(const Snapshot& run, const std::vector<Seq>& records,
                                            const Progress& progress) {
    std::optional<FieldShare> rarest;
    for (FieldShare& share : sharedValues(run, records)) {
        const std::int64_t limit = rarest ? rarest->records - 1 : (run.until.seq - run.journal.firstSeq() + 1) / 2;
        for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq && share.records <= limit;) {
            if (!progress(0))
                return std::nullopt;
            const std::shared_ptr<const FieldColumn> column = fieldColumn(run, share.field, seq);
            const auto code = static_cast<std::size_t>(
                std::find(column->values.begin(), column->values.end(), share.value) - column->values.begin());
            share.hasNulls = share.hasNulls || std::ranges::any_of(column->values, std::logical_not());
            for (const Seq last = std::min(column->last, run.until.seq); seq <= last; ++seq)
                share.records += column->codeOf(seq) == code ? 1 : 0;
        }
        if (share.records <= limit)
            rarest = std::move(share);
    }
    return rarest;
}

} // namespace tidemark
