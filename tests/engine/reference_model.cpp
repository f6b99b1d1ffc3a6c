#include "engine/reference_model.h"

#include "model/decode_plan.h"

#include <algorithm>

namespace tidemark::reference {

Model::Model(Policy policy, const std::vector<InputSettings>& inputs, Duration resolution, DecisionSink& sink)
    : m_policy(std::move(policy)), m_resolution(resolution), m_sink(sink), m_ended(inputs.size()) {
    if (!inEventTime()) {
        m_policy.watermark = {};
        m_policy.allowedLateness = kZeroDuration;
    }
    PartitionId id = 0;
    for (const PartitionName& name : initialPartitions(inputs))
        m_partitions[id++].input = name.input;
}

Fate Model::take(const Event& event, std::span<const Cell> cells) {
    if (!m_firstArrival) {
        m_firstArrival = event.arrival;
        visit(event.arrival);
    }
    runClockTo(event.arrival);
    const Seq seq = ++m_counts.records;

    Fate fate = Fate::Rejected;
    if (event.kind == EventKind::Data)
        fate = place(event, {seq, event.time, {cells.begin(), cells.end()}});
    else if (event.kind != EventKind::Rejected)
        fate = event.kind == EventKind::Filtered ? Fate::Filtered : Fate::Control;
    ++m_counts.fates[static_cast<std::size_t>(fate)];

    if (event.kind == EventKind::Data || event.kind == EventKind::Filtered) {
        m_counts.outOfOrder += event.time < m_newest ? 1 : 0;
        m_newest = std::max(m_newest, event.time);
    }
    if (event.kind != EventKind::Rejected)
        raisePartition(event, cells);
    publishIfContinuous();
    return fate;
}

void Model::apply(const Mark& mark) {
    runClockTo(mark.at);
    if (mark.kind == MarkKind::ManualTrigger)
        fireByHand();
    if (mark.kind == MarkKind::PartitionAnnounced)
        m_partitions.try_emplace(mark.partition, Partition{.input = mark.input, .silentSince = m_clock});
    if (mark.kind == MarkKind::InputEnded && m_policy.onEnd == OnEnd::Flush)
        endInput(mark.input);
}

Counts Model::counts() const {
    Counts counts = m_counts;
    for (const Window& window : m_windows)
        counts.openWindows += (isCounting() ? window.fill > 0 : isOpen(window.span)) ? 1 : 0;
    return counts;
}

bool Model::isIdle(const Partition& partition) const {
    const Duration timeout = m_policy.watermark.idleTimeout;
    return timeout > kZeroDuration && m_firstArrival &&
           m_clock - partition.silentSince.value_or(*m_firstArrival) >= timeout;
}

void Model::runClockTo(Timestamp time) {
    while (m_firstArrival && m_clock < time) {
        const Timestamp next = m_clock + m_resolution;
        // Nothing falls due in between, but a timer at `next` sees the watermark of the microsecond before.
        if (m_resolution > Duration(1))
            visit(next - Duration(1));
        visit(next);
    }
}

void Model::visit(Timestamp instant) {
    m_clock = instant;
    for (Window& window : m_windows) {
        if (window.timer == instant)
            fire(window, Timing::Early, Cause::Delay);
    }
    if (!inEventTime()) {
        publish(instant, Cause::Clock);
        return;
    }
    const WatermarkSettings& settings = m_policy.watermark;
    for (auto& [id, partition] : m_partitions) {
        if (isIdle(partition) && settings.idleMode == IdleMode::Advance)
            partition.watermark = std::max(partition.watermark, instant - settings.maxOutOfOrderness);
    }
    if (settings.interval == kZeroDuration || (instant - *m_firstArrival) % settings.interval == kZeroDuration)
        publishMinimum();
}

void Model::raisePartition(const Event& event, std::span<const Cell> cells) {
    const WatermarkSettings& settings = m_policy.watermark;
    Partition& partition = m_partitions[event.partition];
    partition.input = event.input;
    partition.silentSince = event.arrival;
    if (!settings.explicitField.empty())
        partition.watermark = std::max(partition.watermark, cells.back().time());
    else if (settings.maxFutureSkew == kZeroDuration || event.time - event.arrival <= settings.maxFutureSkew)
        partition.watermark = std::max(partition.watermark, event.time - settings.maxOutOfOrderness);
}

void Model::publishIfContinuous() {
    if (inEventTime() && m_policy.watermark.interval == kZeroDuration)
        publishMinimum();
}

void Model::publishMinimum() {
    Timestamp minimum = kPlusInfinity;
    for (const auto& [id, partition] : m_partitions) {
        const bool excluded = isIdle(partition) && m_policy.watermark.idleMode == IdleMode::Exclude;
        if (!excluded && !m_ended[partition.input])
            minimum = std::min(minimum, partition.watermark);
    }
    if (minimum != kPlusInfinity)
        publish(minimum, Cause::Watermark);
}

void Model::publish(Timestamp watermark, Cause cause) {
    const Timestamp before = m_watermark;
    m_watermark = std::max(before, watermark);
    for (Window& window : m_windows) {
        if (window.span.isEndless()) {
            if (cause == Cause::EndOfInput && !window.unreported.empty())
                fire(window, Timing::Early, cause);
        } else if (before < window.span.end && !isOpen(window.span)) {
            fire(window, Timing::OnTime, cause);
        } else if (isClosed(window.span) && !window.unreported.empty()) {
            fire(window, Timing::Late, cause);
        }
    }
    m_windows.remove_if([&](const Window& window) { return isClosed(window.span); });
}

void Model::endInput(InputId input) {
    m_ended[input] = true;
    if (std::find(m_ended.begin(), m_ended.end(), false) == m_ended.end())
        publish(kPlusInfinity, Cause::EndOfInput);
    else
        publishIfContinuous();
}

void Model::fireByHand() {
    for (Window& window : m_windows) {
        if (window.unreported.empty())
            continue;
        fire(window, isOpen(window.span) ? Timing::Early : Timing::Late, Cause::Manual);
        if (isCounting())
            restartFill(window, true);
    }
}

} // namespace tidemark::reference
