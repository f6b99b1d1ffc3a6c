#include "audit/engines.h"
#include "model/time_text.h"
#include "runtime/audited.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

/// What a job with these edits writes, under names of its own.
JobOutput outputOfJob(const Studied& model, const Edits& edits, Duration shift = {}) {
    const RunCopy job = model.edited(edits).copy();
    std::string text = "who;w_start;revenue;EXPR$3\n";
    for (FiringId id = 0; id < job.counts.fired; ++id) {
        const FiringFacts& firing = job.log.firings()[id];
        text += fmt::format("{};{};{:.2f};{}\n", job.journal.names().keyLabel(firing.key),
                            formatIso(firing.window.start + shift), job.log.value(id, 0).number(), firing.count);
    }
    return outputOf(text);
}

TEST(Audit, FindsWhatReproducesAJob) {
    Studied model(kStragglers, {{"allowed_lateness", "0s"}});
    for (const Edits& edits : std::vector<Edits>{
             {{"watermark.max_out_of_orderness", "4s"}},
             {{"window.offset", "2s"}, {"watermark.max_out_of_orderness", "3s"}},
             {{"engine.type", "spark"}, {"engine.batch_interval", "2s"}},
             {{"engine.type", "kafka-streams"}, {"window.size", "10s"}, {"watermark.max_out_of_orderness", "0s"}}}) {
        const JobOutput output = outputOfJob(model, edits);
        const ColumnMapping given{{"sum(value)", "revenue"}};
        const Audit found = audit(model.copy(), output, given, always).value();
        EXPECT_FALSE(found.agreement.isWhole());
        ASSERT_FALSE(found.hypotheses.empty()) << edits.front().first;
        const Audit again =
            audit(model.edited(found.hypotheses.front().fix.edits).copy(), output, given, always).value();
        EXPECT_TRUE(again.agreement.isWhole()) << edits.front().first << ": " << found.hypotheses.front().describe();
        EXPECT_THAT(again.mapping,
                    testing::IsSupersetOf({Pair("key", "who"), Pair("start", "w_start"), Pair("count", "EXPR$3")}));
    }
}

TEST(Audit, GivesTheRangeThatFitsAndTheEventsThatDiffer) {
    // The third event needs 2.001 s, and the fifth 4.001 s.
    Studied model = studiedRecords({{1, 1}, {7, 7}, {8, 2}, {9, 9}, {10, 3}});
    const JobOutput output = outputOf("[a@0/5000]\t1\n[a@0/5000]\t2\n[b@0/5000]\t1\n[b@0/5000]\tnull\n");
    const Audit found = audit(model.copy(), output, {{"count", "$value"}}, always).value();
    ASSERT_EQ(found.mismatches.size(), 1U);
    EXPECT_THAT(found.mismatches.front().events, ElementsAre(3));
    EXPECT_EQ(found.agreement.of, 1);
    EXPECT_EQ(found.hypotheses.front().range->least, 2001 * kMillisecond);
    EXPECT_EQ(found.hypotheses.front().range->most, 4 * kSecond);
}

TEST(Audit, AWatermarkThatStandsStillExplainsNoLostWindow) {
    Studied model(R"({"inputs": [{"type": "inline", "time_field": "ts", "time_unit": "s",
        "records": [{"ts": 1}, {"ts": 6}, {"ts": 11}, {"ts": 16}]}], "time": "event", "window": {"size": "5s"}})");
    const JobOutput output = outputOf("start,count\n0,1\n10,1\n15,1\n");
    EXPECT_THAT(audit(model.copy(), output, {}, always).value().verdict, HasSubstr("not a proof"));
}

TEST(Audit, TheLateResultsTellLatenessFromWaiting) {
    Studied model(kStragglers, {{"allowed_lateness", "0s"}});
    const Edits job{{"watermark.max_out_of_orderness", "1s"}, {"allowed_lateness", "5s"}};
    const JobOutput output = outputOfJob(model, job);
    const Hypothesis first = audit(model.copy(), output, {}, always).value().hypotheses.at(0);
    EXPECT_THAT(first.describe(), HasSubstr("late results"));
    EXPECT_EQ(model.edited(first.fix.edits).copy().counts.fired, model.edited(job).copy().counts.fired);
}

