#include "view/watermark_field.h"

#include "model/text.h"
#include "model/time_text.h"

#include <fmt/format.h>

#include <numeric>

namespace tidemark {
namespace {

constexpr std::size_t kMostLines = 16;

std::vector<Timestamp> publishedAt(const RunView& view, TaskId task, const std::vector<Timestamp>& instants) {
    const SharedLog<WatermarkStep>& steps = view.log().watermarkSteps(task);
    const std::int64_t end = view.log().stepsBy(task, view.position);
    std::vector<Timestamp> values;
    std::int64_t next = std::min(steps.beginIndex(), end);
    for (const Timestamp instant : instants) {
        next = steps.partitionPoint(next, end, [&](const WatermarkStep& step) { return step.at <= instant; });
        // The end of the input is no watermark that a record has earned.
        const std::int64_t last = next > steps.beginIndex() && steps[next - 1].value == kPlusInfinity ? next - 1 : next;
        const Timestamp value = last > steps.beginIndex() ? steps[last - 1].value : kMinusInfinity;
        const bool isRamp = last < end && steps[last].followsClock() && isFinite(value);
        values.push_back(isRamp ? std::max(value, minus(steps[last].value, elapsed(instant, steps[last].at))) : value);
    }
    return values;
}

/// Goes from the run's nearest sample through the records up to each instant.
void followPartitions(const RunView& view, WatermarkField& field) {
    const std::deque<PartitionSample>& samples = view.run.partitionSamples();
    std::vector<Timestamp> watermarks;
    Seq taken = -1;
    for (const Timestamp instant : field.instants) {
        const Seq last = std::min(view.journal.at(instant).seq, view.position.seq);
        const auto sample = std::prev(
            std::max(std::ranges::upper_bound(samples, last, {}, &PartitionSample::seq), samples.begin() + 1));
        if (sample->seq > taken) {
            watermarks = sample->watermarks;
            watermarks.resize(field.lines.size(), kMinusInfinity);
            taken = std::max(sample->seq, view.journal.firstSeq() - 1);
        }
        while (taken < last) {
            const Event event = view.journal.event(++taken);
            if (const PartitionId id = view.engine.partitionOf(event); id < watermarks.size())
                watermarks[id] = std::max(watermarks[id], view.rules().proposal(event, view.journal.cells(taken)));
        }
        for (std::size_t id = 0; id < watermarks.size(); ++id)
            field.lines[id].values.push_back(watermarks[id]);
    }
}

std::string stateOf(const RunView& view, const PartitionState& partition) {
    if (partition.status != PartitionStatus::Active)
        return partition.status == PartitionStatus::Idle ? "idle" : "";
    return partition.raisedBy == 0 ? "no event yet"
           : view.engine.partitions().subtasks().counts(partition.seat.subtask) ||
                   view.rules().progress != ProgressRule::Subtasks
               ? ""
               : "catching up";
}

void addPartitions(const RunView& view, WatermarkField& field) {
    const std::vector<PartitionState>& partitions = view.engine.partitions().partitions();
    const Subtasks& subtasks = view.engine.partitions().subtasks();
    for (PartitionId id = 0; id < partitions.size(); ++id) {
        const bool isKnown = partitions[id].status != PartitionStatus::Unknown;
        field.lines.push_back(
            {!isKnown ? ""
             : subtasks.perInput() == 1
                 ? fmt::format("{} {}", field.word, abridged(view.partitionLabel(id), 30))
                 : fmt::format("{} {} of subtask {}", field.word, abridged(view.partitionLabel(id), 30),
                               subtasks.numberOf(partitions[id].seat.subtask)),
             stateOf(view, partitions[id])});
        if (view.engine.hasTasks())
            field.lines.back().values = publishedAt(view, id, field.instants);
    }
    if (!view.engine.hasTasks())
        followPartitions(view, field);
    std::erase_if(field.lines, [](const WatermarkLine& line) { return line.name.empty(); });
}

/// They come first, so that one of them decides.
void addEmptySubtasks(const RunView& view, WatermarkField& field) {
    const Subtasks& subtasks = view.engine.partitions().subtasks();
    std::vector<SubtaskId> empty =
        view.rules().progress == ProgressRule::Subtasks ? subtasks.emptyOnes() : std::vector<SubtaskId>();
    empty.resize(std::min(empty.size(), kMostLines / 2));
    for (auto id = empty.rbegin(); id != empty.rend(); ++id) {
        const std::string input = abridged(view.scenario().inputs[subtasks.inputOf(*id)].name, 30);
        field.lines.insert(field.lines.begin(),
                           {subtasks.perInput() == 1
                                ? "input " + input
                                : fmt::format("subtask {}{}", subtasks.numberOf(*id),
                                              view.scenario().inputs.size() > 1 ? " of " + input : ""),
                            "no partition", std::vector(field.instants.size(), kMinusInfinity)});
    }
}

/// The line that decides at an instant, and how far it is behind most of the others. One without a watermark is behind
/// for as long as it has had none.
struct Laggard {
    std::optional<std::size_t> line;
    Duration behind{};
};

/// A line below what was published has been left out, as an idle one is.
Laggard findLaggard(WatermarkField& field, std::size_t instant) {
    std::vector<Timestamp> counted;
    Laggard laggard;
    for (std::size_t line = 0; line < field.lines.size(); ++line) {
        const Timestamp value = field.lines[line].values[instant];
        if (value < field.published[instant] && !field.areSeparate)
            continue;
        if (isFinite(value))
            counted.push_back(value);
        if (!laggard.line || value < field.lines[*laggard.line].values[instant])
            laggard.line = line;
    }
    const auto middle = counted.begin() + std::ssize(counted) / 2;
    std::ranges::nth_element(counted, middle);
    field.usual.push_back(counted.empty() ? field.published[instant] : *middle);
    if (const Timestamp lowest = laggard.line ? field.lines[*laggard.line].values[instant] : kMinusInfinity;
        isFinite(lowest))
        laggard.behind = elapsed(lowest, field.usual.back());
    else if (laggard.line && !counted.empty() && !field.areSeparate)
        laggard.behind = elapsed(field.instants.front(), field.instants[instant]);
    return laggard;
}

std::string describeDecider(const RunView& view, const WatermarkField& field, const Laggard& laggard, bool isNow) {
    if (!laggard.line)
        return field.lines.empty() ? "No record has arrived yet."
                                   : fmt::format("Every {} is idle or has ended.", field.word);
    const WatermarkLine& line = field.lines[*laggard.line];
    const std::string name = capitalised(line.name);
    if (field.areSeparate && (field.lines.size() == 1 || !isFinite(line.values[field.moment])))
        return fmt::format("Each {} goes by its own line.", field.word);
    const std::string then = view.times.brief(std::chrono::floor<std::chrono::seconds>(field.instants[field.moment]));
    if (!isFinite(line.values[field.moment]) && isFinite(field.published.back()))
        return fmt::format("At {}, {} still had no {}, so there was no watermark at all.", then, line.name,
                           line.state == "no partition" ? "partition" : "event");
    if (!isFinite(line.values[field.moment]))
        return line.state == "no partition" ? name + " has no partition, so there is no watermark at all."
                                            : name + " has had no event, so there is no watermark at all.";
    if (field.lines.size() == 1)
        return fmt::format("Only {} moves the watermark. The last record came at {}.", line.name,
                           view.times.brief(view.arrivalOf(view.position.seq).clock));
    const std::string rule =
        field.areSeparate ? fmt::format("Each {} goes by its own line.", field.word) : "The lowest line decides.";
    const std::string behind = laggard.behind > kZeroDuration ? describeDuration(laggard.behind) : "not";
    return isNow ? fmt::format("{} The lowest is {}, which is {} behind the others.", rule, line.name, behind)
                 : fmt::format("{} At {}, the lowest was {}, which was {} behind the others.", rule, then, line.name,
                               behind);
}

/// Those that decided the most often stay.
void keepFewLines(WatermarkField& field, const std::vector<Laggard>& laggards) {
    std::vector<Duration> worst(field.lines.size(), Duration::min());
    for (const Laggard& laggard : laggards) {
        if (laggard.line)
            worst[*laggard.line] =
                laggard.line == field.decider ? Duration::max() : std::max(worst[*laggard.line], laggard.behind);
    }
    std::vector<std::size_t> order(field.lines.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t line) { return worst[line]; });
    order.resize(std::min(order.size(), kMostLines));
    std::ranges::sort(order);
    std::vector<WatermarkLine> kept;
    kept.reserve(order.size());
    for (const std::size_t line : order)
        kept.push_back(std::move(field.lines[line]));
    field.lines = std::move(kept);
    if (field.decider)
        field.decider = std::ranges::find(order, *field.decider) - order.begin();
}

/// An absurd time leaves the picture at its edge.
void fitHeights(const TimeSpan& extent, WatermarkField& field) {
    const Duration reach = std::max(10 * extent.length(), 2 * kDay);
    const TimeSpan plausible{minus(extent.start, reach), plus(extent.end, reach)};
    TimeSpan heights{kPlusInfinity, kMinusInfinity};
    const auto include = [&](Timestamp value) {
        if (plausible.contains(value))
            heights = {std::min(heights.start, value), std::max(heights.end, value)};
    };
    for (const std::vector<Timestamp>* values : {&field.published, &field.newest, &field.usual})
        std::ranges::for_each(*values, include);
    include(field.needed);
    heights = isFinite(heights.start) ? heights : extent;
    const Duration length = std::max(heights.length(), kSecond);
    field.heights = {minus(heights.start, length / 9), plus(heights.start, scaled(length, 1.1))};
}

} // namespace

