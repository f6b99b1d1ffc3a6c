#include "teaching/lesson_run.h"

#include "analysis/job/job_view.h"
#include "analysis/record_labels.h"
#include "model/time_text.h"
#include "runtime/playback.h"

#include <sstream>

namespace tidemark {

LessonRun::LessonRun(Snapshot snapshot, std::shared_ptr<const Json> json, TimeBase timeBase, Progress progress)
    : m_snapshot(std::move(snapshot)), m_json(std::move(json)), m_timeBase(timeBase), m_progress(std::move(progress)),
      m_run(m_snapshot.scenario, m_snapshot.journal, m_snapshot.options) {
    const Journal& journal = m_snapshot.journal;
    while (goesOn() && !m_run.advance(journal, 1)) {
    }
    const RunCopy whole(at(journal.end()));
    for (Seq seq = journal.firstSeq(); seq <= journal.lastSeq(); ++seq) {
        const Timestamp time = journal.event(seq).time;
        m_times.push_back(whole.job ? JobView(whole).eventTimeOf(seq).value_or(time) : time);
        if (std::string label = inlineFieldOf(m_snapshot.scenario, journal, seq, kLabelField); !label.empty())
            m_labels.emplace(std::move(label), seq);
    }
}

Expected<Seq> LessonRun::eventLabelled(const std::string& label) const {
    if (m_labels.count(label) != 1)
        return failure("{} is labelled {}", m_labels.contains(label) ? "more than one event" : "no event", label);
    const Seq seq = m_labels.find(label)->second;
    if (m_snapshot.journal.event(seq).kind == EventKind::Rejected)
        return failure("{} was rejected: {}", label, m_snapshot.journal.reason(seq));
    return seq;
}

Expected<Position> LessonRun::moment(const std::string& text) const {
    const Journal& journal = m_snapshot.journal;
    const std::vector<std::string> words = wordsOf(text);
    if (text == "start" || text == "end")
        return text == "end" ? journal.end() : onPath(journal, {});
    const bool hasWait = words.size() == 4 && words[0] == "after" && words[2] == "+";
    if (!hasWait && (words.size() != 2 || (words[0] != "before" && words[0] != "after")))
        return failure(R"("{}" is no moment: write start, end, before C, after C or after C + 3s)", text);
    return eventLabelled(words[1]).and_then([&](Seq seq) -> Expected<Position> {
        const Position after = journal.after(seq);
        if (!hasWait)
            return words[0] == "after" ? after : Position{seq - 1, after.clock};
        return parseDuration(words[3]).map(
            [&](Duration wait) { return std::max(after, journal.at(plus(after.clock, wait))); });
    });
}

TimeSpan LessonRun::extent() const {
    const Journal& journal = m_snapshot.journal;
    if (journal.empty())
        return {Timestamp(), Timestamp(kSecond)};
    const TimeSpan arrivals{journal.event(journal.firstSeq()).arrival, plus(journal.end().clock, kMillisecond)};
    const TimeSpan plausible{minus(arrivals.start, 3 * arrivals.length()), plus(arrivals.end, arrivals.length())};
    // Spark's last batches run after the last arrival.
    TimeSpan extent{arrivals.start, std::max(arrivals.end, m_run.head().clock)};
    for (Seq seq = journal.firstSeq(); seq <= journal.lastSeq(); ++seq) {
        if (const Timestamp time = timeOf(seq); plausible.contains(time))
            extent = {std::min(extent.start, time), std::max(extent.end, time)};
    }
    if (m_snapshot.scenario.policy.job) {
        // A made-up stream's first windows start at 0.
        extent.start =
            extent.start > Timestamp() && extent.start < plus({}, extent.length()) ? Timestamp() : extent.start;
    } else if (const std::optional<WindowGrid>& grid = m_run.engine().grid()) {
        const Timestamp firstStart = grid->window(grid->windowsAt(extent.start).first).start;
        extent.start = std::clamp(firstStart, std::min(plausible.start, extent.start), extent.start);
    }
    return extent;
}

std::vector<std::string> wordsOf(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

} // namespace tidemark
