#pragma once

#include "history/run_view.h"
#include "model/text.h"

#include <string>

namespace tidemark {

/// ` of pump`, or nothing if there are no keys.
std::string ofKey(const RunView& view, KeyId key);

/// What brought the watermark of a key's task to `value`, which it has reached since record `since`:
/// `event #30 moved the watermark past 12:00:12`. It names the time `named`, which is `value` or just before it.
std::string describeCrossing(const RunView& view, KeyId key, Timestamp value, Timestamp named, Seq since);

/// `event #30`, `the idle timeout` and the like.
std::string describeMover(WatermarkCause cause, Seq after);

/// The record that brought the task's watermark to `value`; none if the clock or the end of an input did.
std::optional<Seq> recordThatReached(const RunView& view, TaskId task, Timestamp value, Seq since);

/// Sentences on what keeps the task's watermark below `needed`, and what would release it.
std::string describeHoldUp(const RunView& view, TaskId task, Timestamp needed);

/// Such as `Input "orders" has 3 partitions for 4 subtasks. Subtask 3 has none`. There is such a subtask.
std::string describeEmptySubtasks(const Scenario& scenario, const Subtasks& subtasks);

/// `task "orders/2"`, in the word of the run's engine.
std::string describePartition(const RunView& view, PartitionId id);

} // namespace tidemark
