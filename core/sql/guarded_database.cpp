#include "sql/guarded_database.h"

#include "model/text.h"
#include "sql/functions.h"

#include <sqlite3.h>

#include <algorithm>
#include <array>

namespace tidemark {
namespace {

constexpr int kStepsPerCheck = 500;
constexpr std::string_view kOnlySelect = "a query must be one SELECT statement";

/// They make a result differ from run to run, or reach outside the database.
bool isRefusedFunction(std::string_view name) {
    constexpr std::array<std::string_view, 7> kRefused{"random",  "randomblob",    "load_extension",   "fts3_tokenizer",
                                                       "changes", "total_changes", "last_insert_rowid"};
    return std::ranges::find(kRefused, name) != kRefused.end();
}

void bindValue(sqlite3_stmt* statement, int place, const SqlValue& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value))
        sqlite3_bind_int64(statement, place, *integer);
    else if (const auto* number = std::get_if<double>(&value))
        sqlite3_bind_double(statement, place, *number);
    else if (const auto* text = std::get_if<std::string>(&value))
        sqlite3_bind_text64(statement, place, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8);
    else
        sqlite3_bind_null(statement, place);
}

SqlValue columnValue(sqlite3_stmt* statement, int column) {
    const int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL)
        return {};
    if (type == SQLITE_INTEGER)
        return std::int64_t{sqlite3_column_int64(statement, column)};
    if (type == SQLITE_FLOAT)
        return sqlite3_column_double(statement, column);
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
    const std::string_view text(bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
    if (type == SQLITE_TEXT)
        return std::string(text);
    std::string hex;
    for (const char byte : text)
        hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return hex;
}

} // namespace

void SqliteCloser::operator()(sqlite3* database) const {
    sqlite3_close_v2(database);
}

void SqliteCloser::operator()(sqlite3_stmt* statement) const {
    sqlite3_finalize(statement);
}

bool isQueryKeyword(std::string_view word) {
    // KEY is a keyword only in statements that a query cannot be, and a common column.
    return sqlite3_keyword_check(word.data(), static_cast<int>(word.size())) != 0 && lowerCase(word) != "key";
}

std::string quotedName(std::string_view name) {
    return inQuotes(name, '"');
}

GuardedDatabase::GuardedDatabase(const JoinSettings& settings)
    : m_maxSteps(settings.maxSteps), m_maxBytes(settings.maxMebibytes << 20), m_budget(m_maxBytes) {
    sqlite3* database = nullptr;
    sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, firingClockVfs());
    m_database.reset(database);
    if (database == nullptr)
        return;
    std::array<const char*, 3> kept{"json_each", "json_tree", nullptr};
    sqlite3_drop_modules(database, kept.data());
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(database, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 256);
    addSqlFunctions(database, m_moment.window);
    // The first use of a table-valued function declares its table, which the guard would refuse.
    std::ignore = execute(
        "PRAGMA temp_store = MEMORY; PRAGMA journal_mode = MEMORY; SELECT * FROM json_each('[]'), json_tree('[]')");
    sqlite3_set_authorizer(database, authorize, this);
}

GuardedDatabase::~GuardedDatabase() {
    m_budget.makeCurrent();
}

int GuardedDatabase::authorize(void* self, int action, const char* first, const char* second, const char* /*database*/,
                               const char* /*trigger*/) {
    auto& guarded = *static_cast<GuardedDatabase*>(self);
    if (!guarded.m_isGuarded || action == SQLITE_SELECT || action == SQLITE_RECURSIVE)
        return SQLITE_OK;
    if (action == SQLITE_READ && !lowerCase(first).starts_with("sqlite_") && !lowerCase(first).starts_with("pragma_"))
        return SQLITE_OK;
    if (action == SQLITE_FUNCTION && !isRefusedFunction(second))
        return SQLITE_OK;
    guarded.m_objection = action == SQLITE_FUNCTION
                              ? fmt::format("{}() is refused: a query must give the same result every time", second)
                              : fmt::format("{}, and read only the inputs", kOnlySelect);
    return SQLITE_DENY;
}

int GuardedDatabase::spendSteps(void* self) {
    auto& guarded = *static_cast<GuardedDatabase*>(self);
    guarded.m_steps += kStepsPerCheck;
    if (guarded.m_steps > guarded.m_maxSteps)
        guarded.m_objection = fmt::format("the query took more than {} steps: simplify it, or raise join.max_steps",
                                          formatCount(guarded.m_maxSteps));
    else if (std::chrono::steady_clock::now() > guarded.m_deadline)
        guarded.m_objection = "the query took too long: simplify it, use shorter values, or raise join.max_steps";
    else if (guarded.m_goesOn && !guarded.m_goesOn())
        guarded.m_objection = "the query was interrupted";
    return guarded.m_objection.empty() ? 0 : 1;
}

std::string GuardedDatabase::lastError() const {
    const int code = sqlite3_errcode(m_database.get());
    if (code == SQLITE_NOMEM || code == SQLITE_TOOBIG)
        return fmt::format("the join needs more than {} MiB, or makes too long a value: raise join.max_memory_mib",
                           m_maxBytes >> 20);
    return m_objection.empty() ? sqlite3_errmsg(m_database.get()) : m_objection;
}

