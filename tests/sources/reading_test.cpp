#include "formats/records/field_reader.h"
#include "model/time_text.h"
#include "sources/scenario_proposal.h"
#include "sources/temporary_file.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Expected<Preview> previewOf(const std::string& text, const std::string& records = {}, const std::string& time = {}) {
    const TemporaryFile file(text);
    InputSettings input = file.input();
    input.source.recordsPath = records;
    input.fields.timeField = time;
    return previewInput(input);
}

/// For each record, the field as a number if it is one, else its text, or why the record cannot be read.
std::vector<std::string> valuesOf(const Expected<Preview>& preview, const std::string& field) {
    std::vector<std::string> values;
    FieldReader reader;
    for (std::size_t index = 0; index < preview.value().sample.size(); ++index) {
        if (const Expected<void> outcome = reader.read(preview->sample, index); !outcome) {
            values.push_back(outcome.error().message);
            continue;
        }
        const FieldValue value = reader.find(field);
        values.push_back(value.isNull()             ? "-"
                         : value.isDoubtfulNumber() ? "?"
                         : value.toNumber()         ? fmt::format("{}", *value.toNumber())
                                                    : std::string(value.text));
    }
    return values;
}

TEST(Reading, EachColumnHasItsOwnDecimalMark) {
    const Expected<Preview> mixed = previewOf("a;b;c\n1,5;1.5;1.234\n1.234;1,234;2.000\n");
    EXPECT_THAT(valuesOf(mixed, "a"), ElementsAre("1.5", "1234"));
    EXPECT_THAT(valuesOf(mixed, "b"), ElementsAre("1.5", "1234"));
    EXPECT_THAT(valuesOf(previewOf("a;b\n1,5;1.234\n2,5;12\n"), "b"), ElementsAre("1234", "12"));
    EXPECT_THAT(valuesOf(previewOf("a,b\n1,\"1,234\"\n2,\"2,500\"\n"), "b"), ElementsAre("?", "?"));
    EXPECT_THAT(valuesOf(previewOf("a;b\n1;1.234\n2;987\n3;12.500\n4;12,5\n"), "b"),
                ElementsAre("1234", "987", "12500", "12.5"));
    EXPECT_THAT(valuesOf(previewOf("a;b\n1;950\n2;1.250\n"), "b"), ElementsAre("950", "?"));
}

TEST(Reading, OneOddCellMultipliesNothing) {
    EXPECT_THAT(valuesOf(previewOf("t;v\n1;1.234\n2;3,4\n3;2.125\n"), "v"), ElementsAre("1.234", "3.4", "2.125"));
    EXPECT_THAT(valuesOf(previewOf("v;note\n1.234;\n2.125;3,4\n7.001;\n"), "v"),
                ElementsAre("1.234", "2.125", "7.001"));
    EXPECT_THAT(valuesOf(previewOf("v,pair\n1.234,\"3,4\"\n2.125,\"5,6\"\n"), "v"), ElementsAre("1.234", "2.125"));
}

TEST(Reading, NaIsAGapOnlyAmongNumbersAndTimes) {
    const Expected<Preview> preview = previewOf("t,region,v\n1,EU,1\n2,NA,NA\n");
    EXPECT_THAT(valuesOf(preview, "region"), ElementsAre("EU", "NA"));
    EXPECT_THAT(valuesOf(preview, "v"), ElementsAre("1", "-"));
}

TEST(Reading, AHeaderHasALimit) {
    std::string header = "a";
    for (int column = 0; column < 100'000; ++column)
        header += ",b";
    EXPECT_THAT(previewOf(header + "\n").error().message, HasSubstr("over 10,000 columns"));
}

TEST(Reading, AnotherColumnSaysNothingOfTheDateOrder) {
    const Preview preview = previewOf("ts,due\n03/04/2026,25/03/2026\n03/14/2026,26/03/2026\n", "", "ts").value();
    EXPECT_EQ(formatIso(preview.proposedTimes.earliest), "2026-03-04T00:00:00.000Z");
    EXPECT_EQ(previewOf("ts,due\n03/04/2026,25/03/2026\n", "", "ts")->proposedTimes.timedCount, 0);
}

TEST(Reading, LogsKeepTheirZones) {
    for (const std::string time :
         {"2026-03-14 12:00:01 +03", "2026-03-14 10:00:01.000 +01:00", "2026-03-14 10:00:01 BST",
          "Sat Mar 14 18:00:01 JST 2026", "2026-03-14 09:00:01 GET", "26/03/14 09:00:01",
          "\x1b[2m2026-03-14\u00a009:00:01\x1b[0m", "2026-03-14 09:00:01, Info  "})
        EXPECT_EQ(formatIso(previewOf(time + " INFO up\n")->proposedTimes.earliest), "2026-03-14T09:00:01.000Z")
            << time;
}

TEST(Reading, NewestFirstIsProposedToBeSorted) {
    const TemporaryFile backwards("ts,v\n1773478803,1\n1773478802,1\n1773478801,1\n");
    EXPECT_TRUE(proposeScenario(backwards.input().source.path).value()["inputs"][0].value("sort", false));
    EXPECT_FALSE(previewOf("ts,v\n1773478801,1\n1773478803,1\n1773478802,1\n")->proposedTimes.needsSort());
}

TEST(Reading, NestedRecordsKnowWhatSurroundsThem) {
    const std::string text = R"({"days": [
        {"readings": [{"ts": 1773478801},
                      {"ts": 1773478802}], "station": "a"},
        {"station": "b", "readings": [{"ts": 1773478803}]}], "s\u00edte": "north"})";
    const Expected<Preview> preview = previewOf(text);
    EXPECT_EQ(preview->recordsPath, "days[*].readings");
    EXPECT_THAT(valuesOf(preview, "$parent.station"), ElementsAre("a", "a", "b"));
    EXPECT_THAT(valuesOf(preview, "$parent.$parent.síte"), ElementsAre("north", "north", "north"));
    EXPECT_EQ(preview->sample[2].line, 4);
    EXPECT_THAT(valuesOf(previewOf(text.substr(0, text.find("\"station\": \"b")), "days[*].readings"), "ts"),
                ElementsAre("1773478801", "1773478802", HasSubstr("cut short")));
}

