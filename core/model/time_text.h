#pragma once

#include "model/error.h"
#include "model/time.h"

#include <string>
#include <string_view>

namespace tidemark {

/// Reads `250us`, `1.5s`, `1m30s`, `-2h`, `1000d`, `1w`, `6 d 2 h`.
Expected<Duration> parseDuration(std::string_view text);

/// Exact, in one whole or decimal unit, such as `4.146s`. `parseDuration` reads it back.
std::string formatDuration(Duration span);

/// Exact, in the units that people use, such as `6d 1h 13m 57.751s`. `parseDuration` reads it back.
std::string spellDuration(Duration span);

/// Rounded for reading, such as `2.6 s` or `3.5 h`.
std::string describeDuration(Duration span);

/// ISO 8601 in UTC with milliseconds, or microseconds where they are needed.
std::string formatIso(Timestamp time);

/// Milliseconds since the epoch, with decimals where they are needed.
std::string formatMillis(Timestamp time);

} // namespace tidemark
