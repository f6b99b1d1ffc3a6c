#pragma once

#include "engine/stages/stage_flow.h"

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <deque>

namespace tidemark {

/// Keeps a state for each key under a number. A row finds it without a copy of its key, and a timer needs no search.
/// New keys lie together, so the recent ones stay in the processor's cache however many there are.
template <typename State>
class KeyTable {
public:
    /// The number of the key in these columns. A new key starts with an empty state.
    KeyId enter(const Values& row, const ColumnList& columns) {
        std::uint64_t hash = 0;
        for (const std::size_t column : columns)
            hash = absl::Hash<std::size_t>()(hash ^ row[column].hash());
        const Probe probe{static_cast<std::uint32_t>(hash), row, columns, m_entries};
        return m_index.lazy_emplace(probe, [&](const auto& construct) { construct(Slot{probe.hash, add(probe)}); })->id;
    }

    State& operator[](KeyId id) { return m_entries[id].state; }
    std::span<const Value> key(KeyId id) const { return m_entries[id].key; }
    std::size_t size() const { return m_index.size(); }

    /// The number may then come to stand for another key.
    void erase(KeyId id) {
        m_index.erase(Slot{m_entries[id].hash, id});
        m_entries[id] = {};
        m_free.push_back(id);
    }

    template <typename Predicate>
    void eraseIf(Predicate isIdle) {
        for (KeyId id = 0; id < m_entries.size(); ++id) {
            if (m_entries[id].isUsed && isIdle(id))
                erase(id);
        }
    }

private:
    struct Entry {
        absl::InlinedVector<Value, 1> key;
        std::uint32_t hash = 0;
        bool isUsed = false;
        [[no_unique_address]] State state;
    };
    struct Slot {
        std::uint32_t hash;
        KeyId id;
    };
    struct Probe {
        std::uint32_t hash;
        const Values& row;
        const ColumnList& columns;
        const std::deque<Entry>& entries;
    };
    struct SlotHash {
        using is_transparent = void;
        std::size_t operator()(const auto& item) const { return item.hash * 0x9e37'79b9'7f4a'7c15U >> 8; }
    };
    struct SameKey {
        using is_transparent = void;
        bool operator()(const Slot& one, const Slot& other) const { return one.id == other.id; }
        bool operator()(const Slot& slot, const Probe& probe) const {
            return slot.hash == probe.hash &&
                   std::ranges::equal(probe.entries[slot.id].key, probe.columns, {}, {},
                                      [&](std::size_t column) -> const Value& { return probe.row[column]; });
        }
    };

    KeyId add(const Probe& probe) {
        if (m_free.empty()) {
            m_free.push_back(static_cast<KeyId>(m_entries.size()));
            m_entries.emplace_back();
        }
        const KeyId id = m_free.back();
        m_free.pop_back();
        Entry& entry = m_entries[id];
        for (const std::size_t column : probe.columns)
            entry.key.push_back(probe.row[column]);
        entry.hash = probe.hash;
        entry.isUsed = true;
        return id;
    }

    std::deque<Entry> m_entries;
    std::vector<KeyId> m_free;
    absl::flat_hash_set<Slot, SlotHash, SameKey> m_index;
};

/// Times at which to look at a key of such a table again. Those of one time come in the order in which they were set.
/// None is cancelled: the stage checks that it still applies.
class KeyAlarms {
public:
    void set(Millis time, KeyId key) { m_byTime[time].keys.push_back(key); }
    Millis next() const { return m_byTime.empty() ? kNever : m_byTime.begin()->first; }

    /// Removes the earliest, if the watermark has reached it.
    std::optional<std::pair<Millis, KeyId>> takeDue(Millis watermark) {
        if (m_byTime.empty() || next() > watermark)
            return std::nullopt;
        auto& [time, due] = *m_byTime.begin();
        const std::pair alarm(time, due.keys[due.taken]);
        if (++due.taken == due.keys.size())
            m_byTime.erase(m_byTime.begin());
        return alarm;
    }

private:
    struct Due {
        std::vector<KeyId> keys;
        std::size_t taken = 0;
    };

    absl::btree_map<Millis, Due> m_byTime;
};

} // namespace tidemark
