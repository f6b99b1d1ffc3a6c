#pragma once

#include "formats/descriptor.h"
#include "sources/source.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>

namespace tidemark {

/// What passes between a connection's thread and its source: a bounded queue of records, its state, and the request
/// to stop.
class Channel {
public:
    Channel(InputSettings input, InputId id, std::function<void()> onNews);

    const InputSettings& input() const { return m_input; }
    InputId id() const { return m_id; }

    // For the connection.

    /// Moves the batch's content into the queue, and waits while that is full.
    void deliver(RawBatch& batch);
    bool isBackedUp() const;
    /// `Connecting` with a reason means that the input is down.
    void setState(InputState state, std::string detail);
    /// The share read so far, of an input that has an end.
    void setProgress(double share);
    /// Stops the connection, which then ends with this error.
    void fail(const Error& error);
    void setLost(std::int64_t datagrams);
    /// Each text is passed on once.
    void warn(const std::string& text);
    void warnAll(const std::vector<std::string>& texts);
    bool isStopping() const;
    /// It has been asked to stop, and has had its time to take in what had already reached this machine.
    bool isOutOfTime() const;
    /// Readable once it should stop.
    int stopDescriptor() const { return m_stopSignal.reader.get(); }
    /// False, and at once, if it should stop.
    bool pause(Duration span) const;
    void finish(const Expected<void>& outcome);

    // For the source.

    Expected<ReadState> take(RawBatch& batch);
    SourceStatus status() const;
    std::optional<double> progress() const;
    std::vector<std::string> takeWarnings();
    void requestStop();
    /// Nobody reads any more. False if the connection has not finished in the time that it had.
    bool abandon();

private:
    using Clock = std::chrono::steady_clock;

    bool hasRoom() const;
    void announce() const;

    const InputSettings m_input;
    const InputId m_id;
    Pipe m_stopSignal;

    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    /// Null once abandoned.
    std::function<void()> m_onNews;
    std::deque<RawBatch> m_queue;
    std::size_t m_queuedBytes = 0;
    SourceStatus m_status{.state = InputState::Connecting};
    bool m_isDown = false;
    std::set<std::string> m_warned;
    std::vector<std::string> m_warnings;
    std::optional<Clock::time_point> m_stopRequested;
    std::optional<Expected<void>> m_outcome;
    std::optional<Error> m_failure;
    std::optional<double> m_progress;
};

} // namespace tidemark
