#include "analysis/explanation.h"
#include "analysis/phrases.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>
#include <numeric>

namespace tidemark {
namespace {

constexpr std::size_t kMostPartitions = 50;

/// The slowest first.
TextTable partitionTable(const RunView& view) {
    const WatermarkTracker& tracker = view.engine.partitions();
    std::vector<std::pair<Timestamp, PartitionId>> known;
    for (PartitionId id = 0; id < tracker.partitions().size(); ++id) {
        if (tracker.partitions()[id].status != PartitionStatus::Unknown)
            known.emplace_back(tracker.watermarkOf(id, view.position.clock), id);
    }
    const std::size_t shown = std::min(known.size(), kMostPartitions);
    std::ranges::partial_sort(known, known.begin() + static_cast<std::ptrdiff_t>(shown));
    const std::string word(view.engineTraits().partitionWord);
    TextTable table{shown < known.size() ? fmt::format("The slowest of {} {}s", known.size(), word)
                                         : capitalised(word) + "s",
                    {word, "watermark", "state"}};
    for (const auto& [watermark, id] : std::span(known).first(shown)) {
        const PartitionStatus status = tracker.partitions()[id].status;
        table.rows.push_back({abridged(view.partitionLabel(id), 60), view.times.exact(watermark),
                              status == PartitionStatus::Idle    ? "idle"
                              : status == PartitionStatus::Ended ? "ended"
                              : tracker.isAwaited(id)            ? "not read up"
                                                                 : "active"});
    }
    return table;
}

TextTable subtaskTable(const RunView& view) {
    const Subtasks& subtasks = view.engine.partitions().subtasks();
    std::vector<SubtaskId> order(subtasks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](SubtaskId id) { return subtasks.watermarkOf(id); });
    order.resize(std::min(order.size(), kMostPartitions));
    TextTable table{order.size() < subtasks.size() ? fmt::format("The slowest of {} subtasks", subtasks.size())
                                                   : "Subtasks",
                    {"subtask", "watermark", "state"}};
    for (const SubtaskId id : order) {
        const std::string& input = view.scenario().inputs[subtasks.inputOf(id)].name;
        table.rows.push_back({fmt::format("{}{}", view.scenario().inputs.size() > 1 ? abridged(input, 40) + " " : "",
                                          subtasks.numberOf(id)),
                              view.times.exact(subtasks.watermarkOf(id)),
                              !subtasks.isActive(id)              ? "idle"
                              : subtasks.partitionsOf(id).empty() ? "no partition"
                              : subtasks.counts(id)               ? "active"
                                                                  : "catching up"});
    }
    return table;
}

TextTable stepTable(const RunView& view) {
    constexpr std::int64_t kShownSteps = 6;
    const SharedLog<WatermarkStep>& steps = view.log().watermarkSteps(view.engine.slowestTask());
    const std::int64_t end = view.log().stepsBy(view.engine.slowestTask(), view.position);
    TextTable table{"Its last steps", {"to", "moved by"}};
    for (std::int64_t index = end - 1; index >= std::max(steps.beginIndex(), end - kShownSteps); --index)
        table.rows.push_back(
            {view.times.exact(steps[index].value), describeMover(steps[index].cause, steps[index].after())});
    return table;
}

std::string describeFiredAtEnd(const Counts& counts) {
    return counts.firedAtEnd == 0
               ? ""
               : fmt::format(" {} came only because it ended. A real job has no end, and would still be waiting.",
                             countOf(counts.firedAtEnd, "result"));
}

std::string tell(const RunView& view) {
    const Timestamp watermark = view.engine.watermark();
    if (view.position.seq == 0)
        return "No record has arrived yet.";
    if (watermark == kPlusInfinity)
        return "The input has ended, and every window has fired and closed." + describeFiredAtEnd(view.engine.counts());
    if (!view.policy().window.isTimed())
        return "These windows do not wait for the watermark or the clock, so nothing is late.";
    if (!view.usesEventTime())
        return "In processing time the watermark is the clock: a window fires as the clock reaches its end, and "
               "nothing is late.";
    const TaskId task = view.engine.slowestTask();
    const char* outcome = view.rules().emission == EmissionRule::AtEnd ? "fired" : "closed";
    std::string text = isFinite(watermark)
                           ? fmt::format("Windows that end by {} have {}.", view.times.exact(watermark), outcome)
                           : fmt::format("There is no watermark yet, so no window has {} by it.", outcome);
    if (view.engine.hasTasks() && view.engine.partitions().slowest(view.position.clock))
        text = fmt::format("Each task has its own watermark, and the lowest is that of {}. {}",
                           describePartition(view, task), text);
    Timestamp nextEnd = kPlusInfinity;
    for (const Window& window : view.engine.windows().places()) {
        if (view.engine.isOpen(window) && window.task == task)
            nextEnd = std::min(nextEnd, window.span.end);
    }
    if (isFinite(nextEnd))
        text += fmt::format(" The next needs the watermark at {}. {}", view.times.exact(nextEnd),
                            describeHoldUp(view, task, nextEnd));
    return text;
}

} // namespace

Explanation explainWatermark(const RunView& view) {
    Explanation explanation{.title = "Watermark", .text = tell(view)};
    if (view.position.seq == 0)
        return explanation;
    explanation.facts.push_back({"Clock", view.times.exact(view.position.clock)});
    if (!view.usesEventTime())
        return explanation;
    explanation.facts.push_back({"Newest event time", view.times.exact(view.engine.newestEventTime())});
    explanation.facts.push_back({"Watermark", view.times.exact(view.engine.watermark())});
    explanation.facts.push_back({"Out of order", countOf(view.engine.counts().outOfOrder, "event")});
    if (view.policy().engine.parallelism > 1 && view.engine.watermark() != kPlusInfinity)
        explanation.tables.push_back(subtaskTable(view));
    if (view.engine.partitions().partitions().size() > 1)
        explanation.tables.push_back(partitionTable(view));
    if (view.engine.watermark() != kMinusInfinity)
        explanation.tables.push_back(stepTable(view));
    return explanation;
}

} // namespace tidemark
