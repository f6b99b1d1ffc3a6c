#include "analysis/doctor/checks.h"
#include "analysis/doctor/clock_filter.h"
#include "model/decode_plan.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Tells the events that are far ahead of the rest.
class Outliers {
public:
    explicit Outliers(const RunCopy& run)
        : m_run(run),
          m_least(std::clamp(run.windowLength(), kSecond, kMinute) + run.policy().watermark.maxOutOfOrderness) {
        constexpr Seq kSampleSize = 2000;
        std::vector<Duration> delays;
        const Seq stride = (run.until.seq - run.journal.firstSeq()) / kSampleSize | 1;
        for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; seq += stride) {
            if (const Event& event = run.journal.event(seq); isEvent(event))
                delays.push_back(elapsed(event.time, event.arrival));
        }
        findFalls();
        std::ranges::sort(delays);
        if (!delays.empty())
            m_usualLead = std::max(kZeroDuration, -std::max(delays[delays.size() * 2 / 3], -Duration::max() / 2));
    }

    /// `newest` is the highest time so far of the other events.
    bool isFarAhead(Seq seq, Timestamp newest) const {
        const Event& event = m_run.journal.event(seq);
        if (elapsed(newest, event.time) <= m_least)
            return false;
        if (hasMadeUpClock(m_run.scenario.inputs[event.input]))
            return isLeftBehind(seq, newest);
        return elapsed(event.arrival, event.time) > m_usualLead + m_least;
    }

private:
    void findFalls() {
        Timestamp previous = kMinusInfinity;
        const bool isNeeded = std::ranges::any_of(m_run.scenario.inputs, hasMadeUpClock);
        for (Seq seq = m_run.journal.firstSeq(); isNeeded && seq <= m_run.until.seq; ++seq) {
            const Event event = m_run.journal.event(seq);
            if (isEvent(event) && elapsed(event.time, std::exchange(previous, event.time)) > m_least)
                m_falls.push_back(seq);
        }
    }

    /// Without arrival times, the sign is that the stream goes on where it was before.
    bool isLeftBehind(Seq seq, Timestamp newest) const {
        constexpr Seq kFollowers = 9;
        constexpr Seq kLongestStretch = 10'000;
        const auto fall = std::ranges::upper_bound(m_falls, seq);
        const Seq records = m_run.until.seq - m_run.journal.firstSeq() + 1;
        if (fall == m_falls.end() || *fall - seq > std::clamp<Seq>(records / 3, 1, kLongestStretch))
            return false;
        std::vector<Timestamp> next;
        for (Seq later = *fall; later < *fall + kFollowers && later <= m_run.until.seq; ++later) {
            if (isEvent(m_run.journal.event(later)))
                next.push_back(m_run.journal.event(later).time);
        }
        if (next.empty())
            return false;
        std::ranges::sort(next);
        const Timestamp level = next[(next.size() - 1) / 2];
        const Duration jump = elapsed(level, m_run.journal.event(seq).time);
        // The upper half of them may hold more times from the same wrong clock.
        const Duration spread =
            isFinite(newest) ? std::chrono::abs(elapsed(newest, level)) : 2 * elapsed(next.front(), level);
        return jump / 10 > spread && jump / (next.size() < 3 ? 10 : 1) > m_least;
    }

    const RunCopy& m_run;
    Duration m_least;
    /// How far most events are ahead of their arrival, as with a wrong zone.
    Duration m_usualLead{};
    /// The events that are far behind the one before them, which is where a stretch of future times ends.
    std::vector<Seq> m_falls;
};

/// The watermark came as far as this event before the next publishing was over.
bool hasDraggedWatermark(const RunCopy& run, Seq seq) {
    const Event event = run.journal.event(seq);
    const std::optional<WatermarkStep> step =
        run.log.stepReaching(run.taskOf(event), run.rules.proposal(event, run.journal.cells(seq)), seq);
    return step && isFinite(step->value) && positionOf(*step) <= run.until &&
           (isByRecord(step->cause) ? step->after() == seq : run.rules.arrivalsBehind(*step).contains(event.arrival));
}

