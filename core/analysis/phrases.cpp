#include "analysis/phrases.h"

#include "history/window_history.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

/// The record that raised the minimum to `value`, which the tick then published.
std::optional<Seq> recordBehindTick(const RunView& view, const WatermarkStep& step, Timestamp value) {
    const WatermarkSettings& settings = view.policy().watermark;
    const Timestamp previousTick = minus(step.at, settings.interval);
    // Of the records since the previous tick, each partition's first to reach the value counts, and the last of those
    // released the minimum.
    std::vector<bool> hasReached(view.engine.partitions().partitions().size());
    std::optional<Seq> releasing;
    for (Seq seq = view.journal.at(minus(previousTick, Duration(1))).seq + 1; seq <= step.after(); ++seq) {
        const auto [batch, index] = view.journal.place(seq);
        const Event& event = batch.events[index];
        if (event.kind == EventKind::Rejected || proposedWatermark(settings, event, batch.cellsOf(index)) < value)
            continue;
        if (!hasReached[event.partition])
            releasing = seq;
        hasReached[event.partition] = true;
    }
    return releasing;
}

std::string describeRelease(const RunView& view, const PartitionState& partition, Timestamp needed) {
    const WatermarkSettings& settings = view.policy().watermark;
    const Timestamp eventTime = plus(needed, settings.maxOutOfOrderness);
    if (view.engine.hasEnded())
        return "The input has ended and is held, so nothing will; set \"At the end\" to flush to fire what is open.";
    if (partition.status == PartitionStatus::Idle)
        return fmt::format("It is idle and follows the clock, which releases it at {}.", view.times.exact(eventTime));
    std::string text = settings.explicitField.empty()
                           ? fmt::format("An event at {} or later would release it", view.times.exact(eventTime))
                           : fmt::format("A record whose {} is {} or later would release it", settings.explicitField,
                                         view.times.exact(needed));
    if (settings.idleTimeout > kNoTime)
        text += fmt::format("; it counts as idle from {}",
                            view.times.exact(plus(partition.lastHeard, settings.idleTimeout)));
    return text + ".";
}

} // namespace

std::string ofKey(const RunView& view, KeyId key) {
    return view.scenario().groupBy.empty() || key == kAllKeys ? "" : " of " + abridged(view.keyLabel(key), 60);
}

std::string describeMover(WatermarkCause cause, Seq after) {
    switch (cause) {
    case WatermarkCause::Record:
        return fmt::format("event #{}", after);
    case WatermarkCause::Tick:
        return fmt::format("an update after #{}", after);
    case WatermarkCause::PartitionIdle:
        return "the idle timeout";
    case WatermarkCause::InputEnded:
        return "the end of an input";
    default:
        return "the clock, while idle";
    }
}

std::optional<Seq> recordThatReached(const RunView& view, Timestamp value) {
    const std::optional<WatermarkStep> step = view.log().stepReaching(value);
    if (step && step->cause == WatermarkCause::Record)
        return step->after();
    return step && step->cause == WatermarkCause::Tick ? recordBehindTick(view, *step, value) : std::nullopt;
}

std::string describeCrossing(const RunView& view, Timestamp value) {
    const std::string target = view.times.exact(value);
    const std::optional<WatermarkStep> step = view.log().stepReaching(value);
    if (!view.usesEventTime() && value <= view.position.clock)
        return "the clock reached " + target;
    if (!step || step->value == kPlusInfinity)
        return "the input ended";
    const std::optional<Seq> record = recordThatReached(view, value);
    switch (step->cause) {
    case WatermarkCause::Record:
        return fmt::format("event #{} moved the watermark past {}", step->after(), target);
    case WatermarkCause::Tick:
        return fmt::format("the watermark's next update{} moved it past {}",
                           record ? fmt::format(" after event #{}", *record) : "", target);
    case WatermarkCause::PartitionIdle:
        return "the idle timeout let the watermark pass " + target;
    case WatermarkCause::InputEnded:
        return "the slowest input ended and the watermark passed " + target;
    default:
        return "the watermark, following the clock after the idle timeout, reached " + target;
    }
}

std::string describeHoldUp(const RunView& view, Timestamp needed) {
    const WatermarkTracker& tracker = view.engine.partitions();
    const std::optional<PartitionId> slowest = tracker.slowest(view.position.clock);
    if (!slowest)
        return tracker.partitions().empty()
                   ? "No partition has had a record yet."
                   : "Every partition is idle or has ended, so the watermark stands until the next record.";
    if (tracker.minimumAt(view.position.clock) >= needed)
        return fmt::format("The events have come far enough; the watermark is only updated every {}.",
                           formatDuration(view.policy().watermark.interval));
    const PartitionState& partition = tracker.partitions()[*slowest];
    const std::string subject = fmt::format(R"({} "{}")", tracker.partitions().size() > 1 ? "Partition" : "Input",
                                            abridged(view.journal.names().partition(*slowest).label, 60));
    std::string text;
    if (partition.raisedBy == 0) {
        text = subject + " holds it back: no record of it has moved the watermark yet. ";
    } else if (view.hasRecord(partition.raisedBy)) {
        const Timestamp since = view.journal.event(partition.raisedBy).arrival;
        text = fmt::format("{} holds it back: it last advanced at {}, {} ago, with event #{}. ", subject,
                           view.times.exact(since), describeDuration(elapsed(since, view.position.clock)),
                           partition.raisedBy);
    } else {
        text = fmt::format("{} holds it back, since event #{}. ", subject, partition.raisedBy);
    }
    return text + describeRelease(view, partition, needed);
}

std::string abridged(std::string_view text, std::size_t limit) {
    if (text.size() <= limit)
        return std::string(text);
    while (limit > 0 && (text[limit] & 0xc0) == 0x80)
        --limit;
    return std::string(text.substr(0, limit)) + "…";
}

} // namespace tidemark
