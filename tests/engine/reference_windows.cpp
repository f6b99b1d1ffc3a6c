#include "engine/reference_model.h"

#include <absl/time/time.h>

#include <algorithm>

namespace tidemark::reference {
namespace {

void mergeInto(std::vector<Member>& members, const std::vector<Member>& more) {
    members.insert(members.end(), more.begin(), more.end());
    std::ranges::sort(members, {}, &Member::seq);
}

/// Where the clocks of `zone` show the midnight that UTC has at `utcMidnight`.
Timestamp localMidnight(Timestamp utcMidnight, const std::string& zone) {
    if (zone.empty())
        return utcMidnight;
    absl::TimeZone local;
    absl::LoadTimeZone(zone, &local);
    const absl::CivilSecond midnight =
        absl::ToCivilSecond(absl::FromUnixMicros(toMicros(utcMidnight)), absl::UTCTimeZone());
    return fromMicros(absl::ToUnixMicros(absl::FromCivil(midnight, local)));
}

} // namespace

Fate Model::place(const Event& event, const Member& member) {
    const std::vector<TimeSpan> spans = spansOf(event);
    std::vector<TimeSpan> refused;
    Fate fate = spans.empty() ? Fate::Unassigned : Fate::OnTime;
    for (const TimeSpan& span : spans) {
        if (isClosed(span)) {
            refused.push_back(span);
            continue;
        }
        if (!isOpen(span))
            fate = Fate::Late;
        add(windowFor(event.key, span), member);
    }
    if (refused.empty())
        return fate;
    fate = refused.size() == spans.size() ? Fate::Dropped : Fate::Partial;
    m_sink.lost({member.seq, fate, {m_watermark}, refused});
    return fate;
}

std::vector<TimeSpan> Model::spansOf(const Event& event) {
    m_firstEventTime = m_firstEventTime.value_or(event.time);
    if (m_policy.window.isAligned())
        return alignedSpans(event.time);
    if (m_policy.window.type != WindowType::Session)
        return {TimeSpan()};

    const TimeSpan own{event.time, event.time + m_policy.window.gap};
    TimeSpan merged = own;
    for (const Window& window : m_windows) {
        if (window.key == event.key && window.span.start <= own.end && own.start <= window.span.end)
            merged = {std::min(merged.start, window.span.start), std::max(merged.end, window.span.end)};
    }
    return {merged};
}

std::vector<TimeSpan> Model::alignedSpans(Timestamp time) const {
    const WindowSettings& settings = m_policy.window;
    const bool fromFirst = settings.align == Alignment::FirstEvent;
    const Timestamp origin = fromFirst ? *m_firstEventTime : Timestamp(settings.offset);
    const bool cumulates = settings.type == WindowType::Cumulating;
    const Duration slide = cumulates ? settings.size : settings.slide;
    const std::int64_t near = (time - origin) / slide;
    std::vector<TimeSpan> spans;
    for (std::int64_t k = near - settings.size / slide - 3; k <= near + 2; ++k) {
        const Timestamp start = origin + k * slide;
        const Duration step = cumulates ? settings.step : settings.size;
        for (Duration length = step; length <= settings.size; length += step) {
            const TimeSpan span{localMidnight(start, settings.timezone),
                                localMidnight(start + length, settings.timezone)};
            if (span.contains(time) && (k >= 0 || !fromFirst))
                spans.push_back(span);
        }
    }
    return spans;
}

Model::Window& Model::windowFor(KeyId key, const TimeSpan& span) {
    for (Window& window : m_windows) {
        if (window.key == key && window.span == span)
            return window;
    }
    Window created{key, span};
    const auto isAbsorbed = [&](const Window& window) {
        return m_policy.window.type == WindowType::Session && window.key == key && window.span.overlaps(span);
    };
    for (const Window& window : m_windows) {
        if (!isAbsorbed(window))
            continue;
        mergeInto(created.members, window.members);
        mergeInto(created.unreported, window.unreported);
        created.standing.insert(created.standing.end(), window.standing.begin(), window.standing.end());
        created.timer = std::min(created.timer, window.timer);
    }
    m_windows.remove_if(isAbsorbed);
    return m_windows.emplace_back(std::move(created));
}

void Model::add(Window& window, const Member& member) {
    const TriggerSettings& trigger = m_policy.trigger;
    window.members.push_back(member);
    window.unreported.push_back(member);
    if (!isOpen(window.span)) {
        if (trigger.late == LateFiring::Each)
            fire(window, Timing::Late, Cause::Event);
    } else if (isCounting() && ++window.fill == m_policy.window.countSlide) {
        fire(window, Timing::OnTime, Cause::Count);
        restartFill(window, m_policy.window.countSlide == m_policy.window.count);
    } else if (trigger.count > 0 && std::ssize(window.unreported) >= trigger.count) {
        fire(window, Timing::Early, Cause::Count);
    } else if (conditionHolds(m_policy, contents(window))) {
        fire(window, Timing::Early, Cause::Condition);
    } else if (trigger.delay > kZeroDuration) {
        window.timer = std::min(window.timer, m_clock + trigger.delay);
    }
}

void Model::restartFill(Window& window, bool forgetMembers) {
    window.fill = 0;
    window.standing.clear();
    if (forgetMembers)
        window.members.clear();
}

std::vector<Member> Model::contents(const Window& window) const {
    const auto& all = m_policy.trigger.accumulation == Accumulation::Discarding ? window.unreported : window.members;
    if (isCounting() && std::ssize(all) > m_policy.window.count)
        return {all.end() - m_policy.window.count, all.end()};
    return all;
}

void Model::fire(Window& window, Timing timing, Cause cause) {
    const std::vector<Member> members = contents(window);
    Firing firing{{.at = m_clock,
                   .window = window.span,
                   .watermark = inEventTime() ? m_watermark : kPlusInfinity,
                   .first = kPlusInfinity,
                   .last = kMinusInfinity,
                   .openedBy = (m_policy.window.type == WindowType::Global ? members : window.members).front().seq,
                   .after = m_counts.records,
                   .count = std::ssize(members),
                   .key = window.key,
                   .pane = window.pane++,
                   .timing = timing,
                   .cause = cause}};
    for (const Member& member : members) {
        firing.first = std::min(firing.first, member.time);
        firing.last = std::max(firing.last, member.time);
        firing.members.push_back(member.seq);
    }
    for (const Aggregate& aggregate : m_policy.aggregates)
        firing.values.push_back(aggregateOf(aggregate, m_policy, members));

    if (m_policy.trigger.accumulation == Accumulation::Retracting) {
        for (const Firing& replaced : window.standing)
            m_sink.retracted(replaced, m_clock);
    }
    m_sink.fired(firing);
    ++m_counts.fired;
    window.standing = {firing};
    window.unreported.clear();
    window.timer = kPlusInfinity;
}

} // namespace tidemark::reference
