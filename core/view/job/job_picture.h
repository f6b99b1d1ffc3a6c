#pragma once

#include "analysis/explanation.h"
#include "engine/stages/stage_flow.h"

namespace tidemark {

/// One stage in the row of stages.
struct StageCard {
    struct Line {
        std::string text;
        Tone tone = Tone::Neutral;

        bool operator==(const Line&) const = default;
    };

    std::string title;
    std::vector<StageId> inputs;
    /// Its part of the script.
    Span span;
    /// The rows that it has handed on.
    std::int64_t given = 0;
    std::vector<Line> lines;

    bool operator==(const StageCard&) const = default;
};

/// A row of a join, on the time axis.
struct PartnerMark {
    Timestamp time;
    Seq row = 0;
    Seq record = 0;
    std::size_t side = 0;
    Outcome outcome = Outcome::Waiting;
    /// For a left row, the times at which a partner may lie. For a version, those at which it holds.
    std::optional<TimeSpan> reach;
    bool isSelected = false;
};

/// Both sides of one key.
struct PartnerLane {
    std::string key;
    std::vector<PartnerMark> marks;
    /// The times of two partners, the left one first.
    std::vector<std::pair<Timestamp, Timestamp>> links;
};

/// The Partners view: time runs to the right, and each key has a track for each side of the join.
struct PartnerField {
    static constexpr std::size_t kMostLanes = 16;

    std::array<std::string, 2> sides;
    /// Those with a selected row, or with a row that has no partner, come first.
    std::vector<PartnerLane> lanes;
    /// How many keys have rows in view.
    std::int64_t keyCount = 0;
    /// There are more rows in view than these.
    bool isCut = false;
    /// That of the join, if it goes by one.
    Timestamp watermark = kMinusInfinity;
    /// The right side holds versions.
    bool hasVersions = false;
    /// The join knows no event times, so its rows stand at their arrivals.
    bool usesArrivals = false;
};

/// What the picture of a job has besides that of any run.
struct JobPicture {
    std::vector<StageCard> stages;
    /// The one that the timeline and the tables are about.
    StageId stage = 0;
    bool isJoin = false;
    bool hasEventTimes = false;
    /// The outcomes that its rows have had.
    std::vector<Outcome> outcomes;
    PartnerField partners;
    /// For each input, how many partitions are known.
    std::vector<std::int64_t> partitionCounts;
    /// Such as `Journey of #12`.
    std::string journeyTitle;
};

/// The fate whose shape and colour stand for an outcome.
constexpr Fate glyphOf(Outcome outcome) {
    using enum Outcome;
    return outcome == Passed || outcome == Emitted ? Fate::OnTime
           : outcome == Waiting                    ? Fate::Late
           : outcome == Dropped                    ? Fate::Dropped
           : outcome == Unmatched                  ? Fate::Partial
                                                   : Fate::Filtered;
}

} // namespace tidemark
