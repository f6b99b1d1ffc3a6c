#include "teaching/event_edits.h"

#include "runtime/studied.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr std::string_view kTwoEvents = R"json({
    "inputs": [{"type": "inline", "time_field": "t", "arrival_field": "at", "time_unit": "s", "records": [
        {"label": "A", "t": 1, "at": 2, "key": "x", "value": 3}, {"label": "C", "t": 7, "at": 8, "key": "y", "value": 4}]}],
    "time": "event", "group_by": ["key"], "window": {"size": "5s"}, "aggregates": ["sum(value)"]})json";

Studied applied(const Studied& before, const EventEdit& edit) {
    return before.edited({{edit.path, edit.records}});
}

TEST(EventEdits, DraggingPastAnotherArrivalReordersAndDrops) {
    const Studied before(kTwoEvents);
    const EventEdit edit = EventEdits(before.scenario).move({0, 0}, std::nullopt, fromMillis(8300));
    EXPECT_EQ(edit.place.index, 1);
    const Studied after = applied(before, edit);
    EXPECT_EQ(after.journal.raw(2).text, R"({"label":"A","t":1,"at":8.3,"key":"x","value":3})");
    EXPECT_EQ(after.counts().of(Fate::Dropped), 1);
}

TEST(EventEdits, ANewEventTakesAfterItsModel) {
    const Studied before(kTwoEvents);
    const EventEdit edit = EventEdits(before.scenario).add(RecordPlace{0, 0}, fromMillis(3000), fromMillis(4000));
    EXPECT_EQ(applied(before, edit).journal.raw(2).text, R"({"label":"B","t":3,"at":4,"key":"x","value":3})");
}

TEST(EventEdits, TheLastEventCanGoAndAFirstCanCome) {
    const Studied two(kTwoEvents);
    const Studied one = applied(two, EventEdits(two.scenario).remove({0, 0}));
    const Studied none = applied(one, EventEdits(one.scenario).remove({0, 0}));
    EXPECT_EQ(none.counts().records, 0);
    EXPECT_EQ(applied(none, EventEdits(none.scenario).add({}, fromMillis(0), fromMillis(0))).counts().fired, 1);
}

TEST(EventEdits, TakeExactTimesAndRefuseOtherText) {
    const Studied before(kTwoEvents);
    const EventEdits edits(before.scenario);
    for (const char* text : {"8.125", "8.125s", "1970-01-01T00:00:08.125Z"})
        EXPECT_EQ(applied(before, edits.setTime({0, 0}, "at", text).value()).journal.event(2).arrival,
                  fromMillis(8125));
    EXPECT_EQ(edits.setTime({0, 0}, "t", "soon").error().message,
              R"("soon" is no time for the field t: write it like 1)");
}

TEST(EventEdits, TypedTextStaysText) {
    const Studied before(kTwoEvents);
    for (const std::string text : {"007", "1e3", R"(a"},{"b)", "12.5"}) {
        const Studied after = applied(before, EventEdits(before.scenario).set({0, 1}, "key", text));
        EXPECT_THAT(
            EventEdits(after.scenario).fields({0, 1}),
            ElementsAre(Pair("label", "C"), Pair("t", "7"), Pair("at", "8"), Pair("key", text), Pair("value", "4")));
    }
}

TEST(EventEdits, TimesReadBackExactlyInEveryUnit) {
    const Timestamp time = fromMillis(1'767'268'800'123);
    for (const char* unit : {"s", "ms", "us", "ns", ""}) {
        const Studied before(kTwoEvents, {{"inputs[0].time_unit", unit}});
        const Studied after = applied(before, EventEdits(before.scenario).move({0, 0}, time, plus(time, kMillisecond)));
        EXPECT_EQ(after.journal.event(2).time, time) << unit;
        EXPECT_EQ(after.journal.event(2).arrival, plus(time, kMillisecond)) << unit;
    }
}

TEST(EventEdits, NeedInlineRecordsWithArrivals) {
    EXPECT_TRUE(hasEditableEvents(scenarioOf(kTwoEvents)));
    EXPECT_FALSE(hasEditableEvents(scenarioOf(kTwoEvents, {{"inputs[0].arrival_field", ""}})));
    EXPECT_FALSE(hasEditableEvents(scenarioOf(kStragglers)));
}

} // namespace
} // namespace tidemark
