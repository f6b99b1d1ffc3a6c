#include "engine/progress.h"

#include "model/invariant.h"

#include <algorithm>

namespace tidemark {
namespace {

void publishMinimum(WatermarkCause cause, const Stage& stage) {
    const Timestamp minimum = stage.partitions.minimumAt(stage.moment.now);
    if (minimum > stage.windows.watermark())
        stage.windows.moveWatermark(0, minimum, cause, stage.moment);
}

bool publishesAtOnce(const Stage& stage) {
    return stage.windows.policy().watermark.interval == kZeroDuration;
}

} // namespace

Timestamp ClockProgress::nextInstant(Timestamp /*now*/, const WindowOperator& windows,
                                     const WatermarkTracker& /*partitions*/) {
    return windows.nextThreshold();
}

void ClockProgress::passSilently(Timestamp time, const Stage& stage) {
    stage.windows.followClock({time, stage.moment.seq, stage.moment.sink});
}

void PartitionProgress::afterRecord(PartitionId /*partition*/, const Stage& stage) {
    if (!publishesAtOnce(stage))
        return;
    publishMinimum(WatermarkCause::Record, stage);
    const Moment& moment = stage.moment;
    if (stage.partitions.noticesIdlenessAtRecords() && stage.partitions.markIdle(moment.now, moment.seq, moment.sink))
        publishMinimum(WatermarkCause::PartitionIdle, stage);
}

Timestamp PartitionProgress::nextInstant(Timestamp now, const WindowOperator& windows,
                                         const WatermarkTracker& partitions) {
    return std::min(partitions.nextIdleAt(),
                    partitions.nextPublishAt(now, windows.watermark(), windows.nextThreshold()));
}

/// Brings a watermark that follows the clock up to `time` in one step.
void PartitionProgress::passSilently(Timestamp time, const Stage& stage) {
    if (!stage.partitions.followsClock(stage.windows.watermark()))
        return;
    if (const Timestamp tick = stage.partitions.lastTickBy(time); tick > stage.moment.now)
        publishMinimum(WatermarkCause::ClockPassing,
                       {stage.windows, stage.partitions, {tick, stage.moment.seq, stage.moment.sink}});
}

void PartitionProgress::runInstant(const Stage& stage) {
    WatermarkTracker& partitions = stage.partitions;
    const auto& [now, seq, sink] = stage.moment;
    const bool becameIdle = !partitions.noticesIdlenessAtRecords() && partitions.markIdle(now, seq, sink);
    if (partitions.lastTickBy(now) != now)
        return;
    const bool isClock = partitions.followsClock(stage.windows.watermark()) &&
                         partitions.minimumAt(now) == minus(now, stage.windows.policy().watermark.maxOutOfOrderness);
    publishMinimum(becameIdle ? WatermarkCause::PartitionIdle
                   : isClock  ? WatermarkCause::Clock
                              : WatermarkCause::Tick,
                   stage);
}

void PartitionProgress::leaveOut(InputId input, const Stage& stage) {
    stage.partitions.endInput(input, stage.moment.now, stage.moment.seq, stage.moment.sink);
    afterLeaving(stage);
}

void PartitionProgress::afterLeaving(const Stage& stage) {
    if (publishesAtOnce(stage))
        publishMinimum(WatermarkCause::InputEnded, stage);
}

/// A batch that would change nothing is left out, so a long silence costs no time.
Timestamp BatchProgress::nextInstant(Timestamp now, const WindowOperator& windows,
                                     const WatermarkTracker& partitions) const {
    const bool hasWork = m_hasRecords || std::max(m_nextWatermark, partitions.minimumAt(now)) > windows.watermark();
    return hasWork ? *windows.rules().batchTaking(now) : kPlusInfinity;
}

void BatchProgress::runInstant(const Stage& stage) {
    stage.windows.finishBatch(m_nextWatermark, stage.moment);
    m_nextWatermark = std::max(m_nextWatermark, stage.partitions.minimumAt(stage.moment.now));
    m_hasRecords = false;
}

void BatchProgress::leaveOut(InputId input, const Stage& stage) {
    stage.partitions.endInput(input, stage.moment.now, stage.moment.seq, stage.moment.sink);
}

TaskProgress::TaskProgress(const EngineSettings& settings)
    : m_taskCount(static_cast<std::uint32_t>(settings.repartition)), m_restarts(settings.restarts) {
    std::ranges::sort(m_restarts);
}

/// A key of several fields is their texts with commas between, and is null only if all of them are.
[[gnu::noinline]] TaskId TaskProgress::taskByText(KeyId key) const {
    ensure(m_names != nullptr, "the engine has the names before it takes an event");
    const std::vector<KeyPart> parts = m_names->keyParts(key);
    std::string text;
    for (const KeyPart& part : parts)
        text.append(&part == parts.data() ? "" : ",").append(part.value_or(""));
    const bool isNull = !parts.empty() && std::ranges::none_of(parts, &KeyPart::has_value);
    return isNull ? kNoTask : m_taskCount > 0 ? kafkaPartitionOf(text, m_taskCount) : kUnrouted;
}

void TaskProgress::forgetKey(KeyId key) {
    if (key < m_taskOfKey.size())
        m_taskOfKey[key] = kUnseen;
}

TaskId TaskProgress::route(const Event& event) {
    if (event.key >= m_taskOfKey.size())
        m_taskOfKey.resize(event.key + std::size_t{1}, kUnseen);
    TaskId& task = m_taskOfKey[event.key];
    if (task == kUnseen)
        task = taskByText(event.key);
    if (task == kUnrouted)
        task = event.partition;
    else if (task != event.partition && task != kNoTask && m_taskCount == 0 && !m_firstStray)
        m_firstStray = {event.key, task, event.partition};
    return task;
}

void TaskProgress::afterRecord(PartitionId partition, const Stage& stage) {
    const Timestamp watermark = stage.partitions.partitions()[partition].watermark;
    if (watermark > stage.windows.watermark(partition))
        stage.windows.moveWatermark(partition, watermark, WatermarkCause::StreamTime, stage.moment);
}

Timestamp TaskProgress::nextInstant(Timestamp now, const WindowOperator& /*windows*/,
                                    const WatermarkTracker& /*partitions*/) const {
    const auto next = std::ranges::upper_bound(m_restarts, now);
    return next == m_restarts.end() ? kPlusInfinity : *next;
}

void TaskProgress::runInstant(const Stage& stage) {
    stage.partitions.forgetWatermarks();
    for (TaskId task = 0; task < stage.windows.taskCount(); ++task) {
        if (isFinite(stage.windows.watermark(task)))
            stage.windows.moveWatermark(task, kMinusInfinity, WatermarkCause::Restart, stage.moment);
    }
}

/// It is MurmurHash2 with Kafka's seed, less the top bit.
std::uint32_t kafkaPartitionOf(std::string_view key, std::uint32_t partitions) {
    constexpr std::uint32_t kSeed = 0x9747'b28c;
    constexpr std::uint32_t kMixer = 0x5bd1'e995;
    const auto littleEndian = [](std::string_view bytes) {
        std::uint32_t word = 0;
        for (std::size_t index = 0; index < bytes.size(); ++index)
            word |= std::uint32_t{static_cast<unsigned char>(bytes[index])} << 8 * index;
        return word;
    };
    std::uint32_t hash = kSeed ^ static_cast<std::uint32_t>(key.size());
    for (; key.size() >= 4; key.remove_prefix(4)) {
        const std::uint32_t word = littleEndian(key.substr(0, 4)) * kMixer;
        hash = hash * kMixer ^ (word ^ word >> 24) * kMixer;
    }
    if (!key.empty())
        hash = (hash ^ littleEndian(key)) * kMixer;
    hash = (hash ^ hash >> 13) * kMixer;
    return ((hash ^ hash >> 15) & 0x7fff'ffff) % partitions;
}

} // namespace tidemark
