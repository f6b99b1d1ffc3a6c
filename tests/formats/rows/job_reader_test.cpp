#include "formats/output/flink_json.h"
#include "formats/rows/job_reader.h"
#include "formats/rows/table_format.h"
#include "support/scenarios.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

// What Flink's own formats make of a message is in the conformance suite `job-formats`.

/// Reads records as those of one table.
class TableUnderTest {
public:
    TableUnderTest(std::string_view columns, std::string_view options, const Edits& edits = {})
        : m_scenario(
              scenarioOf(Json{{"job", fmt::format("CREATE TABLE t ({}) WITH ({}); SELECT * FROM t", columns, options)},
                              {"inputs", {{{"name", "t"}, {"path", "t"}}}}}
                             .dump(),
                         edits)) {}

    /// Each row as its kind and its values, or else the error.
    std::string read(std::string_view text, const Envelope& envelope = {}, const CsvLayout& header = {}) {
        const TablePlan& table = tableOf(m_scenario.inputs.front());
        const auto layout = header.columns.empty() ? nullptr : std::make_shared<const CsvLayout>(header);
        const auto rows = m_reader.read({.text = text, .line = 1, .envelope = envelope}, layout, fromMillis(5000));
        if (!rows)
            return rows.error().message;
        std::vector<Column> columns = table.physical;
        columns.insert(columns.end(), table.metadata.begin(), table.metadata.end());
        std::string shown = m_reader.whySkipped();
        for (const Change& row : *rows) {
            shown += std::array{"+I", "-U", "+U", "-D"}.at(static_cast<std::size_t>(row.kind));
            for (std::size_t index = 0; index < columns.size(); ++index)
                appendFlinkJson(shown += ' ', row.values.at(index), columns[index].type);
        }
        return shown;
    }

private:
    Scenario m_scenario;
    JobReader m_reader{m_scenario.inputs};
};

std::string refusalOfTable(std::string_view columns, std::string_view options, const Edits& edits = {}) {
    try {
        const TableUnderTest table(columns, options, edits);
        return "";
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
}

TEST(JobReader, AnUpsertsTombstoneDeletesTheRowOfItsKey) {
    const auto tableWith = [](std::string_view columns, std::string_view key) {
        return TableUnderTest(fmt::format("{}, PRIMARY KEY (k_id) NOT ENFORCED", columns),
                              fmt::format("'connector' = 'upsert-kafka', 'value.format' = 'json', {}", key));
    };
    TableUnderTest raw = tableWith("v INT, k_id STRING", "'key.format' = 'raw'");
    EXPECT_EQ(raw.read(R"({"v": 1, "k_id": "a"})", {.key = "other"}), R"(+U 1 "a")");
    EXPECT_EQ(raw.read("{}", {.key = "a", .isTombstone = true}), R"(-D null "a")");
    EXPECT_EQ(raw.read("{}", {.key = R"({"k_id": "a", "v": 2})", .isTombstone = true}), R"(-D 2 "a")");
    EXPECT_THAT(raw.read("{}", {.isTombstone = true}), testing::HasSubstr("has no key"));
    EXPECT_EQ(
        tableWith("k_id INT", "'key.format' = 'raw'").read("{}", {.key = R"(\xff\xff\xff\xfe)", .isTombstone = true}),
        "-D -2");
    TableUnderTest prefixed = tableWith(
        "v INT, k_id INT", "'key.format' = 'json', 'key.fields-prefix' = 'k_', 'value.fields-include' = 'EXCEPT_KEY'");
    EXPECT_EQ(prefixed.read(R"({"v": 1, "k_id": 9})", {.key = R"({"id": 7})"}), "+U 1 7");
    EXPECT_EQ(prefixed.read("{}", {.key = R"({"id": 7})", .isTombstone = true}), "-D null 7");
    EXPECT_THAT(prefixed.read("{}", {.key = "7"}), testing::HasSubstr("key cannot be read"));
}

TEST(JobReader, KeyFieldsComeFromTheKey) {
    TableUnderTest table("a STRING, v INT, b INT", "'connector' = 'kafka', 'format' = 'csv', 'key.format' = 'csv', "
                                                   "'key.fields' = 'b;a', 'value.fields-include' = 'EXCEPT_KEY'");
    EXPECT_EQ(table.read("5", {.key = "7,x"}), R"(+I "x" 5 7)");
    EXPECT_EQ(table.read("{}", {.key = "7,x", .isTombstone = true}), "");
}

TEST(JobReader, MetadataComesFromTheEnvelopeAndTheMessage) {
    TableUnderTest table("o BIGINT METADATA FROM 'offset', db STRING METADATA FROM 'value.source.database', id INT, "
                         "t TIMESTAMP(3) METADATA FROM 'value.source.timestamp', headers MAP<STRING, BYTES> METADATA, "
                         "k TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'",
                         "'connector' = 'kafka', 'value.format' = 'debezium-json'");
    const std::string_view message = R"({"op": "c", "after": {"id": 1}, "source": {"db": "shop", "ts_ms": 1500}})";
    EXPECT_EQ(table.read(message, {.timestamp = fromMillis(2000), .offset = 40, .headers = R"({"h":"a"})"}),
              R"(+I 1 40 "shop" "1970-01-01 00:00:01.5" {"h":"YQ=="} "1970-01-01 00:00:02Z")");
    EXPECT_EQ(table.read(R"({"op": "c", "after": {"id": 1}})"), R"(+I 1 0 null null {} "1970-01-01 00:00:05Z")");
}

TEST(JobReader, SaysHowATimeShouldBeWritten) {
    TableUnderTest table("ts TIMESTAMP(3)", "'format' = 'json'");
    EXPECT_THAT(table.read(R"({"ts": "2026-03-14T10:00:00"})"),
                testing::EndsWith("unless 'json.timestamp-format.standard' is 'ISO-8601'."));
    EXPECT_THAT(table.read(R"({"ts": 1773482400000})"), testing::HasSubstr("TO_TIMESTAMP_LTZ"));
}

TEST(JobReader, SkipsBrokenJsonIfErrorsAreIgnored) {
    TableUnderTest table("v INT, s STRING", "'format' = 'json', 'json.ignore-parse-errors' = 'true'");
    const std::string whole = R"({"v": -1.5e1, "other": [true, {"a": null}], "s": "\ud83d\ude00\n"})";
    EXPECT_EQ(table.read(whole), R"(+I -15 "😀\n")");
    for (std::size_t length = 1; length < whole.size(); ++length)
        EXPECT_THAT(table.read(std::string(whole, 0, length)), testing::HasSubstr("JSON")) << length;
    EXPECT_THAT(table.read(R"({"s": )" + std::string(2000, '[')), testing::HasSubstr("nested over"));
}

TEST(JobReader, ReadsTheJsonThatIsMadeOfAvroAndProtobuf) {
    TableUnderTest table("a TIMESTAMP(3), ms BIGINT, d DATE, s STRING, y BYTES, p ROW<seconds BIGINT, nanos INT>",
                         "'format' = 'avro-confluent'");
    EXPECT_EQ(table.read(R"({"a": "2026-03-14T10:00:00.250Z", "ms": "1970-01-01T00:00:02.000Z", "d": 1,
                             "s": {"string": "x"}, "y": "\\x00", "p": "1970-01-01T00:00:02.500Z"})"),
              R"(+I "2026-03-14 10:00:00.25" 2000 "1970-01-02" "x" "AA==" {"seconds":2,"nanos":500000000})");
    EXPECT_THAT(table.read(R"({"a": 1773482400000})"), testing::StartsWith(R"(+I "2026-03-14 10:00:00" null)"));
}

