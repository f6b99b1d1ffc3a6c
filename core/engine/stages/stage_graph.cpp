#include "engine/stages/stage_graph.h"

#include "engine/stages/any_stage.h"
#include "model/text.h"

namespace tidemark {

/// A *lane* is one of the subtasks in which Flink runs a stage. Stages without a key keep the lanes of their source.
/// A union is no operator in Flink, so it has the lanes of all its inputs, side by side.
/// All subtasks of a stage with a key hear the same watermarks, so one lane stands for them all.
struct StageGraph::Node {
    struct Lane {
        /// Each merges the lanes that lead into one side of the stage. Only a join has two sides.
        std::array<Valve, 2> sides;
        Valve bothSides;
        Timestamp watermark = kMinusInfinity;
        Timestamp handedOn = kMinusInfinity;
        /// It has told the stages after it so, and hands no watermark on until it has told them that it is awake.
        bool isIdle = false;
    };
    /// An edge, as the stage before it sees it.
    struct Outlet {
        StageId to = 0;
        std::size_t edge = 0;
        std::size_t side = 0;
        /// In the valve of that side. If the lanes meet there, each has the next inlet.
        std::size_t firstInlet = 0;
        /// Of a union, where its lanes begin.
        std::uint32_t firstLane = 0;
        Values projected;
    };

    AnyStage stage;
    const StagePlan* plan = nullptr;
    std::vector<Lane> lanes;
    std::vector<Outlet> outlets;
    bool hasTwoSides = false;
    StageCounts counts;
    /// The earlier script that `stage` refers to, if it was kept from that.
    std::shared_ptr<const JobPlan> keptFrom;

    /// The lowest watermark of the lanes that are awake, or the highest if none is.
    Timestamp watermarkOfLanes() const {
        const auto lowest = std::ranges::min_element(
            lanes, {}, [](const Lane& lane) { return std::pair(lane.isIdle, lane.watermark); });
        return (lowest->isIdle ? std::ranges::max_element(lanes, {}, &Lane::watermark) : lowest)->watermark;
    }
};

namespace {

constexpr std::size_t kMostLanes = 4096;

Millis flinkWatermarkOf(Timestamp watermark) {
    return isFinite(watermark) ? floorDiv(toMicros(watermark), kMillisecond.count()) - 1 : kNoWatermark;
}

bool keepsLanes(const StagePlan::Detail& detail) {
    const auto* assign = std::get_if<AssignPlan>(&detail);
    return std::holds_alternative<FilterPlan>(detail) || std::holds_alternative<UnnestPlan>(detail) ||
           std::holds_alternative<LookupJoinPlan>(detail) ||
           (assign != nullptr && assign->windowing.settings.isAligned());
}

} // namespace

std::string_view nameOf(Outcome outcome) {
    constexpr std::array<std::string_view, kOutcomeCount> kNames{"waiting",   "passed",    "filtered",  "dropped",
                                                                 "duplicate", "outranked", "unmatched", "emitted"};
    return kNames[static_cast<std::size_t>(outcome)];
}

// Building

StageGraph::StageGraph(const Policy& policy, const std::vector<InputSettings>& inputs, const EngineOptions& options) {
    Setup setup{policy, Rules(policy, inputs)};
    setup.sources.resize(inputs.size());
    if (!policy.job)
        m_nodes.push_back({AnyStage(std::in_place_type<WindowStage>, policy, setup.rules, options)});
    for (const StagePlan& plan : policy.job ? std::span(policy.job->stages) : std::span<const StagePlan>()) {
        const auto id = static_cast<StageId>(m_nodes.size());
        const auto make = [&](const auto& detail) { return makeStage(detail, plan, options.trackMembers); };
        m_nodes.push_back({std::visit(make, plan.detail), &plan});
        if (const auto* source = std::get_if<SourcePlan>(&plan.detail)) {
            const TablePlan& table = policy.job->tables[source->table];
            const auto input = std::ranges::find(inputs, table.name, &InputSettings::name);
            ensure(input != inputs.end(), "each table of a job has an input");
            setup.sources.begin()[input - inputs.begin()] = {id, table.isLookup, table.sendsWatermarkAtOnce};
            m_nodes.back().lanes.resize(table.reading.parallelism);
        } else {
            connect(id);
        }
    }
    m_setup = std::make_shared<const Setup>(std::move(setup));
    findWindow();
}

void StageGraph::connect(StageId stage) {
    Node& node = m_nodes[stage];
    const std::vector<Edge>& edges = node.plan->inputs;
    const bool isLookup = std::holds_alternative<LookupJoinPlan>(node.plan->detail);
    const bool isUnion = std::holds_alternative<UnionPlan>(node.plan->detail);
    node.hasTwoSides = edges.size() == 2 && !isUnion && !isLookup;

    std::size_t laneCount = 0;
    for (const Edge& edge : std::span(edges).first(isUnion ? edges.size() : std::min<std::size_t>(edges.size(), 1)))
        laneCount += m_nodes[edge.from].lanes.size();
    const bool hasLanes = isUnion ? laneCount <= kMostLanes : keepsLanes(node.plan->detail);
    node.lanes.resize(hasLanes ? laneCount : 1);

    std::array<std::size_t, 2> inletCounts{hasLanes ? 1U : 0U};
    std::uint32_t firstLane = 0;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        Node& before = m_nodes[edges[edge].from];
        const std::size_t side = isUnion ? 0 : edge;
        before.outlets.push_back({stage, edge, side, hasLanes ? 0 : inletCounts[side], firstLane});
        if (!hasLanes)
            inletCounts[side] += before.lanes.size();
        else if (isUnion)
            firstLane += static_cast<std::uint32_t>(before.lanes.size());
    }
    for (Node::Lane& lane : node.lanes) {
        for (std::size_t side = 0; side < inletCounts.size(); ++side) {
            lane.bothSides.count(side, kMinusInfinity);
            for (std::size_t inlet = 0; inlet < inletCounts[side]; ++inlet)
                lane.sides[side].count(inlet, kMinusInfinity);
        }
    }
}

