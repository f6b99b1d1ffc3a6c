#include "fuzz/decoding.h"

#include "formats/records/record_decoder.h"
#include "fuzz/harness.h"

namespace tidemark::fuzz {

std::vector<std::string> describeRecords(const RawBatch& batch) {
    std::vector<std::string> records;
    for (std::size_t index = 0; index < batch.size(); ++index) {
        const RawRecord record = batch[index];
        records.push_back(fmt::format("{} {}: {}", record.line, record.fault, record.text));
    }
    return records;
}

void checkDecoding(const Scenario& scenario, const RawBatch& raw) {
    RecordDecoder decoder{DecodePlan(scenario)};
    Batch batch{.raw = raw};
    decoder.decode(batch);
    const NewNames names = decoder.takeNewNames();
    require(batch.size() == raw.size(), "every record becomes an event");
    for (std::size_t index = 0; index < batch.size(); ++index) {
        const Event& event = batch.events[index];
        require(event.arrival != kPlusInfinity, "no record arrives at infinity");
        if (event.kind == EventKind::Rejected)
            require(!batch.reasons.at(event.key).empty(), "a rejection has a reason");
        if (event.kind != EventKind::Data)
            continue;
        require(raw[index].fault.empty(), "a faulty record is rejected");
        require(scenario.policy.time == TimeDomain::Processing || isFinite(event.time), "an event time is finite");
        require(splitKey(names.keys.at(event.key)).size() == scenario.groupBy.size(), "a key has a part per field");
        require(event.partition < names.partitions.size(), "a partition has a name");
    }
}

} // namespace tidemark::fuzz
