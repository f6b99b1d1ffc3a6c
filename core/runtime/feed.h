#pragma once

#include "formats/records/record_decoder.h"
#include "history/journal_reader.h"
#include "runtime/input_monitor.h"
#include "runtime/lanes.h"

namespace tidemark {

/// The time now; the system's is in whole milliseconds. Tests supply their own.
using WallClock = std::function<Timestamp()>;
Timestamp systemTime();

/// The next stretch of a journal.
struct FeedUpdate {
    Batch batch;
    NewNames names;
    std::vector<std::string> warnings;
    /// Inputs that failed. Each has ended, and the others go on.
    std::vector<Error> errors;
    std::vector<InputProgress> inputs;
    bool isLast = false;
};

/// Reads and decodes a scenario's inputs, and merges them by arrival time.
class Feed {
public:
    /// A live input that waits this long for Tidemark counts as behind.
    static constexpr Duration kShortestStall = 400 * kMillisecond;

    /// `onNews` is called on another thread when a source that was waiting has something.
    static Expected<Feed> open(const Scenario& scenario, const std::function<void()>& onNews, WallClock clock);
    Feed(Feed&&) = default;
    ~Feed();

    /// Does about a millisecond's work. `update` keeps its buffers; it may come back empty.
    /// False if there is no more to do until there is news, or time has passed.
    /// `wasHeldUp` says that the caller could not ask for `kShortestStall` or longer.
    bool read(FeedUpdate& update, bool wasHeldUp = false);
    /// Every input ends where it stands; a live one first hands over what it has received.
    void endInputs() { m_isEnding = true; }
    /// New keys may take the ids that were idle once `updateCount` updates of this decoding had been dealt with.
    void freeKeys(const std::vector<bool>& isIdle, std::int64_t updateCount);
    /// Delivers `past` again and goes on from there, all decoded for another scenario with the same sources.
    void decodeAgain(const Scenario& scenario, const Journal& past);

private:
    Feed(const Scenario& scenario, WallClock clock);

    void readPast(Batch& batch);
    bool readLanes(FeedUpdate& update);
    /// False if the source is waiting.
    bool refill(FeedLane& lane, FeedUpdate& update);
    Expected<ReadState> readSource(FeedLane& lane);
    void stamp(const FeedLane& lane, RawBatch& batch);
    static void markBehind(FeedLane& lane, Timestamp since, RawBatch& batch);
    void markStall(Batch& batch);
    void followBacklog(FeedLane& lane, ReadState state);

    /// A source can have records at this many reads in a row before it counts as having a backlog.
    static constexpr std::int64_t kLongestBurst = 8;

    Scenario m_scenario;
    WallClock m_wallClock;
    RecordDecoder m_decoder;
    std::vector<FeedLane> m_lanes;
    std::vector<InputMonitor> m_monitors;
    /// A recording has its inputs' ends among its marks.
    std::vector<bool> m_hasEndMark;
    std::optional<std::pair<Journal, JournalReader>> m_past;
    Batch m_scratch;
    Timestamp m_now = kMinusInfinity;
    Timestamp m_clock = kMinusInfinity;
    bool m_isEnding = false;
    bool m_wasHeldUp = false;
};

} // namespace tidemark
