#include "engine/stages/row_windows.h"

#include "language/local_time.h"

namespace tidemark {
namespace {

Policy policyOfWindows(const Windowing& windowing) {
    Policy policy{.time = TimeDomain::Event, .window = windowing.settings};
    // A row that has its window already gets the last millisecond of it, which is late just when the window is.
    if (windowing.isAttached)
        policy.window = {.size = kMillisecond, .slide = kMillisecond};
    policy.engine.type = EngineType::FlinkSql;
    return policy;
}

} // namespace

RowWindows::RowWindows(const Windowing& windowing, bool followsClock, bool tracksMembers)
    : m_operator(policyOfWindows(windowing), Rules(policyOfWindows(windowing), {}), {.trackMembers = tracksMembers}),
      m_followsZone(windowing.followsZone), m_followsClock(followsClock) {}

Millis RowWindows::timeOf(const Windowing& windowing, const Value& time, const StageFlow& flow) {
    const Millis bounded = std::clamp(eventTimeOf(time), -kFurthestTime, kFurthestTime);
    return windowing.isAttached ? bounded - 1 : windowing.followsZone ? localTimeOf(bounded, flow.zone()) : bounded;
}

void RowWindows::appendBounds(Values& row, const TimeSpan& window, const Windowing& windowing, const StageFlow& flow) {
    const Millis last = toMillis(window.end) - 1;
    row.push_back(Value::ofMillis(toMillis(window.start)));
    row.push_back(Value::ofMillis(last + 1));
    row.push_back(Value::ofMillis(windowing.followsZone ? instantOf(last, flow.zone()) : last));
}

/// Tidemark's watermark is a millisecond above Flink's.
void RowWindows::followWatermark(const StageFlow& flow) {
    m_zone = m_followsZone ? &flow.zone() : nullptr;
    if (const Millis watermark = flow.watermark(); watermark != kNoWatermark) {
        const Millis local = m_zone != nullptr ? lastLocalTimeDueBy(watermark, *m_zone) : watermark;
        m_watermarks.set(0, std::max(m_watermarks.of(), fromMillis(local + 1)));
    }
}

bool RowWindows::place(Seq row, Millis time, const Values& values, const ColumnList& key, StageFlow& flow) {
    constexpr std::size_t kFewKeys = 1024;
    if (m_keys.size() > 2 * m_keysAtForgetting + kFewKeys)
        forgetIdleKeys();
    // In event time, a row is judged by the watermark at which windows last fired.
    if (m_followsClock)
        followWatermark(flow);
    DecisionSink nobody;
    const Event event{.time = fromMillis(time), .arrival = fromMillis(flow.now()), .key = m_keys.enter(values, key)};
    const Fate fate = m_operator.place(event, {}, 0, {event.arrival, row, nobody, m_watermarks});
    if (fate == Fate::Dropped || fate == Fate::Unassigned)
        flow.decide(row, fate == Fate::Dropped ? Outcome::Dropped : Outcome::Filtered);
    return fate != Fate::Dropped && fate != Fate::Unassigned;
}

void RowWindows::advance(const StageFlow& flow, DecisionSink& sink) {
    followWatermark(flow);
    m_operator.watermarkMoved(0, Cause::Watermark, {fromMillis(flow.now()), 0, sink, m_watermarks});
}

Millis RowWindows::nextDue() const {
    if (!isFinite(m_operator.nextThreshold()))
        return kNever;
    const Millis last = toMillis(m_operator.nextThreshold()) - 1;
    return m_zone != nullptr ? timerInstantOf(last, *m_zone) : last;
}

void RowWindows::forgetIdleKeys() {
    m_keys.eraseIf([this](KeyId key) {
        const bool isIdle = !m_operator.windows().has(key);
        if (isIdle)
            m_operator.forgetKey(key);
        return isIdle;
    });
    m_keysAtForgetting = m_keys.size();
}

} // namespace tidemark