TEST(Reading, ARecordWithATimeIsNotOpenedUp) {
    const std::string line = R"({"ts": 1773478801, "items": [{"time": 1773478700}, {"time": 1773478701}]})"
                             "\n";
    EXPECT_EQ(previewOf(line + line)->sample.size(), 2U);
    EXPECT_EQ(previewOf(line + line, "", "time")->sample.size(), 4U);
    EXPECT_THAT(valuesOf(previewOf(line + "{}\n", "items"), "$parent.ts"),
                ElementsAre("1773478801", "1773478801", HasSubstr("no array at \"items\"")));
}

TEST(Reading, MetricsOfEveryKindHaveTheirAttributes) {
    const std::string point =
        R"({{"dataPoints":[{{"startTimeUnixNano":"1773470000000000000","timeUnixNano":"1773478801000000000","attributes":[{}]}}]}})";
    const std::string status = R"({"key":"http.status","value":{"intValue":"200"}})";
    const std::string other = R"({"key":"http.method","value":{"intValue":"7"}})";
    const Expected<Preview> preview = previewOf(fmt::format(
        R"({{"resourceMetrics":[{{"resource":{{"attributes":[{{"key":"service.name","value":{{"stringValue":"cart"}}}}]}},)"
        R"("scopeMetrics":[{{"metrics":[{{"name":"up","gauge":{}}},{{"name":"hits","sum":{}}}]}}]}}]}})",
        fmt::format(fmt::runtime(point), status), fmt::format(fmt::runtime(point), other)));
    EXPECT_EQ(preview->proposed.timeField, "timeUnixNano");
    EXPECT_THAT(valuesOf(preview, "$parent.name"), ElementsAre("up", "hits"));
    EXPECT_THAT(valuesOf(preview, "attributes.http.status"), ElementsAre("200", "-"));
    const std::string service = "$parent.$parent.$parent.resource.attributes.service.name";
    EXPECT_THAT(valuesOf(preview, service), ElementsAre("cart", "cart"));
    EXPECT_THAT(preview->fields, testing::Contains(service));
}

TEST(Reading, AConsoleDumpTellsHeadersFromKeys) {
    const Expected<Preview> headers = previewOf("a:1,b:2\t{\"v\":1}\na:3\t{\"v\":1}\nNO_HEADERS\t{\"v\":1}\n");
    EXPECT_THAT(valuesOf(headers, "$key"), ElementsAre("-", "-", "-"));
    EXPECT_THAT(valuesOf(headers, "$headers.a"), ElementsAre("1", "3", "-"));
    const Expected<Preview> keys = previewOf("{\"shop\":7}\t{\"v\":1}\n{\"shop\":8}\t{\"v\":2}\n");
    EXPECT_THAT(valuesOf(keys, "$key.shop"), ElementsAre("7", "8"));
    EXPECT_THAT(valuesOf(keys, "v"), ElementsAre("1", "2"));
}

TEST(Reading, KcatLinesMayHaveSpaces) {
    const Preview preview =
        previewOf(
            R"({"topic": "t", "partition": 2, "offset": 5, "tstype": "create", "ts": 9, "key": "k", "payload": null})")
            .value();
    EXPECT_EQ(
        preview.sample[0].envelope,
        (Envelope{
            .topic = "t", .key = "k", .partition = 2, .timestamp = fromMillis(9), .offset = 5, .isTombstone = true}));
}

} // namespace
} // namespace tidemark
