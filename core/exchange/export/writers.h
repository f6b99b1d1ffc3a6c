#pragma once

#include "exchange/export/notes.h"
#include "model/scenario.h"

namespace tidemark::exporting {

/// Each returns the whole text, with the notes as its comments.
std::string writeFlinkJob(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeFlinkSql(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeStreamSql(const Scenario& scenario, Notes& notes);
std::string writeArkFlow(const Scenario& scenario, int parallelism, Notes& notes);

/// A record's field, and the setting that reads it.
struct FieldUse {
    std::string_view key;
    std::string field;
};

/// Those of `group_by`, `filter` and `aggregates`.
std::vector<FieldUse> fieldUses(const Scenario& scenario);

/// Whether only a broker has this field, as `$topic`.
bool isBrokerField(std::string_view field);

} // namespace tidemark::exporting
