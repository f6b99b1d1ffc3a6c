#include "analysis/explanation.h"
#include "analysis/phrases.h"
#include "model/text.h"
#include "model/time_text.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

std::string tellEndless(const RunView& view, const WindowRecord& window) {
    const std::int64_t full = view.windowTraits().eventsPerFiring;
    if (window.state == WindowState::Closed) {
        const FiringFacts& firing = view.log().firings()[window.panes.back().firing];
        return fmt::format("It fired at {} with {} (cause: {}).", view.times.exact(firing.at),
                           countOf(firing.count, "event"), labelOf(firing.cause));
    }
    if (full > 0)
        return fmt::format("It fires at every {} events of its key, whatever the time. It has {}, and needs {} more.",
                           formatCount(full), formatCount(window.fill), formatCount(full - window.fill));
    return view.policy().trigger.firesEarly()
               ? "A global window has no end. It fires only when its trigger says so, or by hand."
               : "A global window has no end, and no trigger is set. It fires only by hand, or as the input ends.";
}

std::string tellOpen(const RunView& view, const WindowRecord& window) {
    const Timestamp end = window.extent.end;
    const char* moving = view.windowTraits().merges ? ", unless another event extends it" : "";
    if (!view.usesEventTime())
        return fmt::format("It fires when the clock reaches {}, in {}{}.{}", view.times.exact(end),
                           describeDuration(elapsed(view.position.clock, end)), moving,
                           view.engine.hasEnded() ? " The input has ended and is held, so the clock has stopped." : "");
    const Timestamp watermark = view.engine.watermark(window.task);
    const std::string standing = isFinite(watermark)
                                     ? fmt::format("The watermark is at {}, {} short.", view.times.exact(watermark),
                                                   describeDuration(elapsed(watermark, end)))
                                     : "There is no watermark yet.";
    const char* opening = view.rules().emission == EmissionRule::AtEnd ? "It fires"
                          : view.rules().emission == EmissionRule::EachEvent
                              ? "It is emitted at each of its events, and closes"
                              : "It is emitted by each batch that changes it, and closes";
    return fmt::format("{} when the watermark reaches {}{}. {} {}", opening, view.times.exact(end), moving, standing,
                       describeHoldUp(view, window.task, end));
}

std::string tellCrossing(const RunView& view, const WindowRecord& window, Timestamp value) {
    return describeCrossing(view, window.key, value, value, window.openedBy);
}

/// Names the last event that joined two sessions into this one.
std::string tellMerge(const RunView& view, const WindowRecord& window) {
    const SharedLog<Merge>& merges = view.log().merges();
    for (std::int64_t index = countThrough(merges, window.closed.value_or(view.position).seq) - 1;
         index >= merges.beginIndex() && merges[index].seq > window.openedBy; --index) {
        const Merge& merge = merges[index];
        if (merge.key == window.key && merge.earlier.overlaps(window.extent))
            return fmt::format("Event #{} merged the sessions {} and {} into it. ", merge.seq,
                               view.times.span(merge.earlier), view.times.span(merge.later));
    }
    return {};
}

/// What a window that the watermark has reached did at that moment, by the firings that it really had.
std::string tellFiring(const RunView& view, const WindowRecord& window) {
    if (view.rules().emission != EmissionRule::AtEnd)
        return "It was emitted as it changed, and not again at its end.";
    const bool wasOnTime = window.key == kAllKeys || window.earlierPanes > 0
                               ? window.opened <= *window.ended
                               : std::ranges::any_of(window.panes, [&](const Pane& pane) {
                                     return pane.timing == Timing::OnTime && pane.extent == window.extent;
                                 });
    if (wasOnTime)
        return fmt::format("It fired at {}, when {}.", view.times.exact(std::max(*window.ended, window.opened).clock),
                           tellCrossing(view, window, window.extent.end));
    return *window.ended < window.opened
               ? "Its first event came after the watermark had passed its end, so it fired only late."
               : "It got these bounds after the watermark had passed their end, so it fired only late with them.";
}

