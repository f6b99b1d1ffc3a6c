#pragma once

#include "model/raw_batch.h"

#include <string>

namespace tidemark {

/// The fields that suit each role best; empty where none does.
struct FieldProposal {
    std::string time;
    std::string arrival;
    std::string key;
    std::string value;
    std::string partition;
    /// The records have Kafka's partitions and timestamps.
    bool isDump = false;
};

/// Judges by the fields' names and by their values in `sample`. A `timeField` that is not empty is kept.
FieldProposal proposeFields(const RawBatch& sample, const std::string& timeField);

} // namespace tidemark
