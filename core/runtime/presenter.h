#pragma once

#include "history/outline_run.h"
#include "runtime/analyst.h"
#include "runtime/join_previews.h"
#include "runtime/searcher.h"
#include "runtime/session_comparison.h"

namespace tidemark {

/// Turns a moment of a run into what a frame shows of it: its picture, what analysis adds, and a pinned run beside it.
class Presenter {
public:
    /// `onNews` is called on another thread when `work` has something new to do.
    explicit Presenter(const std::function<void()>& onNews)
        : m_analyst(onNews), m_searcher(onNews), m_joins(onNews), m_outliner(onNews, Urgency::ForTheScreen) {}

    const ViewRequest& request() const { return m_request; }
    void setView(ViewRequest request) {
        m_request = std::move(request);
        m_outlinePicture.reset();
    }

    /// For a new run over the same records.
    void forgetRun();
    /// For other records.
    void forgetJournal();
    /// Collects finished analysis. False if there was none.
    bool work();
    bool isBusy() const { return m_analyst.isBusy() || m_searcher.isBusy() || m_joins.isBusy(); }
    /// How many results of analysis have come in.
    std::int64_t newsCount() const { return m_newsCount; }

    void present(const RunView& view, Position playhead, const SessionComparison& comparison, bool isMoving,
                 Frame& frame);
    /// Brings the frame's picture up to a replay that has not reached the playhead yet. Its axes hold still.
    void presentUnfinished(const RunView& view, Frame& frame);
    /// Starts on an outline of a long replay, with the windows of the keys that `shown` has.
    void startOutline(const Snapshot& wanted, const Picture& shown);
    bool hasOutline() const { return m_outline.has_value(); }

private:
    void dropOutline();
    Picture drawOutline(const Picture& before);
    Picture drawPinned(const RunView& pinned, const Picture& main, const Matches* matches) const;

    ViewRequest m_request;
    Analyst m_analyst;
    Searcher m_searcher;
    JoinPreviews m_joins;
    Background<std::optional<OutlineRun>> m_outliner;
    std::optional<OutlineRun> m_outline;
    /// What it shows for the present request.
    std::optional<Picture> m_outlinePicture;
    /// The last picture without a search, with its position and where its journal began and ended.
    std::shared_ptr<const Picture> m_earlier;
    std::tuple<Position, Seq, Position> m_earlierMoment;
    std::int64_t m_comparisonChanges = 0;
    std::int64_t m_newsCount = 0;
};

} // namespace tidemark
