#include "analysis/policy_trial.h"

#include "history/outline_run.h"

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
    TrialMeter(const Engine& engine, PolicyTrial& trial, Seq middle, const std::function<void(const Loss&)>& onLoss)
        : m_engine(engine), m_trial(trial), m_middle(middle), m_onLoss(onLoss),
          m_areSessions(engine.policy().window.traits().merges) {}

    void judged(Seq seq, const Event& /*event*/, Fate /*fate*/) override {
        m_trial.peakWindows = std::max(m_trial.peakWindows, std::ssize(m_engine.windows()));
        if (seq != m_middle)
            return;
        m_trial.counts = m_engine.counts();
        m_trial.earlyEvents = m_trial.events();
        m_trial.earlyLosses = m_trial.counts.lost();
    }

    void lost(const Loss& loss) override {
        if (m_onLoss)
            m_onLoss(loss);
    }

    void fired(Firing& firing) override {
        if (m_engine.rules().emission != EmissionRule::AtEnd) {
            countUpdate(firing);
            return;
        }
        if (firing.timing == Timing::Early) {
            m_isRevision.push_back(false);
            return;
        }
        // A session's bounds and panes start afresh as it grows, but its first record stays.
        const int earlier = m_areSessions ? countSessionFiring(firing.openedBy) : countFiring(firing);
        m_trial.results += earlier == 0 ? 1 : 0;
        m_trial.revised += earlier == 1 ? 1 : 0;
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
        m_trial.hasStopped = m_engine.hasStopped();
    }

private:
    // These two say how often the window has fired before, at or after its end: 0, 1, or 2 for more.

    int countSessionFiring(Seq openedBy) {
        const auto index = static_cast<std::size_t>(openedBy - m_firstSeq);
        m_sessionFirings.resize(std::max(m_sessionFirings.size(), index + 1));
        return std::exchange(m_sessionFirings[index], m_sessionFirings[index] == 0 ? 1 : 2);
    }

    int countFiring(const Firing& firing) {
        const bool isFirst = firing.timing == Timing::OnTime || firing.pane == 0;
        m_isRevision.push_back(!isFirst);
        return isFirst ? 0 : m_isRevision[static_cast<std::size_t>(firing.follows)] ? 2 : 1;
    }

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
    Seq m_middle;
    const std::function<void(const Loss&)>& m_onLoss;
    bool m_areSessions;
    Seq m_firstSeq = m_engine.seq();
    /// By the record that opened the session.
    std::vector<std::uint8_t> m_sessionFirings;
    /// By firing.
    std::vector<bool> m_isRevision;
    MeanDuration m_toFirst;
    MeanDuration m_toFinal;
};

} // namespace

Seq middleOf(const Snapshot& run) {
    return run.until.seq - (run.until.seq - run.journal.firstSeq() + 1) / 2;
}

std::optional<PolicyTrial> tryPolicy(Snapshot run, Duration outOfOrderness, Duration lateness, const Progress& progress,
                                     const std::function<void(const Loss&)>& onLoss) {
    run.options.skipValues = true;
    Policy& policy = run.scenario.policy;
    policy.watermark.maxOutOfOrderness = outOfOrderness;
    policy.allowedLateness = lateness;
    if (!policy.trigger.when)
        policy.aggregates.clear(); // they decide nothing, and some are dear
    PolicyTrial trial{outOfOrderness, lateness, policy.engine.type};
    Replay replay = run.start();
    TrialMeter meter(replay.engine(), trial, middleOf(run), onLoss);
    if (!run.finish(replay, meter, progress))
        return std::nullopt;
    meter.finish();
    return trial;
}

std::optional<std::int64_t> countLosses(Snapshot run, Duration outOfOrderness, Duration lateness,
                                        const Progress& progress) {
    run.scenario.policy.watermark.maxOutOfOrderness = outOfOrderness;
    run.scenario.policy.allowedLateness = lateness;
    if (const std::optional<OutlineRun> outline = makeOutline(run, {}, progress))
        return outline->counts.lost();
    const std::optional<PolicyTrial> trial = tryPolicy(std::move(run), outOfOrderness, lateness, progress);
    return trial ? std::optional(trial->counts.lost()) : std::nullopt;
}

} // namespace tidemark
