#include "formats/records/field_reader.h"
#include "sources/client_config.h"
#include "sources/scenario_proposal.h"
#include "sources/source.h"
#include "support/binary_records.h"
#include "support/scenarios.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::Pair;

class Formats : public testing::Test {
protected:
    /// The text of each record, or its place and fault; and last, the error that ended the input.
    std::vector<std::string> read(const std::string& path, const Edits& others = {}) {
        Edits edits{{"inputs[0].path", path}};
        edits.insert(edits.begin(), others.begin(), others.end());
        const auto source =
            openSource(scenarioOf(R"({"inputs": [{}], "window": {"size": "1s"}})", edits).inputs.front(), 0);
        std::vector<std::string> texts;
        Expected<ReadState> state = source.map([](const auto&) { return ReadState::More; });
        while (state == ReadState::More) {
            RawBatch batch;
            state = (*source)->read(batch);
            for (std::size_t index = 0; index < batch.size(); ++index) {
                const RawRecord record = batch[index];
                texts.push_back(record.fault.empty() ? std::string(record.text)
                                                     : fmt::format("{}: {}", describePlace(record), record.fault));
            }
        }
        if (!state)
            texts.push_back(state.error().message);
        return texts;
    }

    std::vector<std::string> readText(std::string_view content, const Edits& edits = {}) {
        return read(m_folder.write("data", content), edits);
    }

    Json proposedInput(std::string_view content) {
        return proposeScenario(m_folder.write("data", content)).value()["inputs"][0];
    }

    void shell(const std::string& command) {
        ASSERT_EQ(std::system(fmt::format("cd '{}' && {}", m_folder.path(), command).c_str()), 0);
    }

    TemporaryFolder m_folder;
};

TEST_F(Formats, ALineThatDoesNotFitIsRejectedAlone) {
    EXPECT_THAT(readText("a=1 b=\"x y\"\na=2 b=\"open\nfatal a=3 b=\n"),
                ElementsAre(R"({"a":1,"b":"x y"})", R"(line 2: the quote after "b=" is not closed)",
                            R"({"fatal":true,"a":3})"));
    EXPECT_THAT(readText("# remark\nm,t=a\\ b v=1i,ok=T 5\nm v=x 6\nm v=2.5\n"),
                ElementsAre(R"({"measurement":"m","t":"a b","v":1,"ok":true,"time":5})",
                            HasSubstr("line 3: field \"v\""), R"({"measurement":"m","v":2.5})"));
    EXPECT_THAT(readText("<a> 1\nnothing\n", {{"inputs[0].pattern", R"(<(?P<k>\w+)> (?P<n>\d+))"}}),
                ElementsAre(R"({"k":"a","n":1})", "line 2: the line does not match the pattern"));
}

TEST_F(Formats, ALogRecordTakesInItsStackTrace) {
    EXPECT_THAT(
        readText("2026-03-14 09:00:00.123 [main] WARN shop.Till - slow\n\tat Till.java:4\n[2026-03-14T09:00:01Z] "
                 "[error] gone\n"),
        ElementsAre(
            R"({"time":"2026-03-14 09:00:00.123","level":"WARN","message":"[main] WARN shop.Till - slow\n\tat Till.java:4"})",
            R"({"time":"2026-03-14T09:00:01Z","level":"error","message":"gone"})"));
}

TEST_F(Formats, ALogMayStartInsideATraceOrWithABanner) {
    const std::string log = "2026-03-14 09:00:00 ERROR failed\nException: boom\n\tat a(A:1)\n\tat b(B:2)\n";
    for (const std::string start : {"\tat c(C:3)\n", "( ( )\\__ | '_ |\n :: Spring Boot ::\n"})
        EXPECT_THAT(readText(start + log + log).back(), HasSubstr(R"("level":"ERROR")")) << start;
}

TEST_F(Formats, RowsOfCsvAreNotTakenForLinesOfAnotherFormat) {
    for (const char* row :
         {"2026-03-14 09:00:00 UTC,a,1", "3/14/2026 9:00 AM,a b,1", "2026-03-14 09:00:00 | a | 1", "1,a=b c=d"})
        EXPECT_THAT(readText(fmt::format("{0}\n{0}\n", row)), Contains(row));
}

