#include "state/view_state.h"

#include "runtime/session.h"

namespace tidemark {
namespace {

Duration asWidth(Duration width) {
    return std::clamp(width, Duration(20), 25'000 * 365 * kDay);
}

} // namespace

void ViewState::adopt(ViewRequest request) {
    if (request == m_request)
        return;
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
    if (isFinite(time) && !range().contains(time))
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
    if (m_link.picture() != nullptr)
        showRange(m_link.picture()->extent);
}

void ViewState::resetZoom() {
    ViewRequest request = m_request;
    request.left.reset();
    request.width.reset();
    adopt(std::move(request));
}

void ViewState::forgetPlace() {
    adopt({.timeBase = m_request.timeBase,
           .lanes = {0, m_request.lanes.count},
           .table = m_request.table,
           .rows = {0, m_request.rows.count}});
}

} // namespace tidemark