StageGraph::StageGraph(const StageGraph& other)
    : m_setup(other.m_setup), m_nodes(other.m_nodes), m_stop(other.m_stop), m_rowsMoved(other.m_rowsMoved),
      m_stepCount(other.m_stepCount), m_nextLimitCheck(other.m_nextLimitCheck), m_dice(other.m_dice) {
    findWindow();
}

StageGraph& StageGraph::operator=(const StageGraph& other) {
    return *this = StageGraph(other);
}

StageGraph::StageGraph(StageGraph&& other) noexcept = default;
StageGraph& StageGraph::operator=(StageGraph&& other) noexcept = default;
StageGraph::~StageGraph() = default;

void StageGraph::findWindow() {
    m_window = policy().job ? nullptr : &std::get<WindowStage>(m_nodes.front().stage).windowOperator();
}

// Steps

template <typename Action>
void StageGraph::attempt(const Moment& moment, Action action) {
    if (m_stop)
        return;
    m_moment = &moment;
    try {
        action();
    } catch (const JobFailure& failure) {
        m_stop = {moment.now, moment.seq, m_acting, failure.reason};
    }
}

template <typename Step>
void StageGraph::guarded(const Moment& moment, Step step) {
    attempt(moment, step);
    endStep(moment);
}

void StageGraph::endStep(const Moment& moment) {
    attempt(moment, [&] {
        for (m_acting = 0; m_acting < m_nodes.size(); ++m_acting) {
            StageFlow flow(*this, m_acting, 0);
            if (auto* windows = std::get_if<WindowStage>(&m_nodes[m_acting].stage))
                windows->placeGathered(flow);
        }
        if (m_rowsMoved >= m_nextLimitCheck)
            checkLimit();
        ++m_stepCount;
        if (StageObserver* observer = moment.sink.stages())
            observer->stepEnded();
    });
}

void StageGraph::feedRow(StageId stage, const StageRow& row, std::span<const Seq> origins, const Moment& moment) {
    attempt(moment, [&] { deliver(stage, row.lane, row, origins); });
}

