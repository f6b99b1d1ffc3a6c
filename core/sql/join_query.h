#pragma once

#include "model/event.h"
#include "sql/guarded_database.h"

#include <set>

namespace tidemark {

/// One input's part in a firing.
struct InputRows {
    /// The fields seen so far. They only ever grow at the end.
    std::span<const std::string> columns;
    std::vector<const SqlRow*> rows;
};

/// A scenario's query, fitted to tables whose columns become known only as records come.
class JoinQuery {
public:
    JoinQuery(const JoinSettings& settings, const std::vector<InputSettings>& inputs);

    /// Fails, with the place, if no data could make the query valid.
    Expected<void> check();
    bool reads(InputId input) const;

    /// `inputs` has an entry for each of the scenario's.
    JoinResult run(std::span<const InputRows> inputs, const QueryMoment& moment,
                   const std::function<bool()>& goesOn = {});

    /// Each is returned once.
    std::vector<std::string> takeWarnings() { return std::exchange(m_warnings, {}); }

private:
    struct Table {
        InputId input;
        std::string name;
        std::vector<std::string> seen;
        /// Columns that the query names and no record has had.
        std::vector<std::string> assumed;
    };

    using Prepared = tl::expected<Statement, QueryError>;

    void findTables(const std::vector<InputSettings>& inputs);
    /// Makes the tables afresh.
    Prepared prepare();
    Prepared prepareWithAssumptions();
    /// Each of these tries to mend an error of the query, and returns false if it cannot.
    bool assumeColumn(const QueryError& error, const std::string& reference);
    bool assumeEverywhere(const std::string& column);
    bool withdrawAssumption(const std::string& column);
    Expected<SqlTable> query(std::span<const InputRows> inputs, const QueryMoment& moment,
                             const std::function<bool()>& goesOn);
    void warnOfAssumptions();
    std::string describe(const QueryError& error) const;

    JoinSettings m_settings;
    GuardedDatabase m_guarded;
    std::set<std::string> m_indexedColumns;
    std::vector<Table> m_tables;
    std::string m_inputNames;
    /// None until it has been fitted to the tables' present columns.
    std::optional<Prepared> m_prepared;
    std::set<std::string> m_warned;
    std::vector<std::string> m_warnings;
};

} // namespace tidemark
