#pragma once

#include "formats/records/record_decoder.h"
#include "model/batch.h"
#include "runtime/input_progress.h"
#include "sources/source.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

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
    static Expected<Feed> open(const Scenario& scenario);

    /// Does about a millisecond's work. `update` keeps its buffers; it may come back empty.
    void read(FeedUpdate& update);
    /// The next `read` ends every input where it stands.
    void endInputs() { m_isEnding = true; }

private:
    /// A source and its records that are decoded but not yet merged.
    struct Lane {
        std::unique_ptr<Source> source;
        InputId input = 0;
        Batch pending;
        std::size_t nextRecord = 0;
        std::size_t nextMark = 0;
        bool hasClock = false;
        bool hasEnded = false;

        bool isDrained() const { return nextRecord == pending.size() && nextMark == pending.marks.size(); }
        bool isAtMark() const;
        Timestamp nextTime() const;
    };

    explicit Feed(const Scenario& scenario);

    void refill(Lane& lane, FeedUpdate& update);
    static void startClock(Lane& lane);
    void merge(Batch& merged);
    static void moveNext(Lane& lane, Timestamp until, Batch& merged);
    void keepClockRising(Batch& batch);

    TimeDomain m_time;
    RecordDecoder m_decoder;
    std::vector<Lane> m_lanes;
    std::vector<InputProgress> m_inputs;
    Batch m_scratch;
    Timestamp m_clock = kMinusInfinity;
    bool m_isEnding = false;
};

} // namespace tidemark
