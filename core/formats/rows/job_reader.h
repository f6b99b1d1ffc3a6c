#pragma once

#include "model/error.h"
#include "model/raw_batch.h"
#include "model/scenario.h"

#include <span>

namespace tidemark {

struct Change;

/// Reads the rows that the records of a job's inputs hold. No record changes how the next is read.
class JobReader {
public:
    /// The inputs are those of a valid scenario. Without a job, there is nothing to read.
    explicit JobReader(const std::vector<InputSettings>& inputs);
    JobReader(const JobReader& other);
    JobReader(JobReader&& other) noexcept;
    JobReader& operator=(const JobReader& other);
    JobReader& operator=(JobReader&& other) noexcept;
    ~JobReader();

    /// The rows are valid until the next call. An error says why Flink would stop at this record.
    Expected<std::span<const Change>> read(const RawRecord& record, const std::shared_ptr<const CsvLayout>& layout,
                                           Timestamp arrival);
    /// Why the last record could not be read, if its table ignores such errors. Otherwise it is empty.
    const std::string& whySkipped() const { return m_whySkipped; }

private:
    struct Table;

    std::vector<Table> m_tables;
    std::string m_whySkipped;
};

} // namespace tidemark
