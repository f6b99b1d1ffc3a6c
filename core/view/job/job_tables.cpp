#include "analysis/advice.h"
#include "analysis/field_scan.h"
#include "analysis/job/job_story.h"
#include "analysis/job/sink_rows.h"
#include "formats/output/flink_json.h"
#include "model/text.h"
#include "model/time_text.h"
#include "view/job/stage_views.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/ranges.h>

#include <deque>

namespace tidemark {
namespace {

using Cells = std::vector<std::string>;

/// The first sink that the stage's rows can reach.
StageId sinkAfter(const JobView& job, StageId stage) {
    StageId sink = stage;
    while (sink + 1 < job.size() && (job.detail<SinkPlan>(sink) == nullptr || !job.leadsTo(stage, sink)))
        ++sink;
    return sink;
}

/// The columns of a table of rows: what a sink wrote, or what reached a stage.
class RowColumns {
public:
    RowColumns(const JobView& job, StageId selected, TableKind table)
        : m_job(job), m_isOfResults(table == TableKind::Fired),
          m_stage(m_isOfResults ? sinkAfter(job, selected) : selected),
          m_log(m_isOfResults ? job.moment.log->writtenBy(m_stage) : job.log(m_stage)) {
        const StagePlan& plan = job.plan.stages[m_stage];
        for (std::size_t side = 0; side < std::max<std::size_t>(plan.inputs.size(), 1); ++side)
            m_sides.push_back(job.columnsInto(m_stage, side));
        titles = m_isOfResults ? Cells{"written at", "change"} : Cells{"record", "outcome", "arrival", "delay"};
        m_ownCount = titles.size();
        if (job.pairingOf(m_stage) != nullptr) {
            titles.emplace_back("row");
            return;
        }
        for (const Column& column : m_sides.front()) {
            if (!column.name.empty())
                titles.push_back(column.name + (std::ranges::count(titles, column.name) > 0 ? " " : ""));
        }
    }

    Cells titles;

    const StageLog& log() const { return m_log; }
    StageId stage() const { return m_stage; }

    RowRef placeOf(Seq seq) const {
        std::vector<Seq> origins{seq};
        if (m_isOfResults)
            m_log.readOrigins(seq, origins);
        return {m_stage, origins.front()};
    }

    TableRow rowOf(Seq seq) const {
        if (!m_log.has(seq))
            return {Cells(titles.size(), "–"), {}, kMinusInfinity};
        const LoggedRow& row = m_log.row(seq);
        const TimeDisplay& times = m_job.run.times;
        const std::string arrival = isFinite(row.when.clock) ? times.exact(row.when.clock) : "–";
        TableRow shown{{arrival, signOf(row.kind)},
                       placeOf(seq),
                       m_isOfResults || row.time == kNever ? kMinusInfinity : fromMillis(row.time)};
        if (!m_isOfResults) {
            const Outcome outcome = m_job.outcomeOf(m_stage, seq);
            const bool isVersion = m_log.isReference(row);
            shown.tone = isVersion ? Tone::Neutral : toneOf(outcome);
            shown.cells = {fmt::format("#{}{}", row.record,
                                       row.kind == RowKind::Insert ? "" : std::string(" ") + signOf(row.kind)),
                           std::string(isVersion ? "kept" : nameOf(outcome)), arrival,
                           row.time == kNever || !isFinite(row.when.clock)
                               ? "–"
                               : describeDuration(elapsed(shown.time, row.when.clock))};
        }
        const Values values = m_log.valuesOf(seq);
        const std::vector<Column>& columns = m_sides[row.side];
        Cells cells;
        const bool isJoin = m_job.pairingOf(m_stage) != nullptr;
        for (std::size_t column = 0; column < values.size(); ++column) {
            if (!(isJoin ? columns : m_sides.front())[column].name.empty())
                cells.push_back((isJoin ? columns[column].name + " = " : "") +
                                cellOf(values[column], columns[column].type));
        }
        if (isJoin)
            cells = {fmt::to_string(fmt::join(cells, ",  "))};
        shown.cells.insert(shown.cells.end(), cells.begin(), cells.end());
        return shown;
    }

