#include "analysis/job/mismatch.h"

#include "model/text.h"
#include "model/time_text.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

Values loosened(Values key) {
    for (Value& part : key) {
        if (part.shape() == Value::Shape::Text)
            part = Value::ofText(lowerCase(trimmed(part.text())));
    }
    return key;
}

} // namespace

PartnerSearch::PartnerSearch(const JobView& job, StageId stage, std::size_t side)
    : m_job(job), m_stage(stage), m_side(side) {
    const ColumnList key = job.keyOf(stage, 1 - side);
    job.forEachRow(stage, [&](Seq seq, const LoggedRow& row) {
        if (row.side == side || !adds(row.kind))
            return;
        const auto [entry, isNew] = m_rowsByKey.try_emplace(pick(job.log(stage).valuesOf(seq), key));
        entry->second.push_back(seq);
        if (isNew)
            m_rowsByLooseKey.try_emplace(loosened(entry->first), seq);
    });
    for (auto& [ignored, rows] : m_rowsByKey)
        std::ranges::stable_sort(rows, {}, [&](Seq seq) { return job.log(stage).row(seq).time; });
}

NoPartner PartnerSearch::explain(Seq row) const {
    const Values key = pick(m_job.log(m_stage).valuesOf(row), m_job.keyOf(m_stage, m_side));
    if (std::ranges::any_of(key, &Value::isNull))
        return {NoPartner::Reason::NullKey};
    if (const auto others = m_rowsByKey.find(key); others != m_rowsByKey.end())
        return amongOwnKey(row, others->second);
    const auto alike = m_rowsByLooseKey.find(loosened(key));
    return alike != m_rowsByLooseKey.end() ? NoPartner{NoPartner::Reason::OtherSpelling, alike->second} : NoPartner();
}

NoPartner PartnerSearch::amongOwnKey(Seq seq, const std::vector<Seq>& others) const {
    using enum NoPartner::Reason;
    const LoggedRow& row = m_job.log(m_stage).row(seq);
    const auto timeOf = [&](Seq other) { return m_job.log(m_stage).row(other).time; };
    const auto next = std::ranges::upper_bound(others, row.time, {}, timeOf);
    const Seq before = next == others.begin() ? *next : *std::prev(next);
    const Seq after = next == others.end() ? before : *next;
    if (m_job.detail<TemporalJoinPlan>(m_stage) != nullptr) {
        const StageLog& log = m_job.log(m_stage);
        if (next == others.begin() || log.row(before).when > log.ruling(seq).when)
            return {next == others.begin() ? NoVersionYet : VersionLate, before};
        // Flink lets a version go once the watermark has passed the next one.
        return {after != before && timeOf(after) <= levelAt(log.watermarks, row.when) ? VersionGone : Condition,
                before};
    }
    if (row.time == kNever || timeOf(after) == kNever)
        return {Condition, after};
    const Seq nearest = row.time - timeOf(before) < timeOf(after) - row.time ? before : after;
    if (m_job.detail<WindowJoinPlan>(m_stage) != nullptr)
        return {timeOf(nearest) == row.time ? Condition : OtherWindow, nearest};
    const auto* join = m_job.detail<IntervalJoinPlan>(m_stage);
    if (join == nullptr)
        return {Condition, nearest};
    const auto excessOf = [&](Seq other) {
        const Millis distance = (row.time - timeOf(other)) * (m_side == 0 ? 1 : -1);
        return distance - std::clamp(distance, join->lowest, join->highest);
    };
    const Seq closest = std::abs(excessOf(before)) < std::abs(excessOf(after)) ? before : after;
    return {excessOf(closest) == 0 ? Condition : TooFar, closest, excessOf(closest)};
}

std::string PartnerSearch::describe(Seq row, const NoPartner& why) const {
    const std::string own = m_job.describeValues({m_stage, row}, m_job.keyOf(m_stage, m_side));
    const LoggedRow other = why.nearest > 0 ? m_job.log(m_stage).row(why.nearest) : LoggedRow();
    switch (why.reason) {
    case NoPartner::Reason::NullKey:
        return fmt::format("It has {}, and NULL equals nothing.", own);
    case NoPartner::Reason::OtherSpelling:
        return fmt::format("It has {}, but the other side has {}.", own,
                           m_job.describeValues({m_stage, why.nearest}, m_job.keyOf(m_stage, 1 - m_side)));
    case NoPartner::Reason::TooFar:
        return fmt::format("The nearest with its key, #{}, misses the bound by {}.", other.record,
                           describeDuration(std::abs(why.excess) * kMillisecond));
    case NoPartner::Reason::OtherWindow:
        return fmt::format("The nearest with its key, #{}, is in another window.", other.record);
    case NoPartner::Reason::NoVersionYet:
        return fmt::format("There is no version yet at its time. The first with {} is dated {}.", own,
                           m_job.timeText(other.time));
    case NoPartner::Reason::VersionGone:
        return fmt::format(
            "It came after the watermark had passed its time, and the version of that time, #{}, was gone by then.",
            other.record);
    case NoPartner::Reason::VersionLate:
        return fmt::format("The version of its time, #{}, came only after it had been joined.", other.record);
    case NoPartner::Reason::Condition:
        return fmt::format("#{} has its key, but fails the rest of the condition, or was not there at the time.",
                           other.record);
    case NoPartner::Reason::NoSuchKey:
        break;
    }
    return own.empty() ? "The other side has no row." : fmt::format("No row of the other side has {}.", own);
}

} // namespace tidemark
