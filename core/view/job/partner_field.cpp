#include "model/text.h"
#include "view/job/stage_views.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/ranges.h>

namespace tidemark {
namespace {

/// Lays the rows of a join out by their keys.
class PartnerPlotter {
public:
    PartnerPlotter(const StageRows& rows, const std::optional<Seq>& selected, Picture& picture)
        : m_rows(rows), m_job(rows.job), m_log(rows.log), m_selected(selected), m_range(picture.timeline.range),
          m_field(picture.job->partners) {
        m_field.usesArrivals = !picture.job->hasEventTimes;
        if (m_job.waitsForWatermark(rows.stage))
            m_field.watermark = timeOfLevel(m_job.moment.counts[rows.stage].watermark);
        m_field.hasVersions = m_job.detail<TemporalJoinPlan>(rows.stage) != nullptr;
        for (std::size_t side = 0; side < 2; ++side) {
            const std::vector<StageId> sources = m_job.sourcesOf(inputOf(side));
            m_field.sides[side] = sources.size() == 1 ? abridged(m_job.titleOf(sources.front()), 14)
                                  : side == 0         ? "left"
                                                      : "right";
        }
    }

    /// Some dozens of rows around the selected one, or before the last. In a still picture, that is the last that was
    /// decided.
    void chooseRange(std::optional<Duration> wanted, bool followsPlayhead) {
        constexpr std::int64_t kRowsInView = 90;
        if (m_rows.size() == 0)
            return;
        std::int64_t last = m_rows.size() - 1;
        while (!followsPlayhead && last > 0 &&
               (m_log.isReference(m_log.row(m_rows[last])) ||
                m_job.outcomeOf(m_rows.stage, m_rows[last]) == Outcome::Waiting))
            --last;
        last = last > 0 ? last : m_rows.size() - 1;
        std::vector<Timestamp> times;
        const std::int64_t first = std::max<std::int64_t>(last - kRowsInView, 0);
        for (std::int64_t index = first; index < std::min(first + kRowsInView + 1, m_rows.size()); ++index)
            times.push_back(timeOf(m_rows[index]));
        std::ranges::sort(times);
        const std::size_t trimmed = times.size() / 20;
        const Timestamp end = times[times.size() - 1 - trimmed];
        const std::optional<TimeSpan> reach = reachOf(m_rows[last], {});
        const Duration width = wanted.value_or(std::max(
            {scaled(elapsed(times[trimmed], end), 1.3), kSecond, reach ? 3 * reach->length() : kZeroDuration}));
        const Timestamp left = m_selected ? minus(timeOf(*m_selected), width / 2) : minus(end, scaled(width, 0.85));
        m_range = {left, plus(left, width)};
    }

    /// A lesson has room for all its keys, and they should stay in their places.
    void plot(bool keepsOrder) {
        constexpr std::size_t kMostRows = 6000;
        std::vector<Seq> inView;
        for (std::int64_t index = 0; index < m_rows.size() && !m_field.isCut; ++index) {
            if (m_range.contains(timeOf(m_rows[index])))
                inView.push_back(m_rows[index]);
            m_field.isCut = inView.size() > kMostRows;
        }
        for (const Seq seq : inView)
            laneOf(seq).marks.push_back(markOf(seq));
        m_field.keyCount = std::ssize(m_lanes);
        if (m_field.hasVersions)
            addEarlierVersions();
        if (!inView.empty())
            addLinks(inView);
        const auto interest = [](const PartnerLane& lane) {
            return std::pair(std::ranges::any_of(lane.marks, &PartnerMark::isSelected),
                             std::ranges::count(lane.marks, Outcome::Unmatched, &PartnerMark::outcome) > 0);
        };
        // Of many keys, those from the middle of the range show their whole bounds.
        if (m_lanes.size() > PartnerField::kMostLanes)
            std::ranges::rotate(m_lanes, m_lanes.begin() + std::ssize(m_lanes) / 2);
        if (!keepsOrder)
            std::ranges::stable_sort(m_lanes, std::greater(), interest);
        m_lanes.resize(std::min(m_lanes.size(), PartnerField::kMostLanes));
        if (m_field.hasVersions)
            std::ranges::for_each(m_lanes, [this](PartnerLane& lane) { spanVersions(lane); });
        m_field.lanes = std::move(m_lanes);
    }

private:
    StageId inputOf(std::size_t side) const { return m_job.plan.stages[m_rows.stage].inputs[side].from; }
    Values keyOf(Seq seq) const { return pick(m_log.valuesOf(seq), m_job.keyOf(m_rows.stage, m_log.row(seq).side)); }

