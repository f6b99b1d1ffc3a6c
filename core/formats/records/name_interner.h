#pragma once

#include "model/names.h"

#include <absl/container/flat_hash_map.h>

#include <string>
#include <utility>

namespace tidemark {

/// Gives ids to keys, partitions and texts, in the order in which they are first seen.
class NameInterner {
public:
    KeyId key(std::string_view packedKey);
    TextId text(std::string_view text, bool isLiteral);
    /// The partition for one value of a partition field.
    PartitionId partition(InputId input, std::string_view inputName, KeyPart value);
    /// A partition that no value leads to.
    PartitionId addPartition(PartitionName name);

    NewNames takeNewNames() { return std::exchange(m_new, {}); }

    /// The id for a partition that counts from the start; `value` leads to it from now on.
    void bindPartition(InputId input, KeyPart value, PartitionId partition);

private:
    using Ids = absl::flat_hash_map<std::string, std::uint32_t>;

    /// The id, and whether it is new.
    static std::pair<std::uint32_t, bool> intern(Ids& ids, std::string_view name, std::size_t nextId);
    std::string_view partitionKey(InputId input, KeyPart value);

    Ids m_keys;
    Ids m_strings;
    Ids m_literals;
    Ids m_partitions;
    PartitionId m_partitionCount = 0;
    std::string m_scratch;
    NewNames m_new;
};

} // namespace tidemark