void StageGraph::feedSignal(StageId from, std::uint32_t lane, std::size_t outlet, const Signal& signal,
                            const std::vector<bool>& isKept, const Moment& moment) {
    if (!isKept[m_nodes[from].outlets[outlet].to])
        attempt(moment, [&] { sendSignal(from, lane, outlet, signal); });
}

void StageGraph::takeKept(StageGraph&& old, const std::vector<bool>& isKept) {
    for (StageId stage = 0; stage < m_nodes.size(); ++stage) {
        if (!isKept[stage])
            continue;
        Node& node = m_nodes[stage];
        Node& kept = old.m_nodes[stage];
        node.stage = std::move(kept.stage);
        node.lanes = std::move(kept.lanes);
        node.counts = kept.counts;
        node.keptFrom = kept.keptFrom ? kept.keptFrom : old.policy().job;
        m_rowsMoved += node.counts.taken;
    }
}

void StageGraph::checkLimit() {
    m_nextLimitCheck = m_rowsMoved + std::min<std::int64_t>(policy().maxOpenWindows / 16, 4096);
    for (StageId stage = 0; stage < m_nodes.size() && !m_stop; ++stage) {
        if (countsOf(stage).held > policy().maxOpenWindows) {
            m_stop = {m_moment->now, m_moment->seq, stage,
                      fmt::format("It holds more than {} rows, windows and values. Give it fewer records, or raise "
                                  "limits.max_open_windows.",
                                  formatCount(policy().maxOpenWindows)),
                      true};
        }
    }
}

void StageGraph::start(const Moment& moment) {
    for (StageId stage = 0; isJob() && stage < m_nodes.size(); ++stage) {
        const auto* listed = std::get_if<ValuesPlan>(&m_nodes[stage].plan->detail);
        if (listed == nullptr)
            continue;
        guarded(moment, [&] {
            for (const Expressions& row : listed->rows) {
                m_acting = stage;
                Values values;
                for (const Expression& value : row)
                    values.push_back(value.evaluate(StageFlow(*this, stage, 0).scopeOf({})));
                deliver(stage, 0, {.values = values}, {});
            }
            apply(stage, 0, {Signal::Kind::Rises, fromMillis(kFurthestTime)});
        });
    }
}

Timestamp StageGraph::read(InputId input, std::uint32_t subtask, const Change& row, const Moment& moment) {
    const std::optional<StageId> source = m_setup->sources[input].stage;
    Timestamp proposal = kMinusInfinity;
    if (!source)
        return proposal;
    guarded(moment, [&] {
        deliver(*source, subtask, {.kind = row.kind, .values = row.values}, {&moment.seq, 1});
        m_acting = *source;
        const std::optional<Expression>& rule = std::get<SourcePlan>(m_nodes[*source].plan->detail).watermark;
        const Value watermark = rule ? rule->evaluate(StageFlow(*this, *source, subtask).scopeOf(row.values)) : Value();
        if (!watermark.isNull())
            proposal = fromMillis(std::clamp(watermark.millis(), -kFurthestTime, kFurthestTime) + 1);
    });
    return proposal;
}

void StageGraph::fail(InputId input, std::string reason, const Moment& moment) {
    if (const std::optional<StageId> source = m_setup->sources[input].stage; source && !m_stop)
        m_stop = {moment.now, moment.seq, *source, std::move(reason)};
}

void StageGraph::hear(InputId input, std::uint32_t subtask, const SubtaskSpeech& speech, const Moment& moment) {
    const std::optional<StageId> source = m_setup->sources[input].stage;
    if (!source || subtask >= m_nodes[*source].lanes.size() || isLookup(input))
        return;
    guarded(moment, [&] {
        if (speech.wakes)
            apply(*source, subtask, {Signal::Kind::Wakes});
        if (speech.rises)
            apply(*source, subtask, {Signal::Kind::Rises, speech.watermark});
        if (speech.goesIdle)
            apply(*source, subtask, {Signal::Kind::GoesIdle});
    });
}

Timestamp StageGraph::nextTimerOfJob() const {
    Millis due = kNever;
    for (const Node& node : m_nodes) {
        if (node.plan->followsClock && !m_stop)
            due = std::min(due, std::visit([](const auto& stage) { return stage.nextDue(); }, node.stage));
    }
    return due == kNever ? kPlusInfinity : fromMillis(due + 1);
}

