#include "analysis/advice.h"

#include "analysis/fix_trial.h"
#include "formats/scenario/scenario_parser.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <map>
#include <mutex>
#include <ranges>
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

/// Finds the least wait at which `lossesAt` gives no more than is allowed, when it falls about as the unmet needs do.
/// Sessions, for example, take each other's events in, so they lose fewer than the needs say. Each trial shows by how
/// much, which makes a better guess. Every third guess halves the range instead, in case they are poor.
Duration searchWait(const Needs& needs, std::int64_t allowed, std::optional<Duration> holding,
                    const std::function<std::int64_t(Duration)>& lossesAt) {
    Duration failing = -kMillisecond;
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
        auto outlook = std::async(std::launch::async, [this] { return tryOnSecondHalf(); });
        const Duration slack = leastSlack(m_run, m_needs, trial({}, {}).events());
        // With no slack there is nothing to split, so that curve is drawn at the present policy's.
        const Duration total = slack > kZeroDuration ? slack : advice.current->slack();
        auto helper = std::async(std::launch::async, [&] {
            outlook.wait();
            advice.suggested = trial(mended.watermark.maxOutOfOrderness, mended.allowedLateness);
            for (const Duration wait : splitPoints(total, kZeroDuration))
                trialAt(total, wait);
        });
        const Duration split = leastWait(slack);
        const std::set<Duration> points = slackPoints(slack);
        auto fromTheEnd = std::async(std::launch::async, [&] {
            helper.get();
            for (const Duration point : points | std::views::reverse)
                trialAt(point, std::min(point, split));
        });
        for (const Duration point : points)
            advice.slackCurve.push_back(trialAt(point, std::min(point, split)));
        for (const Duration wait : splitPoints(total, split))
            advice.splitCurve.push_back(trialAt(total, wait));
        fromTheEnd.get();

        const PolicyTrial best = trialAt(slack, split);
        if (best.counts.lost() <= allowedOf(m_goal.maxLost, best.events()) && revisesFewEnough(best) &&
            !best.hasStopped)
            advice.recommended = best;
        advice.verdict = verdictOn(best, advice.recommended.has_value());

        if (!advice.remedy.withoutWaits.edits.empty())
            advice.verdict += " That is with the remedy's other changes.";
        if (advice.recommended)
            advice.outlook = outlook.get();
        return m_isCancelled ? std::nullopt : std::optional(std::move(advice));
    }

private:
    /// How much of the slack must be spent on waiting, so that few enough results are revised.
    Duration leastWait(Duration slack) {
        if (!m_canBeLate || !m_canWait)
            return m_canBeLate ? kZeroDuration : slack;
        Needs late;
        std::ranges::copy_if(m_needs.slacks, std::back_inserter(late.slacks),
                             [&](Duration need) { return need <= slack; });
        const std::int64_t allowed = allowedOf(m_goal.maxRevised, trial({}, {}).results);
        return searchWait(late, allowed, slack, [&](Duration wait) {
            // The number of results changes a little with the wait, and so does the number that may be revised.
            const PolicyTrial& tried = trialAt(slack, wait);
            return std::max<std::int64_t>(tried.revised - allowedOf(m_goal.maxRevised, tried.results) + allowed, 0);
        });
    }

    std::string tryOnSecondHalf() {
        constexpr Seq kFewestRecords = 20;
        const Seq records = m_run.until.seq - m_run.journal.firstSeq() + 1;
        if (records < kFewestRecords)
            return "";
        Snapshot half = m_run;
        half.until = m_run.journal.after(middleOf(m_run));
        const Duration slack = leastSlack(half, m_earlyNeeds, trial({}, {}).earlyEvents);
        const PolicyTrial& whole = trialAt(slack, cheapestWait(slack));
        const std::int64_t lost = whole.counts.lost() - whole.earlyLosses;
        const std::int64_t events = whole.events() - whole.earlyEvents;
        return fmt::format("The first half alone asks for a wait of {} in all. That loses {} of the {} in the second "
                           "half, which {} the goal.",
                           describeDuration(slack), formatCount(lost), countOf(events, "event"),
                           lost <= allowedOf(m_goal.maxLost, events) ? "meets" : "misses");
    }

    bool report(double shareOfTrial) {
        constexpr double kUsualTrials = 30;
        const std::scoped_lock lock(m_mutex);
        const double share = std::min((static_cast<double>(m_trials.size()) + shareOfTrial) / kUsualTrials, 0.99);
        m_isCancelled = m_isCancelled || (m_progress && !m_progress(share));
        return !m_isCancelled;
    }

    /// The thread that first asks for a trial runs it, and any other waits for that.
    const PolicyTrial& trial(Duration wait, Duration lateness, std::function<void(const Loss&)> onLoss = {}) {
        std::unique_lock lock(m_mutex);
        std::shared_future<PolicyTrial>& known = m_trials[{wait, lateness}];
        if (!known.valid())
            known = std::async(std::launch::deferred, [this, wait, lateness, hear = std::move(onLoss)] {
                return tryPolicy(
                           m_run, wait, lateness, [this](double share) { return report(share); }, hear)
                    .value_or(PolicyTrial());
            });
        lock.unlock();
        return std::shared_future(known).get();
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
        trial({}, {}, hear);
        m_needs.sort();
        m_earlyNeeds.sort();
    }

    Duration leastSlack(const Snapshot& run, const Needs& needs, std::int64_t events) {
        const std::int64_t allowed = std::max(allowedOf(m_goal.maxLost, events), needs.beyondHelp);
        if (run.scenario.policy.window.isAligned())
            return needs.leaving(allowed);
        return searchWait(needs, allowed, std::nullopt, [&](Duration slack) {
            return countLosses(run, cheapestWait(slack), slack - cheapestWait(slack),
                               [this](double) { return report(0); })
                .value_or(0);
        });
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
        if (!m_canBeLate)
            return {};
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
    /// Two threads try policies. This guards the trials, and the calls of `m_progress`.
    std::mutex m_mutex;
    bool m_isCancelled = false;
    Needs m_needs;
    /// Those of the first half of the records.
    Needs m_earlyNeeds;
    std::map<std::pair<Duration, Duration>, std::shared_future<PolicyTrial>> m_trials;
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
    std::atomic<bool> isWanted = true;
    auto current = std::async(std::launch::async, [&] {
        return tryPolicy(run, policy.watermark.maxOutOfOrderness, policy.allowedLateness,
                         [&](double) { return isWanted.load(); });
    });
    const std::optional<Diagnosis> diagnosis = diagnose(run, goesOn);
    isWanted = diagnosis.has_value();
    if (!diagnosis)
        return std::nullopt;
    const Remedy& remedy = diagnosis->remedy;
    const std::optional<RunCopy> base = tryFix(run, remedy.withoutWaits, goesOn);
    const Scenario mended = withEdits(run.scenario, remedy.fix.edits).value_or(run.scenario);
    return Sweep(base ? *base : run, goal, progress)
        .advise({.remedy = remedy, .current = current.get()}, mended.policy);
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