    /// `texts` keeps what the key points to.
    SortKey sortKeyOf(Seq seq, const std::string& title, std::deque<std::string>& texts) const {
        const auto column = static_cast<std::size_t>(std::ranges::find(titles, title) - titles.begin());
        const LoggedRow& row = m_log.row(seq);
        if (column < m_ownCount && title == "delay")
            return SortKey::of(row.time == kNever ? kZeroDuration : elapsed(fromMillis(row.time), row.when.clock));
        if (column < m_ownCount && title == "outcome")
            return {static_cast<double>(m_job.outcomeOf(m_stage, seq))};
        if (column < m_ownCount || column == titles.size())
            return SortKey::of(title == "record" ? row.record : title == "change" ? static_cast<Seq>(row.kind) : seq);
        const std::string& text = texts.emplace_back(rowOf(seq).cells[column]);
        const std::optional<double> number = parseNumber(text);
        return number ? SortKey{*number} : SortKey::of(text);
    }

private:
    const JobView& m_job;
    bool m_isOfResults;
    StageId m_stage;
    const StageLog& m_log;
    std::vector<std::vector<Column>> m_sides;
    std::size_t m_ownCount = 0;
};

/// By the stage's key, or by a field of the records. In a group, `late` counts the rows that wait.
std::vector<Group> groupRows(const StageRows& rows, const std::string& field) {
    const JobView& job = rows.job;
    FieldScan scan(job.run, field);
    const std::array columns{job.columnsInto(rows.stage, 0),
                             job.columnsInto(rows.stage, job.pairingOf(rows.stage) != nullptr ? 1 : 0)};
    absl::flat_hash_map<std::optional<std::string>, Group> groups;
    for (std::int64_t index = 0; index < rows.size(); ++index) {
        const LoggedRow& row = rows.log.row(rows[index]);
        if (rows.log.isReference(row) || (!field.empty() && !job.run.journal.contains(row.record)))
            continue;
        const std::size_t side = std::min<std::size_t>(row.side, 1);
        const Values values = field.empty() ? rows.log.valuesOf(rows[index]) : Values();
        Cells parts;
        for (const std::size_t column : field.empty() ? job.keyOf(rows.stage, side) : ColumnList())
            parts.push_back(cellOf(values[column], columns[side][column].type));
        const std::optional<std::string> name = !field.empty()  ? scan.at(row.record)
                                                : parts.empty() ? "all rows"
                                                                : fmt::to_string(fmt::join(parts, ", "));
        Group& group = groups.try_emplace(name, Group{.name = name}).first->second;
        const Tone tone = toneOf(job.outcomeOf(rows.stage, rows[index]));
        ++group.events;
        group.late += tone == Tone::Late ? 1 : 0;
        group.lost += tone == Tone::Lost ? 1 : 0;
        group.lastSeen = row.when.clock;
    }
    std::vector<Group> ranked;
    for (auto& [name, group] : groups)
        ranked.push_back(std::move(group));
    std::ranges::sort(ranked, [](const Group& one, const Group& other) {
        return std::tie(other.lost, other.events, one.name) < std::tie(one.lost, one.events, other.name);
    });
    return ranked;
}

void fillRows(TablePage& page, const RowRange& range, std::int64_t count,
              const std::function<TableRow(std::int64_t)>& rowOf) {
    page.rowCount = count;
    for (std::int64_t row = range.first; row < std::min(count, range.first + range.count); ++row)
        page.rows.push_back(rowOf(row));
}

void fillGroups(const JobView& job, const ViewRequest& request, const Listing& listing, TablePage& page) {
    const std::string& field = request.breakdownField;
    fillRows(page, request.rows, std::ssize(listing.rows), [&](std::int64_t row) {
        const Group& group = listing.groups.begin()[listing.rows.begin()[row]];
        const std::string name = group.name.value_or("null");
        return TableRow{.cells = {abridged(name, 300), formatCount(group.events), formatCount(group.late),
                                  formatCount(group.lost), formatShare(group.lostShare()),
                                  isFinite(group.lastSeen) ? job.run.times.brief(group.lastSeen) : "–"},
                        .time = kMinusInfinity,
                        .tone = group.lost > 0 ? Tone::Lost : Tone::Neutral,
                        .value = field.empty() ? std::nullopt : std::optional(chipForValue(field, group.name)),
                        .bar = static_cast<double>(group.lost) /
                               static_cast<double>(std::max<std::int64_t>(listing.groups.front().lost, 1))};
    });
}

std::vector<TableRow> journeyRows(const JobView& job, const ViewRequest& request, const JobStory& story) {
    std::vector<TableRow> rows;
    const auto add = [&](StageId stage, Cells cells, Tone tone) {
        cells.insert(cells.begin(), job.titleOf(stage));
        rows.push_back({.cells = std::move(cells),
                        .target = request.selection,
                        .time = kMinusInfinity,
                        .tone = tone,
                        .stage = stage});
    };
    for (StageId stage = 0; stage < job.size() && !story.steps.empty(); ++stage) {
        const std::size_t before = rows.size();
        for (const JourneyStep& step : story.steps) {
            if (step.row.stage != stage)
                continue;
            add(stage,
                {std::string(nameOf(step.outcome)),
                 isFinite(step.when.clock) ? job.run.times.exact(step.when.clock) : "–", step.text},
                toneOf(step.outcome));
            if (step.other && step.other != story.record && job.run.journal.contains(*step.other))
                rows.push_back(
                    {{"", fmt::format("↳ #{}", *step.other), "", abridged(messageOf(job.run, *step.other), 300)},
                     EventRef{*step.other},
                     kMinusInfinity});
        }
        if (rows.size() == before && job.leadsTo(story.steps.front().row.stage, stage))
            add(stage, {"not reached", "", ""}, Tone::Neutral);
    }
    return rows;
}

void fillJourney(const JobView& job, const ViewRequest& request, const JobStory& story, TablePage& page) {
    if (story.sources.empty()) {
        const std::vector<TableRow> rows = journeyRows(job, request, story);
        fillRows(page, request.rows, std::ssize(rows), [&](std::int64_t row) { return rows.begin()[row]; });
        return;
    }
    page.columns = {"record", "table", "arrival", "text"};
    fillRows(page, request.rows, std::ssize(story.sources), [&](std::int64_t row) {
        const Seq seq = story.sources.begin()[row];
        if (!job.run.journal.contains(seq))
            return TableRow{Cells(page.columns.size(), "–"), {}, kMinusInfinity};
        const Event event = job.run.journal.event(seq);
        return TableRow{{fmt::format("#{}", seq), job.run.scenario.inputs[event.input].name,
                         isFinite(event.arrival) ? job.run.times.exact(event.arrival) : "–",
                         abridged(messageOf(job.run, seq), 300)},
                        EventRef{seq},
                        kMinusInfinity};
    });
}

void fillRowChanges(const ViewRequest& request, const JobComparison& comparison, TablePage& page) {
    fillRows(page, request.rows, std::ssize(comparison.changes), [&](std::int64_t row) {
        const RowChange& change = comparison.changes.begin()[row];
        return TableRow{
            {change.sink, formatCount(change.inFirst), formatCount(change.inSecond), abridged(change.row, 300)},
            change.place ? Selection(*change.place) : Selection(),
            kMinusInfinity,
            change.inSecond > change.inFirst ? Tone::Good : Tone::Lost};
    });
}

void fillStageRows(const JobView& job, const ViewRequest& request, const Listing* listing, TablePage& page) {
    const RowColumns columns(job, request.stage.value(), request.table);
    page.columns = columns.titles;
    if (!ListingRequest(request).ordersRows()) {
        const Seq last = request.table == TableKind::Fired ? columns.log().lastBy(job.run.until)
                                                           : job.moment.counts[columns.stage()].taken;
        fillRows(page, request.rows, std::max<Seq>(last + 1 - columns.log().firstSeq(), 0),
                 [&](std::int64_t row) { return columns.rowOf(last - row); });
        return;
    }
    page.isPending = listing == nullptr;
    if (listing != nullptr)
        fillRows(page, request.rows, std::ssize(listing->rows),
                 [&](std::int64_t row) { return columns.rowOf(listing->rows.begin()[row]); });
}

} // namespace

void listJobRows(const RunCopy& run, const ListingRequest& request, Listing& listing) {
    const JobView job(run);
    const StageRows rows(job, request.stage.value(), listing.matches.get());
    if (request.table == TableKind::Keys) {
        listing.groups = groupRows(rows, request.breakdownField);
        return;
    }
    const RowColumns columns(job, rows.stage, request.table);
    if (request.table == TableKind::Fired) {
        for (Seq seq = columns.log().lastBy(run.until); columns.log().has(seq); --seq) {
            if (!listing.matches ||
                std::ranges::binary_search(listing.matches->rowsAt(columns.stage()), columns.placeOf(seq).row))
                listing.rows.push_back(seq);
        }
    }
    for (std::int64_t index = rows.size(); request.table != TableKind::Fired && index-- > 0;) {
        const Outcome outcome =
            rows.log.isReference(rows.log.row(rows[index])) ? Outcome::Passed : job.outcomeOf(rows.stage, rows[index]);
        const TableKind own = outcome == Outcome::Waiting        ? TableKind::Open
                              : glyphOf(outcome) == Fate::OnTime ? TableKind::Events
                                                                 : TableKind::Dropped;
        if (request.table == own || request.table == TableKind::Events)
            listing.rows.push_back(rows[index]);
    }
    std::deque<std::string> texts;
    sortRows(listing.rows, request.sort, [&](Seq seq) { return columns.sortKeyOf(seq, request.sort.column, texts); });
}

TablePage jobTablePage(const JobView& job, const ViewRequest& request, const Insights& insights) {
    TablePage page{.kind = request.table, .toneColumn = 1, .firstRow = request.rows.first};
    if (request.table == TableKind::Journey) {
        page.columns = {"stage", "outcome", "at", "why"};
        if (insights.story != nullptr)
            fillJourney(job, request, *insights.story, page);
    } else if (request.table == TableKind::Changes) {
        page.columns = {"sink", "in A (pinned)", "in B (now)", "row"};
        page.toneColumn = 2;
        if (insights.jobComparison != nullptr)
            fillRowChanges(request, *insights.jobComparison, page);
    } else if (request.table == TableKind::Keys) {
        page.columns = {request.breakdownField.empty() ? "key" : request.breakdownField,
                        "rows",
                        "waiting",
                        "lost",
                        "share lost",
                        "last seen"};
        page.toneColumn = 3;
        page.isPending = insights.listing == nullptr;
        if (insights.listing != nullptr)
            fillGroups(job, request, *insights.listing, page);
    } else {
        fillStageRows(job, request, insights.listing, page);
    }
    return page;
}

} // namespace tidemark
