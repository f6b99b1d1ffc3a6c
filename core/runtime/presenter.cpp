#include "runtime/presenter.h"

#include "analysis/record_labels.h"
#include "model/decode_plan.h"
#include "view/overview.h"

namespace tidemark {

void Presenter::forgetRun() {
    m_analyst.reset();
    m_searcher.reset();
    m_joins.reset();
    m_earlier.reset();
    dropOutline();
}

void Presenter::dropOutline() {
    m_outliner.cancel();
    m_outline.reset();
    m_outlinePicture.reset();
}

void Presenter::startOutline(const Snapshot& wanted, const Picture& shown) {
    // A search needs the results of all keys.
    if (!m_request.chips.empty())
        return;
    m_outliner.start(
        [wanted, keys = shown.timeline.keys](const Progress& progress) { return makeOutline(wanted, keys, progress); });
}

Picture Presenter::drawOutline(const Picture& before) {
    ViewRequest request = m_request;
    request.kind = before.kind;
    request.rows = {};
    request.table = TableKind::Events;
    request.selection = std::holds_alternative<EventRef>(request.selection) ? request.selection : Selection();
    request.outlineKeys = before.timeline.keys;
    std::ranges::transform(before.timeline.lanes, std::back_inserter(request.laneKeys), &Lane::key);
    Picture picture =
        drawPicture({m_outline->journal, m_outline->run, m_outline->run.head(), request.timeBase}, request);
    picture.counts = m_outline->counts;
    picture.table = before.table;
    picture.results = before.results;
    picture.explanation = before.explanation;
    return picture;
}

void Presenter::forgetJournal() {
    forgetRun();
    m_analyst.forgetFindings();
}

bool Presenter::work() {
    const bool hasAnalysis = m_analyst.collect();
    const bool hasJoins = m_joins.collect();
    std::optional<std::optional<OutlineRun>> outline = m_outliner.collect();
    if (outline)
        m_outline = std::move(*outline);
    const bool hasNews = m_searcher.collect() || hasAnalysis || hasJoins || outline;
    m_newsCount += hasNews ? 1 : 0;
    return hasNews;
}

void Presenter::present(const RunView& view, Position playhead, const SessionComparison& comparison, bool isMoving,
                        Frame& frame) {
    dropOutline();
    if (std::exchange(m_comparisonChanges, comparison.changeCount()) != comparison.changeCount())
        m_analyst.reset();
    const std::optional<RunView> pinned = comparison.viewAt(playhead, m_request.timeBase);
    const RunView* other = pinned ? &*pinned : nullptr;
    ViewRequest request = m_request;
    request.stage = request.stage ? request.stage : m_analyst.troubledStage();
    request = withKnownKeys(view, std::move(request));
    m_analyst.follow(view, other, request.selection, isMoving);

    Insights insights = m_analyst.insights(other);
    m_searcher.follow(view, request, isMoving, insights);
    const std::tuple moment{view.position, view.journal.firstSeq(), view.journal.end()};
    if (std::exchange(m_earlierMoment, moment) == moment && insights.matches == nullptr)
        insights.earlier = m_earlier.get();
    Picture picture = drawPicture(view, request, insights);
    m_analyst.addTo(picture, frame);
    frame.hasOldFindings = m_analyst.hasOldFindings(view, isMoving);
    frame.isComparing = comparison.isOn();
    // Two jobs may have other stages, so they are compared by their rows alone.
    if (picture.job) {
        frame.picture = std::make_shared<const Picture>(std::move(picture));
        return;
    }
    m_joins.addTo(view, request.selection, picture, frame);
    for (std::string* text : {&picture.explanation.title, &picture.explanation.text})
        *text = withLabels(view, *text);
    for (Finding& finding : frame.findings)
        finding.text = withLabels(view, finding.text);
    // What was found goes by the ids of keys, which are the same in both only if they are grouped alike, and
    // none has been forgotten.
    const bool sharesKeys =
        pinned && view.journal.firstSeq() == 1 && DecodePlan(pinned->scenario()) == DecodePlan(view.scenario());
    if (pinned)
        frame.pinned =
            std::make_shared<const Picture>(drawPinned(*pinned, picture, sharesKeys ? insights.matches : nullptr));
    frame.picture = std::make_shared<const Picture>(std::move(picture));
    m_earlier = insights.matches == nullptr ? frame.picture : nullptr;
}

void Presenter::presentUnfinished(const RunView& view, Frame& frame) {
    frame.isUnfinished = true;
    frame.isOutlined =
        hasOutline() && m_request.chips.empty() &&
        (!m_request.focusKey || std::ranges::count(frame.picture->timeline.keys, m_request.focusKey->id) > 0);
    if (frame.isOutlined) {
        Picture picture = m_outlinePicture ? *m_outlinePicture : m_outlinePicture.emplace(drawOutline(*frame.picture));
        picture.strip.results = drawStrip(view, nullptr).results;
        frame.picture = std::make_shared<const Picture>(std::move(picture));
        return;
    }
    Picture picture = *frame.picture;
    ViewRequest request = m_request;
    request.left = picture.timeline.range.start;
    request.width = picture.timeline.range.length();
    request.heights = picture.timeline.heights;
    request.kind = picture.kind;
    request.stage = picture.job ? std::optional(picture.job->stage) : std::nullopt;
    request.selection = {};
    request.rows = {};
    Picture sofar = drawPicture(view, request);
    picture.counts = sofar.counts;
    picture.found.reset();
    picture.strip = std::move(sofar.strip);
    if ((goesByArrival(picture.kind) ? view.position.clock : view.engine.newestEventTime()) >= *request.left) {
        picture.timeline = std::move(sofar.timeline);
        picture.delayField = std::move(sofar.delayField);
        picture.watermarks = std::move(sofar.watermarks);
        picture.windowRows = std::move(sofar.windowRows);
    }
    frame.picture = std::make_shared<const Picture>(std::move(picture));
}

Picture Presenter::drawPinned(const RunView& pinned, const Picture& main, const Matches* matches) const {
    ViewRequest request = m_request;
    request.left = main.timeline.range.start;
    request.width = main.timeline.range.length();
    request.axis = main.timeline.axis;
    request.rows = {};
    request.kind = main.kind;
    std::ranges::transform(main.timeline.lanes, std::back_inserter(request.laneKeys), &Lane::key);
    Picture picture = drawPicture(pinned, request, {.matches = matches});
    picture.timeline.heights = main.timeline.heights;
    return picture;
}

} // namespace tidemark
