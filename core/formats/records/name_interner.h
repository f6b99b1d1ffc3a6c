#pragma once

#include "model/key_index.h"
#include "model/name_room.h"
#include "model/names.h"

#include <absl/container/flat_hash_map.h>

#include <string>
#include <utility>

namespace tidemark {

constexpr TextId kNoText = ~TextId{0};

/// Gives ids to keys, partitions and texts, in the order in which they are first seen.
class NameInterner {
public:
    explicit NameInterner(NameRoom textRoom = kTextRoom) : m_textRoom(textRoom) {}

    /// The hash can be worked out ahead, on any thread.
    static std::size_t hashOf(std::string_view key) { return Ids::hasher()(absl::string_view(key.data(), key.size())); }
    KeyId key(std::string_view packedKey, std::size_t hash) {
        const Sought sought{static_cast<std::uint32_t>(hash), packedKey, m_keys};
        const auto known = m_keyIndex.find(sought);
        const KeyId id = known != m_keyIndex.end() ? known->id : addKey(sought);
        m_keys[id].lastRound = m_round;
        return id;
    }
    KeyId key(std::string_view packedKey) { return key(packedKey, hashOf(packedKey)); }
    /// `kNoText` if it is new and there is no room.
    TextId text(std::string_view text, bool isLiteral);
    /// The partition for one value of a partition field. `kNoPartition` if it is new and there is no room, unless a
    /// broker has announced it.
    PartitionId partition(InputId input, std::string_view inputName, KeyPart value, bool isAnnounced = false);
    /// A partition that no value leads to.
    PartitionId addPartition(PartitionName name);

    /// Gives the names that are new since the last call. The time between two calls is a round, and rounds count from
    /// 0.
    NewNames takeNewNames() {
        ++m_round;
        return std::exchange(m_new, {});
    }
    /// Counts as a use of the key in this round.
    void keepKey(KeyId key) { m_keys.at(key).lastRound = m_round; }
    /// New keys may take the ids that are idle, unless those have been used after `round`.
    void freeKeys(const std::vector<bool>& isIdle, std::int64_t round);

    /// The id for a partition that counts from the start; `value` leads to it from now on.
    void bindPartition(InputId input, KeyPart value, PartitionId partition);

private:
    using Ids = absl::flat_hash_map<std::string, std::uint32_t>;

    struct Key {
        std::string text;
        std::int64_t lastRound = 0;
    };
    struct Sought {
        std::uint32_t hash;
        std::string_view text;
        const std::vector<Key>& keys;

        bool isUnder(KeyId id) const { return keys[id].text == text; }
    };

    /// The id, and whether it is new. A new name takes from the room, if one is given; an id of ~0 says that it is
    /// full.
    static std::pair<std::uint32_t, bool> intern(Ids& ids, std::string_view name, std::size_t nextId, NameRoom* room);
    KeyId addKey(const Sought& sought);
    std::string_view partitionKey(InputId input, KeyPart value);

    std::vector<Key> m_keys;
    KeyIndex m_keyIndex;
    std::int64_t m_round = 0;
    /// The lowest id is last. A key keeps its id until another takes it, so no two ids ever have the same text.
    std::vector<KeyId> m_idleKeys;
    std::int64_t m_idleRound = 0;
    Ids m_strings;
    Ids m_literals;
    NameRoom m_textRoom;
    Ids m_partitions;
    NameRoom m_partitionRoom = kPartitionRoom;
    PartitionId m_partitionCount = 0;
    std::string m_scratch;
    NewNames m_new;
};

} // namespace tidemark