std::vector<Timestamp> instantsOf(const RunView& view, const TimeSpan& range, std::size_t lines) {
    const std::size_t count = std::clamp<std::size_t>(100'000 / std::max<std::size_t>(lines, 1), 20, 700);
    const Timestamp first = std::max({range.start, view.arrivalOf(view.journal.firstSeq()).clock, view.times.origin});
    const Timestamp last = std::min(range.end, view.position.clock);
    std::vector<Timestamp> instants;
    if (!isFinite(first) || first > last)
        return instants;
    // Instants that stay where they are keep a moving picture from shimmering.
    const Duration step(std::bit_ceil(static_cast<std::uint64_t>(range.length().count()) / count + 1));
    instants.push_back(first);
    for (Timestamp at((floorDiv(toMicros(first), step.count()) + 1) * step); at < last; at = plus(at, step))
        instants.push_back(at);
    instants.push_back(last);
    return instants;
}

void completeField(const RunView& view, const TimeSpan& extent, WatermarkField& field) {
    field.lineCount = std::ssize(field.lines);
    std::vector<Laggard> laggards;
    for (std::size_t instant = 0; instant < field.instants.size(); ++instant)
        laggards.push_back(findLaggard(field, instant));
    // The present matters most, unless there was a far longer hold-up in view.
    const auto worst = std::ranges::max_element(laggards, {}, &Laggard::behind);
    const Duration span = elapsed(field.instants.front(), field.instants.back());
    const bool hasWatermark = isFinite(field.published.back());
    const bool wasWorse = hasWatermark && worst->behind > std::max(2 * laggards.back().behind, span / 40);
    field.moment = wasWorse ? static_cast<std::size_t>(worst - laggards.begin()) : laggards.size() - 1;
    const bool isNow = field.instants[field.moment] == view.position.clock;
    field.decider = laggards[field.moment].line;
    field.caption = describeDecider(view, field, laggards[field.moment], isNow);
    if (!isNow) {
        field.waiting = field.areSeparate ? "" : "results waited here";
        field.needed = kPlusInfinity;
    }
    keepFewLines(field, laggards);
    fitHeights(extent, field);
}

WatermarkField drawWatermarkField(const RunView& view, const Timeline& timeline, const TimeSpan& extent) {
    const std::size_t partitions = view.engine.partitions().partitions().size();
    const bool areInputs =
        !view.engine.hasTasks() && std::ranges::all_of(view.scenario().inputs, [](const InputSettings& input) {
            return input.fields.partitionField.empty();
        });
    WatermarkField field{.instants = instantsOf(view, timeline.range, partitions),
                         .heights = timeline.range,
                         .word = std::string(areInputs ? "input" : view.engineTraits().partitionWord),
                         .areSeparate = view.engine.hasTasks()};
    if (!view.usesEventTime()) {
        field.instants.clear();
        field.caption = "In processing time there is no watermark. A window fires as the clock reaches its end.";
    }
    if (field.instants.empty())
        return field;
    field.published = publishedAt(view, timeline.task, field.instants);
    addPartitions(view, field);
    addEmptySubtasks(view, field);
    field.newest.assign(field.instants.size(), kMinusInfinity);
    for (std::size_t index = 0; index < field.instants.size(); ++index) {
        for (const WatermarkLine& line : field.lines)
            field.newest[index] = std::max(field.newest[index], line.values[index]);
        // A task waits only for its own events.
        field.newest[index] =
            view.rules().timeToPropose(field.areSeparate ? field.published[index] : field.newest[index]);
    }
    std::int64_t waiting = 0;
    for (const Window& window : view.engine.windows().places()) {
        if (view.engine.isOpen(window) && window.task == timeline.task && isFinite(window.span.end)) {
            field.needed = std::min(field.needed, window.span.end);
            ++waiting;
        }
    }
    waiting = field.areSeparate || waiting == 0 ? waiting : view.engine.counts().openWindows;
    if (waiting > 0)
        field.waiting = countOf(waiting, "window") + (waiting == 1 ? " waits here" : " wait here");
    completeField(view, extent, field);
    if (view.engineTraits().hasBatches)
        field.caption += " A batch takes its watermark from the batches before it.";
    return field;
}

} // namespace tidemark
