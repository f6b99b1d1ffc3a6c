#include "live/live_run.h"
#include "live/peers.h"
#include "sources/live/kafka_cursor.h"

#include <QSslServer>
#include <gmock/gmock.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

namespace tidemark {
namespace {

using namespace testing;

constexpr std::int64_t kStartMillis = 1'767'268'800'000;
constexpr std::int32_t kBroker = 1;

/// The protocol's numbers for its requests.
enum KafkaRequest : std::int16_t { Fetch = 1, OffsetCommit = 8, OffsetFetch = 9, FindCoordinator = 10, JoinGroup = 11 };

/// librdkafka's mock cluster of one broker, with a topic "events" of two partitions.
class Kafka : public Test {
protected:
    Kafka() {
        rd_kafka_conf_t* config = rd_kafka_conf_new();
        rd_kafka_conf_set(config, "test.mock.num.brokers", "1", nullptr, 0);
        rd_kafka_conf_set(config, "enable.idempotence", "true", nullptr, 0);
        rd_kafka_conf_set(config, "log_level", "0", nullptr, 0);
        m_producer.reset(rd_kafka_new(RD_KAFKA_PRODUCER, config, nullptr, 0));
        m_cluster = rd_kafka_handle_mock_cluster(m_producer.get());
        rd_kafka_mock_topic_create(m_cluster, "events", 2, 1);
    }

    struct Sending {
        const char* topic = "events";
        int partition = 0;
        std::string key = "k";
        std::int64_t second = 0;
    };

