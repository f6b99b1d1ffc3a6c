#pragma once

#include "exchange/export/export.h"
#include "exchange/export/notes.h"
#include "model/scenario.h"

namespace tidemark::exporting {

/// Each returns the whole text, with the notes as its comments.
std::string writeFlinkJob(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeFlinkSql(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeStreamSql(const Scenario& scenario, Notes& notes);
std::string writeArkFlow(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeSpark(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeKafkaStreams(const Scenario& scenario, int parallelism, Notes& notes);

/// The lines that set the filter, the watermark and the window. Their comments say what does not carry over.
std::string writeSnippet(const Scenario& scenario, ExportTarget target);

/// In standard SQL, with a place for the field and one for a percentile's share.
const char* sqlCallOf(AggregateKind kind);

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