void nameTheClock(const RunCopy& run, const std::vector<Seq>& odd, const Progress& progress, Finding& finding) {
    describeEvents(run, odd, finding);
    const Event first = run.journal.event(odd.front());
    const auto hasSameKey = [&](Seq seq) {
        return run.journal.event(seq).kind == EventKind::Data && run.journal.event(seq).key == first.key;
    };
    if (const std::optional<Blame> found = blame(run, odd, progress)) {
        finding.culprit = found->culprit;
    } else if (run.scenario.groupBy.size() == 1 && run.journal.names().keyCount() > 1 &&
               std::ranges::all_of(odd, hasSameKey)) {
        // They are too few to tell by their numbers, but whose they are is a fact.
        if (const KeyPart key = run.journal.names().keyParts(first.key).front())
            finding.culprit = {run.scenario.groupBy.front(), std::string(*key)};
    }
    if (finding.delay < kZeroDuration)
        finding.caption =
            fmt::format("{}clock {} ahead", finding.culprit ? abridged(finding.culprit->value, 30) + ": " : "",
                        describeDuration(-finding.delay));
}

/// A wrong clock that only other partitions keep from the watermark. One that a guard stops is taken care of.
std::vector<Suspicion> harmlessClock(const RunCopy& run, std::vector<Seq> odd, Duration guard,
                                     const Progress& progress) {
    std::erase_if(odd, [&](Seq seq) {
        const Event event = run.journal.event(seq);
        return !isAheadOfArrival(event) || !isFinite(run.rules.proposal(event, run.journal.cells(seq)));
    });
    if (odd.empty())
        return {};
    Suspicion finding = findingAt(run, odd.front(), "", "");
    nameTheClock(run, odd, progress, finding);
    finding.title =
        finding.culprit ? fmt::format("The clock of {} ran ahead", finding.culprit->text()) : "A clock ran ahead";
    finding.text =
        fmt::format("{} dated {} ahead, {}. That has not dragged the watermark along so far, but it would as "
                    "soon as no other partition held the watermark back.",
                    countOf(finding.size, "event") + (finding.size == 1 ? " is" : " are"),
                    describeDuration(-finding.delay), fromTo(run, finding.during.value()));
    finding.isHarmless = true;
    finding.candidates = run.engineTraits().hasClockOptions
                             ? std::vector{durationFix("future guard", "watermark.max_future_skew", guard)}
                             : filtersForFutureTimes(run, odd, guard, progress);
    return {finding};
}

struct FutureEvents {
    std::vector<Seq> odd;
    /// The first of them that dragged the watermark along, or 0.
    Seq culprit = 0;
    Timestamp newestBeforeCulprit = kMinusInfinity;
    Duration usualLead{};
    Duration leastLead = Duration::max();
};

FutureEvents findFutureEvents(const RunCopy& run, const Progress& progress) {
    const Outliers outliers(run);
    Timestamp newest = kMinusInfinity;
    FutureEvents found;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq && (seq % 65'536 != 0 || progress(0)); ++seq) {
        const Event& event = run.journal.event(seq);
        if (!isEvent(event) || event.time <= newest || run.partitionOf(event) == kNoPartition)
            continue;
        const Duration lead =
            elapsed(hasMadeUpClock(run.scenario.inputs[event.input]) ? newest : event.arrival, event.time);
        // The stream may end before it comes back from a wrong clock that has already shown itself.
        const bool isSameClock = !found.odd.empty() && isFinite(newest) &&
                                 hasMadeUpClock(run.scenario.inputs[event.input]) &&
                                 std::chrono::abs(elapsed(run.journal.event(found.odd.back()).time, event.time)) <
                                     elapsed(newest, event.time) / 10;
        if (!isSameClock && !outliers.isFarAhead(seq, newest)) {
            found.usualLead = std::max(found.usualLead, isFinite(newest) ? lead : kZeroDuration);
            newest = event.time;
            continue;
        }
        found.odd.push_back(seq);
        found.leastLead = std::min(found.leastLead, lead);
        if (found.culprit == 0 && hasDraggedWatermark(run, seq)) {
            found.culprit = seq;
            found.newestBeforeCulprit = newest;
        }
    }
    return found;
}

/// How far the events of the other keys are ahead of their arrival. A wrong clock's slow events are less far ahead than
/// its quick ones, and would pass for sound.
std::optional<Duration> leadOfOtherKeys(const RunCopy& run, const std::vector<Seq>& odd) {
    std::vector<bool> isOddKey(static_cast<std::size_t>(run.journal.names().keyCount()));
    for (const Seq seq : odd) {
        if (const Event event = run.journal.event(seq); event.kind == EventKind::Data)
            isOddKey[event.key] = true;
    }
    std::optional<Duration> lead;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        if (const Event event = run.journal.event(seq); event.kind == EventKind::Data && !isOddKey[event.key])
            lead = std::max(lead.value_or(kZeroDuration), elapsed(event.arrival, event.time));
    }
    return lead;
}

