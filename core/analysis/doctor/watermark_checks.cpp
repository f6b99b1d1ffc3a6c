#include "analysis/doctor/checks.h"
#include "analysis/phrases.h"
#include "model/decode_plan.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Follows a run without the idle timeout, for the events that only the timeout lost.
class IdleVictims : public RunObserver {
public:
    IdleVictims(const RunCopy& run, const Engine& engine) : m_run(run), m_engine(engine) {}

    void judged(Seq seq, const Event& event, Fate fate) override {
        if (m_run.partitionOf(event) == kNoPartition)
            return;
        const Timestamp start = m_run.journal.firstArrival().value_or(event.arrival);
        m_lastHeard.resize(std::max<std::size_t>(m_lastHeard.size(), event.partition + 1), start);
        const Duration silence = elapsed(std::exchange(m_lastHeard[event.partition], event.arrival), event.arrival);
        m_longestSoFar = std::max(m_longestSoFar, silence);
        if (isLost(fate) || !isLost(m_run.log.fate(seq)))
            return;
        // Otherwise it is late by its own partition's watermark, and only another's silence could save it.
        overtaken +=
            m_engine.partitions().partitions()[event.partition].watermark < m_run.log.whyLost(seq).firstThreshold ? 1
                                                                                                                  : 0;
        longestSilence = m_longestSoFar;
        first = count++ == 0 ? seq : first;
    }

    std::int64_t count = 0;
    /// Those of them whose own partition was left behind as idle.
    std::int64_t overtaken = 0;
    Seq first = 0;
    /// Of any partition, up to the last victim.
    Duration longestSilence{};

private:
    const RunCopy& m_run;
    const Engine& m_engine;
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
        if (others.empty() || tracker.isAwaited(*slowest) || !tracker.subtasks().emptyOnes().empty())
            return;
        const auto middle = others.begin() + std::ssize(others) / 2;
        std::ranges::nth_element(others, middle);
        const Timestamp start = minus(m_earliest, m_run.policy().watermark.maxOutOfOrderness);
        // A partition is not slow just because the clock of another is ahead.
        const bool isAhead = tracker.watermarkOf(*slowest, m_engine.clock()) > m_engine.clock();
        Blockage found{{m_engine.seq(), m_engine.clock()},
                       *slowest,
                       tracker.partitions()[*slowest],
                       isAhead ? *middle : std::min(*middle, m_engine.clock())};
        found.behind = elapsed(std::max(tracker.watermarkOf(*slowest, m_engine.clock()), start), found.lead);
        const Duration tolerated = std::max(m_run.windowLength(), longSilence(m_run, tracker.partitions().size()));
        const bool isUnheard = isLast && found.partition.raisedBy == 0;
        // One that lasts to the end keeps results back for good.
        if ((found.behind < tolerated && !isUnheard) || (worst && found.behind <= worst->behind && !isLast))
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
    IdleVictims victims(run, replay.engine());
    if (!patient.finish(replay, victims, progress) || victims.count == 0)
        return {};
    // It is no merit of a run without the timeout if it keeps stragglers by never firing.
    if (victims.overtaken == 0 && replay.engine().counts().openWindows > run.counts.openWindows)
        return {};
    Suspicion finding =
        findingAt(run, victims.first, "The idle timeout overtook the data",
                  fmt::format("After {} of silence the watermark moved on and closed windows whose events then "
                              "came. That lost {}, first #{}. The silence lasted up to {}.",
                              formatDuration(timeout), countOf(victims.count, "event"), victims.first,
                              describeDuration(victims.longestSilence)));
    finding.size = victims.count;
    if (victims.overtaken == 0) {
        finding.text += " Their own partitions were not idle, so what they need is a longer wait.";
        return {finding};
    }
    finding.candidates = {
        durationFix("idle timeout", "watermark.idle_timeout", withMargin(millisecondAbove(victims.longestSilence))),
        {"Turn the idle timeout off", {{"watermark.idle_timeout", "0s"}}}};
    return {finding};
}

bool overtakesData(const RunCopy& run, const Progress& progress) {
    const std::vector<Suspicion> found = checkIdleOvertook(run, progress);
    return !found.empty() && !found.front().candidates.empty();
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
    const Subtasks& subtasks = replay.engine().partitions().subtasks();
    const std::string reader =
        subtasks.perInput() > 1 ? fmt::format(" of subtask {}", subtasks.numberOf(found.partition.seat.subtask)) : "";
    Suspicion finding{
        {.title = fmt::format("{} {} holds the watermark back", capitalised(run.engineTraits().partitionWord),
                              abridged(run.rules.partitionLabel(found.id, run.journal.names()), 60) + reader),
         .text = fmt::format("At {}, {}, while the others had reached {}. It kept {} from firing.",
                             run.times.exact(found.when.clock), state, run.times.exact(found.lead),
                             countOf(found.waiting, "window")),
         .target = found.oldest,
         .time = found.oldest.extent.start,
         .moment = found.when}};
    finding.subject = run.rules.partitionLabel(found.id, run.journal.names());
    finding.size = found.waiting;
    finding.holdsBack =
        found.when.seq == run.until.seq && run.counts.openWindows > 0 && run.watermark < found.oldest.extent.end;
    finding.isHarmless = true;
    finding.during = isSilent ? TimeSpan{found.partition.lastHeard, endOfSilence(run, found)}
                              : TimeSpan{found.when.clock, found.when.clock};
    if (finding.during->end > found.when.clock && finding.during->end < run.until.clock)
        finding.text += fmt::format(" The silence lasted {}.", fromTo(run, *finding.during));
    finding.delay = elapsed(minus(found.lead, found.behind), found.when.clock);
    finding.caption = fmt::format("{} {} {}", abridged(finding.subject, 30), isSilent ? "silent for" : "behind by",
                                  describeDuration(isSilent ? finding.during->length() : found.behind));
    if (input.fields.partitionField.empty() || run.engineTraits().hasBatches)
        finding.culprit = {"$input", input.name};
    else if (const std::string& value = run.journal.names().partition(found.id).value; !value.empty())
        finding.culprit = {input.fields.partitionField,
                           input.fields.usesBrokerPartitions() ? value.substr(value.rfind('/') + 1) : value};
    if (isSilent && run.engineTraits().hasWatermarkOptions)
        finding.candidates = idleTimeouts(run, replay.engine().partitions().partitions().size(), silence);
    else if (finding.holdsBack)
        finding.advice =
            "Only its own events move its watermark, so its senders have to catch up, or send a heartbeat.";
    return {finding};
}

} // namespace tidemark
