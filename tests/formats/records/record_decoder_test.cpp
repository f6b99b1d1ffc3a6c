#include "formats/records/record_decoder.h"

#include <gmock/gmock.h>

#include <random>

namespace tidemark {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class RecordDecoderTest : public testing::Test {
protected:
    RecordDecoderTest() {
        scenario.inputs.push_back({.name = "in", .fields = {.timeField = "t", .timeUnit = TimeUnit::Milliseconds}});
        scenario.policy.time = TimeDomain::Event;
    }

    FieldSettings& fields() { return scenario.inputs.front().fields; }

    /// Decodes the batch with these records added.
    void decode(std::initializer_list<std::string_view> records, const std::shared_ptr<const CsvLayout>& layout = {}) {
        for (const std::string_view text : records)
            batch.raw.add({.text = text, .line = static_cast<std::int64_t>(batch.raw.size()) + 1}, layout);
        RecordDecoder decoder{DecodePlan(scenario)};
        decoder.decode(batch);
        names.add(decoder.takeNewNames());
        warnings = decoder.takeWarnings();
        unit = decoder.timeUnit(0);
    }

    template <typename Projection>
    auto each(Projection projection) const {
        std::vector<std::decay_t<std::invoke_result_t<Projection, const Event&>>> values;
        for (const Event& event : batch.events)
            values.push_back(std::invoke(projection, event));
        return values;
    }

    /// In milliseconds; -1 for none.
    std::vector<std::int64_t> arrivals() const {
        return each([](const Event& event) { return isFinite(event.arrival) ? toMicros(event.arrival) / 1000 : -1; });
    }

    Scenario scenario;
    Batch batch;
    Names names;
    std::vector<std::string> warnings;
    TimeUnit unit = TimeUnit::Guess;
};

TEST_F(RecordDecoderTest, RejectsTheRecordsOfPartitionsBeyondTheLimit) {
    fields().partitionField = "p";
    constexpr std::size_t kLimit = 100'000;
    RecordDecoder decoder{DecodePlan(scenario)};
    // A decoder that has seen every field reads its next batch ahead, which is another way to a partition.
    batch.raw.add({.text = R"({"t":1,"p":0})"}, {});
    decoder.decode(batch);
    batch = {};
    for (std::size_t index = 0; index < kLimit + 2; ++index)
        batch.raw.add({.text = R"({"t":1,"p":)" + std::to_string(index % (kLimit + 1)) + "}"}, {});
    decoder.decode(batch);
    EXPECT_EQ(batch.events[kLimit - 1].partition, kLimit - 1);
    EXPECT_EQ(batch.events[kLimit].kind, EventKind::Rejected);
    EXPECT_EQ(batch.events[kLimit + 1].kind, EventKind::Data);
    EXPECT_THAT(batch.reasons, ElementsAre(HasSubstr("at most 100,000 partitions")));
    EXPECT_EQ(decoder.takeNewNames().partitions.size(), kLimit);
}

TEST_F(RecordDecoderTest, MakesUpAClockFromEventTimes) {
    scenario.policy.watermark.maxFutureSkew = kSecond;
    decode({"?", R"({"t":5})", R"({"t":3})", R"({"t":9000})", R"({"t":"7.5"})"});
    EXPECT_THAT(arrivals(), ElementsAre(-1, 5, 5, 5, 7));
    EXPECT_EQ(batch.events[4].time, fromMicros(7500));
    EXPECT_EQ(names.keyLabel(batch.events[1].key), "all");
}

TEST_F(RecordDecoderTest, CountsMillisecondsWithoutAnyTime) {
    scenario.policy.time = TimeDomain::Processing;
    fields() = {};
    decode({"{}", "?", "{}"});
    EXPECT_THAT(arrivals(), ElementsAre(0, 1, 2));
    EXPECT_EQ(batch.events[2].time, fromMillis(2));
}

TEST_F(RecordDecoderTest, HoldsAnArrivalThatGoesBackAndWarnsOnce) {
    fields().arrivalField = "a";
    decode({R"({"t":1,"a":10})", R"({"t":1,"a":4})", R"({"t":1})", R"({"a":12})"});
    EXPECT_THAT(arrivals(), ElementsAre(10, 10, 10, 12));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("\"in\", line 2"), HasSubstr("sort"))));
}

