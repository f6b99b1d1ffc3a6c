#include "values/time_reader.h"

#include "model/time_text.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::HasSubstr;

/// The time in ISO 8601, or why there is none.
std::string read(std::string_view text, const FieldSettings& settings = {}, DateOrder order = DateOrder::Unknown) {
    TimeReader reader = TimeReader::forEventTime(settings);
    const FieldValue value{.kind = FieldKind::Cell, .text = text};
    const Timestamp time = reader.read(value, order);
    return isFinite(time) ? formatIso(time) : reader.explain(value, order);
}

Timestamp readNumber(std::string_view text, TimeUnit unit) {
    return TimeReader::forEventTime({.timeUnit = unit}).read({.kind = FieldKind::Text, .text = text}, {});
}

/// The same for a whole column, which is surveyed first.
std::vector<std::string> readColumn(const std::vector<std::string>& texts, const FieldSettings& settings = {},
                                    DateOrder hint = DateOrder::Unknown) {
    TimeReader reader = TimeReader::forEventTime(settings);
    for (const std::string& text : texts)
        reader.survey({.kind = FieldKind::Cell, .text = text});
    std::vector<std::string> times;
    for (const std::string& text : texts) {
        const FieldValue value{.kind = FieldKind::Cell, .text = text};
        const Timestamp time = reader.read(value, hint);
        times.push_back(isFinite(time) ? formatIso(time) : reader.explain(value, hint));
    }
    return times;
}

TEST(TimeReader, ReadsOneInstantInEveryForm) {
    for (const char* text : {"2026-03-14T09:00:01Z",
                             "2026-03-14 09:00:01",
                             "2026-03-14t09:00:01z",
                             "2026-03-14T10:00:01+01:00",
                             "2026-03-14T10:00:01+0100",
                             "2026-03-14 10:00:01 +01",
                             "2026-03-14T03:30:01-05:30",
                             "20260314T090001Z",
                             "2026-03-14T10:00:01+01:00[Europe/Paris]",
                             "2026-03-14 09:00:01 UTC",
                             "2026-03-14 10:00:01 +0100 CET",
                             "2026/03/14 09:00:01",
                             "14.03.2026 09:00:01",
                             "14.3.26 9:00:01",
                             "14/03/2026 09:00:01",
                             "14-03-2026 09:00:01",
                             "3/14/2026 9:00:01 AM",
                             "3/14/2026, 9:00:01\u202fam",
                             "14/Mar/2026:10:00:01 +0100",
                             "[14/Mar/2026:09:00:01 +0000]",
                             "Sat, 14 Mar 2026 04:00:01 EST",
                             "14 Mar 2026 09:00:01 GMT",
                             "March 14, 2026 9:00:01 AM",
                             "Sat Mar 14 09:00:01 UTC 2026",
                             "1773478801",
                             "1773478801000",
                             " 1773478801000000 ",
                             "1773478801000000999",
                             "1.773478801E+12"})
        EXPECT_EQ(read(text), "2026-03-14T09:00:01.000Z") << text;
}

TEST(TimeReader, ReadsPartialTimesAndFloorsFractions) {
    EXPECT_EQ(read("2026-03-14"), "2026-03-14T00:00:00.000Z");
    EXPECT_EQ(read("3/14/2026 12:05 AM"), "2026-03-14T00:05:00.000Z");
    EXPECT_EQ(read("3/14/2026 12:05 PM"), "2026-03-14T12:05:00.000Z");
    EXPECT_EQ(read("2026-03-14T09:00:59.9999996Z"), "2026-03-14T09:00:59.999999Z");
    EXPECT_EQ(read("2026-03-14 09:00:01,25"), "2026-03-14T09:00:01.250Z");
}

TEST(TimeReader, RefusesWhatIsNoTime) {
    for (const char* text : {"soon", "2026-02-30", "2026-03-14T25:00:00", "2026-03-14T09:61", "09:00:01", "13/13/2026",
                             "3/14/2026 13:00 PM", "26-03-14", "1e", "-"})
        EXPECT_THAT(read(text), HasSubstr("is not a time")) << text;
    EXPECT_THAT(read("Mar 14 09:00:01"), HasSubstr("has no year"));
}

