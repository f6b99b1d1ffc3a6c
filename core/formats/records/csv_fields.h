#pragma once

#include "formats/records/csv_row.h"
#include "formats/records/field_reader.h"

namespace tidemark {

/// The CSV side of `FieldReader`.
class CsvFields {
public:
    explicit CsvFields(std::vector<WantedField> wanted) : m_wanted(std::move(wanted)) {}

    /// Fills in the wanted `values`.
    Expected<void> read(std::string_view text, const std::shared_ptr<const CsvLayout>& layout,
                        std::span<FieldValue> values);
    FieldValue find(std::string_view name) const { return valueAt(columnOf(name)); }
    std::vector<Field> list() const;

private:
    /// The number of columns if there is none of that name.
    std::size_t columnOf(std::string_view name) const;
    FieldValue valueAt(std::size_t column) const;

    std::vector<WantedField> m_wanted;
    std::shared_ptr<const CsvLayout> m_layout;
    std::vector<std::size_t> m_wantedColumns;
    CsvRow m_row;
};

} // namespace tidemark
