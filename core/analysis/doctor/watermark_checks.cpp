#include "analysis/doctor/checks.h"
#include "analysis/phrases.h"
#include "model/decode_plan.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>

namespace tidemark {
namespace {

/// A silence that one of so many equal partitions would rarely reach by chance.
Duration longSilence(const RunCopy& run, std::size_t partitions) {
    const auto records = static_cast<double>(run.until.seq - run.journal.firstSeq() + 1);
    const Duration length =
        elapsed(run.journal.event(run.journal.firstSeq()).arrival, run.journal.event(run.until.seq).arrival);
    return scaled(length, static_cast<double>(partitions) / records * std::max(1.0, 2 * std::log(records / 3)));
}

/// Follows a run without the idle timeout, for the events that only the timeout lost.
class IdleVictims : public RunObserver {
public:
    explicit IdleVictims(const RunCopy& run) : m_run(run) {}

    void judged(Seq seq, const Event& event, Fate fate) override {
        if (fate == Fate::Rejected)
            return;
        const Timestamp start = m_run.journal.firstArrival().value_or(event.arrival);
        m_lastHeard.resize(std::max<std::size_t>(m_lastHeard.size(), event.partition + 1), start);
        const Duration silence = elapsed(std::exchange(m_lastHeard[event.partition], event.arrival), event.arrival);
        m_longestSoFar = std::max(m_longestSoFar, silence);
        if (isLost(fate) || !isLost(m_run.log.fate(seq)))
            return;
        longestSilence = m_longestSoFar;
        first = count++ == 0 ? seq : first;
    }

    std::int64_t count = 0;
    Seq first = 0;
    /// Of any partition, up to the last victim.
    Duration longestSilence{};

private:
    const RunCopy& m_run;
    std::vector<Timestamp> m_lastHeard;
    Duration m_longestSoFar{};
};

struct Blockage {
    Position when;
    PartitionId id;
    PartitionState partition;
    /// Where most of the others are.
    Timestamp lead;
    Duration behind;
    std::int64_t waiting;
    WindowRef oldest;
};

/// Looks at the partitions now and then, and keeps the worst moment.
class BlockageWatch : public RunObserver {
public:
    BlockageWatch(const RunCopy& run, const Engine& engine)
        : m_run(run), m_engine(engine), m_stride((run.until.seq - run.journal.firstSeq()) / 500 + 1) {}

    void judged(Seq seq, const Event& event, Fate /*fate*/) override {
        if (isEvent(event))
            m_earliest = std::min(m_earliest, event.time);
        // An idle timeout ends a passing blockage by itself.
        if (seq == m_run.until.seq || (seq % m_stride == 0 && m_run.policy().watermark.idleTimeout == kZeroDuration))
            look(seq == m_run.until.seq);
    }

    std::optional<Blockage> worst;

private:
    void look(bool isLast) {
        const WatermarkTracker& tracker = m_engine.partitions();
        const std::optional<PartitionId> slowest = tracker.slowest(m_engine.clock());
        std::vector<Timestamp> others;
        for (PartitionId id = 0; slowest && id < tracker.partitions().size(); ++id) {
            if (id != *slowest && tracker.partitions()[id].status == PartitionStatus::Active &&
                isFinite(tracker.partitions()[id].watermark))
                others.push_back(tracker.partitions()[id].watermark);
        }
        if (others.empty() || tracker.isAwaited(*slowest))
            return;
        const auto middle = others.begin() + std::ssize(others) / 2;
        std::ranges::nth_element(others, middle);
        const Timestamp start = minus(m_earliest, m_run.policy().watermark.maxOutOfOrderness);
        Blockage found{{m_engine.seq(), m_engine.clock()}, *slowest, tracker.partitions()[*slowest], *middle};
        found.behind = elapsed(std::max(tracker.watermarkOf(*slowest, m_engine.clock()), start), found.lead);
        const Duration tolerated = std::max(m_run.windowLength(), longSilence(m_run, tracker.partitions().size()));
        const bool isUnheard = isLast && found.partition.raisedBy == 0;
        if ((found.behind < tolerated && !isUnheard) || (worst && found.behind <= worst->behind))
            return;
        if (!isLast && comesLaterInFile(found))
            return;
        countWaiting(found);
        if (found.waiting > 0 && (isLast || elapsed(found.oldest.extent.end, found.lead) >= m_run.windowLength()))
            worst = found;
    }

