#pragma once

#include "engine/stages/stage_flow.h"
#include "model/key_index.h"
#include "model/prefetch.h"

#include <absl/container/btree_map.h>
#include <absl/container/inlined_vector.h>

#include <vector>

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
        return m_index.lazy_emplace(probe,
                                    [&](const auto& construct) {
                                        construct(KeySlot{probe.hash, add(probe)});
                                    })
            ->id;
    }

    State& operator[](KeyId id) { return m_entries[id].state; }
    std::span<const Value> key(KeyId id) const { return m_entries[id].key; }
    std::size_t size() const { return m_index.size(); }

    /// These fetch what is about to be read: first the key's entry, and a little later what `erase` needs.
    void prefetch(KeyId id) const {
        for (std::size_t offset = 0; offset < sizeof(Entry) + kCacheLine - 1; offset += kCacheLine)
            fetchEarly(reinterpret_cast<const char*>(&m_entries[id]) + offset);
    }
    void prefetchIndex(KeyId id) const { m_index.prefetch(KeySlot{m_entries[id].hash, id}); }

    /// The number may then come to stand for another key.
    void erase(KeyId id) {
        m_index.erase(KeySlot{m_entries[id].hash, id});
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
    static constexpr std::size_t kCacheLine = 64;

    struct Entry {
        absl::InlinedVector<Value, 1> key;
        std::uint32_t hash = 0;
        bool isUsed = false;
        [[no_unique_address]] State state;
    };
    /// In blocks, so that growing copies little.
    class Entries {
    public:
        Entry& operator[](KeyId id) { return m_blocks[id / kBlock][id % kBlock]; }
        const Entry& operator[](KeyId id) const { return m_blocks[id / kBlock][id % kBlock]; }
        KeyId size() const { return m_size; }
        KeyId grow() {
            m_blocks.resize(m_size / kBlock + 1);
            m_blocks.back().emplace_back();
            return m_size++;
        }

    private:
        static constexpr KeyId kBlock = 4096;

        std::vector<std::vector<Entry>> m_blocks;
        KeyId m_size = 0;
    };
    struct Probe {
        std::uint32_t hash;
        const Values& row;
        const ColumnList& columns;
        const Entries& entries;

        bool isUnder(KeyId id) const {
            return std::ranges::equal(entries[id].key, columns, {}, {},
                                      [&](std::size_t column) -> const Value& { return row[column]; });
        }
    };

    KeyId add(const Probe& probe) {
        if (m_free.empty())
            m_free.push_back(m_entries.grow());
        const KeyId id = m_free.back();
        m_free.pop_back();
        if (m_free.size() > 1)
            prefetch(m_free.end()[-2]);
        Entry& entry = m_entries[id];
        for (const std::size_t column : probe.columns)
            entry.key.push_back(probe.row[column]);
        entry.hash = probe.hash;
        entry.isUsed = true;
        return id;
    }

    Entries m_entries;
    std::vector<KeyId> m_free;
    KeyIndex m_index;
};

/// Times at which to look at a key of such a table again. Those of one time come in the order in which they were set.
/// None is cancelled: the stage checks that it still applies.
class KeyAlarms {
public:
    void set(Millis time, KeyId key) { m_byTime[time].keys.push_back(key); }
    Millis next() const { return m_byTime.empty() ? kNever : m_byTime.begin()->first; }

    /// Removes the earliest, if the watermark has reached it. Keys that are due together lie far apart in memory, so
    /// their entries in `table` are fetched some at a time. `fetchParts(key)` then fetches what an entry points to.
    template <typename Table, typename Fetcher>
    std::optional<std::pair<Millis, KeyId>> takeDue(Millis watermark, const Table& table, Fetcher fetchParts) {
        if (m_byTime.empty() || next() > watermark)
            return std::nullopt;
        if (m_fetched == 0) {
            const auto keys = upcoming(watermark);
            for (const KeyId key : keys)
                table.prefetch(key);
            for (const KeyId key : keys)
                fetchParts(key);
            m_fetched = keys.size();
        }
        --m_fetched;
        auto& [time, due] = *m_byTime.begin();
        const std::pair alarm(time, due.keys[due.taken]);
        if (++due.taken == due.keys.size())
            m_byTime.erase(m_byTime.begin());
        return alarm;
    }

private:
    struct Due {
        absl::InlinedVector<KeyId, 4> keys;
        std::size_t taken = 0;
    };

    static constexpr std::size_t kAtATime = 32;

    absl::InlinedVector<KeyId, kAtATime> upcoming(Millis watermark) const {
        absl::InlinedVector<KeyId, kAtATime> keys;
        for (const auto& [time, due] : m_byTime) {
            if (time > watermark || keys.size() == kAtATime)
                break;
            const auto some = std::span(due.keys.data(), due.keys.size())
                                  .subspan(due.taken, std::min(due.keys.size() - due.taken, kAtATime - keys.size()));
            keys.insert(keys.end(), some.begin(), some.end());
        }
        return keys;
    }

    absl::btree_map<Millis, Due> m_byTime;
    std::size_t m_fetched = 0;
};

} // namespace tidemark
