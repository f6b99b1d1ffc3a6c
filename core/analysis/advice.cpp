#include "analysis/advice.h"

#include "analysis/run_copy.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>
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

/// Follows a run with no slack, and notes how much each lost event needed. Out-of-orderness and lateness both put off
/// a window's closing by their own length, so only their sum decides what is lost.
class NeededSlack : public RunObserver {
public:
    void lost(const Loss& loss) override {
        if (loss.reason.dependsOnWatermark())
            needs.push_back(millisecondAbove(loss.reason.shortfall()));
        else
            ++beyondHelp;
    }

    std::vector<Duration> needs;
    std::int64_t beyondHelp = 0;
};

class Sweep {
public:
    Sweep(const Snapshot& run, const Goal& goal, const Progress& progress)
        : m_run(run), m_goal(goal), m_progress(progress),
          m_canWait(run.scenario.policy.watermark.explicitField.empty()),
          m_canBeLate(traitsOf(run.scenario.policy.engine.type).hasTriggers) {}

    std::optional<Advice> advise() {
        const Policy& policy = m_run.scenario.policy;
        Advice advice{.current = trial(policy.watermark.maxOutOfOrderness, policy.allowedLateness)};
        measureNeeds();
        const Duration slack = leastSlack(std::max(allowedOf(m_goal.maxLost, advice.current->events()), m_beyondHelp));
        const Duration split = !m_canBeLate ? slack
                               : !m_canWait ? kZeroDuration
                                            : leastMilliseconds(kZeroDuration, slack, [&](Duration wait) {
                                                  return revisesFewEnough(trialAt(slack, wait));
                                              });
        const PolicyTrial best = trialAt(slack, split);
        if (best.counts.lost() <= allowedOf(m_goal.maxLost, best.events()) && revisesFewEnough(best) &&
            !best.isOverfull)
            advice.recommended = best;
        advice.verdict = verdictOn(best, advice.recommended.has_value());

        if (advice.recommended)
            suggest(advice);
        for (const Duration point : slackPoints(slack))
            advice.slackCurve.push_back(trialAt(point, std::min(point, split)));
        // With no slack there is nothing to split, so that curve is drawn at the present policy's.
        const Duration total = slack > kZeroDuration ? slack : advice.current->slack();
        for (const Duration wait : m_canBeLate ? splitPoints(total, split) : std::set<Duration>())
            advice.splitCurve.push_back(trialAt(total, wait));
        return m_isCancelled ? std::nullopt : std::optional(std::move(advice));
    }

private:
    void suggest(Advice& advice) {
        const auto withMargin = [](Duration least) { return withTwoDigitsAbove(scaled(least, 1.2)); };
        const PolicyTrial& round =
            trial(withMargin(advice.recommended->outOfOrderness), withMargin(advice.recommended->lateness));
        if (round.isOverfull)
            return;
        advice.suggested = round;
        advice.outlook = fmt::format("With a margin, {} loses {}.{}", describePolicy(round, " and"),
                                     countOf(round.counts.lost(), "event"), tryOnSecondHalf());
    }

