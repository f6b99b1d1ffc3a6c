#pragma once

#include "analysis/job/job_view.h"

namespace tidemark {

/// What one stage did with a record, or with the rows that were made from it.
struct JourneyStep {
    /// The first of them.
    RowRef row;
    Outcome outcome = Outcome::Waiting;
    /// When that was decided; for a row that waits, when it came.
    Position when;
    /// The record that decided the matter, if another did.
    std::optional<Seq> other;
    std::string text;
};

/// Follows ascending records forwards. It gives the rows of each stage that were made from any of them.
std::vector<std::vector<Seq>> rowsMadeFrom(const JobView& job, const std::vector<Seq>& records);
/// A step for each stage that the record reached, and for each outcome that its rows had there.
std::vector<JourneyStep> describeJourney(const JobView& job, Seq record);
JourneyStep describeStep(const JobView& job, const RowRef& row);
/// Follows a row backwards, to all the retained records that it was made from. They are ascending.
std::vector<Seq> recordsBehind(const JobView& job, const RowRef& row);

/// Says what keeps the stage's watermark where it is.
std::string describeHolder(const JobView& job, StageId stage);
Tone toneOf(Outcome outcome);

} // namespace tidemark
