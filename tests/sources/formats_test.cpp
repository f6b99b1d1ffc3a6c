#include "formats/records/field_reader.h"
#include "sources/binary/schema.h"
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

TEST_F(Formats, AvroIgnoresALogicalTypeThatIsUnknownOrMisplaced) {
    for (const char* name : {"datetime", "date-millis", "timestamp-seconds", "time-of-flight", "decimal"}) {
        const std::string header = avroHeader(fmt::format(R"({{"type": "long", "logicalType": "{}"}})", name));
        EXPECT_THAT(readText(header + avroBlock(1, "\x0e")), ElementsAre(R"({"value":7})")) << name;
    }
}

TEST_F(Formats, AvroDecimalsHaveAnyLengthAndScale) {
    const auto valueOf = [&](std::string_view logicalType, std::string_view bytes) {
        std::string record;
        packAvroText(record, bytes);
        const std::string schema = fmt::format(R"({{"type": "bytes", "logicalType": "{}", "scale": 2}})", logicalType);
        return readText(avroHeader(schema) + avroBlock(1, record)).at(0);
    };
    // 2 to the power of 128, and its negative.
    EXPECT_EQ(valueOf("decimal", '\x01' + std::string(16, '\0')),
              R"({"value":3402823669209384634633746074317682114.56})");
    EXPECT_EQ(valueOf("decimal", '\xff' + std::string(16, '\0')),
              R"({"value":-3402823669209384634633746074317682114.56})");
    EXPECT_EQ(valueOf("decimal", std::string(32, '\xff')), R"({"value":-0.01})");
    EXPECT_THAT(valueOf("decimal", std::string(1025, '\1')), HasSubstr("longer than 1,024 bytes"));
    EXPECT_EQ(valueOf("big-decimal", "\x04\x30\x39\x06"), R"({"value":12.345})");
    EXPECT_EQ(valueOf("big-decimal", "\x02\xfb\x05"), R"({"value":-5e3})");
    EXPECT_THAT(valueOf("big-decimal", "\x04\x30"), HasSubstr("not a number followed by its scale"));
}

TEST_F(Formats, AnAvroBlockMayUnpackToNothingOrToZeros) {
    const auto container = [](std::string_view schema) {
        std::string bytes = "Obj\x01\x04";
        for (const std::string_view text :
             std::array<std::string_view, 4>{"avro.codec", "zstandard", "avro.schema", schema})
            packAvroText(bytes, text);
        return bytes.append(1, '\0').append(kAvroMarker);
    };
    const std::string nothing("\x28\xb5\x2f\xfd\x20\x00\x01\x00\x00", 9);
    const std::string zeros("\x28\xb5\x2f\xfd\x60\x00\x03\x03\x20\x00\x00",
                            11); // 1,024 of them, like an empty tar file
    EXPECT_THAT(readText(container(R"("null")") + avroBlock(0, nothing) + avroBlock(1, nothing)),
                ElementsAre(R"({"value":null})"));
    EXPECT_EQ(readText(container(R"("int")") + avroBlock(1024, zeros)),
              std::vector<std::string>(1024, R"({"value":0})"));
}

TEST_F(Formats, ProtobufKnowsTheTypesOfGoogleAndConfluent) {
    const std::string schema = m_folder.write("o.proto", R"(syntax = "proto3";
        import "google/type/date.proto"; import "confluent/meta.proto"; import "confluent/type/decimal.proto";
        message Order {
            google.type.Date day = 1;
            confluent.type.Decimal price = 2 [(confluent.field_meta) = {params: [{key: "scale", value: "2"}]}]; })");
    EXPECT_THAT(readText(withLength("\x0a\x04\x10\x03\x18\x0e\x12\x06\x0a\x02\x30\x39\x18\x02"),
                         {{"inputs[0].format", "protobuf"}, {"inputs[0].schema", schema}}),
                ElementsAre(R"({"day":{"year":0,"month":3,"day":14},"price":123.45})"));
}

TEST_F(Formats, MessageIndexesCountTheEntriesOfMapsAsTheirWriterDid) {
    const std::string inner = "message A { int32 a = 1; } message B { int32 b = 1; } }";
    const std::string terse = R"(syntax = "proto3"; message Outer { map<string, int32> tags = 1; )" + inner;
    const std::string spelledOut = R"(syntax = "proto3"; message Outer { repeated TagsEntry tags = 1;
        message TagsEntry { option map_entry = true; string key = 1; int32 value = 2; } )" +
                                   inner;
    const auto readAt = [](const Expected<std::unique_ptr<Schema>>& schema, char index) {
        const std::string message{4, 0, static_cast<char>(2 * index), 8, 7};
        std::string_view bytes = message;
        std::string json;
        const auto outcome =
            schema.value()->chooseMessage(bytes).and_then([&] { return (*schema)->read(bytes, json); });
        return outcome ? json : outcome.error().message;
    };
    EXPECT_EQ(readAt(parseProtobufSchema(terse, {}), 0), R"({"a":7})");
    EXPECT_EQ(readAt(parseProtobufSchema(terse, {}), 1), R"({"b":7})");
    EXPECT_THAT(readAt(parseProtobufSchema(terse, {}), 2), HasSubstr("its schema lacks"));
    EXPECT_EQ(readAt(parseProtobufSchema(spelledOut, {}), 1), R"({"a":7})");
    EXPECT_EQ(readAt(loadProtobufSchema(m_folder.write("o.proto", terse), ""), 0), R"({"a":7})");
    EXPECT_EQ(readAt(loadProtobufSchema(m_folder.path("o.proto"), ""), 2), R"({"b":7})");
}

