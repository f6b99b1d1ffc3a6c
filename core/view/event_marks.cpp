#include "view/event_marks.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr Seq kMostMarks = 8000;
constexpr Seq kMostVisits = 200'000;
constexpr std::int64_t kMostWatermarkPoints = 1500;

struct Stretch {
    Seq first;
    Seq last;
};

/// Picks the records that get a mark.
class EventPicker {
public:
    /// Without `keys`, it picks from all keys.
    EventPicker(const RunView& view, std::vector<KeyId> keys, const Matches* matches, const TimeSpan& range)
        : m_view(view), m_keys(std::move(keys)), m_matches(matches), m_range(range) {}

    void fill(Duration margin, Timeline& timeline) {
        timeline.isSampled = pickWithin({minus(m_range.start, margin), plus(m_range.end, margin)}) > 1;
        const Stretch during = arrivalsInView();
        pickNotable(m_view.log().lostEvents(), during);
        pickNotable(m_view.log().lateEvents(), during);
        pickExtremes(during);
        timeline.events = take();
    }

private:
    /// Returns the stride that it needed.
    Seq pickWithin(const TimeSpan& times) {
        std::vector<Stretch> stretches;
        Seq total = 0;
        m_view.journal.forEachBlock(m_view.position.seq, [&](const EventBlock& block, Seq first, Seq last) {
            if (block.overlaps(times)) {
                if (stretches.empty() || stretches.back().last + 1 != first)
                    stretches.push_back({first, last});
                stretches.back().last = last;
                total += last - first + 1;
            }
        });
        m_candidates = stretches.empty() ? Stretch{1, 0} : Stretch{stretches.front().first, stretches.back().last};
        if (m_matches != nullptr)
            return pickMatches(times);
        const Seq stride =
            std::max(total / kMostVisits, static_cast<Seq>(share() * static_cast<double>(total)) / kMostMarks) + 1;
        for (const Stretch& stretch : stretches) {
            m_view.journal.forEachSampled(stretch.first, stretch.last, stride, [&](Seq seq, const Event& event) {
                if (times.contains(event.time))
                    pick(seq, event);
            });
        }
        return stride;
    }

    /// Picks one of `events` for every small patch of the picture that has any, and those beside it that arrived
    /// `during`.
    void pickNotable(const SharedLog<NotableEvent>& events, const Stretch& during) {
        constexpr std::size_t kColumns = 1024;
        constexpr std::size_t kRows = 512;
        const Seq first = std::max(m_view.journal.firstSeq(), std::min(m_candidates.first, during.first));
        const Seq last = std::max(m_candidates.last, during.last);
        const double rowScale = kRows / static_cast<double>(last - first + 1);
        const double columnScale = kColumns / static_cast<double>(m_range.length().count());
        std::vector<bool> isTaken((kColumns + 1) * (kRows + 1));
        const std::int64_t end = countThrough(events, last);
        for (std::int64_t index = countThrough(events, first - 1); index < end; ++index) {
            const NotableEvent& event = events[index];
            const Seq seq = event.seq;
            const Timestamp time = event.time;
            if (!m_range.contains(time) && (seq < during.first || seq > during.last))
                continue;
            const double column = static_cast<double>(elapsed(m_range.start, time).count()) * columnScale;
            const std::size_t patch =
                static_cast<std::size_t>(static_cast<double>(seq - first) * rowScale) * (kColumns + 1) +
                static_cast<std::size_t>(std::clamp<double>(column, 0, kColumns));
            if (!isTaken[patch])
                isTaken[patch] = pick(event);
        }
    }

    /// Picks absurd timestamps: each block's extremes, if they arrived `during` and lie far from the range.
    void pickExtremes(const Stretch& during) {
        const TimeSpan plausible{minus(m_range.start, m_range.length()), plus(m_range.end, m_range.length())};
        m_view.journal.forEachBlock(during.last, [&](const EventBlock& block, Seq first, Seq last) {
            if (last < during.first || (plausible.contains(block.earliest) && plausible.contains(block.latest)))
                return;
            const bool isSmall = during.last - during.first < kMostMarks;
            for (Seq seq = std::max(first, during.first); seq <= last; ++seq) {
                const bool isWanted = isSmall || seq == block.earliestSeq || seq == block.latestSeq;
                if (isWanted && !plausible.contains(m_view.journal.event(seq).time))
                    pick(seq, m_view.journal.event(seq));
            }
        });
    }

    /// The arrivals that the picture spans: those of the middle nine tenths of its events, and a margin.
    Stretch arrivalsInView() const {
        std::vector<Seq> inside;
        for (const EventMark& mark : m_marks) {
            if (m_range.contains(mark.time))
                inside.push_back(mark.seq);
        }
        if (inside.empty())
            return {1, 0};
        const Seq low = inside[inside.size() / 20];
        const Seq high = inside[inside.size() - 1 - inside.size() / 20];
        const Seq margin = (high - low) / 10 + 10;
        return {std::max(inside.front() - 1, low - margin), std::min(m_view.position.seq, high + margin)};
    }

