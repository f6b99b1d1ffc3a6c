#include "view/overview.h"

#include "view/chart_data.h"
#include "view/event_marks.h"

namespace tidemark {
namespace {

constexpr Seq kMostDots = 1500;

/// How many of the ascending `records` come up to `seq`.
std::int64_t countUpTo(const std::vector<Seq>& records, Seq seq) {
    return std::ranges::upper_bound(records, seq) - records.begin();
}

/// Picks the events of a delay field from the records that arrived within a range.
class DelaySampler {
public:
    DelaySampler(const RunView& view, const TimeSpan& arrivals, const Matches* matches)
        : m_view(view), m_matches(matches), m_first(view.journal.at(minus(arrivals.start, Duration(1))).seq + 1),
          m_last(std::min(view.journal.at(arrivals.end).seq, view.position.seq)) {}

    std::vector<Speck> takeSample(Seq& stride) const {
        const std::int64_t begin = m_matches != nullptr ? countUpTo(m_matches->records(), m_first - 1) : m_first;
        const std::int64_t end = m_matches != nullptr ? countUpTo(m_matches->records(), m_last) : m_last + 1;
        // An odd stride does not fall in step with senders that take turns.
        stride = std::max<Seq>(end - begin, 0) / kMostDelaySamples | 1;
        std::vector<Speck> sample;
        const auto add = [&](Seq seq, const Event& event) {
            if (isEvent(event))
                sample.push_back({seq, event.time, event.arrival});
        };
        if (m_matches == nullptr) {
            m_view.journal.forEachSampled(m_first, m_last, stride, add);
            return sample;
        }
        for (std::int64_t index = (begin + stride - 1) / stride * stride; index < end; index += stride)
            add(m_matches->records().begin()[index], m_view.journal.event(m_matches->records().begin()[index]));
        return sample;
    }