    void produce(Texts messages, const Sending& how) {
        for (std::string& text : messages) {
            ASSERT_EQ(rd_kafka_producev(m_producer.get(), RD_KAFKA_V_TOPIC(how.topic),
                                        RD_KAFKA_V_PARTITION(how.partition), RD_KAFKA_V_VALUE(text.data(), text.size()),
                                        RD_KAFKA_V_KEY(how.key.data(), how.key.size()),
                                        RD_KAFKA_V_TIMESTAMP(kStartMillis + 1000 * how.second),
                                        RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_END),
                      RD_KAFKA_RESP_ERR_NO_ERROR);
        }
        ASSERT_EQ(rd_kafka_flush(m_producer.get(), 60'000), RD_KAFKA_RESP_ERR_NO_ERROR);
    }

    Json input(const Json& more = Json::object()) const {
        Json input{{"type", "kafka"},
                   {"brokers", {rd_kafka_mock_cluster_bootstraps(m_cluster)}},
                   {"topics", {"events"}},
                   {"from", "earliest"}};
        input.update(more);
        return input;
    }

    void failNext(KafkaRequest request, rd_kafka_resp_err_t error) {
        rd_kafka_mock_broker_push_request_error_rtts(m_cluster, kBroker, request, 1, error, 0);
    }

    std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)> m_producer{nullptr, rd_kafka_destroy};
    rd_kafka_mock_cluster_t* m_cluster = nullptr;
};

TEST_F(Kafka, StartsFromTheEarliestOrTheLatest) {
    produce(numbered(1, 3), {});
    LiveRun earliest(input());
    LiveRun latest(input({{"from", "latest"}}));
    latest.waitUntilLive();
    EXPECT_EQ(latest.status().detail, "reading 2 partitions");
    produce(numbered(4, 5), {});
    earliest.waitForRecords(5);
    latest.waitForRecords(2);
    EXPECT_EQ(earliest.texts(), numbered(1, 5));
    EXPECT_EQ(latest.texts(), numbered(4, 5));
}

TEST_F(Kafka, ASilentPartitionHoldsTheWatermarkBack) {
    LiveRun run(input(), {{"time", "event"}});
    produce({numbered(1)}, {.second = 1});
    produce({numbered(2)}, {.second = 35});
    run.waitForRecords(2);
    EXPECT_EQ(run.journal().event(1).time, fromMillis(kStartMillis + 1000));
    EXPECT_THAT(run.results(), IsEmpty());

    produce({numbered(3)}, {.partition = 1, .second = 12});
    run.waitForRecords(3);
    ASSERT_THAT(run.results(), SizeIs(1));
    EXPECT_EQ(run.results().front()["end"], kStartMillis + 10'000);
}

TEST_F(Kafka, PrefersANamedTimeField) {
    produce({R"({"ts":7000})"}, {});
    LiveRun run(input({{"time_field", "ts"}, {"time_unit", "ms"}}), {{"time", "event"}});
    run.waitForRecords(1);
    EXPECT_EQ(run.journal().event(1).time, fromMillis(7000));
}

TEST_F(Kafka, GroupsByTopicAndKey) {
    rd_kafka_mock_topic_create(m_cluster, "alarms", 1, 1);
    produce({numbered(1)}, {.key = "pump"});
    produce({numbered(2)}, {.topic = "alarms", .key = "fan"});
    LiveRun byTopic(input({{"topics", {"events", "alarms"}}}), {{"group_by", R"(["$topic"])"}});
    LiveRun byKey(input({{"topics", {"events", "alarms"}}}), {{"group_by", R"(["$key"])"}});
    byTopic.waitForRecords(2);
    byKey.waitForRecords(2);
    EXPECT_THAT(byTopic.keys(), UnorderedElementsAre("events", "alarms"));
    EXPECT_THAT(byKey.keys(), UnorderedElementsAre("pump", "fan"));
}

TEST_F(Kafka, NeitherLosesNorRepeatsWhenTheBrokerComesBack) {
    rd_kafka_mock_broker_set_down(m_cluster, kBroker);
    LiveRun run(input({{"from", "latest"}}));
    run.waitUntilRetrying();
    EXPECT_THAT(run.status().detail, EndsWith("Connection refused"));
    rd_kafka_mock_broker_set_up(m_cluster, kBroker);
    run.waitUntilLive();
    produce(numbered(1, 2000), {});
    run.waitForRecords(1);
    rd_kafka_mock_broker_set_down(m_cluster, kBroker);
    run.waitUntilRetrying();
    rd_kafka_mock_broker_set_up(m_cluster, kBroker);
    produce(numbered(2001, 4000), {});
    run.waitForRecords(4000);
    run.waitUntilLive();
    EXPECT_EQ(run.stop(), "");
    EXPECT_EQ(run.texts(), numbered(1, 4000));
}

TEST_F(Kafka, ReachesASlowBroker) {
    produce(numbered(1, 2), {});
    rd_kafka_mock_broker_set_rtt(m_cluster, kBroker, 400);
    LiveRun run(input());
    run.waitForRecords(2);
    EXPECT_EQ(run.texts(), numbered(1, 2));
}

TEST_F(Kafka, WarnsWhenItsPlaceInAPartitionIsGone) {
    LiveRun run(input());
    produce({numbered(1)}, {});
    run.waitForRecords(1);
    run.waitUntilLive();
    failNext(Fetch, RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE);
    run.waitUntil([&] { return !run.warnings().empty(); });
    EXPECT_THAT(run.warnings().front(), HasSubstr("records may be missing or repeated"));
}

TEST_F(Kafka, NamesThePartitionsThatItCannotRead) {
    rd_kafka_mock_partition_set_leader(m_cluster, "events", 1, -1);
    LiveRun run(input());
    run.waitUntilLive();
    EXPECT_EQ(run.status().detail, "reading 1 of 2 partitions; cannot read events/1: it has no leader");
    EXPECT_THAT(run.stop(), HasSubstr("cannot read events/1"));
}

TEST_F(Kafka, NoPartitionIsIdleWhileTheBrokerIsDown) {
    LiveRun run(input(), {{"time", "event"}, {"watermark.idle_timeout", "1h"}});
    produce({numbered(1)}, {.second = 1});
    run.waitForRecords(1);
    run.waitUntilLive();
    rd_kafka_mock_broker_set_down(m_cluster, kBroker);
    run.waitUntil([&] { return std::ranges::count(run.journal().marks(), MarkKind::InputDown, &Mark::kind) > 0; });
    const Timestamp later = run.journal().end().clock + 2 * kHour;
    run.skip(2 * kHour);
    run.waitUntil([&] { return run.journal().end().clock >= later; });
    EXPECT_THAT(run.results(), IsEmpty());
}

TEST_F(Kafka, GoesOnWithTheOtherTopicsWhenOneIsDeleted) {
    rd_kafka_mock_topic_create(m_cluster, "alarms", 1, 1);
    LiveRun run(input({{"topics", {"alarms", "events"}}}), {{"time", "event"}});
    run.waitUntilLive();
    rd_kafka_mock_topic_set_error(m_cluster, "alarms", RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART);
    run.waitUntil([&] { return !run.warnings().empty(); });
    EXPECT_THAT(run.warnings().front(), HasSubstr(R"(topic "alarms" was deleted)"));
    produce({numbered(1)}, {.second = 1});
    produce({numbered(2)}, {.second = 35});
    produce({numbered(3)}, {.partition = 1, .second = 35});
    run.waitForRecords(3);
    EXPECT_THAT(run.results(), SizeIs(1));
}

TEST(KafkaCursor, TellsATopicThatWasMadeAnewFromOneThatWasOnlyAway) {
    KafkaCursor cursor;
    EXPECT_EQ(cursor.meet(99, 1), KafkaCursor::Verdict::Take);
    EXPECT_EQ(cursor.beginCheck(), 99);
    EXPECT_EQ(cursor.meet(99, 1), KafkaCursor::Verdict::Skip);
    EXPECT_EQ(cursor.takeWarning(), "");
    cursor.beginCheck();
    EXPECT_EQ(cursor.meet(99, 2), KafkaCursor::Verdict::StartOver);
    cursor.startOver();
    EXPECT_EQ(cursor.meet(0, 3), KafkaCursor::Verdict::Take);
    EXPECT_THAT(cursor.takeWarning(), HasSubstr("after offset 99, and is read again from offset 0"));
}

TEST(KafkaCursor, CountsAndPlacesRecordsThatWereDeletedUnread) {
    KafkaCursor cursor;
    cursor.meet(99, 1);
    cursor.startOver();
    cursor.meet(350, 2);
    EXPECT_EQ(cursor.takeWarning(), "250 records were deleted before being read, at offsets 100 to 349");
}

TEST_F(Kafka, NeverAsksAboutAGroupOrCommits) {
    produce(numbered(1, 10), {});
    // A request would use up the error that awaits it.
    const auto requests = {OffsetCommit, OffsetFetch, FindCoordinator, JoinGroup};
    for (const KafkaRequest request : requests)
        failNext(request, RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED);
    failNext(Fetch, RD_KAFKA_RESP_ERR_NO_ERROR);
    LiveRun run(input());
    run.waitForRecords(10);
    EXPECT_EQ(run.stop(), "");
    const auto wasSent = [&](KafkaRequest request) {
        std::size_t left = 0;
        rd_kafka_mock_broker_error_stack_cnt(m_cluster, kBroker, request, &left);
        return left == 0;
    };
    EXPECT_TRUE(wasSent(Fetch));
    for (const KafkaRequest request : requests)
        EXPECT_FALSE(wasSent(request)) << request;
}

TEST_F(Kafka, NamesATopicThatDoesNotExist) {
    rd_kafka_mock_topic_set_error(m_cluster, "evnets", RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART);
    LiveRun run(input({{"topics", {"events", "evnets"}}, {"connect_timeout", "1h"}}));
    run.waitUntilRetrying();
    run.skip(3600 * kSecond);
    EXPECT_THAT(run.waitForEnd(), HasSubstr("topic \"evnets\": Broker: Unknown topic"));
}

TEST_F(Kafka, FailsIfTheBrokerTakesNoLoginWithoutRepeatingThePassword) {
    EXPECT_THAT(LiveRun(input({{"username", "ali"}, {"password_env", kPasswordVariable}})).waitForEnd(),
                AllOf(HasSubstr("cannot connect to Kafka"), HasSubstr("SASL"), Not(HasSubstr(kPassword))));
}

/// The mock cluster has no TLS, so this listener only shakes hands.
class KafkaTls : public Test {
protected:
    Json serve(const Certificates& certificates) {
        m_server.setSslConfiguration(certificates.serverConfiguration());
        EXPECT_TRUE(m_server.listen(QHostAddress::LocalHost));
        return {{"type", "kafka"},
                {"brokers", {fmt::format("127.0.0.1:{}", m_server.serverPort())}},
                {"topics", {"events"}},
                {"tls", true},
                {"ca_file", certificates.authority()}};
    }

    QSslServer m_server;
};

TEST_F(KafkaTls, TalksToATrustedBroker) {
    const Certificates certificates;
    LiveRun run(serve(certificates));
    run.waitUntil([&] { return m_server.hasPendingConnections(); });
    QTcpSocket* client = m_server.nextPendingConnection();
    run.waitUntil([&] { return client->bytesAvailable() > 0; });
    EXPECT_THAT(client->readAll().toStdString(), HasSubstr("tidemark"));
}

TEST_F(KafkaTls, RefusesAnUnknownAuthority) {
    Json input = serve(Certificates());
    input.erase("ca_file");
    EXPECT_THAT(LiveRun(input).waitForEnd(), HasSubstr("the certificate cannot be trusted"));
    EXPECT_FALSE(m_server.hasPendingConnections());
}

TEST_F(KafkaTls, RefusesAWrongName) {
    const Certificates certificates("DNS:other.test");
    EXPECT_THAT(LiveRun(serve(certificates)).waitForEnd(), HasSubstr("the certificate cannot be trusted"));
    EXPECT_FALSE(m_server.hasPendingConnections());
}

} // namespace
} // namespace tidemark
