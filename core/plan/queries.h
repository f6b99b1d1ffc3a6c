#pragma once

#include "plan/operators.h"

namespace tidemark::plan {

/// The tables and views that a script has made so far, and the queries over them.
class Queries {
public:
    explicit Queries(Builder& builder) : m_builder(builder) {}

    /// Takes `CREATE TABLE`. With `AS SELECT`, the query gives its columns.
    const TableDefinition& createTable(const syntax::Node& statement, const Relation* query);
    void createView(const syntax::Node& statement);
    /// These take the words of a statement that has no rule of its own.
    void use(const syntax::Node& statement);
    void drop(const syntax::Node& statement);

    /// Throws if the path names no table.
    const TableDefinition& table(const syntax::Node& path) const;
    /// As in Flink, the `ORDER BY` of an inner query means nothing without a `LIMIT`.
    Relation planQuery(const syntax::Node& query, bool isOutermost = false);

private:
    struct Entry {
        std::string name;
        std::optional<TableDefinition> table;
        /// A table has one once it has been read.
        std::optional<Relation> relation;
        /// Those with which it was read.
        Options options;
        /// A view's `ORDER BY` counts only if an outermost query reads the view alone.
        std::optional<Relation> unsorted;
    };

    std::string fullNameOf(std::span<const syntax::Node> path) const;
    const Entry& entryOf(const syntax::Node& path) const;
    bool isNew(const syntax::Node& statement) const;
    Relation planView(const syntax::Node& definition, bool isOutermost);

    Relation planFrom(const syntax::Node& node, bool keepsOrder = false);
    Relation planTable(const syntax::Node& node, bool keepsOrder);
    Relation planJoined(const syntax::Node& join);
    Relation planOperand(const syntax::Node& node);
    Relation planSetOperation(const syntax::Node& node);
    /// Fills in `ordering` from the `ORDER BY` of the query around it.
    Relation planSelect(const syntax::Node& select, const syntax::Node* orderBy, Ordering& ordering,
                        bool isOutermost = false);
    Relation planWhere(Relation input, const syntax::Node& where, const Fields* ungrouped);
    Relation planExistence(const Relation& input, const syntax::Node& test, bool isNegated, const Fields* ungrouped);
    Relation addSubqueries(Relation input, const StagedParts& parts);

    Builder& m_builder;
    std::map<std::string, Entry> m_entries;
    /// Those of `WITH`. The last of a name counts.
    std::vector<std::pair<std::string, Relation>> m_localViews;
    /// The catalog and the database in use.
    std::array<std::string, 2> m_place{"default_catalog", "default_database"};
};

/// Gives the fields the name of a table, and perhaps names of their own.
void applyAlias(std::span<Field> fields, const std::string& table, const syntax::Node* names);

} // namespace tidemark::plan