    /// What a sample would miss: the lost and the late events, and those with the most unusual times.
    std::vector<Speck> takeUnusual() const {
        constexpr std::int64_t kMostOfEachKind = 50'000;
        std::vector<Speck> unusual;
        const auto add = [&](const Speck& speck) {
            if (speck.seq >= m_first && speck.seq <= m_last && (m_matches == nullptr || m_matches->has(speck.seq)))
                unusual.push_back(speck);
        };
        for (const SharedLog<NotableEvent>* events : {&m_view.log().lostEvents(), &m_view.log().lateEvents()}) {
            const std::int64_t begin = countThrough(*events, m_first - 1);
            const std::int64_t end = countThrough(*events, m_last);
            for (std::int64_t index = begin; index < end; index += (end - begin) / kMostOfEachKind + 1) {
                const NotableEvent& event = (*events)[index];
                add({event.seq, event.time, event.arrival, true, &event});
            }
        }
        const std::int64_t stride = 2 * (m_last - m_first) / Journal::kBlockSize / kMostDelaySamples + 1;
        m_view.journal.forEachBlock(m_last, [&](const EventBlock& block, Seq first, Seq last) {
            if (last >= m_first && (block.ahead > 0 || first / Journal::kBlockSize % stride == 0)) {
                add({block.earliestSeq, block.earliest, block.earliestArrival});
                add({block.latestSeq, block.latest, block.latestArrival});
            }
        });
        return unusual;
    }

private:
    const RunView& m_view;
    const Matches* m_matches;
    Seq m_first;
    Seq m_last;
};

void fitScale(const DelaySpecks& specks, DelayField& field) {
    std::vector<Duration> delays{kZeroDuration};
    std::ranges::transform(specks.sample, std::back_inserter(delays), &Speck::delay);
    const auto middle = delays.begin() + std::ssize(delays) / 2;
    std::nth_element(delays.begin(), middle, delays.end());
    field.unit = std::max(roundStep(std::clamp(*middle, kZeroDuration, kDay) / 2), kMillisecond);
    std::ranges::transform(specks.unusual, std::back_inserter(delays), &Speck::delay);
    const auto [least, most] = std::ranges::minmax(delays);
    field.heights = {field.heightOf(least) - 0.3, std::max(field.heightOf(most), 2.0) + 0.3};
    // The watermark's lag is drawn on the same scale.
    for (const Lag& lag : field.lag)
        field.heights = {std::min(field.heights.low, field.heightOf(lag.behind) - 0.3),
                         std::max(field.heights.high, field.heightOf(lag.behind) + 0.3)};
}

std::size_t cellOfSpeck(const Speck& speck, const TimeSpan& arrivals, const DelayField& field) {
    const auto part = [](double share, std::size_t parts) {
        return std::min(static_cast<std::size_t>(std::max(share, 0.0) * static_cast<double>(parts)), parts - 1);
    };
    const Heights& heights = field.heights;
    return part((field.heightOf(speck.delay()) - heights.low) / (heights.high - heights.low), DelayField::kRows) *
               DelayField::kColumns +
           part(toSeconds(elapsed(arrivals.start, speck.arrival)) / toSeconds(arrivals.length()), DelayField::kColumns);
}

} // namespace

Timestamp endOfStep(const Strip& strip, int step, int steps) {
    return plus(strip.arrivals.start, scaled(strip.arrivals.length(), static_cast<double>(step) / steps));
}

Strip drawStrip(const RunView& view, const Matches* matches) {
    constexpr int kSteps = 160;
    const Journal& journal = view.journal;
    if (journal.empty())
        return {};
    // The records of a table that is looked up have no arrival.
    const Timestamp start = std::max(journal.event(journal.firstSeq()).arrival, view.times.origin);
    Strip strip{{start, plus(std::max(journal.end().clock, start), Duration(1))}};
    const SharedLog<NotableEvent>& lost = view.log().lostEvents();
    Seq before = journal.firstSeq() - 1;
    for (int step = 1; step <= kSteps; ++step) {
        const Seq last = journal.at(endOfStep(strip, step, kSteps)).seq;
        const std::int64_t begin = countThrough(lost, std::min(before, view.position.seq));
        const std::int64_t end = countThrough(lost, std::min(last, view.position.seq));
        strip.records.push_back(matches != nullptr
                                    ? countUpTo(matches->records(), last) - countUpTo(matches->records(), before)
                                    : last - before);
        strip.lost.push_back(end - begin);
        for (std::int64_t index = begin; matches != nullptr && index < end; ++index)
            strip.lost.back() -= matches->has(lost[index].seq) ? 0 : 1;
        before = last;
    }
    const SharedLog<FiringFacts>& firings = view.log().firings();
    FiringId firedBefore = std::min(view.log().firstFiring(), view.firingEnd());
    for (int step = 1; step <= Strip::kResultSteps; ++step) {
        const Timestamp until =
            step == Strip::kResultSteps ? kPlusInfinity : endOfStep(strip, step, Strip::kResultSteps);
        const FiringId fired = firings.partitionPoint(firedBefore, view.firingEnd(),
                                                      [&](const FiringFacts& firing) { return firing.at <= until; });
        strip.results.push_back(fired - std::exchange(firedBefore, fired));
    }
    return strip;
}

DelayField plotDelays(DelaySpecks specks, const TimeSpan& arrivals,
                      const std::function<EventMark(const Speck&)>& markOf) {
    DelayField field{.stride = specks.stride, .lag = std::move(specks.lag)};
    fitScale(specks, field);
    if (field.stride == 1 && std::ssize(specks.sample) <= kMostDots) {
        std::ranges::transform(specks.sample, std::back_inserter(field.marks), markOf);
        return field;
    }
    field.density.resize(DelayField::kColumns * DelayField::kRows);
    for (const Speck& speck : specks.sample)
        ++field.density[cellOfSpeck(speck, arrivals, field)];
    std::vector<bool> isTaken(field.density.size());
    for (const Speck& speck : specks.unusual) {
        const std::size_t cell = cellOfSpeck(speck, arrivals, field);
        if ((speck.isTrouble || field.density[cell] == 0) && !isTaken[cell]) {
            isTaken[cell] = true;
            field.marks.push_back(markOf(speck));
        }
    }
    return field;
}

DelayField drawDelayField(const RunView& view, const Timeline& timeline, const Matches* matches) {
    const DelaySampler sampler(view, timeline.range, matches);
    DelaySpecks specks{.unusual = sampler.takeUnusual(), .lag = traceLag(view, timeline.task, timeline.range)};
    specks.sample = sampler.takeSample(specks.stride);
    return plotDelays(std::move(specks), timeline.range, [&](const Speck& speck) {
        return speck.notable != nullptr ? markOf(view, *speck.notable) : markOf(view, speck.seq);
    });
}

} // namespace tidemark
