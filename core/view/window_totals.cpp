#include "view/window_totals.h"

#include "history/result_set.h"

#include <ranges>

namespace tidemark {
namespace {

constexpr std::int64_t kMostTotals = 300;
constexpr std::size_t kMostLabels = 40;
/// Beyond this many windows or firings to add up, boxes go without a label.
constexpr std::int64_t kMostTerms = 60'000;
constexpr std::size_t kMostPanes = 24;

/// Adds up the result of each key in each box.
class Totals {
public:
    Totals(const RunView& view, ShownAggregate shown, std::int64_t firstIndex, std::vector<WindowShape>& boxes)
        : m_view(view), m_shown(std::move(shown)), m_firstIndex(firstIndex), m_boxes(boxes), m_values(boxes.size()),
          m_onTimeValues(boxes.size()) {}

    void addOpenWindows() {
        const std::vector<Window>& slots = m_view.engine.windows().places();
        for (WindowId id = 0; id < slots.size(); ++id) {
            const auto box = static_cast<std::size_t>(slots[id].place - m_firstIndex);
            if (!m_view.engine.isOpen(slots[id]) || box >= m_boxes.size())
                continue;
            openBy(box, slots[id].openedBy);
            if (m_boxes.size() > kMostLabels)
                continue;
            const Firing now = m_view.engine.peek(id);
            add(box, now.count, m_shown.of(now.count, now.values));
        }
    }

    /// Oldest first.
    void addFirings(const std::vector<FiringId>& firings) {
        for (const FiringId id : firings) {
            const FiringFacts& firing = m_view.log().firings()[id];
            const std::size_t box = boxOf(firing.window);
            if (box >= m_boxes.size())
                continue;
            openBy(box, firing.openedBy);
            if (firing.timing == Timing::OnTime)
                m_onTimeValues[box] = m_shown.combine(m_onTimeValues[box], m_shown.of(m_view, id));
            else if (m_boxes[box].panes.size() < kMostPanes)
                m_boxes[box].panes.push_back(
                    {id, positionOf(firing), firing.timing, firing.window, firing.isOnlyAtEnd});
            else
                ++m_boxes[box].earlierPanes;
        }
        if (m_boxes.size() > kMostLabels)
            return;
        const ResultSet results(m_view.log(), firings);
        for (const WindowResult& result : results.all()) {
            const std::size_t box = boxOf(result.window);
            if (box >= m_boxes.size() || m_boxes[box].state == WindowState::Open)
                continue;
            const auto [count, value] = m_shown.resultOf(m_view, result.last);
            add(box, count, value);
        }
    }

    void label() {
        for (std::size_t box = 0; box < m_boxes.size(); ++box) {
            if (m_boxes[box].count > 0)
                m_boxes[box].label = m_shown.label(m_view, m_values[box]);
            if (!m_onTimeValues[box].isMissing())
                m_boxes[box].onTimeLabel = m_shown.label(m_view, m_onTimeValues[box]);
        }
    }

private:
    /// The keys fire one window after another, so the last answer is mostly the next.
    std::size_t boxOf(const TimeSpan& window) {
        if (std::exchange(m_lastEnd, window.end) != window.end)
            m_lastBox = static_cast<std::size_t>(m_view.engine.grid()->windowsAt(window.end).first - 1 - m_firstIndex);
        return m_lastBox;
    }

    /// The timeline's events may be a sample, which lacks the one that opened a box.
    void openBy(std::size_t box, Seq seq) {
        if (WindowShape& shape = m_boxes[box]; shape.openedBy == 0 || seq < shape.openedBy) {
            shape.openedBy = seq;
            shape.opened = m_view.arrivalOf(seq);
        }
    }

    void add(std::size_t box, std::int64_t count, Cell value) {
        m_boxes[box].count += count;
        m_values[box] = m_shown.combine(m_values[box], value);
    }

    const RunView& m_view;
    ShownAggregate m_shown;
    std::int64_t m_firstIndex;
    std::vector<WindowShape>& m_boxes;
    std::vector<Cell> m_values;
    std::vector<Cell> m_onTimeValues;
    Timestamp m_lastEnd = kMinusInfinity;
    std::size_t m_lastBox = 0;
};

/// Each box opens with the first of the timeline's events that it took.
void openBoxes(const WindowGrid& grid, const Timeline& timeline, std::int64_t firstIndex,
               std::vector<WindowShape>& boxes) {
    // Times all of whose boxes are open already, which is where nearly every event falls.
    TimeSpan settled{kPlusInfinity, kMinusInfinity};
    for (const EventMark& mark : timeline.events) {
        const bool isTaken = mark.fate == Fate::OnTime || mark.fate == Fate::Late || mark.fate == Fate::Partial;
        if (!isTaken || settled.contains(mark.time))
            continue;
        const WindowGrid::Range range = grid.windowsAt(mark.time);
        const std::int64_t last = std::min(range.last - firstIndex, std::ssize(boxes) - 1);
        for (std::int64_t index = std::max<std::int64_t>(range.first - firstIndex, 0); index <= last; ++index) {
            WindowShape& box = boxes[static_cast<std::size_t>(index)];
            if (box.openedBy == 0 && (!box.closed || mark.seq <= box.closed->seq)) {
                box.openedBy = mark.seq;
                box.opened = mark.position();
            }
        }
        const TimeSpan slice = grid.sliceOf(range);
        if (slice.start == settled.end)
            settled.end = slice.end;
        else if (slice.start > settled.end)
            settled = slice;
    }
}

} // namespace

void drawTotals(const RunView& view, const ShownAggregate& shown, Timeline& timeline) {
    const WindowGrid& grid = *view.engine.grid();
    const std::int64_t first = grid.windowsAt(timeline.range.start).first;
    const std::int64_t last = grid.lastStartingBy(timeline.range.end);
    timeline.hidesBoxes = last - first >= kMostTotals;
    if (last < first || timeline.hidesBoxes)
        return;
    std::vector<WindowShape> boxes(static_cast<std::size_t>(last - first + 1));
    for (std::int64_t index = first; WindowShape & box : boxes) {
        box.key = kAllKeys;
        box.extent = grid.window(index++);
        box.task = timeline.task;
        traceWatermark(view, box);
    }
    openBoxes(grid, timeline, first, boxes);

    const std::vector<FiringRange> firings = firingsNear(view, timeline.range);
    std::int64_t terms = std::ssize(view.engine.windows().places());
    for (const FiringRange& range : firings)
        terms += range.end - range.begin;
    if (terms <= kMostTerms) {
        Totals totals(view, shown.totalled(), first, boxes);
        totals.addOpenWindows();
        std::vector<FiringId> ids;
        for (const FiringRange& range : firings)
            std::ranges::copy(std::views::iota(range.begin, range.end), std::back_inserter(ids));
        totals.addFirings(ids);
        if (boxes.size() <= kMostLabels)
            totals.label();
    }
    std::erase_if(boxes, [](const WindowShape& box) { return box.openedBy == 0; });
    timeline.boxes = std::move(boxes);
}

} // namespace tidemark
