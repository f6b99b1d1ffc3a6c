#include "formats/records/framing/message_framer.h"
#include "model/text.h"
#include "sources/batch_size.h"
#include "sources/credentials.h"
#include "sources/framer_settings.h"
#include "sources/live/connections.h"
#include "sources/live/login.h"
#include "sources/live/reconnect.h"

#include <fmt/format.h>
#include <librdkafka/rdkafka.h>

#include <array>
#include <map>

namespace tidemark {
namespace {

template <auto Destroy>
struct KafkaDeleter {
    template <typename Handle>
    void operator()(Handle* handle) const {
        Destroy(handle);
    }
};

template <typename Handle, auto Destroy>
using KafkaHandle = std::unique_ptr<Handle, KafkaDeleter<Destroy>>;

std::map<std::string, std::string> kafkaProperties(const NetworkSettings& network, const std::string& password) {
    const bool logsIn = !network.username.empty();
    std::map<std::string, std::string> properties{
        {"bootstrap.servers", fmt::format("{}", fmt::join(network.brokers, ","))},
        {"client.id", "tidemark"},
        {"security.protocol", std::string(logsIn ? "sasl_" : "") + (network.tls ? "ssl" : "plaintext")},
        {"ssl.endpoint.identification.algorithm", "https"},
        {"enable.auto.commit", "false"},
        {"enable.auto.offset.store", "false"},
        {"allow.auto.create.topics", "false"},
        // The first end of each partition shows that "latest" has been pinned down.
        {"enable.partition.eof", "true"},
        {"queued.max.messages.kbytes", "16384"},
        {"fetch.wait.max.ms", "100"},
        {"reconnect.backoff.max.ms", "5000"},
        {"socket.keepalive.enable", "true"}};
    if (!network.caFile.empty())
        properties["ssl.ca.location"] = network.caFile;
    if (logsIn) {
        properties["sasl.mechanism"] = nameOf(network.saslMechanism);
        properties["sasl.username"] = network.username;
        properties["sasl.password"] = password;
    }
    return properties;
}

/// Reads partitions directly. It has no group id, so it can neither join a group nor commit an offset.
/// The library reconnects by itself, and goes on from the last record read.
class KafkaReader {
public:
    explicit KafkaReader(Channel& channel)
        : m_channel(channel), m_network(channel.input().source.network),
          m_framer(framerSettings(channel.input().source, channel.id())) {}
    KafkaReader(const KafkaReader&) = delete;
    KafkaReader& operator=(const KafkaReader&) = delete;

    ~KafkaReader() {
        for (const Topic& topic : m_topics) {
            for (int partition = 0; partition < topic.partitions; ++partition)
                rd_kafka_consume_stop(topic.handle.get(), partition);
        }
    }

    Expected<void> open(const std::string& password) {
        std::array<char, 512> error{};
        KafkaHandle<rd_kafka_conf_t, rd_kafka_conf_destroy> config(rd_kafka_conf_new());
        for (const auto& [name, value] : kafkaProperties(m_network, password)) {
            if (rd_kafka_conf_set(config.get(), name.c_str(), value.c_str(), error.data(), error.size()) !=
                RD_KAFKA_CONF_OK)
                return failure("{}", error.data());
        }
        rd_kafka_conf_set_opaque(config.get(), this);
        rd_kafka_conf_set_log_cb(config.get(), [](const rd_kafka_t* client, int, const char* facility, const char*) {
            // The library tells of it nowhere else. This runs on its threads.
            if (std::string_view(facility) == "OFFSET")
                static_cast<KafkaReader*>(rd_kafka_opaque(client))
                    ->m_channel.warn("a partition no longer holds the next record, and is read from its earliest; "
                                     "records may be missing or repeated");
        });
        rd_kafka_conf_set_error_cb(config.get(), [](rd_kafka_t*, int code, const char* reason, void* self) {
            static_cast<KafkaReader*>(self)->hear(static_cast<rd_kafka_resp_err_t>(code), reason);
        });
        m_client.reset(rd_kafka_new(RD_KAFKA_CONSUMER, config.get(), error.data(), error.size()));
        if (!m_client)
            return failure("{}", error.data());
        static_cast<void>(config.release()); // the client owns it now
        m_queue.reset(rd_kafka_queue_new(m_client.get()));
        for (const std::string& name : m_network.topics) {
            rd_kafka_topic_conf_t* settings = rd_kafka_topic_conf_new();
            rd_kafka_topic_conf_set(settings, "auto.commit.enable", "false", nullptr, 0);
            rd_kafka_topic_conf_set(settings, "auto.offset.reset", "earliest", nullptr, 0);
            m_topics.push_back({name, TopicHandle(rd_kafka_topic_new(m_client.get(), name.c_str(), settings))});
            if (!m_topics.back().handle)
                return failure("\"{}\" is not a Kafka topic's name", name);
        }
        return {};
    }

    Expected<void> run() {
        using Clock = std::chrono::steady_clock;
        for (Clock::time_point nextLook; m_outcome && !m_channel.isStopping();) {
            if (Clock::now() >= nextLook) {
                m_isReachable = lookForPartitions();
                nextLook = Clock::now() + (m_isReachable ? 10 * kSecond : 100 * kMillisecond);
            }
            rd_kafka_poll(m_client.get(), 0);
            if (!m_isReachable)
                nextLook = std::min(nextLook, Clock::now() + 100 * kMillisecond);
            consume();
            if (m_isReachable && m_unsettled.empty() && m_channel.status().state != InputState::Live)
                m_channel.setState(InputState::Live, "reading " + countOf(m_partitionCount, "partition"));
        }
        return m_outcome;
    }

private:
    using TopicHandle = KafkaHandle<rd_kafka_topic_t, rd_kafka_topic_destroy>;

