#include "analysis/advice.h"

#include "analysis/fix_trial.h"
#include "formats/scenario/scenario_parser.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace tidemark {
namespace {

std::int64_t allowedOf(double share, std::int64_t total) {
    return static_cast<std::int64_t>(share * static_cast<double>(total) + 1e-9);
}

std::string describePolicy(const PolicyTrial& trial, std::string_view joiner) {
    const EngineTraits& engine = traitsOf(trial.engine);
    const std::string wait = fmt::format("{} {}", engine.waitWord, spellDuration(trial.outOfOrderness));
    return engine.hasTriggers ? fmt::format("{}{} lateness {}", wait, joiner, spellDuration(trial.lateness)) : wait;
}

/// Sessions take each other's events in, so they lose fewer than the needs say. Each trial shows by how much, which
/// makes a better guess. Every third guess halves the range instead, in case they are poor.
Duration searchSlack(const Needs& needs, std::int64_t allowed, const std::function<std::int64_t(Duration)>& lossesAt) {
    Duration failing = -kMillisecond;
    std::optional<Duration> holding;
    Duration guess = needs.leaving(allowed);
    for (int trial = 1; guess < Duration::max() / 8; ++trial) {
        const std::int64_t lost = lossesAt(guess);
        if (lost <= allowed)
            holding = guess;
        else
            failing = guess;
        if (holding && *holding - failing <= kMillisecond)
            break;
        const double scale = (static_cast<double>(needs.unmetAt(guess)) + 0.5) / (static_cast<double>(lost) + 0.5);
        guess = !holding ? 2 * guess + kMillisecond
                : trial > 3 && trial % 3 == 0
                    ? (failing + *holding) / 2 / kMillisecond * kMillisecond
                    : std::clamp(needs.leaving(std::llround(scale * (static_cast<double>(allowed) + 0.5))),
                                 failing + kMillisecond, *holding - kMillisecond);
    }
    return holding.value_or(guess);
}

class Sweep {
public:
    Sweep(const Snapshot& run, const Goal& goal, const Progress& progress)
        : m_run(run), m_goal(goal), m_progress(progress),
          m_canWait(run.scenario.policy.watermark.explicitField.empty()),
          m_canBeLate(traitsOf(run.scenario.policy.engine.type).hasTriggers) {}

    /// `advice` has the remedy and the present policy, and `mended` is the policy with that remedy.
    std::optional<Advice> advise(Advice advice, const Policy& mended) {
        measureNeeds();
        const Duration slack = leastSlack(m_needs, trial({}, {}).events(), [&](Duration each) {
            return trialAt(each, cheapestWait(each)).counts.lost();
        });
        const Duration split = !m_canBeLate ? slack
                               : !m_canWait || revisesFewEnough(trialAt(slack, kZeroDuration))
                                   ? kZeroDuration
                                   : leastMilliseconds(kZeroDuration, slack, [&](Duration wait) {
                                         return revisesFewEnough(trialAt(slack, wait));
                                     });
        const PolicyTrial best = trialAt(slack, split);
        if (best.counts.lost() <= allowedOf(m_goal.maxLost, best.events()) && revisesFewEnough(best) &&
            !best.hasStopped)
            advice.recommended = best;
        advice.verdict = verdictOn(best, advice.recommended.has_value());

        if (!advice.remedy.withoutWaits.edits.empty())
            advice.verdict += " That is with the remedy's other changes.";
        if (advice.recommended)
            advice.outlook = tryOnSecondHalf();
        advice.suggested = trial(mended.watermark.maxOutOfOrderness, mended.allowedLateness);
        for (const Duration point : slackPoints(slack))
            advice.slackCurve.push_back(trialAt(point, std::min(point, split)));
        // With no slack there is nothing to split, so that curve is drawn at the present policy's.
        const Duration total = slack > kZeroDuration ? slack : advice.current->slack();
        for (const Duration wait : m_canBeLate ? splitPoints(total, split) : std::set<Duration>())
            advice.splitCurve.push_back(trialAt(total, wait));
        return m_isCancelled ? std::nullopt : std::optional(std::move(advice));
    }

private:
    std::string tryOnSecondHalf() {
        constexpr Seq kFewestRecords = 20;
        const Seq records = m_run.until.seq - m_run.journal.firstSeq() + 1;
        if (records < kFewestRecords)
            return "";
        Snapshot half = m_run;
        half.until = m_run.journal.after(middleOf(m_run));
        const Duration slack = leastSlack(m_earlyNeeds, trial({}, {}).earlyEvents, [&](Duration each) {
            const auto tried =
                tryPolicy(half, cheapestWait(each), each - cheapestWait(each), [this](double) { return report(0); });
            return tried ? tried->counts.lost() : 0;
        });
        const PolicyTrial& whole = trialAt(slack, cheapestWait(slack));
        const std::int64_t lost = whole.counts.lost() - whole.earlyLosses;
        const std::int64_t events = whole.events() - whole.earlyEvents;
        return fmt::format("The first half alone asks for a wait of {} in all. That loses {} of the {} in the second "
                           "half, which {} the goal.",
                           describeDuration(slack), formatCount(lost), countOf(events, "event"),
                           lost <= allowedOf(m_goal.maxLost, events) ? "meets" : "misses");
    }

