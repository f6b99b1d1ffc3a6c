#pragma once

#include "analysis/run_copy.h"
#include "history/stage_log.h"
#include "model/condition.h"

namespace tidemark {

/// One thing that a record must have in order to be shown. Several narrow each other.
struct Chip {
    enum class Kind {
        /// The record contains the text, in any letter case.
        Text,
        /// The same, but if some key is exactly that text, the record has that key.
        KeyOrText,
        Condition
    };

    Kind kind = Kind::Text;
    std::string text;
    /// What stands on the chip, if that is not its text.
    std::string label;
    /// The event times that it is about, if it is about some.
    std::optional<TimeSpan> times;

    const std::string& shown() const { return label.empty() ? text : label; }

    bool operator==(const Chip&) const = default;
};

/// Reads what was typed into a search: a time, a condition, or else a key or any text.
Expected<Chip> interpretSearch(std::string_view typed, const TimeDisplay& times);
Chip chipForValue(const std::string& field, const std::optional<std::string>& value);
Chip chipForTimes(const TimeSpan& span, const TimeDisplay& times);

/// A condition on records. It also knows `$fate`, `$seq`, and in seconds `$time`, `$arrival` and `$delay`.
Expected<Condition> parseSearchCondition(std::string_view text);

/// The records of a run that a search has found, and the windows that hold them.
class Matches {
public:
    /// With `key`, only its events. None if it was cancelled.
    static std::optional<Matches> find(const RunCopy& run, const std::vector<Chip>& chips, std::optional<KeyId> key,
                                       const Progress& progress);

    /// Ascending.
    const std::vector<Seq>& records() const { return m_records; }

    bool has(Seq seq) const {
        const auto index = static_cast<std::size_t>(seq - m_first);
        return index < m_bits.size() && m_bits[index];
    }

    bool hasKey(KeyId key) const { return key < m_keys.size() && m_keys[key]; }

    /// The key of all the events found, if they have the same.
    std::optional<KeyId> onlyKey() const;
    /// Whether an event that was found has this key and one of these times.
    bool touches(KeyId key, const TimeSpan& times) const;

    /// Those whose windows it touches, ascending.
    const std::vector<FiringId>& firings() const { return m_firings; }

    /// Of the records and the firings. It does not count open windows.
    const Counts& counts() const { return m_counts; }
    /// In a job, the rows of a stage that were made from the records, ascending, and what became of them.
    const std::vector<Seq>& rowsAt(std::size_t stage) const { return m_rows[stage]; }
    const OutcomeTally& tallyAt(std::size_t stage) const { return m_tallies[stage]; }

private:
    void summarise(const RunCopy& run);

    Seq m_first = 0;
    std::vector<bool> m_bits;
    std::vector<Seq> m_records;
    std::vector<bool> m_keys;
    std::vector<std::pair<KeyId, Timestamp>> m_events;
    std::vector<FiringId> m_firings;
    Counts m_counts;
    std::vector<std::vector<Seq>> m_rows;
    std::vector<OutcomeTally> m_tallies;
};

} // namespace tidemark
