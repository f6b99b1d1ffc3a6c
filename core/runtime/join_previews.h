#pragma once

#include "runtime/background.h"
#include "runtime/frame.h"

#include <map>

namespace tidemark {

/// Runs the join of the firings that are on screen, on another thread: a query may take seconds.
class JoinPreviews {
public:
    explicit JoinPreviews(std::function<void()> onDone) : m_work(std::move(onDone)) {}

    /// For a new run.
    void reset();
    /// True if there is something new to show.
    bool collect();
    bool isBusy() const { return m_work.isBusy(); }

    /// Adds a column to the table of firings, and gives the frame the selected firing's join, or the last one's.
    /// What is not known yet is asked for.
    void addTo(const RunView& view, const Selection& selection, Picture& picture, Frame& frame);

private:
    struct Joined {
        std::map<FiringId, std::string> summaries;
        std::shared_ptr<const JoinDetail> detail;
        std::vector<std::string> warnings;
    };

    class Observer;

    /// Gives a table of firings its join column. Returns the firings for which the query has yet to run.
    std::vector<FiringId> addSummaries(TablePage& page) const;
    void ask(const RunView& view, const std::vector<FiringId>& firings, std::optional<FiringId> detailed);

    Joined m_known;
    std::optional<FiringId> m_detailAsked;
    Background<Joined> m_work;
};

} // namespace tidemark
