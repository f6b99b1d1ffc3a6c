#include "analysis/keep_with.h"

#include "model/time_text.h"

namespace tidemark {
namespace {

class FateOfLast : public RunObserver {
public:
    void judged(Seq /*seq*/, const Event& /*event*/, Fate last) override { fate = last; }

    Fate fate = Fate::Dropped;
};

} // namespace

std::vector<Fix> KeepWith::fixes() const {
    const std::string lateness = formatDuration(allowedLateness);
    std::vector<Fix> found{{"Allowed lateness " + lateness, {{"allowed_lateness", lateness}}}};
    if (maxOutOfOrderness) {
        const std::string slack = formatDuration(*maxOutOfOrderness);
        found.push_back({"Out-of-orderness " + slack, {{"watermark.max_out_of_orderness", slack}}});
    }
    return found;
}

Duration shortfallOf(const RunCopy& run, Seq seq) {
    const Timestamp closing = plus(run.firstWindowEnd(run.journal.event(seq).time), run.policy().allowedLateness);
    return std::min(elapsed(closing, run.log.watermarkBefore(seq)), Duration::max() / 2);
}

/// Lateness leaves the watermark alone, and out-of-orderness shifts all of it alike, so for fixed windows the answer is
/// arithmetic. A session that stays open for longer may take the event in, so that takes real runs.
std::optional<KeepWith> keepWith(const RunCopy& run, Seq seq, const Progress& progress) {
    if (!run.journal.contains(seq) || seq > run.until.seq || !isLost(run.log.fate(seq)))
        return std::nullopt;
    const auto least = [&](Duration& (*settingIn)(Policy&)) {
        Snapshot trial = run;
        trial.until = run.journal.after(seq);
        Duration& setting = settingIn(trial.scenario.policy);
        const Duration current = setting;
        const Duration enough = millisecondAbove(current + shortfallOf(run, seq));
        if (run.grid)
            return enough;
        return leastMilliseconds(millisecondAbove(current), enough, [&](Duration value) {
            setting = value;
            Replay replay = trial.start();
            FateOfLast last;
            return trial.finish(replay, last, progress) && !isLost(last.fate);
        });
    };
    KeepWith keep{least([](Policy& policy) -> Duration& { return policy.allowedLateness; })};
    if (run.policy().watermark.explicitField.empty())
        keep.maxOutOfOrderness = least([](Policy& policy) -> Duration& { return policy.watermark.maxOutOfOrderness; });
    return keep;
}

} // namespace tidemark