TEST_F(Formats, EachTableOfAnnotatedCsvHasItsOwnHeaderAndDefaults) {
    EXPECT_THAT(
        readText("#datatype,string,long\n#default,_result,\n,result,a\n,,1\n\n#datatype,long\n#default,\n,b\n,2\n"),
        ElementsAre(R"({"result":"_result","a":1})", R"({"b":2})"));
}

TEST_F(Formats, ADumpIsProposedByItsPayloadAndMerged) {
    std::string dump;
    for (int offset = 0; offset < 8; ++offset)
        dump += fmt::format(
            R"({{"topic":"t","partition":{},"offset":{},"tstype":"create","ts":177347880{}000,"broker":1,"key":"{}",)"
            R"("payload":"{{\"at\":177347880{}000,\"shop\":\"{}\"}}"}})"
            "\n",
            offset / 4, offset % 4, offset % 4, offset % 2 == 0 ? "\x81" : "\x8d", offset % 4,
            offset % 2 == 0 ? "a" : "b");
    const Json input = proposedInput(dump);
    EXPECT_EQ(input["time_field"], "payload.at");
    EXPECT_EQ(input["arrival_field"], "ts");
    EXPECT_EQ(input["merge_partitions"], true);
    const std::vector<std::string> merged = readText(dump, {{"inputs[0]", toJsonText(input)}});
    EXPECT_THAT(merged[1], AllOf(HasSubstr(R"("partition":1,"offset":0)"), HasSubstr(R"("key":"\\x81")")));
    EXPECT_THAT(merged[2], HasSubstr(R"("key":"\\x8d")"));
    EXPECT_THAT(previewDataFile(m_folder.path("data"))->timesFor({.timeField = "ts"}).doubt, HasSubstr("payload.at"));
}

TEST_F(Formats, ADateBesideATimeOfDayIsOneTime) {
    EXPECT_EQ(proposedInput("Date;Time;v\n14/03/2026;18.00.00;1\n14/03/2026;19.00.00;2\n")["time_field"], "Date+Time");
    const Preview preview = previewDataFile(m_folder.path("data")).value();
    EXPECT_EQ(preview.proposedTimes.times[1], fromMillis(1'773'514'800'000));
    EXPECT_THAT(preview.timesFor({.timeField = "Date"}).doubt, HasSubstr("Date+Time"));
}

TEST_F(Formats, HalfASurrogatePairRejectsNoRecord) {
    RawBatch batch;
    batch.add({.text = R"({"note": "\ud83d \ud83d\ude00", "v": 7})"});
    FieldReader reader;
    ASSERT_TRUE(reader.read(batch, 0));
    EXPECT_EQ(reader.find("note").text, "\uFFFD 😀");
    EXPECT_EQ(reader.find("v").integer, 7);
}

TEST_F(Formats, AvroHasItsLogicalTypes) {
    const std::string header = avroHeader(R"({"type": "record", "name": "R", "fields": [
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2}},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}}, {"name": "next", "type": ["null", "R"]}]})");
    EXPECT_THAT(
        readText(header + avroBlock(1, std::string("\x02\xfb\x02\x02\x04\x01\x2c\x00\x00", 9))),
        ElementsAre(R"({"price":-0.05,"day":"1970-01-02","next":{"price":3.00,"day":"1970-01-01","next":null}})"));
}

TEST_F(Formats, ADamagedContainerKeepsAndCountsWhatItCan) {
    const std::string good = avroOrder(1000, "a", 5);
    const std::string json = R"({"ts":"1970-01-01T00:00:01.000Z","shop":"a","amount":5})";
    EXPECT_THAT(
        readText(avroHeader(kOrderAvro) + avroBlock(3, good + "\x02\x08" + good) + avroBlock(1, good) + "\x02\x10x"),
        ElementsAre(json, HasSubstr("line 2: not Avro"), HasSubstr("line 3: it follows a damaged"), json,
                    HasSubstr("cut short after 4 records")));
}

