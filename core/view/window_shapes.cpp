#include "view/window_shapes.h"

#include "analysis/phrases.h"
#include "model/text.h"
#include "view/window_labels.h"
#include "view/window_totals.h"

#include <algorithm>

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

/// Looking into every key is affordable only while they are few; otherwise all count as in view.
bool isInView(const RunView& view, KeyId key, const TimeSpan& range) {
    constexpr std::size_t kMostKeysToLookInto = 128;
    return view.engine.windows().keys().size() > kMostKeysToLookInto || hasWindowIn(view, key, range);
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

} // namespace

bool hasSeveralTasks(const RunView& view) {
    const auto isKnown = [](const PartitionState& task) { return task.status != PartitionStatus::Unknown; };
    return view.engine.hasTasks() && std::ranges::count_if(view.engine.partitions().partitions(), isKnown) > 1;
}

std::vector<KeyId> keysWithBoxes(const RunView& view, const ViewRequest& request, const TimeSpan& range) {
    if (hasSeveralTasks(view)) {
        const auto* event = std::get_if<EventRef>(&request.selection);
        if (event != nullptr && view.hasRecord(event->seq) && view.taskOfRecord(event->seq) != kNoTask)
            return {view.journal.event(event->seq).key};
        if (const auto* window = std::get_if<WindowRef>(&request.selection);
            window != nullptr && window->key != kAllKeys)
            return {window->key};
    }
    return request.focusKey ? std::vector{request.focusKey->id}
                            : busiestKeys(view, range, hasSeveralTasks(view) ? 1 : kMostKeysWithBoxes);
}

std::vector<WindowShape> drawBoxes(const RunView& view, const ViewRequest& request, const std::vector<KeyId>& keys,
                                   const Timeline& timeline) {
    const ShownAggregate shown(view.policy(), request.aggregate);
    if (keys.size() > 1 && view.engine.grid())
        return drawTotals(view, shown, timeline);
    std::vector<WindowShape> boxes;
    for (const KeyId key : keys)
        std::ranges::move(shapesOfKey(view, shown, key, timeline.range, 2 * kMostBoxes), std::back_inserter(boxes));
    const bool namesKeys = keys.size() > 1 || (hasSeveralTasks(view) && !request.focusKey);
    for (WindowShape& box : namesKeys ? std::span(boxes) : std::span<WindowShape>())
        box.label = abridged(view.keyLabel(box.key), 16) + " " + box.label;
    if (boxes.size() > kMostBoxes)
        return {};
    if (view.windowTraits().merges)
        traceSessions(view, boxes);
    return boxes;
}

void drawLanes(const RunView& view, const ViewRequest& request, Timeline& timeline) {
    const std::vector<KeyState>& keys = view.engine.windows().keys();
    const std::string search = lowerCase(trimmed(request.keySearch));
    std::vector<KeyId> order;
    std::vector<KeyId> untroubled;
    for (KeyId key = 0; key < keys.size(); ++key) {
        if (keys[key].events > 0 && (search.empty() || lowerCase(view.keyLabel(key)).find(search) != std::string::npos))
            (keys[key].lost > 0 ? order : untroubled).push_back(key);
    }
    order.insert(order.end(), untroubled.begin(), untroubled.end());

    timeline.laneCount = std::ssize(order);
    if (timeline.laneCount > request.lanes.count)
        std::ranges::stable_partition(order, [&](KeyId key) { return isInView(view, key, timeline.range); });
    timeline.firstLane =
        std::max<std::int64_t>(0, std::min(request.lanes.first, timeline.laneCount - request.lanes.count));
    const ShownAggregate shown(view.policy(), request.aggregate);
    const std::int64_t end = std::min(timeline.laneCount, timeline.firstLane + request.lanes.count);
    for (std::int64_t lane = timeline.firstLane; lane < end; ++lane) {
        const KeyId key = order[static_cast<std::size_t>(lane)];
        timeline.lanes.push_back(
            {view.journal.names().referTo(key), abridged(view.keyLabel(key), 200), keys[key].events, keys[key].lost,
             shapesOfKey(view, shown, key, timeline.range, kMostLaneWindows), view.engine.watermark(keys[key].task)});
    }
}

std::vector<KeyId> busiestKeys(const RunView& view, const TimeSpan& range, std::size_t limit) {
    const std::vector<KeyState>& keys = view.engine.windows().keys();
    std::vector<KeyId> busiest;
    for (KeyId key = 0; key < keys.size(); ++key) {
        const std::int64_t least = busiest.size() < limit ? 0 : keys[busiest.back()].events;
        if (keys[key].events <= least || (keys.size() > limit && !isInView(view, key, range)))
            continue;
        busiest.insert(
            std::ranges::find_if(busiest, [&](KeyId other) { return keys[other].events < keys[key].events; }), key);
        busiest.resize(std::min(busiest.size(), limit));
    }
    return busiest;
}

} // namespace tidemark
