#pragma once

#include "runtime/session.h"
#include "runtime/wakeup.h"

namespace tidemark {

/// A session that the test's own thread works.
class DrivenSession : private Wakeup, public Session {
public:
    explicit DrivenSession(const Scenario& scenario, WallClock clock = systemTime)
        : Session([this] { ring(); }, std::move(clock)) {
        open(scenario);
    }

    using Wakeup::wait;

    template <typename Predicate>
    Frame workUntil(Predicate isWanted) {
        for (;;) {
            const bool isBusy = work();
            if (Frame now = frame(); isWanted(now))
                return now;
            if (!isBusy)
                wait(kSecond);
        }
    }

    Picture settle() {
        return *workUntil([](const Frame& now) { return now.isSettled; }).picture;
    }

    Picture settleAtEnd() {
        transport().seekEnd();
        return settle();
    }
};

} // namespace tidemark
