#pragma once

#include "runtime/analyst.h"
#include "runtime/join_previews.h"
#include "runtime/mirror_run.h"

namespace tidemark {

/// Turns a moment of a run into what a frame shows of it: its picture, what analysis adds, and a pinned run beside it.
class Presenter {
public:
    /// `onNews` is called on another thread when `work` has something new to do.
    explicit Presenter(const std::function<void()>& onNews) : m_analyst(onNews), m_joins(onNews) {}

    const ViewRequest& request() const { return m_request; }
    void setView(ViewRequest request) { m_request = std::move(request); }

    /// For a new run over the same records.
    void forgetRun();
    /// For other records.
    void forgetJournal();
    /// Keeps this scenario beside the run, or with none, stops comparing.
    void pin(const Scenario* scenario, const Journal& journal, const EngineOptions& options = {});
    /// Null unless one is pinned.
    const Scenario* pinnedScenario() { return m_pinned ? &m_pinned->run().scenario() : nullptr; }

    /// Collects finished analysis, and lets the pinned run catch up a little. False if there was nothing to do.
    bool work(const Journal& journal, Seq keepFrom);
    /// The journal must not forget any record after this one.
    Seq neededFrom(Seq otherwise) const { return m_pinned ? std::min(otherwise, m_pinned->seq()) : otherwise; }
    bool isBusy() const { return m_analyst.isBusy() || m_joins.isBusy() || m_isPinnedBehind; }
    /// How many results of analysis have come in.
    std::int64_t newsCount() const { return m_newsCount; }

    void present(const RunView& view, bool isMoving, Frame& frame);

private:
    Picture drawPinned(const RunView& pinned, const RunView& view, const Picture& main) const;

    ViewRequest m_request;
    Analyst m_analyst;
    JoinPreviews m_joins;
    std::unique_ptr<MirrorRun> m_pinned;
    bool m_isPinnedBehind = false;
    std::int64_t m_newsCount = 0;
};

} // namespace tidemark