Expected<void> GuardedDatabase::execute(const std::string& sql) {
    m_budget.makeCurrent();
    m_isGuarded = false;
    m_objection.clear();
    if (!m_database || sqlite3_exec(m_database.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        return failure("{}", lastError());
    return {};
}

Expected<void> GuardedDatabase::fill(const std::string& table, std::size_t width, std::span<const SqlRow* const> rows) {
    if (Expected<void> begun = execute("DELETE FROM " + quotedName(table) + "; BEGIN"); !begun)
        return begun;
    std::string sql = "INSERT INTO " + quotedName(table) + " VALUES (?";
    for (std::size_t column = 1; column < width; ++column)
        sql += ",?";
    sqlite3_stmt* prepared = nullptr;
    bool isSound = sqlite3_prepare_v2(m_database.get(), (sql + ")").c_str(), -1, &prepared, nullptr) == SQLITE_OK;
    const Statement insert(prepared);
    static const SqlValue kNull;
    for (auto row = rows.begin(); isSound && row != rows.end(); ++row) {
        for (std::size_t column = 0; column < width; ++column)
            bindValue(prepared, static_cast<int>(column) + 1, column < (*row)->size() ? (**row)[column] : kNull);
        sqlite3_step(prepared);
        isSound = sqlite3_reset(prepared) == SQLITE_OK;
    }
    if (isSound)
        return execute("COMMIT");
    const std::string reason = lastError();
    std::ignore = execute("ROLLBACK");
    return failure("{}", reason);
}

tl::expected<Statement, QueryError> GuardedDatabase::prepareQuery(const std::string& query) {
    m_budget.makeCurrent();
    m_isGuarded = true;
    m_objection.clear();
    sqlite3_stmt* prepared = nullptr;
    const char* rest = nullptr;
    if (!m_database || sqlite3_prepare_v2(m_database.get(), query.c_str(), -1, &prepared, &rest) != SQLITE_OK)
        return tl::unexpected(QueryError{lastError(), sqlite3_error_offset(m_database.get())});
    Statement statement(prepared);
    if (!statement || sqlite3_stmt_readonly(prepared) == 0 || sqlite3_stmt_isexplain(prepared) != 0 ||
        sqlite3_column_count(prepared) == 0)
        return tl::unexpected(QueryError{std::string(kOnlySelect)});
    if (sqlite3_bind_parameter_count(prepared) > 0)
        return tl::unexpected(QueryError{"a query has no parameters: put a name such as \"$id\" in double quotes"});

    sqlite3_stmt* next = nullptr;
    const int code = sqlite3_prepare_v2(m_database.get(), rest, -1, &next, nullptr);
    if (Statement(next) || code != SQLITE_OK)
        return tl::unexpected(QueryError{std::string(kOnlySelect), static_cast<int>(rest - query.c_str())});
    return statement;
}

Expected<SqlTable> GuardedDatabase::runQuery(const Statement& query, const QueryMoment& moment,
                                             const std::function<bool()>& goesOn) {
    // One step on a huge value can take as long as millions of others, so values are capped and time has a backstop.
    constexpr std::int64_t kLongestValueShare = 64;
    constexpr std::int64_t kSlowestStepsPerMillisecond = 75'000;
    sqlite3* database = m_database.get();
    m_budget.makeCurrent();
    m_isGuarded = true;
    m_objection.clear();
    m_moment = moment;
    m_goesOn = goesOn;
    m_steps = 0;
    m_deadline = std::chrono::steady_clock::now() + kSecond + m_maxSteps / kSlowestStepsPerMillisecond * kMillisecond;
    setFiringClock(moment.at);
    const int usualLength =
        sqlite3_limit(database, SQLITE_LIMIT_LENGTH, static_cast<int>(m_maxBytes / kLongestValueShare));
    sqlite3_progress_handler(database, kStepsPerCheck, spendSteps, this);
    sqlite3_stmt_status(query.get(), SQLITE_STMTSTATUS_VM_STEP, 1); // so that checks fall on the same steps every time

    Expected<SqlTable> result = collectRows(query.get());

    sqlite3_reset(query.get());
    sqlite3_progress_handler(database, 0, nullptr, nullptr);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, usualLength);
    return result;
}

Expected<SqlTable> GuardedDatabase::collectRows(sqlite3_stmt* query) {
    SqlTable table;
    std::int64_t bytes = 0;
    int code = SQLITE_OK;
    while ((code = sqlite3_step(query)) == SQLITE_ROW) {
        SqlRow& row = table.rows.emplace_back();
        row.reserve(static_cast<std::size_t>(sqlite3_column_count(query)));
        for (int column = 0; column < sqlite3_column_count(query); ++column) {
            const auto* text = std::get_if<std::string>(&row.emplace_back(columnValue(query, column)));
            bytes += static_cast<std::int64_t>(2 * sizeof(SqlValue) + (text != nullptr ? text->size() : 0));
        }
        if (bytes > m_maxBytes)
            return failure("the result is larger than {} MiB: add a LIMIT, or raise join.max_memory_mib",
                           m_maxBytes >> 20);
    }
    if (code != SQLITE_DONE)
        return failure("{}", lastError());
    for (int column = 0; column < sqlite3_column_count(query); ++column) {
        const char* name = sqlite3_column_name(query, column);
        table.columns.push_back(uniqueColumnName(table.columns, name != nullptr ? name : ""));
    }
    return table;
}

} // namespace tidemark
