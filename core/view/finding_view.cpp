#include "view/finding_view.h"

namespace tidemark {
namespace {

/// With as much again around it, so that the trouble stands out from what is usual.
void zoomToArrivals(const TimeSpan& during, const Picture& picture, ViewRequest& request) {
    const TimeSpan& all = picture.strip.arrivals;
    const Duration margin = std::max({during.length() / 2, all.length() / 100, kMillisecond});
    request.left = std::max(minus(during.start, margin), minus(all.start, margin / 10));
    request.width = elapsed(*request.left, std::min(plus(during.end, margin), plus(all.end, margin / 10)));
}

ViewRequest viewOfJobFinding(const Finding& finding, const Picture& picture, ViewRequest request) {
    request.stage = finding.stage;
    request.table = finding.target != Selection() ? TableKind::Journey : TableKind::Events;
    request.kind = isAboutWatermark(finding)               ? std::optional(TimelineKind::Watermarks)
                   : finding.code.starts_with("unmatched") ? std::optional(TimelineKind::Partners)
                                                           : std::nullopt;
    if (finding.code == "dropped_events" || finding.code == "late_group") {
        request.kind = TimelineKind::Delay;
        if (finding.during && finding.during->length() > kZeroDuration)
            zoomToArrivals(*finding.during, picture, request);
    }
    return request;
}

} // namespace

ViewRequest viewOfFinding(const Finding& finding, const Picture& picture, ViewRequest request) {
    constexpr Seq kFewRecords = 500;
    request.selection = finding.target;
    request.focusKey.reset();
    request.chips.clear();
    // A lesson or a sandbox holds its axes still.
    if (request.heights)
        return request;
    request.left.reset();
    request.width.reset();
    request.showsAll = true;
    if (finding.stage)
        return viewOfJobFinding(finding, picture, std::move(request));
    if (finding.code == "rejected_records")
        request.table = TableKind::Rejected;
    const bool isAboutMany = finding.during && picture.counts.records > kFewRecords && !picture.hasMadeUpClock;
    if (isAboutWatermark(finding) || finding.code == "idle_overtook_data" || isAboutMany) {
        request.kind = isAboutMany && !isAboutWatermark(finding) ? TimelineKind::Delay : TimelineKind::Watermarks;
        if (finding.during && finding.during->length() > kZeroDuration)
            zoomToArrivals(*finding.during, picture, request);
    } else if (isFinite(finding.time)) {
        // The range reaches from the event's window to the watermark that it met.
        const Duration window = picture.policy.window.traits().length;
        const Duration reach = std::clamp(finding.delay, kZeroDuration, picture.extent.length());
        request.kind = TimelineKind::EventByArrival;
        request.width = std::max(
            {4 * window, scaled(reach, 1.5), window > kZeroDuration ? window : picture.timeline.range.length()});
        request.left = minus(finding.time, *request.width / 4);
    }
    return request;
}

} // namespace tidemark