    /// A window join goes by the window's end, but the row's own time shows how near a boundary it lies.
    Timestamp timeOf(Seq seq) const {
        const LoggedRow& row = m_log.row(seq);
        if (m_field.usesArrivals || row.time == kNever)
            return std::max(row.when.clock, m_job.run.times.origin);
        if (m_job.detail<WindowJoinPlan>(m_rows.stage) == nullptr ||
            m_job.detail<AssignPlan>(inputOf(row.side)) == nullptr)
            return fromMillis(row.time);
        m_log.readOrigins(seq, m_origins);
        const StageLog& before = m_job.log(inputOf(row.side));
        const Millis own =
            !m_origins.empty() && before.has(m_origins.front()) ? before.row(m_origins.front()).time : kNever;
        return fromMillis(own != kNever ? own : row.time);
    }

    std::optional<TimeSpan> reachOf(Seq seq, std::size_t side) const {
        const LoggedRow& row = m_log.row(seq);
        if (side != 0 || row.time == kNever)
            return std::nullopt;
        if (const auto* join = m_job.detail<IntervalJoinPlan>(m_rows.stage))
            return TimeSpan{fromMillis(row.time - join->highest), fromMillis(row.time - join->lowest)};
        const Duration length = m_job.windowLengthOf(inputOf(0));
        if (m_job.detail<WindowJoinPlan>(m_rows.stage) == nullptr || length == kZeroDuration)
            return std::nullopt;
        const Timestamp end = fromMillis(m_job.watermarkFor(m_rows.stage, row) + 1);
        return TimeSpan{minus(end, length), end};
    }

    PartnerMark markOf(Seq seq) const {
        const LoggedRow& row = m_log.row(seq);
        return {timeOf(seq),
                seq,
                row.record,
                row.side,
                m_log.isReference(row) ? Outcome::Passed : m_job.outcomeOf(m_rows.stage, seq),
                reachOf(seq, row.side),
                seq == m_selected};
    }

    PartnerLane& laneOf(Seq seq) {
        const auto [entry, isNew] = m_laneByKey.try_emplace(keyOf(seq), m_lanes.size());
        if (isNew) {
            const std::size_t side = m_log.row(seq).side;
            const std::vector<Column> columns = m_job.columnsInto(m_rows.stage, side);
            std::vector<std::string> parts;
            for (const std::size_t column : m_job.keyOf(m_rows.stage, side)) {
                const std::string text = cellOf(entry->first[parts.size()], columns[column].type);
                parts.push_back(trimmed(text) == text ? text : inQuotes(text, '"'));
            }
            m_lanes.push_back({parts.empty() ? "all rows" : fmt::to_string(fmt::join(parts, ", "))});
        }
        return m_lanes[entry->second];
    }

    /// The version that holds at the left edge began before it.
    void addEarlierVersions() {
        constexpr std::int64_t kMostVersions = 20'000;
        std::vector<std::optional<Seq>> latest(m_lanes.size());
        std::int64_t read = 0;
        for (Seq seq = m_job.moment.counts[m_rows.stage].taken; m_log.has(seq) && read < kMostVersions; --seq) {
            const LoggedRow& row = m_log.row(seq);
            if (row.side == 0 || row.kind == RowKind::UpdateBefore || timeOf(seq) >= m_range.start)
                continue;
            ++read;
            if (const auto lane = m_laneByKey.find(keyOf(seq)); lane != m_laneByKey.end()) {
                std::optional<Seq>& best = latest[lane->second];
                best = !best || row.time > m_log.row(*best).time ? seq : *best;
            }
        }
        for (std::size_t lane = 0; lane < latest.size(); ++lane) {
            if (latest[lane])
                m_lanes[lane].marks.push_back(markOf(*latest[lane]));
        }
    }

