#pragma once

#include "engine/window_store.h"

#include <array>
#include <deque>
#include <queue>

namespace tidemark {

/// Times at which to look at a window again. Nothing is cancelled: whoever pops an entry checks that it still applies.
class WindowTimers {
public:
    struct Entry {
        Timestamp time;
        std::int64_t serial;
        WindowId window;

        bool operator>(const Entry& other) const {
            return time != other.time ? time > other.time : serial > other.serial;
        }
    };

    Timestamp next() const { return m_next; }
    bool hasDue(Timestamp time) const { return m_next <= time && m_size > 0; }

    void set(Timestamp time, WindowId id, const Window& window) {
        const Entry entry{time, window.serial, id};
        ++m_size;
        m_next = std::min(m_next, time);
        for (std::deque<Entry>& run : m_runs) {
            if (run.empty() || entry > run.back()) {
                run.push_back(entry);
                return;
            }
        }
        m_others.push(entry);
    }

    Entry pop() {
        std::deque<Entry>* run = earliestRun();
        const Entry entry = run != nullptr ? run->front() : m_others.top();
        run != nullptr ? run->pop_front() : m_others.pop();
        run = earliestRun();
        m_next = --m_size == 0 ? kPlusInfinity : run != nullptr ? run->front().time : m_others.top().time;
        return entry;
    }

private:
    /// Null if the earliest entry is among the others.
    std::deque<Entry>* earliestRun() {
        std::deque<Entry>* earliest = nullptr;
        for (std::deque<Entry>& run : m_runs) {
            if (!run.empty() && (earliest == nullptr || earliest->front() > run.front()))
                earliest = &run;
        }
        return earliest != nullptr && (m_others.empty() || m_others.top() > earliest->front()) ? earliest : nullptr;
    }

    /// Most timers are set nearly in order, and a few sorted runs spare them the heap.
    std::array<std::deque<Entry>, 3> m_runs;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> m_others;
    std::size_t m_size = 0;
    Timestamp m_next = kPlusInfinity;
};

} // namespace tidemark
