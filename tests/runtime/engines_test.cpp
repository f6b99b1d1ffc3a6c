#include "analysis/advice.h"
#include "analysis/doctor/doctor.h"
#include "analysis/keep_with.h"
#include "runtime/studied.h"
#include "view/picture.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Edits kStreams{{"engine.type", "kafka-streams"}, {"inputs[0].partition_field", "p"}};

Edits operator+(Edits edits, const Edits& more) {
    edits.insert(edits.end(), more.begin(), more.end());
    return edits;
}

std::vector<Fate> fatesOf(const Studied& studied) {
    std::vector<Fate> fates;
    for (Seq seq = 1; seq <= studied.journal.lastSeq(); ++seq)
        fates.push_back(studied.run.log().fate(seq));
    return fates;
}

/// The instant of each firing, in seconds.
std::vector<double> firingTimes(const Studied& studied) {
    std::vector<double> times;
    for (FiringId id = 0; id < studied.counts().fired; ++id)
        times.push_back(toSeconds(studied.run.log().firings()[id].at.time_since_epoch()));
    return times;
}

TEST(Spark, RefusesByTheWatermarkOfTheBatchBefore) {
    // The batch at 8 s sees the time 7, the one at 9 s emits [0, 5), and the one at 10 s is the first to refuse.
    Studied studied =
        studiedRecords({{1, 1}, {7.5, 7}, {8.5, 2}, {9.5, 3}}, {{"engine.type", "spark"}, {"on_end", "hold"}});
    EXPECT_THAT(fatesOf(studied), ElementsAre(Fate::OnTime, Fate::OnTime, Fate::OnTime, Fate::Dropped));
    EXPECT_THAT(firingTimes(studied), ElementsAre(9));
    EXPECT_EQ(studied.run.log().firings()[0].count, 2);
    const std::string text = explainEvent(studied.view(), 4).text;
    EXPECT_THAT(text,
                HasSubstr("closed at 00:00:09.000, when a batch ran with the watermark 00:00:07.000, since event #2"));
    EXPECT_THAT(text, HasSubstr("It is in the batch at 00:00:10.000"));
    EXPECT_FALSE(keepWith(studied.copy(), 4)->allowedLateness);
    EXPECT_EQ(keepWith(studied.copy(), 4)->maxOutOfOrderness, 2001 * kMillisecond);
}

TEST(Spark, ShowsTheBatchesThatRunAfterTheLastRecord) {
    Studied studied = studiedRecords({{1, 1}, {7.5, 7}}, {{"engine.type", "spark"}, {"on_end", "hold"}});
    const Picture picture = drawPicture(studied.view(), {});
    EXPECT_EQ(picture.position.clock, atSecond(9));
    EXPECT_EQ(picture.counts.fired, 1);
    EXPECT_EQ(picture.timeline.watermark.front().when.clock, atSecond(3));
    EXPECT_EQ(picture.timeline.watermark.back().value, atSecond(7));
}

TEST(Spark, NamesTheBatchThatWillFireAWindow) {
    Studied studied = studiedRecords({{1, 1}, {7.5, 7}, {20, 20}}, {{"engine.type", "spark"}});
    EXPECT_THAT(explainWatermark({studied.journal, studied.run, studied.journal.after(2)}).text,
                HasSubstr("The batch at 00:00:09.000 will have it"));
}

TEST(Spark, RunsOnlyAFilterOnTimeAfterTheWatermark) {
    const std::vector<Spelt> records{{1, 1}, {2, 900, "a", 0, 7}, {5, 4}};
    EXPECT_EQ(studiedRecords(records, {{"engine.type", "spark"}, {"filter", "v < 5"}}).counts().lost(), 0);
    EXPECT_EQ(studiedRecords(records, {{"engine.type", "spark"}, {"filter", "ts < 500"}}).counts().lost(), 1);
}