TEST(TimeReader, ConvertsNumbersExactly) {
    EXPECT_EQ(readNumber("1773478801.9999999999", TimeUnit::Seconds), fromMicros(1'773'478'801'999'999));
    EXPECT_EQ(readNumber("4.35", TimeUnit::Seconds), fromMicros(4'350'000));
    EXPECT_EQ(readNumber("-0.0000001", TimeUnit::Seconds), fromMicros(-1));
    EXPECT_EQ(readNumber("-1000", TimeUnit::Nanoseconds), fromMicros(-1));
    EXPECT_EQ(readNumber("-1001", TimeUnit::Nanoseconds), fromMicros(-2));
    EXPECT_EQ(readNumber("15e-1", TimeUnit::Milliseconds), fromMicros(1500));
    EXPECT_EQ(readNumber("0e99999999999999999999", TimeUnit::Seconds), fromMicros(0));
    EXPECT_EQ(readNumber("100000000000000000000", TimeUnit::Nanoseconds), fromMicros(100'000'000'000'000'000));
    for (const char* text : {"9223372036854775807", "-9223372036854775808", "1e99999999999999999999"})
        EXPECT_EQ(readNumber(text, TimeUnit::Microseconds), kMinusInfinity) << text;
}

TEST(TimeReader, NeverGuessesDayAndMonth) {
    EXPECT_THAT(read("03/04/2026"), testing::AllOf(HasSubstr("ambiguous"), HasSubstr("time_format")));
    EXPECT_EQ(read("03/04/2026", {}, DateOrder::DayFirst), "2026-04-03T00:00:00.000Z");
    EXPECT_EQ(read("03/04/2026", {}, DateOrder::MonthFirst), "2026-03-04T00:00:00.000Z");
    EXPECT_EQ(read("04/04/2026"), "2026-04-04T00:00:00.000Z");
}

TEST(TimeReader, FollowsFormatAndZone) {
    EXPECT_EQ(read("03/04/2026 10:00:01.5", {.timeFormat = "%d/%m/%Y %H:%M:%S.%f"}), "2026-04-03T10:00:01.500Z");
    EXPECT_EQ(read("20260314090001", {.timeFormat = "%Y%m%d%H%M%S"}), "2026-03-14T09:00:01.000Z");
    EXPECT_THAT(read("2026-03-14", {.timeFormat = "%d/%m/%Y"}), HasSubstr("does not fit the time_format"));
    EXPECT_EQ(read("2026-07-01 12:00", {.timezone = "Europe/Berlin"}), "2026-07-01T10:00:00.000Z");
    EXPECT_EQ(read("2026-07-01 12:00Z", {.timezone = "Europe/Berlin"}), "2026-07-01T12:00:00.000Z");
}

TEST(TimeReader, TakesTheUnitOfMostValues) {
    EXPECT_EQ(readColumn({"-1", "1773478801000"}).back(), "2026-03-14T09:00:01.000Z");
    EXPECT_THAT(
        readColumn({"1773478801", "1773478801000", "1773478801000"}),
        testing::ElementsAre("1970-01-21T12:37:58.801Z", "2026-03-14T09:00:01.000Z", "2026-03-14T09:00:01.000Z"));
    EXPECT_EQ(readColumn({"1773478801000", "1", "2"}).back(), "1970-01-01T00:00:02.000Z");
}

TEST(TimeReader, ReadsDatesInDigits) {
    EXPECT_EQ(readColumn({"20260314"}).front(), "2026-03-14T00:00:00.000Z");
    EXPECT_EQ(readColumn({"20260314.0"}).front(), "2026-03-14T00:00:00.000Z");
    EXPECT_EQ(readColumn({"2026031409"}).front(), "2026-03-14T09:00:00.000Z");
    EXPECT_EQ(readColumn({"202603140901"}).front(), "2026-03-14T09:01:00.000Z");
    EXPECT_EQ(readColumn({"20260314090001250"}).front(), "2026-03-14T09:00:01.250Z");
    EXPECT_THAT(readColumn({"-1", "20260314090001"}),
                testing::ElementsAre(HasSubstr("is no date like"), "2026-03-14T09:00:01.000Z"));
    // A counter passes through numbers that look like dates.
    EXPECT_EQ(readColumn({"20260314", "20265000", "20269999"}).front(), "1970-08-23T11:51:54.000Z");
    EXPECT_EQ(readColumn({"20260314"}, {.timeUnit = TimeUnit::Seconds}).front(), "1970-08-23T11:51:54.000Z");
}

TEST(TimeReader, TakesTheDateOrderFromTheColumn) {
    EXPECT_EQ(readColumn({"03/04/2026", "13/04/2026"}).front(), "2026-04-03T00:00:00.000Z");
    EXPECT_EQ(readColumn({"03/04/2026", "4/13/2026"}).front(), "2026-03-04T00:00:00.000Z");
    EXPECT_THAT(readColumn({"03/04/2026", "13/04/2026", "04/13/2026"}).front(), HasSubstr("ambiguous"));
    EXPECT_THAT(
        readColumn({"03/04/2026", "03/05/2026", "03/06/2026", "13/03/2026", "03/07/2026", "03/08/2026"}).front(),
        HasSubstr("ambiguous"));
    EXPECT_EQ(readColumn({"26/03/14 09:00", "26/03/15 09:00"}).front(), "2026-03-14T09:00:00.000Z");
    EXPECT_EQ(readColumn({"26/03/14 09:00"}, {}, DateOrder::YearFirst).front(), "2026-03-14T09:00:00.000Z");
    EXPECT_EQ(readColumn({"14/03/26 09:00", "15/03/26 09:00"}, {}, DateOrder::YearFirst).front(),
              "2026-03-14T09:00:00.000Z");
    EXPECT_EQ(readColumn({"26.03.14", "26.03.15"}).front(), "2026-03-14T00:00:00.000Z");
    EXPECT_EQ(readColumn({"31/12/20", "31/12/21"}).front(), "2020-12-31T00:00:00.000Z");
}

TEST(TimeReader, TellsTheTwoHalvesOfTheHourThatComesTwice) {
    for (const char* format : {"", "%Y-%m-%d %H:%M"}) {
        const FieldSettings berlin{.timeFormat = format, .timezone = "Europe/Berlin"};
        EXPECT_THAT(
            readColumn({"2026-10-25 02:50", "2026-10-25 02:05", "2026-10-25 02:58"}, berlin),
            testing::ElementsAre("2026-10-25T00:50:00.000Z", "2026-10-25T01:05:00.000Z", "2026-10-25T00:58:00.000Z"));
        EXPECT_EQ(readColumn({"2026-10-25 03:00", "2026-10-25 02:00", "2026-10-25 02:00"}, berlin).back(),
                  "2026-10-25T00:00:00.000Z");
        EXPECT_EQ(readColumn({"2026-10-25 01:00", "2026-10-25 02:00", "2026-10-25 02:00"}, berlin).back(),
                  "2026-10-25T01:00:00.000Z");
    }
}

TEST(TimeReader, NeverTakesAZoneThatItCannotTellForUtc) {
    EXPECT_EQ(read("2026-03-14 18:00:01 JST"), "2026-03-14T09:00:01.000Z");
    EXPECT_EQ(read("Sat, 14 Mar 2026 03:00:01 CST"), "2026-03-14T09:00:01.000Z");
    EXPECT_EQ(read("2026-03-14 17:00:01 CST", {.timezone = "Asia/Shanghai"}), "2026-03-14T09:00:01.000Z");
    EXPECT_EQ(read("2026-03-14 17:00:01 PST", {.timezone = "Asia/Manila"}), "2026-03-14T09:00:01.000Z");
    for (const std::string zone : {"CST", "IST", "XYZ"})
        EXPECT_THAT(read("2026-03-14 09:00 " + zone), testing::AllOf(HasSubstr("zone " + zone), HasSubstr("timezone")));
}

} // namespace
} // namespace tidemark
