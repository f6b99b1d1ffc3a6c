#include "formats/records/row_reader.h"

#include <charconv>
#include <cmath>

namespace tidemark {
namespace {

/// What a number would change stays text: a code such as `007`, or an integer beyond 64 bits.
SqlValue sqlValueOf(const FieldValue& value) {
    if (value.isNull())
        return {};
    if (value.kind == FieldKind::Integer || value.kind == FieldKind::Boolean)
        return value.integer;
    const bool mayBeNumber = value.kind == FieldKind::Number || value.kind == FieldKind::Cell;
    const std::optional<double> number = mayBeNumber ? value.toNumber() : std::nullopt;
    if (!number)
        return std::string(value.text);
    std::string scratch;
    const std::string_view text = value.plainText(scratch);
    if (text.find_first_of(".eE") != std::string_view::npos)
        return *number;
    std::int64_t integer = 0;
    std::from_chars(text.begin(), text.end(), integer);
    return std::to_string(integer) == text ? SqlValue(integer) : SqlValue(std::string(value.text));
}

} // namespace

std::vector<SqlRow> RowReader::read(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout) {
    std::vector<SqlRow> rows;
    if (!m_reader.read(record, layout))
        return rows;
    if (m_payloadField.empty())
        rows.push_back(rowOf(m_reader.fields()));
    else
        std::ignore = m_payloads.read(m_reader.find(m_payloadField),
                                      [&](const std::vector<Field>& fields) { rows.push_back(rowOf(fields)); });
    return rows;
}

SqlRow RowReader::rowOf(const std::vector<Field>& fields) {
    SqlRow row(m_columns.size());
    for (const Field& field : fields) {
        auto column = m_columnOfField.find(field.name);
        if (column == m_columnOfField.end() && m_columns.size() == kMostColumns) {
            m_hasOverflowed = true;
            continue;
        }
        if (column == m_columnOfField.end()) {
            column = m_columnOfField.emplace(field.name, m_columns.size()).first;
            m_columns.push_back(uniqueColumnName(
                m_columns, field.name.substr(0, field.name.find('\0')))); // SQL names end at a zero byte
            row.emplace_back();
        }
        row[column->second] = sqlValueOf(field.value);
    }
    return row;
}

} // namespace tidemark
