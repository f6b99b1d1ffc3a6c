#include "runtime/extract/record_choice.h"

#include <map>

namespace tidemark {
namespace {

/// The range grows to whole windows.
void findFirings(const RunCopy& run, ExtractSubject& subject) {
    const TimeSpan asked = subject.range;
    if (run.grid && !run.grid->windowsAt(asked.start).empty())
        subject.range.start = run.grid->window(run.grid->windowsAt(asked.start).first).start;
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
        const FiringFacts& firing = run.log.firings()[id];
        if (subject.key.value_or(firing.key) != firing.key || !extentOf(firing).overlaps(asked) ||
            firing.cause == Cause::Manual)
            continue;
        subject.firings.push_back(id);
        subject.range = {std::min(subject.range.start, extentOf(firing).start),
                         std::max(subject.range.end, extentOf(firing).end)};
    }
}

/// How many records had been taken whenever something happened to the subject.
std::set<Seq> momentsOf(const RunCopy& run, const ExtractSubject& subject) {
    std::set<Seq> moments;
    for (const Seq seq : subject.events) {
        if (run.usesEventTime() && (run.log.fate(seq) != Fate::OnTime || subject.events.size() == 1))
            moments.insert(seq - 1);
        if (!isLost(run.log.fate(seq)))
            continue;
        const LossReason& reason = run.log.whyLost(seq);
        if (const auto closing = run.log.stepReaching(reason.task, reason.firstThreshold, seq))
            moments.insert(closing->after());
    }
    for (const FiringId id : subject.firings)
        moments.insert(run.log.firings()[id].after);
    return moments;
}

/// Only a later record runs the clock to a timer.
std::set<Seq> timerRunners(const RunCopy& run, const ExtractSubject& subject) {
    std::set<Seq> runners;
    for (const FiringId id : subject.firings) {
        const FiringFacts& firing = run.log.firings()[id];
        if (firing.after < run.until.seq && run.journal.after(firing.after).clock < firing.at)
            runners.insert(firing.after + 1);
    }
    return runners;
}

/// The records that have brought a partition to where it is.
struct Heard {
    Timestamp watermark = kMinusInfinity;
    Seq raisedBy = 0;
    Seq last = 0;
    /// What `raisedBy` was at the end of each of the last two batches.
    std::array<Seq, 2> raisedEarlier{};

    void hear(Seq seq, Timestamp proposed) {
        raisedBy = proposed > watermark ? seq : raisedBy;
        watermark = std::max(watermark, proposed);
        last = seq;
    }
    void keepForBatches() { raisedEarlier = {raisedBy, raisedEarlier.front()}; }
    void addTo(std::set<Seq>& chosen, bool mayGoIdle) const {
        chosen.insert({raisedBy, raisedEarlier.front(), raisedEarlier.back(), mayGoIdle ? last : 0});
    }
};

} // namespace

Expected<ExtractSubject> subjectOf(const RunCopy& run, const Selection& selection) {
    constexpr std::size_t kMostCompanions = 200;
    ExtractSubject subject;
    const auto* event = std::get_if<EventRef>(&selection);
    if (event != nullptr) {
        if (!run.journal.contains(event->seq) || event->seq > run.until.seq)
            return failure("there is no record #{}", event->seq);
        const Event& chosen = run.journal.event(event->seq);
        if (chosen.kind != EventKind::Data)
            return ExtractSubject{.events = {event->seq}};
        subject = {.range = {chosen.time, plus(chosen.time, Duration(1))}, .key = chosen.key};
    } else if (const auto* window = std::get_if<WindowRef>(&selection)) {
        subject = {.range = window->extent, .key = window->key == kAllKeys ? std::nullopt : std::optional(window->key)};
    } else if (const auto* range = std::get_if<TimeSpan>(&selection)) {
        subject.range = *range;
    } else {
        return failure("select an event, a window or a range to extract");
    }
    findFirings(run, subject);
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        const Event& each = run.journal.event(seq);
        if (each.kind == EventKind::Data && subject.key.value_or(each.key) == each.key &&
            subject.range.contains(each.time))
            subject.events.insert(seq);
    }
    // An event's own fate matters more than the result of a crowded window.
    if (event != nullptr && subject.events.size() > kMostCompanions && run.grid)
        return ExtractSubject{.events = {event->seq}};
    if (subject.events.empty())
        return failure("the selection has no events");
    return subject;
}

std::set<Seq> chooseRecords(const RunCopy& run, const ExtractSubject& subject, std::optional<Seq> lookBack) {
    const std::set<Seq> moments = momentsOf(run, subject);
    std::set<Seq> chosen = subject.events;
    chosen.merge(timerRunners(run, subject));
    const Seq last = std::max(*chosen.rbegin(), moments.empty() ? 0 : *moments.rbegin());

    std::map<PartitionId, Heard> partitions;
    std::optional<Timestamp> batch;
    bool hasKey = false;
    const WatermarkSettings& settings = run.policy().watermark;
    const bool hasOrigin =
        settings.interval > kZeroDuration || (run.grid && run.policy().window.align == Alignment::FirstEvent);
    for (Seq seq = run.journal.firstSeq(); seq <= last; ++seq) {
        const Event event = run.journal.event(seq);
        // A task is known by where its keys first came, and a batch by the records before it.
        if (event.kind == EventKind::Data && subject.key == event.key && !run.tasksByKey.empty() &&
            !std::exchange(hasKey, true))
            chosen.insert(seq);
        if (const std::optional<Timestamp> own = run.rules.batchTaking(event.arrival); std::exchange(batch, own) != own)
            std::ranges::for_each(partitions, [](auto& each) { each.second.keepForBatches(); });
        if (event.kind != EventKind::Rejected) {
            Heard& heard = partitions[run.partitionOf(event)];
            if (heard.last == 0 && (hasOrigin || !run.scenario.inputs[event.input].fields.partitionField.empty()))
                chosen.insert(seq);
            heard.hear(seq, run.rules.proposal(event, run.journal.cells(seq)));
        }
        if (lookBack && seq >= *subject.events.begin() - *lookBack)
            chosen.insert(seq);
        if (!moments.contains(seq))
            continue;
        for (const auto& [id, heard] : partitions)
            heard.addTo(chosen, settings.idleTimeout > kZeroDuration);
    }
    chosen.erase(0);
    return chosen;
}

} // namespace tidemark