    /// Without arrival times, a partition whose records just stand further down in the file has held nothing up.
    bool comesLaterInFile(const Blockage& blockage) {
        if (!hasMadeUpClock(m_run.scenario.inputs[blockage.partition.input]))
            return false;
        Seq& next = m_nextRecords[blockage.id];
        next = std::max(next, blockage.when.seq + 1);
        while (next <= m_run.until.seq && m_run.partitionOf(m_run.journal.event(next)) != blockage.id)
            ++next;
        return next <= m_run.until.seq && m_run.journal.event(next).time < blockage.lead;
    }

    void countWaiting(Blockage& blockage) const {
        for (const Window& window : m_engine.windows().places()) {
            if (!m_engine.isOpen(window) || window.span.end > blockage.lead)
                continue;
            if (blockage.waiting++ == 0 || window.span.end < blockage.oldest.extent.end)
                blockage.oldest = {window.key, window.span, m_engine.seq(), m_run.journal.names().keyText(window.key)};
        }
    }

    const RunCopy& m_run;
    const Engine& m_engine;
    Seq m_stride;
    Timestamp m_earliest = kPlusInfinity;
    std::map<PartitionId, Seq> m_nextRecords;
};

/// When the partition's next record came, or else the end of the run.
Timestamp endOfSilence(const RunCopy& run, const Blockage& blockage) {
    for (Seq seq = blockage.when.seq + 1; seq <= run.until.seq; ++seq) {
        if (const Event event = run.journal.event(seq); run.partitionOf(event) == blockage.id)
            return event.arrival;
    }
    return run.until.clock;
}

} // namespace

std::vector<Suspicion> checkIdleOvertook(const RunCopy& run, const Progress& progress) {
    const Duration timeout = run.policy().watermark.idleTimeout;
    if (timeout == kZeroDuration || run.counts.lost() == 0)
        return {};
    Snapshot patient = run;
    patient.scenario.policy.watermark.idleTimeout = kZeroDuration;
    Replay replay = patient.start();
    IdleVictims victims(run);
    if (!patient.finish(replay, victims, progress) || victims.count == 0)
        return {};
    Suspicion finding =
        findingAt(run, victims.first, "The idle timeout overtook the data",
                  fmt::format("After {} of silence the watermark moved on and closed windows whose events then "
                              "came. That lost {}, first #{}. The silence lasted up to {}.",
                              formatDuration(timeout), countOf(victims.count, "event"), victims.first,
                              describeDuration(victims.longestSilence)));
    finding.candidates = {
        durationFix("idle timeout", "watermark.idle_timeout", roundStep(millisecondAbove(victims.longestSilence))),
        {"Turn the idle timeout off", {{"watermark.idle_timeout", "0s"}}}};
    return {finding};
}

/// A task with a watermark of its own holds no other back.
std::vector<Suspicion> checkBlockingPartition(const RunCopy& run, const Progress& progress) {
    if (!run.usesEventTime() || !run.policy().window.isTimed() || !hasSeveralPartitions(run.scenario) ||
        !run.tasksByKey.empty())
        return {};
    Replay replay = run.start();
    BlockageWatch watch(run, replay.engine());
    if (!run.finish(replay, watch, progress) || !watch.worst)
        return {};
    const Blockage& found = *watch.worst;
    const Duration silence = elapsed(found.partition.lastHeard, found.when.clock);
    const InputSettings& input = run.scenario.inputs[found.partition.input];
    // After a backlog, the others are much further ahead than an empty partition has been watched.
    const bool isEmpty = found.partition.raisedBy == 0 && !hasMadeUpClock(input);
    const bool isSilent = (silence >= found.behind / 2 || isEmpty) && silence > kMillisecond;
    const std::string state = found.partition.raisedBy == 0 ? "it had sent nothing"
                              : isSilent                    ? "it had been silent for " + describeDuration(silence)
                                         : "its events were " + describeDuration(found.behind) + " behind";
    Suspicion finding{
        {.title = fmt::format("{} {} holds the watermark back", capitalised(run.engineTraits().partitionWord),
                              abridged(run.rules.partitionLabel(found.id, run.journal.names()), 60)),
         .text = fmt::format("At {}, {}, while the others had reached {}. It kept {} from firing.",
                             run.times.exact(found.when.clock), state, run.times.exact(found.lead),
                             countOf(found.waiting, "window")),
         .target = found.oldest,
         .time = found.oldest.extent.start,
         .moment = found.when}};
    finding.subject = run.rules.partitionLabel(found.id, run.journal.names());
    finding.size = found.waiting;
    finding.during = isSilent ? TimeSpan{found.partition.lastHeard, endOfSilence(run, found)}
                              : TimeSpan{found.when.clock, found.when.clock};
    if (finding.during->end > found.when.clock)
        finding.text += fmt::format(" The silence lasted {}.", fromTo(run, *finding.during));
    finding.delay = elapsed(minus(found.lead, found.behind), found.when.clock);
    finding.caption = fmt::format("{} {} {}", abridged(finding.subject, 30), isSilent ? "silent for" : "behind by",
                                  describeDuration(isSilent ? finding.during->length() : found.behind));
    if (input.fields.partitionField.empty() || run.engineTraits().hasBatches)
        finding.culprit = {"$input", input.name};
    else if (const std::string& value = run.journal.names().partition(found.id).value; !value.empty())
        finding.culprit = {input.fields.partitionField,
                           input.fields.usesBrokerPartitions() ? value.substr(value.rfind('/') + 1) : value};
    if (isSilent && run.engineTraits().hasWatermarkOptions) {
        const Duration usual = roundStep(longSilence(run, replay.engine().partitions().partitions().size()));
        const Duration timeout = std::min(std::max(usual, kSecond), millisecondAbove(silence / 2 - Duration(1)));
        finding.candidates = {durationFix("idle timeout", "watermark.idle_timeout", timeout)};
        if (run.engineTraits().hasClockOptions)
            finding.candidates.front().edits.emplace_back("watermark.idle_mode", "exclude");
    }
    return {finding};
}

std::vector<Suspicion> checkStalled(const RunCopy& run, const Progress& /*progress*/) {
    const WatermarkSettings& settings = run.policy().watermark;
    // Where windows are emitted as they change, an open one keeps nothing back.
    if (run.counts.openWindows == 0 || !run.policy().window.isTimed() || run.rules.emission != EmissionRule::AtEnd)
        return {};
    const std::string title =
        countOf(run.counts.openWindows, "window") + (run.counts.openWindows == 1 ? " waits" : " wait");
    const std::string standing =
        run.usesEventTime() ? "the watermark stands at " + run.times.exact(run.watermark) : "the clock has stopped";
    if (run.hasEnded)
        return {{{.title = title + " at the end of the input",
                  .text = fmt::format("The input has ended and is held, so {}, as in a stream that has gone quiet.",
                                      standing)},
                 {{"Fire them at the end", {{"on_end", "flush"}}}}}};
    const Duration silence = elapsed(run.journal.event(run.until.seq).arrival, run.until.clock);
    const Duration tolerated = std::max({std::min(run.windowLength(), kMinute), longSilence(run, 1), 2 * kSecond});
    const bool movesByItself =
        !run.usesEventTime() || (run.engineTraits().hasClockOptions && settings.idleTimeout > kZeroDuration &&
                                 settings.idleMode == IdleMode::Advance);
    if (movesByItself || silence < tolerated || isAnyInputDown(run))
        return {};
    Suspicion finding{{.title = title + " for the next event",
                       .text = fmt::format("Nothing has come since {}. Only events move the watermark, so {}.",
                                           run.times.exact(run.journal.event(run.until.seq).arrival), standing)}};
    if (run.engineTraits().hasClockOptions) {
        finding.candidates = {durationFix("idle timeout", "watermark.idle_timeout", roundStep(tolerated))};
        finding.candidates.front().edits.emplace_back("watermark.idle_mode", "advance");
    }
    return {finding};
}

} // namespace tidemark