    std::vector<EventMark> take() {
        // The first pick is in order, and by far the largest.
        const auto rest = std::ranges::is_sorted_until(m_marks, {}, &EventMark::seq);
        std::ranges::sort(rest, m_marks.end(), {}, &EventMark::seq);
        std::ranges::inplace_merge(m_marks, rest, {}, &EventMark::seq);
        m_marks.erase(std::ranges::unique(m_marks, {}, &EventMark::seq).begin(), m_marks.end());
        return std::move(m_marks);
    }

    Seq pickMatches(const TimeSpan& times) {
        const std::vector<Seq>& all = m_matches->records();
        const auto first = std::ranges::lower_bound(all, m_candidates.first) - all.begin();
        const auto end = std::ranges::upper_bound(all, m_candidates.last) - all.begin();
        const Seq stride = std::max<Seq>(end - first, 0) / kMostMarks + 1;
        for (Seq index = (first + stride - 1) / stride * stride; index < end; index += stride) {
            if (const Event event = m_view.journal.event(all.begin()[index]); times.contains(event.time))
                pick(all.begin()[index], event);
        }
        return stride;
    }

    double share() const {
        const std::vector<KeyTally>& keys = m_view.engine.windows().keys();
        std::int64_t events = 0;
        for (const KeyId key : m_keys)
            events += key < keys.size() ? keys[key].events : 0;
        return events == 0 ? 1 : static_cast<double>(events) / static_cast<double>(m_view.engine.counts().records);
    }

    bool wants(KeyId key) const { return m_keys.empty() || std::ranges::find(m_keys, key) != m_keys.end(); }

    bool pick(const NotableEvent& event) {
        if (!wants(event.key) || (m_matches != nullptr && !m_matches->has(event.seq)))
            return false;
        m_marks.push_back(markOf(m_view, event));
        return true;
    }

    void pick(Seq seq, const Event& event) {
        if (isEvent(event) && wants(event.key))
            pick({seq, event.time, event.arrival, event.key, event.input, m_view.log().fate(seq)});
    }

    const RunView& m_view;
    std::vector<KeyId> m_keys;
    const Matches* m_matches;
    TimeSpan m_range;
    Stretch m_candidates{1, 0};
    std::vector<EventMark> m_marks;
};

} // namespace

EventMark markOf(const RunView& view, Seq seq) {
    const Event& event = view.journal.event(seq);
    return markOf(view, {seq, event.time, event.arrival, event.key, event.input, view.log().fate(seq)});
}

EventMark markOf(const RunView& view, const NotableEvent& event) {
    const bool isInline = view.scenario().inputs[event.input].source.type == InputType::Inline;
    return {event.time,
            event.arrival,
            event.seq,
            event.key,
            event.input,
            event.fate,
            isInline ? static_cast<std::uint32_t>(view.journal.raw(event.seq).line) : 0};
}

void collectEvents(const RunView& view, const std::vector<KeyId>& keys, const Matches* matches, Duration margin,
                   Timeline& timeline) {
    EventPicker(view, keys, matches, timeline.range).fill(margin, timeline);
}

std::vector<WatermarkPoint> traceWatermarkPath(const RunView& view, TaskId task, const TimeSpan& range) {
    const SharedLog<WatermarkStep>& steps = view.log().watermarkSteps(task);
    const std::int64_t taken = view.log().stepsBy(task, view.position);
    const auto stretches = view.log().risingSteps(task);
    std::vector<WatermarkPoint> path;
    const auto add = [&](std::int64_t index) {
        const WatermarkStep& step = steps[index];
        path.push_back({positionOf(step), step.value, step.followsClock(), step.cause});
    };
    std::int64_t end = taken;
    for (const auto& stretch : stretches) {
        const std::int64_t from = stretch.first;
        const std::int64_t to = std::min(stretch.second, taken);
        if (from >= to)
            continue;
        const auto firstFrom = [&](Timestamp value) {
            return steps.partitionPoint(from, to, [&](const WatermarkStep& step) { return step.value < value; });
        };
        const std::int64_t begin = std::max(from, firstFrom(range.start) - 1);
        end = std::min(to, firstFrom(range.end) + 1);
        if (begin > from && steps[from].cause == WatermarkCause::Restart)
            add(from);
        // Steps are left out only where together they are narrower than a pixel, so a stall or a jump keeps its shape.
        const Duration narrow = end - begin > kMostWatermarkPoints
                                    ? range.length() / kMostWatermarkPoints * 2 * std::ssize(stretches)
                                    : kZeroDuration;
        for (std::int64_t index = begin; index < end;) {
            add(index);
            const std::int64_t next = std::clamp(firstFrom(plus(steps[index].value, narrow)), index + 1, end);
            if (next - 1 > index)
                add(next - 1);
            index = next;
        }
    }
    if (end == taken && view.engine.watermark(task) != kMinusInfinity)
        path.push_back({view.position, view.engine.watermark(task), true});
    return path;
}

} // namespace tidemark
