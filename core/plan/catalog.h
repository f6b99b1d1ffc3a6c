#pragma once

#include "plan/script_settings.h"

namespace tidemark::plan {

/// The parts of a clause that may be missing.
inline std::span<const syntax::Node> partsOf(const syntax::Node* clause) {
    return clause != nullptr ? std::span(clause->parts) : std::span<const syntax::Node>();
}

/// The type that a Type node spells.
DataType typeOf(const syntax::Node& type);

struct ColumnDefinition : Column {
    Span span;
    /// Set for a computed column, whose type is known only once it is bound.
    const syntax::Node* formula = nullptr;
    /// Set for a metadata column.
    std::optional<std::string> metadataKey;
    bool isVirtual = false;

    bool isPhysical() const { return formula == nullptr && !metadataKey; }
};

/// What a `CREATE TABLE` says. It points into the script's tree.
struct TableDefinition {
    std::string name;
    Span span;
    std::vector<ColumnDefinition> columns;
    /// Just after the last entry of the list of columns.
    std::uint32_t endOfColumns = 0;
    const syntax::Node* watermark = nullptr;
    std::vector<std::string> primaryKey;
    Options options;

    std::string_view option(std::string_view key) const;
    /// Its format tells inserts, updates and deletes apart.
    bool hasChangeLogFormat() const;
    /// Adds what the `OPTIONS` hint says, if there is one.
    void applyHints(const syntax::Node* hints);
};

/// `like` is the table that its `LIKE` names.
TableDefinition defineTable(const syntax::Node& statement, const TableDefinition* like);

/// Ends a message about an unknown name with the known one that it most resembles, and gives the mend.
[[noreturn]] void refuseUnknown(const syntax::Node& name, std::string reason, std::span<const std::string_view> known);

/// With backticks, if it needs them.
std::string spellName(std::string_view name);

} // namespace tidemark::plan
