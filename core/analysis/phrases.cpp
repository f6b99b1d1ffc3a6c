#include "analysis/phrases.h"

#include "history/window_history.h"
#include "model/time_text.h"

#include <absl/container/flat_hash_set.h>

namespace tidemark {
namespace {

/// The record that raised the minimum to `value`, which a later tick or batch then published. Of the records behind
/// the step, each partition's first to reach the value counts, and the last of those released the minimum.
std::optional<Seq> recordBehind(const RunView& view, const WatermarkStep& step, Timestamp value) {
    const TimeSpan arrivals = view.rules().arrivalsBehind(step);
    const Seq last = std::min(step.after(), view.journal.at(minus(arrivals.end, Duration(1))).seq);
    absl::flat_hash_set<PartitionId> reached;
    std::optional<Seq> releasing;
    for (Seq seq = view.journal.at(minus(arrivals.start, Duration(1))).seq + 1; seq <= last; ++seq) {
        const Event event = view.journal.event(seq);
        const PartitionId partition = view.engine.partitionOf(event);
        if (partition != kNoPartition && view.rules().proposal(event, view.journal.cells(seq)) >= value &&
            reached.insert(partition).second)
            releasing = seq;
    }
    return releasing;
}

std::string describeStreamTime(const RunView& view, KeyId key, const WatermarkStep& step, Timestamp value) {
    const KeyId mover = view.hasRecord(step.after()) ? view.journal.event(step.after()).key : key;
    const Duration grace = view.policy().watermark.maxOutOfOrderness;
    return fmt::format("event #{}{} moved the stream time of {} to {}, which {}reaches {}", step.after(),
                       mover == key ? "" : fmt::format(", of the other key {},", abridged(view.keyLabel(mover), 60)),
                       describePartition(view, view.engine.taskOf(key)),
                       view.times.exact(view.rules().timeToPropose(step.value)),
                       grace == kZeroDuration ? "" : fmt::format("less the grace period of {} ", formatDuration(grace)),
                       view.times.exact(value));
}

std::string describeLastAdvance(const RunView& view, const PartitionState& partition) {
    if (partition.raisedBy == 0)
        return "no record of it has moved the watermark yet";
    if (!view.hasRecord(partition.raisedBy))
        return fmt::format("it last advanced with event #{}", partition.raisedBy);
    const Timestamp since = view.journal.event(partition.raisedBy).arrival;
    return fmt::format("it last advanced at {}, {} ago, with event #{}", view.times.exact(since),
                       describeDuration(elapsed(since, view.position.clock)), partition.raisedBy);
}

/// `Partition "b" lags too`, or with more of them, their names or their number.
std::string describeOthers(const RunView& view, std::span<const PartitionId> others) {
    constexpr std::size_t kMostNames = 3;
    if (others.size() == 1)
        return capitalised(describePartition(view, others.front())) + " lags too";
    std::string names;
    for (const PartitionId id : others.first(std::min(others.size(), kMostNames)))
        names += fmt::format(R"({}"{}")", names.empty() ? "" : ", ", abridged(view.partitionLabel(id), 60));
    return fmt::format("{} more lag too ({}{})", formatCount(std::ssize(others)), names,
                       others.size() > kMostNames ? " and others" : "");
}

std::string describeRelease(const RunView& view, const HoldUp& holdUp, Timestamp needed) {
    const PartitionState& partition = view.engine.partitions().partitions()[holdUp.lagging.front()];
    const std::string& field = view.policy().watermark.explicitField;
    const std::string time = view.times.exact(view.rules().timeToPropose(needed));

    const std::string record = field.empty() ? fmt::format("an event at {} or later", time)
                                             : fmt::format("a record whose {} is {} or later", field, time);
    if (holdUp.kind == HoldUp::Kind::Task)
        return fmt::format("{}, of any key of that task, would release it.", capitalised(record));
    if (holdUp.lagging.size() > 1)
        return fmt::format("{}, so each of them needs {}.", describeOthers(view, std::span(holdUp.lagging).subspan(1)),
                           record);
    if (partition.status == PartitionStatus::Idle)
        return fmt::format("It is idle and follows the clock, which releases it at {}.", time);
    if (view.engine.partitions().isAwaited(holdUp.lagging.front()))
        return fmt::format("{} would release it. Tidemark cannot read it or has not caught up with it, so it does not "
                           "count as idle.",
                           capitalised(record));
    return fmt::format("{} would release it{}{}.", capitalised(record),
                       view.rules().batchTaking(view.position.clock) ? ", in the batch after its own" : "",
                       isFinite(partition.idleAt) ? "; it counts as idle from " + view.times.exact(partition.idleAt)
                                                  : "");
}

} // namespace

std::string ofKey(const RunView& view, KeyId key) {
    return view.scenario().groupBy.empty() || key == kAllKeys ? "" : " of " + abridged(view.keyLabel(key), 60);
}

std::string describePartition(const RunView& view, PartitionId id) {
    const bool isWholeInput = !view.engine.hasTasks() && view.engine.partitions().partitions().size() == 1;
    const Subtasks& subtasks = view.engine.partitions().subtasks();
    const std::string reader =
        subtasks.perInput() == 1
            ? ""
            : fmt::format(" of subtask {}", subtasks.numberOf(view.engine.partitions().partitions()[id].seat.subtask));
    return fmt::format(R"({} "{}"{})", isWholeInput ? "input" : view.engineTraits().partitionWord,
                       abridged(view.partitionLabel(id), 60), reader);
}

std::string describeEmptySubtasks(const Scenario& scenario, const Subtasks& subtasks) {
    std::vector<SubtaskId> empty = subtasks.emptyOnes();
    const InputId input = subtasks.inputOf(empty.front());
    const std::string name = abridged(scenario.inputs[input].name, 60);
    if (subtasks.perInput() == 1)
        return fmt::format(R"(Input "{}" has no partition with a record)", name);
    std::erase_if(empty, [&](SubtaskId id) { return subtasks.inputOf(id) != input; });
    std::int64_t partitions = 0;
    for (SubtaskId id = 0; id < subtasks.size(); ++id)
        partitions += subtasks.inputOf(id) == input ? std::ssize(subtasks.partitionsOf(id)) : 0;
    const std::uint32_t first = subtasks.numberOf(empty.front());
    return fmt::format(R"(Input "{}" has {} for {} subtasks. {} none)", name, countOf(partitions, "partition"),
                       subtasks.perInput(),
                       empty.size() == 1 ? fmt::format("Subtask {} has", first)
                                         : fmt::format("Subtask {} and {} more have", first, empty.size() - 1));
}

std::string describeMover(WatermarkCause cause, Seq after) {
    switch (cause) {
    case WatermarkCause::Record:
    case WatermarkCause::StreamTime:
        return fmt::format("event #{}", after);
    case WatermarkCause::Tick:
        return fmt::format("an update after #{}", after);
    case WatermarkCause::Batch:
        return fmt::format("the batch after #{}", after);
    case WatermarkCause::PartitionIdle:
        return "the idle timeout";
    case WatermarkCause::InputEnded:
        return "the end of an input";
    case WatermarkCause::Restart:
        return "a restart";
    case WatermarkCause::Clock:
    case WatermarkCause::ClockPassing:
        break;
    }
    return "the clock, while idle";
}

std::optional<Seq> recordThatReached(const RunView& view, TaskId task, Timestamp value, Seq since) {
    const std::optional<WatermarkStep> step = view.log().stepReaching(task, value, since);
    if (step && isByRecord(step->cause))
        return step->after();
    const bool isDeferred = step && (step->cause == WatermarkCause::Tick || step->cause == WatermarkCause::Batch);
    return isDeferred ? recordBehind(view, *step, value) : std::nullopt;
}

std::string describeCrossing(const RunView& view, KeyId key, Timestamp value, Timestamp named, Seq since) {
    const std::string target = view.times.exact(named);
    const TaskId task = view.engine.taskOf(key);
    const std::optional<WatermarkStep> step = view.log().stepReaching(task, value, since);
    if (!view.usesEventTime() && value <= view.position.clock)
        return "the clock reached " + target;
    if (!step || step->value == kPlusInfinity)
        return "the input ended";
    const std::optional<Seq> record = recordThatReached(view, task, value, since);
    switch (step->cause) {
    case WatermarkCause::Record:
        return fmt::format("event #{} moved the watermark past {}", step->after(), target);
    case WatermarkCause::StreamTime:
        return describeStreamTime(view, key, *step, named);
    case WatermarkCause::Tick:
        return fmt::format("the watermark's next update{} moved it past {}",
                           record ? fmt::format(" after event #{}", *record) : "", target);
    case WatermarkCause::Batch:
        return fmt::format("a batch ran with the watermark {}, since {} had brought it as far as {}",
                           view.times.exact(step->value),
                           record ? fmt::format("event #{} of the batch before", *record) : "earlier batches", target);
    case WatermarkCause::PartitionIdle:
        return "the idle timeout let the watermark pass " + target;
    case WatermarkCause::InputEnded:
        return "the slowest input ended and the watermark passed " + target;
    case WatermarkCause::Clock:
    case WatermarkCause::ClockPassing:
    case WatermarkCause::Restart:
        break;
    }
    return "the watermark, following the clock after the idle timeout, reached " + target;
}

std::string describeHoldUp(const RunView& view, TaskId task, Timestamp needed) {
    const HoldUp holdUp = view.engine.holdUp(task, needed);
    const bool hasStopped = view.engine.hasEnded();
    switch (holdUp.kind) {
    case HoldUp::Kind::NoPartition:
        return "No partition has had a record yet.";
    case HoldUp::Kind::AllIdle:
        return "Every partition is idle or has ended, so the watermark stands until the next record.";
    case HoldUp::Kind::EmptySubtask:
        return fmt::format("{}, so there is no watermark at all. No event can change that. {}",
                           describeEmptySubtasks(view.scenario(), view.engine.partitions().subtasks()),
                           isFinite(holdUp.dueAt)
                               ? "The idle timeout ends it at " + view.times.exact(holdUp.dueAt) + "."
                               : "It takes fewer subtasks, or an idle timeout.");
    case HoldUp::Kind::NextTick:
        return fmt::format("The events have come far enough; the watermark is only updated every {}, {}.",
                           formatDuration(view.policy().watermark.interval),
                           hasStopped ? "and the input ended and was held before the next update"
                                      : "next at " + view.times.exact(holdUp.dueAt));
    case HoldUp::Kind::NextBatch:
        return fmt::format(
            "The events have come far enough, but a batch takes its watermark from the batches before it. "
            "The batch at {} will have it.",
            view.times.exact(holdUp.dueAt));
    case HoldUp::Kind::Partitions:
    case HoldUp::Kind::Task:
        break;
    }
    const PartitionId slowest = holdUp.lagging.front();
    return fmt::format("{} {}: {}. {}{}", capitalised(describePartition(view, slowest)),
                       holdUp.kind == HoldUp::Kind::Task ? "has its own stream time, which only its own records move"
                                                         : "holds it back",
                       describeLastAdvance(view, view.engine.partitions().partitions()[slowest]),
                       describeRelease(view, holdUp, needed),
                       hasStopped ? " The input has ended, and no such event came." : "");
}

} // namespace tidemark
