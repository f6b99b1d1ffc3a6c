#include "runtime/audited.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::StartsWith;

TEST(AuditOfColumns, NamesWhatItDidNotCompare) {
    Studied model = steadyStream(0, 10, {{"aggregates", "min(v),max(v)"}});
    const Audited found(model.edited({}), "start,n,revenue,region\n0,5,48.6,north\n5,5,48.6,north\n");
    EXPECT_THAT(found.unchecked.columns, ElementsAre("revenue", "region"));
    EXPECT_THAT(found.verdict, StartsWith("Only a part of the output was checked: the column revenue was compared"));
    EXPECT_THAT(found.verdict, HasSubstr("No column was compared with min(v) and max(v)."));
    EXPECT_THAT(found.verdict, HasSubstr("The column region was not compared."));
    EXPECT_THAT(found.section(model.copy()).paragraphs.front(), HasSubstr(found.verdict));
}

TEST(AuditOfColumns, SaysWhatItCouldNotRead) {
    EXPECT_THAT(Audited(steadyStream(0, 5), "{\"start\": 0, \"n\": 5}\n{\"start\": 5, \"n\": }\n").verdict,
                HasSubstr("1 row of the output had no window that could be read."));
    EXPECT_THAT(Audited(steadyStream(0, 5), "start,n\n02/03/2026 12:00:00,5\n").obstacle,
                HasSubstr("the day or the month"));
}

TEST(AuditOfColumns, AnAmountIsNoTimeJustForBeingLarge) {
    const Audited found(steadyStream(0, 5, {{"aggregates", "[]"}}), "start,n,cents\n0,5,1500000000\n");
    EXPECT_THAT(found.unchecked.amounts, ElementsAre("cents"));
}

TEST(AuditOfColumns, TheLastColumnAndTheLastAggregateBelongTogether) {
    for (const std::string_view text : {"start,n,revenue\n0,5,8.1\n5,5,8.1\n", "start,revenue\n0,8\n5,8\n"}) {
        const Audited found(steadyStream(0, 10), text);
        EXPECT_THAT(found.mapping, Contains(Pair("sum(v)", "revenue")));
        EXPECT_EQ(found.agreement.matched, 0);
    }
}

