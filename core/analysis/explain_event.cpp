#include "analysis/event_windows.h"
#include "analysis/explanation.h"
#include "analysis/field_scan.h"
#include "analysis/phrases.h"
#include "model/decode_plan.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kLongestRecord = 4000;

/// Puts one event's fate into words.
class EventStory {
public:
    EventStory(const RunView& view, Seq seq)
        : m_view(view), m_seq(seq), m_event(view.journal.event(seq)), m_windows(windowsOfEvent(view, seq)),
          m_watermark(view.watermarkBefore(seq)) {}

    std::string tell(Fate fate) const {
        switch (fate) {
        case Fate::OnTime:
            return onTime();
        case Fate::Late:
            return late();
        case Fate::Partial:
        case Fate::Dropped:
            return lost();
        case Fate::Unassigned:
            return unassigned();
        case Fate::Filtered:
            return filtered();
        case Fate::Control:
            if (m_view.journal.event(m_seq).kind == EventKind::Tombstone)
                return "It is a tombstone: a record without a value, which deletes its key. It is in no window.";
            return "It carries a watermark and no event time, so it is in no window.";
        case Fate::Rejected:
            break;
        }
        return fmt::format("It could not be read: {}. It is in no window, and moves no watermark.",
                           m_view.journal.reason(m_seq));
    }

private:
    std::string belonging() const {
        const std::string key = ofKey(m_view, m_event.key);
        if (m_windows.size() > 1)
            return fmt::format("It belongs to {}{}, from {} to {}.", countOf(std::ssize(m_windows), "window"), key,
                               m_view.times.span(m_windows.front()), m_view.times.span(m_windows.back()));
        return fmt::format("It belongs to {} {}{}.", m_view.windowTraits().noun, m_view.times.span(m_windows.front()),
                           key);
    }

    std::string onTime() const {
        if (m_windows.empty())
            return fmt::format("It was added to the {}{}. Such windows ignore the watermark, so nothing is late.",
                               m_view.windowTraits().noun, ofKey(m_view, m_event.key));
        if (!m_view.usesEventTime())
            return belonging() + " In processing time an event's time is its arrival, so nothing is late.";
        const char* wasOpen = m_windows.size() > 1 ? "all of them were still open" : "the window was still open";
        const std::optional<WatermarkStep> ending =
            m_view.policy().engine.restarts.empty()
                ? std::nullopt
                : m_view.log().stepReaching(m_view.taskOfRecord(m_seq), m_windows.front().end, 0);
        if (ending && ending->after() < m_seq)
            return fmt::format("{} That had closed at {}, but a restart made its task forget the stream time. So the "
                               "event counts, in a window that starts from nothing and whose result replaces the "
                               "earlier one.",
                               belonging(), m_view.times.exact(ending->at));
        if (m_event.time < m_watermark)
            return fmt::format("{} It came {} behind the watermark, but {}, so it counts.", belonging(),
                               describeDuration(elapsed(m_event.time, m_watermark)), wasOpen);
        return fmt::format("{} When it came, {}, so it counts.", belonging(), wasOpen);
    }

    std::string late() const {
        const bool firesNow = m_view.policy().trigger.late == LateFiring::Each;
        return fmt::format("{} The watermark was already at {}, past {} end, but within the {} of allowed lateness. "
                           "So the event was added, and {}.",
                           belonging(), m_view.times.exact(m_watermark),
                           m_windows.size() > 1 ? "the first one's" : "its", formatDuration(m_view.rules().lateness()),
                           firesNow ? "a late result went out" : "a late result goes out as the window closes");
    }

    std::string filtered() const {
        const bool isHeard = m_view.engine.partitionOf(m_event) != kNoPartition;
        return fmt::format("The filter ({}) removed it, so it is in no window.{}", m_view.scenario().filter->text(),
                           !m_view.usesEventTime() ? ""
                           : isHeard               ? " It still moves the watermark."
                                                   : " It moves no watermark either.");
    }

    std::string lost() const {
        const LossReason& reason = m_view.log().whyLost(m_seq);
        const std::string_view engine = m_view.engineTraits().label;
        switch (reason.refusal) {
        case Refusal::NullKey:
            return fmt::format(
                "Its key is null, and {} drops such a record before it reaches a window. It moves no stream time.",
                engine);
        case Refusal::BetweenWindows:
            return fmt::format("{} The watermark was already at {}, and {} counts such an event as late data.",
                               unassigned(), m_view.times.exact(reason.watermark), engine);
        case Refusal::WindowClosed:
            break;
        }
        return refusal(reason) + batch();
    }

