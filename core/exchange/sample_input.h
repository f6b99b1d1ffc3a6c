#pragma once

#include "exchange/draft.h"

namespace tidemark::importing {

/// What a statement says of the stream that it reads.
struct SampleStream {
    std::string name;
    /// Empty in processing time.
    std::string timeField;
    std::string timeUnit = "ms";
};

/// A generator whose pace and length fill several of these windows.
Json pacedGenerator(const WindowSettings& window);

/// A record with the fields of `names`, whose values meet the condition if such were found.
Json recordMeeting(std::string_view condition, const Json& names);

/// Adds made-up input with the fields that the draft's keys, aggregates and filter read, and says so in a warning.
void addSampleInput(const SampleStream& stream, Draft& draft);

} // namespace tidemark::importing