    struct Topic {
        std::string name;
        TopicHandle handle;
        int partitions = 0;
    };

    void hear(rd_kafka_resp_err_t code, const std::string& reason) {
        if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
            m_isReachable = false;
            m_channel.setState(InputState::Connecting, m_lastComplaint);
            return;
        }
        m_lastComplaint = reason.substr(0, reason.find(" (after "));
        const bool isUntrusted = code == RD_KAFKA_RESP_ERR__SSL && reason.find("verif") != std::string::npos;
        if (m_outcome && isUntrusted)
            m_outcome = reportBreakdown(
                m_channel, untrusted("it has expired, is for another host name, or its authority is unknown"));
        else if (m_outcome && code == RD_KAFKA_RESP_ERR__AUTHENTICATION)
            m_outcome = reportBreakdown(m_channel, {m_lastComplaint, true});
    }

    /// False if the brokers do not answer, or lack a topic.
    bool lookForPartitions() {
        std::vector<int> counts;
        for (const Topic& topic : m_topics) {
            const rd_kafka_metadata_t* found = nullptr;
            const auto answer = rd_kafka_metadata(m_client.get(), 0, topic.handle.get(), &found, m_patienceMillis);
            if (answer == RD_KAFKA_RESP_ERR__TIMED_OUT)
                m_patienceMillis = std::min(m_patienceMillis * 3 / 2, 5000);
            if (answer != RD_KAFKA_RESP_ERR_NO_ERROR)
                return false;
            const KafkaHandle<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> owner(found);
            const auto error = found->topic_cnt > 0 ? found->topics->err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
            if (error != RD_KAFKA_RESP_ERR_NO_ERROR) {
                m_channel.setState(InputState::Connecting,
                                   fmt::format("topic \"{}\": {}", topic.name, rd_kafka_err2str(error)));
                return false;
            }
            counts.push_back(found->topics->partition_cnt);
        }
        // All are announced before any is read, so that no topic runs ahead of one that is not yet known.
        const bool skipsPast = m_network.from == KafkaStart::Latest && m_partitionCount == 0;
        for (std::size_t index = 0; index < m_topics.size(); ++index) {
            while (m_topics[index].partitions < counts[index])
                startPartition(m_topics[index], skipsPast ? RD_KAFKA_OFFSET_END : RD_KAFKA_OFFSET_BEGINNING);
        }
        return true;
    }

    void startPartition(Topic& topic, std::int64_t offset) {
        const int partition = topic.partitions++;
        ++m_partitionCount;
        const std::string name = brokerPartitionName(topic.name, partition);
        m_batch.addMark({{.kind = MarkKind::PartitionAnnounced, .input = m_channel.id()}, name});
        if (rd_kafka_consume_start_queue(topic.handle.get(), partition, offset, m_queue.get()) != 0)
            m_outcome = failure("cannot read {}: {}", name, rd_kafka_err2str(rd_kafka_last_error()));
        if (offset == RD_KAFKA_OFFSET_END)
            m_unsettled.insert(name);
    }

    void consume() {
        for (int waitMillis = 50; !isFull(m_batch); waitMillis = 0) {
            const KafkaHandle<rd_kafka_message_t, rd_kafka_message_destroy> message(
                rd_kafka_consume_queue(m_queue.get(), waitMillis));
            if (!message)
                break;
            take(*message);
        }
        m_channel.warnAll(m_framer.takeWarnings());
        m_channel.deliver(m_batch);
    }

    void take(const rd_kafka_message_t& message) {
        const std::string_view topic = message.rkt != nullptr ? rd_kafka_topic_name(message.rkt) : "";
        if (!m_unsettled.empty())
            m_unsettled.erase(brokerPartitionName(topic, message.partition));
        if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
            if (message.err != RD_KAFKA_RESP_ERR__PARTITION_EOF)
                m_channel.warn(brokerPartitionName(topic, message.partition) + ": " + rd_kafka_err2str(message.err));
            return;
        }
        Envelope envelope{.topic = topic, .partition = message.partition};
        if (message.key != nullptr)
            envelope.key = std::string_view(static_cast<const char*>(message.key), message.key_len);
        if (const std::int64_t millis = rd_kafka_message_timestamp(&message, nullptr);
            millis >= 0 && millis < toMicros(kPlusInfinity) / 1000)
            envelope.timestamp = fromMillis(millis);
        m_framer.push({static_cast<const char*>(message.payload), message.len}, envelope, m_batch);
    }

    Channel& m_channel;
    const NetworkSettings& m_network;
    MessageFramer m_framer;
    RawBatch m_batch;
    Expected<void> m_outcome;
    std::string m_lastComplaint;
    bool m_isReachable = false;
    /// Short at first, so that a stop need not wait; longer for a slow network.
    int m_patienceMillis = 300;
    std::int64_t m_partitionCount = 0;
    std::set<std::string> m_unsettled;
    KafkaHandle<rd_kafka_t, rd_kafka_destroy> m_client;
    KafkaHandle<rd_kafka_queue_t, rd_kafka_queue_destroy> m_queue;
    std::vector<Topic> m_topics;
};

} // namespace

Expected<void> connectKafka(Channel& channel) {
    const NetworkSettings& network = channel.input().source.network;
    KafkaReader reader(channel);
    return prepareLogin(channel, network.tls)
        .and_then([&](const std::string& password) { return reader.open(password); })
        .and_then([&] { return reader.run(); });
}

} // namespace tidemark
