#pragma once

#include "engine/subtasks.h"
#include "engine/window_operator.h"
#include "model/invariant.h"

#include <memory>

namespace tidemark {

struct Change;
struct JobPlan;
struct StageCounts;
struct StageRow;
struct StageSignal;

/// Where and why Flink would have stopped a job.
struct JobStop {
    Timestamp at;
    /// The last record taken.
    Seq seq = 0;
    std::uint32_t stage = 0;
    std::string reason;
    /// It is no fault of the job: a stage holds more than Tidemark allows.
    bool isLimit = false;
};

/// The stages of a run, and the ways between them. A row or a watermark goes through to the end before the next one
/// starts. A scenario is the simplest graph: its decoder has filtered the events, so they come straight to its one
/// window stage, and the `DecisionSink` is its sink. A copy is a checkpoint.
class StageGraph {
public:
    StageGraph(const Policy& policy, const std::vector<InputSettings>& inputs, const EngineOptions& options);
    StageGraph(const StageGraph& other);
    StageGraph(StageGraph&& other) noexcept;
    StageGraph& operator=(const StageGraph& other);
    StageGraph& operator=(StageGraph&& other) noexcept;
    ~StageGraph();

    const Policy& policy() const { return m_setup->policy; }
    const Rules& rules() const { return m_setup->rules; }
    bool isJob() const { return m_window == nullptr; }
    /// Of a scenario's window stage.
    WindowOperator& window() const {
        ensure(m_window != nullptr, "only a scenario is asked for its one window stage");
        return *m_window;
    }

    /// The next instant at which a stage acts by the clock alone.
    Timestamp nextTimer() const { return isJob() ? nextTimerOfJob() : m_window->nextDelayTimer(); }
    void runTimers(const Moment& moment);
    std::int64_t effort() const { return isJob() ? m_rowsMoved : m_window->effort(); }

    // The rest is for jobs.

    /// Takes the rows that the script itself lists through the stages.
    void start(const Moment& moment);
    bool isLookup(InputId input) const { return m_setup->sources[input].isLookup; }
    bool sendsWatermarkAtOnce(InputId input) const { return m_setup->sources[input].sendsWatermarkAtOnce; }
    /// Takes a row of the input's table through the stages. Returns the watermark that it proposes for its partition.
    Timestamp read(InputId input, std::uint32_t subtask, const Change& row, const Moment& moment);
    /// Takes what a source subtask says through the stages.
    void hear(InputId input, std::uint32_t subtask, const SubtaskSpeech& speech, const Moment& moment);
    /// Stops the job at the input's source.
    void fail(InputId input, std::string reason, const Moment& moment);
    /// Once it is set, nothing more happens.
    const std::optional<JobStop>& stop() const { return m_stop; }

    std::size_t size() const;
    StageCounts countsOf(std::uint32_t stage) const;
    /// How many rows, groups and values all stages hold.
    std::int64_t held() const;

    // After an edit of the script, a new graph runs only the stages that have changed, on what the log of the old run
    // says that they were given. It then takes the state of the other stages from the old graph.
    void feedRow(std::uint32_t stage, const StageRow& row, std::span<const Seq> origins, const Moment& moment);
    /// Does nothing if the outlet leads to one of the stages that `isKept`.
    void feedSignal(std::uint32_t from, std::uint32_t lane, std::size_t outlet, const StageSignal& signal,
                    const std::vector<bool>& isKept, const Moment& moment);
    void endStep(const Moment& moment);
    std::int64_t stepCount() const { return m_stepCount; }
    /// Random numbers are drawn in one sequence for all stages, so no stage that did could be kept.
    bool hasDrawn() const { return m_dice != 1; }
    void takeKept(StageGraph&& old, const std::vector<bool>& isKept);

private:
    friend class StageFlow;
    struct Node;
    using Signal = StageSignal;
    struct Source {
        /// An input that no stage reads has none.
        std::optional<std::uint32_t> stage;
        bool isLookup = false;
        bool sendsWatermarkAtOnce = false;
    };
    struct Setup {
        Policy policy;
        Rules rules;
        /// By input.
        std::vector<Source> sources;
    };

    void findWindow();
    void connect(std::uint32_t stage);
    Timestamp nextTimerOfJob() const;
    /// Runs a step of the job, which may stop it.
    template <typename Step>
    void guarded(const Moment& moment, Step step);
    template <typename Action>
    void attempt(const Moment& moment, Action action);
    void sendSignal(std::uint32_t from, std::uint32_t lane, std::size_t outlet, const Signal& signal);
    void deliver(std::uint32_t stage, std::uint32_t lane, StageRow row, std::span<const Seq> origins);

    void receive(std::uint32_t stage, std::uint32_t lane, std::size_t side, std::size_t inlet, const Signal& signal);
    void combine(std::uint32_t stage, std::uint32_t lane, std::size_t side, const Signal& signal);
    void apply(std::uint32_t stage, std::uint32_t lane, const Signal& signal);
    void checkLimit();

    std::shared_ptr<const Setup> m_setup;
    std::vector<Node> m_nodes;
    WindowOperator* m_window = nullptr;
    std::optional<JobStop> m_stop;
    std::int64_t m_rowsMoved = 0;
    std::int64_t m_stepCount = 0;
    std::int64_t m_nextLimitCheck = 0;
    std::uint64_t m_dice = 1;
    // These are set for the length of a step.
    const Moment* m_moment = nullptr;
    std::uint32_t m_acting = 0;
};

} // namespace tidemark
