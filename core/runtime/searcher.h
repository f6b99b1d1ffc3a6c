#pragma once

#include "runtime/background.h"
#include "view/listing.h"
#include "view/picture.h"

namespace tidemark {

/// Searches and sorts the run at the playhead on another thread, so that no frame waits for that.
class Searcher {
public:
    explicit Searcher(std::function<void()> onDone) : m_work(std::move(onDone)) {}

    /// For a new run.
    void reset();
    /// True if there is something new to show.
    bool collect();

    bool isBusy() const { return m_work.isBusy(); }

    /// Starts what is out of date, and adds what is ready to `insights`. While the playhead moves, it rests in between.
    void follow(const RunView& view, const ViewRequest& request, bool isMoving, Insights& insights);

private:
    using Clock = std::chrono::steady_clock;

    std::optional<Listing> m_known;
    std::optional<std::pair<ListingRequest, Position>> m_asked;
    Clock::time_point m_started;
    Clock::time_point m_restsUntil;
    Background<std::optional<Listing>> m_work;
};

} // namespace tidemark
