#pragma once

#include "exchange/export/input_sample.h"

namespace tidemark::exporting {

/// The policy with its durations rounded up to milliseconds. It notes each one that changes.
Policy inWholeMilliseconds(Policy policy, Notes& notes);

/// A `time_format` in the codes of Java's `DateTimeFormatter`.
struct JavaTimePattern {
    std::string upToSeconds;
    /// What follows the seconds and their fraction, if it has seconds.
    std::optional<std::string> rest;
    bool hasFraction = false;
    bool hasOffset = false;
    bool hasHour = false;
};

/// Empty if there is no format, or, with a note, if Java lacks one of its codes.
std::optional<JavaTimePattern> javaTimePattern(const FieldSettings& fields, std::size_t input, Notes& notes);

/// Notes times that are finer than Flink's, or in a form that only Tidemark recognises.
void noteTimeField(const FieldSettings& fields, bool isArrival, const InputSample& sample, std::size_t input,
                   Notes& notes);

/// With their ports, and commas between them.
std::string bootstrapServers(const NetworkSettings& network);

/// The properties of Kafka's Java client for transactions, TLS and SASL, all but the login itself.
std::vector<std::pair<std::string, std::string>> kafkaSecurity(const NetworkSettings& network);

/// The class of the login, below `org.apache.kafka.common.security`.
std::string_view kafkaLoginModule(const NetworkSettings& network);

/// For a place that is a time. One that is a time ago counts from now.
std::int64_t millisOf(const TopicPlace& place);

/// Tells the notes which Kafka settings carry over to any target that uses Kafka's Java client, and which do not.
void carryKafka(const InputSettings& input, std::size_t index, Notes& notes);

/// Notes what a job with so many subtasks makes of `engine.parallelism` and `engine.version`.
void noteSubtasks(const Scenario& scenario, int parallelism, Notes& notes);

/// The same for the settings that Flink's job and its SQL treat alike.
void noteKafka(const Scenario& scenario, std::size_t input, Notes& notes);

/// The period of the offset: adding this to an offset gives the same windows. It is zero unless they lie on a grid.
inline Duration offsetPeriod(const WindowSettings& window) {
    const GridShape grid = window.traits().grid;
    return grid.step * grid.windowsPerStart;
}

/// By how many digits the decimal point moves to the right, to make milliseconds of the unit.
int digitsToMillis(TimeUnit unit);

} // namespace tidemark::exporting