TEST_F(Formats, ProtobufKeepsItsZerosAndRejectsOneMessageAlone) {
    const Edits edits{{"inputs[0].format", "protobuf"}, {"inputs[0].schema", m_folder.write("o.proto", kOrderProto)}};
    EXPECT_THAT(readText(withLength("\x12\x09x") + withLength("\x08\x05"), edits),
                ElementsAre(HasSubstr("line 1: not a Protobuf message"), R"({"ts":5,"shop":"","amount":0})"));
    EXPECT_THAT(readText(std::string("\0\0\0\2\x08\x05", 6), edits), ElementsAre(R"({"ts":5,"shop":"","amount":0})"));
    EXPECT_THAT(readText(fmt::format("{0}{0}{0}", withLength("\x08\x05\x12\x01x"))),
                ElementsAre(HasSubstr("this is not text")));
    m_folder.write("o.proto", "syntax = \"proto3\";\nmessage {");
    EXPECT_THAT(readText("x", edits), ElementsAre(HasSubstr("o.proto, line 2")));
}

TEST_F(Formats, AnArchiveThatIsCutShortKeepsItsEarlierMembers) {
    shell(
        R"(echo '{"n":1}' >a.json && seq 99999 | sed 's/.*/{"n":&}/' >b.json && tar cz a.json b.json | head -c 9000 >cut.tgz)");
    const std::vector<std::string> texts = read(m_folder.path("cut.tgz"));
    EXPECT_THAT(texts, IsSupersetOf({R"({"n":1})", R"({"n":1000})"}));
    EXPECT_THAT(texts.back(), AllOf(HasSubstr("b.json in"), HasSubstr("cut short")));
}

TEST_F(Formats, WhatIsNotUnderstoodIsNamedAndTheOtherFilesAreRead) {
    shell(
        R"(mkdir d && echo '%PDF-1.7' >d/a && printf '{"n":1}\n{"n"\n' | gzip >d/b.jsonl.gz && head -c 512 /dev/zero >>d/b.jsonl.gz)");
    EXPECT_THAT(read(m_folder.path("d")), ElementsAre(R"({"n":1})", R"({"n")", HasSubstr("d/a: this is a PDF")));
    shell("tar cf inner.tar d && tar cf outer.tar inner.tar");
    EXPECT_THAT(read(m_folder.path("outer.tar")), ElementsAre(HasSubstr("an archive inside another")));
    EXPECT_THAT(read(m_folder.path("*.csv")), ElementsAre(HasSubstr("no file matches")));
}

TEST_F(Formats, AFileThatUnpacksWithoutEndIsRefused) {
    shell("yes ' ' | tr '\\n' ' ' | head -c 70000000 | gzip -1 >spaces.gz && tar czf bomb.tgz spaces.gz");
    EXPECT_THAT(read(m_folder.path("bomb.tgz")).back(), HasSubstr("unpacks to over 2,000 times"));
}

TEST(ClientConfig, CarriesEverythingOverButItsSecrets) {
    const ClientConfig config = readClientConfig(R"(bootstrap.servers=SASL_SSL://b1:9093,b2:9093
security.protocol = SASL_SSL
sasl.mechanism=SCRAM-SHA-512
sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \
    username="ann" password="hunter2";
ssl.truststore.location=trust.jks
schema.registry.url=https://reg:hunter2@registry.example
odd.token=hunter2)");
    EXPECT_THAT(config.settings,
                IsSupersetOf({Pair("brokers", "b1:9093,b2:9093"), Pair("tls", "true"), Pair("username", "ann"),
                              Pair("schema_registry", "https://registry.example"), Pair("registry_username", "reg")}));
    EXPECT_THAT(config.warnings, Contains(HasSubstr("trust.jks is not a PEM file")));
    EXPECT_THAT(testing::PrintToString(config.settings) + testing::PrintToString(config.warnings),
                Not(HasSubstr("hunter2")));
}

} // namespace
} // namespace tidemark
