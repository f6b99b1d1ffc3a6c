#pragma once

#include "analysis/job/job_view.h"
#include "view/listing.h"
#include "view/picture.h"

namespace tidemark {

/// The rows of the selected stage so far, or only those that the search has found.
class StageRows {
public:
    StageRows(const JobView& view, StageId selected, const Matches* matches)
        : job(view), stage(selected), log(view.log(selected)) {
        const Seq last = job.moment.counts[stage].taken;
        m_size = std::max<Seq>(last + 1 - log.firstSeq(), 0);
        if (matches != nullptr) {
            const std::vector<Seq>& found = matches->rowsAt(stage);
            m_found = {std::ranges::lower_bound(found, log.firstSeq()),
                       std::ranges::upper_bound(found, std::max(last, log.firstSeq() - 1))};
            m_size = std::ssize(*m_found);
        }
    }

    const JobView& job;
    const StageId stage;
    const StageLog& log;

    std::int64_t size() const { return m_size; }
    /// They are in the order in which they came.
    Seq operator[](std::int64_t index) const { return m_found ? m_found->begin()[index] : log.firstSeq() + index; }

private:
    std::int64_t m_size;
    std::optional<std::span<const Seq>> m_found;
};

// The request of each of these has a stage.

/// Adds the stages, the selected stage's timeline, the table and the explanation to a picture that has the rest.
void drawJob(const RunView& view, const ViewRequest& request, const Insights& insights, Picture& picture);
/// The stage to look at while the user has chosen none, and nothing is wrong.
StageId usualStage(const JobPlan& job);

/// Each fills in the picture for one view, within the timeline's range.
void drawStageWatermarks(const RunView& view, const StageRows& rows, Picture& picture);
void drawStageDelays(const StageRows& rows, Picture& picture);
void drawStageEvents(const RunView& view, const StageRows& rows, const ViewRequest& request, Picture& picture);
/// It also chooses the range, unless the request has one.
void drawPartners(const StageRows& rows, const ViewRequest& request, const std::optional<Seq>& selected,
                  Picture& picture);
/// The row has an event time.
EventMark markOfRow(const JobView& job, const RowRef& row);

/// Puts the rows of a job's table in their order.
void listJobRows(const RunCopy& run, const ListingRequest& request, Listing& listing);
TablePage jobTablePage(const JobView& job, const ViewRequest& request, const Insights& insights);

} // namespace tidemark
