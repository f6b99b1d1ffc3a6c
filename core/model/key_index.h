#pragma once

#include "model/event.h"

#include <absl/container/flat_hash_set.h>

namespace tidemark {

struct KeySlot {
    std::uint32_t hash;
    KeyId id;
};

struct KeySlotHash {
    using is_transparent = void;
    std::size_t operator()(const auto& item) const { return item.hash * 0x9e37'79b9'7f4a'7c15U >> 8; }
};

struct SameKeySlot {
    using is_transparent = void;
    bool operator()(const KeySlot& one, const KeySlot& other) const { return one.id == other.id; }
    bool operator()(const KeySlot& slot, const auto& sought) const {
        return slot.hash == sought.hash && sought.isUnder(slot.id);
    }
};

/// Finds the id of a key that is kept elsewhere. What is sought has a `hash`, and says whether it `isUnder(id)`. The
/// index grows without reading any key, so that a million of them do not stall a live input.
using KeyIndex = absl::flat_hash_set<KeySlot, KeySlotHash, SameKeySlot>;

} // namespace tidemark
