#include "analysis/explanation.h"
#include "analysis/phrases.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostRows = 200;

std::string tellEndless(const RunView& view, const WindowRecord& window) {
    const WindowSettings& settings = view.policy().window;
    if (window.state == WindowState::Closed) {
        const FiringFacts& firing = view.log().firings()[window.panes.back().firing];
        return fmt::format("It fired at {} with {} (cause: {}).", view.times.exact(firing.at),
                           countOf(firing.count, "event"), labelOf(firing.cause));
    }
    if (settings.type == WindowType::Counting)
        return fmt::format("It fires at every {} events of its key, whatever the time. It has {}, and needs {} more.",
                           formatCount(settings.countSlide), formatCount(window.fill),
                           formatCount(settings.countSlide - window.fill));
    return view.policy().trigger.firesEarly()
               ? "A global window has no end. It fires only when its trigger says so, or by hand."
               : "A global window has no end, and no trigger is set. It fires only by hand, or as the input ends.";
}

std::string tellOpen(const RunView& view, const WindowRecord& window) {
    const Timestamp end = window.extent.end;
    const char* moving = view.policy().window.type == WindowType::Session ? ", unless another event extends it" : "";
    if (!view.usesEventTime())
        return fmt::format("It fires when the clock reaches {}, in {}{}.{}", view.times.exact(end),
                           describeDuration(elapsed(view.position.clock, end)), moving,
                           view.engine.hasEnded() ? " The input has ended and is held, so the clock has stopped." : "");
    const Timestamp watermark = view.engine.watermark();
    const std::string standing = isFinite(watermark)
                                     ? fmt::format("The watermark is at {}, {} short.", view.times.exact(watermark),
                                                   describeDuration(elapsed(watermark, end)))
                                     : "There is no watermark yet.";
    return fmt::format("It fires when the watermark reaches {}{}. {} {}", view.times.exact(end), moving, standing,
                       describeHoldUp(view, end));
}

std::string tellTimed(const RunView& view, const WindowRecord& window) {
    if (!window.ended)
        return tellOpen(view, window);
    const Timestamp closing = plus(window.extent.end, view.lateness());
    std::string text = *window.ended < window.opened
                           ? "Its first event came after the watermark had passed its end, so it fired only late."
                           : fmt::format("It fired at {}, when {}.", view.times.exact(window.ended->clock),
                                         describeCrossing(view, window.extent.end));
    if (!window.closed)
        return text + fmt::format(" It takes late events until the watermark reaches {}.", view.times.exact(closing));
    if (*window.closed == *window.ended)
        return text + " It closed at the same moment.";
    return text + fmt::format(" It closed at {}, when {}.", view.times.exact(window.closed->clock),
                              describeCrossing(view, closing));
}

/// Each result replaces the standing ones within its bounds: the one before it, or those of sessions that merged.
TextTable revisionsOf(const RunView& view, const WindowRecord& window) {
    const std::vector<Aggregate>& aggregates = view.policy().aggregates;
    const bool replaces = view.policy().trigger.accumulation != Accumulation::Discarding;
    const auto valueOf = [&](const Pane& pane) {
        return aggregates.empty() ? formatCount(view.log().firings()[pane.firing].count)
                                  : abridged(view.valueText(view.log().value(pane.firing, 0)), 40);
    };
    TextTable table{"Results", {"at", "timing", aggregates.empty() ? "count" : abridged(aggregates.front().name, 12)}};
    if (replaces && window.panes.size() > 1)
        table.columns.emplace_back(view.policy().trigger.accumulation == Accumulation::Retracting ? "retracts"
                                                                                                  : "replaces");
    std::vector<const Pane*> standing;
    for (const Pane& pane : std::span(window.panes).last(std::min(window.panes.size(), kMostRows))) {
        std::string replaced;
        std::erase_if(standing, [&](const Pane* earlier) {
            const bool isWithin = !view.policy().window.isTimed() || earlier->extent.overlaps(pane.extent);
            if (isWithin)
                replaced += (replaced.empty() ? "" : ", ") + valueOf(*earlier);
            return isWithin;
        });
        standing.push_back(&pane);
        table.rows.push_back({view.times.exact(pane.when.clock), labelOf(pane.timing), valueOf(pane), replaced});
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

    const char* noun = settings.type == WindowType::Session ? "Session" : "Window";
    Explanation explanation{.title = isTotal ? "Windows of all keys" : noun + ofKey(view, window->key),
                            .badge = labelOf(window->state),
                            .tone = toneOf(window->state),
                            .text = settings.isTimed() ? tellTimed(view, *window) : tellEndless(view, *window)};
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
    explanation.facts.push_back({"Events", formatCount(window->count)});
    for (std::size_t index = 0; index < window->values.size(); ++index)
        explanation.facts.push_back(
            {view.policy().aggregates[index].name, abridged(view.valueText(window->values[index]), 200)});
    if (!window->panes.empty())
        explanation.tables.push_back(revisionsOf(view, *window));
    return explanation;
}

} // namespace tidemark
