#include "engine/subtasks.h"

#include <charconv>

namespace tidemark {

Subtasks::Subtasks(const EngineSettings& engine, std::size_t inputCount)
    : m_perInput(static_cast<std::uint32_t>(engine.parallelism)), m_jumpsWhenIdle(engine.version >= FlinkVersion::V22),
      m_subtasks(traitsOf(engine.type).hasSubtasks ? m_perInput * inputCount : 1), m_seatedByInput(inputCount) {
    for (SubtaskId id = 0; id < size(); ++id)
        m_merged.count(id, kMinusInfinity);
}

Subtasks::Seat Subtasks::seat(PartitionId partition, InputId input, std::string_view value) {
    SubtaskId id = 0;
    if (size() > 1) {
        // A broker's partition is called like `orders/2`.
        value.remove_prefix(value.rfind('/') + 1);
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
        const std::uint32_t place = m_seatedByInput[input]++;
        id = input * m_perInput +
             static_cast<SubtaskId>((error == std::errc() && end == value.end() ? number : place) % m_perInput);
    }
    m_subtasks[id].partitions.push_back(partition);
    return {id, static_cast<std::uint32_t>(m_subtasks[id].partitions.size() - 1)};
}

void Subtasks::endInput(InputId input) {
    for (SubtaskId id = 0; id < size(); ++id) {
        if (inputOf(id) == input && m_subtasks[id].partitions.empty() && size() > 1)
            m_merged.remove(id);
    }
    m_hasNews = true;
}

[[gnu::noinline]] Timestamp Subtasks::tick(Timestamp now) {
    for (SubtaskId id = 0; id < size(); ++id)
        act(id, now);
    // A subtask may have left for good.
    m_merged.raiseToLowest();
    m_hasNews = false;
    if (m_emptyIdleAt <= now)
        m_emptyIdleAt = kPlusInfinity;
    return m_merged.output();
}

void Subtasks::act(SubtaskId id, Timestamp now) {
    auto& [valve, partitions] = m_subtasks[id];
    if (!partitions.empty() && valve.isEmpty()) {
        m_merged.remove(id);
        return;
    }
    // A subtask speaks only when its watermark rises, and nothing else ends its idleness.
    if (valve.isIdle() ? m_jumpsWhenIdle && valve.raiseToHighest() : valve.raiseToLowest()) {
        m_merged.hear(id, valve.output());
        m_merged.raiseToLowest();
    }
    if (!valve.isIdle() || !m_merged.isActive(id) || (partitions.empty() && now < m_emptyIdleAt))
        return;
    m_merged.setIdle(id);
    if (m_merged.watermarkOf(id) == m_merged.output())
        m_merged.isIdle() ? m_merged.raiseToHighest() : m_merged.raiseToLowest();
}

Timestamp Subtasks::lowest() const {
    Timestamp lowest = kPlusInfinity;
    for (const Subtask& subtask : m_subtasks)
        lowest = std::min(lowest, subtask.valve.lowest());
    return lowest;
}

std::optional<PartitionId> Subtasks::slowest() const {
    std::optional<PartitionId> slowest;
    Timestamp lowest = kPlusInfinity;
    for (SubtaskId id = 0; id < size(); ++id) {
        const auto& [valve, partitions] = m_subtasks[id];
        if (valve.lowest() < lowest && (counts(id) || m_merged.lowest() == kPlusInfinity)) {
            lowest = valve.lowest();
            slowest = partitions[valve.slowest().value()];
        }
    }
    return slowest;
}

std::vector<SubtaskId> Subtasks::emptyOnes() const {
    std::vector<SubtaskId> found;
    for (SubtaskId id = 0; id < size(); ++id) {
        if (m_subtasks[id].partitions.empty() && counts(id))
            found.push_back(id);
    }
    return found;
}

} // namespace tidemark
