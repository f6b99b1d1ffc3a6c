#include "analysis/policy_trial.h"

#include <absl/container/flat_hash_set.h>

namespace tidemark {
namespace {

class MeanDuration {
public:
    void add(Duration span) {
        m_sum += static_cast<double>(span.count());
        ++m_count;
    }
    std::optional<Duration> value() const {
        return m_count > 0 ? std::optional(toDuration(m_sum / m_count)) : std::nullopt;
    }

private:
    double m_sum = 0;
    double m_count = 0;
};

class TrialMeter : public RunObserver {
public:
    TrialMeter(const Engine& engine, PolicyTrial& trial)
        : m_engine(engine), m_trial(trial), m_areSessions(engine.policy().window.traits().merges) {}

    void judged(Seq /*seq*/, const Event& /*event*/, Fate /*fate*/) override {
        m_trial.peakWindows = std::max(m_trial.peakWindows, std::ssize(m_engine.windows()));
    }

    void fired(Firing& firing) override {
        if (m_engine.rules().emission != EmissionRule::AtEnd) {
            countUpdate(firing);
            return;
        }
        if (firing.timing == Timing::Early)
            return;
        // A session's bounds and panes start afresh as it grows, but its first record stays.
        const std::pair identity(firing.openedBy, m_areSessions ? 0 : toMicros(firing.window.end));
        const bool isFirst = m_areSessions ? m_firedSessions.insert(firing.openedBy).second
                                           : firing.timing == Timing::OnTime || firing.pane == 0;
        m_trial.results += isFirst ? 1 : 0;
        m_trial.revised += !isFirst && m_revised.insert(identity).second ? 1 : 0;
        if (firing.timing == Timing::OnTime && firing.cause == Cause::Watermark)
            m_toFirst.add(elapsed(firing.window.end, firing.at));
    }

    void closed(const TimeSpan& window, Timestamp at, Timestamp watermark) override {
        if (isFinite(watermark))
            m_toFinal.add(elapsed(window.end, at));
    }

    void finish() {
        m_trial.timeToFirst = m_toFirst.value();
        m_trial.timeToFinal = m_toFinal.value();
        m_trial.counts = m_engine.counts();
        m_trial.isOverfull = m_engine.isOverfull();
    }

private:
    /// Updates are how such an engine reports, so none of them counts as a revision.
    void countUpdate(const Firing& firing) {
        m_trial.results -= std::ssize(firing.alsoFollows);
        if (firing.follows != kNoFiring)
            return;
        ++m_trial.results;
        m_toFirst.add(std::max(elapsed(firing.window.end, firing.at), kZeroDuration));
    }

    const Engine& m_engine;
    PolicyTrial& m_trial;
    bool m_areSessions;
    absl::flat_hash_set<Seq> m_firedSessions;
    absl::flat_hash_set<std::pair<Seq, std::int64_t>> m_revised;
    MeanDuration m_toFirst;
    MeanDuration m_toFinal;
};

} // namespace

std::optional<PolicyTrial> tryPolicy(Snapshot run, Duration outOfOrderness, Duration lateness,
                                     const Progress& progress) {
    Policy& policy = run.scenario.policy;
    policy.watermark.maxOutOfOrderness = outOfOrderness;
    policy.allowedLateness = lateness;
    if (!policy.trigger.when)
        policy.aggregates.clear(); // they decide nothing, and some are dear
    PolicyTrial trial{outOfOrderness, lateness, policy.engine.type};
    Replay replay = run.start();
    TrialMeter meter(replay.engine(), trial);
    if (!run.finish(replay, meter, progress))
        return std::nullopt;
    meter.finish();
    return trial;
}

} // namespace tidemark
