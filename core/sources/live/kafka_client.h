#pragma once

#include "model/error.h"
#include "model/scenario.h"
#include "sources/live/messages.h"
#include "sources/live/reconnect.h"

#include <librdkafka/rdkafka.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace tidemark {

template <auto Destroy>
struct KafkaDeleter {
    template <typename Handle>
    void operator()(Handle* handle) const {
        Destroy(handle);
    }
};

template <typename Handle, auto Destroy>
using KafkaHandle = std::unique_ptr<Handle, KafkaDeleter<Destroy>>;

using KafkaMessage = KafkaHandle<rd_kafka_message_t, rd_kafka_message_destroy>;

/// A topic, and the number of one of its partitions.
using KafkaPartitionId = std::pair<std::string, int>;

/// What the cluster says of a topic.
struct KafkaTopicInfo {
    rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
    /// The broker that leads each partition, or −1.
    std::vector<int> leaders;
};

struct KafkaBrokerState {
    std::string address;
    bool isUp = false;
    /// Since it last sent anything. One that is being read from answers several times a second.
    Duration silence{};
};

/// A consumer without a group id, which can therefore neither join a group nor commit an offset. The library
/// reconnects by itself, and goes on from the last record read.
class KafkaClient {
public:
    /// It is called from `poll`.
    using ErrorHandler = std::function<void(rd_kafka_resp_err_t, const std::string& reason)>;

    explicit KafkaClient(ErrorHandler onError) : m_onError(std::move(onError)) {}
    KafkaClient(const KafkaClient&) = delete;
    KafkaClient& operator=(const KafkaClient&) = delete;
    ~KafkaClient();

    Expected<void> open(const NetworkSettings& network, const std::string& password);
    void poll() { rd_kafka_poll(m_client.get(), 0); }

    /// Without those that Kafka keeps for itself. None if no broker answers.
    std::optional<std::vector<std::string>> listTopics();
    /// None if no broker answers.
    std::optional<KafkaTopicInfo> describe(const std::string& topic);
    /// For each partition, the offset of its first record at or after a time, or −1 if there is none. The times
    /// `RD_KAFKA_OFFSET_BEGINNING` and `RD_KAFKA_OFFSET_END` stand for its ends.
    Expected<std::vector<std::int64_t>> offsetsAt(const std::vector<KafkaPartitionId>& partitions, std::int64_t millis);
    /// What was fetched from an earlier start is discarded.
    Expected<void> start(const std::string& topic, int partition, std::int64_t offset);
    void stop(const std::string& topic, int partition);
    /// A record, or an error or the end of a partition. Null if there is none within the wait.
    KafkaMessage next(Duration wait);

    /// The offset after the partition's last record, those of open transactions included, as of the last fetch.
    /// Negative until a fetch has succeeded.
    std::int64_t endOf(const std::string& topic, int partition) const;

    /// The partitions for which a broker has turned a fetch away, as it does when their topic is deleted. The library
    /// then tries again by itself. Each is returned once.
    std::vector<std::pair<std::string, int>> takeInterrupted();

    /// By id. It is a moment old.
    const std::map<int, KafkaBrokerState>& brokers() const { return m_brokers; }

private:
    void takeStatistics(std::string_view text);
    void takeLogLine(std::string_view facility, std::string_view text);

    ErrorHandler m_onError;
    std::map<int, KafkaBrokerState> m_brokers;
    /// Guards what the library's own threads write.
    std::mutex m_mutex;
    std::vector<std::pair<std::string, int>> m_interrupted;
    /// Short at first, so that a stop need not wait; longer for a slow network.
    int m_patienceMillis = 300;
    KafkaHandle<rd_kafka_t, rd_kafka_destroy> m_client;
    KafkaHandle<rd_kafka_queue_t, rd_kafka_queue_destroy> m_queue;
    std::map<std::string, KafkaHandle<rd_kafka_topic_t, rd_kafka_topic_destroy>> m_topics;
    std::set<std::pair<std::string, int>> m_started;
};

/// What the client's complaint means, if trying again cannot mend it.
std::optional<Breakdown> lastingTroubleIn(rd_kafka_resp_err_t code, const std::string& reason);

/// Minus infinity if it has none.
Timestamp timestampOf(const rd_kafka_message_t& message);
/// Tells a record from another that was later written at the same offset.
std::size_t fingerprintOf(const rd_kafka_message_t& message);

/// Adds its records to the batch, with its key, its place and its headers.
void frameMessage(const rd_kafka_message_t& message, ConvertingFramer& framer, RawBatch& batch);

} // namespace tidemark
