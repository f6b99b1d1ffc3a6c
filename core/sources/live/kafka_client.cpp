#include "sources/live/kafka_client.h"

#include "formats/records/lines/json_object.h"
#include "formats/scenario/json.h"
#include "model/text.h"
#include "sources/credentials.h"
#include "sources/preview.h"
#include "values/epoch_number.h"

#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

std::map<std::string, std::string> kafkaProperties(const NetworkSettings& network, const std::string& password) {
    const bool logsIn = !network.username.empty();
    std::map<std::string, std::string> properties{
        {"bootstrap.servers", fmt::format("{}", fmt::join(network.brokers, ","))},
        {"client.id", network.clientId.empty() ? "tidemark" : network.clientId},
        {"security.protocol", std::string(logsIn ? "sasl_" : "") + (network.tls ? "ssl" : "plaintext")},
        {"ssl.endpoint.identification.algorithm", "https"},
        {"enable.auto.commit", "false"},
        {"enable.auto.offset.store", "false"},
        {"allow.auto.create.topics", "false"},
        // The end of a partition shows that it can be read, and where "latest" is.
        {"enable.partition.eof", "true"},
        {"queued.max.messages.kbytes", "16384"},
        {"fetch.wait.max.ms", "100"},
        // With less, the library rests for a second whenever it has fetched that many.
        {"queued.min.messages", "10000000"},
        {"isolation.level", network.isolation == Isolation::ReadCommitted ? "read_committed" : "read_uncommitted"},
        // Only these say whether the broker that leads a partition can be reached.
        {"statistics.interval.ms", "250"},
        // Only this log says that a broker has turned a fetch away.
        {"debug", "topic"},
        {"reconnect.backoff.max.ms", "5000"},
        {"socket.keepalive.enable", "true"}};
    if (!network.caFile.empty())
        properties["ssl.ca.location"] = network.caFile;
    if (!network.certificateFile.empty()) {
        properties["ssl.certificate.location"] = network.certificateFile;
        properties["ssl.key.location"] = network.privateKeyFile();
        properties["ssl.key.password"] = keyPasswordOf(network).value_or("");
    }
    if (logsIn) {
        properties["sasl.mechanism"] = nameOf(network.saslMechanism);
        properties["sasl.username"] = network.username;
        properties["sasl.password"] = password;
    }
    return properties;
}

} // namespace

KafkaClient::~KafkaClient() {
    for (const auto& [topic, partition] : m_started)
        rd_kafka_consume_stop(m_topics[topic].get(), partition);
}

Expected<void> KafkaClient::open(const NetworkSettings& network, const std::string& password) {
    std::array<char, 512> error{};
    KafkaHandle<rd_kafka_conf_t, rd_kafka_conf_destroy> config(rd_kafka_conf_new());
    for (const auto& [name, value] : kafkaProperties(network, password)) {
        if (rd_kafka_conf_set(config.get(), name.c_str(), value.c_str(), error.data(), error.size()) !=
            RD_KAFKA_CONF_OK)
            return failure("{}", error.data());
    }
    rd_kafka_conf_set_opaque(config.get(), this);
    rd_kafka_conf_set_log_cb(config.get(), [](const rd_kafka_t* client, int, const char* facility, const char* text) {
        if (void* self = client != nullptr ? rd_kafka_opaque(client) : nullptr)
            static_cast<KafkaClient*>(self)->takeLogLine(facility, text);
    });
    rd_kafka_conf_set_error_cb(config.get(), [](rd_kafka_t*, int code, const char* reason, void* self) {
        static_cast<KafkaClient*>(self)->m_onError(static_cast<rd_kafka_resp_err_t>(code), reason);
    });
    rd_kafka_conf_set_stats_cb(config.get(), [](rd_kafka_t*, char* text, std::size_t size, void* self) {
        static_cast<KafkaClient*>(self)->takeStatistics({text, size});
        return 0;
    });
    m_client.reset(rd_kafka_new(RD_KAFKA_CONSUMER, config.get(), error.data(), error.size()));
    if (!m_client)
        return failure("{}", error.data());
    static_cast<void>(config.release()); // the client owns it now
    m_queue.reset(rd_kafka_queue_new(m_client.get()));
    for (const std::string& name : network.topics) {
        rd_kafka_topic_conf_t* settings = rd_kafka_topic_conf_new();
        rd_kafka_topic_conf_set(settings, "auto.commit.enable", "false", nullptr, 0);
        // The library would otherwise jump over missing records in silence.
        rd_kafka_topic_conf_set(settings, "auto.offset.reset", "error", nullptr, 0);
        m_topics[name].reset(rd_kafka_topic_new(m_client.get(), name.c_str(), settings));
        if (!m_topics[name])
            return failure("\"{}\" is not a Kafka topic's name", name);
    }
    return {};
}

