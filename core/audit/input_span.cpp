#include "audit/input_span.h"

#include "model/decode_plan.h"

namespace tidemark {

InputSpan::InputSpan(const RunCopy& run) : m_isCutAtStart(run.journal.firstSeq() > 1), m_isCutAtEnd(!run.hasEnded) {
    for (const InputSettings& input : run.scenario.inputs) {
        const NetworkSettings& network = input.source.network;
        if (input.source.type != InputType::Kafka)
            continue;
        m_isCutAtStart |= network.from.kind != TopicPlace::Kind::Earliest;
        m_isCutAtEnd |= network.until && network.until->kind != TopicPlace::Kind::End;
    }

    // Each edge is judged by a few records, so that one straggler or one wrong clock does not move it.
    const auto few = static_cast<std::size_t>(std::clamp<Seq>((run.until.seq - run.journal.firstSeq()) / 20, 1, 32));
    const bool hasArrivals = std::ranges::none_of(run.scenario.inputs, hasMadeUpClock);
    // For each of the first events, the time of one with the same delay that came just before the input.
    std::vector<Timestamp> fronts;
    Timestamp firstArrival = kPlusInfinity;
    Timestamp highest = kMinusInfinity;
    Duration disorder{};
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        const Event event = run.journal.event(seq);
        if (!isEvent(event))
            continue;
        m_times.push_back(event.time);
        firstArrival = std::min(firstArrival, event.arrival);
        highest = std::max(highest, event.time);
        disorder = std::max(disorder, elapsed(event.time, highest));
        if (fronts.size() < few)
            fronts.push_back(hasArrivals ? minus(event.time, elapsed(firstArrival, event.arrival)) : event.time);
    }
    if (m_times.empty())
        return;
    const Timestamp lowestOfFirst = std::ranges::min(std::span(m_times).first(fronts.size()));
    const Timestamp highestOfLast = std::ranges::max(std::span(m_times).last(fronts.size()));
    std::ranges::sort(m_times);
    std::ranges::sort(fronts);
    // The quantiles keep the edges narrow where the records are in no order of time at all.
    m_earliest = std::min(lowestOfFirst, m_times[m_times.size() / 100]);
    m_latest = std::max(highestOfLast, m_times[m_times.size() - 1 - m_times.size() / 100]);
    m_front = disorder == kZeroDuration
                  ? m_earliest
                  : std::clamp(fronts[fronts.size() * 3 / 4], m_earliest, m_times[m_times.size() / 10]);
    m_tail = minus(m_latest, std::min(disorder, elapsed(m_earliest, m_latest) / 4));
}

bool InputSpan::hasEventIn(const TimeSpan& window) const {
    const auto first = std::ranges::lower_bound(m_times, window.start);
    return first != m_times.end() && *first < window.end;
}

} // namespace tidemark
