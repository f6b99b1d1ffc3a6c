#include "analysis/comparison.h"
#include "analysis/true_results.h"
#include "history/result_set.h"
#include "runtime/studied.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

const Edits kSessions{{"window.type", "session"}, {"window.gap", "3s"}, {"aggregates", "sum(v),avg(v)"}};

std::vector<Cell> cellsOf(std::initializer_list<double> numbers) {
    std::vector<Cell> cells;
    std::ranges::transform(numbers, std::back_inserter(cells), Cell::ofNumber);
    return cells;
}

TEST(ResultSet, IsTheSameWhateverTheTriggersAndTheAccumulation) {
    for (const char* window : {"tumbling", "sliding", "cumulating", "session"}) {
        for (unsigned seed = 1; seed <= 6; ++seed) {
            Studied plain = randomlyStudied(seed, window).edited({{"aggregates", "avg(value),median(value)"}});
            for (const char* accumulation : {"accumulating", "discarding", "retracting"}) {
                Studied other = plain.edited({{"trigger.count", "2"}, {"trigger.accumulation", accumulation}});
                const Comparison comparison = compareRuns(plain.copy(), other.copy()).value();
                EXPECT_THAT(comparison.results, testing::IsEmpty()) << other.json.dump();
                EXPECT_GT(comparison.sharedWindows, 3);
            }
        }
    }
}

TEST(ResultSet, HasAMergedSessionInPlaceOfItsParts) {
    Studied studied =
        studiedRecords({{1, 1}, {2, 6}, {3, 12}, {4, 3.5}}, kSessions).edited({{"allowed_lateness", "20s"}});
    const DecisionLog& log = studied.run.log();
    EXPECT_EQ(ResultSet(log, 2).all().size(), 2U);
    const ResultSet merged(log, 3);
    ASSERT_EQ(merged.all().size(), 1U);
    EXPECT_EQ(merged.all().front().window, (TimeSpan{atSecond(1), atSecond(9)}));
    EXPECT_THAT(log.predecessors(2), testing::UnorderedElementsAre(0, 1));
    const std::string text = explainWindow(studied.view(), referTo(log.firings()[2], studied.journal.names())).text;
    EXPECT_THAT(text, testing::HasSubstr("Event #4 merged the sessions 00:00:01 – 00:00:04 and 00:00:06 – 00:00:09"));
    EXPECT_THAT(text, testing::HasSubstr("it fired only late"));
}

TEST(TrueResults, CountEverySessionThatALostEventWouldHaveJoined) {
    Studied studied = studiedRecords(
        {{1, 1, "a", 0, 1}, {1, 1, "a", 0, 2}, {2, 6, "a", 0, 9}, {3, 20}, {4, 3.5, "a", 0, 4}}, kSessions);
    const TrueResults truth = TrueResults::of(studied.copy()).value();
    ASSERT_EQ(truth.windows().size(), 1U);
    EXPECT_EQ(truth.windows().front().emitted, (WindowValues{3, cellsOf({12, 4})}));
    EXPECT_EQ(truth.windows().front().truth, (WindowValues{4, cellsOf({16, 4})}));
}

TEST(SlidingWindows, GiveTheSameDigitsWhoeverLooksAtThem) {
    Studied studied(kStragglers, {{"window.type", "sliding"}, {"window.slide", "300ms"}});
    Replay watched(studied.scenario, studied.journal, {.trackMembers = true});
    DecisionLog log(1, 0);
    while (!watched.advance(studied.journal, studied.journal.end(), log, 1)) {
        for (const WindowId id : watched.engine().windows().inOrder())
            watched.engine().peek(id);
    }
    ASSERT_GT(log.firings().endIndex(), 1000);
    for (FiringId id = 0; id < log.firings().endIndex(); ++id)
        ASSERT_EQ(log.values(id), studied.run.log().values(id));
}

} // namespace
} // namespace tidemark
