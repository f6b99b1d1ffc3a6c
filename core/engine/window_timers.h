#pragma once

#include "engine/window_store.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tidemark {

/// Times at which to look at a window again. Nothing is cancelled: whoever pops an entry checks that it still applies.
class WindowTimers {
public:
    struct Entry {
        Timestamp time;
        std::int64_t serial;
        WindowId window;

        bool operator>(const Entry& other) const {
            // Without a branch, since a heap's comparisons cannot be foreseen.
            return static_cast<int>(time > other.time) * 2 + static_cast<int>(serial > other.serial) >
                   static_cast<int>(time < other.time) * 2;
        }
    };

    Timestamp next() const { return m_next; }
    bool hasDue(Timestamp time) const { return m_next <= time && m_size > 0; }

    void set(Timestamp time, WindowId id, const Window& window) {
        const Entry entry{time, window.serial, id};
        ++m_size;
        m_next = std::min(m_next, time);
        for (SortedRun& run : m_runs) {
            if (run.empty() || entry > run.entries.back()) {
                run.entries.push_back(entry);
                return;
            }
        }
        m_others.push_back(entry);
        std::ranges::push_heap(m_others, isLater);
    }

    /// The window of an entry that will be popped in about so many steps, or `kNoWindow`.
    WindowId upcoming(std::size_t steps) const {
        const SortedRun& run = m_runs[m_lastRun];
        return run.head + steps < run.entries.size() ? run.entries[run.head + steps].window : kNoWindow;
    }

    Entry pop() {
        SortedRun* run = earliestRun();
        const Entry entry = run != nullptr ? run->front() : m_others.front();
        run != nullptr ? run->popFront() : popOther();
        if (run != nullptr)
            m_lastRun = static_cast<std::size_t>(run - m_runs.data());
        run = earliestRun();
        m_next = --m_size == 0 ? kPlusInfinity : run != nullptr ? run->front().time : m_others.front().time;
        return entry;
    }

private:
    /// A queue that costs nothing while it is empty, since every task has timers of its own.
    struct SortedRun {
        std::vector<Entry> entries;
        std::size_t head = 0;

        bool empty() const { return entries.empty(); }
        const Entry& front() const { return entries[head]; }
        void popFront() {
            if (++head * 2 >= entries.size())
                entries.erase(entries.begin(), entries.begin() + static_cast<std::ptrdiff_t>(std::exchange(head, 0)));
        }
    };

    static bool isLater(const Entry& one, const Entry& other) { return one > other; }

    /// Takes the top off the heap. `std::pop_heap` branches at each level, which is slower.
    void popOther() {
        const Entry last = m_others.back();
        m_others.pop_back();
        std::size_t hole = 0;
        for (std::size_t child = 1; child + 1 < m_others.size(); child = 2 * hole + 1) {
            child += static_cast<std::size_t>(m_others[child] > m_others[child + 1]);
            m_others[hole] = m_others[child];
            hole = child;
        }
        if (2 * hole + 2 == m_others.size())
            m_others[std::exchange(hole, 2 * hole + 1)] = m_others.back();
        for (; hole > 0 && m_others[(hole - 1) / 2] > last; hole = (hole - 1) / 2)
            m_others[hole] = m_others[(hole - 1) / 2];
        if (!m_others.empty())
            m_others[hole] = last;
    }

    /// Null if the earliest entry is among the others.
    SortedRun* earliestRun() {
        SortedRun* earliest = nullptr;
        for (SortedRun& run : m_runs) {
            if (!run.empty() && (earliest == nullptr || earliest->front() > run.front()))
                earliest = &run;
        }
        return earliest != nullptr && (m_others.empty() || m_others.front() > earliest->front()) ? earliest : nullptr;
    }

    /// Most timers are set nearly in order, and a few sorted runs spare them the heap.
    std::array<SortedRun, 3> m_runs;
    /// A heap, with the earliest first.
    std::vector<Entry> m_others;
    std::size_t m_lastRun = 0;
    std::size_t m_size = 0;
    Timestamp m_next = kPlusInfinity;
};

} // namespace tidemark
