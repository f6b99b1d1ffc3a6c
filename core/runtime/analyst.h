#pragma once

#include "analysis/comparison.h"
#include "analysis/job/job_story.h"
#include "analysis/job/sink_rows.h"
#include "analysis/partners.h"
#include "analysis/true_results.h"
#include "runtime/background.h"
#include "runtime/frame.h"

namespace tidemark {

/// Studies the run at the playhead on other threads: findings, true results, the comparison with a pinned run, and what
/// would have kept the selected event.
class Analyst {
public:
    explicit Analyst(const std::function<void()>& onDone) : m_studies(onDone), m_details(onDone) {}

    /// For a new run. The findings stay up until there are new ones, so that they do not flicker.
    void reset();
    void forgetFindings() {
        m_diagnosis = {};
        m_verdict = {};
    }
    /// True if there is something new to show.
    bool collect();
    bool isBusy() const { return m_studies.isBusy() || m_details.isBusy(); }

    /// Starts what is out of date. While the playhead moves, it rests between studies.
    void follow(const RunView& view, const RunView* pinned, const Selection& selection, bool isMoving);

    /// While the playhead moves, findings may trail it a little without counting as old.
    bool hasOldFindings(const RunView& view, bool isMoving) const {
        constexpr Seq kLittle = 20'000;
        return !m_findingsAt || (!isMoving && m_findingsAt != view.position) ||
               (!view.scenario().isLive() && view.position.seq - m_findingsAt->seq > kLittle);
    }
    /// The stage of a job that the worst finding is about.
    std::optional<std::uint32_t> troubledStage() const {
        return m_diagnosis.findings.empty() ? std::nullopt : m_diagnosis.findings.front().stage;
    }
    Insights insights(const RunView* pinned) const;
    void addTo(Picture& picture, Frame& frame) const;

private:
    using Clock = std::chrono::steady_clock;

    struct Study {
        std::optional<Diagnosis> diagnosis;
        std::optional<TrueResults> truth;
        std::optional<Comparison> comparison;
        std::optional<Partners> partners;
        Verdict verdict;
        std::optional<JobComparison> jobComparison;
        /// The fixes of its findings have yet to be tried.
        bool isPreliminary = false;
    };

    /// What would have kept the selected event, or who lost the events of the selected range.
    struct Detail {
        std::vector<Fix> remedies;
        std::string losses;
        /// In a job, the journey of the selection.
        std::optional<JobStory> story;
    };

    static Study studyJob(const RunCopy& run, const std::optional<RunCopy>& pinned, bool isPreliminary,
                          const Progress& progress);
    void followStory(const RunView& view, const Selection& selection, bool isMoving);

    void followSelection(const RunView& view, const Selection& selection);
    bool isOutOfDate(const RunView& view, bool isMoving) const;

    std::optional<Position> m_studied;
    bool m_studiedBoth = false;
    Clock::time_point m_started;
    Clock::time_point m_restsUntil;
    Study m_study;
    Diagnosis m_diagnosis;
    Verdict m_verdict;
    /// The playhead was moving when the study under way began.
    bool m_wasMoving = false;
    /// Where in the present run the findings were made. None if they are of an earlier run.
    std::optional<Position> m_findingsAt;
    Selection m_detailOf;
    /// The moment that the story is of, and when it may be told again while the playhead moves.
    Position m_storyAt;
    Clock::time_point m_storyRestsUntil;
    Detail m_detail;
    Background<Study> m_studies;
    Background<Detail> m_details;
};

} // namespace tidemark
