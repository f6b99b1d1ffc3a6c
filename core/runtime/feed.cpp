#include "runtime/feed.h"

#include "formats/rows/table_format.h"

#include <algorithm>

namespace tidemark {

Timestamp systemTime() {
    return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

Feed::Feed(const Scenario& scenario, WallClock clock)
    : m_scenario(scenario), m_wallClock(std::move(clock)), m_decoder(DecodePlan(scenario)),
      m_monitors(scenario.inputs.size()), m_hasEndMark(scenario.inputs.size()) {}

Feed::~Feed() {
    // All at once, so that their waits overlap.
    for (const FeedLane& lane : m_lanes)
        lane.source->beginToEnd();
}

Expected<Feed> Feed::open(const Scenario& scenario, const std::function<void()>& onNews, WallClock clock) {
    Expected<std::vector<OpenSource>> sources = openSources(scenario.inputs, onNews);
    if (!sources)
        return tl::unexpected(sources.error());
    Feed feed(scenario, std::move(clock));
    for (OpenSource& source : *sources) {
        const InputSettings& input = scenario.inputs[source.inputs.front()];
        FeedLane& lane = feed.m_lanes.emplace_back(FeedLane{std::move(source)});
        // The records of a lookup table have no arrival, so they come before all others.
        if (input.source.job && (tableOf(input).isLookup || input.source.type == InputType::Recording)) {
            lane.hasClock = true;
            continue;
        }
        lane.hasClock = lane.followsWallClock = input.source.isLive() && input.fields.arrivalField.empty();
        lane.isInBacklog = input.playsBacklogFirst();
        // Standard input with arrival times of its own is merged like a file.
        lane.mayBeSilent =
            lane.followsWallClock || (input.source.isLive() && !input.source.isStandardInput() && !lane.isInBacklog);
    }
    return feed;
}

void Feed::decodeAgain(const Scenario& scenario, const Journal& past) {
    m_scenario = scenario;
    m_decoder = RecordDecoder(DecodePlan(scenario));
    m_clock = kMinusInfinity;
    // If the last round is unfinished, the caller's journal is only a part of the past.
    Journal whole = m_past ? std::move(m_past->first) : past;
    const JournalReader reader(whole);
    m_past.emplace(std::move(whole), reader);
}

bool Feed::read(FeedUpdate& update, bool wasHeldUp) {
    update.batch.clear();
    update.warnings.clear();
    update.errors.clear();
    bool isBusy = true;
    m_wasHeldUp = m_wasHeldUp || wasHeldUp || m_past;
    if (m_past)
        readPast(update.batch);
    else if (std::exchange(m_wasHeldUp, false) && m_wallClock() >= plus(m_now, kShortestStall) && isFinite(m_now))
        markStall(update.batch);
    else
        isBusy = readLanes(update);
    update.batch.keepClockRising(m_clock, m_scenario.policy.time == TimeDomain::Processing);

    if (m_lanes.size() > 1) // a lane may have kept these for long
        m_decoder.keepKeys(update.batch);
    update.names = m_decoder.takeNewNames();
    std::ranges::move(m_decoder.takeWarnings(), std::back_inserter(update.warnings));
    update.inputs.resize(m_monitors.size());
    std::ranges::transform(m_monitors, update.inputs.begin(), &InputMonitor::progress);
    update.isLast = !m_past && std::ranges::all_of(m_lanes, &FeedLane::isDone);
    return isBusy;
}

void Feed::freeKeys(const std::vector<bool>& isIdle, std::int64_t updateCount) {
    for (const FeedLane& lane : m_lanes) {
        if (!m_past && !lane.isDrained())
            m_decoder.keepKeys(lane.pending);
    }
    m_decoder.freeKeys(isIdle, updateCount);
}

void Feed::readPast(Batch& batch) {
    auto& [journal, reader] = *m_past;
    if (reader.read(journal, batch.raw)) {
        m_decoder.decode(batch);
        return;
    }
    m_past.reset();
    for (FeedLane& lane : m_lanes) {
        if (!lane.isDrained())
            m_decoder.decode(lane.pending);
    }
}

bool Feed::readLanes(FeedUpdate& update) {
    m_now = std::max(m_now, m_wallClock());
    bool isBusy = false;
    for (FeedLane& lane : m_lanes) {
        if (!lane.hasEnded && !lane.isReady())
            isBusy = refill(lane, update) || isBusy;
    }
    const bool isClockRunning =
        std::ranges::any_of(m_lanes, [](const FeedLane& lane) { return lane.followsWallClock && !lane.hasEnded; });
    const Timestamp horizon = isClockRunning ? m_now : kPlusInfinity;
    const bool isAtHorizon = mergeLanes(m_lanes, horizon, update.batch);
    isBusy = isBusy || !update.batch.empty();
    if (isAtHorizon && isClockRunning)
        update.batch.marks.push_back({.after = std::ssize(update.batch), .at = m_now});
    return isBusy;
}

Expected<ReadState> Feed::readSource(FeedLane& lane) {
    if (m_isEnding && !std::exchange(lane.isEnding, true) && !lane.source->beginToEnd())
        return ReadState::Ended;
    Expected<ReadState> state = lane.source->read(m_scratch.raw);
    for (std::size_t index = 0; index < m_scratch.raw.size(); ++index)
        m_monitors[lane.inputs.size() == 1 ? lane.inputs.front() : m_scratch.raw[index].input].count(m_scratch.raw,
                                                                                                     index);
    for (const InputId input : lane.inputs)
        m_monitors[input].update(lane.source->status(), lane.source->progress(), m_decoder.timeUnit(input), m_now);
    if (!state)
        return state;
    const InputId input = lane.inputs.front();
    return m_monitors[input].checkConnected(m_scenario.inputs[input], *state == ReadState::Ended, m_now).map([&] {
        return *state;
    });
}

bool Feed::refill(FeedLane& lane, FeedUpdate& update) {
    m_scratch.clear();
    const Expected<ReadState> state = readSource(lane);
    std::ranges::move(lane.source->takeWarnings(), std::back_inserter(update.warnings));
    for (const RawMark& raw : m_scratch.raw.marks())
        m_hasEndMark[raw.mark.input] = m_hasEndMark[raw.mark.input] || raw.mark.kind == MarkKind::InputEnded;
    if (!state)
        update.errors.push_back(state.error());
    lane.hasEnded = !state || *state == ReadState::Ended;
    for (const InputId input : lane.hasEnded ? std::span(lane.inputs) : std::span<InputId>()) {
        lane.source->beginToEnd();
        m_monitors[input].end(state ? std::nullopt : std::optional(state.error()));
        if (!m_hasEndMark[input])
            m_scratch.raw.addMark({{.kind = MarkKind::InputEnded, .input = input}});
    }
    if (lane.mayBeSilent && !lane.hasEnded)
        followBacklog(lane, *state);
    stamp(lane, m_scratch.raw);
    m_decoder.decode(m_scratch);
    const auto endsBacklog = [](const Mark& mark) { return mark.kind == MarkKind::InputBehind; };
    const bool goesLive = lane.isInBacklog && std::ranges::any_of(m_scratch.marks, endsBacklog);
    lane.add(m_scratch);
    if (goesLive) {
        lane.isInBacklog = false;
        lane.hasClock = lane.followsWallClock = lane.mayBeSilent = lane.isBehind = true;
    }
    return state != ReadState::Waiting;
}

void Feed::stamp(const FeedLane& lane, RawBatch& batch) {
    if (!lane.followsWallClock)
        return;
    for (std::size_t index = 0; index < batch.size(); ++index)
        batch.setReceived(index, m_now);
    for (std::size_t index = 0; index < batch.marks().size(); ++index)
        batch.setMarkTime(index, m_now);
}

/// The silence of an input that is not being read says nothing, so the engine is told when that begins and ends.
void Feed::markBehind(FeedLane& lane, Timestamp since, RawBatch& batch) {
    lane.isBehind = true;
    batch.addMark({{.at = lane.followsWallClock ? since : kMinusInfinity,
                    .kind = MarkKind::InputBehind,
                    .input = lane.inputs.front()}});
}

/// The marks go before the clock jumps.
void Feed::markStall(Batch& batch) {
    for (FeedLane& lane : m_lanes) {
        if (!lane.mayBeSilent || lane.hasEnded || lane.isBehind)
            continue;
        markBehind(lane, m_now, batch.raw);
        batch.marks.push_back(batch.raw.marks().back().mark);
    }
}

void Feed::followBacklog(FeedLane& lane, ReadState state) {
    if (state == ReadState::Waiting) {
        lane.readsSinceWaiting = 0;
        if (std::exchange(lane.isBehind, false))
            m_scratch.raw.addMark({{.kind = MarkKind::InputCaughtUp, .input = lane.inputs.front()}});
    } else if (lane.readsSinceWaiting++ == 0) {
        lane.busySince = m_now;
    } else if (!lane.isBehind && lane.readsSinceWaiting > kLongestBurst && m_now - lane.busySince >= kShortestStall) {
        markBehind(lane, m_now, m_scratch.raw);
    }
}

} // namespace tidemark
