#include "engine/progress.h"

#include "model/invariant.h"

#include <algorithm>

namespace tidemark {
namespace {

void publishMinimum(WatermarkCause cause, const Flow& flow) {
    flow.raiseTo(flow.partitions.minimumAt(flow.moment.now), cause);
}

void tick(WatermarkCause cause, const Flow& flow) {
    Subtasks& subtasks = flow.partitions.subtasks();
    if (!flow.stages.isJob()) {
        flow.raiseTo(subtasks.tick(flow.moment.now), cause);
        return;
    }
    subtasks.tick(flow.moment.now, [&](SubtaskId id, const SubtaskSpeech& speech) {
        flow.stages.hear(subtasks.inputOf(id), subtasks.numberOf(id), speech, flow.moment);
    });
}

bool publishesAtOnce(const Flow& flow) {
    return flow.stages.policy().watermark.interval == kZeroDuration;
}

bool markIdle(const Flow& flow) {
    return flow.partitions.markIdle(flow.moment.now, flow.moment.seq, flow.moment.sink);
}

} // namespace

void Flow::publish(TaskId task, Timestamp value, WatermarkCause cause) const {
    ensure(value > watermarks.of(task) || cause == WatermarkCause::Restart, "a watermark only rises");
    watermarks.set(task, value);
    moment.sink.watermarkMoved(task, {moment.now, value, moment.seq, cause});
    if (cause != WatermarkCause::Batch)
        stages.window().watermarkMoved(task, value == kPlusInfinity ? Cause::EndOfInput : Cause::Watermark, moment);
}

Timestamp ClockProgress::nextInstant(const Flow& flow) {
    return flow.stages.window().nextThreshold();
}

/// The steps of a watermark that is the clock are not logged.
void ClockProgress::passSilently(Timestamp time, const Flow& flow) {
    flow.watermarks.set(0, std::max(flow.watermarks.of(), time));
    flow.stages.window().watermarkMoved(0, Cause::Clock, flow.at(time).moment);
}

void PartitionProgress::afterRecord(PartitionId /*partition*/, const Flow& flow) {
    if (publishesAtOnce(flow))
        publishMinimum(WatermarkCause::Record, flow);
}

Timestamp PartitionProgress::nextInstant(const Flow& flow) {
    return std::min(flow.partitions.nextIdleAt(), flow.partitions.nextPublishAt(flow.moment.now, flow.watermarks.of(),
                                                                                flow.stages.window().nextThreshold()));
}

/// Brings a watermark that follows the clock up to `time` in one step.
void PartitionProgress::passSilently(Timestamp time, const Flow& flow) {
    if (!flow.partitions.followsClock(flow.watermarks.of()))
        return;
    if (const Timestamp last = flow.partitions.lastTickBy(time); last > flow.moment.now)
        publishMinimum(WatermarkCause::ClockPassing, flow.at(last));
}

void PartitionProgress::runInstant(const Flow& flow) {
    const WatermarkTracker& partitions = flow.partitions;
    const Timestamp now = flow.moment.now;
    const bool becameIdle = markIdle(flow);
    if (partitions.lastTickBy(now) != now)
        return;
    const bool isClock = partitions.followsClock(flow.watermarks.of()) &&
                         partitions.minimumAt(now) == minus(now, flow.stages.policy().watermark.maxOutOfOrderness);
    publishMinimum(becameIdle ? WatermarkCause::PartitionIdle
                   : isClock  ? WatermarkCause::Clock
                              : WatermarkCause::Tick,
                   flow);
}

void PartitionProgress::afterLeaving(const Flow& flow) {
    if (publishesAtOnce(flow))
        publishMinimum(WatermarkCause::InputEnded, flow);
}

void SubtaskProgress::afterRecord(PartitionId /*partition*/, const Flow& flow) {
    if (!publishesAtOnce(flow))
        return;
    const bool isEmptyOneDue = flow.partitions.subtasks().emptyIdleAt() <= flow.moment.now;
    tick(isEmptyOneDue ? WatermarkCause::PartitionIdle : WatermarkCause::Record, flow);
    if (markIdle(flow))
        tick(WatermarkCause::PartitionIdle, flow);
}

/// A tick that would change nothing is left out.
Timestamp SubtaskProgress::nextInstant(const Flow& flow) {
    const WatermarkTracker& partitions = flow.partitions;
    if (publishesAtOnce(flow))
        return kPlusInfinity;
    return std::min({partitions.nextIdleAt(), partitions.subtasks().emptyIdleAt(),
                     partitions.subtasks().hasNews() ? partitions.firstTickFrom(plus(flow.moment.now, Duration(1)))
                                                     : kPlusInfinity});
}

void SubtaskProgress::runInstant(const Flow& flow) {
    const Timestamp now = flow.moment.now;
    if (publishesAtOnce(flow) || flow.partitions.lastTickBy(now) != now)
        return;
    const bool becameIdle = markIdle(flow) || flow.partitions.subtasks().emptyIdleAt() <= now;
    tick(becameIdle ? WatermarkCause::PartitionIdle : WatermarkCause::Tick, flow);
}

void SubtaskProgress::afterLeaving(const Flow& flow) {
    if (publishesAtOnce(flow))
        tick(WatermarkCause::InputEnded, flow);
}

/// A batch that would change nothing is left out, so a long silence costs no time.
Timestamp BatchProgress::nextInstant(const Flow& flow) const {
    const Timestamp now = flow.moment.now;
    const bool hasWork =
        m_hasRecords || std::max(m_nextWatermark, flow.partitions.minimumAt(now)) > flow.watermarks.of();
    return hasWork ? *flow.stages.rules().batchTaking(now) : kPlusInfinity;
}

void BatchProgress::runInstant(const Flow& flow) {
    flow.raiseTo(m_nextWatermark, WatermarkCause::Batch);
    flow.stages.window().finishBatch(flow.moment);
    m_nextWatermark = std::max(m_nextWatermark, flow.partitions.minimumAt(flow.moment.now));
    m_hasRecords = false;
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

void TaskProgress::afterRecord(PartitionId partition, const Flow& flow) {
    const Timestamp watermark = flow.partitions.partitions()[partition].watermark;
    if (watermark > flow.watermarks.of(partition))
        flow.publish(partition, watermark, WatermarkCause::StreamTime);
}

Timestamp TaskProgress::nextInstant(const Flow& flow) const {
    const auto next = std::ranges::upper_bound(m_restarts, flow.moment.now);
    return next == m_restarts.end() ? kPlusInfinity : *next;
}

void TaskProgress::runInstant(const Flow& flow) {
    flow.partitions.forgetWatermarks();
    for (TaskId task = 0; task < flow.stages.window().taskCount(); ++task) {
        if (isFinite(flow.watermarks.of(task)))
            flow.publish(task, kMinusInfinity, WatermarkCause::Restart);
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
