#include "view/overview.h"

#include "view/chart_data.h"
#include "view/event_marks.h"

namespace tidemark {
namespace {

constexpr Seq kMostSamples = 16'000;
constexpr Seq kMostDots = 1500;

Duration delayOf(const Event& event) {
    return elapsed(event.time, event.arrival);
}

/// How many of the ascending `records` come up to `seq`.
std::int64_t countUpTo(const std::vector<Seq>& records, Seq seq) {
    return std::ranges::upper_bound(records, seq) - records.begin();
}

/// Fills a delay field with the records from `first` to `last`.
class DelayPlotter {
public:
    DelayPlotter(const RunView& view, TaskId task, const TimeSpan& arrivals, const Matches* matches)
        : m_view(view), m_task(task), m_arrivals(arrivals), m_matches(matches),
          m_first(view.journal.at(minus(arrivals.start, Duration(1))).seq + 1),
          m_last(std::min(view.journal.at(arrivals.end).seq, view.position.seq)) {}

    DelayField plot() {
        const std::vector<Seq> sample = takeSample();
        std::vector<Seq> notable = takeNotable();
        fitScale(sample, notable);
        if (m_field.stride == 1 && std::ssize(sample) <= kMostDots) {
            for (const Seq seq : sample)
                m_field.marks.push_back(markOf(m_view, seq));
            return std::move(m_field);
        }
        m_field.density.resize(DelayField::kColumns * DelayField::kRows);
        for (const Seq seq : sample)
            ++m_field.density[cellOf(seq)];
        std::vector<bool> isTaken(m_field.density.size());
        for (const Seq seq : notable) {
            const std::size_t cell = cellOf(seq);
            const bool isHidden = m_field.density[cell] == 0 || m_view.log().fate(seq) != Fate::OnTime;
            if (isHidden && !isTaken[cell]) {
                isTaken[cell] = true;
                m_field.marks.push_back(markOf(m_view, seq));
            }
        }
        return std::move(m_field);
    }

private:
    bool isShown(Seq seq) const {
        return seq >= m_first && seq <= m_last && (m_matches == nullptr || m_matches->has(seq)) &&
               isEvent(m_view.journal.event(seq));
    }

    std::vector<Seq> takeSample() {
        const std::int64_t begin = m_matches != nullptr ? countUpTo(m_matches->records(), m_first - 1) : m_first;
        const std::int64_t end = m_matches != nullptr ? countUpTo(m_matches->records(), m_last) : m_last + 1;
        // An odd stride does not fall in step with senders that take turns.
        const Seq stride = m_field.stride = std::max<Seq>(end - begin, 0) / kMostSamples | 1;
        std::vector<Seq> sample;
        for (std::int64_t index = (begin + stride - 1) / stride * stride; index < end; index += stride) {
            if (const Seq seq = m_matches != nullptr ? m_matches->records().begin()[index] : index; isShown(seq))
                sample.push_back(seq);
        }
        return sample;
    }

    /// What a sample would miss: the lost and the late events, and those with the most unusual times.
    std::vector<Seq> takeNotable() const {
        constexpr std::int64_t kMostOfEachKind = 50'000;
        std::vector<Seq> notable;
        for (const SharedLog<NotableEvent>* events : {&m_view.log().lostEvents(), &m_view.log().lateEvents()}) {
            const std::int64_t begin = countThrough(*events, m_first - 1);
            const std::int64_t end = countThrough(*events, m_last);
            for (std::int64_t index = begin; index < end; index += (end - begin) / kMostOfEachKind + 1)
                notable.push_back((*events)[index].seq);
        }
        const std::int64_t stride = (m_last - m_first) / Journal::kBlockSize / kMostSamples + 1;
        m_view.journal.forEachBlock(m_last, [&](const EventBlock& block, Seq first, Seq last) {
            if (last >= m_first && (block.ahead > 0 || first / Journal::kBlockSize % stride == 0))
                notable.insert(notable.end(), {block.earliestSeq, block.latestSeq});
        });
        std::erase_if(notable, [&](Seq seq) { return !isShown(seq); });
        return notable;
    }

    void fitScale(const std::vector<Seq>& sample, const std::vector<Seq>& notable) {
        std::vector<Duration> delays{kZeroDuration};
        for (const Seq seq : sample)
            delays.push_back(delayOf(m_view.journal.event(seq)));
        const auto middle = delays.begin() + std::ssize(delays) / 2;
        std::nth_element(delays.begin(), middle, delays.end());
        m_field.unit = std::max(roundStep(std::clamp(*middle, kZeroDuration, kDay) / 2), kMillisecond);
        for (const Seq seq : notable)
            delays.push_back(delayOf(m_view.journal.event(seq)));
        const auto [least, most] = std::ranges::minmax(delays);
        m_field.heights = {m_field.heightOf(least) - 0.3, std::max(m_field.heightOf(most), 2.0) + 0.3};
        // The watermark's lag is drawn on the same scale.
        for (const Lag& lag : m_field.lag = traceLag(m_view, m_task, m_arrivals))
            m_field.heights = {std::min(m_field.heights.low, m_field.heightOf(lag.behind) - 0.3),
                               std::max(m_field.heights.high, m_field.heightOf(lag.behind) + 0.3)};
    }

    std::size_t cellOf(Seq seq) const {
        const Event event = m_view.journal.event(seq);
        const auto part = [](double share, std::size_t parts) {
            return std::min(static_cast<std::size_t>(std::max(share, 0.0) * static_cast<double>(parts)), parts - 1);
        };
        const Heights& heights = m_field.heights;
        return part((m_field.heightOf(delayOf(event)) - heights.low) / (heights.high - heights.low),
                    DelayField::kRows) *
                   DelayField::kColumns +
               part(toSeconds(elapsed(m_arrivals.start, event.arrival)) / toSeconds(m_arrivals.length()),
                    DelayField::kColumns);
    }

    const RunView& m_view;
    TaskId m_task;
    TimeSpan m_arrivals;
    const Matches* m_matches;
    Seq m_first;
    Seq m_last;
    DelayField m_field;
};

} // namespace

Strip drawStrip(const RunView& view, const Matches* matches) {
    constexpr int kSteps = 160;
    const Journal& journal = view.journal;
    if (journal.empty())
        return {};
    Strip strip{{journal.event(journal.firstSeq()).arrival, plus(journal.end().clock, Duration(1))}};
    const SharedLog<NotableEvent>& lost = view.log().lostEvents();
    Seq before = journal.firstSeq() - 1;
    for (int step = 1; step <= kSteps; ++step) {
        const Seq last =
            journal.at(plus(strip.arrivals.start, scaled(strip.arrivals.length(), static_cast<double>(step) / kSteps)))
                .seq;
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
    return strip;
}

DelayField drawDelayField(const RunView& view, const Timeline& timeline, const Matches* matches) {
    return DelayPlotter(view, timeline.task, timeline.range, matches).plot();
}

} // namespace tidemark
