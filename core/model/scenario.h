#pragma once

#include "model/condition.h"
#include "model/policy.h"
#include "model/time.h"

#include <optional>
#include <string>
#include <vector>

namespace tidemark {

enum class InputType { File, Inline, Generator };
enum class RecordFormat { Guess, JsonLines, Json, Csv };
enum class TimeUnit { Guess, Seconds, Milliseconds, Microseconds, Nanoseconds };
enum class DelayDistribution { Constant, Uniform, Exponential };

/// A made-up stream of `{"ts": ms, "key": text, "value": number}` records. Zero turns a disturbance off.
struct GeneratorSettings {
    std::uint64_t seed = 1;
    /// Events per second.
    double rate = 5;
    std::int64_t keys = 3;
    /// Zero never ends.
    std::int64_t count = 1000;
    Timestamp start = fromMillis(1'767'268'800'000); // 2026-01-01 12:00 UTC
    /// A JSON object to send as it stands, at even intervals, instead.
    std::string recordTemplate;
    /// The mean time from an event to its arrival.
    Duration delay{};
    DelayDistribution delayDistribution = DelayDistribution::Exponential;
    /// This share of the events is up to `stragglerDelay` later still.
    double stragglerShare = 0;
    Duration stragglerDelay = 5 * kSecond;
    /// Every `burstEvery`, `burstSize` more events come at once.
    Duration burstEvery{};
    std::int64_t burstSize = 20;
    /// After every `pauseEvery` of events, nothing happens for `pauseLength`.
    Duration pauseEvery{};
    Duration pauseLength = 10 * kSecond;
    /// The first key's clock is ahead by this much, or behind if it is negative.
    Duration clockSkew{};

    bool operator==(const GeneratorSettings&) const = default;
};

/// Where an input's records come from. Changing any of it starts a new journal.
struct SourceSettings {
    InputType type = InputType::File;
    RecordFormat format = RecordFormat::Guess;
    /// Resolved against the scenario's folder; `-` is standard input.
    std::string path;
    bool sort = false;
    /// The path of the array inside a JSON document.
    std::string recordsPath;
    /// Each a JSON object.
    std::vector<std::string> inlineRecords;
    GeneratorSettings generator;

    bool operator==(const SourceSettings&) const = default;
};

/// How an input's records are read. An empty name means that there is no such field.
struct FieldSettings {
    std::string timeField;
    TimeUnit timeUnit = TimeUnit::Guess;
    std::string timeFormat;
    std::string timezone;
    std::string arrivalField;
    TimeUnit arrivalUnit = TimeUnit::Guess;
    std::string partitionField;
    std::vector<std::string> partitions;

    bool operator==(const FieldSettings&) const = default;
};

struct InputSettings {
    std::string name;
    SourceSettings source;
    FieldSettings fields;

    bool operator==(const InputSettings&) const = default;
};

/// A valid scenario, with all defaults filled in.
struct Scenario {
    std::vector<InputSettings> inputs;
    std::vector<std::string> groupBy;
    std::optional<Condition> filter;
    Policy policy;
    /// How many records the window keeps for rewinding and replay.
    std::int64_t maxHistory = 10'000'000;

    bool operator==(const Scenario&) const = default;
};

} // namespace tidemark