std::string tellTimed(const RunView& view, const WindowRecord& window) {
    if (!window.ended)
        return tellMerge(view, window) + tellOpen(view, window);
    const Timestamp closing = view.rules().closingOf(window.extent);
    const std::string text = tellMerge(view, window) + tellFiring(view, window);
    if (!window.closed)
        return text + fmt::format(" It takes late events until the watermark reaches {}.", view.times.exact(closing));
    if (*window.closed == *window.ended && view.rules().emission == EmissionRule::AtEnd)
        return text + " It closed at the same moment.";
    return text + fmt::format(" It closed at {}, when {}.", view.times.exact(window.closed->clock),
                              tellCrossing(view, window, closing));
}

/// Each result replaces the firings that it follows: the one before it, or those of sessions that merged.
TextTable revisionsOf(const RunView& view, const WindowRecord& window) {
    const std::vector<Aggregate>& aggregates = view.policy().aggregates;
    const bool replaces = view.policy().trigger.accumulation != Accumulation::Discarding;
    const auto valueOf = [&](FiringId firing) {
        return aggregates.empty() ? formatCount(view.log().firings()[firing].count)
                                  : abridged(view.valueText(view.log().value(firing, 0)), 40);
    };
    TextTable table{window.earlierPanes == 0 ? "Results"
                                             : fmt::format("The last {} of {} results", window.panes.size(),
                                                           formatCount(window.earlierPanes + std::ssize(window.panes))),
                    {"at", "timing", aggregates.empty() ? "count" : abridged(aggregates.front().name, 12)}};
    if (replaces && window.panes.size() > 1)
        table.columns.emplace_back(view.rules().retracts ? "retracts" : "replaces");
    for (const Pane& pane : window.panes) {
        std::vector<std::string> replaced;
        auto earlier = view.log().predecessors(pane.firing);
        std::ranges::sort(earlier);
        for (const FiringId firing : earlier)
            replaced.push_back(firing >= view.log().firstFiring() ? valueOf(firing) : "forgotten");
        table.rows.push_back({view.times.exact(pane.when.clock), labelOf(pane.timing), valueOf(pane.firing),
                              fmt::format("{}", fmt::join(replaced, ", "))});
        table.rows.back().resize(table.columns.size());
    }
    return table;
}

/// The same bounds for every key: only the watermark's part of the story applies.
WindowRecord acrossKeys(const RunView& view, const TimeSpan& bounds) {
    WindowRecord window{.key = kAllKeys, .extent = bounds};
    traceWatermark(view, window);
    return window;
}

} // namespace

Explanation explainWindow(const RunView& view, const WindowRef& wanted) {
    const WindowSettings& settings = view.policy().window;
    const bool isTotal = wanted.key == kAllKeys;
    const std::optional<WindowRecord> window = isTotal ? acrossKeys(view, wanted.extent) : findWindow(view, wanted);
    if (!window)
        return {.title = "Window",
                .text = "It has taken no event at this moment, under these settings, so it has no result."};

    const char* noun = settings.traits().merges ? "Session" : "Window";
    Explanation explanation{.title = isTotal ? "Windows of all keys" : noun + ofKey(view, window->key),
                            .badge = labelOf(window->state),
                            .tone = toneOf(window->state),
                            .text = settings.isTimed() ? tellTimed(view, *window) : tellEndless(view, *window)};
    if (!window->panes.empty() && window->panes.back().isOnlyAtEnd)
        explanation.text += " A real job has no end, and would still be waiting to fire it.";
    if (window->isIncomplete)
        explanation.text += " It may be incomplete: some of its events may be older than the retained history.";
    explanation.facts.push_back(
        {settings.isTimed() ? "Start" : "First event time", view.times.exact(window->extent.start)});
    if (settings.isTimed())
        explanation.facts.push_back({"End", view.times.exact(window->extent.end)});
    else
        explanation.facts.push_back({"Last event time", view.times.exact(minus(window->extent.end, Duration(1)))});
    if (isTotal) {
        explanation.text += " Pick a key's lane below the timeline for its values.";
        return explanation;
    }
    if (view.engine.hasTasks())
        explanation.facts.push_back({"Task", abridged(view.partitionLabel(window->task), 60)});
    explanation.facts.push_back({"Events", formatCount(window->count)});
    for (std::size_t index = 0; index < window->values.size(); ++index)
        explanation.facts.push_back(
            {view.policy().aggregates[index].name, abridged(view.valueText(window->values[index]), 200)});
    if (!window->panes.empty())
        explanation.tables.push_back(revisionsOf(view, *window));
    return explanation;
}

} // namespace tidemark
