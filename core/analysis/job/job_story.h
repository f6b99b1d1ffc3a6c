#pragma once

#include "analysis/job/journey.h"

namespace tidemark {

/// What the screen says of a selected record or row of a job.
struct JobStory {
    Explanation explanation;
    /// The record whose journey `steps` has, or 0.
    Seq record = 0;
    std::vector<JourneyStep> steps;
    /// For a row that was made from several records, it lists those instead.
    std::vector<Seq> sources;
};

JobStory tellStory(const JobView& job, const Selection& selection);
/// What the stage has taken, given and lost, what it holds, and what its watermark waits for.
Explanation explainStage(const JobView& job, StageId stage);

} // namespace tidemark
