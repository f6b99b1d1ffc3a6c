#include "formats/records/csv_fields.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark {

Expected<void> CsvFields::read(std::string_view text, const std::shared_ptr<const CsvLayout>& layout,
                               std::span<FieldValue> values) {
    if (layout != m_layout) {
        m_layout = layout;
        m_wantedColumns.clear();
        for (const WantedField& field : m_wanted)
            m_wantedColumns.push_back(columnOf(field.name));
    }
    const RowShape shape = m_row.split(text, layout->separator);
    if (shape == RowShape::OpenQuote)
        return failure("the quote that opens field {} is not closed", m_row.cells().size() + 1);
    if (shape == RowShape::TextAfterQuote)
        return failure("field {} goes on after its closing quote; write a quote inside quotes twice",
                       m_row.cells().size());
    if (!m_row.fits(layout->columns.size()))
        return failure("the row has {}, but the header has {}", countOf(std::ssize(m_row.cells()), "field"),
                       layout->columns.size());
    for (std::size_t slot = 0; slot < values.size(); ++slot)
        values[slot] = valueAt(m_wantedColumns[slot]);
    return {};
}

std::vector<Field> CsvFields::list() const {
    std::vector<Field> fields;
    fields.reserve(m_layout->columns.size());
    for (const std::string& name : m_layout->columns)
        fields.push_back({name, valueAt(fields.size())});
    return fields;
}

std::size_t CsvFields::columnOf(std::string_view name) const {
    const std::vector<std::string>& columns = m_layout->columns;
    auto column = std::ranges::find(columns, name);
    if (column == columns.end()) {
        const auto loosely = [](std::string_view text) { return lowerCase(trimmed(text)); };
        column = std::ranges::find(columns, loosely(name), loosely);
    }
    return static_cast<std::size_t>(column - columns.begin());
}

FieldValue CsvFields::valueAt(std::size_t column) const {
    if (column >= m_layout->columns.size())
        return {};
    const std::string_view text = m_row.cells()[column];
    const ColumnHabits& habits = m_layout->habits[column];
    if (text.empty() || (text == "NA" && !habits.naIsText))
        return {.kind = FieldKind::Null, .text = text};
    return {.kind = FieldKind::Cell, .decimalMark = habits.decimalMark, .text = text};
}

} // namespace tidemark
