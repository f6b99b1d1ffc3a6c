#include "formats/rows/job_reader.h"

#include "formats/records/csv_fields.h"
#include "formats/rows/table_format.h"

namespace tidemark {

struct JobReader::Table {
    std::shared_ptr<const TableFormat> format;
    CsvFields header;
    std::vector<FieldValue> cells;
    ChangeList rows;

    /// Throws `UnreadableMessage` or `JobFailure`.
    void read(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout) {
        if (!layout || !record.fault.empty()) {
            format->readMessage(record, rows);
            return;
        }
        if (const Expected<void> split = header.read(record.text, layout, cells); !split)
            throwUnreadable("{}", split.error().message);
        format->readCells(cells, record.dateOrder, rows);
    }
};

JobReader::JobReader(const std::vector<InputSettings>& inputs) {
    for (const InputSettings& input : inputs) {
        if (!input.source.job)
            return;
        std::vector<WantedField> columns;
        for (const Column& column : tableOf(input).physical)
            columns.push_back({column.name});
        m_tables.push_back(
            {std::make_shared<const TableFormat>(input), CsvFields(columns), std::vector<FieldValue>(columns.size())});
    }
}

JobReader::JobReader(const JobReader& other) = default;
JobReader::JobReader(JobReader&& other) noexcept = default;
JobReader& JobReader::operator=(const JobReader& other) = default;
JobReader& JobReader::operator=(JobReader&& other) noexcept = default;
JobReader::~JobReader() = default;

Expected<std::span<const Change>> JobReader::read(const RawRecord& record,
                                                  const std::shared_ptr<const CsvLayout>& layout, Timestamp arrival) {
    Table& table = m_tables[record.input];
    table.rows.clear();
    m_whySkipped.clear();
    try {
        try {
            table.read(record, layout);
        } catch (const UnreadableMessage& error) {
            if (!table.format->skipsUnreadable())
                throw;
            m_whySkipped = error.reason;
        }
        table.format->complete(record, arrival, table.rows.all());
    } catch (const UnreadableMessage& error) {
        return failure("The record cannot be read: {}.", error.reason);
    } catch (const JobFailure& error) {
        return tl::unexpected(Error{error.reason});
    }
    return table.rows.all();
}

} // namespace tidemark
