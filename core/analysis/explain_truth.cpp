#include "analysis/event_windows.h"
#include "analysis/explanation.h"
#include "analysis/phrases.h"
#include "analysis/true_results.h"
#include "model/text.h"

namespace tidemark {
namespace {

const TrueResult* resultFor(const RunView& view, const Selection& selection, const TrueResults& truth) {
    if (const auto* window = std::get_if<WindowRef>(&selection))
        return truth.find(window->key, window->extent);
    const auto* event = std::get_if<EventRef>(&selection);
    if (event == nullptr || !view.hasRecord(event->seq) || !isLost(view.log().fate(event->seq)))
        return nullptr;
    const std::vector<TimeSpan> windows = windowsOfEvent(view, event->seq);
    return windows.empty() ? nullptr : truth.find(view.journal.event(event->seq).key, windows.front());
}

} // namespace

void addTrueValues(const RunView& view, const Selection& selection, const TrueResults& truth,
                   Explanation& explanation) {
    const TrueResult* result = resultFor(view, selection, truth);
    if (result == nullptr)
        return;
    TextTable table{"Its window lost " + countOf(result->lost, "event"), {"", "emitted", "true"}};
    if (std::holds_alternative<WindowRef>(selection))
        table.title = "It lost " + countOf(result->lost, "event");
    table.rows.push_back({"count", result->emitted ? formatCount(result->emitted->count) : "never fired",
                          result->truth ? formatCount(result->truth->count) : "unknown"});
    for (std::size_t index = 0; index < view.policy().aggregates.size(); ++index) {
        const Aggregate& aggregate = view.policy().aggregates[index];
        if (!aggregate.field.empty())
            table.rows.push_back(
                {abridged(aggregate.name, 16),
                 abridged(view.valueText(result->emitted ? result->emitted->values[index] : Cell()), 40),
                 abridged(view.valueText(result->truth ? result->truth->values[index] : Cell()), 40)});
    }
    explanation.tables.insert(explanation.tables.begin(), std::move(table));
}

} // namespace tidemark
