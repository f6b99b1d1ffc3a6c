#include "engine/engine.h"

#include "model/decode_plan.h"
#include "model/text.h"

namespace tidemark {
namespace {

Fate fateOutsideWindows(EventKind kind) {
    return kind == EventKind::Filtered ? Fate::Filtered : kind == EventKind::Control ? Fate::Control : Fate::Rejected;
}

} // namespace

Engine::Engine(const Policy& policy, const std::vector<InputSettings>& inputs, const EngineOptions& options)
    : m_operator(policy, options.trackMembers, options.firstEvent), m_partitions(policy.watermark),
      m_inputEnded(inputs.size()), m_tickOrigin(options.firstArrival), m_seq(options.recordsBefore) {
    for (const InputSettings& input : inputs)
        m_usesBrokerPartitions.push_back(input.fields.usesBrokerPartitions());
    if (!usesEventTime())
        return;
    PartitionId id = 0;
    for (const PartitionName& partition : initialPartitions(inputs))
        m_partitions.announce(id++, partition.input, kMinusInfinity);
}

// Flattened up to the calls that are marked `noinline`, which most records never make.
[[gnu::flatten]] Fate Engine::take(const Event& event, std::span<const Cell> cells, DecisionSink& sink) {
    if (!m_hasStarted)
        start(event.arrival);
    if (event.arrival > m_clock)
        runClockTo(event.arrival, sink);
    ++m_seq;

    const Fate fate =
        event.kind == EventKind::Data ? m_operator.place(event, cells, moment(sink)) : fateOutsideWindows(event.kind);
    ++m_counts.records;
    ++m_counts.fates[static_cast<std::size_t>(fate)];
    if (event.kind == EventKind::Data || event.kind == EventKind::Filtered) {
        m_counts.outOfOrder += event.time < m_newestEventTime ? 1 : 0;
        m_newestEventTime = fromMicros(std::max(toMicros(m_newestEventTime), toMicros(event.time)));
    }

    if (usesEventTime() && event.kind != EventKind::Rejected) {
        m_partitions.hear(event, m_seq, proposedWatermark(policy().watermark, event, cells));
        if (policy().watermark.interval == kNoTime)
            publish(WatermarkCause::Record, sink);
    }
    return fate;
}

void Engine::start(Timestamp firstArrival) {
    m_hasStarted = true;
    m_clock = std::max(m_clock, firstArrival);
    if (usesEventTime())
        m_partitions.start(m_clock, m_tickOrigin.value_or(m_clock));
    else
        m_watermark = m_clock;
}

void Engine::apply(const Mark& mark, DecisionSink& sink) {
    runClockTo(mark.at, sink);
    switch (mark.kind) {
    case MarkKind::InputEnded:
        endInput(mark.input, sink);
        break;
    case MarkKind::ManualTrigger:
        m_operator.fireByHand(moment(sink));
        break;
    case MarkKind::PartitionAnnounced:
        if (usesEventTime() && m_usesBrokerPartitions[mark.input])
            m_partitions.announce(mark.partition, mark.input, m_clock);
        break;
    case MarkKind::ClockRan:
        break;
    }
}

void Engine::endInput(InputId input, DecisionSink& sink) {
    m_inputEnded[input] = true;
    if (policy().onEnd == OnEnd::Hold)
        return;
    m_partitions.endInput(input);
    if (hasEnded()) {
        m_watermark = kPlusInfinity;
        sink.watermarkMoved({m_clock, m_watermark, m_seq, WatermarkCause::InputEnded});
        m_operator.flush(moment(sink));
    } else if (usesEventTime() && policy().watermark.interval == kNoTime) {
        publish(WatermarkCause::InputEnded, sink);
    }
}

void Engine::runClockTo(Timestamp time, DecisionSink& sink) {
    if (time <= m_clock)
        return;
    if (m_hasStarted) {
        for (Timestamp instant = nextInstant(); instant <= time && isFinite(instant); instant = nextInstant()) {
            passSilently(minus(instant, Duration(1)), sink);
            runInstant(instant, sink);
        }
        passSilently(time, sink);
    }
    m_clock = time;
}

Timestamp Engine::nextInstant() const {
    const Timestamp threshold = m_operator.nextThreshold();
    if (!usesEventTime())
        return std::min(m_operator.nextDelayTimer(), threshold);
    return std::min({m_operator.nextDelayTimer(), m_partitions.nextIdleAt(),
                     m_partitions.nextPublishAt(m_clock, m_watermark, threshold)});
}

/// Brings a watermark that follows the clock up to `time` in one step. Nothing fires or closes on the way.
void Engine::passSilently(Timestamp time, DecisionSink& sink) {
    if (!usesEventTime()) {
        m_watermark = std::max(m_watermark, time);
    } else if (m_partitions.followsClock(m_watermark)) {
        if (const Timestamp tick = m_partitions.lastTickBy(time); tick > m_clock) {
            m_clock = tick;
            publish(WatermarkCause::ClockPassing, sink);
        }
    }
}

[[gnu::noinline]] void Engine::runInstant(Timestamp instant, DecisionSink& sink) {
    m_clock = instant;
    m_operator.runDelayTimers(moment(sink));
    if (!usesEventTime()) {
        m_watermark = std::max(m_watermark, instant);
        m_operator.passWatermark(moment(sink), Cause::Clock);
        return;
    }
    const bool becameIdle = m_partitions.markIdle(instant);
    if (m_partitions.lastTickBy(instant) != instant)
        return;
    const bool isClock = m_partitions.followsClock(m_watermark) &&
                         m_partitions.minimumAt(instant) == minus(instant, policy().watermark.maxOutOfOrderness);
    publish(becameIdle ? WatermarkCause::PartitionIdle : isClock ? WatermarkCause::Clock : WatermarkCause::Tick, sink);
}

void Engine::publish(WatermarkCause cause, DecisionSink& sink) {
    const Timestamp minimum = m_partitions.minimumAt(m_clock);
    if (minimum <= m_watermark)
        return;
    m_watermark = minimum;
    sink.watermarkMoved({m_clock, m_watermark, m_seq, cause});
    if (m_watermark >= m_operator.nextThreshold())
        m_operator.passWatermark(moment(sink), Cause::Watermark);
}

Counts Engine::counts() const {
    Counts counts = m_counts;
    counts.fired = m_operator.firedCount();
    counts.openWindows = m_operator.openCount();
    return counts;
}

bool Engine::hasEnded() const {
    return std::find(m_inputEnded.begin(), m_inputEnded.end(), false) == m_inputEnded.end();
}

std::size_t Engine::stateSize() const {
    // The operator keeps one accumulator for assembling windows.
    return windows().size() + m_operator.accumulators().size() - 1;
}

std::size_t Engine::footprint() const {
    constexpr std::size_t kBytesPerEntry = 160;
    return (stateSize() + windows().keys().size()) * kBytesPerEntry +
           m_operator.accumulators().keptValues() * sizeof(double);
}

std::string describeOverfull(const Engine& engine) {
    return fmt::format("stopped at record {}: more than {} windows are open. Use fewer keys or windows, less lateness, "
                       "or raise limits.max_open_windows",
                       engine.seq(), formatCount(engine.policy().maxOpenWindows));
}

} // namespace tidemark
