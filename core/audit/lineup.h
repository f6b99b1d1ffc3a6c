#pragma once

#include "audit/measure.h"
#include "history/result_set.h"

#include <absl/container/flat_hash_map.h>

namespace tidemark {

/// What the job wrote for one key and one pair of bounds.
struct JobWindow {
    /// As the run interns it.
    std::string key;
    /// Either end is infinite if the output does not say it.
    TimeSpan bounds;
    /// In ascending order, with the retractions.
    absl::InlinedVector<std::size_t, 1> rows;
    /// Its last row is a retraction.
    bool isWithdrawn = false;

    /// The bounds, with one that is not known put at `length` from the other.
    TimeSpan spanning(Duration length) const {
        return {isFinite(bounds.start) ? bounds.start : minus(bounds.end, length),
                isFinite(bounds.end) ? bounds.end : plus(bounds.start, length)};
    }
    /// The rows that make its result: the last, or all if they are discarding panes.
    std::span<const std::size_t> resultRows(const Policy& policy) const {
        const std::span<const std::size_t> all(rows.data(), rows.size());
        return policy.trigger.accumulation == Accumulation::Discarding ? all : all.last(1);
    }
    /// It has the session's end. Kafka Streams ends a session at its last event, and the others a gap later.
    bool endsLike(const TimeSpan& session, Duration gap) const {
        return !isFinite(bounds.end) || bounds.end == session.end || bounds.end == minus(session.end, gap);
    }
};

/// The job's windows, ready to be held against any run with the same keys and aggregates.
class Lineup {
public:
    /// Of some of a run's results, how many the output has too, and how many of those with the same numbers.
    struct Sample {
        std::int64_t agreeing = 0;
        std::int64_t shared = 0;

        auto operator<=>(const Sample&) const = default;
    };

    /// The output must outlive the lineup. `shift` is added to the output's times.
    static Expected<Lineup> of(const JobOutput& output, const ColumnMapping& mapping, const RunCopy& run,
                               Duration shift = {});

    const JobOutput& output() const { return *m_output; }
    /// In the order of their first rows.
    const std::vector<JobWindow>& windows() const { return m_windows; }
    const std::vector<Measure>& measures() const { return m_measures; }

    /// The index of the job's window with just these bounds, even if it was withdrawn.
    std::optional<std::size_t> findExactly(const std::string& key, const TimeSpan& window) const;
    /// The index of the job's result for a window of the run. A session is known by its start.
    std::optional<std::size_t> find(const RunCopy& run, const std::string& key, const TimeSpan& window) const;
    /// A quick look, for choosing among columns or zones. `shift` is added to the run's times.
    Sample sample(const RunCopy& run, const ResultSet& results, Duration shift = {}) const;

    /// A time that the job's windows are known to reach, for the key or for any key.
    Timestamp latestOf(const std::string& key) const;
    Timestamp latest() const { return m_latest; }
    /// The rows that lack a window's start or end.
    std::int64_t skippedRows() const { return m_skippedRows; }
    /// The results that a later row with the same bounds replaces.
    std::int64_t replacedRows() const { return m_replacedRows; }

private:
    using Identity = std::tuple<std::size_t, std::int64_t, std::int64_t>;

    struct KeyFacts {
        std::size_t number = 0;
        Timestamp latest = kMinusInfinity;
    };

    Identity identityOf(const KeyFacts& key, const TimeSpan& window) const;
    void addRow(std::size_t row, std::string key, const TimeSpan& bounds, bool areSessions);

    const JobOutput* m_output = nullptr;
    std::vector<JobWindow> m_windows;
    std::vector<Measure> m_measures;
    absl::flat_hash_map<std::string, KeyFacts> m_keys;
    absl::flat_hash_map<Identity, std::size_t> m_indexes;
    /// By the number of the key and the start.
    absl::flat_hash_map<std::pair<std::size_t, std::int64_t>, std::vector<std::size_t>> m_sessions;
    Timestamp m_latest = kMinusInfinity;
    bool m_hasStart = false;
    bool m_hasEnd = false;
    std::int64_t m_skippedRows = 0;
    std::int64_t m_replacedRows = 0;
};

/// The results of a run that a later one with the same bounds replaces.
std::int64_t replacedResults(const RunCopy& run);

/// A column of the output, read as times. A missing value is `unknown`.
Expected<std::vector<Timestamp>> timesIn(const JobOutput::Column& column, Timestamp unknown);

} // namespace tidemark
