#pragma once

#include "runtime/intake.h"
#include "support/scenarios.h"

#include <atomic>

namespace tidemark {

using Texts = std::vector<std::string>;

/// `{"n":7}`
std::string numbered(int number);
/// The records numbered from `first` to `last`.
Texts numbered(int first, int last);
std::string asLines(const Texts& texts);

/// Reads one input, named "in". Qt's events are processed while it waits, so that peers can live on the test's thread.
class LiveRun {
public:
    /// `edits` apply to the scenario. The input never gives up connecting, unless `input` says so.
    explicit LiveRun(const Json& input, const Edits& edits = {});

    /// Takes updates until the condition holds. Throws if the input ends first, or hangs.
    void waitUntil(const std::function<bool()>& condition);
    void waitForRecords(Seq count);
    void waitUntilLive();
    /// Until it is not connected, and says why.
    void waitUntilRetrying();
    /// Waits for the input to end by itself, and gives its error, if any.
    std::string waitForEnd();
    std::string stop();
    /// Sets the wall clock forward.
    void skip(Duration span) { m_skipped = m_skipped.load() + span; }

    /// Waits until it listens.
    std::uint16_t port();
    InputProgress status() const { return m_intake.inputs().empty() ? InputProgress() : m_intake.inputs().front(); }
    const Journal& journal() const { return m_intake.journal(); }
    const Texts& warnings() const { return m_intake.warnings(); }
    /// Of the records that were not rejected.
    Texts texts() const;
    Texts keys() const;
    Texts rejections() const;
    /// The results so far, or the lines of another type, as the command line prints them.
    std::vector<Json> results(std::string_view type = "fired") const;

private:
    Texts collect(bool rejected, const std::function<std::string(Seq)>& describe) const;

    Scenario m_scenario;
    std::atomic<Duration> m_skipped{};
    Wakeup m_wakeup;
    Intake m_intake;
};

} // namespace tidemark
