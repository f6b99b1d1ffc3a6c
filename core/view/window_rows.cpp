#include "view/window_rows.h"

#include "model/text.h"
#include "view/window_labels.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostBars = 60;

class RowBuilder {
public:
    RowBuilder(const RunView& view, const ViewRequest& request)
        : m_view(view), m_selection(request.selection), m_shown(view.policy(), request.aggregate) {}

    void add(const WindowRecord& window) {
        if (m_view.windowTraits().merges)
            addSession(window);
        else if (m_view.policy().window.isTimed())
            addOnGrid(window);
        else
            addEndless(window);
    }

    std::vector<WindowBar> bars;

private:
    std::string valueNow(const WindowRecord& window) const {
        return m_shown.label(m_view, m_shown.of(window.count, window.values));
    }

    std::optional<Seq> selectedEvent(const WindowRecord& window) const {
        const auto* picked = std::get_if<EventRef>(&m_selection);
        if (picked == nullptr || !m_view.hasRecord(picked->seq))
            return std::nullopt;
        const Event event = m_view.journal.event(picked->seq);
        const bool belongs =
            event.kind == EventKind::Data && event.key == window.key && window.extent.contains(event.time);
        return belongs ? std::optional(picked->seq) : std::nullopt;
    }

    WindowBar& start(const WindowRecord& window, std::string label, Tone tone) {
        const auto* picked = std::get_if<WindowRef>(&m_selection);
        const bool isPicked = picked != nullptr && picked->key == window.key && picked->extent == window.extent;
        return bars.emplace_back(WindowBar{.extent = window.extent,
                                           .label = std::move(label),
                                           .tone = tone,
                                           .target = referTo(window, m_view.position),
                                           .isLit = isPicked || selectedEvent(window).has_value()});
    }

    /// One bar, with the values of its last few firings.
    void addOnGrid(const WindowRecord& window) {
        constexpr std::size_t kMostValues = 4;
        const std::span panes = std::span(window.panes).last(std::min(window.panes.size(), kMostValues));
        std::string label = panes.size() < window.panes.size() ? "…" : "";
        for (const Pane& pane : panes) {
            const Cell value = m_shown.of(m_view, pane.firing);
            label += label.empty() ? m_shown.label(m_view, value) : " → " + abridged(m_view.valueText(value), 20);
            label += pane.timing == Timing::OnTime ? "" : " " + labelOf(pane.timing);
        }
        if (window.state == WindowState::Open)
            label = label.empty() ? valueNow(window) + " · open" : label + " · now " + valueNow(window);
        const std::optional<Seq> event = selectedEvent(window);
        if (event && isLost(m_view.log().fate(*event)) && window.closed && window.closed->seq < *event)
            label += fmt::format(" · refused #{}", *event);
        start(window, label,
              window.panes.empty() || window.state == WindowState::Open ? toneOf(window.state)
                                                                        : toneOf(window.panes.back().timing));
    }

    /// A bar for each firing, since the bounds move, and one more for what has not fired.
    void addSession(const WindowRecord& window) {
        std::map<FiringId, std::size_t> last;
        const auto replace = [&](FiringId earlier) {
            if (const auto found = last.find(earlier); found != last.end()) {
                bars.back().replaces.push_back(found->second);
                last.erase(found);
            }
        };
        for (const Pane& pane : window.panes) {
            const auto earlier = m_view.log().predecessors(pane.firing);
            start(window,
                  fmt::format("{} · {}fired{} at {}", m_shown.label(m_view, m_shown.of(m_view, pane.firing)),
                              earlier.size() > 1 ? "merged, " : "",
                              pane.timing == Timing::OnTime ? "" : " " + labelOf(pane.timing),
                              m_view.times.brief(pane.when.clock)),
                  toneOf(pane.timing))
                .extent = pane.extent;
            std::ranges::for_each(earlier, replace);
            last[pane.firing] = bars.size() - 1;
        }
        if (window.state != WindowState::Open && !window.panes.empty())
            return;
        start(window, valueNow(window) + " · " + labelOf(window.state), toneOf(window.state));
        while (!last.empty())
            replace(last.begin()->first);
    }

    void addEndless(const WindowRecord& window) {
        const std::int64_t full = m_view.windowTraits().eventsPerFiring;
        for (const Pane& pane : window.panes) {
            const std::string timing = pane.timing == Timing::OnTime || full == 0 ? "" : " " + labelOf(pane.timing);
            WindowBar& bar =
                start(window, m_shown.label(m_view, m_shown.of(m_view, pane.firing)) + timing, Tone::Neutral);
            bar.places = bar.events = m_view.log().firings()[pane.firing].count;
        }
        if (window.state != WindowState::Open)
            return;
        WindowBar& bar = start(
            window, full > 0 ? fmt::format("{} of {}", window.fill, full) : valueNow(window) + " · open", Tone::Open);
        bar.events = full > 0 ? window.fill : window.count;
        bar.places = std::max(full, bar.events);
    }

    const RunView& m_view;
    const Selection& m_selection;
    ShownAggregate m_shown;
};

} // namespace

std::vector<WindowRow> drawWindowRows(const RunView& view, const ViewRequest& request, const std::vector<KeyId>& keys,
                                      const Timeline& timeline) {
    constexpr std::size_t kMostWindows = 5000;
    const bool overlap = view.policy().window.isAligned() && view.windowTraits().overlap > 1;
    std::vector<WindowRow> rows;
    for (const KeyId key : std::span(keys).first(overlap ? std::min<std::size_t>(keys.size(), 1) : keys.size())) {
        std::vector<WindowRecord> windows = windowsOfKey(view, key, timeline.range, kMostWindows);
        if (!view.policy().window.isTimed())
            std::ranges::stable_sort(windows, {}, &WindowRecord::openedBy);
        RowBuilder builder(view, request);
        for (const WindowRecord& window : std::span(windows).last(std::min(windows.size(), kMostBars)))
            builder.add(window);
        WindowRow& row = rows.emplace_back(WindowRow{.key = abridged(view.keyLabel(key), 60),
                                                     .bars = std::move(builder.bars),
                                                     .watermark = view.engine.watermark(view.engine.taskOf(key)),
                                                     .isCut = windows.size() > kMostBars});
        std::ranges::copy_if(timeline.events, std::back_inserter(row.events), [&](const EventMark& mark) {
            return mark.key == key && mark.fate != Fate::Filtered && timeline.range.contains(mark.time);
        });
    }
    return rows;
}

} // namespace tidemark
