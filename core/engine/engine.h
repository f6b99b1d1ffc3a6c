#pragma once

#include "engine/progress.h"
#include "model/decision.h"
#include "model/scenario.h"

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace tidemark {

/// What keeps a watermark below the value that a window needs.
struct HoldUp {
    enum class Kind {
        NoPartition,
        AllIdle,
        /// The subtasks in `emptySubtasks` have no partition.
        EmptySubtask,
        /// The records have come far enough, and the tick or the batch at `dueAt` will publish that.
        NextTick,
        NextBatch,
        /// The partitions in `lagging` have not come far enough.
        Partitions,
        /// The window's own task, which is the one in `lagging`, has not come far enough.
        Task
    };

    Kind kind = Kind::NoPartition;
    Timestamp dueAt = kPlusInfinity;
    /// The slowest is first.
    std::vector<PartitionId> lagging;
    std::vector<SubtaskId> emptySubtasks;
};

/// Folds records and marks into decisions. It has no clock but the arrival times that it is given, so its output is a
/// pure function of its input. A copy is a checkpoint.
class Engine {
public:
    Engine(const Policy& policy, const std::vector<InputSettings>& inputs, const EngineOptions& options = {});
    // These are defined once, since they are dear to compile.
    Engine(const Engine&);
    Engine(Engine&&) noexcept;
    Engine& operator=(const Engine&);
    Engine& operator=(Engine&&) noexcept;
    ~Engine();

    /// Some rules go by a key's text. The names must stay where they are until the next call, while events are taken.
    void useNames(const Names& names);
    /// Whether the key's id must stay as it is, because the key has a window or a warning names it.
    bool needsKey(KeyId key) const;
    /// The key is not needed, and its id may come to stand for another.
    void forgetKey(KeyId key);
    /// Forgets each key that is not needed, and gives a flag for each key id that says whether it was one.
    std::vector<bool> forgetIdleKeys();
    /// From here on, as `EngineOptions::skipValues`.
    void skipValues() {
        if (!m_stages.isJob())
            m_stages.window().skipValues();
    }
    /// One step: runs the clock to the record's arrival, places it, and raises its partition's watermark.
    Fate take(const Event& event, std::span<const Cell> cells, DecisionSink& sink);
    /// Takes events from the start of `events` for as long as each is on time for a key that is only outlined, and
    /// changes nothing else. That is what `take` would do, but far quicker. Returns how many it took.
    std::size_t skim(std::span<const Event> events, DecisionSink& sink);
    /// There is an outline, and a record matters to the watermark only if it raises that of its partition.
    bool canSkim() const;
    /// The same for a job: the rows that the record holds go through the stages. A record that Flink could not read
    /// stops the job. One without rows is `Control` if it is a tombstone, and otherwise `Rejected`.
    Fate take(const Event& event, const Expected<std::span<const Change>>& rows, DecisionSink& sink);
    /// The end of the last input may run the clock on, for the engine's last batches or until all is quiet.
    void apply(const Mark& mark, DecisionSink& sink);
    /// How often this is called changes no result. An earlier time does nothing.
    void runClockTo(Timestamp time, DecisionSink& sink);

    const Policy& policy() const { return m_stages.policy(); }
    const Rules& rules() const { return m_stages.rules(); }
    const StageGraph& stages() const { return m_stages; }
    /// Goes on with the stages of an edited script, of which those that `isKept` get their state from the present ones.
    void replaceStages(StageGraph edited, const std::vector<bool>& isKept) {
        edited.takeKept(std::move(m_stages), isKept);
        m_stages = std::move(edited);
    }
    /// The last record taken.
    Seq seq() const { return m_seq; }
    Timestamp clock() const { return m_clock; }
    Timestamp newestEventTime() const { return m_newestEventTime; }
    Counts counts() const;
    /// The same with the windows of the keys that are only outlined. None if so many were opened that a full run might
    /// have stopped.
    std::optional<Counts> countsWithOutline() const;
    bool hasEnded() const;

    /// The work done so far, in units of about what a plain record takes.
    std::int64_t effort() const { return m_counts.records + m_stages.effort(); }

    /// More windows are held than `Policy::maxOpenWindows` allows, or a job has stopped. The caller should stop too.
    bool hasStopped() const {
        return m_stages.isJob() ? m_stages.stop().has_value() : std::ssize(windows()) > policy().maxOpenWindows;
    }
    /// What the user should know of how the rules met the records.
    std::vector<std::string> warnings(const Names& names) const;

    /// Each task has its own watermark, and its id is also its place among `partitions()`.
    bool hasTasks() const { return rules().progress == ProgressRule::Tasks; }
    /// `kNoTask` for a key that is refused as null.
    TaskId taskOf(KeyId key) const { return key < windows().keys().size() ? windows().keys()[key].task : 0; }
    /// The task with the lowest watermark.
    TaskId slowestTask() const { return hasTasks() ? m_partitions.slowest(m_clock).value_or(0) : 0; }
    Timestamp watermark(TaskId task) const { return m_watermarks.of(task); }
    Timestamp watermark() const { return watermark(slowestTask()); }
    /// The windows that end after this fire only by `on_end: flush`.
    Timestamp reachWithoutEnd(TaskId task) const { return m_watermarks.ceilingOf(task); }
    const WatermarkTracker& partitions() const { return m_partitions; }
    /// The one of `partitions()` that has heard of a record that was taken, or `kNoPartition`.
    PartitionId partitionOf(const Event& event) const { return rules().partitionOf(event, taskOf(event.key)); }
    HoldUp holdUp(TaskId task, Timestamp needed) const;

    const WindowStore& windows() const { return m_stages.window().windows(); }
    /// It exists, and still waits for its end or its count.
    bool isOpen(const Window& window) const { return m_stages.window().isOpen(window); }
    const std::optional<WindowGrid>& grid() const { return m_stages.window().grid(); }
    std::optional<Timestamp> firstEvent() const {
        return m_stages.isJob() ? std::nullopt : m_stages.window().firstEvent();
    }
    /// What the window would report if it fired now.
    Firing peek(WindowId window) { return m_stages.window().peek(window); }
    /// The firings that its next one will follow.
    std::vector<FiringId> lastFirings(WindowId window) const { return m_stages.window().lastFirings(window); }
    /// The records that a later firing may still name, unordered and possibly repeated.
    std::vector<Seq> heldMembers() const { return m_stages.window().accumulators().allMembers(); }

    /// Windows and accumulators held.
    std::size_t stateSize() const;
    /// A rough size in bytes, which says how much a checkpoint would cost.
    std::size_t footprint() const;

private:
    template <typename Progress>
    Fate takeBy(Progress& progress, const Event& event, std::span<const Cell> cells, DecisionSink& sink);
    template <typename Progress>
    void runClockBy(Progress& progress, Timestamp time, DecisionSink& sink);
    Flow flow(DecisionSink& sink) {
        return {m_partitions, m_watermarks, m_stages, {m_clock, m_seq, sink, m_watermarks}};
    }
    void countRecord(const Event& event, Fate fate);
    void start(Timestamp firstArrival, DecisionSink& sink);
    void setBehind(const Mark& mark, bool isBehind, DecisionSink& sink);
    void endInput(InputId input, DecisionSink& sink);
    void runUntilQuiet(DecisionSink& sink);
    void leaveOut(InputId input, DecisionSink& sink);
    void flush(InputId lastInput, DecisionSink& sink);
    /// Where the only task's watermark would come to rest if no further record came.
    Timestamp watermarkOnceQuiet() const;

    StageGraph m_stages;
    WatermarkTracker m_partitions;
    PublishedWatermarks m_watermarks;
    AnyProgress m_progress;
    std::vector<bool> m_inputEnded;
    std::vector<bool> m_usesBrokerPartitions;
    /// The brokers' partitions that have unread records, for inputs that have no watermark for each of those
    /// partitions.
    std::set<PartitionId> m_behind;
    std::optional<Timestamp> m_tickOrigin;
    std::optional<KeyId> m_onlyKey;

    bool m_hasStarted = false;
    Seq m_seq = 0;
    Timestamp m_clock = kMinusInfinity;
    Timestamp m_newestEventTime = kMinusInfinity;
    Counts m_counts;
};

/// Says why the engine has stopped, and what to do.
std::string describeStop(const Engine& engine);

} // namespace tidemark