/// These include the ones that only seemed sound beside a watermark which was already too far on.
std::vector<Seq> eventsAheadBy(const RunCopy& run, Duration guard) {
    std::vector<Seq> ahead;
    run.journal.forEachBlock(run.until.seq, [&](const EventBlock& block, Seq first, Seq last) {
        for (Seq seq = first; block.ahead > 0 && seq <= last; ++seq) {
            const Event event = run.journal.event(seq);
            if (isEvent(event) && elapsed(event.arrival, event.time) > guard && run.partitionOf(event) != kNoPartition)
                ahead.push_back(seq);
        }
    });
    return ahead;
}

/// Wide enough for the sound events. A made-up clock that the guard once stops would never catch up.
Duration guardFor(const RunCopy& run, const FutureEvents& found) {
    const bool hasArrivals = std::ranges::none_of(run.scenario.inputs, hasMadeUpClock);
    const Duration usual = std::min(
        found.usualLead, (hasArrivals ? leadOfOtherKeys(run, found.odd) : std::nullopt).value_or(found.usualLead));
    const Duration middle = usual + (found.leastLead - usual) / 2;
    for (const Duration round : {roundStep(std::max(scaled(usual, 2), kSecond)), roundDurationBelow(middle)}) {
        if (usual <= round && round < found.leastLead)
            return round;
    }
    return millisecondAbove(middle - Duration(1));
}

} // namespace

std::vector<Suspicion> checkFutureTimestamp(const RunCopy& run, const Progress& progress) {
    const WatermarkSettings& settings = run.policy().watermark;
    if (!run.usesEventTime() || !run.policy().window.isTimed() || !settings.explicitField.empty())
        return {};
    FutureEvents found = findFutureEvents(run, progress);
    const std::vector<Seq>& odd = found.odd;
    const Seq culprit = found.culprit;
    const Timestamp newestBeforeCulprit = found.newestBeforeCulprit;
    if (odd.empty())
        return {};
    const Duration guard = guardFor(run, found);
    if (std::ranges::none_of(run.scenario.inputs, hasMadeUpClock) && guard < found.leastLead)
        found.odd = eventsAheadBy(run, guard);
    if (culprit == 0)
        return harmlessClock(run, odd, guard, progress);

    const Event& event = run.journal.event(culprit);
    Seq sound = culprit;
    while (sound < run.until.seq && (std::ranges::binary_search(odd, sound) || !isEvent(run.journal.event(sound))))
        ++sound;
    const Timestamp rest = isFinite(newestBeforeCulprit) ? newestBeforeCulprit : run.journal.event(sound).time;
    const bool isFar = elapsed(rest, event.time) >= kDay / 2;
    const auto shown = [&](Timestamp time) { return isFar ? formatIso(time) : run.times.exact(time); };
    Suspicion finding = findingAt(
        run, culprit, "A timestamp from the future dragged the watermark",
        fmt::format("Event #{} is dated {}, {} ahead of the rest, which were at {}.{} The watermark followed it and "
                    "cannot go back, so windows closed early.",
                    culprit, shown(event.time), describeDuration(elapsed(rest, event.time)), shown(rest),
                    odd.size() > 1 ? fmt::format(" In all, {} are far ahead, {}.", countOf(std::ssize(odd), "event"),
                                                 fromTo(run, {run.journal.event(odd.front()).arrival,
                                                              run.journal.event(odd.back()).arrival}))
                                   : ""));
    finding.time = rest;
    nameTheClock(run, odd, progress, finding);
    if (finding.culprit)
        finding.title = fmt::format("The clock of {} ran ahead, and dragged the watermark", finding.culprit->text());

    const bool canGuard =
        guard < found.leastLead && (isFinite(newestBeforeCulprit) || !hasMadeUpClock(run.scenario.inputs[event.input]));
    finding.candidates = filtersForFutureTimes(run, odd, guard, progress);
    if (run.engineTraits().hasClockOptions && canGuard)
        finding.candidates.insert(finding.candidates.begin(),
                                  durationFix("future guard", "watermark.max_future_skew", guard));
    if (hasMadeUpClock(run.scenario.inputs[event.input]) && !isFinite(newestBeforeCulprit))
        finding.advice = "A job should leave out events that are dated after their arrival. To try that here, set the "
                         "arrival field.";
    return {finding};
}

} // namespace tidemark
