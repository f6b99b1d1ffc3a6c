#pragma once

#include "model/input_state.h"
#include "model/scenario.h"

namespace tidemark {

struct InputProgress : SourceStatus {
    std::int64_t records = 0;
    /// Records in the last whole second.
    std::int64_t rate = 0;
    /// The share read, if the input knows its length.
    std::optional<double> share;
    TimeUnit timeUnit = TimeUnit::Guess;
    /// Those of its first few records.
    std::vector<std::string> fields;

    bool hasEnded() const { return state == InputState::Ended || state == InputState::Failed; }
};

} // namespace tidemark
