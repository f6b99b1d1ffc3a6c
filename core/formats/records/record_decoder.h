#pragma once

#include "model/batch.h"
#include "model/decode_plan.h"
#include "model/names.h"

#include <memory>
#include <string>
#include <vector>

namespace tidemark {

/// Turns raw records into events. One serves all the inputs of a run; each input's records must come in order.
class RecordDecoder {
public:
    explicit RecordDecoder(DecodePlan plan);
    RecordDecoder(RecordDecoder&&) noexcept;
    RecordDecoder& operator=(RecordDecoder&&) noexcept;
    ~RecordDecoder();

    /// Fills in everything else in `batch` from its raw records and marks.
    /// Until an input has had an arrival time, its events arrive at minus infinity.
    void decode(Batch& batch);
    /// Learns how the batch's records write times. `decode` does this itself, and `sortingTimeOf` needs it done.
    void survey(const RawBatch& batch);
    /// The value of the record's arrival field; minus infinity if it is unusable. Leaves the clock alone.
    Timestamp sortingTimeOf(const RawBatch& batch, std::size_t index);

    /// The first call includes the initial partitions, and without `group_by` the empty key.
    NewNames takeNewNames();
    /// The batch was decoded earlier, and is still on its way, so its keys keep their ids.
    void keepKeys(const Batch& batch);
    /// New keys may take the ids that were idle once the first `takenCount` results of `takeNewNames` were dealt with.
    void freeKeys(const std::vector<bool>& isIdle, std::int64_t takenCount);
    /// Each kind comes once per input and field.
    std::vector<std::string> takeWarnings();
    /// As set or guessed; `Guess` while it is unknown.
    TimeUnit timeUnit(InputId input) const;

private:
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace tidemark
