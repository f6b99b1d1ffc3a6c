#include "sql/join_query.h"

#include "model/text.h"
#include "sql/equi_join.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace tidemark {
namespace {

/// A table needs a column even before it has had a record.
constexpr std::string_view kNoColumn = "(no columns yet)";

/// What SQLite's message says between `prefix` and `suffix`, if it starts so.
std::optional<std::string> subjectOf(const QueryError& error, std::string_view prefix, std::string_view suffix = {}) {
    if (!error.message.starts_with(prefix))
        return std::nullopt;
    const std::string rest = error.message.substr(prefix.size());
    return suffix.empty() ? rest : rest.substr(0, rest.rfind(suffix));
}

bool hasName(const std::vector<std::string>& names, const std::string& name) {
    return uniqueColumnName(names, name) != name;
}

/// Whether the error could go away once `*` stands for the real columns.
bool dependsOnWidth(const QueryError& error) {
    return std::ranges::any_of(std::array{"term out of range", "number of result columns", " columns", "more than "},
                               [&](const char* sign) { return error.message.find(sign) != std::string::npos; });
}

void dropStandIns(SqlTable& result) {
    for (auto column = std::ssize(result.columns) - 1; column >= 0; --column) {
        if (!result.columns.begin()[column].starts_with(kNoColumn))
            continue;
        result.columns.erase(result.columns.begin() + column);
        for (SqlRow& row : result.rows)
            row.erase(row.begin() + column);
    }
}

} // namespace

JoinQuery::JoinQuery(const JoinSettings& settings, const std::vector<InputSettings>& inputs)
    : m_settings(settings), m_guarded(settings), m_indexedColumns(outerJoinColumns(settings.query)) {
    for (const InputSettings& input : inputs)
        m_inputNames += (m_inputNames.empty() ? "" : ", ") + quotedName(input.name);
    findTables(inputs);
    std::ranges::sort(m_tables, {}, &Table::input);
}

/// SQLite names the tables that it lacks, one at a time, and a subquery's only once the columns before it are there.
void JoinQuery::findTables(const std::vector<InputSettings>& inputs) {
    for (Prepared prepared = prepareWithAssumptions(); !prepared; prepared = prepareWithAssumptions()) {
        const std::optional<std::string> name = subjectOf(prepared.error(), "no such table: ");
        auto input = std::ranges::find(inputs, name, &InputSettings::name);
        if (input == inputs.end() && name)
            input = std::ranges::find(inputs, lowerCase(*name),
                                      [](const InputSettings& each) { return lowerCase(each.name); });
        const auto id = static_cast<InputId>(input - inputs.begin());
        if (input == inputs.end() || reads(id))
            return;
        m_tables.push_back({id, input->name});
    }
}

bool JoinQuery::reads(InputId input) const {
    return std::ranges::find(m_tables, input, &Table::input) != m_tables.end();
}

Expected<void> JoinQuery::check() {
    const Prepared prepared = prepareWithAssumptions();
    const bool hasWildcard = m_settings.query.find('*') != std::string::npos;
    if (prepared || (hasWildcard && dependsOnWidth(prepared.error())))
        return {};
    return failure("{}", describe(prepared.error()));
}

JoinQuery::Prepared JoinQuery::prepare() {
    for (const Table& table : m_tables) {
        std::vector<std::string> columns;
        std::string indexes;
        for (const std::vector<std::string>* names : {&table.seen, &table.assumed}) {
            for (const std::string& name : *names) {
                columns.push_back(quotedName(name));
                if (m_indexedColumns.contains(lowerCase(name)) || m_indexedColumns.contains("*"))
                    indexes += fmt::format("CREATE INDEX \"({}, {})\" ON {} ({});", table.input, columns.size(),
                                           quotedName(table.name), columns.back());
            }
        }
        if (columns.empty())
            columns.push_back(quotedName(fmt::format("{} {}", kNoColumn, table.input)));
        const Expected<void> made =
            m_guarded.execute(fmt::format("DROP TABLE IF EXISTS {0}; CREATE TABLE {0} ({1}); {2}",
                                          quotedName(table.name), fmt::join(columns, ","), indexes));
        if (!made)
            return tl::unexpected(QueryError{made.error().message});
    }
    return m_guarded.prepareQuery(m_settings.query);
}

