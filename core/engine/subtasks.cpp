#include "engine/subtasks.h"

#include <charconv>

namespace tidemark {

Subtasks::Subtasks(const EngineSettings& engine, std::size_t inputCount)
    : m_perInput(static_cast<std::uint32_t>(engine.parallelism)), m_jumpsWhenIdle(engine.version >= FlinkVersion::V22),
      m_tables(engine.tables), m_subtasks(traitsOf(engine.type).hasSubtasks ? m_perInput * inputCount : 1),
      m_seatedByInput(inputCount), m_lanes(engine.type == EngineType::FlinkSql ? m_perInput : size()) {
    m_tables.resize(inputCount, {m_perInput});
    for (SubtaskId id = 0; id < size(); ++id) {
        m_lanes[laneOf(id)].count(inletOf(id), kMinusInfinity);
        m_merged.count(laneOf(id), kMinusInfinity);
    }
}

Subtasks::Seat Subtasks::seat(PartitionId partition, InputId input, std::string_view value) {
    SubtaskId id = 0;
    if (size() > 1) {
        // A broker's partition is called like `orders/2`.
        value.remove_prefix(value.rfind('/') + 1);
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
        const std::uint32_t place = m_seatedByInput[input]++;
        const std::uint64_t turn = error == std::errc() && end == value.end() ? number : place;
        id = input * m_perInput +
             static_cast<SubtaskId>((turn + m_tables[input].firstSubtask) % m_tables[input].parallelism);
    }
    m_subtasks[id].partitions.push_back(partition);
    return {id, static_cast<std::uint32_t>(m_subtasks[id].partitions.size() - 1)};
}

void Subtasks::endInput(InputId input) {
    for (SubtaskId id = 0; id < size(); ++id) {
        m_subtasks[id].hasEnded = m_subtasks[id].hasEnded || (inputOf(id) == input && size() > 1);
    }
    m_hasNews = true;
}

[[gnu::noinline]] Timestamp Subtasks::tick(Timestamp now) {
    for (SubtaskId id = 0; id < size(); ++id)
        act(id, now);
    finishTick(now);
    return m_merged.output();
}

void Subtasks::finishTick(Timestamp now) {
    m_hasNews = false;
    if (m_emptyIdleAt > now)
        return;
    m_emptyIdleAt = kPlusInfinity;
    for (const Subtask& subtask : m_subtasks)
        m_emptyIdleAt = subtask.emptyIdleAt > now ? std::min(m_emptyIdleAt, subtask.emptyIdleAt) : m_emptyIdleAt;
}

void Subtasks::idleEmptyOnesAt(InputId input, Timestamp tick) {
    for (const SubtaskId id : emptyOnes()) {
        if (inputOf(id) == input) {
            m_subtasks[id].emptyIdleAt = tick;
            m_emptyIdleAt = std::min(m_emptyIdleAt, tick);
        }
    }
}

/// A subtask speaks only when its watermark rises, and nothing else ends its idleness.
SubtaskSpeech Subtasks::speak(SubtaskId id, Timestamp now) {
    Subtask& subtask = m_subtasks[id];
    Valve& valve = subtask.valve;
    SubtaskSpeech speech;
    speech.rises = valve.isIdle() ? m_jumpsWhenIdle && valve.raiseToHighest() : valve.raiseToLowest();
    speech.wakes = speech.rises && std::exchange(subtask.isIdle, false);
    speech.goesIdle = valve.isIdle() && (!subtask.partitions.empty() || now >= subtask.emptyIdleAt) &&
                      !std::exchange(subtask.isIdle, true);
    speech.watermark = valve.output();
    return speech;
}

void Subtasks::act(SubtaskId id, Timestamp now) {
    const Subtask& subtask = m_subtasks[id];
    Valve& lane = m_lanes[laneOf(id)];
    const std::size_t inlet = inletOf(id);
    if (subtask.hasEnded || (!subtask.partitions.empty() && subtask.valve.isEmpty())) {
        lane.remove(inlet);
        passOn(laneOf(id), lane.raiseToLowest());
        return;
    }
    const SubtaskSpeech speech = speak(id, now);
    if (speech.rises) {
        lane.hear(inlet, speech.watermark);
        passOn(laneOf(id), lane.raiseToLowest());
    }
    if (speech.goesIdle && lane.isActive(inlet))
        passOn(laneOf(id), lane.letGo(inlet));
}

void Subtasks::passOn(std::size_t lane, bool hasRisen) {
    const Valve& valve = m_lanes[lane];
    if (valve.isEmpty())
        m_merged.remove(lane);
    else if (hasRisen || !valve.isIdle())
        m_merged.hear(lane, valve.output());
    if (hasRisen || valve.isEmpty())
        m_merged.raiseToLowest();
    if (valve.isIdle() && m_merged.isActive(lane))
        m_merged.letGo(lane);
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
        const Valve& valve = m_subtasks[id].valve;
        if (valve.lowest() < lowest && (counts(id) || m_merged.lowest() == kPlusInfinity)) {
            lowest = valve.lowest();
            slowest = partitionsOf(id)[valve.slowest().value()];
        }
    }
    return slowest;
}

std::vector<SubtaskId> Subtasks::emptyOnes() const {
    std::vector<SubtaskId> found;
    for (SubtaskId id = 0; id < size(); ++id) {
        if (m_subtasks[id].partitions.empty() && !m_subtasks[id].hasEnded && counts(id))
            found.push_back(id);
    }
    return found;
}

} // namespace tidemark
