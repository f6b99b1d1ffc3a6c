#include "engine/engine.h"

#include "engine/stages/stage_flow.h"
#include "language/value.h"
#include "model/decode_plan.h"
#include "model/invariant.h"
#include "model/text.h"
#include "plan/job_plan.h"

#include <numeric>

namespace tidemark {
namespace {

Fate fateOutsideWindows(EventKind kind) {
    return kind == EventKind::Filtered ? Fate::Filtered : kind == EventKind::Rejected ? Fate::Rejected : Fate::Control;
}

void announceListed(const std::vector<InputSettings>& inputs, WatermarkTracker& partitions) {
    const NewNames listed{.partitions = initialPartitions(inputs)};
    Names names;
    names.add(listed);
    partitions.useNames(&names);
    for (PartitionId id = 0; const PartitionName& partition : listed.partitions)
        partitions.announce(id++, partition.input, kMinusInfinity);
    partitions.useNames(nullptr);
}

} // namespace

Engine::Engine(const Policy& policy, const std::vector<InputSettings>& inputs, const EngineOptions& options)
    : m_stages(policy, inputs, options), m_partitions(policy, inputs.size()), m_inputEnded(inputs.size()),
      m_usesBrokerPartitions(inputs.size()), m_tickOrigin(options.firstArrival), m_onlyKey(options.onlyKey),
      m_seq(options.recordsBefore) {
    switch (rules().progress) {
    case ProgressRule::Clock:
        m_progress = ClockProgress();
        break;
    case ProgressRule::Subtasks:
        m_progress = SubtaskProgress();
        [[fallthrough]];
    case ProgressRule::Partitions:
        announceListed(inputs, m_partitions);
        for (std::size_t input = 0; input < static_cast<InputId>(inputs.size()); ++input)
            m_usesBrokerPartitions[input] = inputs[input].fields.usesBrokerPartitions();
        break;
    case ProgressRule::Batches:
        m_progress = BatchProgress();
        for (InputId input = 0; input < static_cast<InputId>(inputs.size()); ++input)
            m_partitions.announce(input, input, kMinusInfinity);
        break;
    case ProgressRule::Tasks:
        m_progress = TaskProgress(policy.engine);
        break;
    }
}

Engine::Engine(const Engine&) = default;
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(const Engine&) = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

void Engine::useNames(const Names& names) {
    m_partitions.useNames(&names);
    if (auto* tasks = std::get_if<TaskProgress>(&m_progress))
        tasks->useNames(names);
}

bool Engine::needsKey(KeyId key) const {
    const auto* tasks = std::get_if<TaskProgress>(&m_progress);
    return windows().has(key) || (tasks != nullptr && tasks->firstStray() && tasks->firstStray()->key == key);
}

std::vector<bool> Engine::forgetIdleKeys() {
    std::vector<bool> isIdle(stages().isJob() ? 0 : windows().keys().size());
    for (KeyId key = 0; key < isIdle.size(); ++key) {
        isIdle[key] = !needsKey(key);
        if (isIdle[key])
            forgetKey(key);
    }
    return isIdle;
}

void Engine::forgetKey(KeyId key) {
    ensure(!needsKey(key), "a key is forgotten only once it has no window");
    if (key < windows().keys().size())
        m_stages.window().forgetKey(key);
    if (auto* tasks = std::get_if<TaskProgress>(&m_progress))
        tasks->forgetKey(key);
}

// Flattened up to the calls that are marked `noinline`, which most records never make.
// With a sanitizer's checks in it, so large a function takes GCC more than half an hour.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
[[gnu::flatten]]
#endif
Fate Engine::take(const Event& event, std::span<const Cell> cells, DecisionSink& sink) {
    if (!m_hasStarted)
        start(event.arrival, sink);
    return std::visit([&](auto& progress) { return takeBy(progress, event, cells, sink); }, m_progress);
}

template <typename Progress>
Fate Engine::takeBy(Progress& progress, const Event& event, std::span<const Cell> cells, DecisionSink& sink) {
    if (event.arrival > m_clock)
        runClockBy(progress, event.arrival, sink);
    ++m_seq;
    const Flow now = flow(sink);
    const bool isData = event.kind == EventKind::Data;
    const TaskId task = isData ? progress.route(event) : kNoTask;
    const Fate fate = !isData                               ? fateOutsideWindows(event.kind)
                      : m_onlyKey && m_onlyKey != event.key ? Fate::Filtered
                                                            : m_stages.window().place(event, cells, task, now.moment);
    countRecord(event, fate);
    if (event.kind == EventKind::Data || event.kind == EventKind::Filtered) {
        m_counts.outOfOrder += event.time < m_newestEventTime ? 1 : 0;
        m_newestEventTime = fromMicros(std::max(toMicros(m_newestEventTime), toMicros(event.time)));
    }
    if (const PartitionId partition = rules().partitionOf(event, task); partition != kNoPartition) {
        m_partitions.hear(partition, event, rules().proposal(event, cells), m_seq, sink);
        progress.afterRecord(partition, now);
    }
    return fate;
}

std::size_t Engine::skim(std::span<const Event> events, DecisionSink& sink) {
    const Timestamp nextInstant =
        std::visit([&](auto& progress) { return progress.nextInstant(flow(sink)); }, m_progress);
    const Timestamp watermark = m_watermarks.of();
    WindowOperator& windows = m_stages.window();
    const Rules& own = rules();
    Timestamp newest = m_newestEventTime;
    std::int64_t outOfOrder = 0;
    std::size_t count = 0;
    for (const Event& event : events) {
        if (event.kind != EventKind::Data || event.arrival >= nextInstant ||
            !m_partitions.isUnmovedBy(own.partitionOf(event, 0), own.proposal(event, {})) ||
            !windows.outlines(event, 0, watermark))
            break;
        m_partitions.noteArrival(own.partitionOf(event, 0), event.arrival);
        // Plain numbers need no branch, which the processor could not predict.
        outOfOrder += static_cast<int>(toMicros(event.time) < toMicros(newest));
        newest = fromMicros(std::max(toMicros(newest), toMicros(event.time)));
        ++count;
    }
    if (count > 0)
        m_clock = std::max(m_clock, events[count - 1].arrival);
    m_newestEventTime = newest;
    m_counts.outOfOrder += outOfOrder;
    m_seq += static_cast<Seq>(count);
    m_counts.records += static_cast<Seq>(count);
    m_counts.of(Fate::OnTime) += static_cast<Seq>(count);
    return count;
}

bool Engine::canSkim() const {
    const ProgressRule progress = rules().progress;
    return m_hasStarted && !m_stages.isJob() && m_stages.window().outline() &&
           (progress == ProgressRule::Partitions || progress == ProgressRule::Subtasks) &&
           policy().watermark.idleTimeout == kZeroDuration && policy().watermark.explicitField.empty();
}

Fate Engine::take(const Event& event, const Expected<std::span<const Change>>& rows, DecisionSink& sink) {
    const bool isStream = !m_stages.isLookup(event.input);
    if (isStream && !m_hasStarted)
        start(event.arrival, sink);
    if (isStream)
        runClockTo(event.arrival, sink);
    if (hasStopped())
        return Fate::Unassigned;
    ++m_seq;
    const Flow now = flow(sink);
    if (!rows)
        m_stages.fail(event.input, rows.error().message, now.moment);
    const Fate fate = rows && !rows->empty()               ? Fate::OnTime
                      : event.kind == EventKind::Tombstone ? Fate::Control
                                                           : Fate::Rejected;
    countRecord(event, fate);
    for (const Change& row : rows.value_or(std::span<const Change>())) {
        if (!isStream) {
            m_stages.read(event.input, 0, row, now.moment);
            continue;
        }
        m_partitions.announce(event.partition, event.input, m_clock);
        Subtasks& subtasks = m_partitions.subtasks();
        const SubtaskId subtask = m_partitions.partitions()[event.partition].seat.subtask;
        const Timestamp proposal = m_stages.read(event.input, subtasks.numberOf(subtask), row, now.moment);
        if (StageObserver* observer = sink.stages();
            observer != nullptr && proposal > m_partitions.partitions()[event.partition].watermark)
            observer->partitionMoved(event.partition, toMillis(proposal) - 1, toMillis(m_clock));
        m_partitions.hear(event.partition, event, proposal, m_seq, sink);
        if (m_stages.sendsWatermarkAtOnce(event.input))
            m_stages.hear(event.input, subtasks.numberOf(subtask), subtasks.speak(subtask, m_clock), now.moment);
    }
    return fate;
}

void Engine::countRecord(const Event& event, Fate fate) {
    ++m_counts.records;
    ++m_counts.of(fate);
    m_counts.tombstones += event.kind == EventKind::Tombstone ? 1 : 0;
}

[[gnu::noinline]] void Engine::start(Timestamp firstArrival, DecisionSink& sink) {
    m_hasStarted = true;
    m_clock = std::max(m_clock, firstArrival);
    m_partitions.start(m_clock, m_tickOrigin.value_or(m_clock));
    std::visit([&](auto& progress) { progress.passSilently(m_clock, flow(sink)); }, m_progress);
    m_stages.start(flow(sink).moment);
}

void Engine::apply(const Mark& mark, DecisionSink& sink) {
    runClockTo(mark.at, sink);
    switch (mark.kind) {
    case MarkKind::InputEnded:
        endInput(mark.input, sink);
        break;
    case MarkKind::ManualTrigger:
        m_stages.window().fireByHand(flow(sink).moment);
        break;
    case MarkKind::PartitionAnnounced:
        if (m_usesBrokerPartitions[mark.input])
            m_partitions.announce(mark.partition, mark.input, m_clock);
        break;
    case MarkKind::ClockRan:
        break;
    case MarkKind::InputDown:
    case MarkKind::InputBehind:
        m_partitions.countReasonToWait(mark.input, 1, m_clock, m_seq, sink);
        break;
    case MarkKind::InputUp:
    case MarkKind::InputCaughtUp:
        m_partitions.countReasonToWait(mark.input, -1, m_clock, m_seq, sink);
        break;
    case MarkKind::PartitionBehind:
    case MarkKind::PartitionCaughtUp:
        setBehind(mark, mark.kind == MarkKind::PartitionBehind, sink);
        break;
    case MarkKind::PartitionGone:
        setBehind(mark, false, sink);
        if (m_usesBrokerPartitions[mark.input]) {
            m_partitions.remove(mark.partition, m_clock, m_seq, sink);
            std::visit([&](auto& progress) { progress.afterLeaving(flow(sink)); }, m_progress);
        }
        break;
    }
}

/// If the scenario has partitions of its own, any of them may have records in the broker's partition that is behind.
void Engine::setBehind(const Mark& mark, bool isBehind, DecisionSink& sink) {
    if (m_usesBrokerPartitions[mark.input])
        m_partitions.setBehind(mark.partition, isBehind, m_clock, m_seq, sink);
    else if (isBehind ? m_behind.insert(mark.partition).second : m_behind.erase(mark.partition) > 0)
        m_partitions.countReasonToWait(mark.input, isBehind ? 1 : -1, m_clock, m_seq, sink);
}

void Engine::endInput(InputId input, DecisionSink& sink) {
    m_inputEnded[input] = true;
    const OnEnd onEnd = policy().onEnd;
    if (!hasEnded()) {
        if (onEnd == OnEnd::Flush)
            leaveOut(input, sink);
        return;
    }
    if (m_hasStarted && onEnd == OnEnd::Wait)
        runUntilQuiet(sink);
    else if (m_hasStarted)
        runClockTo(std::visit([&](auto& progress) { return progress.lastInstant(m_clock, rules()); }, m_progress),
                   sink);
    if (onEnd == OnEnd::Flush)
        flush(input, sink);
}

void Engine::runUntilQuiet(DecisionSink& sink) {
    for (;;) {
        const Timestamp next = std::visit([&](auto& progress) { return progress.nextInstant(flow(sink)); }, m_progress);
        const Timestamp instant = std::min(next, m_stages.nextTimer());
        if (!isFinite(instant) || instant <= m_clock)
            return;
        runClockTo(instant, sink);
    }
}

/// The input has ended while others go on.
void Engine::leaveOut(InputId input, DecisionSink& sink) {
    if (hasTasks() || rules().progress == ProgressRule::Clock)
        return;
    // Without an end, it would hold the others back for good.
    for (PartitionId id = 0; policy().watermark.idleTimeout == kZeroDuration && id < m_partitions.partitions().size();
         ++id) {
        if (const PartitionState& state = m_partitions.partitions()[id];
            state.input == input && m_partitions.counts(id))
            m_watermarks.lowerCeiling(0, std::max(state.watermark, watermark()));
    }
    m_partitions.endInput(input, m_clock, m_seq, sink);
    std::visit([&](auto& progress) { progress.afterLeaving(flow(sink)); }, m_progress);
}

void Engine::flush(InputId lastInput, DecisionSink& sink) {
    for (TaskId task = 0; task < m_stages.window().taskCount(); ++task)
        m_watermarks.lowerCeiling(task, hasTasks() ? watermark(task) : watermarkOnceQuiet());
    for (InputId each = 0; each < static_cast<InputId>(m_inputEnded.size()); ++each) {
        if (each == lastInput || hasTasks())
            m_partitions.endInput(each, m_clock, m_seq, sink);
    }
    for (TaskId task = 0; task < m_stages.window().taskCount(); ++task) {
        if (watermark(task) < kPlusInfinity)
            flow(sink).publish(task, kPlusInfinity, WatermarkCause::InputEnded);
    }
    m_stages.window().flush(flow(sink).moment);
}

/// The watermark does not depend on the windows, so a copy without them is enough.
Timestamp Engine::watermarkOnceQuiet() const {
    if (!m_hasStarted || rules().progress == ProgressRule::Clock)
        return kPlusInfinity;
    Engine quiet(policy(), {});
    quiet.m_partitions = m_partitions;
    quiet.m_watermarks = m_watermarks;
    quiet.m_progress = m_progress;
    quiet.m_clock = m_clock;
    quiet.m_hasStarted = true;
    DecisionSink nobody;
    quiet.runUntilQuiet(nobody);
    return quiet.m_partitions.followsClock(quiet.watermark()) ? kPlusInfinity : quiet.watermark();
}

void Engine::runClockTo(Timestamp time, DecisionSink& sink) {
    if (time > m_clock && m_hasStarted)
        std::visit([&](auto& progress) { runClockBy(progress, time, sink); }, m_progress);
    m_clock = std::max(m_clock, time);
}

template <typename Progress>
[[gnu::noinline]] void Engine::runClockBy(Progress& progress, Timestamp time, DecisionSink& sink) {
    for (;;) {
        const Timestamp instant = std::min(m_stages.nextTimer(), progress.nextInstant(flow(sink)));
        if (instant > time || !isFinite(instant))
            break;
        progress.passSilently(minus(instant, Duration(1)), flow(sink));
        m_clock = instant;
        m_stages.runTimers(flow(sink).moment);
        progress.runInstant(flow(sink));
    }
    progress.passSilently(time, flow(sink));
    m_clock = time;
}

HoldUp Engine::holdUp(TaskId task, Timestamp needed) const {
    const std::vector<PartitionState>& states = m_partitions.partitions();
    if (hasTasks() && task < states.size())
        return {.kind = HoldUp::Kind::Task, .lagging = {task}};
    const Subtasks& subtasks = m_partitions.subtasks();
    if (states.empty())
        return {HoldUp::Kind::NoPartition};
    const Timestamp nextTick = m_partitions.firstTickFrom(plus(m_clock, Duration(1)));
    const bool ticks = rules().progress == ProgressRule::Subtasks;
    if ((ticks ? Subtasks(subtasks).tick(m_clock) : m_partitions.minimumAt(m_clock)) >= needed) {
        const auto* batches = std::get_if<BatchProgress>(&m_progress);
        return batches != nullptr ? HoldUp{HoldUp::Kind::NextBatch, batches->batchReaching(needed, m_clock, rules())}
                                  : HoldUp{HoldUp::Kind::NextTick, nextTick};
    }
    if (std::vector<SubtaskId> empty = subtasks.emptyOnes(); !empty.empty())
        return {.kind = HoldUp::Kind::EmptySubtask, .dueAt = subtasks.emptyIdleAt(), .emptySubtasks = std::move(empty)};

    HoldUp holdUp{HoldUp::Kind::Partitions};
    for (PartitionId id = 0; id < states.size(); ++id) {
        if (m_partitions.counts(id) && m_partitions.watermarkOf(id, m_clock) < needed)
            holdUp.lagging.push_back(id);
    }
    // A subtask that has woken behind the watermark holds nothing back, as long as another counts.
    const auto isPassedOver = [&](PartitionId id) { return !subtasks.counts(states[id].seat.subtask); };
    if (!std::ranges::all_of(holdUp.lagging, isPassedOver))
        std::erase_if(holdUp.lagging, isPassedOver);
    std::ranges::stable_sort(holdUp.lagging, {}, [&](PartitionId id) { return m_partitions.watermarkOf(id, m_clock); });
    return holdUp.lagging.empty() ? HoldUp{HoldUp::Kind::AllIdle} : holdUp;
}

std::vector<std::string> Engine::warnings(const Names& names) const {
    const auto* tasks = std::get_if<TaskProgress>(&m_progress);
    if (tasks == nullptr || !tasks->firstStray())
        return {};
    const TaskProgress::Stray& stray = *tasks->firstStray();
    return {fmt::format(R"(key "{}" is in partitions "{}" and "{}", and stays with the task of the first. )"
                        "If the application regroups its records by this key, set engine.repartition",
                        abridged(names.keyLabel(stray.key), 60), abridged(names.partition(stray.first).label, 60),
                        abridged(names.partition(stray.other).label, 60))};
}

Counts Engine::counts() const {
    Counts counts = m_counts;
    ensure(std::reduce(counts.fates.begin(), counts.fates.end()) == counts.records, "every record has one fate");
    if (m_stages.isJob())
        return counts;
    counts.fired = m_stages.window().firedCount();
    counts.firedAtEnd = m_stages.window().firedAtEndCount();
    counts.openWindows = m_stages.window().openCount();
    ensure(counts.openWindows >= 0 && counts.openWindows <= std::ssize(windows()), "every open window is held");
    return counts;
}

std::optional<Counts> Engine::countsWithOutline() const {
    Counts all = counts();
    const WindowOutline& outline = m_stages.window().outline().value();
    if (outline.opened() + all.fired + all.openWindows > policy().maxOpenWindows)
        return std::nullopt;
    outline.addTo(all, windows().keys(), m_watermarks, grid());
    return all;
}

bool Engine::hasEnded() const {
    return std::find(m_inputEnded.begin(), m_inputEnded.end(), false) == m_inputEnded.end();
}

std::size_t Engine::stateSize() const {
    if (m_stages.isJob())
        return static_cast<std::size_t>(m_stages.held());
    // The operator keeps one accumulator for assembling windows.
    return windows().size() + m_stages.window().accumulators().size() - 1;
}

std::size_t Engine::footprint() const {
    constexpr std::size_t kBytesPerEntry = 160;
    constexpr std::size_t kBytesPerAccumulator = 80;
    if (m_stages.isJob())
        return stateSize() * 2 * kBytesPerEntry;
    const std::size_t entries = windows().size() + windows().stateCount() + m_partitions.partitions().size();
    return entries * kBytesPerEntry + windows().keys().size() * sizeof(KeyTally) +
           m_stages.window().accumulators().size() * kBytesPerAccumulator +
           m_stages.window().accumulators().keptValues() * sizeof(double);
}

std::string describeStop(const Engine& engine) {
    if (const std::optional<JobStop>& stop = engine.stages().stop()) {
        const JobPlan& job = *engine.policy().job;
        const StagePlan& stage = job.stages[stop->stage];
        return fmt::format("{} at record {}, in the {} stage of line {}. {}",
                           stop->isLimit ? "stopped" : "Flink would stop the job", stop->seq, stage.kind(),
                           locate(job.script, stage.span.begin).line, stop->reason);
    }
    return fmt::format("stopped at record {}: more than {} windows are open. Use fewer keys or windows, less lateness, "
                       "or raise limits.max_open_windows",
                       engine.seq(), formatCount(engine.policy().maxOpenWindows));
}

} // namespace tidemark
