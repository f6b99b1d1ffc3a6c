#pragma once

#include "analysis/fix.h"
#include "history/window_history.h"

#include <string>
#include <variant>
#include <vector>

namespace tidemark {

struct EventRef {
    Seq seq = 0;

    bool operator==(const EventRef&) const = default;
};

/// A row that reached a stage of a job.
struct RowRef {
    std::uint32_t stage = 0;
    Seq row = 0;

    bool operator==(const RowRef&) const = default;
};

/// What the user has picked. With nothing picked, the subject is the watermark.
using Selection = std::variant<std::monostate, EventRef, WindowRef, TimeSpan, RowRef>;

/// How a thing went, for choosing its colour.
enum class Tone { Neutral, Open, Good, Late, Lost };

Tone toneOf(Fate fate);
Tone toneOf(Timing timing);
Tone toneOf(WindowState state);
/// The names for people: `on time`, where output has `on_time`.
std::string labelOf(Fate fate);
std::string labelOf(Timing timing);
std::string labelOf(Cause cause);
std::string labelOf(WindowState state);

struct Fact {
    std::string label;
    std::string value;

    bool operator==(const Fact&) const = default;
};

struct TextTable {
    std::string title;
    std::vector<std::string> columns;
    std::vector<std::vector<std::string>> rows;

    bool operator==(const TextTable&) const = default;
};

/// What a selection means, in plain text.
struct Explanation {
    std::string title;
    std::string badge;
    Tone tone = Tone::Neutral;
    std::string text;
    std::vector<Fact> facts;
    std::vector<TextTable> tables;
    /// What would have kept a lost event.
    std::vector<Fix> remedies;
    /// The first of the record's fields.
    std::vector<Fact> fields;
    /// The raw record, cut short if it is very long.
    std::string record;

    bool operator==(const Explanation&) const = default;
};

class TrueResults;

/// Adds what the selection's window last emitted, beside its value with nothing dropped.
void addTrueValues(const RunView& view, const Selection& selection, const TrueResults& truth, Explanation& explanation);

Explanation explain(const RunView& view, const Selection& selection);

Explanation explainEvent(const RunView& view, Seq seq);
/// Its fields and its text.
void addRecord(const Scenario& scenario, const Journal& journal, Seq seq, Explanation& explanation);
Explanation explainWindow(const RunView& view, const WindowRef& wanted);
Explanation explainWatermark(const RunView& view);
Explanation explainRange(const RunView& view, const TimeSpan& range);

} // namespace tidemark
