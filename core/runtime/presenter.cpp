#include "runtime/presenter.h"

namespace tidemark {

void Presenter::forgetRun() {
    m_analyst.reset();
    m_joins.reset();
}

void Presenter::forgetJournal() {
    forgetRun();
    m_analyst.forgetFindings();
}

bool Presenter::work() {
    const bool hasAnalysis = m_analyst.collect();
    const bool hasJoins = m_joins.collect();
    m_newsCount += hasAnalysis || hasJoins ? 1 : 0;
    return hasAnalysis || hasJoins;
}

void Presenter::present(const RunView& view, Position playhead, const SessionComparison& comparison, bool isMoving,
                        Frame& frame) {
    if (std::exchange(m_comparisonChanges, comparison.changeCount()) != comparison.changeCount())
        m_analyst.reset();
    const std::optional<RunView> pinned = comparison.viewAt(playhead, m_request.timeBase);
    const RunView* other = pinned ? &*pinned : nullptr;
    const ViewRequest request = withKnownKeys(view, m_request);
    m_analyst.follow(view, other, request.selection, isMoving);

    Picture picture = drawPicture(view, request, m_analyst.insights(other));
    m_analyst.addTo(picture, frame);
    m_joins.addTo(view, request.selection, picture, frame);
    frame.isComparing = comparison.isOn();
    if (pinned)
        frame.pinned = std::make_shared<const Picture>(drawPinned(*pinned, picture));
    frame.picture = std::make_shared<const Picture>(std::move(picture));
}

Picture Presenter::drawPinned(const RunView& pinned, const Picture& main) const {
    ViewRequest request = m_request;
    request.left = main.timeline.range.start;
    request.width = main.timeline.range.length();
    request.axis = main.timeline.axis;
    request.rows = {};
    Picture picture = drawPicture(pinned, request);
    picture.timeline.heights = main.timeline.heights;
    return picture;
}

} // namespace tidemark
