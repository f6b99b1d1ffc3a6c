#include "analysis/partners.h"

#include "analysis/field_scan.h"
#include "model/condition_values.h"
#include "model/text.h"
#include "model/time_text.h"
#include "sql/equi_join.h"

#include <absl/container/flat_hash_map.h>

namespace tidemark {
namespace {

/// A record's values in the columns of the join, as a number that equal values share.
struct JoinRow {
    static constexpr std::int64_t kNull = -1;

    std::int64_t value = kNull;
    /// 0 or 1; −1 for a record of neither table.
    std::int8_t side = -1;
    bool hasFired = false;
    bool hasMatched = false;
};

class JoinRows : public RunObserver {
public:
    JoinRows(const RunCopy& run, const std::array<JoinSide, 2>& sides, const std::array<InputId, 2>& inputs)
        : m_first(run.journal.firstSeq()), m_rows(static_cast<std::size_t>(run.until.seq - m_first + 1)) {
        absl::flat_hash_map<std::string, std::int64_t> numbers;
        for (std::size_t side = 0; side < sides.size(); ++side) {
            std::vector<FieldScan> columns;
            for (const std::string& column : sides[side].columns)
                columns.emplace_back(run, column);
            for (Seq seq = m_first; seq <= run.until.seq; ++seq) {
                if (const Event event = run.journal.event(seq);
                    event.kind != EventKind::Data || event.input != inputs[side])
                    continue;
                const std::optional<std::string> text = valuesOf(columns, seq);
                at(seq) = {text ? numbers.try_emplace(*text, std::ssize(numbers)).first->second : JoinRow::kNull,
                           static_cast<std::int8_t>(side)};
            }
        }
    }

    JoinRow& at(Seq seq) { return m_rows[static_cast<std::size_t>(seq - m_first)]; }

    void fired(Firing& firing) override {
        constexpr int kBothSides = 3;
        absl::flat_hash_map<std::int64_t, int> sidesByValue;
        for (const Seq member : firing.members) {
            if (const JoinRow& row = at(member); row.value != JoinRow::kNull)
                sidesByValue[row.value] |= 1 << row.side;
        }
        for (const Seq member : firing.members) {
            JoinRow& row = at(member);
            row.hasFired = true;
            row.hasMatched = row.hasMatched || sidesByValue[row.value] == kBothSides;
        }
    }

private:
    static std::optional<std::string> valuesOf(std::vector<FieldScan>& columns, Seq seq) {
        std::string text;
        for (FieldScan& column : columns) {
            const std::optional<std::string>& value = column.at(seq);
            if (!value)
                return std::nullopt;
            const std::optional<ExactNumber> number = numberIn(*value);
            appendKeyPart(text, number ? condition::spell(*number) : *value);
        }
        return text;
    }

    Seq m_first;
    std::vector<JoinRow> m_rows;
};

/// A value, a side, an event time and its record.
using JoinPlace = std::tuple<std::int64_t, int, Timestamp, Seq>;

/// `places` is sorted.
Seq nearestPartner(const std::vector<JoinPlace>& places, const JoinRow& row, Timestamp time) {
    const auto after = std::ranges::lower_bound(places, JoinPlace{row.value, 1 - row.side, time, 0});
    Seq nearest = 0;
    Duration least = Duration::max();
    for (const auto& [value, side, at, seq] :
         std::span(after - (after == places.begin() ? 0 : 1), after + (after == places.end() ? 0 : 1))) {
        const Duration distance = std::chrono::abs(elapsed(time, at));
        if (value == row.value && side != row.side && distance < least) {
            least = distance;
            nearest = seq;
        }
    }
    return nearest;
}

Unmatched::Reason reasonFor(const RunCopy& run, Seq seq, Seq nearest) {
    if (run.log.fate(seq) == Fate::Dropped)
        return Unmatched::Reason::WasLost;
    if (nearest == 0)
        return Unmatched::Reason::NoPartner;
    return run.log.fate(nearest) == Fate::Dropped ? Unmatched::Reason::PartnerLost : Unmatched::Reason::OtherWindow;
}

} // namespace

std::optional<Partners> Partners::of(const RunCopy& run, const Progress& progress) {
    const std::optional<std::array<JoinSide, 2>> sides = findEquiJoin(run.scenario.join.query);
    if (!sides || !run.scenario.join.valueField.empty())
        return std::nullopt;
    Partners partners;
    const std::vector<InputSettings>& inputs = run.scenario.inputs;
    for (std::size_t side = 0; side < sides->size(); ++side) {
        const auto input = std::ranges::find(inputs, lowerCase((*sides)[side].table),
                                             [](const InputSettings& each) { return lowerCase(each.name); });
        if (input == inputs.end())
            return std::nullopt;
        partners.m_tables[side] = {static_cast<InputId>(input - inputs.begin()), input->name};
    }
    JoinRows rows(run, *sides, {partners.m_tables[0].first, partners.m_tables[1].first});
    Snapshot tracked = run;
    tracked.options.trackMembers = true;
    Replay replay = tracked.start();
    if (!tracked.finish(replay, rows, progress))
        return std::nullopt;
    std::vector<JoinPlace> places;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        if (const JoinRow& row = rows.at(seq); row.value != JoinRow::kNull)
            places.emplace_back(row.value, row.side, run.journal.event(seq).time, seq);
    }
    std::ranges::sort(places);
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        const JoinRow& row = rows.at(seq);
        if (row.hasMatched) {
            partners.m_matched.push_back(seq);
        } else if (row.side >= 0 && (row.hasFired || run.log.fate(seq) == Fate::Dropped)) {
            const Seq nearest = nearestPartner(places, row, run.journal.event(seq).time);
            partners.m_unmatched.push_back({seq, nearest, reasonFor(run, seq, nearest)});
        }
    }
    return partners;
}

const Unmatched* Partners::find(Seq seq) const {
    const auto found = std::ranges::lower_bound(m_unmatched, seq, {}, &Unmatched::seq);
    return found != m_unmatched.end() && found->seq == seq ? &*found : nullptr;
}

std::string Partners::describe(const Unmatched& record, const Journal& journal) const {
    const Event event = journal.event(record.seq);
    const std::string& other = m_tables[event.input == m_tables[0].first ? 1 : 0].second;
    if (record.nearest == 0 || !journal.contains(record.nearest))
        return fmt::format("It found no partner, and there is none in {}.", other);
    const Event partner = journal.event(record.nearest);
    const std::string name = fmt::format("its partner in {}, #{},", other, record.nearest);
    if (record.reason == Unmatched::Reason::WasLost)
        return fmt::format("It was dropped, so {} did not meet it.", name);
    if (record.reason == Unmatched::Reason::PartnerLost)
        return fmt::format("It found no partner: {} was dropped.", name);
    if (partner.key != event.key)
        return fmt::format("It found no partner: {} has another key, and so is in another window.", name);
    const bool isEarlier = partner.time < event.time;
    return fmt::format("It found no partner: {} is in {} window, {} {}.", name, isEarlier ? "an earlier" : "a later",
                       describeDuration(std::chrono::abs(elapsed(partner.time, event.time))),
                       isEarlier ? "before it" : "after it");
}

} // namespace tidemark
