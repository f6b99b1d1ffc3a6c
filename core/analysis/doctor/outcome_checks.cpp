#include "analysis/doctor/checks.h"
#include "analysis/phrases.h"
#include "model/text.h"
#include "model/time_text.h"
#include "sql/join_query.h"

namespace tidemark {
namespace {

std::string shareOf(std::int64_t part, std::int64_t whole, std::string_view noun) {
    return fmt::format("{} of {} {}", formatCount(part), countOf(whole, noun), part == 1 ? "was" : "were");
}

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

std::optional<Finding> checkRejected(const RunCopy& run, const Progress& /*progress*/) {
    const SharedLog<NotableEvent>& rejected = run.log.rejectedRecords();
    const std::int64_t first = countThrough(rejected, run.journal.firstSeq() - 1);
    if (first == countThrough(rejected, run.until.seq))
        return std::nullopt;
    const Seq seq = rejected[first].seq;
    const RawRecord raw = run.journal.raw(seq);
    return findingAt(run, seq, shareOf(run.counts.of(Fate::Rejected), run.counts.records, "record") + " rejected",
                     fmt::format("The first is #{}, line {} of {}: {}.", seq, raw.line,
                                 run.scenario.inputs[raw.input].name, abridged(run.journal.reason(seq), 300)));
}

std::optional<Finding> checkDropped(const RunCopy& run, const Progress& /*progress*/) {
    Seq worst = 0;
    Seq firstNull = 0;
    std::int64_t nulls = 0;
    Duration shortfall = Duration::min();
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        const LossReason& reason = run.log.whyLost(seq);
        if (!reason.dependsOnWatermark()) {
            firstNull = nulls++ == 0 ? seq : firstNull;
        } else if (reason.shortfall() > shortfall) {
            shortfall = reason.shortfall();
            worst = seq;
        }
    });
    if (worst == 0 && nulls == 0)
        return std::nullopt;

    const std::int64_t events = run.counts.records - run.counts.of(Fate::Rejected) - run.counts.of(Fate::Control) -
                                run.counts.of(Fate::Filtered);
    Finding finding =
        findingAt(run, worst != 0 ? worst : firstNull, shareOf(run.counts.lost(), events, "event") + " dropped", "");
    if (nulls > 0)
        finding.text =
            fmt::format("{} a null key, which {} drops whatever the time. The first is #{}.",
                        countOf(nulls, "event") + (nulls == 1 ? " has" : " have"), run.engineTraits().label, firstNull);
    if (worst == 0)
        return finding;
    const std::int64_t partial = run.counts.of(Fate::Partial);
    finding.text +=
        fmt::format("{} had closed, so results lack them{}. The worst, #{}, came {} behind the watermark.",
                    nulls > 0 ? " The windows of the others" : "Their windows",
                    partial > 0 ? fmt::format(" ({} only in some of their windows)", formatCount(partial)) : "", worst,
                    describeDuration(elapsed(run.journal.event(worst).time, run.log.whyLost(worst).watermark)));
    const WatermarkSettings& watermark = run.policy().watermark;
    if (run.engineTraits().hasTriggers)
        finding.fix =
            durationFix("lateness", "allowed_lateness", millisecondAbove(run.policy().allowedLateness + shortfall));
    else if (watermark.explicitField.empty())
        finding.fix = durationFix(run.engineTraits().waitWord, "watermark.max_out_of_orderness",
                                  millisecondAbove(watermark.maxOutOfOrderness + shortfall));
    return finding;
}

std::optional<Finding> checkJoinInputs(const RunCopy& run, const Progress& progress) {
    if (run.scenario.join.query.empty() || run.scenario.join.onMissing != OnMissing::Skip)
        return std::nullopt;
    Snapshot tracked = run;
    tracked.options.trackMembers = true;
    Replay replay = tracked.start();
    MissingInputs missing(run);
    if (!tracked.finish(replay, missing, progress) || missing.skipped == 0)
        return std::nullopt;
    return Finding{
        .title = shareOf(missing.skipped, run.counts.fired, "join") + " skipped",
        .text = fmt::format("A table that the query reads had no rows. The first was at {}, with no records of {}.",
                            run.times.exact(missing.first.at), missing.firstMissing),
        .target = referTo(missing.first, run.journal.names()),
        .time = extentOf(missing.first).start,
        .fix = Fix{"Run the query anyway", {{"join.on_missing", "empty"}}}};
}

} // namespace tidemark
