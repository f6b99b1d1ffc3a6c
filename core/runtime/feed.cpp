#include "runtime/feed.h"

#include "formats/records/field_reader.h"
#include "history/journal.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Records that come before an input's first usable arrival time take that time, if it comes within this many.
constexpr std::size_t kLongestWaitForClock = 65'536;

void learnFields(const RawBatch& batch, InputProgress& input) {
    constexpr std::int64_t kRecordsToLearnFrom = 20;
    constexpr std::size_t kMostFields = 200;
    for (std::int64_t index = 0; index < std::min(std::ssize(batch), kRecordsToLearnFrom - input.records); ++index) {
        FieldReader reader;
        if (!reader.read(batch, static_cast<std::size_t>(index)))
            continue;
        for (Field& field : reader.leaves()) {
            if (input.fields.size() < kMostFields && std::ranges::find(input.fields, field.name) == input.fields.end())
                input.fields.push_back(std::move(field.name));
        }
    }
}

} // namespace

bool Feed::Lane::isAtMark() const {
    return nextMark < pending.marks.size() && pending.marks[nextMark].after <= static_cast<Seq>(nextRecord);
}

Timestamp Feed::Lane::nextTime() const {
    return isAtMark() ? pending.marks[nextMark].at : pending.events[nextRecord].arrival;
}

Feed::Feed(const Scenario& scenario)
    : m_time(scenario.policy.time), m_decoder(DecodePlan(scenario)), m_inputs(scenario.inputs.size()) {}

Expected<Feed> Feed::open(const Scenario& scenario) {
    Feed feed(scenario);
    for (const InputSettings& input : scenario.inputs) {
        const auto id = static_cast<InputId>(feed.m_lanes.size());
        auto source = openSource(input, id);
        if (!source)
            return tl::unexpected(source.error());
        feed.m_lanes.push_back({.source = std::move(*source), .input = id});
    }
    return feed;
}

void Feed::read(FeedUpdate& update) {
    update.batch.clear();
    update.warnings.clear();
    update.errors.clear();
    for (Lane& lane : m_lanes) {
        if (!lane.hasEnded && (lane.isDrained() || !lane.hasClock))
            refill(lane, update);
    }
    if (std::ranges::all_of(m_lanes, &Lane::hasClock))
        merge(update.batch);
    keepClockRising(update.batch);

    update.names = m_decoder.takeNewNames();
    std::ranges::move(m_decoder.takeWarnings(), std::back_inserter(update.warnings));
    update.inputs = m_inputs;
    update.isLast = std::ranges::all_of(m_lanes, [](const Lane& lane) { return lane.hasEnded && lane.isDrained(); });
}

void Feed::refill(Lane& lane, FeedUpdate& update) {
    m_scratch.clear();
    const Expected<ReadState> state = m_isEnding ? ReadState::Ended : lane.source->read(m_scratch.raw);
    if (!state)
        update.errors.push_back(state.error());
    lane.hasEnded = !state || *state == ReadState::Ended;
    if (lane.hasEnded)
        m_scratch.raw.addMark({{.kind = MarkKind::InputEnded, .input = lane.input}});
    m_decoder.decode(m_scratch);

    InputProgress& progress = m_inputs[lane.input];
    learnFields(m_scratch.raw, progress);
    progress.records += std::ssize(m_scratch);
    progress.hasEnded = lane.hasEnded;
    progress.share = lane.source->progress();
    progress.timeUnit = m_decoder.timeUnit(lane.input);
    std::ranges::move(lane.source->takeWarnings(), std::back_inserter(update.warnings));

    if (lane.isDrained()) {
        std::swap(lane.pending, m_scratch);
        lane.nextRecord = lane.nextMark = 0;
    } else {
        for (Mark mark : m_scratch.marks) {
            mark.after += std::ssize(lane.pending);
            lane.pending.marks.push_back(mark);
        }
        lane.pending.append(m_scratch, 0, m_scratch.size());
    }
    if (!lane.hasClock)
        startClock(lane);
}

void Feed::startClock(Lane& lane) {
    const std::span events(lane.pending.events.data(), std::min(lane.pending.size(), kLongestWaitForClock));
    const auto timed = std::ranges::find_if(events, isFinite, &Event::arrival);
    if (timed == events.end() && !lane.hasEnded && events.size() < kLongestWaitForClock)
        return;
    const Timestamp start = timed == events.end() ? Timestamp() : timed->arrival;
    for (Event& event : std::span(events.begin(), timed))
        event.arrival = start;
    lane.hasClock = true;
}

void Feed::merge(Batch& merged) {
    if (m_lanes.size() == 1) {
        std::swap(merged, m_lanes.front().pending);
        return;
    }
    // A lane that has run dry may yet bring the earliest record, or its end.
    while (std::ranges::none_of(m_lanes, [](const Lane& lane) { return lane.isDrained() && !lane.hasEnded; })) {
        Lane* earliest = nullptr;
        Timestamp until = kPlusInfinity;
        for (Lane& lane : m_lanes) {
            if (lane.isDrained())
                continue;
            if (earliest == nullptr || lane.nextTime() < earliest->nextTime()) {
                // A tie goes to the input listed first.
                until = earliest == nullptr ? until : minus(earliest->nextTime(), Duration(1));
                earliest = &lane;
            } else {
                until = std::min(until, lane.nextTime());
            }
        }
        if (earliest == nullptr)
            return;
        moveNext(*earliest, until, merged);
    }
}

/// Moves the lane's next mark, or its next records as far as they arrive by `until`.
void Feed::moveNext(Lane& lane, Timestamp until, Batch& merged) {
    if (lane.isAtMark()) {
        merged.marks.push_back(lane.pending.marks[lane.nextMark++]);
        merged.marks.back().after = std::ssize(merged);
        return;
    }
    const std::size_t from = lane.nextRecord++;
    while (!lane.isDrained() && !lane.isAtMark() && lane.nextTime() <= until)
        ++lane.nextRecord;
    merged.append(lane.pending, from, lane.nextRecord);
}

void Feed::keepClockRising(Batch& batch) {
    for (Event& event : batch.events) {
        event.arrival = m_clock = std::max(m_clock, event.arrival);
        if (m_time == TimeDomain::Processing || !isEvent(event))
            event.time = event.arrival;
    }
}

} // namespace tidemark
