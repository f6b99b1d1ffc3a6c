#include "formats/records/record_decoder.h"

#include "formats/records/input_decoder.h"
#include "model/invariant.h"

#include <algorithm>

namespace tidemark {

struct RecordDecoder::State {
    explicit State(DecodePlan decodePlan) : plan(std::move(decodePlan)) {}

    DecodePlan plan;
    NameInterner names;
    std::vector<std::string> warnings;
    std::vector<InputDecoder> inputs;
};

RecordDecoder::RecordDecoder(DecodePlan plan) : m_state(std::make_unique<State>(std::move(plan))) {
    State& state = *m_state;
    const std::vector<PartitionName> partitions = initialPartitions(state.plan.inputs);
    for (const PartitionName& partition : partitions)
        state.names.addPartition(partition);
    if (state.plan.groupBy.empty())
        state.names.key("");
    for (std::size_t index = 0; index < state.plan.inputs.size(); ++index) {
        const auto id = static_cast<InputId>(index);
        if (state.plan.inputs[index].source.job)
            nameClockField(state.plan.inputs[index]);
        const auto first = std::ranges::lower_bound(partitions, id, {}, &PartitionName::input) - partitions.begin();
        state.inputs.emplace_back(state.plan, id, static_cast<PartitionId>(first), state.names, state.warnings);
    }
}

RecordDecoder::RecordDecoder(RecordDecoder&&) noexcept = default;
RecordDecoder& RecordDecoder::operator=(RecordDecoder&&) noexcept = default;
RecordDecoder::~RecordDecoder() = default;

void RecordDecoder::decode(Batch& batch) {
    State& state = *m_state;
    batch.columnCount = state.plan.columns.count();
    batch.events.assign(batch.raw.size(), Event());
    batch.cells.assign(batch.raw.size() * batch.columnCount, Cell());
    batch.reasons.clear();
    batch.marks.clear();
    survey(batch.raw);
    InputDecoder* const only = batch.raw.size() > 0 ? &state.inputs.at(batch.raw[0].input) : nullptr;
    const std::span<const ReadAhead> ahead = only != nullptr ? only->readAhead(batch) : std::span<const ReadAhead>();
    std::size_t index = 0;
    const auto decodeUpTo = [&](std::size_t end) {
        for (; index < end; ++index) {
            if (index < ahead.size() && only->finish(ahead[index], batch.events[index]))
                continue;
            const RawRecord record = batch.raw[index];
            ensure(record.input < state.inputs.size(), "a record comes from one of the inputs");
            state.inputs[record.input].decode(record, batch, index);
        }
    };
    // Marks are taken in their place among the records, so that ids do not depend on where a batch ends.
    for (const auto& [mark, partition] : batch.raw.marks()) {
        decodeUpTo(static_cast<std::size_t>(mark.after));
        batch.marks.push_back(mark);
        if (mark.kind == MarkKind::InputEnded)
            state.inputs[mark.input].warnOfUnseen();
        if (mark.isOfPartition())
            batch.marks.back().partition =
                state.names.partition(mark.input, state.plan.inputs[mark.input].name, partition, true);
    }
    decodeUpTo(batch.raw.size());
}

void RecordDecoder::survey(const RawBatch& batch) {
    if (std::ranges::all_of(m_state->inputs, &InputDecoder::isSettled))
        return;
    for (std::size_t index = 0; index < batch.size(); ++index)
        m_state->inputs.at(batch[index].input).survey(batch, index);
}

Timestamp RecordDecoder::sortingTimeOf(const RawBatch& batch, std::size_t index) {
    return m_state->inputs[batch[index].input].sortingTimeOf(batch, index);
}

NewNames RecordDecoder::takeNewNames() {
    return m_state->names.takeNewNames();
}

void RecordDecoder::keepKeys(const Batch& batch) {
    for (const Event& event : batch.events) {
        if (event.kind == EventKind::Data)
            m_state->names.keepKey(event.key);
    }
}

void RecordDecoder::freeKeys(const std::vector<bool>& isIdle, std::int64_t takenCount) {
    m_state->names.freeKeys(isIdle, takenCount - 1);
}

std::vector<std::string> RecordDecoder::takeWarnings() {
    return std::exchange(m_state->warnings, {});
}

TimeUnit RecordDecoder::timeUnit(InputId input) const {
    return m_state->inputs[input].timeUnit();
}

} // namespace tidemark
