#include "exchange/export/flink_settings.h"

#include "exchange/export/quoting.h"
#include "formats/atomic_file.h"
#include "formats/records/field_reader.h"
#include "formats/records/time_fields.h"
#include "model/address.h"
#include "model/time_text.h"
#include "sources/credentials.h"
#include "values/epoch_number.h"
#include "values/time_reader.h"

namespace tidemark::exporting {
namespace {

constexpr std::array<std::pair<char, std::string_view>, 18> kJavaTimeCodes{{{'Y', "uuuu"},
                                                                            {'y', "uu"},
                                                                            {'m', "MM"},
                                                                            {'d', "dd"},
                                                                            {'e', "d"},
                                                                            {'j', "DDD"},
                                                                            {'b', "MMM"},
                                                                            {'h', "MMM"},
                                                                            {'B', "MMMM"},
                                                                            {'a', "EEE"},
                                                                            {'A', "EEEE"},
                                                                            {'H', "HH"},
                                                                            {'I', "hh"},
                                                                            {'p', "a"},
                                                                            {'M', "mm"},
                                                                            {'S', "ss"},
                                                                            {'z', "[XXX][XX]"},
                                                                            {'%', "%"}}};

std::string javaTimeLiteral(std::string_view text) {
    const bool isPlain = text.find_first_not_of(" -/:.,") == std::string_view::npos;
    const std::string escaped = replaced(std::string(text), "'", "''");
    return isPlain || text == "'" ? escaped : "'" + escaped + "'";
}

/// Java insists on two digits for `MM`, but needs them only where numbers touch.
std::string_view lenientCode(std::string_view code, bool touchesNumber) {
    return !touchesNumber && isAmong(code, "MM dd HH hh") ? code.substr(1) : code;
}

bool startsLikeIso(std::string_view text) {
    const auto isDigitAt = [&](std::size_t i) { return text[i] >= '0' && text[i] <= '9'; };
    return text.size() >= 10 && std::ranges::all_of(std::array{0U, 1U, 2U, 3U, 5U, 6U}, isDigitAt) &&
           (text[4] == '-' || isDigitAt(4));
}

bool hasFineTimes(const RawBatch& records, const std::string& field, TimeReader times) {
    surveyTimes(records, field, times);
    FieldReader reader;
    for (std::size_t i = 0; i < records.size(); ++i) {
        const Timestamp time =
            reader.read(records, i) ? times.read(reader.find(field), records[i].dateOrder) : kMinusInfinity;
        if (isFinite(time) && time.time_since_epoch() % kMillisecond != kZeroDuration)
            return true;
    }
    return false;
}

} // namespace

int digitsToMillis(TimeUnit unit) {
    switch (unit) {
    case TimeUnit::Seconds:
        return 3;
    case TimeUnit::Microseconds:
        return -3;
    case TimeUnit::Nanoseconds:
        return -6;
    case TimeUnit::Guess:
    case TimeUnit::Milliseconds:
    case TimeUnit::SpreadsheetDays:
        break;
    }
    return 0;
}

Policy inWholeMilliseconds(Policy policy, Notes& notes) {
    WindowSettings& window = policy.window;
    WatermarkSettings& watermark = policy.watermark;
    for (const auto& [key, span] : {std::pair("window.size", &window.size),
                                    {window.slide != window.size ? "window.slide" : "window.size", &window.slide},
                                    {"window.step", &window.step},
                                    {"window.offset", &window.offset},
                                    {"window.gap", &window.gap},
                                    {"watermark.max_out_of_orderness", &watermark.maxOutOfOrderness},
                                    {"watermark.interval", &watermark.interval},
                                    {"watermark.idle_timeout", &watermark.idleTimeout},
                                    {"watermark.max_future_skew", &watermark.maxFutureSkew},
                                    {"allowed_lateness", &policy.allowedLateness},
                                    {"trigger.delay", &policy.trigger.delay}}) {
        const Duration whole = std::chrono::ceil<std::chrono::milliseconds>(*span);
        if (std::exchange(*span, whole) != whole)
            notes.add(key, fmt::format("is rounded up to {}: the engine counts milliseconds", formatDuration(whole)));
    }
    return policy;
}

std::optional<JavaTimePattern> javaTimePattern(const FieldSettings& fields, std::size_t input, Notes& notes) {
    const std::string format = replaced(replaced(fields.timeFormat, "%T", "%H:%M:%S"), "%F", "%Y-%m-%d");
    JavaTimePattern pattern;
    bool followsCode = false;
    for (std::string_view rest = format; !rest.empty();) {
        std::string& text = pattern.rest ? *pattern.rest : pattern.upToSeconds;
        if (const std::string_view literal = rest.substr(0, rest.find('%')); !literal.empty()) {
            text += javaTimeLiteral(literal);
            rest.remove_prefix(literal.size());
            followsCode = false;
            continue;
        }
        const auto* code = std::ranges::find(kJavaTimeCodes, rest.size() > 1 ? rest[1] : '\0',
                                             &std::pair<char, std::string_view>::first);
        if (code == kJavaTimeCodes.end()) {
            notes.add("time_format", fmt::format("does not carry over: Java has no {}", rest.substr(0, 2)), input);
            return std::nullopt;
        }
        const bool hasFraction = rest.starts_with("%S.%f");
        rest.remove_prefix(hasFraction ? 5 : 2);
        text += lenientCode(code->second, std::exchange(followsCode, true) || rest.starts_with('%'));
        pattern.hasFraction |= hasFraction;
        pattern.hasOffset |= code->first == 'z';
        pattern.hasHour |= code->first == 'H' || code->first == 'I';
        if (code->first == 'S' && !pattern.rest)
            pattern.rest.emplace();
    }
    notes.carry("time_format", input);
    return format.empty() ? std::nullopt : std::optional(pattern);
}

void noteTimeField(const FieldSettings& fields, bool isArrival, const InputSample& sample, std::size_t input,
                   Notes& notes) {
    const std::string_view key = isArrival ? "arrival_field" : "time_field";
    const std::string& field = isArrival ? fields.arrivalField : fields.timeField;
    const std::string text = sample.firstValue(field).text;
    if (!text.empty() && fields.timeFormat.empty() && !EpochNumber::parse(text) && !startsLikeIso(text))
        notes.add(key, fmt::format("is written like {}, which the export cannot read: set time_format", text), input);
    if (field.starts_with('$') || field.find('+') != std::string::npos || fields.timeUnit == TimeUnit::SpreadsheetDays)
        notes.add(key, "is one that only Tidemark can put together: give the job a plain field", input);
    const TimeReader times = isArrival ? TimeReader::forArrival(fields) : TimeReader::forEventTime(fields);
    const bool mayBeFine = sample.records.size() == 0 && digitsToMillis(times.unit()) < 0;
    if (!field.empty() && (mayBeFine || hasFineTimes(sample.records, field, times)))
        notes.add(key, "is finer than the milliseconds that the engine's watermark counts", input);
}

std::string bootstrapServers(const NetworkSettings& network) {
    std::vector<std::string> servers;
    for (const std::string& broker : network.brokers)
        servers.push_back(parseAddress(broker, 9092).value().text());
    return joined(servers, ",");
}

std::vector<std::pair<std::string, std::string>> kafkaSecurity(const NetworkSettings& network) {
    std::vector<std::pair<std::string, std::string>> properties{
        {"isolation.level", network.isolation == Isolation::ReadCommitted ? "read_committed" : "read_uncommitted"}};
    if (!network.username.empty()) {
        properties.emplace_back("security.protocol", network.tls ? "SASL_SSL" : "SASL_PLAINTEXT");
        properties.emplace_back("sasl.mechanism", nameOf(network.saslMechanism));
    } else if (network.tls) {
        properties.emplace_back("security.protocol", "SSL");
    }
    if (!network.caFile.empty()) {
        properties.emplace_back("ssl.truststore.type", "PEM");
        properties.emplace_back("ssl.truststore.location", resolvedPath(network.caFile));
    }
    if (!network.certificateFile.empty() && network.keyFile.empty()) {
        properties.emplace_back("ssl.keystore.type", "PEM");
        properties.emplace_back("ssl.keystore.location", resolvedPath(network.certificateFile));
    }
    return properties;
}

std::string_view kafkaLoginModule(const NetworkSettings& network) {
    return network.saslMechanism == SaslMechanism::Plain ? "plain.PlainLoginModule" : "scram.ScramLoginModule";
}

std::int64_t millisOf(const TopicPlace& place) {
    const Timestamp now = std::chrono::floor<Duration>(std::chrono::system_clock::now());
    return toMicros(place.kind == TopicPlace::Kind::Ago ? minus(now, place.ago) : place.time) / 1000;
}

void carryKafka(const InputSettings& input, std::size_t index, Notes& notes) {
    notes.carry("name type brokers topics from isolation tls ca_file username password_env sasl_mechanism", index);
    if (input.source.network.keyFile.empty())
        notes.carry("cert_file", index);
    notes.drop("key_file", "put the key and the certificate in one file, and name that as cert_file", index);
    notes.drop("schema_registry schema message pattern", "each message is read as one JSON object", index);
}

void noteSubtasks(const Scenario& scenario, int parallelism, Notes& notes) {
    const EngineSettings& engine = scenario.policy.engine;
    const auto isKafka = [](const InputSettings& input) { return input.source.type == InputType::Kafka; };
    notes.carry("engine.parallelism engine.version");
    if (engine.version == FlinkVersion::V22)
        notes.add("engine.version", "is 2.2, so run this on Flink 2.2: 2.1 treats idle partitions differently");
    if (notes.isGiven("engine.parallelism") && engine.parallelism != parallelism)
        notes.add("engine.parallelism", fmt::format("gives way to the {} of --parallelism", parallelism));
    else if (engine.parallelism > 1 && !std::ranges::all_of(scenario.inputs, isKafka))
        notes.add("engine.parallelism", "differs: only a topic's partitions are shared out among the subtasks");
    if (parallelism > 1 && scenario.policy.time == TimeDomain::Event &&
        scenario.policy.watermark.idleTimeout == kZeroDuration && std::ranges::any_of(scenario.inputs, isKafka))
        notes.add("parallelism",
                  "must not exceed the topic's partitions: a task without one holds the watermark back, and "
                  "nothing fires. Or set watermark.idle_timeout");
}

void noteKafka(const Scenario& scenario, std::size_t input, Notes& notes) {
    notes.add("type", "kafka needs Flink's Kafka connector on the class path, which Flink does not ship with", input);
    carryKafka(scenario.inputs[input], input, notes);
    notes.carry("until", input);
    notes.drop("arrival_field arrival_unit", "Flink's clock is the wall clock", input);
    notes.drop("partition_field partitions", "Flink keeps a watermark for each Kafka partition", input);
    const WatermarkSettings& watermark = scenario.policy.watermark;
    if (watermark.idleTimeout == kZeroDuration)
        return;
    if (traitsOf(scenario.policy.engine.type).hasClockOptions && watermark.idleMode == IdleMode::Advance)
        notes.add("watermark.idle_mode", "advance becomes exclude: Flink's watermark never follows the clock");
    notes.add("watermark.idle_timeout", "is noticed only at Flink's next watermark tick");
}

} // namespace tidemark::exporting
