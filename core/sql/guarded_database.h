#pragma once

#include "model/error.h"
#include "model/join_result.h"
#include "model/scenario.h"
#include "sql/memory_budget.h"

#include <functional>
#include <memory>
#include <span>

struct sqlite3;
struct sqlite3_stmt;

namespace tidemark {

struct SqliteCloser {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
};

using Statement = std::unique_ptr<sqlite3_stmt, SqliteCloser>;

struct QueryError {
    std::string message;
    /// In bytes from the start of the query; negative if unknown.
    int offset = -1;

    bool operator==(const QueryError&) const = default;
};

/// What a query can see of its firing.
struct QueryMoment {
    Timestamp at;
    TimeSpan window;
};

/// A database in memory, in which a stranger's query can do nothing but read, within a budget.
class GuardedDatabase {
public:
    explicit GuardedDatabase(const JoinSettings& settings);
    ~GuardedDatabase();
    GuardedDatabase(const GuardedDatabase&) = delete;
    GuardedDatabase& operator=(const GuardedDatabase&) = delete;

    /// For our own statements, which may write.
    Expected<void> execute(const std::string& sql);
    /// Replaces the rows of a table that has `width` columns.
    Expected<void> fill(const std::string& table, std::size_t width, std::span<const SqlRow* const> rows);

    tl::expected<Statement, QueryError> prepareQuery(const std::string& query);
    /// `goesOn`, if given, is asked now and then.
    Expected<SqlTable> runQuery(const Statement& query, const QueryMoment& moment, const std::function<bool()>& goesOn);

private:
    static int authorize(void* self, int action, const char* first, const char* second, const char*, const char*);
    static int spendSteps(void* self);
    Expected<SqlTable> collectRows(sqlite3_stmt* query);
    std::string lastError() const;

    std::int64_t m_maxSteps;
    std::int64_t m_maxBytes;
    MemoryBudget m_budget;
    std::unique_ptr<sqlite3, SqliteCloser> m_database;
    bool m_isGuarded = false;
    /// Why we stopped the query, which SQLite's own message would not say.
    std::string m_objection;
    QueryMoment m_moment;
    std::int64_t m_steps = 0;
    std::chrono::steady_clock::time_point m_deadline;
    std::function<bool()> m_goesOn;
};

std::string quotedName(std::string_view name);
/// Whether a word of a query needs quotes to be a name.
bool isQueryKeyword(std::string_view word);

} // namespace tidemark
