#include "analysis/explanation.h"

#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>

namespace tidemark {
namespace {

std::string spaced(std::string_view name) {
    std::string label(name);
    std::ranges::replace(label, '_', ' ');
    return label;
}

} // namespace

Tone toneOf(Fate fate) {
    if (isLost(fate) || fate == Fate::Rejected)
        return Tone::Lost;
    return fate == Fate::OnTime ? Tone::Open : fate == Fate::Late ? Tone::Late : Tone::Neutral;
}

Tone toneOf(Timing timing) {
    return timing == Timing::Late ? Tone::Late : timing == Timing::Early ? Tone::Open : Tone::Good;
}

Tone toneOf(WindowState state) {
    return state == WindowState::Open ? Tone::Open : state == WindowState::Fired ? Tone::Late : Tone::Neutral;
}

std::string labelOf(Fate fate) {
    return spaced(nameOf(fate));
}

std::string labelOf(Timing timing) {
    return spaced(nameOf(timing));
}

std::string labelOf(Cause cause) {
    return spaced(nameOf(cause));
}

std::string labelOf(WindowState state) {
    return state == WindowState::Open ? "open" : state == WindowState::Fired ? "fired" : "closed";
}

Explanation explain(const RunView& view, const Selection& selection) {
    if (const auto* event = std::get_if<EventRef>(&selection))
        return explainEvent(view, event->seq);
    if (const auto* window = std::get_if<WindowRef>(&selection))
        return explainWindow(view, *window);
    if (const auto* range = std::get_if<TimeSpan>(&selection))
        return explainRange(view, *range);
    return explainWatermark(view);
}

Explanation explainRange(const RunView& view, const TimeSpan& range) {
    Counts counts;
    view.journal.forEachBlock(view.position.seq, [&](const EventBlock& block, Seq first, Seq last) {
        for (Seq seq = first; block.overlaps(range) && seq <= last; ++seq) {
            const Event& event = view.journal.event(seq);
            if (isEvent(event) && range.contains(event.time)) {
                ++counts.records;
                ++counts.of(view.log().fate(seq));
            }
        }
    });
    Explanation explanation{.title = "Range", .badge = describeDuration(range.length())};
    explanation.text = fmt::format("{} so far {} an event time in {}.", countOf(counts.records, "event"),
                                   counts.records == 1 ? "has" : "have", view.times.span(range));
    for (const Fate fate : kFates) {
        if (counts.of(fate) > 0)
            explanation.facts.push_back({labelOf(fate), formatCount(counts.of(fate))});
    }
    return explanation;
}

} // namespace tidemark