TEST(Audit, AnotherStreamMatchesNothing) {
    Studied model(kStragglers);
    const JobOutput output = outputOfJob(model, {{"inputs[0].seed", "8"}});
    const Audit found = audit(model.copy(), output, {{"sum(value)", "revenue"}}, always).value();
    EXPECT_THAT(found.hypotheses, IsEmpty());
    EXPECT_THAT(found.verdict, HasSubstr("another stream"));
}

TEST(Audit, NamesLocalTimeAndDuplicates) {
    Studied model(kStragglers);
    const JobOutput local = outputOfJob(model, {}, 2 * kHour);
    EXPECT_THAT(audit(model.copy(), local, {}, always)->verdict, HasSubstr("UTC+2"));
    const JobOutput patient = outputOfJob(model, {{"watermark.max_out_of_orderness", "4s"}}, 2 * kHour);
    EXPECT_TRUE(audit(model.copy(), patient, {}, always)->hypotheses.front().agreement.isWhole());
    Studied repeated = studiedRecords({{1, 1}, {1, 1}, {7, 7}});
    const JobOutput once = outputOf("k,start,count\na,0,1\na,5,1\n");
    EXPECT_THAT(audit(repeated.copy(), once, {}, always)->hypotheses.front().describe(),
                HasSubstr("repeat an earlier one"));
    const JobOutput thrice = outputOf("k,start,count\na,0,3\na,5,1\n");
    EXPECT_THAT(audit(repeated.copy(), thrice, {}, always)->verdict,
                HasSubstr("counted more events than the input has"));
}

TEST(Audit, ClaimsOnlyTheRangeThatItTried) {
    const Audited found(steadyStream(0, 30), "start,n\n" + steadyRows(0, 30));
    const Hypothesis& own = found.hypotheses.at(0);
    EXPECT_EQ(own.describe(), "The settings as they are. Any out-of-orderness from 0s to 10s fits as well");
    const Edits longest{{"watermark.max_out_of_orderness", formatDuration(own.range->most)}};
    EXPECT_TRUE(Audited(steadyStream(0, 30, longest), "start,n\n" + steadyRows(0, 30)).agreement.isWhole());
}

TEST(Audit, ProposesOnlyZonesThatExist) {
    Studied model(kStragglers);
    const auto verdictAt = [&](Duration shift) {
        const JobOutput output = outputOfJob(model, {}, shift);
        return audit(model.copy(), output, {}, always)->verdict;
    };
    EXPECT_THAT(verdictAt(345 * kMinute), HasSubstr("read as UTC+5:45."));
    EXPECT_THAT(verdictAt(-210 * kMinute), HasSubstr("read as UTC-3:30."));
    EXPECT_THAT(verdictAt(75 * kMinute), testing::Not(HasSubstr("UTC")));
    EXPECT_THAT(verdictAt(-13 * kHour), testing::Not(HasSubstr("UTC")));
}

TEST(Audit, AZoneDoesNotExcuseAWrongWindowOfASteadyStream) {
    const Audited found(steadyStream(100, 130), "start,n\n" + steadyRows(0, 4000) + "110,4\n");
    EXPECT_THAT(found.kinds(), ElementsAre(MismatchKind::Different));
}