TEST(Spark, TakesNoTimeOverASilence) {
    EXPECT_THAT(
        firingTimes(studiedRecords({{1, 1}, {2, 6}, {1e9, 1e9}},
                                   {{"engine.type", "spark"}, {"engine.batch_interval", "1us"}, {"on_end", "hold"}})),
        ElementsAre(2.000002, 1e9 + 0.000002));
}

TEST(KafkaStreams, BlamesTheOtherKeyOfTheSameTask) {
    Studied studied = studiedRecords({{1, 1, "a", 0}, {2, 2, "c", 1}, {3, 9, "b", 0}, {4, 3, "c", 1}, {5, 4, "a", 0}},
                                     kStreams + Edits{{"watermark.max_out_of_orderness", "1s"}});
    EXPECT_EQ(studied.counts().lost(), 1);
    EXPECT_THAT(explainEvent(studied.view(), 5).text,
                HasSubstr(R"(event #3, of the other key b, moved the stream time of task "in/0" to 00:00:09.000)"));
    // The timeline draws the watermark that judged the selected event.
    for (const auto& [seq, task, watermark] : {std::tuple(5, "in/0", 8.0), {4, "in/1", 1.0}}) {
        const Timeline timeline =
            drawPicture({studied.journal, studied.run, studied.journal.after(seq)}, {.selection = EventRef{seq}})
                .timeline;
        EXPECT_EQ(timeline.taskName, task);
        EXPECT_EQ(timeline.selectedEventWatermark, atSecond(watermark));
        EXPECT_THAT(timeline.watermark, testing::Contains(testing::Field(&WatermarkPoint::value, atSecond(watermark))));
    }
}

TEST(KafkaStreams, DropsANullKeyForThatReason) {
    Studied studied = studiedRecords({{1, 99, nullptr}, {2, 2}}, kStreams);
    EXPECT_THAT(fatesOf(studied), ElementsAre(Fate::Dropped, Fate::OnTime));
    EXPECT_THAT(explainEvent(studied.view(), 1).text, HasSubstr("Its key is null"));
    EXPECT_FALSE(keepWith(studied.copy(), 1));
    EXPECT_FALSE(diagnose(studied.copy())->findings.front().fix);
    EXPECT_THAT(advise(studied.copy(), {0})->verdict, HasSubstr("no waiting keeps the 1 whose key is null"));
}

TEST(KafkaStreams, WarnsOfAKeyInTwoPartitions) {
    const Studied studied = studiedRecords({{1, 9, "a", 0}, {2, 1, "a", 1}}, kStreams);
    EXPECT_EQ(studied.counts().lost(), 1);
    EXPECT_THAT(studied.run.engine().warnings(studied.journal.names()), ElementsAre(HasSubstr("engine.repartition")));
}

TEST(KafkaStreams, ForgetsItsStreamTimeAtARestart) {
    Studied studied = studiedRecords({{1, 1}, {2, 90}, {3, 2}, {5, 3}, {6, 8}, {7, 4}},
                                     kStreams + Edits{{"engine.restarts", "1970-01-01T00:00:04Z"}});
    EXPECT_THAT(fatesOf(studied),
                ElementsAre(Fate::OnTime, Fate::OnTime, Fate::Dropped, Fate::OnTime, Fate::OnTime, Fate::Dropped));
    EXPECT_THAT(explainEvent(studied.view(), 3).text, HasSubstr("event #2 moved"));
    EXPECT_THAT(explainEvent(studied.view(), 6).text, HasSubstr("event #5 moved"));
}

TEST(Flink, NeverFiresACountingWindowThatIsNotFull) {
    const Counts counts = studiedRecords({{1, 1}, {2, 2}, {3, 3}},
                                         {{"engine.type", "flink"}, {"window.type", "counting"}, {"window.count", "2"}})
                              .counts();
    EXPECT_EQ(counts.fired, 1);
    EXPECT_EQ(counts.openWindows, 1);
}

