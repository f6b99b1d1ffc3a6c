#include "analysis/advice.h"
#include "analysis/cost.h"
#include "analysis/ticket.h"
#include "runtime/studied.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

/// An event a second for five minutes, in turn from each partition. `change` may alter each.
Studied steadyStream(int partitions, Edits edits, const std::function<void(int, Spelt&)>& change = {}) {
    std::vector<Spelt> records;
    for (int second = 0; second < 300; ++second) {
        Spelt& record = records.emplace_back(Spelt{second + 0.1, 1.0 * second, "a", second % partitions});
        if (change)
            change(second, record);
    }
    edits.insert(edits.begin(), {{"engine.type", "flink"}, {"inputs[0].partition_field", "p"}, {"window.size", "10s"}});
    return studiedRecords(records, edits);
}

void delayEveryFiftieth(int second, Spelt& record) {
    record.time -= second % 50 == 49 ? 32 : 0;
}

Diagnosis diagnosisOf(Studied& studied) {
    return diagnose(studied.copy()).value();
}

TEST(Remedy, EndsASilenceAndKeepsTheStragglersThatThisUncovers) {
    Studied studied = steadyStream(3, {{"engine.parallelism", "4"}}, delayEveryFiftieth);
    const Diagnosis diagnosis = diagnosisOf(studied);
    ASSERT_EQ(diagnosis.findings.size(), 1);
    EXPECT_EQ(diagnosis.findings[0].code, "empty_subtask");
    EXPECT_THAT(diagnosis.findings[0].text, HasSubstr("3 partitions for 4 subtasks. Subtask 3 has none"));
    EXPECT_THAT(diagnosis.remedy.fix.edits,
                ElementsAre(Pair("engine.parallelism", "3"), Pair("allowed_lateness", "30s")));
    EXPECT_EQ(diagnosis.findings[0].fix, diagnosis.remedy.fix);
    EXPECT_EQ(costOf(studied.copy(), diagnosis)->heldBack, 300);
}

TEST(Remedy, DoesNotBlameTheIdleTimeoutThatAJobNeeds) {
    Studied studied = steadyStream(2, {{"inputs[0].partitions", "0,1,2"}}, delayEveryFiftieth);
    EXPECT_THAT(diagnosisOf(studied).remedy.fix.edits,
                ElementsAre(Pair("watermark.idle_timeout", "30s"), Pair("allowed_lateness", "30s")));
    Studied timed = studied.edited({{"watermark.idle_timeout", "30s"}});
    const Diagnosis diagnosis = diagnosisOf(timed);
    EXPECT_EQ(diagnosis.findings.at(0).code, "dropped_events");
    EXPECT_THAT(diagnosis.remedy.fix.edits, ElementsAre(Pair("allowed_lateness", "30s")));
}

TEST(Remedy, ComparesAWrongClockWithTheArrival) {
    for (const char* engine : {"flink", "flink-sql", "spark", "kafka-streams"}) {
        Studied studied = steadyStream(1, {{"engine.type", engine}}, [](int second, Spelt& record) {
            record.key = second % 6 == 3 ? "fast" : "sound";
            record.time += second % 6 == 3 ? 600 : 0;
        });
        const Remedy remedy = diagnosisOf(studied).remedy;
        EXPECT_THAT(remedy.fix.edits, Contains(Pair("filter", "$delay >= -1"))) << engine;
        EXPECT_EQ(remedy.effect.after.of(Fate::Filtered), 50) << engine;
        EXPECT_EQ(remedy.effect.after.lost(), 0) << engine;
    }
}

TEST(Remedy, WaitsForAClockThatIsOnlyALittleAheadAndFiltersNothing) {
    Studied studied(R"({"inputs": [{"type": "generator", "count": 3000, "rate": 20, "keys": 6, "delay": "1s",
        "clock_skew": "8s"}], "time": "event", "group_by": ["key"], "window": {"size": "5s"},
        "engine": {"type": "flink-sql"}})");
    const Remedy remedy = diagnosisOf(studied).remedy;
    EXPECT_THAT(remedy.fix.edits, ElementsAre(Pair("watermark.max_out_of_orderness", testing::_)));
    EXPECT_EQ(remedy.effect.after.lost(), 0);
    EXPECT_THAT(remedy.left, IsEmpty());
}

TEST(Remedy, IsTheSameInTheFindingsInTuneAndInTheReport) {
    Studied studied = steadyStream(1, {{"engine.type", "spark"}}, delayEveryFiftieth);
    const Diagnosis diagnosis = diagnosisOf(studied);
    EXPECT_THAT(diagnosis.remedy.fix.edits, ElementsAre(Pair("watermark.max_out_of_orderness", "30s")));
    EXPECT_EQ(diagnosis.findings.at(0).fix, diagnosis.remedy.fix);
    EXPECT_EQ(fixFor(advise(studied.copy(), {})->suggested.value()).edits, diagnosis.remedy.fix.edits);
    const std::vector<Fact> summary = writeTicket(studied.copy(), nullptr)->summary;
    ASSERT_EQ(summary.size(), 5);
    EXPECT_EQ(summary[0], (Fact{"Cause", "6 of 300 events were dropped."}));
    EXPECT_EQ(summary[1],
              (Fact{"Cost", "6 events are lost, so 6 windows are wrong. The results of sum(v) lack 6 in all."}));
    EXPECT_EQ(summary[2], (Fact{"Fix", "Set watermark delay to 30s."}));
}

