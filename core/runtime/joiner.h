#pragma once

#include "formats/records/row_reader.h"
#include "history/replay.h"
#include "sql/join_query.h"

namespace tidemark {

/// Keeps the rows of a run's records for as long as a window may need them, and runs the scenario's query on firings.
/// The engine must track members.
class Joiner {
public:
    /// The journal and the engine outlive it. `goesOn` can interrupt a query.
    Joiner(const Scenario& scenario, const Journal& journal, const Engine& engine, std::function<bool()> goesOn = {});

    /// Call it after each record's step, while the journal still has the record.
    void follow(Seq seq);
    JoinResult join(const Firing& firing);
    /// The tables that the query read in the last `join`, with at most so many rows each, and how many they had.
    std::vector<std::pair<SqlTable, std::size_t>> lastTables(std::size_t mostRows) const;

    /// Each is returned once.
    std::vector<std::string> takeWarnings();

private:
    struct Held {
        InputId input;
        std::vector<SqlRow> rows;
    };

    void readThrough(Seq seq);

    const Scenario& m_scenario;
    const Journal& m_journal;
    const Engine& m_engine;
    std::function<bool()> m_goesOn;
    JoinQuery m_query;
    std::vector<RowReader> m_readers;
    absl::flat_hash_map<Seq, Held> m_held;
    Seq m_lastRead;
    std::size_t m_nextSweep = 0;
    std::vector<InputRows> m_inputs;
    bool m_hasWarnedOfWidth = false;
};

} // namespace tidemark
