#pragma once

#include "formats/scenario/json.h"
#include "history/run_view.h"
#include "history/snapshot.h"

#include <map>

namespace tidemark {

/// A small run whose events go by their labels.
class LessonRun {
public:
    /// `json` is that of the snapshot's scenario.
    LessonRun(Snapshot snapshot, std::shared_ptr<const Json> json, TimeBase timeBase, Progress progress = {});

    Expected<Seq> eventLabelled(const std::string& label) const;
    /// When the record happened, even if it has yet to arrive.
    Timestamp timeOf(Seq seq) const {
        return m_times.at(static_cast<std::size_t>(seq - m_snapshot.journal.firstSeq()));
    }
    /// Reads `start`, `end`, `before C`, `after C` and `after C + 3s`.
    Expected<Position> moment(const std::string& text) const;
    /// Valid until the next call.
    RunView at(Position position) { return {m_snapshot.journal, m_run, position, m_timeBase}; }

    const Snapshot& snapshot() const { return m_snapshot; }
    /// False once the work has been cancelled.
    bool goesOn() const { return !m_progress || m_progress(0); }
    const Json& json() const { return *m_json; }
    /// The times that the whole run covers, in arrival and in event time, without those of a wildly wrong clock.
    TimeSpan extent() const;

private:
    Snapshot m_snapshot;
    std::shared_ptr<const Json> m_json;
    TimeBase m_timeBase;
    Progress m_progress;
    Run m_run;
    std::multimap<std::string, Seq> m_labels;
    std::vector<Timestamp> m_times;
};

std::vector<std::string> wordsOf(const std::string& text);

} // namespace tidemark
