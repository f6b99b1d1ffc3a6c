#pragma once

#include "exchange/export/short_java.h"
#include "exchange/export/time_shape.h"

namespace tidemark::exporting {

/// The lines to paste into a job that exists, while they are written. They come in pieces. Each piece begins with a
/// comment that says where it goes, and only such a comment ends in a colon.
struct Snippet {
    /// The scenario and the notes must outlive it.
    Snippet(const Scenario& source, const InputSample& sample, int subtasks, Notes& differences);

    const Scenario& scenario;
    const InputSettings& input;
    Notes& notes;
    /// With its durations in whole milliseconds.
    Policy policy;
    /// Empty if the job takes its times from Kafka or from the clock.
    std::optional<TimeShape> shape;
    /// That of the source. Zero leaves it as the job has it.
    int parallelism;
    JavaTemplate lines;

    bool isInEventTime() const { return policy.time == TimeDomain::Event; }
    void set(const std::string& name, std::string value) { lines.values[name] = std::move(value); }
    /// The template `part`, after the notes as comments.
    std::string finish(std::string_view part, std::string_view commentMark) const;

    /// The milliseconds of the Java object `e`, whose Kafka timestamp is `arrival`. It is negative if there are none.
    std::string javaTime();
    /// The filter on `e`, `time` and `arrival`, or nothing. `key` is the expression for the record's key, if any.
    std::string javaFilter(std::string_view key = {});
    /// Whether the filter needs the record's Kafka timestamp.
    bool filterReadsArrival() const;

    /// For an engine without allowed lateness.
    void noteLatenessInWait(std::string_view engine);
    /// Notes the settings that Spark and Kafka Streams lack alike.
    void noteLackingSettings(std::string_view engine);
};

/// A job has its own classes and columns, so a field goes by the last part of its path.
std::string memberOf(std::string_view field);

std::string writeFlinkSnippet(Snippet& snippet);
std::string writeFlinkSqlSnippet(Snippet& snippet);
std::string writeSparkSnippet(Snippet& snippet);
std::string writeKafkaStreamsSnippet(Snippet& snippet);

} // namespace tidemark::exporting
