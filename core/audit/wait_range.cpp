#include "audit/wait_range.h"

#include "audit/likely_waits.h"
#include "formats/scenario/scenario_parser.h"
#include "model/parallel.h"
#include "model/round_durations.h"
#include "model/text.h"

namespace tidemark {
namespace {

/// The waits on either side of each change in what is lost, and a few round ones beyond the last change.
std::vector<Duration> stopsAround(Duration value, const RunCopy& hasty, Duration inputLength) {
    std::vector<Duration> stops{value};
    for (const Duration point : turningPoints(hasty))
        stops.insert(stops.end(), {std::max(point - kMillisecond, kZeroDuration), point});
    const Duration lastChange = std::ranges::max(stops);
    for (const Duration round : {kSecond, 10 * kSecond, kMinute, 10 * kMinute, kHour, kDay}) {
        if (round > lastChange && round <= inputLength)
            stops.push_back(round);
    }
    std::ranges::sort(stops);
    stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
    return stops;
}

/// The furthest stop that was seen to fit, going from `from` in the direction of `sign`.
Duration furthestFitting(const std::vector<Duration>& stops, Duration from, std::ptrdiff_t sign,
                         const std::function<bool(Duration)>& fits) {
    std::ptrdiff_t end = std::ranges::find(stops, from) - stops.begin();
    bool isGrowing = true;
    for (std::ptrdiff_t stride = 1; stride > 0; stride = isGrowing ? 2 * stride : stride / 2) {
        const std::ptrdiff_t next = end + sign * stride;
        const bool holds = next >= 0 && next < std::ssize(stops) && fits(stops.begin()[next]);
        end = holds ? next : end;
        isGrowing = isGrowing && holds;
    }
    return stops.begin()[end];
}

} // namespace

Hypothesis withRange(Trials& trials, const Candidate& candidate) {
    const auto isWait = [](const Guess& guess) { return guess.path == kWaitPath || guess.path == kLatenessPath; };
    const auto varied = std::ranges::find_if(candidate.guesses.rbegin(), candidate.guesses.rend(), isWait);
    const bool variesWait = varied != candidate.guesses.rend();
    const std::string path = variesWait ? varied->path : kWaitPath;
    const Policy policy = trials.scenarioWith(candidate.guesses).policy;
    const std::string words(wordsForWait(policy, path));
    const auto at = [&](Duration wait) { return with(candidate.guesses, durationGuess(path, words, wait)); };
    Hypothesis hypothesis{fixOf(candidate.guesses), candidate.agreement};
    const bool hasWait = policy.time == TimeDomain::Event && policy.watermark.explicitField.empty();
    const std::optional<RunCopy> hasty =
        hasWait && (variesWait || candidate.agreement.isWhole()) ? trials.runWith(at(kZeroDuration)) : std::nullopt;
    if (!hasty)
        return hypothesis;

    const Duration value = path == kWaitPath ? policy.watermark.maxOutOfOrderness : policy.allowedLateness;
    const std::vector<Duration> stops = stopsAround(value, *hasty, trials.input().length());
    const auto fits = [&](Duration wait) {
        return trials.goesOn() && trials.tryOut(at(wait)).share() >= candidate.agreement.share();
    };
    std::array<Duration, 2> ends{};
    forEachInParallel(ends.size(),
                      [&](std::size_t side) { ends[side] = furthestFitting(stops, value, side == 0 ? -1 : 1, fits); });
    const auto [least, most] = ends;
    if (candidate.agreement.isWhole())
        hypothesis.range = {path, words, least, most};
    for (const Duration round : {roundDurationAbove(least), withTwoDigitsAbove(least)}) {
        // Beyond the last stop nothing more is kept, so a round value there may fit too.
        if (!variesWait || least == kZeroDuration || (round > most && most < stops.back()))
            continue;
        if (const Agreement agreement = trials.tryOut(at(round)); agreement.share() >= candidate.agreement.share()) {
            if (hypothesis.range)
                hypothesis.range->most = std::max(hypothesis.range->most, round);
            return {fixOf(at(round)), agreement, hypothesis.range};
        }
    }
    return hypothesis;
}

std::optional<Hypothesis> withLateResults(Trials& trials, const Guesses& guesses, const Hypothesis& whole) {
    const Scenario& own = trials.run().scenario;
    const Policy policy = withEdits(own, whole.fix.edits).value_or(own).policy;
    const std::int64_t wanted = trials.lineup().replacedRows();
    if (wanted == 0 || !whole.agreement.isWhole() || !traitsOf(policy.engine.type).hasTriggers)
        return std::nullopt;
    const Duration sum = policy.watermark.maxOutOfOrderness + policy.allowedLateness;
    const auto at = [&](Duration wait) {
        return with(with(guesses, durationGuess(kWaitPath, wordsForWait(policy, kWaitPath), wait)),
                    durationGuess(kLatenessPath, wordsForWait(policy, kLatenessPath), sum - wait));
    };
    const auto replacedAt = [&](Duration wait) {
        const std::optional<RunCopy> trial = trials.runWith(at(wait));
        return trial ? replacedResults(*trial) : -1;
    };
    if (replacedAt(policy.watermark.maxOutOfOrderness) == wanted)
        return std::nullopt;
    const Duration least =
        leastMilliseconds(kZeroDuration, sum, [&](Duration wait) { return replacedAt(wait) <= wanted; });
    for (const Duration wait : {std::chrono::ceil<std::chrono::seconds>(least) + kZeroDuration, least}) {
        if (wait > sum || replacedAt(wait) != wanted)
            continue;
        if (Hypothesis split{fixOf(at(wait)), trials.tryOut(at(wait))}; split.agreement.isWhole()) {
            split.fix.label += ", which also gives the job's " + countOf(wanted, "late result");
            return split;
        }
    }
    return std::nullopt;
}

} // namespace tidemark
