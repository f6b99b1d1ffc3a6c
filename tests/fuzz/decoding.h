#pragma once

#include "model/raw_batch.h"
#include "model/scenario.h"

#include <string>
#include <vector>

namespace tidemark::fuzz {

/// Each record as text, to compare two readings.
std::vector<std::string> describeRecords(const RawBatch& batch);

/// Decodes the records, and checks that the engine could take the events. No input is opened.
void checkDecoding(const Scenario& scenario, const RawBatch& raw);

} // namespace tidemark::fuzz
