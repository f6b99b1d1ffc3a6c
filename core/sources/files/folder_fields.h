#pragma once

#include "formats/records/field_reader.h"

namespace tidemark {

/// The fields that Hive, Spark and Flink leave out of their files, and put in the names of folders: `day=2026-03-14`.
class FolderFields {
public:
    /// `path` is that of a file, from the folder that its input names.
    explicit FolderFields(std::string_view path);

    bool empty() const { return m_values.empty(); }
    /// Moves `records` to the end of `batch`, and gives each the fields that it does not have itself.
    void addTo(RawBatch& records, RawBatch& batch);

private:
    std::string jsonWithFields(const RawRecord& record);
    void extendLayout(const std::shared_ptr<const CsvLayout>& layout);

    /// Names, and values that are empty for null.
    std::vector<std::pair<std::string, std::string>> m_values;
    FieldReader m_reader;
    std::shared_ptr<const CsvLayout> m_layout;
    std::shared_ptr<const CsvLayout> m_extendedLayout;
    /// They go first in a row, where they stay in their columns even if the row ends in spare separators.
    std::string m_cells;
};

} // namespace tidemark