    std::string tryOnSecondHalf() {
        constexpr Seq kFewestRecords = 20;
        const Seq records = m_run.until.seq - m_run.journal.firstSeq() + 1;
        if (records < kFewestRecords)
            return "";
        Snapshot half = m_run;
        half.until = m_run.journal.after(m_run.until.seq - records / 2);
        const Progress goesOn = [this](double) { return report(0); };
        Sweep first(half, m_goal, goesOn);
        first.measureNeeds();
        const Duration slack = first.leastSlack(std::max(
            allowedOf(m_goal.maxLost, first.trialAt(kZeroDuration, kZeroDuration).events()), first.m_beyondHelp));
        const PolicyTrial& before = first.trialAt(slack, kZeroDuration);
        const PolicyTrial& whole = trialAt(slack, kZeroDuration);
        const std::int64_t lost = whole.counts.lost() - before.counts.lost();
        const std::int64_t events = whole.events() - before.events();
        return fmt::format(" The first half alone asks for a wait of {} in all. That loses {} of the {} in the second "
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

    bool revisesFewEnough(const PolicyTrial& tried) const {
        return tried.revised <= allowedOf(m_goal.maxRevised, tried.results);
    }

    void measureNeeds() {
        Snapshot strict = m_run;
        strict.scenario.policy.watermark.maxOutOfOrderness = strict.scenario.policy.allowedLateness = kZeroDuration;
        Replay replay = strict.start();
        NeededSlack observer;
        strict.finish(replay, observer, [this](double) { return report(0); });
        m_beyondHelp = observer.beyondHelp;
        m_needs = std::move(observer.needs);
        std::ranges::sort(m_needs, std::greater());
    }

    /// Sessions take each other's events in, so for them the needs are only a first guess.
    Duration leastSlack(std::int64_t allowed) {
        const auto needOf = [&](std::int64_t rank) {
            return rank < std::ssize(m_needs) ? m_needs.begin()[rank] : kZeroDuration;
        };
        if (m_run.scenario.policy.window.isAligned())
            return needOf(allowed - m_beyondHelp);
        const auto losesFewEnough = [&](Duration slack) {
            return trialAt(slack, kZeroDuration).counts.lost() <= allowed;
        };
        Duration enough = needOf(allowed - m_beyondHelp);
        while (!losesFewEnough(enough) && enough < Duration::max() / 8)
            enough = 2 * enough + kMillisecond;
        return leastMilliseconds(kZeroDuration, enough, losesFewEnough);
    }

    /// Each loses about half as much as the one before.
    std::set<Duration> slackPoints(Duration recommended) const {
        std::set<Duration> points{kZeroDuration, recommended};
        const std::size_t factor = m_needs.size() > 4096 ? 4 : 2;
        for (std::size_t rank = m_needs.size() * 3 / 4; rank > 0; rank /= factor)
            points.insert(m_needs[rank]);
        if (!m_needs.empty())
            points.insert(m_needs.front());
        return points;
    }

    std::set<Duration> splitPoints(Duration total, Duration recommended) const {
        std::set<Duration> points{kZeroDuration, recommended};
        for (int halvings = 0; m_canWait && halvings < 8; ++halvings)
            points.insert(total / kMillisecond / (1 << halvings) * kMillisecond);
        return points;
    }

    std::string verdictOn(const PolicyTrial& best, bool meetsGoal) const {
        const std::string outcome =
            fmt::format("loses {} of {} ({}) and revises {} of {} ({})", formatCount(best.counts.lost()),
                        countOf(best.events(), "event"), formatShare(best.lostShare()), formatCount(best.revised),
                        countOf(best.results, "result"), formatShare(best.revisedShare()));
        if (meetsGoal)
            return fmt::format("{} {}.", capitalised(describePolicy(best, " with")), outcome);
        if (best.isOverfull)
            return fmt::format(
                "No policy can meet the goal: the {} of slack that it takes keeps more windows open than "
                "limits.max_open_windows allows.",
                spellDuration(best.slack()));
        return fmt::format("No policy can meet the goal. The nearest, {}, {}{}{}.",
                           m_canWait ? describePolicy(best, " with") : "with lateness " + spellDuration(best.lateness),
                           outcome, m_canWait ? "" : "; explicit watermarks leave no out-of-orderness to wait with",
                           m_beyondHelp == 0
                               ? ""
                               : fmt::format("; no waiting keeps the {} whose key is null", formatCount(m_beyondHelp)));
    }

    const Snapshot& m_run;
    Goal m_goal;
    const Progress& m_progress;
    bool m_canWait;
    bool m_canBeLate;
    /// The events that are lost whatever the slack.
    std::int64_t m_beyondHelp = 0;
    bool m_isCancelled = false;
    /// The largest first.
    std::vector<Duration> m_needs;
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

std::optional<Advice> advise(const Snapshot& run, const Goal& goal, const Progress& progress) {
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
    return Sweep(run, goal, progress).advise();
}

Fix fixFor(const PolicyTrial& trial) {
    Fix fix{capitalised(describePolicy(trial, ",")),
            {{"watermark.max_out_of_orderness", formatDuration(trial.outOfOrderness)}}};
    if (traitsOf(trial.engine).hasTriggers)
        fix.edits.emplace_back("allowed_lateness", formatDuration(trial.lateness));
    return fix;
}

} // namespace tidemark
