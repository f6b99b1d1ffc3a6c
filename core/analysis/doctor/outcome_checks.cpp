#include "analysis/doctor/checks.h"
#include "analysis/partners.h"
#include "analysis/phrases.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"
#include "sql/join_query.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

struct Losses {
    /// The event that needed the longest wait, and how much longer that is.
    Seq worst = 0;
    Duration shortfall = Duration::min();
    /// Those that were dropped for their null key.
    Seq firstNull = 0;
    std::int64_t nulls = 0;

    explicit Losses(const RunCopy& run) {
        run.forEach(run.log.lostEvents(), [&](Seq seq) {
            const LossReason& reason = run.log.whyLost(seq);
            if (!reason.dependsOnWatermark()) {
                firstNull = nulls++ == 0 ? seq : firstNull;
            } else if (reason.shortfall() > shortfall) {
                shortfall = reason.shortfall();
                worst = seq;
            }
        });
    }
};

/// Counts the firings that lack rows of an input that the query reads.
class MissingInputs : public RunObserver {
public:
    explicit MissingInputs(const RunCopy& run) : m_run(run), m_query(run.scenario.join, run.scenario.inputs) {}

    void fired(Firing& firing) override {
        std::vector<bool> hasRows(m_run.scenario.inputs.size());
        for (const Seq member : firing.members)
            hasRows[m_run.journal.event(member).input] = true;
        for (std::size_t input = 0; input < hasRows.size(); ++input) {
            if (hasRows[input] || !m_query.reads(static_cast<InputId>(input)))
                continue;
            if (skipped++ == 0) {
                first = firing;
                firstMissing = m_run.scenario.inputs[input].name;
            }
            return;
        }
    }

    std::int64_t skipped = 0;
    FiringFacts first;
    std::string firstMissing;

private:
    const RunCopy& m_run;
    JoinQuery m_query;
};

} // namespace

std::optional<Fix> fixForLosses(const RunCopy& run) {
    const Losses losses(run);
    const WatermarkSettings& watermark = run.policy().watermark;
    if (losses.worst == 0)
        return std::nullopt;
    if (run.engineTraits().hasTriggers)
        return durationFix("lateness", "allowed_lateness",
                           withMargin(millisecondAbove(run.policy().allowedLateness + losses.shortfall)));
    if (!watermark.explicitField.empty())
        return std::nullopt;
    return durationFix(run.engineTraits().waitWord, "watermark.max_out_of_orderness",
                       withMargin(millisecondAbove(watermark.maxOutOfOrderness + losses.shortfall)));
}

std::vector<Suspicion> checkDropped(const RunCopy& run, const Progress& /*progress*/) {
    const auto [worst, shortfall, firstNull, nulls] = Losses(run);
    if (worst == 0 && nulls == 0)
        return {};

    const std::int64_t events = run.counts.records - run.counts.of(Fate::Rejected) - run.counts.of(Fate::Control) -
                                run.counts.of(Fate::Filtered);
    Suspicion finding = findingAt(
        run, worst != 0 ? worst : firstNull,
        shareOf(run.counts.lost(), events, "event") + (run.counts.of(Fate::Partial) > 0 ? " lost" : " dropped"), "");
    finding.size = run.counts.lost();
    if (nulls > 0)
        finding.text =
            fmt::format("{} a null key, which {} drops whatever the time. The first is #{}.",
                        countOf(nulls, "event") + (nulls == 1 ? " has" : " have"), run.engineTraits().label, firstNull);
    if (worst == 0)
        return {finding};
    const bool isOne = run.counts.lost() == 1;
    const std::int64_t partial = run.counts.of(Fate::Partial);
    finding.text +=
        fmt::format("{} had closed, so results lack {}{}. #{} needed the longest wait: when it came, the watermark was "
                    "{} past its time.",
                    nulls > 0 ? " The windows of the others"
                    : isOne   ? "Its window"
                              : "Their windows",
                    isOne ? "it" : "them",
                    partial > 0 ? fmt::format(" ({} only in some of their windows)", formatCount(partial)) : "", worst,
                    describeDuration(elapsed(run.journal.event(worst).time, run.log.whyLost(worst).watermark)));
    return {finding};
}

std::vector<Suspicion> checkJoinInputs(const RunCopy& run, const Progress& progress) {
    if (run.scenario.join.query.empty() || run.scenario.join.onMissing != OnMissing::Skip)
        return {};
    Snapshot tracked = run;
    tracked.options.trackMembers = true;
    Replay replay = tracked.start();
    MissingInputs missing(run);
    if (!tracked.finish(replay, missing, progress) || missing.skipped == 0)
        return {};
    const Finding finding{
        .title = shareOf(missing.skipped, run.counts.fired, "join") + " skipped",
        .text = fmt::format("A table that the query reads had no rows. The first was at {}, with no records of {}.",
                            run.times.exact(missing.first.at), missing.firstMissing),
        .target = referTo(missing.first, run.journal.names()),
        .time = extentOf(missing.first).start,
        .size = missing.skipped};
    return {{finding, {{"Run the query anyway", {{"join.on_missing", "empty"}}}}}};
}

std::vector<Suspicion> checkUnmatchedRows(const RunCopy& run, const Progress& progress) {
    const std::optional<Partners> partners = Partners::of(run, progress);
    std::vector<Seq> records;
    std::map<Unmatched::Reason, std::int64_t> counts;
    for (const Unmatched& record : partners ? partners->unmatched() : std::span<const Unmatched>()) {
        if (record.reason != Unmatched::Reason::WasLost) {
            records.push_back(record.seq);
            ++counts[record.reason];
        }
    }
    if (records.empty())
        return {};
    std::vector<std::string> parts;
    for (const auto& [reason, words] : {std::pair(Unmatched::Reason::OtherWindow, "is in another window"),
                                        {Unmatched::Reason::PartnerLost, "was dropped"},
                                        {Unmatched::Reason::NoPartner, "does not exist"}}) {
        if (counts[reason] > 0)
            parts.push_back(fmt::format("For {} of them, the partner {}.", formatCount(counts[reason]), words));
    }
    Suspicion finding = findingAt(run, records.front(),
                                  fmt::format("{} of {} found no partner", formatCount(std::ssize(records)),
                                              countOf(std::ssize(records) + partners->matchedCount(), "record")),
                                  fmt::format("{} The first is #{}. {}", fmt::join(parts, " "), records.front(),
                                              partners->describe(*partners->find(records.front()), run.journal)));
    finding.size = std::ssize(records);
    return {finding};
}

} // namespace tidemark