TEST_F(Formats, ParquetNumbersThatAreNotFiniteAreNull) {
    if (std::system("command -v duckdb >/dev/null") != 0)
        GTEST_SKIP() << "this needs the program duckdb on the PATH";
    m_folder.write("make.sql", R"(COPY (SELECT 'nan'::DOUBLE AS a, ['-inf'::FLOAT, 1.5] AS b, {'c': 'inf'::DOUBLE} AS d,
        'say ":NaN,' AS e FROM range(5000)) TO 'rows.parquet';)");
    shell("duckdb -init /dev/null <make.sql");
    EXPECT_EQ(read(m_folder.path("rows.parquet")),
              std::vector<std::string>(5000, R"({"a":null,"b":[null,1.5],"d":{"c":null},"e":"say \":NaN,"})"));
}

TEST_F(Formats, FilesAreReadInTheOrderOfTheirNumbers) {
    shell(
        R"(mkdir -p d/9 d/10 && for name in 9/part-2 9/part-10 10/part-09 10/part-10; do echo "{\"n\":\"$name\"}" >d/$name; done)");
    for (const char* path : {"d", "d/*/part-*"})
        EXPECT_THAT(read(m_folder.path(path)), ElementsAre(HasSubstr("9/part-2"), HasSubstr("9/part-10"),
                                                           HasSubstr("10/part-09"), HasSubstr("10/part-10")));
}

TEST_F(Formats, TheNameOfAFolderGivesAField) {
    const std::string folder = "d/day=2026-03-14/shop=a%2Cb/hour=9/tag=__HIVE_DEFAULT_PARTITION__/";
    shell("mkdir -p " + folder);
    m_folder.write(folder + "a.jsonl", "{\"n\":1}\n{\"hour\":8}\n");
    m_folder.write(folder + "b.csv", "n,Hour\n2,7\n");
    EXPECT_THAT(read(m_folder.path("d")),
                ElementsAre(R"({"n":1,"day":"2026-03-14","shop":"a,b","hour":9,"tag":null})",
                            R"({"hour":8,"day":"2026-03-14","shop":"a,b","tag":null})", R"(2026-03-14,"a,b",,2,7)"));
    EXPECT_THAT(read(m_folder.path(folder + "b.csv")), ElementsAre("2,7"));
}

TEST_F(Formats, AFoldersFieldLeavesEachColumnItsDecimalMark) {
    shell("mkdir -p d/region=NA");
    m_folder.write("d/region=NA/a.csv", "n;v\n1;1,5\n2;2,25\n");
    const Preview preview = previewDataFile(m_folder.path("d")).value();
    FieldReader reader;
    ASSERT_TRUE(reader.read(preview.sample, 0));
    EXPECT_EQ(reader.find("v").toNumber(), 1.5);
    EXPECT_FALSE(reader.find("region").isNull());
}

TEST_F(Formats, AFoldersDayIsNotProposedOverTheTimeOfARecord) {
    shell("mkdir -p d/date=2026-03-14");
    std::string rows = "at,v\n";
    for (int second = 10; second < 30; ++second)
        rows += fmt::format("2026-03-14T09:00:{}Z,1\n", second);
    m_folder.write("d/date=2026-03-14/a.csv", rows);
    EXPECT_EQ(proposeScenario(m_folder.path("d")).value()["inputs"][0]["time_field"], "at");
}

TEST_F(Formats, ATarFileSaysAfterWhichMemberItBroke) {
    shell(
        R"(for n in 1 2 3; do echo "{\"n\":$n}" >$n.json; done && tar cf all.tar --format=ustar 1.json 2.json 3.json)");
    const std::string whole = m_folder.read("all.tar");
    EXPECT_THAT(readText(whole), ElementsAre(R"({"n":1})", R"({"n":2})", R"({"n":3})"));
    constexpr std::size_t kThird = 2048;
    for (const std::string& broken :
         {whole.substr(0, kThird), whole.substr(0, kThird + 100), std::string(whole).replace(kThird, 1, "x"),
          std::string(whole).replace(kThird, 512, 512, '\0')})
        EXPECT_THAT(readText(broken), ElementsAre(R"({"n":1})", R"({"n":2})", HasSubstr("after its member 2.json")));
}

TEST_F(Formats, AZipFileThatWasWrittenToAPipeIsReadOrSaysWhereItBroke) {
    m_folder.write("pack.py", R"(import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
    for n, method in enumerate(sys.argv[1:], 1):
        archive.writestr(f"{n}.json", '{"n":%d}\n' % n, getattr(zipfile, "ZIP_" + method))
)");
    shell("python3 pack.py BZIP2 LZMA STORED | cat >odd.zip && python3 pack.py DEFLATED DEFLATED DEFLATED | cat "
          ">all.zip");
    EXPECT_THAT(read(m_folder.path("odd.zip")), ElementsAre(R"({"n":1})", R"({"n":2})", R"({"n":3})"));
    const std::string whole = m_folder.read("all.zip");
    const std::size_t third = whole.rfind("PK\x03\x04");
    for (const std::string& broken : {whole.substr(0, third), std::string(whole).replace(third, 1, "x")})
        EXPECT_THAT(readText(broken), ElementsAre(R"({"n":1})", R"({"n":2})", HasSubstr("after its member 2.json")));
    EXPECT_THAT(readText(whole.substr(0, whole.size() - 30)),
                ElementsAre(R"({"n":1})", R"({"n":2})", R"({"n":3})", HasSubstr("cut short")));
}

} // namespace
} // namespace tidemark