TEST(Flink, DropsALateEventBetweenHops) {
    const Edits hops{{"window.type", "sliding"}, {"window.slide", "10s"}};
    const std::vector<Spelt> records{{1, 8}, {2, 7}, {3, 8}};
    EXPECT_THAT(fatesOf(studiedRecords(records, hops)), testing::Each(Fate::Unassigned));
    Studied studied = studiedRecords(records, hops + Edits{{"engine.type", "flink"}});
    EXPECT_THAT(fatesOf(studied), ElementsAre(Fate::Unassigned, Fate::Dropped, Fate::Unassigned));
    EXPECT_THAT(explainEvent(studied.view(), 2).text, HasSubstr("Flink counts such an event as late data"));
}

TEST(Flink, NoticesIdlenessAfterEachEventIfThereAreNoTicks) {
    // The silence of partition 1 starts with the record at 2 s, and has lasted more than 3 s by the one at 6 s.
    const Studied studied =
        studiedRecords({{1, 1, "a", 1}, {2, 6}, {5, 7}, {6, 8}}, {{"engine.type", "flink"},
                                                                  {"inputs[0].partition_field", "p"},
                                                                  {"watermark.interval", "0s"},
                                                                  {"watermark.idle_timeout", "3s"},
                                                                  {"on_end", "hold"}});
    EXPECT_THAT(firingTimes(studied), ElementsAre(6));
}

TEST(Engines, KeepAndNameTheSettingsThatTheyLack) {
    const auto parsed = parseScenario(jsonOf(kStragglers, {{"engine.type", "spark"}}), {});
    EXPECT_EQ(parsed->scenario.policy.allowedLateness, kZeroDuration);
    ASSERT_EQ(parsed->warnings.size(), 1U);
    EXPECT_EQ(describe(parsed->warnings.front()), "allowed_lateness: has no effect, since Spark has no such setting");
}

TEST(Engines, RefuseTheWindowsThatTheyLack) {
    const std::vector<std::pair<Edits, std::string>> cases{
        {{{"engine.type", "spark"}, {"window.type", "global"}}, "window.type: Spark has no global windows"},
        {{{"engine.type", "flink"}, {"window.type", "cumulating"}, {"window.step", "1s"}},
         "Flink has no cumulating windows"},
        {{{"engine.type", "flink-sql"}, {"window.type", "sliding"}, {"window.slide", "2s"}},
         "window.slide: must divide the size"},
        {{{"engine.type", "kafka-streams"}, {"window.type", "sliding"}, {"window.slide", "6s"}},
         "must not exceed the size"},
        {{{"engine.type", "spark"}, {"engine.output_mode", "update"}, {"window.type", "session"}, {"window.gap", "1s"}},
         "engine.output_mode: must be append"},
        {{{"window.type", "cumulating"}, {"window.step", "2s"}}, "window.step: must divide the size of 5s"}};
    for (const auto& [edits, message] : cases)
        EXPECT_THAT(describe(parseScenario(jsonOf(kStragglers, edits), {}).error().front()), HasSubstr(message));
}

TEST(Engines, EachGetsAFixThatItHasForAWrongClock) {
    std::vector<Spelt> records;
    for (int second = 1; second <= 60; ++second)
        records.push_back({second + 0.0, second + (second == 11 || second == 14 ? 600.0 : 0),
                           second == 11 || second == 14 ? "odd" : "a"});
    for (const EngineTraits& engine : allEngines()) {
        Studied studied = studiedRecords(records, {{"engine.type", std::string(engine.name)}});
        ASSERT_GT(studied.counts().lost(), 30) << engine.name;
        const std::vector<Finding> findings = diagnose(studied.copy()).value().findings;
        ASSERT_EQ(findings.front().code, "future_timestamp") << engine.name;
        const Studied mended = studied.edited(findings.front().fix.value().edits);
        EXPECT_EQ(mended.counts().lost(), 0) << engine.name;
        for (const Finding& finding : findings)
            EXPECT_THAT(parseScenario(jsonOf(studied.json.dump(), finding.fix.value_or(Fix()).edits), {})->warnings,
                        testing::IsEmpty());
    }
}

} // namespace
} // namespace tidemark
