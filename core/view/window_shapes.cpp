#include "view/window_shapes.h"

#include "analysis/phrases.h"
#include "model/text.h"
#include "view/window_labels.h"
#include "view/window_totals.h"

#include <algorithm>
#include <numeric>

namespace tidemark {
namespace {

constexpr std::size_t kMostBoxes = 300;
/// Windows that differ from key to key cannot be totalled, so only this many keys get boxes at once.
constexpr std::size_t kMostKeysWithBoxes = 3;
constexpr std::size_t kMostLaneWindows = 400;
constexpr Seq kMostVisitsForStrips = 200'000;
constexpr std::size_t kMostStrips = 200;

std::vector<WindowShape> shapesOfKey(const RunView& view, const ShownAggregate& shown, KeyId key, const TimeSpan& range,
                                     std::size_t limit) {
    const std::int64_t full = view.windowTraits().eventsPerFiring;
    std::vector<WindowShape> shapes;
    for (WindowRecord& record : windowsOfKey(view, key, range, limit)) {
        std::string label = shown.label(view, shown.of(record.count, record.values));
        if (full > 0 && record.state == WindowState::Open)
            label = fmt::format("{}/{} · {}", record.fill, full, label);
        shapes.push_back({std::move(record), std::move(label)});
    }
    return shapes;
}

constexpr std::size_t kMostLanes = 20'000;

/// Ascending. Of very many keys, it has only those of the last firings and windows in the range.
std::vector<KeyId> keysInView(const RunView& view, const TimeSpan& range, KeysWith wanted) {
    constexpr std::size_t kMostKeysToLookInto = 128;
    std::vector<bool> isInView(view.engine.windows().keys().size());
    const std::int64_t mostVisits = isInView.size() > kMostLanes ? 500 : 5000;
    std::vector<KeyId> keys;
    if (isInView.size() <= kMostKeysToLookInto) {
        for (KeyId key = 0; key < isInView.size(); ++key) {
            if (hasWindowIn(view, key, range))
                keys.push_back(key);
        }
        return keys;
    }
    const auto add = [&](KeyId key) {
        if (!isInView[key])
            keys.push_back(key);
        isInView[key] = true;
    };
    std::int64_t visits = 0;
    const std::vector<FiringRange> near = firingsNear(view, range);
    for (auto firings = near.rbegin(); firings != near.rend(); ++firings) {
        for (FiringId id = firings->end - 1; id >= firings->begin && visits++ < 4 * mostVisits; --id) {
            if (const FiringFacts& firing = view.log().firings()[id];
                std::ssize(keys) < mostVisits && extentOf(firing).overlaps(range))
                add(firing.key);
        }
    }
    const std::vector<Window>& windows = view.engine.windows().places();
    visits = wanted == KeysWith::Results ? mostVisits : 0;
    for (auto window = windows.begin(); window != windows.end() && visits < mostVisits; ++window) {
        if (window->serial != 0 && window->span.overlaps(range)) {
            add(window->key);
            ++visits;
        }
    }
    std::ranges::sort(keys);
    return keys;
}

std::vector<KeyId> allKeys(const RunView& view) {
    std::vector<KeyId> keys(view.engine.windows().keys().size());
    std::iota(keys.begin(), keys.end(), KeyId{0});
    return keys;
}

/// The keys that may get a lane. Nobody scrolls through a million, so of those only some in view are offered.
std::vector<KeyId> laneCandidates(const RunView& view, const ViewRequest& request, const TimeSpan& range,
                                  const Matches* search) {
    constexpr std::int64_t kMostLosses = 2000;
    const std::size_t count = view.engine.windows().keys().size();
    std::vector<KeyId> keys;
    for (KeyId key = 0; search != nullptr && key < count && keys.size() < kMostLanes; ++key) {
        if (search->hasKey(key))
            keys.push_back(key);
    }
    if (search != nullptr || count <= kMostLanes)
        return search != nullptr ? keys : allKeys(view);
    keys = keysInView(view, range, KeysWith::Windows);
    const SharedLog<NotableEvent>& lost = view.log().lostEvents();
    const std::int64_t end = countThrough(lost, view.position.seq);
    for (std::int64_t index = std::max(countThrough(lost, view.journal.firstSeq() - 1), end - kMostLosses); index < end;
         ++index)
        keys.push_back(lost[index].key);
    if (request.focusKey && request.focusKey->id < count)
        keys.push_back(request.focusKey->id);
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

/// Joins the spans that are less than about a pixel apart.
std::vector<Crowd> crowdsOf(std::vector<TimeSpan> spans, const TimeSpan& range) {
    const Duration pixel = range.length() / 1000;
    std::ranges::sort(spans);
    std::vector<Crowd> crowds;
    for (const TimeSpan& span : spans) {
        if (crowds.empty() || span.start > plus(crowds.back().extent.end, pixel))
            crowds.push_back({span});
        crowds.back().extent.end = std::max(crowds.back().extent.end, span.end);
        ++crowds.back().count;
    }
    return crowds;
}

/// None unless the request names the keys, and this run has them all.
std::optional<std::vector<KeyId>> givenLanes(const RunView& view, const ViewRequest& request) {
    std::vector<KeyId> keys;
    for (const KeyRef& key : request.laneKeys) {
        const std::optional<KeyId> id = view.journal.names().find(key);
        if (!id || *id >= view.engine.windows().keys().size())
            return std::nullopt;
        keys.push_back(*id);
    }
    return keys.empty() ? std::nullopt : std::optional(keys);
}

void addCrowds(const RunView& view, const Matches* matches, Timeline& timeline) {
    std::map<KeyId, std::array<std::vector<TimeSpan>, 2>> losses;
    for (Lane& lane : timeline.lanes) {
        if (lane.lost > 0)
            losses[lane.key.id];
        if (lane.windows.size() < kMostLaneWindows / 2)
            continue;
        std::vector<TimeSpan> spans;
        for (const FiringId id : firingsOfKey(view, lane.key.id, timeline.range))
            spans.push_back(extentOf(view.log().firings()[id]));
        lane.firings = crowdsOf(std::move(spans), timeline.range);
    }
    const SharedLog<NotableEvent>& lost = view.log().lostEvents();
    const std::int64_t end = losses.empty() ? 0 : countThrough(lost, view.position.seq);
    for (std::int64_t index = countThrough(lost, view.journal.firstSeq() - 1); index < end; ++index) {
        const NotableEvent& event = lost[index];
        if (const auto spans = timeline.range.contains(event.time) ? losses.find(event.key) : losses.end();
            spans != losses.end() && (matches == nullptr || matches->has(event.seq)))
            spans->second[event.fate == Fate::Partial ? 1 : 0].push_back({event.time, event.time});
    }
    for (Lane& lane : timeline.lanes) {
        lane.dropped = crowdsOf(std::move(losses[lane.key.id][0]), timeline.range);
        lane.partial = crowdsOf(std::move(losses[lane.key.id][1]), timeline.range);
    }
}

/// Whether sessions that had fired became one between their last results and this.
bool followsMerge(const RunView& view, FiringId id) {
    constexpr std::int64_t kMostVisits = 2000;
    const FiringFacts& firing = view.log().firings()[id];
    if (!view.windowTraits().merges || firing.follows < view.log().firstFiring())
        return false;
    if (view.log().predecessors(id).size() > 1)
        return true;
    const SharedLog<Merge>& merges = view.log().merges();
    const std::int64_t first = countThrough(merges, view.log().firings()[firing.follows].after);
    const std::int64_t end = std::min(countThrough(merges, firing.after), first + kMostVisits);
    for (std::int64_t index = first; index < end; ++index) {
        if (merges[index].key == firing.key && merges[index].later.overlaps(firing.window))
            return true;
    }
    return false;
}

/// A session's bar does not stand over the results that it withdraws, so its label names them.
std::string describeRetractions(const RunView& view, const ShownAggregate& shown, FiringId id) {
    std::string text;
    if (!view.windowTraits().merges || !view.log().firings()[id].retracts)
        return text;
    for (const FiringId earlier : view.log().predecessors(id)) {
        if (earlier >= view.log().firstFiring())
            text += (text.empty() ? ", retracts " : " and ") + abridged(view.valueText(shown.of(view, earlier)), 12);
    }
    return text;
}

void labelPanes(const RunView& view, const ShownAggregate& shown, bool namesKeys, WindowShape& box) {
    for (const Pane& pane : box.panes) {
        const std::string key =
            namesKeys ? abridged(view.keyLabel(view.log().firings()[pane.firing].key), 16) + " " : "";
        box.paneLabels.push_back(key + shown.label(view, shown.of(view, pane.firing)) +
                                 (followsMerge(view, pane.firing) ? ", merged" : "") +
                                 describeRetractions(view, shown, pane.firing));
    }
}

/// Follows a session's events in arrival order, to draw how it grew and which sessions merged into it.
std::vector<SessionStrip> traceSession(const RunView& view, const WindowRecord& session, Position until) {
    const Duration gap = view.windowTraits().length;
    std::vector<SessionStrip> finished;
    std::vector<SessionStrip> growing;
    for (Seq seq = session.opened.seq; seq <= until.seq && finished.size() < kMostStrips; ++seq) {
        const Event& event = view.journal.event(seq);
        if (event.kind != EventKind::Data || event.key != session.key || !session.extent.contains(event.time) ||
            view.log().fate(seq) == Fate::Dropped)
            continue;
        SessionStrip merged{{seq, event.arrival}, until, event.time, event.time};
        std::erase_if(growing, [&](SessionStrip strip) {
            if (plus(strip.last, gap) < event.time || plus(event.time, gap) < strip.first)
                return false;
            merged.first = std::min(merged.first, strip.first);
            merged.last = std::max(merged.last, strip.last);
            strip.to = merged.from;
            finished.push_back(strip);
            return true;
        });
        growing.push_back(merged);
    }
    if (finished.size() >= kMostStrips)
        return {};
    finished.insert(finished.end(), growing.begin(), growing.end());
    for (SessionStrip& strip : finished) {
        const std::optional<Position> ended =
            view.whenWatermarkReached(session.task, plus(strip.last, gap), session.openedBy);
        if (ended && *ended < strip.to)
            strip.ended = std::max(*ended, strip.from);
    }
    return finished;
}

void traceSessions(const RunView& view, std::vector<WindowShape>& sessions) {
    Seq visits = 0;
    for (WindowShape& session : sessions) {
        const Position until = session.closed.value_or(view.position);
        visits += until.seq - session.opened.seq;
        if (visits <= kMostVisitsForStrips && view.hasRecord(session.openedBy))
            session.strips = traceSession(view, session, until);
    }
}

std::optional<KeyId> selectedKey(const RunView& view, const ViewRequest& request) {
    const auto hasKnownKey = [&](Seq seq) {
        return view.journal.event(seq).kind == EventKind::Data &&
               view.journal.event(seq).key < view.engine.windows().keys().size() && view.taskOfRecord(seq) != kNoTask;
    };
    if (view.journal.contains(request.upcoming) && hasKnownKey(request.upcoming))
        return view.journal.event(request.upcoming).key;
    const Selection& selection = request.selection;
    const auto* event = std::get_if<EventRef>(&selection);
    if (event != nullptr && view.hasRecord(event->seq) && hasKnownKey(event->seq))
        return view.journal.event(event->seq).key;
    const auto* window = std::get_if<WindowRef>(&selection);
    return window != nullptr && window->key != kAllKeys ? std::optional(window->key) : std::nullopt;
}

} // namespace

bool hasSeveralTasks(const RunView& view) {
    const auto isKnown = [](const PartitionState& task) { return task.status != PartitionStatus::Unknown; };
    return view.engine.hasTasks() && std::ranges::count_if(view.engine.partitions().partitions(), isKnown) > 1;
}

std::vector<KeyId> keysWithBoxes(const RunView& view, const ViewRequest& request, const TimeSpan& range,
                                 const Matches* matches) {
    const std::optional<KeyId> selected =
        hasSeveralTasks(view) || request.kind == TimelineKind::Windows ? selectedKey(view, request) : std::nullopt;
    if (selected && (hasSeveralTasks(view) || request.focusKey || view.windowTraits().overlap > 1))
        return {*selected};
    if (request.focusKey)
        return {request.focusKey->id};
    std::vector<KeyId> keys = busiestKeys(view, range, hasSeveralTasks(view) ? 1 : kMostKeysWithBoxes, matches);
    if (selected && std::ranges::count(keys, *selected) == 0)
        keys.push_back(*selected);
    return keys;
}

void drawBoxes(const RunView& view, const ViewRequest& request, const std::vector<KeyId>& keys, Timeline& timeline) {
    const ShownAggregate shown(view.policy(), request.aggregate);
    const bool namesKeys = keys.size() > 1 || (view.journal.names().keyCount() > 1 && !request.focusKey);
    std::vector<WindowShape>& boxes = timeline.boxes;
    if (keys.size() > 1 && view.engine.grid()) {
        drawTotals(view, shown, timeline);
        for (WindowShape& box : request.outlineKeys ? std::span(boxes) : std::span<WindowShape>())
            box.label = box.onTimeLabel = "…";
    } else {
        for (const KeyId key : keys)
            std::ranges::move(shapesOfKey(view, shown, key, timeline.range, 2 * kMostBoxes), std::back_inserter(boxes));
        for (WindowShape& box : namesKeys ? std::span(boxes) : std::span<WindowShape>())
            box.label = abridged(view.keyLabel(box.key), 16) + " " + box.label;
        timeline.hidesBoxes = boxes.size() > kMostBoxes;
        if (timeline.hidesBoxes)
            boxes.clear();
        if (view.windowTraits().merges)
            traceSessions(view, boxes);
    }
    for (WindowShape& box : boxes)
        labelPanes(view, shown, namesKeys, box);
}

void drawLanes(const RunView& view, const ViewRequest& request, const Matches* matches, Timeline& timeline) {
    const std::vector<KeyTally>& keys = view.engine.windows().keys();
    // The other lanes stay beside a key in focus, so that a click can move the focus.
    const bool isSearched = matches != nullptr && !request.chips.empty();
    std::vector<KeyId> order;
    std::vector<KeyId> untroubled;
    for (const KeyId key : laneCandidates(view, request, timeline.range, isSearched ? matches : nullptr)) {
        if (keys[key].events > 0)
            (keys[key].lost > 0 ? order : untroubled).push_back(key);
    }
    // While events come, the lanes hold still.
    if (view.engine.hasEnded())
        std::ranges::stable_sort(order, std::greater(), [&](KeyId key) { return keys[key].lost; });
    order.insert(order.end(), untroubled.begin(), untroubled.end());

    timeline.laneCount = std::ssize(order);
    if (timeline.laneCount > request.lanes.count) {
        const std::vector<KeyId> inView = keysInView(view, timeline.range, KeysWith::Windows);
        std::ranges::stable_partition(order, [&](KeyId key) { return std::ranges::binary_search(inView, key); });
    }
    timeline.firstLane =
        std::max<std::int64_t>(0, std::min(request.lanes.first, timeline.laneCount - request.lanes.count));
    const ShownAggregate shown(view.policy(), request.aggregate);
    order.erase(order.begin(), order.begin() + timeline.firstLane);
    order.resize(std::min(order.size(), static_cast<std::size_t>(request.lanes.count)));
    if (const std::optional<std::vector<KeyId>> given = givenLanes(view, request))
        order = *given;
    for (const KeyId key : order) {
        timeline.lanes.push_back(
            {view.journal.names().referTo(key), abridged(view.keyLabel(key), 200), keys[key].events, keys[key].lost,
             shapesOfKey(view, shown, key, timeline.range, kMostLaneWindows), view.engine.watermark(keys[key].task)});
    }
    addCrowds(view, isSearched ? matches : nullptr, timeline);
}

std::vector<KeyId> busiestKeys(const RunView& view, const TimeSpan& range, std::size_t limit, const Matches* matches,
                               KeysWith wanted) {
    const std::vector<KeyTally>& keys = view.engine.windows().keys();
    std::vector<KeyId> busiest;
    for (const KeyId key : keys.size() > limit ? keysInView(view, range, wanted) : allKeys(view)) {
        const std::int64_t least = busiest.size() < limit ? 0 : keys[busiest.back()].events;
        if (keys[key].events <= least || (matches != nullptr && !matches->hasKey(key)))
            continue;
        busiest.insert(
            std::ranges::find_if(busiest, [&](KeyId other) { return keys[other].events < keys[key].events; }), key);
        busiest.resize(std::min(busiest.size(), limit));
    }
    return busiest;
}

} // namespace tidemark
