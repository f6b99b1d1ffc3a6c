#pragma once

#include "formats/records/payload_reader.h"
#include "model/join_result.h"

#include <map>

namespace tidemark {

/// Turns the records of one input into rows of its table, whose columns are the fields seen so far.
class RowReader {
public:
    static constexpr std::size_t kMostColumns = 500;

    explicit RowReader(const JoinSettings& join) : m_payloadField(join.valueField), m_payloads(join.codec) {}

    /// One row, unless a payload holds several.
    std::vector<SqlRow> read(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout);

    const std::vector<std::string>& columns() const { return m_columns; }
    /// Some fields were left out, because there were too many.
    bool hasOverflowed() const { return m_hasOverflowed; }

private:
    SqlRow rowOf(const std::vector<Field>& fields);

    std::string m_payloadField;
    PayloadReader m_payloads;
    FieldReader m_reader;
    std::vector<std::string> m_columns;
    std::map<std::string, std::size_t> m_columnOfField;
    bool m_hasOverflowed = false;
};

} // namespace tidemark
