#pragma once

#include "exchange/export/export.h"
#include "exchange/export/notes.h"
#include "model/condition_tree.h"
#include "model/scenario.h"

namespace tidemark::exporting {

/// Each returns the whole text, with the notes as its comments.
std::string writeFlinkJob(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeFlinkSql(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeStreamSql(const Scenario& scenario, Notes& notes);
std::string writeArkFlow(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeSpark(const Scenario& scenario, int parallelism, Notes& notes);
std::string writeKafkaStreams(const Scenario& scenario, int parallelism, Notes& notes);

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

/// The value of a number in a condition, which may have a sign.
std::optional<ExactNumber> constantOf(const condition::Node& node);

/// The fields that the filter takes as true or false. Its tree has only 1 and 0 for those, but engines tell them apart.
std::set<std::string> truthFieldsOf(const Condition& filter);

bool filterReads(const Scenario& scenario, std::string_view field);

/// Whether the filter or the future guard compares an event's time with its arrival.
bool needsArrival(const Scenario& scenario);

/// Whether the records that the filter removes move no watermark, under the scenario's rules.
bool filterRunsFirst(const Scenario& scenario);

/// For Kafka Streams, in which it always does.
void noteFilterRunsFirst(const Scenario& scenario, Notes& notes);

/// Whether each change of a window is a result.
bool emitsUpdates(const Policy& policy);

/// Whether Spark and Kafka Streams have such windows.
inline bool hasPlainWindows(const WindowSettings& window) {
    return window.isTimed() && window.step == kZeroDuration && window.slide <= window.size;
}

/// An engine without allowed lateness has to wait for the sum.
inline Duration wholeWait(const Policy& policy) {
    return policy.watermark.maxOutOfOrderness + policy.allowedLateness;
}

} // namespace tidemark::exporting
