#include "live/live_run.h"
#include "live/peers.h"
#include "live/registry.h"
#include "support/binary_records.h"

#include <gmock/gmock.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

namespace tidemark {
namespace {

using namespace testing;

std::string brokerFact(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// A new topic on the real broker that tests/live/kafka.sh starts, or without one, on librdkafka's mock cluster.
class KafkaTopics : public Test {
protected:
    static constexpr std::int64_t kStart = 1'767'268'800'000;

    KafkaTopics() {
        rd_kafka_conf_t* config = rd_kafka_conf_new();
        rd_kafka_conf_set(config, isReal() ? "bootstrap.servers" : "test.mock.num.brokers",
                          isReal() ? m_brokers.c_str() : "1", nullptr, 0);
        rd_kafka_conf_set(config, "enable.idempotence", "true", nullptr, 0);
        rd_kafka_conf_set(config, "log_level", "0", nullptr, 0);
        m_producer.reset(rd_kafka_new(RD_KAFKA_PRODUCER, config, nullptr, 0));
        if (rd_kafka_mock_cluster_t* cluster = rd_kafka_handle_mock_cluster(m_producer.get())) {
            rd_kafka_mock_topic_create(cluster, m_topic.c_str(), 2, 1);
            m_brokers = rd_kafka_mock_cluster_bootstraps(cluster);
        }
    }

    static bool isReal() { return !brokerFact("TIDEMARK_KAFKA").empty(); }

    void send(std::optional<std::string> value, int partition = 0, std::int64_t second = 0, std::string key = "k") {
        char* bytes = value ? value->data() : nullptr;
        const std::size_t size = value ? value->size() : 0;
        ASSERT_EQ(rd_kafka_producev(
                      m_producer.get(), RD_KAFKA_V_TOPIC(m_topic.c_str()), RD_KAFKA_V_PARTITION(partition),
                      RD_KAFKA_V_VALUE(bytes, size), RD_KAFKA_V_KEY(key.data(), key.size()),
                      RD_KAFKA_V_TIMESTAMP(kStart + 1000 * second),
                      RD_KAFKA_V_HEADER(m_header.first.c_str(), m_header.second.data(), std::ssize(m_header.second)),
                      RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_END),
                  RD_KAFKA_RESP_ERR_NO_ERROR);
        ASSERT_EQ(rd_kafka_flush(m_producer.get(), 60'000), RD_KAFKA_RESP_ERR_NO_ERROR);
    }

    Json input(const Json& more) const {
        Json input{{"type", "kafka"}, {"brokers", {m_brokers}}, {"topics", {m_topic}}, {"from", "earliest"}};
        input.update(more);
        return input;
    }

    std::pair<std::string, std::string> m_header{"trace", "t-1"};
    std::string m_brokers = brokerFact("TIDEMARK_KAFKA");
    std::string m_topic = fmt::format("{}-{}", UnitTest::GetInstance()->current_test_info()->name(), getpid());
    std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)> m_producer{nullptr, rd_kafka_destroy};
};

/// The mock cluster knows no offsets by time, no login and no TLS.
class RealKafkaTopics : public KafkaTopics {
protected:
    void SetUp() override {
        if (!isReal())
            GTEST_SKIP() << "this needs a real broker: run tests/live/kafka.sh";
    }
};

TEST_F(KafkaTopics, ABacklogLosesTheSameEventsWithAndWithoutUntil) {
    // Every tenth event of partition 0 is 20 s late. Partition 1 falls silent for a while, and goes idle.
    for (int second = 30; second < 330; ++second) {
        send(fmt::format(R"({{"ts":{}}})", second - (second % 10 == 0 ? 20 : 0)), 0, second);
        if (second < 100 || second > 200)
            send(fmt::format(R"({{"ts":{}}})", second), 1, second);
    }
    const Edits job{
        {"time", "event"}, {"window.size", "5s"}, {"engine.type", "flink"}, {"watermark.idle_timeout", "10s"}};
    const auto drops = [](const LiveRun& run) { return run.results("dropped"); };
    LiveRun stretch(input({{"time_field", "ts"}, {"time_unit", "s"}, {"until", "end"}}), job);
    ASSERT_EQ(stretch.waitForEnd(), "");
    LiveRun watched(input({{"time_field", "ts"}, {"time_unit", "s"}}), job);
    watched.waitForRecords(stretch.journal().lastSeq());
    EXPECT_EQ(drops(stretch).size(), 29);
    EXPECT_EQ(drops(watched), drops(stretch));

    // From here on, records arrive by the wall clock, whatever their timestamps say.
    watched.waitUntilLive();
    const Timestamp caughtUp = systemTime();
    send(R"({"ts":400})", 0, 400);
    watched.waitForRecords(stretch.journal().lastSeq() + 1);
    EXPECT_GE(watched.journal().event(watched.journal().lastSeq()).arrival, caughtUp);
}

TEST_F(KafkaTopics, AStretchEndsAndIsMergedByTimestamp) {
    send(numbered(1), 0, 10);
    send(numbered(3), 0, 30);
    send(numbered(4), 0, 5);
    send(numbered(2), 1, 20);
    LiveRun run(input({{"until", "end"}}));
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.texts(), numbered(1, 4));
    EXPECT_EQ(run.journal().event(2).arrival, fromMillis(kStart + 20'000));
    EXPECT_EQ(describePlace(run.journal().raw(4)), "topic " + m_topic + ", partition 0, offset 2");
}

TEST_F(KafkaTopics, AMergedBacklogGoesOnLive) {
    send(numbered(2), 0, 20);
    send(numbered(1), 1, 10);
    LiveRun run(input({{"merge_partitions", true}}));
    run.waitForRecords(2);
    send(numbered(3), 1, 30);
    run.waitForRecords(3);
    EXPECT_EQ(run.texts(), numbered(1, 3));
}

TEST_F(KafkaTopics, HasHeadersTombstonesAndBinaryKeys) {
    send(numbered(1), 0, 1, "\xfe");
    send(std::nullopt, 0, 2);
    send(numbered(2), 0, 3, "\xff");
    LiveRun run(input({{"until", "end"}}), {{"group_by", "$key,$headers.trace"}});
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.journal().event(2).kind, EventKind::Tombstone);
    EXPECT_THAT(run.rejections(), IsEmpty());
    EXPECT_THAT(run.keys(), IsSupersetOf({AllOf(HasSubstr("\\xfe"), HasSubstr("t-1")),
                                          AllOf(HasSubstr("\\xff"), HasSubstr("t-1"))}));
}

TEST_F(KafkaTopics, ReadsTheWireFormatAndWaitsForItsRegistry) {
    MockRegistry registry;
    registry.isDown = true;
    registry.replies = {
        {"/schemas/ids/1",
         {{"schema", R"("Order")"}, {"references", {{{"name", "Order"}, {"subject", "a/b"}, {"version", 1}}}}}},
        {"/subjects/a%2Fb/versions/1", {{"schema", kOrderAvro}}},
        {"/schemas/ids/2", {{"schemaType", "PROTOBUF"}, {"schema", kOrderProto}}},
        {"/schemas/ids/3", {{"schemaType", "JSON"}, {"schema", "{}"}}}};
    send(withSchemaId(1, avroOrder(1000, "a", 5)));
    send(withSchemaId(2, std::string(1, '\0') + protobufOrder(7, "b", 0)));
    send(withSchemaId(9, "lost"));
    send(withSchemaId(3, numbered(1)));
    LiveRun run(input({{"schema_registry", registry.url()},
                       {"registry_username", "ann"},
                       {"registry_password_env", kPasswordVariable}}));
    run.waitUntil([&] { return run.status().detail.find("schema registry") != std::string::npos; });
    registry.isDown = false;
    run.waitForRecords(4);
    EXPECT_THAT(run.texts(), ElementsAre(R"({"ts":"1970-01-01T00:00:01.000Z","shop":"a","amount":5})",
                                         R"({"ts":7,"shop":"b","amount":0})", numbered(1)));
    EXPECT_THAT(run.rejections(), ElementsAre(HasSubstr("schema id 9")));
    EXPECT_THAT(registry.requests.back(), HasSubstr("Basic YW5uOm9wZW4gc2VzYW1l"));
}

TEST_F(KafkaTopics, FindsTheSchemaIdInTheHeaders) {
    MockRegistry registry;
    registry.replies = {
        {"/schemas/guids/30313233-3435-3637-3839-616263646566", {{"schema", kOrderAvro}}},
        {"/schemas/ids/2",
         {{"schemaType", "PROTOBUF"}, {"schema", std::string(kOrderProto) + "message B { int32 b = 1; }"}}}};
    m_header = {"__value_schema_id", "\x01" + std::string("0123456789abcdef")};
    send(avroOrder(0, "a", 5));
    m_header.second = withSchemaId(2, "\x02\x02");
    send("\x08\x07");
    m_header.second = "junk";
    send("{}");
    LiveRun run(input({{"schema_registry", registry.url()}}));
    run.waitForRecords(3);
    EXPECT_THAT(run.texts(), ElementsAre(R"({"ts":"1970-01-01T00:00:00.000Z","shop":"a","amount":5})", R"({"b":7})"));
    EXPECT_THAT(run.rejections(), ElementsAre(HasSubstr("holds no schema id")));
}

TEST_F(RealKafkaTopics, ReadsFromOneTimeUntilAnother) {
    for (int number = 1; number <= 6; ++number)
        send(numbered(number), number % 2, std::int64_t{60} * number);
    LiveRun run(input({{"from", "2026-01-01T12:02Z"}, {"until", "2026-01-01T12:05Z"}}));
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.texts(), numbered(2, 4));
}

TEST_F(RealKafkaTopics, WarnsWhenAWrongClockEndsTheStretchEarly) {
    for (int number = 1; number <= 4; ++number)
        send(numbered(number), 0, number == 2 ? 3600 : number);
    LiveRun run(input({{"until", "2026-01-01T12:05Z"}}));
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.texts(), numbered(1, 1));
    EXPECT_THAT(run.warnings(), Contains(HasSubstr("ends at offset 1, which leaves out at least 2 records")));
}

TEST_F(RealKafkaTopics, LogsIn) {
    send(numbered(1));
    const Json login{{"brokers", {brokerFact("TIDEMARK_KAFKA_LOGIN")}},
                     {"until", "end"},
                     {"username", "ann"},
                     {"password_env", kPasswordVariable}};
    LiveRun run(input(login));
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.texts(), numbered(1, 1));
    EXPECT_THAT(LiveRun(input(login), {{"inputs[0].password_env", kWrongPasswordVariable}}).waitForEnd(),
                HasSubstr("uthentication"));
}

TEST_F(RealKafkaTopics, LogsInWithScramOrSaysWhyItCannot) {
    constexpr int kFirstThatCan = 0x02060100;
    send(numbered(1));
    LiveRun run(input({{"brokers", {brokerFact("TIDEMARK_KAFKA_LOGIN")}},
                       {"until", "end"},
                       {"username", "ann"},
                       {"password_env", kPasswordVariable},
                       {"sasl_mechanism", "scram-sha-512"}}));
    if (rd_kafka_version() < kFirstThatCan) {
        EXPECT_THAT(run.waitForEnd(), HasSubstr("before 2.6.1"));
        return;
    }
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.texts(), numbered(1, 1));
}

TEST_F(RealKafkaTopics, ShowsItsCertificate) {
    send(numbered(1));
    const std::string certificate = brokerFact("TIDEMARK_KAFKA_CERTIFICATE");
    const Json tls{
        {"brokers", {brokerFact("TIDEMARK_KAFKA_TLS")}}, {"until", "end"}, {"tls", true}, {"ca_file", certificate}};
    LiveRun run(input(tls), {{"inputs[0].cert_file", certificate}});
    EXPECT_EQ(run.waitForEnd(), "");
    EXPECT_EQ(run.texts(), numbered(1, 1));
    EXPECT_THAT(LiveRun(input(tls)).waitForEnd(), HasSubstr("client certificate"));
}

} // namespace
} // namespace tidemark