TEST(AuditOfColumns, ReadsNumbersAsPeopleWriteThem) {
    const auto failsOn = [](double value, const std::string& written) {
        return Audited(studiedRecords({{1, 1, "a", 0, value}}), "k;start;revenue\na;0;" + written + "\n").hasFailed;
    };
    EXPECT_FALSE(failsOn(1200.25, "1 200,25"));
    EXPECT_FALSE(failsOn(-1200.254, "−1\u202f200,25"));
    EXPECT_TRUE(failsOn(1200.26, "1 200,25"));
    EXPECT_TRUE(failsOn(5'000'000'000, "5000000001"));
}

// The rows are those of Flink SQL 2.1.0 for these values.
TEST(AuditOfColumns, KnowsFlinksAverageOfWholeNumbers) {
    const auto failsOn = [](const std::string& engine, double last, const std::string& rows) {
        const Edits edits{{"engine.type", engine}, {"aggregates", "avg(v)"}};
        return Audited(studiedRecords({{1, 1, "a", 0, 1},
                                       {1, 1, "a", 0, 2},
                                       {1, 1, "a", 0, last},
                                       {2, 2, "b", 0, -1},
                                       {2, 2, "b", 0, -2},
                                       {2, 2, "b", 0, -2},
                                       {9, 9}},
                                      edits),
                       "k,start,avg_v\n" + rows)
            .hasFailed;
    };
    EXPECT_FALSE(failsOn("flink-sql", 2, "a,0,1\nb,0,-1\n"));
    EXPECT_FALSE(failsOn("flink-sql", 2, "a,0,1.6666666666666667\nb,0,-1.6666666666666667\n"));
    EXPECT_TRUE(failsOn("flink-sql", 2, "a,0,2\nb,0,-2\n"));
    EXPECT_TRUE(failsOn("flink-sql", 2, "a,0,1.0\nb,0,-1.0\n"));
    EXPECT_TRUE(failsOn("flink-sql", 2.5, "a,0,1\nb,0,-1\n"));
    EXPECT_TRUE(failsOn("spark", 2, "a,0,1\nb,0,-1\n"));
}

TEST(AuditOfColumns, KnowsWindowTime) {
    constexpr int kNoon = 1'772'452'800;
    for (const std::string_view text : {"window_time,n\n2026-03-02 12:00:04.999Z,5\n", "fired_for,n\n1772452804999,5\n",
                                        "window_start,window_end,window_time,n\n2026-03-02 12:00:00,2026-03-02 "
                                        "12:00:05,2026-03-02 12:00:04.999Z,5\n"}) {
        const Audited found(steadyStream(kNoon, kNoon + 5), text);
        EXPECT_TRUE(found.agreement.isWhole()) << text;
        EXPECT_THAT(found.unchecked.columns, IsEmpty()) << text;
    }
}

TEST(AuditOfColumns, AddsUpDiscardingPanesHoweverTheyAreCut) {
    const Edits discarding{
        {"trigger.count", "2"}, {"trigger.accumulation", "discarding"}, {"aggregates", "sum(v),max(v)"}};
    const std::string first = "start,n,sum_v,max_v\n0,1,2,2\n";
    EXPECT_FALSE(Audited(steadyStream(0, 5, discarding), first + "0,4,8,2\n").hasFailed);
    EXPECT_TRUE(Audited(steadyStream(0, 5, discarding), first + "0,5,10,2\n").hasFailed);
}

TEST(AuditOfColumns, ASessionReplacesThoseThatItCovers) {
    const Edits sessions{{"window", R"({"type": "session", "gap": "3s"})"}, {"watermark.max_out_of_orderness", "9s"}};
    const auto failsOn = [&](const std::string& text) {
        return Audited(studiedRecords({{1, 0}, {11, 10}, {12, 8}, {20, 20}}, sessions), text).hasFailed;
    };
    EXPECT_FALSE(failsOn("k,start,end,n\na,0,3,1\na,10,13,1\na,8,13,2\n"));
    EXPECT_FALSE(failsOn("k,start,n\na,0,1\na,10,1\na,8,2\n"));
    EXPECT_TRUE(failsOn("k,start,end,n\na,0,3,1\na,8,13,2\na,10,13,1\n"));
    EXPECT_TRUE(failsOn("k,start,end,n\na,0,3,1\na,8,14,2\n"));
}

/// A line of `kcat -J` with the count 1, for a key in hexadecimal.
std::string kcatLineOf(std::string_view hex) {
    std::string key;
    for (; !hex.empty(); hex.remove_prefix(2)) {
        const int byte = std::stoi(std::string(hex.substr(0, 2)), nullptr, 16);
        key += byte < ' ' ? fmt::format("\\u{:04x}", byte) : std::string(1, static_cast<char>(byte));
    }
    return R"({"topic":"counts","partition":0,"offset":0,"tstype":"create","ts":1,"broker":1,"key":")" + key +
           R"(","payload":"\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0001"})" + "\n";
}

// The bytes are those of the serializers of Kafka Streams 4.1.2.
TEST(AuditOfColumns, ReadsTheWindowedKeysOfKafkaStreams) {
    for (const auto& [hex, key, end] : {std::tuple("000000000000002a0000019cae6b6600", "42", ""),
                                        {"fffffffffffffff90000019cae6b6600", "-7", ""},
                                        {"7ce66c50e28400000000019cae6b6600", "9000000000000000000", ""},
                                        {"0000002a0000019cae6b6600", "42", ""},
                                        {"000000000000002a0000019cae6b79880000019cae6b6600", "42", "1772452805000"},
                                        {"610000019cae6b79880000019cae6b6600", "a", "1772452805000"}}) {
        const JobOutput output = outputOf(kcatLineOf(hex));
        const auto cellOf = [&](const char* name) { return output.find(name) ? *output.find(name)->cells.at(0) : ""; };
        EXPECT_EQ(cellOf(kWindowKeyColumn), key);
        EXPECT_EQ(cellOf(kWindowStartColumn), "1772452800000") << hex;
        EXPECT_EQ(cellOf(kWindowEndColumn), end) << hex;
        EXPECT_EQ(cellOf(kValueColumn), "1");
    }
}

} // namespace
} // namespace tidemark
