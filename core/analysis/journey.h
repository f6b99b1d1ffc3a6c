#pragma once

#include "history/job_log.h"

namespace tidemark {

/// What one stage did with a record, or with the rows that were made from it.
struct JourneyStep {
    StageId stage = 0;
    Outcome outcome = Outcome::Waiting;
    /// When that was decided; for a row that waits, when it came.
    Millis at = 0;
    /// The record that decided the matter, if another row did.
    std::optional<Seq> other;
    std::string text;
};

/// A step for each stage that the record reached, and for each outcome that its rows had there.
std::vector<JourneyStep> describeJourney(const JobPlan& job, const JobLog& log, Seq record);

} // namespace tidemark
