#pragma once

#include "model/raw_batch.h"
#include "plan/job_plan.h"

namespace tidemark {

/// Gives a table's metadata columns their values, as Flink's connectors for Kafka and for files do.
class MetadataColumns {
public:
    MetadataColumns() = default;
    /// `ofMessages` are the keys that the format reads. Another key that it does not know is refused with a
    /// `ScriptError` if the data `isReal`. Otherwise it is the arrival if it is a time, and else NULL.
    MetadataColumns(const TablePlan& table, const std::vector<Column>& ofMessages, bool isReal);

    /// The row has the physical columns, and perhaps `ofMessages`. Throws `JobFailure`.
    void fill(const RawRecord& record, Timestamp arrival, const absl::TimeZone& zone, Values& row) const;

private:
    struct Part {
        /// Null for a key of the format.
        Value (*ofRecord)(const RawRecord& record, Timestamp arrival) = nullptr;
        std::size_t column = 0;
        /// From the key's own type to the declared one.
        Expression cast;
    };

    std::size_t m_physicalCount = 0;
    std::vector<Part> m_parts;
};

} // namespace tidemark
