#include "state/view_state.h"

#include "runtime/session.h"
#include "view/viewport.h"

namespace tidemark {
namespace {

Duration asWidth(Duration width) {
    return std::clamp(width, Duration(20), 25'000 * 365 * kDay);
}

/// Held heights zoom and pan with the range, so that the diagonal stays where it is.
std::optional<Heights> carryHeights(const ViewRequest& from, const ViewRequest& to) {
    if (!from.heights || !from.left || !from.width || !to.left || !to.width || from.axis != to.axis)
        return std::nullopt;
    const auto carry = [&](double height) {
        return static_cast<double>(toMicros(*to.left)) +
               (height - static_cast<double>(toMicros(*from.left))) * toSeconds(*to.width) / toSeconds(*from.width);
    };
    return Heights{carry(from.heights->low), carry(from.heights->high)};
}

} // namespace

void ViewState::adopt(ViewRequest request) {
    if (request == m_request)
        return;
    const bool hasMoved =
        request.left != m_request.left || request.width != m_request.width || request.axis != m_request.axis;
    // A view that chose itself must not turn into another one under the user's hand.
    if (hasMoved && !request.kind && showsArrivals())
        request.kind = m_link.picture()->kind;
    if (hasMoved && request.heights == m_request.heights)
        request.heights = carryHeights(m_request, request);
    send(std::move(request));
}

void ViewState::send(ViewRequest request) {
    m_request = std::move(request);
    m_link.post([request = m_request](Session& session) { session.setView(request); }, Worker::Topic::View);
    emit changed();
}

TimeSpan ViewState::range() const {
    const TimeSpan shown =
        m_link.picture() != nullptr ? m_link.picture()->timeline.range : TimeSpan{{}, Timestamp(kMinute)};
    const Timestamp left = m_request.left.value_or(shown.start);
    return {left, plus(left, m_request.width.value_or(shown.length()))};
}

void ViewState::reveal(const Selection& selection, Timestamp time) {
    ViewRequest request = m_request;
    request.selection = selection;
    // The Partners view finds its way to the selection.
    if (const Picture* picture = m_link.picture(); picture != nullptr && picture->kind == TimelineKind::Partners)
        request.left = isFinite(time) && range().contains(time) ? std::optional(range().start) : std::nullopt;
    else if (isFinite(time) && !range().contains(time) && !showsArrivals())
        request.left = minus(time, range().length() / 3);
    adopt(std::move(request));
}

void ViewState::zoom(double factor, std::optional<double> anchor) {
    const TimeSpan before = range();
    ViewRequest request = m_request;
    request.width = asWidth(scaled(before.length(), factor));
    if (anchor || request.left)
        request.left = plus(before.start, scaled(before.length() - *request.width, anchor.value_or(0.5)));
    adopt(std::move(request));
}

void ViewState::pan(double share) {
    set(&ViewRequest::left, plus(range().start, scaled(range().length(), share)));
}

void ViewState::showRange(const TimeSpan& range) {
    ViewRequest request = m_request;
    request.left = minus(range.start, range.length() / 50);
    request.width = asWidth(scaled(range.length(), 1.04));
    adopt(std::move(request));
}

void ViewState::showAll() {
    set(&ViewRequest::heights, std::nullopt);
    if (m_link.picture() != nullptr)
        showRange(showsArrivals() ? m_link.picture()->strip.arrivals : m_link.picture()->extent);
}

void ViewState::chooseKind(TimelineKind kind) {
    ViewRequest request = m_request;
    request.kind = kind;
    const Picture* picture = m_link.picture();
    if (picture != nullptr && !request.heights) {
        const bool hasBars = range().length() < 20 * picture->policy.window.traits().length;
        const bool overlaps = range().overlaps(goesByArrival(kind) ? picture->strip.arrivals : picture->extent);
        if (!overlaps || kind == TimelineKind::Partners || (kind == TimelineKind::Windows && !hasBars)) {
            request.left.reset();
            request.width.reset();
        }
    }
    send(std::move(request));
}

void ViewState::chooseStage(std::uint32_t stage) {
    ViewRequest request = m_request;
    request.stage = stage;
    request.rows.first = 0;
    send(std::move(request));
}

bool ViewState::showsArrivals() const {
    return m_link.picture() != nullptr && goesByArrival(m_link.picture()->kind);
}

void ViewState::narrow(const Chip& chip) {
    ViewRequest request = m_request;
    if (std::ranges::count(request.chips, chip) == 0)
        request.chips.push_back(chip);
    adopt(std::move(request));
    if (chip.times && !showsArrivals())
        showRange(*chip.times);
}

void ViewState::hold(const TimeSpan& range, const Heights& heights) {
    ViewRequest request = m_request;
    request.left = range.start;
    request.width = asWidth(range.length());
    request.kind = TimelineKind::EventByArrival;
    request.axis = VerticalAxis::Arrival;
    request.heights = heights;
    send(std::move(request));
}

void ViewState::holdAround(const TimeSpan& times) {
    ViewRequest request = m_request;
    tidemark::holdAround(times, request);
    send(std::move(request));
}

void ViewState::followPlayhead() {
    if (!m_request.heights)
        set(&ViewRequest::left, std::nullopt);
}

void ViewState::resetZoom() {
    ViewRequest request = m_request;
    request.left.reset();
    request.width.reset();
    adopt(std::move(request));
}

void ViewState::chooseTimeBase(TimeBase base) {
    m_chosenTimeBase = base;
    set(&ViewRequest::timeBase, base);
}

void ViewState::forgetDocument() {
    m_request.timeBase = m_chosenTimeBase;
    m_request.hidesWatermark = false;
    forgetPlace();
}

void ViewState::forgetPlace() {
    send({.timeBase = m_request.timeBase,
          .lanes = {0, m_request.lanes.count},
          .table = m_request.table,
          .rows = {0, m_request.rows.count},
          .hidesWatermark = m_request.hidesWatermark});
}

} // namespace tidemark