JoinQuery::Prepared JoinQuery::prepareWithAssumptions() {
    constexpr int kMostRounds = 200;
    for (Table& table : m_tables)
        table.assumed.clear();
    std::set<std::string> withdrawn;
    for (int round = 0;; ++round) {
        Prepared prepared = prepare();
        if (prepared || round == kMostRounds)
            return prepared;
        const QueryError error = prepared.error();
        bool isMended = false;
        // Newer versions of SQLite add a hint to a name that the query has in double quotes.
        if (const auto quoted = subjectOf(error, "no such column: \"", "\" - should this be"))
            isMended = assumeColumn(error, *quoted);
        else if (const auto reference = subjectOf(error, "no such column: "))
            isMended = assumeColumn(error, *reference);
        else if (const auto shared = subjectOf(error, "cannot join using column ", " - column"))
            isMended = assumeEverywhere(*shared);
        else if (const auto twice = subjectOf(error, "ambiguous column name: "))
            isMended = withdrawn.insert(*twice).second && withdrawAssumption(*twice);
        if (!isMended)
            return prepared;
    }
}

/// Only SQLite knows which table an alias means, so each is tried. A name may itself hold dots.
bool JoinQuery::assumeColumn(const QueryError& error, const std::string& reference) {
    for (const std::string& column : {reference.substr(reference.find('.') + 1), reference}) {
        for (Table& table : m_tables) {
            if (hasName(table.seen, column) || hasName(table.assumed, column))
                continue;
            table.assumed.push_back(column);
            if (const Prepared prepared = prepare(); prepared || prepared.error() != error)
                return true;
            table.assumed.pop_back();
        }
    }
    return false;
}

bool JoinQuery::assumeEverywhere(const std::string& column) {
    bool isAdded = false;
    for (Table& table : m_tables) {
        if (!hasName(table.seen, column) && !hasName(table.assumed, column)) {
            table.assumed.push_back(column);
            isAdded = true;
        }
    }
    return isAdded;
}

/// A name without a table may have been put in the wrong one, before the query named the right one.
bool JoinQuery::withdrawAssumption(const std::string& column) {
    return std::ranges::any_of(m_tables, [&](Table& table) { return std::erase(table.assumed, column) > 0; });
}

JoinResult JoinQuery::run(std::span<const InputRows> inputs, const QueryMoment& moment,
                          const std::function<bool()>& goesOn) {
    JoinResult result;
    for (const Table& table : m_tables) {
        if (inputs[table.input].rows.empty())
            result.missing.push_back(table.name);
    }
    result.wasSkipped = !result.missing.empty() && m_settings.onMissing == OnMissing::Skip;
    if (result.wasSkipped)
        return result;
    if (Expected<SqlTable> rows = query(inputs, moment, goesOn)) {
        static_cast<SqlTable&>(result) = std::move(*rows);
        dropStandIns(result);
    } else {
        result.error = rows.error().message;
        if (m_warned.size() < 100 && m_warned.insert(result.error).second)
            m_warnings.push_back("the join failed at a firing: " + result.error);
    }
    return result;
}

Expected<SqlTable> JoinQuery::query(std::span<const InputRows> inputs, const QueryMoment& moment,
                                    const std::function<bool()>& goesOn) {
    for (Table& table : m_tables) {
        if (const std::span columns = inputs[table.input].columns; columns.size() != table.seen.size()) {
            table.seen.assign(columns.begin(), columns.end());
            m_prepared.reset();
        }
    }
    if (!m_prepared) {
        m_prepared = prepareWithAssumptions();
        warnOfAssumptions();
    }
    if (!*m_prepared)
        return failure("{}", describe(m_prepared->error()));
    for (const Table& table : m_tables) {
        const std::size_t width = std::max<std::size_t>(table.seen.size() + table.assumed.size(), 1);
        if (const Expected<void> filled = m_guarded.fill(table.name, width, inputs[table.input].rows); !filled)
            return tl::unexpected(filled.error());
    }
    return m_guarded.runQuery(**m_prepared, moment, goesOn);
}

void JoinQuery::warnOfAssumptions() {
    for (const Table& table : m_tables) {
        for (const std::string& column : table.assumed) {
            std::string text = fmt::format("the join reads {}, which no record of {} has had so far, as NULL",
                                           quotedName(column), quotedName(table.name));
            if (*m_prepared && m_warned.insert(text).second)
                m_warnings.push_back(std::move(text));
        }
    }
}

std::string JoinQuery::describe(const QueryError& error) const {
    if (subjectOf(error, "no such table: "))
        return fmt::format("{}; the inputs are {}", error.message, m_inputNames);
    if (error.offset < 0)
        return error.message;
    const std::string_view before =
        std::string_view(m_settings.query).substr(0, static_cast<std::size_t>(error.offset));
    return fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                       before.size() - (before.rfind('\n') + 1) + 1, error.message);
}

} // namespace tidemark