TEST(Audit, KeepsToTheNamedEngineUnlessThatCannotFit) {
    const auto changesEngine = [](const Hypothesis& each) {
        return std::ranges::count(each.fix.edits, "engine.type", &Edits::value_type::first) > 0;
    };
    Studied model(kStragglers, {{"engine.type", "flink"}, {"allowed_lateness", "0s"}});
    const JobOutput patient = outputOfJob(model, {{"watermark.max_out_of_orderness", "12s"}});
    const Audit own = audit(model.copy(), patient, {}, always).value();
    EXPECT_TRUE(own.hypotheses.at(0).agreement.isWhole());
    EXPECT_TRUE(std::ranges::none_of(own.hypotheses, changesEngine));

    const JobOutput ofSpark = outputOfJob(model, {{"engine.type", "spark"}, {"engine.batch_interval", "2s"}});
    const Audit other = audit(model.copy(), ofSpark, {}, always).value();
    EXPECT_TRUE(changesEngine(other.hypotheses.at(0)));
    EXPECT_THAT(other.verdict, HasSubstr("Nothing that was tried under the rules of Flink fits."));
}

TEST(Audit, TriesProcessingTimeAndEventTime) {
    for (const auto& [ours, theirs] : {std::pair("event", "processing"), {"processing", "event"}}) {
        Studied model(kStragglers, {{"time", ours}});
        const JobOutput output = outputOfJob(model, {{"time", theirs}, {"window.align", "epoch"}});
        const Hypothesis first = audit(model.copy(), output, {}, always)->hypotheses.at(0);
        EXPECT_THAT(first.fix.edits, Contains(Pair("time", theirs)));
        EXPECT_TRUE(first.agreement.isWhole());
    }
}

TEST(Audit, MovesWindowsThatCountFromTheFirstEventToRoundTimes) {
    Studied model(kStragglers, {{"time", "processing"}});
    const JobOutput output = outputOfJob(model, {{"window.align", "epoch"}});
    EXPECT_THAT(audit(model.copy(), output, {}, always)->hypotheses.at(0).fix.edits,
                ElementsAre(Pair("window.align", "epoch")));
}

TEST(Audit, TriesParallelism) {
    const Edits stalled{{"engine.type", "flink"}, {"inputs[0].partition_field", "p"}, {"engine.parallelism", "4"}};
    const Audited found(steadyStream(0, 60, stalled), "start,n\n" + steadyRows(0, 55));
    EXPECT_THAT(found.kinds(), Contains(MismatchKind::Extra));
    EXPECT_THAT(found.hypotheses.at(0).fix.edits, ElementsAre(Pair("engine.parallelism", "1")));
    EXPECT_TRUE(found.hypotheses.at(0).agreement.isWhole());
}

TEST(Audit, FindsTheGapOfSessions) {
    const Edits sessions{{"window", R"({"type": "session", "gap": "2s"})"}};
    const Audited found(studiedRecords({{1, 1}, {2, 2}, {10, 10}}, sessions), "k,start,end,n\na,1,5,2\na,10,13,1\n");
    EXPECT_EQ(found.agreement.matched, 0);
    EXPECT_THAT(found.hypotheses.at(0).fix.edits, ElementsAre(Pair("window.gap", "3s")));
}

TEST(Engines, ListTheEventsOnWhichTheyDiffer) {
    // Key b is in another partition, whose stream time is its own.
    Studied model =
        studiedRecords({{1, 1, "a", 0}, {1, 1, "b", 1}, {7, 7, "a", 0}, {7.5, 2, "a", 0}, {7.6, 2, "b", 1}},
                       {{"inputs[0].partition_field", "p"}, {"allowed_lateness", "0s"}, {"trigger.count", "9"}});
    const EngineComparison comparison = compareEngines(model.copy(), always).value();
    ASSERT_EQ(comparison.events.size(), 1U);
    EXPECT_EQ(comparison.events.front().seq, 4);
    EXPECT_THAT(comparison.events.front().fates, ElementsAre(Fate::OnTime, Fate::OnTime, Fate::OnTime, Fate::Dropped));
    EXPECT_THAT(comparison.engines.back().dropsByTask, ElementsAre(Pair("in/0", 1)));
    EXPECT_THAT(comparison.engines.back().ignored, Contains("trigger.count"));
}

} // namespace
} // namespace tidemark