    std::string refusal(const LossReason& reason) const {
        const Timestamp closedAt =
            m_view.whenWatermarkReached(reason.task, reason.lastThreshold, m_seq).value_or(m_view.position).clock;
        std::string text = belonging() + " That window closed";
        if (m_view.windowTraits().merges)
            text = fmt::format("{}. Its own, {}, would have closed",
                               m_view.rules().judgesSessionsUnmerged
                                   ? "It is judged before it can join a session" + ofKey(m_view, m_event.key)
                                   : "It touches no unclosed session" + ofKey(m_view, m_event.key),
                               m_view.times.span(m_windows.front()));
        else if (m_windows.size() > 1 && reason.refusals == 1)
            text = belonging() + " The first of them had closed";
        else if (m_windows.size() > 1)
            text = fmt::format("{} {} of them had closed, the last", belonging(),
                               reason.refusals == m_windows.size() ? "All" : formatCount(reason.refusals));
        const Duration lateness = m_view.rules().lateness();
        const Duration after = elapsed(closedAt, m_event.arrival);
        const bool knowsDelay = after > kZeroDuration && !hasMadeUpClock(m_view.scenario().inputs[m_event.input]);
        return fmt::format(
            "{} at {}, when {} (the window's end{}). This event came {}after that.", text, m_view.times.exact(closedAt),
            describeCrossing(m_view, m_event.key, reason.lastThreshold,
                             m_view.rules().closingOf(m_windows[reason.refusals - 1]), m_seq),
            lateness == kZeroDuration ? "" : fmt::format(" plus {} of lateness", formatDuration(lateness)),
            knowsDelay ? describeDuration(after) + " " : "");
    }

    std::string batch() const {
        const std::optional<Timestamp> instant = m_view.rules().batchTaking(m_event.arrival);
        return !instant ? ""
                        : fmt::format(
                              " It is in the batch at {}, which refuses by the watermark of the batch before it, {}.",
                              m_view.times.exact(*instant), m_view.times.exact(m_watermark));
    }

    std::string unassigned() const {
        const WindowSettings& window = m_view.policy().window;
        const std::optional<Timestamp> origin = m_view.engine.firstEvent();
        if (window.align == Alignment::FirstEvent && origin && m_event.time < *origin)
            return fmt::format("It is in no window: they are aligned to the first event, at {}, and it is older.",
                               m_view.times.exact(*origin));
        return fmt::format("It is in no window: they last {} and start every {}, and it falls between two of them.",
                           formatDuration(window.size), formatDuration(window.slide));
    }

    const RunView& m_view;
    Seq m_seq;
    Event m_event;
    std::vector<TimeSpan> m_windows;
    Timestamp m_watermark;
};

std::vector<Fact> factsOf(const RunView& view, Seq seq) {
    const Event& event = view.journal.event(seq);
    const InputSettings& input = view.scenario().inputs[event.input];
    const bool hasEventTime = view.usesEventTime() && isEvent(event);
    std::vector<Fact> facts;
    if (hasEventTime)
        facts.push_back({"Event time", view.times.exact(event.time)});
    facts.push_back({hasMadeUpClock(input) ? "Arrival (made up)" : "Arrival", view.times.exact(event.arrival)});
    if (hasEventTime) {
        facts.push_back({hasMadeUpClock(input) ? "Behind the newest" : "Delay",
                         describeDuration(elapsed(event.time, event.arrival))});
        if (const TaskId task = view.taskOfRecord(seq); task != kNoTask) {
            facts.push_back({"Watermark then", view.times.exact(view.watermarkBefore(seq))});
            if (view.engine.hasTasks())
                facts.push_back({"Task", abridged(view.partitionLabel(task), 60)});
        }
        if (const std::optional<Timestamp> batch = view.rules().batchTaking(event.arrival))
            facts.push_back({"Batch", view.times.exact(*batch)});
    }
    const RawRecord record = view.journal.raw(seq);
    const bool namesPartition = event.kind != EventKind::Rejected && !record.envelope.offset;
    facts.push_back(
        {"From",
         fmt::format("{}, {}", namesPartition ? view.journal.names().partition(event.partition).label : input.name,
                     describePlace(record))});
    return facts;
}

} // namespace

Explanation explainEvent(const RunView& view, Seq seq) {
    Explanation explanation{.title = fmt::format("Event #{}", seq)};
    if (!view.hasRecord(seq)) {
        explanation.text =
            seq > view.position.seq ? "It has not arrived yet." : "It is older than the retained history.";
        return explanation;
    }
    const Fate fate = view.log().fate(seq);
    if (!isEvent(view.journal.event(seq)))
        explanation.title = fmt::format("Record #{}", seq);
    explanation.badge = labelOf(fate);
    explanation.tone = toneOf(fate);
    explanation.text = EventStory(view, seq).tell(fate);
    explanation.facts = factsOf(view, seq);
    addRecord(view.scenario(), view.journal, seq, explanation);
    return explanation;
}

void addRecord(const Scenario& scenario, const Journal& journal, Seq seq, Explanation& explanation) {
    constexpr std::size_t kMostFields = 30;
    for (const auto& [name, value] : fieldsOfRecord(scenario, journal, seq)) {
        if (explanation.fields.size() < kMostFields)
            explanation.fields.push_back({abridged(name, 24), abridged(value, 60)});
    }
    explanation.record = abridged(journal.raw(seq).text, kLongestRecord);
}

} // namespace tidemark