void KafkaClient::takeStatistics(std::string_view text) {
    // The topics follow the brokers, and are far longer.
    const Json statistics =
        parseJson(std::string(text.substr(0, text.find(R"(, "topics":)"))) + "}").value_or(Json::object());
    m_brokers.clear();
    for (const Json& broker : statistics.value("brokers", Json::object()))
        m_brokers[broker.value("nodeid", -1)] = {broker.value("nodename", ""), broker.value("state", "") == "UP",
                                                 Duration(broker.value("rxidle", std::int64_t{0}))};
    m_brokers.erase(-1);
}

/// The line is like `[thrd:…]: orders [3]: broker unavailable: …`.
void KafkaClient::takeLogLine(std::string_view facility, std::string_view text) {
    const std::size_t end = facility == "BROKERUA" ? text.find("]: broker unavailable") : std::string_view::npos;
    const std::size_t number = end != std::string_view::npos ? text.rfind(" [", end) : end;
    if (number == std::string_view::npos)
        return;
    const std::size_t topic = text.rfind(' ', number - 1) + 1;
    const std::lock_guard lock(m_mutex);
    m_interrupted.emplace_back(text.substr(topic, number - topic),
                               static_cast<int>(parseNumber(text.substr(number + 2, end - number - 2)).value_or(-1)));
}

std::vector<std::pair<std::string, int>> KafkaClient::takeInterrupted() {
    const std::lock_guard lock(m_mutex);
    return std::exchange(m_interrupted, {});
}

std::optional<std::vector<std::string>> KafkaClient::listTopics() {
    constexpr int kPatienceMillis = 400;
    const rd_kafka_metadata_t* found = nullptr;
    if (rd_kafka_metadata(m_client.get(), 1, nullptr, &found, kPatienceMillis) != RD_KAFKA_RESP_ERR_NO_ERROR)
        return std::nullopt;
    const KafkaHandle<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> owner(found);
    std::vector<std::string> names;
    for (const rd_kafka_metadata_topic_t& topic :
         std::span(found->topics, static_cast<std::size_t>(found->topic_cnt))) {
        if (!std::string_view(topic.topic).starts_with("__"))
            names.emplace_back(topic.topic);
    }
    std::ranges::sort(names);
    return names;
}

Expected<std::vector<std::string>> listKafkaTopics(NetworkSettings network, const std::function<bool()>& goesOn) {
    constexpr int kAttempts = 10;
    std::string complaint = "no answer";
    KafkaClient client([&](rd_kafka_resp_err_t code, const std::string& reason) {
        if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
            complaint = reason.substr(0, reason.find(" (after "));
    });
    network.topics.clear();
    const Expected<void> opened =
        passwordOf(network).and_then([&](const std::string& password) { return client.open(network, password); });
    if (!opened)
        return tl::unexpected(opened.error());
    for (int attempt = 0; attempt < kAttempts && goesOn(); ++attempt) {
        if (std::optional<std::vector<std::string>> names = client.listTopics())
            return std::move(*names);
        client.poll();
    }
    return failure("cannot connect to Kafka: {}", complaint);
}

std::optional<KafkaTopicInfo> KafkaClient::describe(const std::string& topic) {
    const rd_kafka_metadata_t* found = nullptr;
    const auto answer = rd_kafka_metadata(m_client.get(), 0, m_topics[topic].get(), &found, m_patienceMillis);
    if (answer == RD_KAFKA_RESP_ERR__TIMED_OUT)
        m_patienceMillis = std::min(m_patienceMillis * 3 / 2, 5000);
    if (answer != RD_KAFKA_RESP_ERR_NO_ERROR)
        return std::nullopt;
    const KafkaHandle<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> owner(found);
    if (found->topic_cnt == 0)
        return KafkaTopicInfo{RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART};
    const std::span partitions(found->topics->partitions, static_cast<std::size_t>(found->topics->partition_cnt));
    KafkaTopicInfo info{found->topics->err, std::vector<int>(partitions.size(), -1)};
    for (const rd_kafka_metadata_partition_t& partition : partitions) {
        if (const auto index = static_cast<std::size_t>(partition.id); index < info.leaders.size())
            info.leaders[index] = partition.leader;
    }
    return info;
}

Expected<std::vector<std::int64_t>> KafkaClient::offsetsAt(const std::vector<KafkaPartitionId>& partitions,
                                                           std::int64_t millis) {
    constexpr int kPatienceMillis = 5000;
    const KafkaHandle<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy> list(
        rd_kafka_topic_partition_list_new(static_cast<int>(partitions.size())));
    for (const auto& [topic, number] : partitions)
        rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), number)->offset = millis;
    const rd_kafka_resp_err_t answer = rd_kafka_offsets_for_times(m_client.get(), list.get(), kPatienceMillis);
    std::vector<std::int64_t> offsets;
    for (const rd_kafka_topic_partition_t& found : std::span(list->elems, partitions.size())) {
        if (found.err != RD_KAFKA_RESP_ERR_NO_ERROR)
            return failure("cannot read {}/{}: {}", found.topic, found.partition, rd_kafka_err2str(found.err));
        offsets.push_back(found.offset);
    }
    if (answer != RD_KAFKA_RESP_ERR_NO_ERROR)
        return failure("the brokers do not say where the records are: {}", rd_kafka_err2str(answer));
    return offsets;
}

