#pragma once

#include <tidemark/config.h>

#include <map>
#include <memory>

namespace tidemark::embed {

/// One JSON value as text: an object, an array, or a number that fits no other type.
struct JsonText {
    std::string text;

    bool operator==(const JsonText&) const = default;
};

/// `std::monostate` is null. A `Timestamp` is read as its ISO 8601 text.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string, Timestamp, JsonText>;
using Row = std::map<std::string, Value>;

enum class Fate { OnTime, Late, Partial, Dropped, Unassigned, Filtered, Rejected, Control, Refused };
enum class Timing { Early, OnTime, Late };
enum class Cause { Watermark, Clock, Event, Count, Delay, Condition, Manual, EndOfInput, Batch };

/// The names that the command line prints, such as `on_time`.
TIDEMARK_EXPORT std::string nameOf(Fate fate);
TIDEMARK_EXPORT std::string nameOf(Timing timing);
TIDEMARK_EXPORT std::string nameOf(Cause cause);

/// What became of one row.
struct Receipt {
    Fate fate = Fate::Refused;
    /// Why it was rejected (it cannot be read) or refused (the window takes no rows now).
    std::string reason{};
};

/// The half-open range [start, end).
struct Slot {
    Timestamp start;
    Timestamp end;
    Duration duration;

    bool operator==(const Slot&) const = default;
};

struct Result {
    /// It withdraws an earlier result, which it repeats in all but `at`.
    bool isRetraction = false;
    /// The text of each `groupBy` field; none if the field is missing or null.
    std::map<std::string, std::optional<std::string>> key;
    /// Counting and global windows have none.
    std::optional<Slot> slot;
    /// By the aggregates' names. Numbers are `double`; `first` and `last` may give other types.
    std::map<std::string, Value> values;
    std::int64_t count = 0;
    /// In order of arrival; empty without `Options::keepRows`. Overlapping windows share them.
    std::vector<std::shared_ptr<const Row>> rows;
    Timing timing = Timing::OnTime;
    Cause cause = Cause::Watermark;
    /// How often this window fired before.
    std::int64_t pane = 0;
    /// The instant on the window's clock at which it was due.
    Timestamp at;
    /// The lowest and highest time of its rows; none if `count` is 0.
    std::optional<Timestamp> first;
    std::optional<Timestamp> last;
    /// None in processing time, and while it is infinite.
    std::optional<Timestamp> watermark;
};

/// Since the window was made or last reset.
struct Counts {
    /// Every row that was offered: the sum of `fates`.
    std::int64_t rows = 0;
    /// Has every fate.
    std::map<Fate, std::int64_t> fates;
    std::int64_t outOfOrder = 0;
    std::int64_t fired = 0;
    std::int64_t retracted = 0;
    /// Results and retractions that came while there was neither a callback nor a channel.
    std::int64_t unheard = 0;
    /// Calls of the callback that threw.
    std::int64_t callbackErrors = 0;

    /// These three say how things stand now.
    std::int64_t openWindows = 0;
    std::int64_t heldRows = 0;
    std::int64_t unread = 0;
};

/// What a reset threw away.
struct Discarded {
    /// All the rows taken since the window was made or last reset, reported or not.
    std::int64_t rows = 0;
    /// The windows that were still waiting to fire.
    std::int64_t openWindows = 0;

    bool operator==(const Discarded&) const = default;
};

} // namespace tidemark::embed