TEST_F(RecordDecoderTest, GuessesTheUnitOnceAndSaysSo) {
    fields().timeUnit = TimeUnit::Guess;
    decode({R"({"t":0})", R"({"t":1773478801.25})", R"({"t":1773478801000})", R"({"t":1773478802})"});
    EXPECT_THAT(each(&Event::time), ElementsAre(fromMillis(0), fromMillis(1'773'478'801'250),
                                                fromMillis(1'773'478'801'000'000), fromMillis(1'773'478'802'000)));
    EXPECT_EQ(unit, TimeUnit::Seconds);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("in seconds")));
}

TEST_F(RecordDecoderTest, NamesTheSettingForADocumentTakenAsOneRecord) {
    decode({R"({"ids":[1],"rows":[ {"t":1}]})"});
    EXPECT_THAT(batch.reasons, ElementsAre(HasSubstr(R"(set records to "rows")")));
}

TEST_F(RecordDecoderTest, SaysWhyItRejects) {
    batch.raw.add({.text = "{", .fault = "too long"});
    decode({R"({"time":1})", R"({"t":null})", R"({"t":"soon"})", R"({"t":1e30})", "[1]"});
    EXPECT_THAT(batch.reasons, ElementsAre("too long", R"(field "t" is missing; the record has "time")",
                                           R"(field "t" has no value)", HasSubstr(R"("soon" is not a time)"),
                                           HasSubstr(R"("1e30" is out of range)"), HasSubstr("not a JSON object")));
    EXPECT_THAT(each(&Event::key), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST_F(RecordDecoderTest, LargeBatchesOnAllCoresGiveWhatSingleRecordsDo) {
    fields() = {.timeField = "t", .arrivalField = "at", .partitionField = "p"};
    scenario.groupBy = {"k"};
    scenario.filter = Condition::parse("v <> 3", Condition::Subject::Fields).value();
    scenario.policy.aggregates = {parseAggregate("sum(v)").value()};
    std::mt19937 random(1);
    std::vector<std::string> records;
    for (int line = 0; line < 6000; ++line) {
        const auto odd = [&](const std::string& usual, const char* rare) {
            return line > 2500 && random() % 50 == 0 ? rare : usual;
        };
        records.push_back(fmt::format(
            R"({{"t":{},"at":{},"p":{},"k":{},"v":{}{})", odd(std::to_string(line), "\"soon\""),
            odd(std::to_string(line), "5"), odd(std::to_string(line / 999), "null"),
            odd(std::to_string(line / 7), R"("\u00e9")"), odd(std::to_string(line % 9), "\"x\""), odd("}", "")));
    }
    const auto decodeBy = [&](std::size_t size) {
        RecordDecoder decoder{DecodePlan(scenario)};
        Batch whole;
        for (std::size_t first = 0; first < records.size(); first += size) {
            Batch part;
            for (std::size_t line = first; line < first + size; ++line)
                part.raw.add({.text = records[line], .line = static_cast<std::int64_t>(line)});
            decoder.decode(part);
            whole.append(part, 0, size);
        }
        return std::tuple(PackedEvents(whole), decoder.takeNewNames().keys, decoder.takeWarnings());
    };
    EXPECT_TRUE(decodeBy(2000) == decodeBy(1));
    EXPECT_EQ(std::get<2>(decodeBy(2000)).size(), 4U);
}

TEST_F(RecordDecoderTest, KeysAreSourceText) {
    scenario.groupBy = {"k", "$input"};
    decode({R"({"t":1,"k":1.50})", R"({"t":1,"k":"\u0031.50"})", R"({"t":1,"k":-0})", R"({"t":1,"k":null})",
            R"({"t":1})", R"({"t":1,"k":""})"});
    EXPECT_THAT(each(&Event::key), ElementsAre(0, 0, 1, 2, 2, 3));
    EXPECT_EQ(names.keyLabel(0), "1.50, in");
    EXPECT_EQ(names.keyLabel(1), "-0, in");
    EXPECT_EQ(names.keyLabel(2), "(null), in");
}

TEST_F(RecordDecoderTest, FillsCells) {
    scenario.policy.aggregates = {*parseAggregate("sum(v)"), *parseAggregate("last(v)")};
    decode({R"({"t":1,"v":2.5})", R"({"t":1,"v":"3"})", R"({"t":1,"v":true})", R"({"t":1,"v":9007199254740993})",
            R"({"t":1,"v":"x"})", R"({"t":1})"});
    EXPECT_THAT(batch.cells, ElementsAre(Cell::ofNumber(2.5), Cell::ofNumber(2.5), Cell::ofNumber(3), Cell::ofText(0),
                                         Cell(), Cell::ofText(1), Cell::ofNumber(0x1p53), Cell::ofText(2), Cell(),
                                         Cell::ofText(3), Cell(), Cell()));
    EXPECT_FALSE(names.text(0).isLiteral);
    EXPECT_TRUE(names.text(2).isLiteral);
    EXPECT_EQ(names.text(2).text, "9007199254740993");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 3: field \"v\": \"true\" is not a number")));
}