    bool report(double shareOfTrial) {
        constexpr double kUsualTrials = 40;
        const double share = std::min((static_cast<double>(m_trials.size()) + shareOfTrial) / kUsualTrials, 0.99);
        m_isCancelled = m_isCancelled || (m_progress && !m_progress(share));
        return !m_isCancelled;
    }

    const PolicyTrial& trial(Duration wait, Duration lateness) {
        const auto known = m_trials.find({wait, lateness});
        if (known != m_trials.end())
            return known->second;
        const auto tried = tryPolicy(m_run, wait, lateness, [this](double share) { return report(share); });
        return m_trials[{wait, lateness}] = tried.value_or(PolicyTrial());
    }

    /// An engine without allowed lateness spends all the slack on waiting.
    const PolicyTrial& trialAt(Duration slack, Duration wait) {
        return m_canBeLate ? trial(wait, slack - wait) : trial(slack, kZeroDuration);
    }

    /// For a trial that only counts losses. With all its slack spent on waiting, it has no late results to make.
    Duration cheapestWait(Duration slack) const { return m_canWait ? slack : kZeroDuration; }

    bool revisesFewEnough(const PolicyTrial& tried) const {
        return tried.revised <= allowedOf(m_goal.maxRevised, tried.results);
    }

    void measureNeeds() {
        const auto hear = [&, middle = middleOf(m_run)](const Loss& loss) {
            m_needs.add(loss.reason);
            if (loss.seq <= middle)
                m_earlyNeeds.add(loss.reason);
        };
        m_trials[{}] = tryPolicy(
                           m_run, {}, {}, [this](double share) { return report(share); }, hear)
                           .value_or(PolicyTrial());
        m_needs.sort();
        m_earlyNeeds.sort();
    }

    Duration leastSlack(const Needs& needs, std::int64_t events,
                        const std::function<std::int64_t(Duration)>& lossesAt) {
        const std::int64_t allowed = std::max(allowedOf(m_goal.maxLost, events), needs.beyondHelp);
        return m_run.scenario.policy.window.isAligned() ? needs.leaving(allowed)
                                                        : searchSlack(needs, allowed, lossesAt);
    }

    /// Each point of a curve is a whole run, so a large input gets fewer.
    bool isLarge() const {
        constexpr Seq kManyRecords = 300'000;
        return m_run.until.seq - m_run.journal.firstSeq() > kManyRecords;
    }

    /// Each loses a fraction of what the one before does.
    std::set<Duration> slackPoints(Duration recommended) const {
        const std::vector<Duration>& needs = m_needs.slacks;
        std::set<Duration> points{kZeroDuration, recommended};
        const std::size_t factor = isLarge() ? 32 : needs.size() > 4096 ? 4 : 2;
        for (std::size_t rank = isLarge() ? needs.size() / 8 : needs.size() * 3 / 4; rank > (isLarge() ? factor : 0);
             rank /= factor)
            points.insert(needs[rank]);
        if (!needs.empty())
            points.insert(needs.front());
        return points;
    }

    std::set<Duration> splitPoints(Duration total, Duration recommended) const {
        std::set<Duration> points{kZeroDuration, recommended};
        for (int halvings = 0; m_canWait && halvings < (isLarge() ? 5 : 8); halvings += isLarge() ? 2 : 1)
            points.insert(total / kMillisecond / (1 << halvings) * kMillisecond);
        return points;
    }

