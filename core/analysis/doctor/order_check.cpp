#include "analysis/doctor/checks.h"
#include "model/decode_plan.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

/// The events of one input, in the order of its file.
class FileOrder {
public:
    FileOrder(const RunCopy& run, InputId input) {
        for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
            if (const Event event = run.journal.event(seq); event.input == input && isEvent(event)) {
                m_times.push_back(event.time);
                m_seqs.push_back(seq);
            }
        }
        for (std::size_t index = 1; index < m_times.size(); ++index) {
            m_rises += m_times[index] > m_times[index - 1] ? 1 : 0;
            m_falls += m_times[index] < m_times[index - 1] ? 1 : 0;
        }
    }

    bool isNewestFirst() const { return m_falls >= 3 && m_falls >= 4 * m_rises; }

    /// Neighbours in the file are nearly as far apart in time as any two of its events.
    bool isShuffled() const {
        constexpr std::size_t kSampleSize = 1000;
        if (m_times.size() < 100 || 3 * m_falls < m_rises)
            return false;
        std::vector<Duration> steps;
        std::vector<Timestamp> times;
        for (std::size_t index = 1; index < m_times.size(); index += m_times.size() / kSampleSize | 1) {
            steps.push_back(std::chrono::abs(elapsed(m_times[index - 1], m_times[index])));
            times.push_back(m_times[index]);
        }
        std::ranges::sort(steps);
        std::ranges::sort(times);
        // Two clocks that take turns have large steps too, but their times lie in two heaps.
        const auto quartile = [&](std::size_t which) { return times[times.size() * which / 4]; };
        const Duration lower = elapsed(quartile(1), quartile(2));
        const Duration upper = elapsed(quartile(2), quartile(3));
        return std::max(lower, upper) / 10 < std::min(lower, upper) &&
               steps[steps.size() / 2] > std::max(lower, upper) / 2;
    }

    /// The records at which time starts over, if the file is made of parts that are each in order.
    std::vector<Seq> startsOfParts() const {
        const std::vector<std::size_t> starts = rewinds();
        std::vector<Seq> seqs;
        for (std::size_t part = 1; part + 1 < starts.size() && m_rises >= 3 * m_falls; ++part) {
            if (isLikePartBefore(starts[part - 1], starts[part], starts[part + 1]))
                seqs.push_back(m_seqs[starts[part]]);
        }
        return 2 * seqs.size() + 2 >= starts.size() ? seqs : std::vector<Seq>();
    }

private:
    static constexpr std::size_t kShortestPart = 3;

    /// Of three events from `index` on, so that a single straggler does not count.
    Timestamp middleFrom(std::size_t index) const {
        const auto [low, high] = std::minmax(m_times[index], m_times[index + 1]);
        return std::clamp(m_times[index + 2], low, high);
    }

    /// The first event, each at which time goes back by half of the part so far or more, and the end.
    std::vector<std::size_t> rewinds() const {
        std::vector<std::size_t> starts{0};
        for (std::size_t index = kShortestPart; index + kShortestPart <= m_times.size(); ++index) {
            if (m_times[index] >= m_times[index - 1] || index - starts.back() < kShortestPart)
                continue;
            const Timestamp level = middleFrom(index - kShortestPart);
            const Duration half = elapsed(m_times[starts.back()], level) / 2;
            if (half > kZeroDuration && elapsed(m_times[index], level) >= half && middleFrom(index) < level)
                starts.push_back(index);
        }
        starts.push_back(m_times.size());
        return starts;
    }

    /// A few times from the future make a fall too, and so does a sender that catches up.
    bool isLikePartBefore(std::size_t before, std::size_t start, std::size_t end) const {
        const Timestamp level = middleFrom(start - kShortestPart);
        const std::span times(m_times);
        const auto ahead = std::ranges::count_if(times.subspan(before, start - before),
                                                 [&](Timestamp time) { return time > m_times[start]; });
        const auto behind =
            std::ranges::count_if(times.subspan(start, end - start), [&](Timestamp time) { return time < level; });
        const Duration length = elapsed(m_times[start], middleFrom(end - kShortestPart));
        return elapsed(m_times[start], level) / 100 <= length && 10 * ahead >= behind &&
               4 * behind >= static_cast<std::ptrdiff_t>(end - start);
    }

    std::vector<Timestamp> m_times;
    std::vector<Seq> m_seqs;
    std::int64_t m_rises = 0;
    std::int64_t m_falls = 0;
};

/// Empty if the order is that of a stream.
std::string describeOrder(const FileOrder& order) {
    if (order.isNewestFirst())
        return "has its newest events first";
    if (const std::vector<Seq> starts = order.startsOfParts(); !starts.empty())
        return fmt::format("has {} one after the other, such as partitions or files: time starts over at #{}",
                           countOf(std::ssize(starts) + 1, "part"), starts.front());
    return order.isShuffled() ? "is in no order of time" : "";
}

} // namespace

std::vector<Suspicion> checkReadOrder(const RunCopy& run, const Progress& progress) {
    std::map<InputId, Seq> firstLosses;
    run.forEach(run.log.lostEvents(), [&](Seq seq) { firstLosses.try_emplace(run.journal.event(seq).input, seq); });
    std::vector<Suspicion> found;
    for (const auto& [id, seq] : firstLosses) {
        const InputSettings& input = run.scenario.inputs[id];
        const bool isInFileOrder = input.source.type == InputType::File && hasMadeUpClock(input) && progress(0);
        const std::string order = isInFileOrder ? describeOrder(FileOrder(run, id)) : "";
        if (order.empty())
            continue;
        Suspicion& finding = found.emplace_back(findingAt(
            run, seq, "The order of the file loses events",
            fmt::format("Input {} {}. That says nothing of how late its events were, so lateness is not the cure. "
                        "A job that reads a backlog in this order loses the same events.",
                        input.name, order)));
        finding.subject = input.name;
        finding.candidates = {{"Sort it by event time", {{fmt::format("inputs[{}].sort", id), "true"}}}};
    }
    return found;
}

} // namespace tidemark
