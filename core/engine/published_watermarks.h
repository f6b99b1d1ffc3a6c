#pragma once

#include "model/decision.h"

#include <vector>

namespace tidemark {

/// The watermark of each task, as the windows are told it.
class PublishedWatermarks {
public:
    Timestamp of(TaskId task = 0) const { return task < m_tasks.size() ? m_tasks[task].value : kMinusInfinity; }
    void set(TaskId task, Timestamp value) { entryOf(task).value = value; }

    /// How far it would ever get if no input had an end. Beyond that, it is the work of `on_end: flush`.
    Timestamp ceilingOf(TaskId task) const { return task < m_tasks.size() ? m_tasks[task].ceiling : kPlusInfinity; }
    void lowerCeiling(TaskId task, Timestamp value) { entryOf(task).ceiling = std::min(ceilingOf(task), value); }

private:
    struct Entry {
        Timestamp value = kMinusInfinity;
        Timestamp ceiling = kPlusInfinity;
    };

    Entry& entryOf(TaskId task) {
        if (task >= m_tasks.size())
            m_tasks.resize(task + std::size_t{1});
        return m_tasks[task];
    }

    std::vector<Entry> m_tasks;
};

} // namespace tidemark
