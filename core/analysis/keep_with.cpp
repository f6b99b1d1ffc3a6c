#include "analysis/keep_with.h"

#include "model/round_durations.h"
#include "model/text.h"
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
    std::vector<Fix> found;
    const auto add = [&](std::string_view words, const char* path, Duration least) {
        const Duration round = withMargin(least);
        found.push_back(
            {fmt::format("{} {} (the least is {})", capitalised(words), spellDuration(round), spellDuration(least)),
             {{path, formatDuration(round)}}});
    };
    if (allowedLateness)
        add("allowed lateness", "allowed_lateness", *allowedLateness);
    if (maxOutOfOrderness)
        add(waitWord, "watermark.max_out_of_orderness", *maxOutOfOrderness);
    return found;
}

/// Lateness leaves the watermark alone, and out-of-orderness shifts all of it alike, so for fixed windows the answer is
/// arithmetic. A session that stays open for longer may take the event in, so that takes real runs.
std::optional<KeepWith> keepWith(const RunCopy& run, Seq seq, const Progress& progress) {
    if (!run.journal.contains(seq) || seq > run.until.seq || !isLost(run.log.fate(seq)) ||
        !run.log.whyLost(seq).dependsOnWatermark())
        return std::nullopt;
    const auto least = [&](Duration& (*settingIn)(Policy&)) {
        Snapshot trial = run;
        trial.until = run.journal.after(seq);
        trial.options.onlyKey = run.journal.event(seq).key;
        Duration& setting = settingIn(trial.scenario.policy);
        const Duration current = setting;
        const Duration enough = millisecondAbove(current + run.log.whyLost(seq).shortfall());
        if (run.grid)
            return enough;
        return leastMilliseconds(millisecondAbove(current), enough, [&](Duration value) {
            setting = value;
            Replay replay = trial.start();
            FateOfLast last;
            return trial.finish(replay, last, progress) && !isLost(last.fate);
        });
    };
    KeepWith keep{.waitWord = run.engineTraits().waitWord};
    if (run.engineTraits().hasTriggers)
        keep.allowedLateness = least([](Policy& policy) -> Duration& { return policy.allowedLateness; });
    if (run.policy().watermark.explicitField.empty())
        keep.maxOutOfOrderness = least([](Policy& policy) -> Duration& { return policy.watermark.maxOutOfOrderness; });
    return keep.allowedLateness || keep.maxOutOfOrderness ? std::optional(keep) : std::nullopt;
}

} // namespace tidemark
