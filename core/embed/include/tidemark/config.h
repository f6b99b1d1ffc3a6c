#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#define TIDEMARK_EXPORT __attribute__((visibility("default")))

namespace tidemark::embed {

using Duration = std::chrono::microseconds;
using Timestamp = std::chrono::sys_time<Duration>;

enum class TimeMode { Processing, Event };
enum class TimeUnit { Guess, Seconds, Milliseconds, Microseconds, Nanoseconds };
enum class Alignment { Epoch, FirstEvent };
enum class IdleMode { Advance, Exclude };
enum class Accumulation { Accumulating, Discarding, Retracting };
enum class LateFiring { Each, OnClose };

/// Where the boundaries of tumbling and sliding windows fall.
struct Boundaries {
    /// By default, the epoch in event time and the first event in processing time.
    std::optional<Alignment> align{};
    Duration offset{};
    /// An IANA name, for windows of whole days that start at local midnight.
    std::string timezone{};
};

struct Tumbling {
    Duration size{};
    Boundaries boundaries{};
};

struct Sliding {
    Duration size{};
    Duration slide{};
    Boundaries boundaries{};
};

struct Session {
    Duration gap{};
};

struct Counting {
    std::int64_t count = 0;
    /// Fires after every so many rows, with the last `count` or fewer. Zero means `count`.
    std::int64_t slide = 0;
};

struct Global {};

/// The field that says when a row happened, and how it is written.
struct TimeField {
    std::string name{};
    /// Of numbers. A guess is made once, from the first that is not zero.
    TimeUnit unit = TimeUnit::Guess;
    /// Of text, in strptime codes; by default ISO 8601.
    std::string format{};
    /// Of text that names none; by default UTC.
    std::string timezone{};
};

/// Zero turns `interval`, `idleTimeout` and `maxFutureSkew` off.
struct Watermark {
    Duration maxOutOfOrderness{};
    Duration interval{};
    Duration idleTimeout{};
    IdleMode idleMode = IdleMode::Advance;
    Duration maxFutureSkew{};
    /// If set, the watermark is read from this field instead of trailing the event times.
    std::string field{};
    /// Each value of this field has its own watermark, and the slowest one counts.
    std::string partitionField{};
    /// The values to wait for from the start.
    std::vector<std::string> partitions{};
};

/// Zero turns `count` and `delay` off.
struct Trigger {
    std::int64_t count = 0;
    Duration delay{};
    /// A condition on aggregates, such as `sum(value) > 100`.
    std::string when{};
    /// By default accumulating, but discarding for a global window.
    std::optional<Accumulation> accumulation{};
    LateFiring late = LateFiring::Each;
};

/// What a window computes. The members mean what the keys of a scenario file do.
struct Config {
    std::variant<Tumbling, Sliding, Session, Counting, Global> window{};
    TimeMode time = TimeMode::Processing;
    TimeField timeField{};
    std::vector<std::string> groupBy{};
    /// A condition on fields, such as `site = 'north'`.
    std::string filter{};
    Watermark watermark{};
    Duration allowedLateness{};
    Trigger trigger{};
    /// Such as `sum(value)` or `p99(latency)`.
    std::vector<std::string> aggregates{};
    std::optional<std::int64_t> maxOpenWindows{};
};

/// Has a line per problem, which starts with the scenario key at fault.
class TIDEMARK_EXPORT ConfigError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

} // namespace tidemark::embed
