#include "analysis/job/sink_rows.h"

#include "formats/output/escaping.h"
#include "formats/output/flink_json.h"
#include "language/local_time.h"
#include "model/text.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

/// Follows a column of a sink back through the stages that merely hand it on, to the window or the aggregate that made
/// it.
std::optional<std::pair<StageId, std::size_t>> originOfColumn(const JobView& job, StageId stage, std::size_t column) {
    while (job.plan.stages[stage].inputs.size() == 1) {
        const Edge& edge = job.plan.stages[stage].inputs.front();
        if (edge.projection && column >= edge.projection->size())
            return std::nullopt;
        const Expression* value = edge.projection ? &(*edge.projection)[column] : nullptr;
        while (value != nullptr && value->calls("CAST"))
            value = &value->arguments.front();
        if (value != nullptr && !value->isColumn())
            return std::nullopt;
        column = value != nullptr ? value->column : column;
        stage = edge.from;
        if (job.detail<WindowPlan>(stage) != nullptr)
            return std::pair(stage, column);
    }
    return std::nullopt;
}

/// The event times of the window that a sink's row is of, if it names one.
std::optional<std::pair<Millis, Millis>> windowOfRow(const JobView& job, StageId sink, const Values& row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
        const auto origin = row[column].isNull() || !job.plan.stages[sink].columns[column].type.isTimestamp()
                                ? std::nullopt
                                : originOfColumn(job, sink, column);
        const std::size_t width = origin ? job.plan.stages[origin->first].columns.size() : 0;
        if (!origin || origin->second + 3 < width)
            continue;
        const Millis length = job.windowLengthOf(origin->first) / kMillisecond;
        const bool isLocal = job.detail<WindowPlan>(origin->first)->windowing.followsZone && origin->second + 1 < width;
        const Millis bound = isLocal ? instantOf(row[column].millis(), job.plan.zone) : row[column].millis();
        const Millis start =
            origin->second + 3 == width ? bound : bound - length + (origin->second + 1 == width ? 1 : 0);
        return std::pair(start, start + length);
    }
    return std::nullopt;
}

/// Pairs of a column of a stage's rows and a column of the sink that have the same name, and are no measure.
std::vector<std::pair<std::size_t, std::size_t>> sharedColumns(const std::vector<Column>& own,
                                                               const std::vector<Column>& sink) {
    std::vector<std::pair<std::size_t, std::size_t>> shared;
    for (std::size_t column = 0; column < sink.size(); ++column) {
        const auto same = std::ranges::find(own, sink[column].name, &Column::name);
        if (same != own.end() &&
            (same->type.isText() ? sink[column].type.isText()
                                 : same->type.isInteger() && same->type.kind == sink[column].type.kind))
            shared.emplace_back(same - own.begin(), column);
    }
    return shared;
}

} // namespace

SinkRows rowsOfSink(const JobView& job, StageId sink) {
    const StageLog& written = job.moment.log->writtenBy(sink);
    const ColumnList& key = job.detail<SinkPlan>(sink)->primaryKey;
    SinkRows rows;
    std::map<Values, Values> latest;
    std::vector<Seq> origin;
    const auto remove = [&](const Values& values) {
        if (const auto entry = rows.find(values); entry != rows.end() && entry->second.size() > 1)
            entry->second.pop_back();
        else
            rows.erase(values);
    };
    for (Seq seq = written.firstSeq(), last = written.lastBy(job.run.until); seq <= last; ++seq) {
        const Values values = written.valuesOf(seq);
        if (const auto old = key.empty() ? decltype(latest)::node_type() : latest.extract(pick(values, key)))
            remove(old.mapped());
        if (!adds(written.row(seq).kind)) {
            remove(values);
            continue;
        }
        written.readOrigins(seq, origin);
        rows[values].push_back(origin.front());
        if (!key.empty())
            latest[pick(values, key)] = values;
    }
    return rows;
}

std::string jsonOfRow(const Values& row, const std::vector<Column>& columns) {
    std::string json = "{";
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (columns[column].name.empty())
            continue;
        json += json.size() > 1 ? "," : "";
        appendJsonString(json, columns[column].name);
        appendFlinkJson(json += ':', row[column], columns[column].type);
    }
    return json + "}";
}

std::string JobComparison::describe() const {
    return changes.empty() ? fmt::format("Both scripts write the same {}.", countOf(same, "row"))
                           : fmt::format("They have {} in common. Only A writes {}, and only B writes {}.",
                                         countOf(same, "row"), formatCount(onlyInFirst), formatCount(onlyInSecond));
}

JobComparison compareJobs(const RunCopy& first, const RunCopy& second) {
    std::map<std::pair<std::string, std::string>, RowChange> all;
    for (const RunCopy* run : {&first, &second}) {
        const JobView job(*run);
        for (StageId sink = 0; sink < job.size(); ++sink) {
            for (const auto& [values, rows] :
                 job.detail<SinkPlan>(sink) != nullptr ? rowsOfSink(job, sink) : SinkRows()) {
                const std::string row = jsonOfRow(values, job.plan.stages[sink].columns);
                RowChange& change =
                    all.try_emplace({job.titleOf(sink), row}, RowChange{job.titleOf(sink), row}).first->second;
                (run == &first ? change.inFirst : change.inSecond) += std::ssize(rows);
                change.place = run == &second ? std::optional(RowRef{sink, rows.front()}) : std::nullopt;
            }
        }
    }
    JobComparison comparison;
    for (auto& [name, change] : all) {
        const std::int64_t same = std::min(change.inFirst, change.inSecond);
        comparison.same += same;
        comparison.onlyInFirst += change.inFirst - same;
        comparison.onlyInSecond += change.inSecond - same;
        if (change.inFirst != change.inSecond)
            comparison.changes.push_back(std::move(change));
    }
    return comparison;
}

std::string whereRecordsStopped(const JobView& job, StageId sink, const Values& row, std::optional<RowRef>& example) {
    const auto window = windowOfRow(job, sink, row);
    std::vector<std::string> places;
    std::int64_t most = 0;
    for (StageId stage = 0; stage < sink; ++stage) {
        auto shared = sharedColumns(job.columnsInto(stage, 0), job.plan.stages[sink].columns);
        // A sum is often called like what it adds up.
        std::erase_if(shared, [&](const auto& pair) {
            const auto origin = originOfColumn(job, sink, pair.second);
            return origin && origin->first >= stage &&
                   origin->second >= job.detail<WindowPlan>(origin->first)->key.size();
        });
        for (const Outcome outcome : kStoppingOutcomes) {
            std::vector<Seq> rows = window || !shared.empty() ? job.rowsWith(stage, outcome) : std::vector<Seq>();
            std::erase_if(rows, [&](Seq seq) {
                const LoggedRow& stopped = job.log(stage).row(seq);
                if ((window && (stopped.time < window->first || stopped.time >= window->second)) ||
                    (stopped.side != 0 && job.pairingOf(stage) != nullptr))
                    return true;
                const Values values = job.log(stage).valuesOf(seq);
                return std::ranges::any_of(shared, [&](const auto& pair) {
                    return !values[pair.first].isNull() && values[pair.first] != row[pair.second];
                });
            });
            if (!rows.empty())
                places.push_back(
                    fmt::format("{} {} in {}", formatCount(std::ssize(rows)), nameOf(outcome), job.mention(stage)));
            if (std::ssize(rows) > most) {
                most = std::ssize(rows);
                example = {stage, rows.front()};
            }
        }
    }
    return places.empty() ? "" : fmt::format("Rows of its key and time stopped here: {}.", fmt::join(places, ", and "));
}

} // namespace tidemark
