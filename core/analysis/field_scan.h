#pragma once

#include "history/snapshot.h"

#include <string>

namespace tidemark {

/// The values of any field, for the chunk of records that holds `seq`. The text is parsed when this is first asked.
std::shared_ptr<const FieldColumn> fieldColumn(const Snapshot& run, const std::string& field, Seq seq);

/// Builds the columns for `seq` and the chunks that follow it, on all cores. It returns the last record that they
/// cover.
Seq prepareFieldColumns(const Snapshot& run, const std::string& field, Seq seq);

/// Reads one field of any records, through its columns.
class FieldScan {
public:
    /// The run outlives it.
    FieldScan(const Snapshot& run, std::string field) : m_run(run), m_field(std::move(field)) {}

    /// None for a missing or null value. It is valid until a record of another chunk is asked for.
    const std::optional<std::string>& at(Seq seq) {
        if (!m_column || seq > m_column->last || seq < m_column->first)
            m_column = fieldColumn(m_run, m_field, seq);
        return m_column->values[m_column->codeOf(seq)];
    }

private:
    const Snapshot& m_run;
    std::string m_field;
    std::shared_ptr<const FieldColumn> m_column;
};

/// The number that a field's text stands for. A code such as `007` is no number, since it would lose its zeros.
std::optional<ExactNumber> numberIn(std::string_view text);

/// The names and values of a record's fields, with what its source says of it. Empty if it cannot be read.
std::vector<std::pair<std::string, std::string>> fieldsOfRecord(const Scenario& scenario, const Journal& journal,
                                                                Seq seq);

/// A record's text. For a job, a line of kcat gives only its message.
std::string messageOf(const Snapshot& run, Seq seq);

/// A value of a field, and how common it is.
struct FieldShare {
    std::string field;
    std::string value;
    /// The records that have it.
    std::int64_t records = 0;
    /// Some records have no value of the field.
    bool hasNulls = false;
};

/// Of the values that all of `records` share, the one that the fewest other records have. Fields that hold the
/// scenario's times are left out, and so is a value that most records have.
std::optional<FieldShare> rarestSharedValue(const Snapshot& run, const std::vector<Seq>& records,
                                            const Progress& progress);

} // namespace tidemark
