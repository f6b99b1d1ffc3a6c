#include "sources/sorted_source.h"

#include "formats/records/input_decoder.h"
#include "sources/batch_size.h"

#include <algorithm>

namespace tidemark {
namespace {

DecodePlan planFor(const InputSettings& input, InputId id) {
    Scenario scenario;
    scenario.inputs.resize(std::size_t{id} + 1);
    scenario.inputs.back().fields = input.fields;
    return DecodePlan(scenario);
}

} // namespace

SortedSource::SortedSource(std::unique_ptr<Source> unsorted, const InputSettings& input, InputId id)
    : m_unsorted(std::move(unsorted)), m_decoder(planFor(input, id)) {
    if (input.source.mergesPartitions)
        m_partitions.emplace(input.name, std::vector<WantedField>{{input.fields.partitionField}});
    if (input.source.job && m_partitions && input.fields.usesBrokerPartitions() &&
        input.fields.arrivalField == kBrokerTimeField)
        m_announcesFor = id;
}

Expected<ReadState> SortedSource::read(RawBatch& batch) {
    if (!m_isSorted)
        return gather();
    for (const auto& [name, newest] : std::exchange(m_newestByPartition, {})) {
        if (m_announcesFor)
            batch.addMark({{.kind = MarkKind::PartitionAnnounced, .input = *m_announcesFor}, name});
    }
    for (; m_next < m_places.size() && !isFull(batch); ++m_next) {
        const Place& place = m_places[m_next];
        batch.append(m_batches[place.batch], place.index, std::size_t{place.index} + 1);
    }
    if (m_next < m_places.size())
        return ReadState::More;
    if (m_error)
        return batch.empty() ? Expected<ReadState>(tl::unexpected(*m_error)) : ReadState::More;
    m_batches.clear();
    return ReadState::Ended;
}

std::optional<double> SortedSource::progress() const {
    if (m_isSorted)
        return m_places.empty() ? 1 : 0.5 + 0.5 * static_cast<double>(m_next) / static_cast<double>(m_places.size());
    const std::optional<double> gathered = m_unsorted->progress();
    return gathered ? std::optional(*gathered / 2) : std::nullopt;
}

Timestamp SortedSource::turnOf(const RawBatch& batch, std::size_t index) {
    const Envelope envelope = batch[index].envelope;
    const bool isOfBroker = m_announcesFor && envelope.partition;
    Timestamp arrival = isOfBroker ? envelope.timestamp : m_decoder.sortingTimeOf(batch, index);
    if (!isFinite(arrival) && !m_places.empty())
        arrival = m_places.back().arrival;
    if (m_announcesFor)
        return isOfBroker ? turnInPartition(partitionNameOf(envelope), arrival) : arrival;
    if (!m_partitions || !m_partitions->read(batch, index))
        return arrival;
    return turnInPartition(fmt::format("{}/{}", envelope.topic.value_or(""), m_partitions->wanted().front().text),
                           arrival);
}

Timestamp SortedSource::turnInPartition(const std::string& partition, Timestamp arrival) {
    Timestamp& newest = m_newestByPartition.try_emplace(partition, kMinusInfinity).first->second;
    return newest = std::max(newest, arrival);
}

Expected<ReadState> SortedSource::gather() {
    RawBatch batch;
    Expected<ReadState> state = m_unsorted->read(batch);
    if (!state) { // what came before the fault is still delivered
        m_error = state.error();
        state = ReadState::Ended;
    }
    if (!m_announcesFor)
        m_decoder.survey(batch);
    for (std::uint32_t index = 0; index < batch.size(); ++index)
        m_places.push_back({turnOf(batch, index), static_cast<std::uint32_t>(m_batches.size()), index});
    if (!batch.empty()) {
        batch.shrinkToFit();
        m_batches.push_back(std::move(batch));
    }
    if (*state != ReadState::Ended)
        return state;
    std::ranges::sort(m_places);
    m_isSorted = true;
    return ReadState::More;
}

} // namespace tidemark
