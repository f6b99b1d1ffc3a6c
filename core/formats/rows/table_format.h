#pragma once

#include "formats/rows/json_format.h"
#include "formats/rows/metadata_columns.h"

namespace tidemark {

/// Of an input of a job. A table that no query reads has no name and no columns.
const TablePlan& tableOf(const InputSettings& input);

/// Whether Tidemark's sources turn the records of such a format into JSON.
bool isBinaryFormat(std::string_view format);

/// How the records of one input become the rows of its table: the formats of keys and values, and the metadata.
class TableFormat {
public:
    /// Throws `ScriptError` for a format or an option that it cannot follow.
    explicit TableFormat(const InputSettings& input);

    // These throw `UnreadableMessage` or `JobFailure`.

    /// Gives rows of the physical columns, and the metadata that the message holds.
    void readMessage(const RawRecord& record, ChangeList& rows) const;
    /// The same for the cells of a file with a header, one for each physical column.
    void readCells(std::span<const FieldValue> cells, DateOrder order, ChangeList& rows) const;
    /// Makes such rows into those of the table.
    void complete(const RawRecord& record, Timestamp arrival, std::span<Change> rows) const;

    bool skipsUnreadable() const { return m_value->skipsUnreadable; }

private:
    std::unique_ptr<MessageFormat> makeFormat(const std::string& key, const ColumnList& columns,
                                              std::string_view namePrefix = {}) const;
    void chooseKey();
    bool isKeyWholeRow(std::string_view key) const;
    void readValue(const MessageFormat& format, const RawRecord& record, ChangeList& rows) const;
    void readWithKey(const RawRecord& record, ChangeList& rows) const;

    std::shared_ptr<const JobPlan> m_job;
    const TablePlan& m_table;
    ColumnList m_allColumns;
    JsonRules m_looseRules;
    /// It reads JSON by the columns' names, however the values are written.
    JsonFormat m_byNames;
    /// These read all columns, only those of the key, and all but those.
    std::shared_ptr<const MessageFormat> m_value;
    std::unique_ptr<MessageFormat> m_key;
    std::unique_ptr<MessageFormat> m_rest;
    ColumnList m_keyColumns;
    ColumnList m_restColumns;
    /// The script names no format, so only a broker's messages have to be written as Flink's JSON.
    bool m_isLooseInFiles = false;
    MetadataColumns m_metadata;
};

} // namespace tidemark
