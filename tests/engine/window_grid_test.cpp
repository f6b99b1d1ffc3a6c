#include "engine/window_grid.h"

#include <gtest/gtest.h>

using namespace std::chrono_literals;

namespace tidemark {
namespace {

WindowGrid localDays(const std::string& zone) {
    return {{.size = kDay, .slide = kDay, .timezone = zone}, {}};
}

TimeSpan windowAt(const WindowGrid& grid, Timestamp time) {
    return grid.window(grid.windowsAt(time).last);
}

TEST(WindowGrid, FloorsNegativeTimes) {
    const WindowGrid grid({.size = 5s, .slide = 5s}, {});
    EXPECT_EQ(windowAt(grid, fromMicros(-1)), (TimeSpan{fromMillis(-5000), fromMillis(0)}));
}

TEST(WindowGrid, CutsSlicesAtStartsAndEnds) {
    const WindowGrid grid({.type = WindowType::Sliding, .size = 7s, .slide = 3s}, {});
    EXPECT_EQ(grid.sliceOf(grid.windowsAt(fromMillis(6500))), (TimeSpan{fromMillis(6000), fromMillis(7000)}));
    EXPECT_EQ(grid.sliceOf(grid.windowsAt(fromMillis(7000))), (TimeSpan{fromMillis(7000), fromMillis(9000)}));
}

TEST(WindowGrid, SaturatesAtTheEndOfTime) {
    const WindowGrid grid({.size = kDay, .slide = kDay}, {});
    EXPECT_EQ(windowAt(grid, minus(kPlusInfinity - 1us, 1us)).end, kPlusInfinity);
    EXPECT_EQ(windowAt(grid, kMinusInfinity + 1us).start, kMinusInfinity);
}

TEST(WindowGrid, LocalDaysFollowTheClockChanges) {
    const Timestamp spring = std::chrono::sys_days(2026y / 3 / 29) + 12h;
    const Timestamp autumn = std::chrono::sys_days(2026y / 10 / 25) + 12h;
    EXPECT_EQ(windowAt(localDays("Europe/Berlin"), spring), (TimeSpan{spring - 13h, spring + 10h}));
    EXPECT_EQ(windowAt(localDays("Europe/Berlin"), autumn).length(), 25h);
}

TEST(WindowGrid, ADayWithoutAMidnightStartsAtTheChange) {
    const Timestamp noon = std::chrono::sys_days(2018y / 11 / 4) + 12h;
    EXPECT_EQ(windowAt(localDays("America/Sao_Paulo"), noon), (TimeSpan{noon - 9h, noon + 14h}));
}

} // namespace
} // namespace tidemark
