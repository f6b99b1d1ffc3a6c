#include "runtime/driven_session.h"
#include "support/scenarios.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

Counts countsOf(const Scenario& scenario) {
    return DrivenSession(scenario).settleAtEnd().counts;
}

TEST(Session, AnEditGivesWhatAFreshRunGives) {
    DrivenSession session(scenarioOf(kStragglers));
    EXPECT_GT(session.settleAtEnd().counts.lost(), 0);
    for (const Edits& edits : {Edits{{"allowed_lateness", "30s"}}, Edits{{"group_by", ""}},
                               Edits{{"window.type", "session"}, {"window.gap", "500ms"}},
                               Edits{{"time", "processing"}}, Edits{{"inputs[0].count", "50"}}}) {
        session.change(scenarioOf(kStragglers, edits));
        EXPECT_EQ(session.settle().counts, countsOf(scenarioOf(kStragglers, edits))) << edits.front().first;
    }
}

TEST(Session, ShowsNothingThatArrivedAfterThePlayhead) {
    DrivenSession session(scenarioOf(kStragglers));
    session.settleAtEnd();
    session.transport().seekRecord(100);
    session.transport().step(-1);
    const Picture picture = session.settle();
    EXPECT_EQ(picture.counts.records, 99);
    ASSERT_FALSE(picture.timeline.events.empty());
    EXPECT_EQ(picture.timeline.events.back().seq, 99);
    EXPECT_EQ(picture.table.rowCount, picture.counts.fired);
}

TEST(Session, SaysWhenItsFindingsAreOfEarlierSettings) {
    DrivenSession session(scenarioOf(kStragglers));
    session.transport().seekEnd();
    session.settle();
    EXPECT_FALSE(session.frame().hasOldFindings);
    session.change(scenarioOf(kStragglers, {{"allowed_lateness", "1m"}}));
    EXPECT_TRUE(session.workUntil([](const Frame& frame) { return !frame.isStale; }).hasOldFindings);
    session.settle();
    EXPECT_FALSE(session.frame().hasOldFindings);
    EXPECT_TRUE(session.frame().findings.empty());
}

TEST(Session, PlaysAtTheChosenSpeed) {
    DrivenSession session(scenarioOf(kStragglers));
    const Timestamp start = session.settle().position.clock;
    session.transport().setSpeed(10);
    session.transport().setPlaying(true);
    session.transport().passTime(2 * kSecond);
    EXPECT_EQ(session.settle().position.clock, std::chrono::round<std::chrono::milliseconds>(start + 20 * kSecond));
    session.transport().setPlaying(false);
    session.transport().passTime(2 * kSecond);
    EXPECT_EQ(session.settle().position.clock, std::chrono::round<std::chrono::milliseconds>(start + 20 * kSecond));
}

TEST(Session, AManualTriggerSurvivesEdits) {
    DrivenSession session(scenarioOf(kStragglers));
    session.transport().seekRecord(100);
    const Counts before = session.settle().counts;
    session.fireNow();
    const Counts after = session.settle().counts;
    EXPECT_EQ(after.fired, before.fired + before.openWindows);
    session.change(scenarioOf(kStragglers, {{"aggregates", "count_distinct(key)"}}));
    EXPECT_EQ(session.settle().counts, after);
}

TEST(Session, ResetSaysWhatItDiscarded) {
    DrivenSession session(scenarioOf(kStragglers));
    session.settleAtEnd();
    session.reset();
    EXPECT_EQ(session.settle().counts.records, 0);
    EXPECT_THAT(session.frame().notice, testing::HasSubstr("600 events"));
}