void StageGraph::runTimers(const Moment& moment) {
    if (!isJob()) {
        m_window->runDelayTimers(moment);
        return;
    }
    guarded(moment, [&] {
        for (m_acting = 0; m_acting < m_nodes.size(); ++m_acting) {
            StageFlow flow(*this, m_acting, 0);
            if (m_nodes[m_acting].plan->followsClock)
                std::visit([&](auto& stage) { stage.advance(flow); }, m_nodes[m_acting].stage);
        }
    });
}

// Rows

void StageGraph::deliver(StageId stage, std::uint32_t lane, StageRow row, std::span<const Seq> origins) {
    Node& node = m_nodes[stage];
    StageFlow flow(*this, stage, lane < node.lanes.size() ? lane : 0);
    row.seq = ++node.counts.taken;
    row.lane = lane;
    ++m_rowsMoved;
    if (StageObserver* observer = m_moment->sink.stages())
        observer->arrived(stage, row, origins, flow.now());
    m_acting = stage;
    std::visit([&](auto& each) { each.take(row, flow); }, node.stage);
}

void StageFlow::handOn(RowKind kind, const Values& values, std::span<const Seq> origins) {
    StageGraph::Node& node = m_graph.m_nodes[m_stage];
    ++node.counts.given;
    for (StageGraph::Node::Outlet& outlet : node.outlets) {
        const Edge& edge = m_graph.m_nodes[outlet.to].plan->inputs[outlet.edge];
        if (kind == RowKind::UpdateBefore && edge.omitsUpdateBefore) {
            // It has done its part, though no stage needs it.
            StageObserver* observer = m_graph.m_moment->sink.stages();
            for (const Seq origin : observer != nullptr ? origins : std::span<const Seq>())
                observer->decided(m_stage, origin, Outcome::Passed, 0, now());
            continue;
        }
        const std::optional<Expressions>& projection = edge.projection;
        if (projection) {
            m_graph.m_acting = outlet.to;
            const Scope scope = scopeOf(values);
            outlet.projected.resize(projection->size());
            std::ranges::transform(*projection, outlet.projected.begin(),
                                   [&](const Expression& column) { return column.evaluate(scope); });
        }
        m_graph.deliver(outlet.to, outlet.firstLane + m_lane,
                        {0, outlet.edge, kind, projection ? outlet.projected : values}, origins);
    }
    m_graph.m_acting = m_stage;
}

void StageFlow::decide(Seq row, Outcome outcome, Seq other) {
    ++m_graph.m_nodes[m_stage].counts.decided[static_cast<std::size_t>(outcome)];
    if (StageObserver* observer = m_graph.m_moment->sink.stages())
        observer->decided(m_stage, row, outcome, other, now());
}

void StageFlow::write(RowKind kind, const Values& values, Seq origin) {
    ++m_graph.m_nodes[m_stage].counts.given;
    decide(origin, Outcome::Emitted);
    if (StageObserver* observer = m_graph.m_moment->sink.stages())
        observer->written(m_stage, kind, values, now());
}

Millis StageFlow::now() const {
    return floorDiv(toMicros(m_graph.m_moment->now), kMillisecond.count());
}

Millis StageFlow::watermark() const {
    const StageGraph::Node& node = m_graph.m_nodes[m_stage];
    return node.plan->followsClock ? now() - 1 : flinkWatermarkOf(node.lanes[m_lane].watermark);
}

const absl::TimeZone& StageFlow::zone() const {
    return m_graph.policy().job->zone;
}

/// An expression on an edge reads the watermark that has been handed on, as it is still while the stage advances.
Scope StageFlow::scopeOf(std::span<const Value> row) const {
    return {row, zone(), now(), flinkWatermarkOf(m_graph.m_nodes[m_stage].lanes[m_lane].handedOn), &m_graph.m_dice};
}

// Watermarks