TEST_F(RecordDecoderTest, InternsPartitionsAfterTheDeclaredOnes) {
    fields().partitionField = "p";
    fields().partitions = {"a", "7"};
    batch.raw.addMark({{.kind = MarkKind::PartitionAnnounced}, "b"});
    decode({R"({"t":1})", R"({"t":1,"p":7})", R"({"t":1,"p":"b"})"});
    EXPECT_THAT(each(&Event::partition), ElementsAre(3, 1, 2));
    EXPECT_EQ(batch.marks.at(0).partition, 2U);
    EXPECT_EQ(names.partition(2).label, "in/b");
}

TEST_F(RecordDecoderTest, ReadsExplicitWatermarks) {
    scenario.policy.watermark.explicitField = "w";
    decode({R"({"t":1})", R"({"w":4})", R"({"t":2,"w":5})", R"({"t":"?","w":6})"});
    EXPECT_THAT(each(&Event::kind),
                ElementsAre(EventKind::Data, EventKind::Control, EventKind::Data, EventKind::Rejected));
    EXPECT_THAT(batch.cells, ElementsAre(Cell::ofTime(kMinusInfinity), Cell::ofTime(fromMillis(4)),
                                         Cell::ofTime(fromMillis(5)), Cell::ofTime(kMinusInfinity)));
}

TEST_F(RecordDecoderTest, FiltersCsvByNumberAndWarnsOfMissingColumns) {
    scenario.filter = *Condition::parse("v > 9", Condition::Subject::Fields);
    scenario.groupBy = {"site"};
    decode({"1,10", "2,8", "3,NA"}, std::make_shared<const CsvLayout>(CsvLayout{',', {"T", "V"}, {{}, {}}}));
    EXPECT_THAT(each(&Event::kind), ElementsAre(EventKind::Data, EventKind::Filtered, EventKind::Filtered));
    EXPECT_EQ(batch.events[1].time, fromMillis(2));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("no column \"site\"")));
}

TEST_F(RecordDecoderTest, UsesTheEnvelopeAndTheSourcesClock) {
    fields() = {};
    scenario.groupBy = {"$topic", "$key", "$partition"};
    batch.raw.add({.text = "{}", .received = fromMillis(9), .envelope = {"orders", std::nullopt, 3, fromMillis(4)}});
    decode({});
    EXPECT_THAT(arrivals(), ElementsAre(9));
    EXPECT_EQ(batch.events[0].time, fromMillis(4));
    EXPECT_EQ(names.keyLabel(0), "orders, (null), 3");
}

} // namespace
} // namespace tidemark
