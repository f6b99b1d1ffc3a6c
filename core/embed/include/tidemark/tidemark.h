#pragma once

#include <tidemark/config.h>
#include <tidemark/result.h>

#include <functional>
#include <mutex>
#include <string_view>

namespace tidemark::embed {

using Callback = std::function<void(const Result&)>;

/// Windows of one kind over one stream. Any thread may call any member at any time, and so may the callback.
/// Dropping the last pointer to it stops it.
class TIDEMARK_EXPORT Window {
public:
    virtual ~Window() = default;

    /// Rows are refused until this is called. Returns false if the window has been stopped and not reset since.
    virtual bool start() = 0;
    /// Fires the open windows and refuses all further rows, also those that wait in `add`. It never waits for a
    /// reader, and unread results stay readable. Outside a callback, it returns after the last callback has.
    virtual void stop() = 0;
    /// Forgets all rows, windows and counts, but no result. A stopped window can then be started again.
    virtual Discarded reset() = 0;

    /// Waits while the channel is full, unless the window's own callback calls it.
    /// `input` names one of a scenario's inputs; by default the first.
    virtual Receipt add(const Row& row, std::string_view input = {}) = 0;
    /// The same for the text of one JSON object.
    virtual Receipt addJson(std::string_view json, std::string_view input = {}) = 0;
    /// Fires every window that has unreported rows.
    virtual void trigger() = 0;

    /// It gets the results from now on: in order, one at a time, with no lock held. What it throws is counted.
    virtual void setCallback(Callback callback) = 0;
    /// Waits for the next result in the channel. Gives none once the window is stopped and all are read, or if there
    /// is no channel. In the window's own callback it does not wait.
    virtual std::optional<Result> read() = 0;
    /// The same, but gives up after `timeout`, which is real time whatever the window's clock.
    virtual std::optional<Result> tryRead(Duration timeout = {}) = 0;

    virtual Counts counts() const = 0;
    /// New warnings: settings without effect, a guessed unit, skipped values, the callback's first exception.
    virtual std::vector<std::string> takeWarnings() = 0;
};

class SharedWindow;

/// A clock that moves only when it is told to, and never back. Several windows and threads can share one.
class TIDEMARK_EXPORT ManualClock {
public:
    explicit ManualClock(Timestamp start = {});

    Timestamp now() const;
    /// Whatever falls due fires before these return.
    void advance(Duration span);
    void advanceTo(Timestamp time);

private:
    friend class SharedWindow;

    void attach(std::weak_ptr<SharedWindow> window);
    void tickWindows();

    mutable std::mutex m_mutex;
    Timestamp m_now;
    std::vector<std::weak_ptr<SharedWindow>> m_windows;
};

/// How a window runs. None of it changes what is computed from given rows and arrival times.
struct Options {
    /// `add` waits while this many results are unread. With zero there is no channel.
    std::size_t channelCapacity = 0;
    /// Results carry their rows.
    bool keepRows = false;
    /// Without one, the window follows the system clock on a thread of its own.
    std::shared_ptr<ManualClock> clock{};
    /// How often that thread looks at the system clock.
    Duration tick = std::chrono::milliseconds(10);
};

/// Throws `ConfigError`.
TIDEMARK_EXPORT std::shared_ptr<Window> makeWindow(const Config& config, const Options& options = {});
/// The same from the text of a scenario file. Its inputs say how rows are read; none is opened.
TIDEMARK_EXPORT std::shared_ptr<Window> makeWindow(std::string_view scenario, const Options& options = {});

struct ExtractedTime {
    std::optional<Timestamp> time{};
    /// Why there is none.
    std::string reason{};
};

/// Reads event times exactly as a window does. Threads can share one.
class TIDEMARK_EXPORT TimestampExtractor {
public:
    /// Throws `ConfigError`.
    explicit TimestampExtractor(const TimeField& field);
    ~TimestampExtractor();

    ExtractedTime extract(const Row& row);
    ExtractedTime extractJson(std::string_view json);

private:
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace tidemark::embed