TEST(Remedy, HasNoChangeThatIsNotNeededAndDoesWhatItSays) {
    int mended = 0;
    for (unsigned seed = 1; seed <= 30; ++seed) {
        Studied studied = randomlyStudied(seed, seed % 2 == 0 ? "tumbling" : "session", allEngines()[seed % 5].name);
        const Remedy remedy = diagnosisOf(studied).remedy;
        Studied fixed = studied.edited(remedy.fix.edits);
        ASSERT_EQ(remedy.effect.after, fixed.counts()) << seed;
        const std::size_t left = diagnosisOf(fixed).findings.size();
        mended += left == 0 && !remedy.fix.edits.empty() ? 1 : 0;
        for (const auto& edit : remedy.fix.edits) {
            Edits others = remedy.fix.edits;
            std::erase(others, edit);
            Studied lesser = studied.edited(others);
            EXPECT_TRUE(lesser.counts().lost() > fixed.counts().lost() || diagnosisOf(lesser).findings.size() > left)
                << seed << edit.first;
        }
    }
    EXPECT_GE(mended, 20);
}

TEST(Findings, OneThatLosesEventsComesBeforeAHarmlessOne) {
    Studied studied = steadyStream(2, {}, [](int second, Spelt& record) {
        record.time += second == 100 ? 40 : second % 50 == 49 ? -32 : 0;
    });
    const std::vector<Finding> findings = diagnosisOf(studied).findings;
    ASSERT_EQ(findings.size(), 2);
    EXPECT_EQ(findings[0].code, "dropped_events");
    EXPECT_EQ(findings[1].code, "future_timestamp");
}

TEST(Findings, AStallNamesTheEventThatWouldEndIt) {
    Studied studied =
        studiedRecords({{1, 1}, {2, 2}}, {{"engine.type", "flink-sql"}, {"watermark.max_out_of_orderness", "2s"}});
    const Finding finding = diagnosisOf(studied).findings.at(0);
    EXPECT_THAT(finding.text, HasSubstr("An event dated 00:00:06.999 or later would release it"));
    EXPECT_THAT(finding.advice, HasSubstr("heartbeat"));
    EXPECT_EQ(studiedRecords({{1, 1}, {2, 2}, {3, 6.999}},
                             {{"engine.type", "flink-sql"}, {"watermark.max_out_of_orderness", "2s"}})
                  .counts()
                  .fired,
              1);

    Studied spark = studied.edited({{"engine.type", "spark"}});
    EXPECT_THAT(diagnosisOf(spark).remedy.fix.edits, ElementsAre(Pair("engine.output_mode", "update")));
}

TEST(Findings, AWaitIsSlowOnlyIfAFarShorterOneLosesNoMore) {
    Studied studied = steadyStream(1, {{"watermark.max_out_of_orderness", "2m"}}, delayEveryFiftieth);
    EXPECT_THAT(diagnosisOf(studied).findings, IsEmpty());
    Studied slow = studied.edited({{"watermark.max_out_of_orderness", "1h"}});
    const Diagnosis diagnosis = diagnosisOf(slow);
    EXPECT_EQ(diagnosis.findings.at(0).code, "slow_results");
    EXPECT_THAT(diagnosis.remedy.fix.edits, ElementsAre(Pair("watermark.max_out_of_orderness", "45s")));
}

TEST(Subtasks, ExplanationsNameTheSubtaskAndItsPartition) {
    Studied studied =
        studiedRecords({{1, 1, "a", 0}, {2, 2, "a", 3}, {9, 9, "a", 0}},
                       {{"engine.type", "flink"}, {"inputs[0].partition_field", "p"}, {"engine.parallelism", "2"}});
    EXPECT_THAT(explainWatermark(studied.view()).text, HasSubstr(R"(Partition "in/3" of subtask 1 holds it back)"));
    Studied wider = studied.edited({{"engine.parallelism", "4"}});
    EXPECT_THAT(explainWatermark(wider.view()).text, HasSubstr("Subtask 1 and 1 more have none"));
}

TEST(OnEnd, FlushCountsJustTheResultsThatWaitingWouldNotGive) {
    for (unsigned seed = 1; seed <= 60; ++seed) {
        const Studied studied =
            randomlyStudied(seed, seed % 2 == 0 ? "tumbling" : "session", allEngines()[seed % 5].name)
                .edited({{"trigger.delay", ""}, {"time", seed % 7 == 0 ? "processing" : "event"}});
        const Counts flushed = studied.edited({{"on_end", "flush"}}).counts();
        const Counts waited = studied.edited({{"on_end", "wait"}}).counts();
        EXPECT_EQ(flushed.fired - flushed.firedAtEnd, waited.fired) << seed;
        EXPECT_EQ(waited.firedAtEnd, 0);
    }
}

} // namespace
} // namespace tidemark
