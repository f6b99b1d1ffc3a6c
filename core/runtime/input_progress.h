#pragma once

#include "model/scenario.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

struct InputProgress {
    std::int64_t records = 0;
    bool hasEnded = false;
    /// The share read, if the input knows its length.
    std::optional<double> share;
    TimeUnit timeUnit = TimeUnit::Guess;
    /// Those of its first few records.
    std::vector<std::string> fields;
};

} // namespace tidemark
