#pragma once

#include "history/snapshot.h"

#include <string>

namespace tidemark {

/// The values of any field, for the chunk of records that holds `seq`. The text is parsed when this is first asked.
std::shared_ptr<const FieldColumn> fieldColumn(const Snapshot& run, const std::string& field, Seq seq);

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
