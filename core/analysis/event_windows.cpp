#include "analysis/event_windows.h"

namespace tidemark {

std::vector<TimeSpan> windowsOfEvent(const RunView& view, Seq seq) {
    const Event& event = view.journal.event(seq);
    const WindowTraits traits = view.windowTraits();
    std::vector<TimeSpan> windows;
    if (event.kind != EventKind::Data || view.taskOfRecord(seq) == kNoTask)
        return windows;
    if (const std::optional<WindowGrid>& grid = view.engine.grid()) {
        const WindowGrid::Range range = grid->windowsAt(event.time);
        for (std::int64_t index = range.first; index <= range.last; ++index)
            windows.push_back(grid->window(index));
    } else if (traits.merges) {
        const std::optional<WindowRecord> session = mainWindowOfEvent(view, seq);
        windows.push_back(session ? session->extent : TimeSpan{event.time, plus(event.time, traits.length)});
    }
    return windows;
}

std::optional<WindowRecord> mainWindowOfEvent(const RunView& view, Seq seq) {
    const Event& event = view.journal.event(seq);
    const Fate fate = view.log().fate(seq);
    if (event.kind != EventKind::Data || fate == Fate::Unassigned)
        return std::nullopt;
    if (const std::optional<WindowGrid>& grid = view.engine.grid()) {
        const WindowGrid::Range range = grid->windowsAt(event.time);
        return range.empty() ? std::nullopt
                             : findWindow(view, {event.key, grid->window(range.first), isLost(fate) ? 0 : seq});
    }
    if (fate == Fate::Dropped)
        return std::nullopt;
    return findWindow(view, {event.key, {event.time, plus(event.time, Duration(1))}, seq});
}

} // namespace tidemark