    std::string verdictOn(const PolicyTrial& best, bool meetsGoal) const {
        const std::string outcome =
            fmt::format("loses {} of {} ({}) and revises {} of {} ({})", formatCount(best.counts.lost()),
                        countOf(best.events(), "event"), formatShare(best.lostShare()), formatCount(best.revised),
                        countOf(best.results, "result"), formatShare(best.revisedShare()));
        if (meetsGoal)
            return fmt::format("The least for the goal, {}, {}.", describePolicy(best, " with"), outcome);
        if (best.hasStopped)
            return fmt::format(
                "No policy can meet the goal: the {} of slack that it takes keeps more windows open than "
                "limits.max_open_windows allows.",
                spellDuration(best.slack()));
        return fmt::format("No policy can meet the goal. The nearest, {}, {}{}{}.",
                           m_canWait ? describePolicy(best, " with") : "with lateness " + spellDuration(best.lateness),
                           outcome, m_canWait ? "" : "; explicit watermarks leave no out-of-orderness to wait with",
                           m_needs.beyondHelp == 0 ? ""
                                                   : fmt::format("; no waiting keeps the {} whose key is null",
                                                                 formatCount(m_needs.beyondHelp)));
    }

    const Snapshot& m_run;
    Goal m_goal;
    const Progress& m_progress;
    bool m_canWait;
    bool m_canBeLate;
    bool m_isCancelled = false;
    Needs m_needs;
    /// Those of the first half of the records.
    Needs m_earlyNeeds;
    std::map<std::pair<Duration, Duration>, PolicyTrial> m_trials;
};

} // namespace

Expected<double> parseShare(std::string_view text) {
    text = trimmed(text);
    const bool isPercent = text.ends_with('%');
    const std::optional<double> number = parseNumber(trimmed(text.substr(0, text.size() - (isPercent ? 1 : 0))));
    if (!number || *number < 0 || (isPercent ? *number > 100 : *number >= 1))
        return failure("\"{}\" is not a share: write it like 0.1%", text);
    return isPercent ? *number / 100 : *number;
}

std::string formatShare(double share) {
    return share >= 0.1 ? fmt::format("{:.0f}%", share * 100) : fmt::format("{:.2g}%", share * 100);
}

std::optional<Advice> advise(const RunCopy& run, const Goal& goal, const Progress& progress) {
    const Policy& policy = run.scenario.policy;
    if (policy.time == TimeDomain::Processing)
        return Advice{.verdict = "There is nothing to tune: in processing time no event is late."};
    if (!policy.window.isTimed())
        return Advice{.verdict = "There is nothing to tune: counting and global windows ignore the watermark."};
    if (const EngineTraits& engine = traitsOf(policy.engine.type);
        !engine.hasTriggers && !policy.watermark.explicitField.empty())
        return Advice{.verdict = fmt::format(
                          "There is nothing to tune: the watermarks are explicit, and {} has no allowed lateness.",
                          engine.label)};
    const Progress goesOn = [&](double /*share*/) { return !progress || progress(0); };
    const std::optional<Diagnosis> diagnosis = diagnose(run, goesOn);
    if (!diagnosis)
        return std::nullopt;
    const Remedy& remedy = diagnosis->remedy;
    const std::optional<RunCopy> base = tryFix(run, remedy.withoutWaits, goesOn);
    const Scenario mended = withEdits(run.scenario, remedy.fix.edits).value_or(run.scenario);
    return Sweep(base ? *base : run, goal, progress)
        .advise({.remedy = remedy,
                 .current = tryPolicy(run, policy.watermark.maxOutOfOrderness, policy.allowedLateness, goesOn)
                                .value_or(PolicyTrial())},
                mended.policy);
}

Fix Advice::withCauses(Fix policy) const {
    const Fix& causes = remedy.withoutWaits;
    policy.edits.insert(policy.edits.begin(), causes.edits.begin(), causes.edits.end());
    return policy;
}

Fix fixFor(const PolicyTrial& trial) {
    Fix fix{capitalised(describePolicy(trial, ",")),
            {{"watermark.max_out_of_orderness", formatDuration(trial.outOfOrderness)}}};
    if (traitsOf(trial.engine).hasTriggers)
        fix.edits.emplace_back("allowed_lateness", formatDuration(trial.lateness));
    return fix;
}

} // namespace tidemark
