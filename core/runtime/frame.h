#pragma once

#include "analysis/cost.h"
#include "analysis/incidents.h"
#include "runtime/input_progress.h"
#include "view/picture.h"

#include <memory>
#include <string>
#include <vector>

namespace tidemark {

/// One firing's join: the tables that went in, and last, its result.
struct JoinDetail {
    FiringId firing = 0;
    std::string caption;
    Tone tone = Tone::Neutral;
    std::vector<TextTable> tables;
    /// The names of all but the last.
    std::vector<std::string> inputs;
};

/// The outcome of the last command that has one to report, and how many there have been.
struct Notices {
    std::string last;
    std::int64_t count = 0;

    void add(std::string notice) {
        last = std::move(notice);
        ++count;
    }
};

/// One complete, immutable state of the screen.
struct Frame {
    /// None until the first is ready.
    std::shared_ptr<const Picture> picture;
    /// The same moment and range under the pinned policy, and how the two differ.
    bool isComparing = false;
    std::shared_ptr<const Picture> pinned;
    std::string comparison;
    /// None unless the scenario has a join.
    std::shared_ptr<const JoinDetail> join;
    Verdict verdict;
    std::vector<Finding> findings;
    Remedy remedy;
    /// The findings are of other settings or of fewer records, and new ones are being worked out.
    bool hasOldFindings = false;
    /// The last that the playhead went to or stopped at, and how many there have been.
    Incident incident;
    std::int64_t incidentCount = 0;

    /// The picture is from before the latest change, and a replay is under way.
    bool isStale = false;
    /// Its counts, and as much of its timeline as can be had, are those of the replay so far.
    bool isUnfinished = false;
    /// It is unfinished, but its counters, its events and its watermark are final, and so are the windows of the keys
    /// in view. The tables, the charts, the strip's results and the totals over all keys are not.
    bool isOutlined = false;
    /// A replay is under way, and can be cancelled.
    bool isReplaying = false;
    /// How far reading or replay has come, from 0 to 1, while either is under way.
    std::optional<double> progress;
    /// All input is read and replayed, and the picture shows it.
    bool isSettled = false;

    bool isPlaying = false;
    bool isAtEnd = false;
    /// A live input is being read.
    bool isLive = false;
    bool isRecording = false;
    double speed = 1;

    std::vector<InputProgress> inputs;
    Seq records = 0;
    Seq forgottenRecords = 0;
    /// Those that came from a live input and are in no recording, so that discarding them is for good.
    Seq unsavedRecords = 0;
    std::vector<std::string> warnings;
    std::vector<std::string> errors;
    /// The outcome of the last command that has one to report, and how many there have been.
    std::string notice;
    std::int64_t noticeCount = 0;
    /// How many commands had been posted before this frame was made.
    std::int64_t commandCount = 0;
};

} // namespace tidemark