TEST(JobReader, ReadsAFileWithAHeaderByNames) {
    TableUnderTest table("price DECIMAL(6, 2), ts TIMESTAMP_LTZ(3), tags ARRAY<INT>, missing INT", "'format' = 'json'",
                         {{"inputs[0].timezone", "Europe/Berlin"}});
    const CsvLayout header{';', {"TS", "tags", "price"}, {{}, {}, {','}}};
    EXPECT_EQ(table.read("14.03.2026 11:00;[1,2];1.234,5", {}, header),
              R"(+I 1234.50 "2026-03-14 10:00:00Z" [1,2] null)");
    EXPECT_THAT(table.read(";;cheap", {}, header), testing::HasSubstr("`price` is of the type DECIMAL(6, 2)"));
}

TEST(JobReader, AWordThatIsNoTruthValueIsNotTakenForFalse) {
    TableUnderTest table("b BOOLEAN", "'format' = 'parquet'");
    EXPECT_EQ(table.read(R"([{"b": "Yes"}, {"b": 0}, {"b": true}])"), "+I true+I false+I true");
    EXPECT_THAT(table.read(R"({"b": "wahr"})"), testing::HasSubstr("does not fit"));
}

TEST(JobReader, RefusesWhatItCannotFollowOnlyForRealMessages) {
    for (const auto& [columns, options, named] :
         {std::tuple("v INT", "'format' = 'maxwell-json'", "job:1:41: Tidemark cannot read the format 'maxwell-json'"),
          {"v INT", "'format' = 'csv', 'csv.trim-spaces' = 'true'", "'csv.trim-spaces'"},
          {"v STRING", "'format' = 'raw', 'raw.charset' = 'GBK'", "UTF-8"},
          {"v INT, w INT", "'format' = 'raw'", "exactly one column"},
          {"v MAP<INT, INT>", "'format' = 'json'", "keys are of the type STRING"},
          {"v MAP<STRING, INT>", "'format' = 'csv'", "the column `v`"},
          {"v INT", "'format' = 'json', 'json.ignore-parse-errors' = 'yes'", "'true' or 'false'"},
          {"v INT, e INT METADATA FROM 'leader-epoch'", "'format' = 'json'", "'leader-epoch'"}}) {
        EXPECT_THAT(refusalOfTable(columns, options), testing::HasSubstr(named));
        EXPECT_EQ(refusalOfTable(columns, options, {{"inputs[0].read_by", "names"}}), "");
    }
}

} // namespace
} // namespace tidemark