TEST(Session, TheHistoryCapLeavesTheRunAlone) {
    const Edits longer{{"inputs[0].count", "30000"}};
    DrivenSession session(scenarioOf(kStragglers, {longer.front(), {"limits.max_history", "5000"}}));
    EXPECT_EQ(session.settleAtEnd().counts, countsOf(scenarioOf(kStragglers, longer)));
    const Seq forgotten = session.frame().forgottenRecords;
    EXPECT_GE(forgotten, 25'000);
    session.transport().seekRecord(0);
    EXPECT_EQ(session.settle().position.seq, forgotten);
}

TEST(Session, StopsAtTheCapOnOpenWindows) {
    DrivenSession session(scenarioOf(kStragglers, {{"limits.max_open_windows", "2"}}));
    session.settleAtEnd();
    EXPECT_THAT(session.frame().errors, testing::ElementsAre(testing::HasSubstr("limits.max_open_windows")));
}

TEST(Session, GoesFromIncidentToIncident) {
    DrivenSession session(
        scenarioOf(kStragglers, {{"inputs[0].pause_every", "50s"}, {"inputs[0].pause_length", "1m"}}));
    const Counts all = session.settleAtEnd().counts;
    const auto countStops = [&](IncidentKind kind, bool isForward) {
        const std::int64_t before = session.frame().incidentCount;
        for (const std::int64_t notices = session.frame().noticeCount; session.frame().noticeCount == notices;)
            session.transport().seekIncident(kind, isForward);
        const std::int64_t stops = session.frame().incidentCount - before;
        isForward ? session.transport().seekEnd() : session.transport().seekRecord(0);
        return stops;
    };
    EXPECT_EQ(countStops(IncidentKind::Stall, false), 2);
    EXPECT_EQ(countStops(IncidentKind::Drop, true), all.lost());
    session.transport().seekRecord(0);
    EXPECT_EQ(countStops(IncidentKind::LateFiring, true), all.of(Fate::Late));
}

TEST(Session, PausesAtADrop) {
    DrivenSession session(scenarioOf(kStragglers));
    session.settle();
    session.transport().setPausesOn(IncidentKind::Drop, true);
    for (const std::int64_t drops : {1, 2}) {
        session.transport().setPlaying(true);
        session.transport().passTime(kHour);
        const Picture picture = session.settle();
        EXPECT_EQ(picture.counts.lost(), drops);
        EXPECT_EQ(session.frame().incident.subject, Selection(EventRef{picture.position.seq}));
        EXPECT_FALSE(session.frame().isPlaying);
    }
}

TEST(Session, ComparesAPinnedPolicyAtTheSamePlayhead) {
    DrivenSession session(scenarioOf(kStragglers));
    session.transport().seekRecord(300);
    session.settle();
    session.fireNow();
    const Counts pinned = session.settle().counts;
    session.comparison().setOn(true);
    session.change(scenarioOf(kStragglers, {{"allowed_lateness", "1m"}, {"aggregates", "max(ts),sum(value)"}}));
    session.setView({.table = TableKind::Changes});
    const Picture edited = session.settle();
    const Frame frame = session.frame();
    EXPECT_EQ(frame.pinned->counts, pinned);
    EXPECT_EQ(frame.pinned->timeline.range, edited.timeline.range);
    EXPECT_THAT(frame.comparison,
                testing::StartsWith(fmt::format("{0} events changed fate: A loses {0}, B 0.", pinned.lost())));
    EXPECT_GT(edited.table.rowCount, pinned.lost());
}

TEST(Session, ShowsTheJoinOfTheLastFiring) {
    DrivenSession session(scenarioOf(kStragglers, {{"join.query", "SELECT count(*) AS n FROM sensors"}}));
    const Picture picture = session.settleAtEnd();
    const JoinDetail join = *session.frame().join;
    ASSERT_EQ(join.tables.size(), 2);
    EXPECT_EQ(join.tables[1].rows.at(0).at(0), std::to_string(join.tables[0].rows.size()));
    EXPECT_THAT(picture.table.rows.back().cells, testing::Contains("1 row"));
}

/// Every table, axis and selection, for every kind of window, at a few moments.
TEST(Session, KnowsASelectedKeyByItsText) {
    DrivenSession session(scenarioOf(kStragglers));
    const Lane last = session.settleAtEnd().timeline.lanes.back();
    session.setView({.focusKey = last.key});
    // Without the other keys, it gets another id.
    session.change(scenarioOf(kStragglers, {{"filter", "key = '" + last.label + "'"}}));
    const Timeline timeline = session.settleAtEnd().timeline;
    ASSERT_NE(timeline.lanes.front().key.id, last.key.id);
    EXPECT_THAT(timeline.events, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(timeline.boxes.at(0).keyText, last.key.text);
}

TEST(Session, DrawsEveryKindOfWindow) {
    for (const char* window : {R"({"type": "tumbling", "size": "5s"})", R"({"type": "session", "gap": "700ms"})",
                               R"({"type": "sliding", "size": "10s", "slide": "3s"})",
                               R"({"type": "counting", "count": 10})", R"({"type": "global"})"}) {
        SCOPED_TRACE(window);
        Json json = Json::parse(kStragglers);
        json["window"] = Json::parse(window);
        DrivenSession session(scenarioOf(json.dump()));
        for (const Seq seq : {1, 37, 300, 599}) {
            session.transport().seekRecord(seq);
            session.setView({.selection = EventRef{seq}, .table = TableKind::Open});
            const Picture picture = session.settle();
            EXPECT_EQ(picture.explanation.title, fmt::format("Event #{}", seq));
            EXPECT_EQ(picture.table.rowCount, picture.counts.openWindows);
            ASSERT_FALSE(picture.timeline.lanes.empty());
            const auto lane = std::ranges::max(picture.timeline.lanes, {}, &Lane::events);
            ASSERT_FALSE(lane.windows.empty());
            session.setView({.axis = VerticalAxis::Delay, .selection = referTo(lane.windows.back(), picture.position)});
            EXPECT_THAT(session.settle().explanation.badge, testing::AnyOf("open", "fired", "closed"));
        }
    }
}

} // namespace
} // namespace tidemark
