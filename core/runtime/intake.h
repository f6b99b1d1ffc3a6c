#pragma once

#include "history/journal.h"
#include "runtime/feed_thread.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace tidemark {

/// A journal, the inputs that fill it, and what they have had to say.
class Intake {
public:
    /// `onUpdate` is called on another thread when `takeUpdate` has something to do.
    Intake(const Scenario& scenario, std::function<void()> onUpdate, WallClock clock = systemTime);

    /// Moves the next batch into the journal. False if none is waiting.
    bool takeUpdate();
    void endInputs() { m_feed.endInputs(); }
    /// Now and then, asks which keys the journal's run has no more use for, so that new keys can take their ids.
    /// That run must have caught up.
    void freeKeys(const std::function<std::vector<bool>()>& forgetIdleKeys);
    /// Empties the journal and fills it again for an edited scenario, with the same records and the same open sources.
    void decodeAgain(const Scenario& scenario);

    Journal& journal() { return m_journal; }
    const Journal& journal() const { return m_journal; }
    bool isComplete() const { return m_update.isLast; }
    const std::vector<InputProgress>& inputs() const { return m_update.inputs; }
    /// The share read, if every input knows its length.
    std::optional<double> share() const;
    const std::vector<std::string>& warnings() const { return m_warnings; }
    const std::vector<Error>& errors() const { return m_errors; }

private:
    FeedThread m_feed;
    FeedUpdate m_update;
    Journal m_journal;
    std::int64_t m_updateCount = 0;
    std::int64_t m_keysAtFreeing = 0;
    /// The journal that is being decoded again, whose text the new one shares.
    std::optional<Journal> m_past;
    std::vector<std::string> m_warnings;
    std::vector<Error> m_errors;
};

} // namespace tidemark
