#pragma once

#include "history/run_view.h"

#include <string>

namespace tidemark {

/// ` of pump`, or nothing if there are no keys.
std::string ofKey(const RunView& view, KeyId key);

/// What brought the watermark to `value`, which it has reached: `event #30 moved the watermark past 12:00:12`.
std::string describeCrossing(const RunView& view, Timestamp value);

/// `event #30`, `the idle timeout` and the like.
std::string describeMover(WatermarkCause cause, Seq after);

/// The record that brought the watermark to `value`; none if the clock or the end of an input did.
std::optional<Seq> recordThatReached(const RunView& view, Timestamp value);

/// Sentences on what keeps the watermark below `needed`, and what would release it.
std::string describeHoldUp(const RunView& view, Timestamp needed);

/// At most `limit` bytes, cut between characters and marked if it was cut.
std::string abridged(std::string_view text, std::size_t limit);

} // namespace tidemark
