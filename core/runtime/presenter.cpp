#include "runtime/presenter.h"

namespace tidemark {

void Presenter::forgetRun() {
    m_analyst.reset();
    m_joins.reset();
}

void Presenter::forgetJournal() {
    forgetRun();
    m_analyst.forgetFindings();
    m_pinned.reset();
    m_isPinnedBehind = false;
}

void Presenter::pin(const Scenario* scenario, const Journal& journal, const EngineOptions& options) {
    m_pinned = scenario != nullptr ? std::make_unique<MirrorRun>(*scenario, journal, options) : nullptr;
    m_isPinnedBehind = scenario != nullptr;
    m_analyst.reset();
}

bool Presenter::work(const Journal& journal, Seq keepFrom) {
    const bool hasAnalysis = m_analyst.collect();
    const bool hasJoins = m_joins.collect();
    m_newsCount += hasAnalysis || hasJoins ? 1 : 0;
    const bool wasBehind = std::exchange(m_isPinnedBehind, m_pinned && m_pinned->advance(journal));
    if (m_pinned)
        m_pinned->trim(keepFrom);
    return hasAnalysis || hasJoins || wasBehind || m_isPinnedBehind;
}

void Presenter::present(const RunView& view, bool isMoving, Frame& frame) {
    std::optional<RunView> pinned;
    if (m_pinned && m_pinned->covers(view.position))
        pinned.emplace(m_pinned->journal(), m_pinned->run(), view.position, m_request.timeBase);
    const RunView* other = pinned ? &*pinned : nullptr;
    m_analyst.follow(view, other, m_request.selection, isMoving);

    Picture picture = drawPicture(view, m_request, m_analyst.insights(other));
    m_analyst.addTo(picture, frame);
    m_joins.addTo(view, m_request.selection, picture, frame);
    frame.isComparing = m_pinned != nullptr;
    if (pinned)
        frame.pinned = std::make_shared<const Picture>(drawPinned(*pinned, view, picture));
    frame.picture = std::make_shared<const Picture>(std::move(picture));
}

Picture Presenter::drawPinned(const RunView& pinned, const RunView& view, const Picture& main) const {
    ViewRequest request = m_request;
    request.left = main.timeline.range.start;
    request.width = main.timeline.range.length();
    request.axis = main.timeline.axis;
    request.rows = {};
    if (pinned.scenario().groupBy != view.scenario().groupBy || pinned.scenario().filter != view.scenario().filter) {
        // Its keys have other numbers.
        request.focusKey.reset();
        if (std::holds_alternative<WindowRef>(request.selection))
            request.selection = {};
    }
    Picture picture = drawPicture(pinned, request);
    picture.timeline.heights = main.timeline.heights;
    return picture;
}

} // namespace tidemark
