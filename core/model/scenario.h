#pragma once

#include "model/condition.h"
#include "model/policy.h"
#include "model/time.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

enum class InputType { File, Inline, Generator, Tcp, Udp, WebSocket, Mqtt, Kafka, Recording };
enum class RecordFormat {
    Guess,
    JsonLines,
    Json,
    Csv,
    Prefixed,
    Logfmt,
    Influx,
    AccessLog,
    Log,
    Avro,
    Protobuf,
    Parquet
};
enum class TimeUnit { Guess, Seconds, Milliseconds, Microseconds, Nanoseconds, SpreadsheetDays };
enum class SaslMechanism { Plain, ScramSha256, ScramSha512 };
enum class Isolation { ReadCommitted, ReadUncommitted };
enum class OnMissing { Skip, Empty };
enum class Codec { Json, Csv };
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

/// A place in each partition of a Kafka topic.
struct TopicPlace {
    enum class Kind { Earliest, End, Time, Ago };

    Kind kind = Kind::End;
    Timestamp time;
    /// Before the moment at which reading starts.
    Duration ago{};

    bool operator==(const TopicPlace&) const = default;
};

/// How to reach a live input's peer.
struct NetworkSettings {
    std::string listen;
    std::string connect;
    std::string url;
    std::vector<std::string> brokers;
    std::vector<std::string> topics;
    TopicPlace from;
    /// With it, the input is finite.
    std::optional<TopicPlace> until;
    Isolation isolation = Isolation::ReadCommitted;
    std::string clientId;
    /// For Kafka; elsewhere the URL says so.
    bool tls = false;
    std::string caFile;
    std::string certificateFile;
    std::string keyFile;
    std::string keyPasswordVariable;
    std::string username;
    std::string passwordVariable;
    /// It holds what is added to the query of a WebSocket's URL.
    std::string queryVariable;
    SaslMechanism saslMechanism = SaslMechanism::Plain;
    /// The URL of a schema registry.
    std::string registry;
    std::string registryUsername;
    std::string registryPasswordVariable;
    /// How long to try for the first connection. Zero never gives up.
    Duration connectTimeout{};
    /// From a prompt or a job's script. No setting reads or writes these, so they cannot reach a file.
    std::string password;
    std::string keyPassword;
    std::string registryPassword;

    const std::string& privateKeyFile() const { return keyFile.empty() ? certificateFile : keyFile; }
    bool operator==(const NetworkSettings&) const = default;
};

enum class DecimalMark : std::uint8_t { Guess, Point, Comma };

/// Where an input's records come from. Changing any of it starts a new journal.
struct SourceSettings {
    InputType type = InputType::File;
    RecordFormat format = RecordFormat::Guess;
    /// Resolved against the scenario's folder; `-` is standard input.
    std::string path;
    bool sort = false;
    bool mergesPartitions = false;
    bool follow = false;
    /// A regular expression whose named groups are the fields of a line.
    std::string pattern;
    /// The file with the schema of Avro or Protobuf records, and the name of their Protobuf message.
    std::string schema;
    std::string message;
    /// The path of the arrays inside a JSON document.
    std::string recordsPath;
    DecimalMark decimalMark = DecimalMark::Guess;
    /// Each a JSON object.
    std::vector<std::string> inlineRecords;
    GeneratorSettings generator;
    NetworkSettings network;
    /// Set if the input is a table of this job. Each message is then one record, whatever it holds.
    std::shared_ptr<const JobPlan> job;

    bool usesNetwork() const {
        using enum InputType;
        return type == Tcp || type == Udp || type == WebSocket || type == Mqtt || type == Kafka;
    }
    bool isStandardInput() const { return type == InputType::File && path == "-"; }
    /// Its records come when they come, and cannot be read again.
    bool isLive() const { return (usesNetwork() && !network.until) || follow || isStandardInput(); }

    bool operator==(const SourceSettings&) const = default;
};

/// The field that holds a Kafka record's own timestamp.
constexpr std::string_view kBrokerTimeField = "$timestamp";
/// In a filter, a record's arrival less its event time, in seconds.
constexpr std::string_view kDelayField = "$delay";

/// How the records of a job's table become rows.
enum class ReadBy : std::uint8_t { Format, Names, MadeUp };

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
    ReadBy readBy = ReadBy::Format;

    /// The partitions are the broker's, which announces them.
    bool usesBrokerPartitions() const { return partitionField == "$partition"; }
    bool operator==(const FieldSettings&) const = default;
};

struct InputSettings {
    std::string name;
    SourceSettings source;
    FieldSettings fields;

    /// It plays a topic's backlog by the records' timestamps, and then watches the topic by the wall clock.
    bool playsBacklogFirst() const {
        return source.type == InputType::Kafka && source.isLive() && source.mergesPartitions &&
               fields.arrivalField == kBrokerTimeField;
    }
    bool operator==(const InputSettings&) const = default;
};

struct JoinSettings {
    /// Empty if there is no join.
    std::string query;
    Codec codec = Codec::Json;
    std::string valueField;
    OnMissing onMissing = OnMissing::Empty;
    std::int64_t maxSteps = 200'000'000;
    std::int64_t maxMebibytes = 256;

    bool operator==(const JoinSettings&) const = default;
};

struct ScenarioText;

/// What a scenario was read from, so that it can be read again with edits. It has no say in whether two are equal.
struct ScenarioOrigin {
    std::shared_ptr<const ScenarioText> text;

    bool operator==(const ScenarioOrigin& /*other*/) const { return true; }
};

/// A valid scenario, with all defaults filled in.
struct Scenario {
    std::vector<InputSettings> inputs;
    std::vector<std::string> groupBy;
    std::optional<Condition> filter;
    Policy policy;
    JoinSettings join;
    /// How many records the window keeps for rewinding and replay.
    std::int64_t maxHistory = 10'000'000;
    /// How many firings it keeps.
    std::int64_t maxResults = 10'000'000;
    ScenarioOrigin origin;

    bool isLive() const {
        return std::ranges::any_of(inputs, [](const InputSettings& input) { return input.source.isLive(); });
    }
    bool operator==(const Scenario&) const = default;
};

} // namespace tidemark
