#include "formats/scenario/scenario_parser.h"
#include "sources/job_inputs.h"
#include "sources/table_connectors.h"
#include "support/scenarios.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

// No test here connects to the brokers that its script names.

Json jobWithOptions(std::string_view options) {
    return {{"job", fmt::format("CREATE TABLE t (v INT) WITH ({}); SELECT v FROM t", options)}};
}

const std::string kKafkaOptions =
    "'connector' = 'kafka', 'properties.bootstrap.servers' = 'a:1,b:2', 'topic' = 'x;y', ";

TEST(JobInputs, AKafkaTableSaysWhereAndWhatToRead) {
    Json json = jobWithOptions(kKafkaOptions + R"('value.format' = 'avro-confluent',
        'scan.startup.mode' = 'timestamp', 'scan.startup.timestamp-millis' = '1000', 'scan.bounded.mode' = 'latest-offset',
        'properties.isolation.level' = 'read_committed', 'properties.group.id' = 'g',
        'properties.security.protocol' = 'SASL_SSL', 'properties.sasl.mechanism' = 'SCRAM-SHA-512',
        'properties.sasl.jaas.config' = 'Module required username="ann" password="hunter2";',
        'value.avro-confluent.url' = 'https://r', 'value.avro-confluent.basic-auth.user-info' = 'bo:hunter:3')");
    EXPECT_THAT(completeJobInputs(json, {}, {}).value(), testing::IsEmpty());
    EXPECT_THAT(json["inputs"].dump(), testing::Not(testing::HasSubstr("hunter")));
    InputSettings input = scenarioOf(json.dump()).inputs.at(0);
    takePasswordsFromScript(input);
    EXPECT_EQ(input.source.network, (NetworkSettings{.brokers = {"a:1", "b:2"},
                                                     .topics = {"x", "y"},
                                                     .from = {TopicPlace::Kind::Time, fromMillis(1000)},
                                                     .until = TopicPlace(),
                                                     .tls = true,
                                                     .username = "ann",
                                                     .saslMechanism = SaslMechanism::ScramSha512,
                                                     .registry = "https://r",
                                                     .registryUsername = "bo",
                                                     .connectTimeout = 10 * kSecond,
                                                     .password = "hunter2",
                                                     .registryPassword = "hunter:3"}));

    input =
        scenarioOf(json.dump(), {{"inputs[0].brokers", "c:3"}, {"inputs[0].schema_registry", "https://s"}}).inputs[0];
    takePasswordsFromScript(input);
    EXPECT_EQ(input.source.network.password + input.source.network.registryPassword, "");
}

TEST(JobInputs, WithoutAGroupATopicIsReadFromItsStart) {
    Json json = jobWithOptions(kKafkaOptions + "'format' = 'json'");
    EXPECT_THAT(completeJobInputs(json, {}, {}).value(), testing::ElementsAre(testing::HasSubstr("no consumer group")));
    const InputSettings input = scenarioOf(json.dump()).inputs.at(0);
    EXPECT_TRUE(input.playsBacklogFirst());
    EXPECT_EQ(input.source.network.isolation, Isolation::ReadUncommitted);
}

TEST(JobInputs, RefusesAPlaceThatItCannotFindUnlessRowsAreMadeUp) {
    for (const std::string option : {"'scan.startup.mode' = 'specific-offsets'", "'scan.startup.mode' = 'timestamp'",
                                     "'scan.bounded.mode' = 'group-offsets'", "'topic-pattern' = 'x.*'"}) {
        Json json = jobWithOptions(kKafkaOptions + "'format' = 'json', " + option);
        Json madeUp = json;
        EXPECT_THAT(completeJobInputs(json, {}, {}).error().message, testing::StartsWith("job:1:"));
        ASSERT_TRUE(completeJobInputs(madeUp, {}, {.makesUpRows = true}));
        EXPECT_EQ(madeUp["inputs"][0]["type"], "generator");
    }
}

TEST(JobInputs, MadeUpRowsStartWithADump) {
    const TemporaryFolder folder;
    Json json{{"job", "CREATE TABLE a (v INT); CREATE TABLE b (v INT); SELECT v FROM a UNION ALL SELECT v FROM b"},
              {"inputs", {{{"name", "b"}, {"path", folder.write("b", "CreateTime:7000\tPartition:1\t{}\n")}}}}};
    ASSERT_TRUE(completeJobInputs(json, {}, {}));
    const Scenario scenario = scenarioOf(json.dump());
    EXPECT_TRUE(scenario.inputs.at(0).source.mergesPartitions);
    EXPECT_EQ(scenario.inputs.at(1).source.generator.start, fromMillis(7000));
}

TEST(JobInputs, OtherConnectorsAreNeverContacted) {
    for (const char* options : {"'connector' = 'jdbc', 'url' = 'jdbc:mysql://h/d'", "'connector' = 'kafka'",
                                "'connector' = 'filesystem', 'path' = 's3://b/k'"}) {
        Json json = jobWithOptions(options);
        ASSERT_TRUE(completeJobInputs(json, {}, {}));
        EXPECT_EQ(scenarioOf(json.dump()).inputs.at(0).fields.readBy, ReadBy::MadeUp);
    }
}

} // namespace
} // namespace tidemark
