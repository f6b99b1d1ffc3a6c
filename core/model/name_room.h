#pragma once

#include <cstddef>

namespace tidemark {

/// How many more names a table takes, and how many bytes they may have together. A run never forgets a partition or a
/// text, so those two tables have to be bounded.
struct NameRoom {
    std::size_t names;
    std::size_t bytes;

    /// False if a name of this size does not fit.
    bool take(std::size_t size) {
        if (names == 0 || bytes < size)
            return false;
        *this = {names - 1, bytes - size};
        return true;
    }
};

constexpr NameRoom kPartitionRoom{100'000, 16 << 20};
constexpr const char* kNoRoomForPartition =
    "its partition is new, and a run holds at most 100,000 partitions with 16 MiB of names. Set partition_field to a "
    "field with fewer values";

constexpr NameRoom kTextRoom{10'000'000, 512 << 20};
constexpr const char* kNoRoomForText =
    "it has a new text for first, last or count_distinct, and a run holds at most 10,000,000 different texts of "
    "512 MiB in all. Aggregate a field with fewer values, or a number";

} // namespace tidemark
