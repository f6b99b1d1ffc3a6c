#pragma once

#include "engine/stages/key_table.h"
#include "engine/window_operator.h"

#include <absl/container/flat_hash_map.h>

namespace tidemark {

/// Lets a job's rows into the one `WindowOperator`, which decides on them as on a scenario's events. The operator works
/// in local time, and knows a key by a number.
class RowWindows {
public:
    /// For a scenario, whose engine speaks to the operator itself.
    RowWindows(const Policy& policy, const Rules& rules, const EngineOptions& options)
        : m_operator(policy, rules, options) {}
    RowWindows(const Windowing& windowing, bool followsClock, bool tracksMembers);

    /// The local time that decides the row's windows.
    static Millis timeOf(const Windowing& windowing, const Value& time, const StageFlow& flow);
    /// Adds `window_start`, `window_end` and `window_time`.
    static void appendBounds(Values& row, const TimeSpan& window, const Windowing& windowing, const StageFlow& flow);

    /// False if the row came too late for all its windows, or lies between two. That is then decided on it.
    bool place(Seq row, Millis time, const Values& values, const ColumnList& key, StageFlow& flow);
    /// Fires what the stage's watermark has reached.
    void advance(const StageFlow& flow, DecisionSink& sink);
    Millis nextDue() const;

    std::span<const Value> key(KeyId id) const { return m_keys.key(id); }
    WindowOperator& windowOperator() { return m_operator; }
    const WindowOperator& windowOperator() const { return m_operator; }

private:
    void followWatermark(const StageFlow& flow);

    void forgetIdleKeys();

    WindowOperator m_operator;
    PublishedWatermarks m_watermarks;
    /// Set if the windows follow it.
    const absl::TimeZone* m_zone = nullptr;
    bool m_followsZone = false;
    bool m_followsClock = false;
    KeyTable<std::monostate> m_keys;
    std::size_t m_keysAtForgetting = 0;
};

} // namespace tidemark
