#include "model/time_text.h"

#include <gmock/gmock.h>

using namespace std::chrono_literals;

namespace tidemark {
namespace {

TEST(TimeText, SpellsDurationsInUnitsThatItReadsBack) {
    EXPECT_EQ(spellDuration(522'837'751 * kMillisecond), "6d 1h 13m 57.751s");
    EXPECT_EQ(parseDuration("6d 1h 13m 57.751s"), 522'837'751 * kMillisecond);
    EXPECT_EQ(parseDuration("1w"), 7 * kDay);
    EXPECT_EQ(parseDuration("20 min"), 20 * kMinute);
    EXPECT_EQ(describeDuration(3599 * kSecond), "1 h");
}

TEST(Durations, ReadEveryUnitAndCombination) {
    EXPECT_EQ(parseDuration("250us").value(), 250us);
    EXPECT_EQ(parseDuration("1.5s").value(), 1500ms);
    EXPECT_EQ(parseDuration("1m30s").value(), 90s);
    EXPECT_EQ(parseDuration("-2h").value(), -2h);
    EXPECT_EQ(parseDuration("1000d").value(), 24000h);
    EXPECT_EQ(parseDuration("4.146s").value(), 4146ms);
    EXPECT_EQ(parseDuration("0.0000019s").value(), 1us);
}

TEST(Durations, RefuseWhatIsNotOne) {
    for (const char* text : {"", "5", "s", "5x", "1s-", "five seconds", "1..2s"})
        EXPECT_THAT(parseDuration(text).error().message, testing::HasSubstr("is not a duration")) << text;
    EXPECT_THAT(parseDuration("999999999999d").error().message, testing::HasSubstr("too long"));
}

TEST(Durations, AreWrittenExactlyInOneUnit) {
    for (const char* text : {"0s", "250us", "1.5ms", "4.146s", "90s", "2m", "-3h", "1000d", "3600.000001s"})
        EXPECT_EQ(formatDuration(parseDuration(text).value()), text);
}

TEST(Durations, AreRoundedForReading) {
    EXPECT_EQ(describeDuration(2594ms), "2.6 s");
    EXPECT_EQ(describeDuration(340ms), "340 ms");
    EXPECT_EQ(describeDuration(-90min), "-1.5 h");
}

TEST(Timestamps, KeepTheirMicroseconds) {
    EXPECT_EQ(formatIso(fromMillis(1'767'225'601'500)), "2026-01-01T00:00:01.500Z");
    EXPECT_EQ(formatIso(fromMicros(-1)), "1969-12-31T23:59:59.999999Z");
    EXPECT_EQ(formatMillis(fromMicros(-500)), "-0.5");
    EXPECT_EQ(formatMillis(fromMillis(12)), "12");
}

TEST(Timestamps, SaturateAndFloor) {
    EXPECT_EQ(plus(fromMillis(1), Duration::max()), kPlusInfinity);
    EXPECT_EQ(plus(kMinusInfinity, 1s), kMinusInfinity);
    EXPECT_EQ(floorDiv(-1, 5), -1);
    EXPECT_EQ(floorMod(-1, 5), 4);
}

} // namespace
} // namespace tidemark