    void spanVersions(PartnerLane& lane) const {
        std::erase_if(lane.marks, [&](const PartnerMark& mark) {
            return mark.side == 1 && m_log.row(mark.row).kind == RowKind::UpdateBefore;
        });
        std::ranges::stable_sort(lane.marks, {}, &PartnerMark::time);
        Timestamp next = std::max(m_range.end, lane.marks.empty() ? m_range.end : lane.marks.back().time);
        for (auto mark = lane.marks.rbegin(); mark != lane.marks.rend(); ++mark) {
            if (mark->side == 1 && adds(m_log.row(mark->row).kind))
                mark->reach = {mark->time, next};
            next = mark->side == 1 ? mark->time : next;
        }
        // A line goes straight down to the version that holds there. One to an outdated version goes to its start.
        for (auto& [row, version] : lane.links) {
            const auto isBetween = [from = version, to = row](const PartnerMark& mark) {
                return mark.side == 1 && mark.time > from && mark.time <= to;
            };
            version = std::ranges::any_of(lane.marks, isBetween) ? version : row;
        }
    }

    /// A row that the join hands on names the two that it was made from.
    void addLinks(const std::vector<Seq>& inView) {
        constexpr Seq kMostLookedAt = 100'000;
        const StageOutput output = m_job.outputOf(m_rows.stage);
        Position from = m_job.run.until;
        for (const Seq seq : inView) {
            if (m_job.outcomeOf(m_rows.stage, seq) == Outcome::Passed && !m_log.isReference(m_log.row(seq)))
                from = std::min(from, m_field.hasVersions ? m_log.ruling(seq).when : m_log.row(seq).when);
        }
        const Seq first = std::max(output.log.lastBy({from.seq - 1, kPlusInfinity}) + 1, output.log.firstSeq());
        std::vector<Seq> pair;
        for (Seq seq = first, last = std::min(output.log.lastBy(m_job.run.until), first + kMostLookedAt); seq <= last;
             ++seq) {
            output.log.readOrigins(seq, pair);
            if (output.log.row(seq).side != output.side || pair.size() != 2 || !m_log.has(pair[0]) ||
                !m_log.has(pair[1]))
                continue;
            if (m_log.row(pair[0]).side == 1)
                std::swap(pair[0], pair[1]);
            if (std::ranges::binary_search(inView, pair[0]) ||
                (!m_field.hasVersions && std::ranges::binary_search(inView, pair[1])))
                laneOf(pair[0]).links.emplace_back(timeOf(pair[0]), timeOf(pair[1]));
        }
    }

    const StageRows& m_rows;
    const JobView& m_job;
    const StageLog& m_log;
    std::optional<Seq> m_selected;
    TimeSpan& m_range;
    PartnerField& m_field;
    std::vector<PartnerLane> m_lanes;
    absl::flat_hash_map<Values, std::size_t> m_laneByKey;
    mutable std::vector<Seq> m_origins;
};

} // namespace

void drawPartners(const StageRows& rows, const ViewRequest& request, const std::optional<Seq>& selected,
                  Picture& picture) {
    // A row that was found is of no use without the other side.
    const StageRows all(rows.job, rows.stage, nullptr);
    const bool isNarrowed = rows.size() > 0 && rows.size() < all.size();
    PartnerPlotter plotter(all, selected || !isNarrowed ? selected : rows[rows.size() - 1], picture);
    if (!request.left)
        plotter.chooseRange(request.width, !request.showsAll);
    plotter.plot(request.isOfLesson);
}

} // namespace tidemark
