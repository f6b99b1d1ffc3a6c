#include "analysis/job/job_view.h"

#include "formats/output/flink_json.h"
#include "language/local_time.h"
#include "model/text.h"

#include <fmt/ranges.h>

#include <set>

namespace tidemark {
namespace {

/// Flink's watermark is due at a window's last millisecond.
Millis watermarkForWindow(const Windowing& windowing, Millis time, bool isLast, const absl::TimeZone& zone) {
    const WindowSettings& settings = windowing.settings;
    Millis end = windowing.followsZone && !windowing.isAttached ? localTimeOf(time, zone) : time;
    if (!windowing.isAttached && settings.isAligned()) {
        const WindowGrid grid(settings, Timestamp());
        const WindowGrid::Range windows = grid.windowsAt(fromMillis(end));
        end = toMillis(grid.window(isLast ? windows.last : windows.first).end);
    } else if (!windowing.isAttached) {
        end += settings.gap / kMillisecond;
    }
    return windowing.followsZone ? timerInstantOf(end - 1, zone) : end - 1;
}

const Windowing* windowingOf(const JobView& job, StageId stage) {
    if (const auto* assign = job.detail<AssignPlan>(stage))
        return &assign->windowing;
    const auto* window = job.detail<WindowPlan>(stage);
    return window != nullptr ? &window->windowing : nullptr;
}

} // namespace

std::string cellOf(const Value& value, const DataType& type) {
    if (value.isNull() || type.isText())
        return value.isNull() ? "NULL" : abridged(value.text(), 200);
    std::string json;
    appendFlinkJson(json, value, type);
    return abridged(json.starts_with('"') ? json.substr(1, json.size() - 2) : json, 200);
}

JobMoment::JobMoment(const RunView& view)
    : log(view.run.jobLog()), stop(view.engine.stages().stop()), stopText(stop ? describeStop(view.engine) : ""),
      partitions(view.engine.partitions().partitions()) {
    for (StageId stage = 0; stage < view.engine.stages().size(); ++stage)
        counts.push_back(view.engine.stages().countsOf(stage));
    const Subtasks& subtasks = view.engine.partitions().subtasks();
    for (SubtaskId id = 0; id < subtasks.size() && view.position.seq > 0; ++id) {
        const InputId input = subtasks.inputOf(id);
        const TableReading& reading = view.policy().engine.tables[input];
        const bool isIdle = reading.idleTimeout > kZeroDuration &&
                            elapsed(view.times.origin, view.position.clock) > reading.idleTimeout;
        if (subtasks.partitionsOf(id).empty() && subtasks.numberOf(id) < reading.parallelism && !isIdle)
            emptySubtasks.emplace_back(input, subtasks.numberOf(id));
    }
}

std::int64_t JobView::total(Outcome outcome) const {
    std::int64_t sum = 0;
    for (StageId stage = 0; stage < size(); ++stage)
        sum += count(stage, outcome);
    return sum;
}

std::int64_t JobView::rowsWritten() const {
    std::int64_t sum = 0;
    for (StageId stage = 0; stage < size(); ++stage)
        sum += detail<SinkPlan>(stage) != nullptr ? moment.counts[stage].given : 0;
    return sum;
}

std::vector<Seq> JobView::rowsWith(StageId stage, Outcome outcome) const {
    std::vector<Seq> rows;
    if (count(stage, outcome) > 0) {
        forEachRow(stage, [&](Seq seq, const LoggedRow& row) {
            if (outcomeOf(stage, seq) == outcome && !log(stage).isReference(row))
                rows.push_back(seq);
        });
    }
    return rows;
}

std::vector<Seq> JobView::recordsOf(StageId stage, const std::vector<Seq>& rows) const {
    std::vector<Seq> records;
    for (const Seq row : rows) {
        if (const Seq record = log(stage).row(row).record; run.journal.contains(record))
            records.push_back(record);
    }
    std::ranges::sort(records);
    records.erase(std::ranges::unique(records).begin(), records.end());
    return records;
}

StageOutput JobView::outputOf(StageId stage) const {
    for (StageId next = stage + 1; next < size(); ++next) {
        const std::vector<Edge>& inputs = plan.stages[next].inputs;
        if (const auto edge = std::ranges::find(inputs, stage, &Edge::from); edge != inputs.end())
            return {log(next), next, static_cast<std::size_t>(edge - inputs.begin())};
    }
    return {moment.log->writtenBy(stage), stage, 0};
}

const Pairing* JobView::pairingOf(StageId stage) const {
    return std::visit(
        [](const auto& each) -> const Pairing* {
            if constexpr (requires { each.pairing; })
                return &each.pairing;
            return nullptr;
        },
        plan.stages[stage].detail);
}

ColumnList JobView::keyOf(StageId stage, std::size_t side) const {
    return std::visit(
        [side](const auto& each) -> ColumnList {
            if constexpr (requires { each.pairing; })
                return each.pairing.keys[side];
            else if constexpr (requires { each.ranking; })
                return each.ranking.key;
            else if constexpr (requires { ColumnList(each.key); })
                return each.key;
            return {};
        },
        plan.stages[stage].detail);
}

std::vector<Column> JobView::columnsInto(StageId stage, std::size_t side) const {
    const StagePlan& own = plan.stages[stage];
    if (own.inputs.empty() || detail<SinkPlan>(stage) != nullptr)
        return own.columns;
    const Edge& edge = own.inputs[side];
    const std::vector<Column>& before = plan.stages[edge.from].columns;
    if (!edge.projection)
        return before;
    std::vector<Column> columns;
    for (const Expression& value : *edge.projection) {
        const std::string_view written = value.span.end <= plan.script.size() ? value.span.of(plan.script) : "";
        columns.push_back({value.isColumn()                                ? before[value.column].name
                           : value.isConstant() && value.constant.isNull() ? ""
                           : value.type.attribute != TimeAttribute::None   ? "time"
                                                                           : abridged(written, 30),
                           value.type});
        // The planner names a computed time by its expression.
        if (value.type.attribute != TimeAttribute::None && columns.back().name.ends_with(')'))
            columns.back().name = "time";
    }
    return columns;
}

std::string JobView::titleOf(StageId stage) const {
    if (detail<SourcePlan>(stage) != nullptr)
        return tableOf(stage).name;
    if (const auto* sink = detail<SinkPlan>(stage))
        return sink->table.value_or("Result");
    std::string kind = capitalised(plan.stages[stage].kind());
    std::ranges::replace(kind, '_', ' ');
    return kind;
}

std::string JobView::mention(StageId stage) const {
    if (detail<SourcePlan>(stage) != nullptr)
        return "the table " + titleOf(stage);
    return fmt::format("the {} of line {}", detail<SinkPlan>(stage) != nullptr ? "sink" : lowerCase(titleOf(stage)),
                       locate(plan.script, plan.stages[stage].span.begin).line);
}

std::string JobView::describeValues(const RowRef& row, const ColumnList& columns) const {
    const Values values = log(row.stage).valuesOf(row.row);
    const std::vector<Column> names = columnsInto(row.stage, log(row.stage).row(row.row).side);
    std::vector<std::string> parts;
    for (const std::size_t column : columns) {
        std::string value;
        appendFlinkJson(value, values[column], names[column].type);
        parts.push_back(fmt::format("{} = {}", names[column].name, abridged(value, 60)));
    }
    return fmt::to_string(fmt::join(parts, " and "));
}

std::string JobView::timeText(Millis time) const {
    return time < -kFurthestTime || time > kFurthestTime ? "none" : run.times.brief(fromMillis(time));
}

std::optional<Timestamp> JobView::eventTimeOf(Seq record) const {
    for (StageId stage = 0; stage < size(); ++stage) {
        const Seq row = detail<SourcePlan>(stage) != nullptr ? log(stage).lastBy({record, kPlusInfinity}) : 0;
        if (log(stage).has(row) && log(stage).row(row).record == record && log(stage).row(row).time != kNever)
            return fromMillis(log(stage).row(row).time);
    }
    return std::nullopt;
}

bool JobView::leadsTo(StageId from, StageId to) const {
    std::vector<bool> isReached(size());
    isReached[from] = true;
    for (StageId stage = from + 1; stage <= to; ++stage)
        isReached[stage] =
            std::ranges::any_of(plan.stages[stage].inputs, [&](const Edge& edge) { return isReached[edge.from]; });
    return isReached[to];
}

std::vector<StageId> JobView::sourcesOf(StageId stage) const {
    std::set<StageId> open{stage};
    std::vector<StageId> sources;
    while (!open.empty()) {
        const StageId last = open.extract(std::prev(open.end())).value();
        if (detail<SourcePlan>(last) != nullptr)
            sources.insert(sources.begin(), last);
        for (const Edge& edge : plan.stages[last].inputs)
            open.insert(edge.from);
    }
    return sources;
}

InputId JobView::inputOf(StageId source) const {
    const std::vector<InputSettings>& inputs = run.scenario.inputs;
    return static_cast<InputId>(std::ranges::find(inputs, tableOf(source).name, &InputSettings::name) - inputs.begin());
}

std::vector<PartitionId> JobView::partitionsOf(StageId stage) const {
    std::vector<PartitionId> found;
    for (const StageId source : sourcesOf(stage)) {
        const InputId input = inputOf(source);
        for (PartitionId id = 0; id < moment.partitions.size() && !tableOf(source).isLookup; ++id) {
            if (moment.partitions[id].input == input && moment.partitions[id].status != PartitionStatus::Unknown)
                found.push_back(id);
        }
    }
    return found;
}

std::vector<PartitionId> JobView::timedPartitionsOf(StageId stage) const {
    std::vector<PartitionId> found;
    for (const StageId source : sourcesOf(stage)) {
        if (detail<SourcePlan>(source)->watermark)
            std::ranges::copy(partitionsOf(source), std::back_inserter(found));
    }
    return found;
}

std::string JobView::nameOf(PartitionId partition) const {
    const InputId input = moment.partitions[partition].input;
    const std::string table = abridged(run.scenario.inputs[input].name, 40);
    const auto siblings = std::ranges::count_if(moment.partitions, [&](const PartitionState& each) {
        return each.input == input && each.status != PartitionStatus::Unknown;
    });
    const std::string& value = run.journal.names().partition(partition).value;
    return siblings == 1 ? table
                         : fmt::format("partition {} of {}", abridged(value.substr(value.rfind('/') + 1), 30), table);
}

std::optional<Holder> JobView::holderOf(StageId stage) const {
    for (const StageId source : sourcesOf(stage)) {
        const auto empty =
            std::ranges::find(moment.emptySubtasks, inputOf(source), &std::pair<InputId, std::uint32_t>::first);
        if (empty != moment.emptySubtasks.end() && !tableOf(source).isLookup)
            return Holder{empty->first, std::nullopt, empty->second};
    }
    std::optional<Holder> lowest;
    for (const PartitionId id : partitionsOf(stage)) {
        const bool counts = moment.partitions[id].status == PartitionStatus::Active &&
                            watermarkOf(id) >= moment.counts[stage].watermark;
        if (counts && (!lowest || watermarkOf(id) < watermarkOf(*lowest->partition)))
            lowest = {moment.partitions[id].input, id};
    }
    return lowest;
}

bool JobView::waitsForWatermark(StageId stage) const {
    constexpr auto kKinds =
        std::to_array<std::string_view>({"window", "assign_windows", "window_rank", "window_join", "interval_join",
                                         "temporal_join", "dedup", "over", "sort"});
    return !plan.stages[stage].followsClock && std::ranges::count(kKinds, plan.stages[stage].kind()) > 0;
}

Duration JobView::windowLengthOf(StageId stage) const {
    const Windowing* windowing = windowingOf(*this, stage);
    return windowing != nullptr ? windowing->settings.traits().length : kZeroDuration;
}

Millis JobView::watermarkFor(StageId stage, const LoggedRow& row, bool isLast) const {
    if (row.time == kNever)
        return kNever;
    if (const Windowing* windowing = windowingOf(*this, stage))
        return watermarkForWindow(*windowing, row.time, isLast, plan.zone);
    if (const auto* join = detail<IntervalJoinPlan>(stage))
        return row.time + (row.side == 0 ? -join->lowest : join->highest) + (isLast ? 0 : join->clearingDelay + 1);
    const auto* join = detail<WindowJoinPlan>(stage);
    const auto* rank = detail<WindowRankPlan>(stage);
    if (join == nullptr && rank == nullptr)
        return row.time;
    return watermarkForWindow(
        {.followsZone = join != nullptr ? join->followsZone : rank->followsZone, .isAttached = true}, row.time, isLast,
        plan.zone);
}

/// Each partition had to get that far, so it is the last of them to do so.
std::optional<Seq> JobView::moverOf(StageId stage, Seq row) const {
    const LoggedRow& dropped = log(stage).row(row);
    const Millis needed = watermarkFor(stage, dropped, true);
    const SharedLog<Level>& own = log(stage).watermarks;
    const auto firstReaching = [needed](const SharedLog<Level>& steps) {
        return steps.partitionPoint([&](const Level& step) { return step.value < needed; });
    };
    const std::int64_t crossing = firstReaching(own);
    if (crossing == own.endIndex() || own[crossing].when > dropped.when)
        return std::nullopt;
    std::optional<Seq> mover;
    for (const PartitionId id : partitionsOf(stage)) {
        const SharedLog<Level>& steps = moment.log->watermarksOf(id);
        if (const std::int64_t step = firstReaching(steps);
            step < steps.endIndex() && steps[step].when <= own[crossing].when)
            mover = std::max(mover.value_or(0), steps[step].when.seq);
    }
    return mover;
}

} // namespace tidemark
