#pragma once

#include "analysis/search.h"

namespace tidemark {

/// The events of one key, or of one value of a field.
struct Group {
    /// Set if it is a key.
    std::optional<KeyId> key;
    /// The key's label, or the value. None stands for a missing value.
    std::optional<std::string> name;
    std::int64_t events = 0;
    std::int64_t late = 0;
    std::int64_t lost = 0;
    Duration medianDelay{};
    /// 99% of the delays are no longer.
    Duration longDelay{};
    /// The arrival of its last event.
    Timestamp lastSeen;

    double lostShare() const { return static_cast<double>(lost) / static_cast<double>(events); }
};

/// By `field`, or by key if that is empty. The most lost come first. With `matches`, only those events count.
/// None if it was cancelled.
std::optional<std::vector<Group>> breakDown(const RunCopy& run, const std::string& field,
                                            const Matches* matches = nullptr, const Progress& progress = {});

} // namespace tidemark