Expected<void> KafkaClient::start(const std::string& topic, int partition, std::int64_t offset) {
    stop(topic, partition);
    if (rd_kafka_consume_start_queue(m_topics[topic].get(), partition, offset, m_queue.get()) != 0)
        return failure("cannot read {}/{}: {}", topic, partition, rd_kafka_err2str(rd_kafka_last_error()));
    m_started.emplace(topic, partition);
    return {};
}

void KafkaClient::stop(const std::string& topic, int partition) {
    if (m_started.erase({topic, partition}) > 0)
        rd_kafka_consume_stop(m_topics[topic].get(), partition);
}

KafkaMessage KafkaClient::next(Duration wait) {
    return KafkaMessage(rd_kafka_consume_queue(m_queue.get(), static_cast<int>(wait / kMillisecond)));
}

std::int64_t KafkaClient::endOf(const std::string& topic, int partition) const {
    std::int64_t low = -1;
    std::int64_t high = -1;
    rd_kafka_get_watermark_offsets(m_client.get(), topic.c_str(), partition, &low, &high);
    return high;
}

std::optional<Breakdown> lastingTroubleIn(rd_kafka_resp_err_t code, const std::string& reason) {
    constexpr int kFirstSoundScram = 0x020601ff;
    const auto mentions = [&](std::string_view words) { return reason.find(words) != std::string::npos; };
    std::string complaint = reason.substr(0, reason.find(" (after "));
    if (mentions("certificate required") || mentions("bad certificate") || mentions("certificate unknown"))
        return Breakdown{"the broker asks for a client certificate that it trusts: check cert_file", true};
    if (code == RD_KAFKA_RESP_ERR__SSL && mentions("verif"))
        return untrusted("it has expired, is for another host name, or its authority is unknown");
    if (code != RD_KAFKA_RESP_ERR__AUTHENTICATION)
        return std::nullopt;
    if (mentions("SCRAM") && rd_kafka_version() < kFirstSoundScram)
        complaint +=
            fmt::format(". Kafka 4 says this of the right password too, because of a fault in librdkafka before 2.6.1, "
                        "and this is {}. Build Tidemark from conda-forge to get a newer one, as the manual's page on "
                        "installing says",
                        rd_kafka_version_str());
    return Breakdown{complaint, true};
}

Timestamp timestampOf(const rd_kafka_message_t& message) {
    const std::int64_t millis = rd_kafka_message_timestamp(&message, nullptr);
    return millis >= 0 ? epochTime(millis, TimeUnit::Milliseconds) : kMinusInfinity;
}

std::size_t fingerprintOf(const rd_kafka_message_t& message) {
    const std::string_view payload(static_cast<const char*>(message.payload), message.len);
    return std::hash<std::string_view>()(payload) ^
           static_cast<std::size_t>(rd_kafka_message_timestamp(&message, nullptr));
}

void frameMessage(const rd_kafka_message_t& message, ConvertingFramer& framer, RawBatch& batch) {
    const auto viewOf = [](const void* bytes, std::size_t size) {
        return std::string_view(static_cast<const char*>(bytes), size);
    };
    Envelope envelope{.topic = rd_kafka_topic_name(message.rkt),
                      .partition = message.partition,
                      .timestamp = timestampOf(message),
                      .offset = message.offset,
                      .isTombstone = message.payload == nullptr};
    const std::string key = spellBytes(viewOf(message.key, message.key_len));
    if (message.key != nullptr)
        envelope.key = key;
    JsonObject object;
    std::string_view schemaHeader;
    if (rd_kafka_headers_t* headers = nullptr;
        rd_kafka_message_headers(&message, &headers) == RD_KAFKA_RESP_ERR_NO_ERROR) {
        const char* name = nullptr;
        const void* value = nullptr;
        for (std::size_t index = 0, size = 0;
             rd_kafka_header_get_all(headers, index, &name, &value, &size) == RD_KAFKA_RESP_ERR_NO_ERROR; ++index) {
            object.add(name, spellBytes(viewOf(value, size)));
            if (name == std::string_view("__value_schema_id"))
                schemaHeader = viewOf(value, size);
        }
    }
    envelope.headers = object.empty() ? "" : object.finish();
    framer.pushWithHeader(viewOf(message.payload, message.len), schemaHeader, envelope, batch);
}

} // namespace tidemark