/// The signal has come through the stage's valves.
void StageGraph::apply(StageId stage, std::uint32_t lane, const Signal& signal) {
    Node& node = m_nodes[stage];
    StageFlow flow(*this, stage, lane);
    if (signal.kind == Signal::Kind::Rises)
        node.lanes[lane].watermark = signal.watermark;
    else
        node.lanes[lane].isIdle = signal.kind == Signal::Kind::GoesIdle;
    if (const Millis shown = flinkWatermarkOf(node.watermarkOfLanes()); shown > node.counts.watermark) {
        node.counts.watermark = shown;
        if (StageObserver* observer = m_moment->sink.stages())
            observer->watermarkMoved(stage, shown, flow.now());
    }
    if (signal.kind == Signal::Kind::Rises) {
        m_acting = stage;
        Millis delay = 0;
        if (!node.plan->followsClock) {
            std::visit([&](auto& each) { each.advance(flow); }, node.stage);
            delay = std::visit([](const auto& each) { return each.holdsBack(); }, node.stage);
        }
        if (node.lanes[lane].isIdle)
            return;
        node.lanes[lane].handedOn = minus(signal.watermark, delay * kMillisecond);
    }
    const Signal onward{signal.kind, node.lanes[lane].handedOn};
    for (std::size_t outlet = 0; outlet < node.outlets.size(); ++outlet) {
        if (StageObserver* observer = m_moment->sink.stages())
            observer->signalled(stage, lane, outlet, onward, flow.now());
        sendSignal(stage, lane, outlet, onward);
    }
}

void StageGraph::sendSignal(StageId from, std::uint32_t lane, std::size_t outlet, const Signal& signal) {
    const Node::Outlet& way = m_nodes[from].outlets[outlet];
    if (m_nodes[way.to].lanes.size() == 1)
        receive(way.to, 0, way.side, way.firstInlet + lane, signal);
    else
        receive(way.to, way.firstLane + lane, way.side, 0, signal);
}

void StageGraph::receive(StageId stage, std::uint32_t lane, std::size_t side, std::size_t inlet, const Signal& signal) {
    Valve& valve = m_nodes[stage].lanes[lane].sides[side];
    const bool wasIdle = valve.isIdle();
    const auto passOn = [&](Signal::Kind kind) {
        if (m_nodes[stage].hasTwoSides)
            combine(stage, lane, side, {kind, valve.output()});
        else
            apply(stage, lane, {kind, valve.output()});
    };
    if (signal.kind != Signal::Kind::GoesIdle)
        valve.hear(inlet, signal.watermark);
    if (wasIdle && !valve.isIdle())
        passOn(Signal::Kind::Wakes);
    if (signal.kind == Signal::Kind::GoesIdle ? valve.letGo(inlet)
                                              : signal.kind == Signal::Kind::Rises && valve.raiseToLowest())
        passOn(Signal::Kind::Rises);
    if (!wasIdle && valve.isIdle())
        passOn(Signal::Kind::GoesIdle);
}

/// Unlike a lane, a side that wakes counts at once, and nothing jumps when both are idle.
void StageGraph::combine(StageId stage, std::uint32_t lane, std::size_t side, const Signal& signal) {
    Valve& valve = m_nodes[stage].lanes[lane].bothSides;
    const bool wasIdle = valve.isIdle();
    if (signal.kind == Signal::Kind::GoesIdle)
        valve.setIdle(side);
    else
        valve.count(side, signal.watermark);
    if (valve.raiseToLowest())
        apply(stage, lane, {Signal::Kind::Rises, valve.output()});
    if (wasIdle != valve.isIdle())
        apply(stage, lane, {wasIdle ? Signal::Kind::Wakes : Signal::Kind::GoesIdle});
}

// Counts

std::size_t StageGraph::size() const {
    return m_nodes.size();
}

StageCounts StageGraph::countsOf(StageId stage) const {
    const Node& node = m_nodes[stage];
    StageCounts counts = node.counts;
    counts.held = std::visit([](const auto& each) { return each.held(); }, node.stage);
    return counts;
}

std::int64_t StageGraph::held() const {
    std::int64_t total = 0;
    for (StageId stage = 0; stage < m_nodes.size(); ++stage)
        total += countsOf(stage).held;
    return total;
}

} // namespace tidemark
