#pragma once

#include "model/raw_batch.h"

#include <optional>
#include <string_view>

namespace tidemark {

/// A date and time as it was written.
struct WrittenTime {
    /// What the clock on the wall showed, as if it were UTC.
    Timestamp local;
    std::optional<Duration> utcOffset;
    /// The letters that name its zone, if it has no offset in digits. `utcOffset` is then the name's only meaning, if
    /// it has one.
    std::string_view zoneName;
    /// Day and month could be either way round, so `local` is only one of two readings.
    bool isAmbiguous = false;
};

/// It is the short name of some time zone, such as `JST`.
bool isZoneName(std::string_view word);

/// Reads ISO 8601, RFC 2822, access-log times, and dates with dots, slashes or month names.
std::optional<WrittenTime> parseDateText(std::string_view text, DateOrder order);

} // namespace tidemark
