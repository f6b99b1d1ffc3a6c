#pragma once

#include "analysis/run_copy.h"
#include "audit/job_output.h"

#include <absl/container/flat_hash_map.h>

namespace tidemark {

/// Ties each role to a column of the job's output. The roles are `start`, `end`, `count`, each key field and each
/// aggregate. An empty column means that the output has none.
using ColumnMapping = std::map<std::string, std::string>;

/// In the order in which to show them.
std::vector<std::string> rolesOf(const Scenario& scenario);

/// One window as the job left it.
struct ActualResult {
    /// As the run interns it.
    std::string key;
    /// Either end is infinite if the output does not say it.
    TimeSpan window{kMinusInfinity, kPlusInfinity};
    /// Its last row in the output.
    std::size_t row = 0;
};

enum class MismatchKind { Missing, Extra, Different };
std::string_view nameOf(MismatchKind kind);

/// A window on which a run and the job's output disagree.
struct Mismatch {
    MismatchKind kind = MismatchKind::Different;
    std::string key;
    TimeSpan window;
    /// None if the run has no result for it.
    std::optional<FiringId> firing;
    /// None if the output has none.
    std::optional<std::size_t> row;
    /// The events that may make the difference: those that the run lost, or else the latest that it counted.
    std::vector<Seq> events;
};

/// How well a run reproduces the output.
struct Agreement {
    std::int64_t matched = 0;
    /// How many windows the run or the output has.
    std::int64_t of = 0;
    /// How far apart the numbers are, in all. It tells a near miss from a far one where neither matches.
    double distance = 0;
    /// The windows that are left out as still open, although the job has reported a later one of their key.
    std::int64_t overtaken = 0;

    bool isWhole() const { return matched == of && of > 0; }
    double share() const { return of > 0 ? static_cast<double>(matched) / static_cast<double>(of) : 0; }
    bool isBetterThan(const Agreement& other) const {
        return std::pair(share(), -distance) > std::pair(other.share(), -other.distance);
    }
};

/// The job's final results, ready to be held against any run with the same keys and aggregates.
class Lineup {
public:
    /// A column that holds the count, or an aggregate.
    struct Measure {
        std::string role;
        /// None for the count.
        std::optional<std::size_t> aggregate;
        const JobOutput::Column* column;
    };

    /// The output must outlive the lineup. `shift` is added to the output's times.
    static Expected<Lineup> of(const JobOutput& output, const ColumnMapping& mapping, const Scenario& scenario,
                               Duration shift = {});

    /// It adds each window that does not match to `mismatches`, if that is given.
    Agreement compare(const RunCopy& run, std::vector<Mismatch>* mismatches = nullptr) const;

    const std::vector<ActualResult>& results() const { return m_results; }
    const std::vector<Measure>& measures() const { return m_measures; }
    /// Null if the output does not have the window.
    const ActualResult* find(const std::string& key, const TimeSpan& window, bool areSessions) const;
    /// The rows that are not about a window, such as a summary.
    std::int64_t skippedRows() const { return m_skippedRows; }
    /// The rows that a later row of the same window replaces.
    std::int64_t replacedRows() const { return m_replacedRows; }

private:
    using Identity = std::tuple<std::size_t, std::int64_t, std::int64_t>;

    Identity identityOf(std::size_t key, const TimeSpan& window, bool areSessions) const;
    bool agrees(const RunCopy& run, FiringId firing, std::size_t row, double& distance) const;

    std::vector<ActualResult> m_results;
    std::vector<Measure> m_measures;
    absl::flat_hash_map<std::string, std::size_t> m_keys;
    absl::flat_hash_map<Identity, std::size_t> m_indexes;
    absl::flat_hash_map<std::string, Timestamp> m_latestByKey;
    bool m_hasStart = false;
    bool m_hasEnd = false;
    std::int64_t m_skippedRows = 0;
    std::int64_t m_replacedRows = 0;
};

/// The results of a run that a later one of the same window replaces.
std::int64_t replacedResults(const RunCopy& run);

/// Fills in the roles that `given` leaves out, by the columns' names, and where those do not tell, by their values.
ColumnMapping guessMapping(const JobOutput& output, const RunCopy& run, ColumnMapping given, Duration shift = {});

/// What a run's result has for the measure.
Cell valueOf(const Lineup::Measure& measure, const WindowValues& result);

/// Whether a number of the output is this one, as far as its digits go.
bool isWrittenAs(double number, std::string_view text);

} // namespace tidemark
