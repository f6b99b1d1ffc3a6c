#include "runtime/searcher.h"

namespace tidemark {

void Searcher::reset() {
    m_work.cancel();
    m_known.reset();
    m_asked.reset();
}

bool Searcher::collect() {
    std::optional<std::optional<Listing>> done = m_work.collect();
    if (!done)
        return false;
    m_known = std::move(*done);
    const Clock::time_point now = Clock::now();
    m_restsUntil = now + std::max<Clock::duration>(3 * (now - m_started), 200 * kMillisecond);
    return true;
}

void Searcher::follow(const RunView& view, const ViewRequest& request, bool isMoving, Insights& insights) {
    const ListingRequest wanted(request);
    // What was found further on must not show at an earlier moment.
    if ((!wanted.isNarrowed() && !wanted.ordersRows()) || (m_asked && m_asked->second > view.position))
        reset();
    const bool isSameSearch = m_known && m_known->request.searchesAs(wanted);
    insights.matches = isSameSearch ? m_known->matches.get() : nullptr;
    insights.listing = m_known && m_known->request == wanted ? &*m_known : nullptr;
    const bool isBehind =
        m_asked && m_asked->second != view.position && !isBusy() && (!isMoving || Clock::now() >= m_restsUntil);
    if ((!wanted.isNarrowed() && !wanted.ordersRows()) || (m_asked && m_asked->first == wanted && !isBehind))
        return;
    m_asked = {wanted, view.position};
    m_started = Clock::now();
    m_work.start([run = RunCopy(view), wanted,
                  known = isSameSearch && m_known->position == view.position ? m_known->matches : nullptr](
                     const Progress& progress) { return makeListing(run, wanted, known, progress); });
}

} // namespace tidemark
