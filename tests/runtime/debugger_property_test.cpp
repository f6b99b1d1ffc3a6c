#include "analysis/advice.h"
#include "analysis/comparison.h"
#include "analysis/doctor/doctor.h"
#include "analysis/keep_with.h"
#include "analysis/true_results.h"
#include "history/result_set.h"
#include "model/time_text.h"
#include "runtime/extract/extract.h"
#include "runtime/studied.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using WindowAndEngine = std::pair<std::string, std::string>;

class DebuggerProperty : public testing::TestWithParam<WindowAndEngine> {
protected:
    template <typename Check>
    void forSeeds(unsigned count, Check check) {
        for (unsigned seed = 1; seed <= count && !HasFailure(); ++seed) {
            Studied studied = randomlyStudied(seed, GetParam().first, GetParam().second);
            SCOPED_TRACE(studied.json.dump());
            check(studied);
        }
    }
};

Counts countsUnder(const Studied& studied, Duration outOfOrderness, Duration lateness) {
    Scenario scenario = studied.scenario;
    scenario.policy.watermark.maxOutOfOrderness = outOfOrderness;
    scenario.policy.allowedLateness = lateness;
    Run run(scenario, studied.journal);
    run.advance(studied.journal);
    return run.engine().counts();
}

TEST_P(DebuggerProperty, KeepWithKeepsTheEventAndAMillisecondLessDoesNot) {
    int checked = 0;
    forSeeds(12, [&](Studied& studied) {
        const RunCopy run = studied.copy();
        run.forEach(run.log.lostEvents(), [&](Seq seq) {
            const KeepWith keep = seq % 3 == 0 ? keepWith(run, seq).value() : KeepWith();
            const auto isLostWith = [&](const Edits& edits) {
                return isLost(studied.edited(edits).run.log().fate(seq));
            };
            for (const Fix& fix : keep.fixes()) {
                const std::string& path = fix.edits.front().first;
                const Duration least =
                    (path == "allowed_lateness" ? keep.allowedLateness : keep.maxOutOfOrderness).value();
                EXPECT_FALSE(isLostWith(fix.edits)) << seq << fix.label;
                EXPECT_FALSE(isLostWith({{path, formatDuration(least)}})) << seq << fix.label;
                EXPECT_TRUE(isLostWith({{path, formatDuration(least - kMillisecond)}})) << seq << fix.label;
                ++checked;
            }
        });
    });
    EXPECT_GT(checked,
              traitsOf(randomlyStudied(1, "tumbling", GetParam().second).scenario.policy.engine.type).hasTriggers ? 30
                                                                                                                  : 10);
}

TEST_P(DebuggerProperty, AdviceCountsAsPlainRunsDoAndIsTheLeastThatMeetsTheGoal) {
    forSeeds(12, [](Studied& given) {
        const Advice advice = advise(given.copy(), {0.02, 0.05}).value();
        Studied studied = given.edited(advice.remedy.withoutWaits.edits);
        for (const auto* curve : {&advice.slackCurve, &advice.splitCurve}) {
            for (const PolicyTrial& trial : *curve)
                EXPECT_EQ(trial.counts, countsUnder(studied, trial.outOfOrderness, trial.lateness));
        }
        const PolicyTrial best = advice.recommended.value();
        const bool hasLateness = traitsOf(best.engine).hasTriggers;
        const Duration less = best.slack() - kMillisecond;
        const std::int64_t allowed = best.events() / 50;
        EXPECT_LE(best.counts.lost(), allowed);
        EXPECT_LE(best.revisedShare(), 0.05);
        EXPECT_TRUE(
            best.slack() == kZeroDuration ||
            countsUnder(studied, hasLateness ? kZeroDuration : less, hasLateness ? less : kZeroDuration).lost() >
                allowed);
        EXPECT_TRUE(!hasLateness || best.outOfOrderness == kZeroDuration ||
                    tryPolicy(studied.copy(), best.outOfOrderness - kMillisecond, best.lateness + kMillisecond)
                            ->revisedShare() > 0.05);
    });
}

TEST_P(DebuggerProperty, RewindingEqualsARunStoppedThere) {
    forSeeds(12, [](const Studied& whole) {
        // A small cap on history puts checkpoints close together.
        Studied studied = whole.edited({{"limits.max_history", "160"}});
        for (const Seq seq : {149, 3, 77, 76, 80, 20, 121}) {
            Replay stopped(studied.scenario, studied.journal);
            DecisionLog log(1, 0);
            stopped.advance(studied.journal, studied.journal.after(seq), log);
            const RunView rewound(studied.journal, studied.run, studied.journal.after(seq));
            ASSERT_EQ(rewound.engine.counts(), stopped.engine().counts()) << seq;
            EXPECT_EQ(rewound.engine.watermark(), stopped.engine().watermark());
            for (FiringId id = 0; id < rewound.firingEnd(); ++id)
                EXPECT_EQ(rewound.log().firings()[id], log.firings()[id]);
            for (const WindowId id : stopped.engine().windows().inOrder())
                EXPECT_EQ(rewound.engine.peek(id), stopped.engine().peek(id));
        }
    });
}

TEST_P(DebuggerProperty, TrueResultsAreThoseOfARunThatDropsNothing) {
    forSeeds(12, [](const Studied& given) {
        Studied studied = given.edited({{"on_end", "flush"}});
        const TrueResults truth = TrueResults::of(studied.copy()).value();
        Studied patient = studied.edited({{"watermark.max_out_of_orderness", "1d"}});
        const DecisionLog& log = patient.run.log();
        const ResultSet results(log, log.firings().endIndex());
        // A window that opens again after a restart overwrites what it had reported.
        const bool mayReopen = !studied.scenario.policy.engine.restarts.empty();
        std::size_t matched = 0;
        for (const WindowResult& window : results.all()) {
            const FiringId id = window.last;
            if (const TrueResult* result = truth.find(log.firings()[id].key, log.firings()[id].window)) {
                EXPECT_EQ(result->truth->values, log.result(id).values);
                EXPECT_TRUE(mayReopen ||
                            (result->emitted ? result->emitted->count : 0) + result->lost == result->truth->count);
                ++matched;
            }
        }
        EXPECT_EQ(matched, truth.windows().size());
        if (studied.scenario.policy.window.isAligned() && !mayReopen) {
            EXPECT_EQ(compareRuns(studied.copy(), patient.copy())->results.size(), matched);
        }
    });
}

TEST_P(DebuggerProperty, AnExtractIsSmallAndLosesTheSameEvent) {
    forSeeds(12, [](Studied& studied) {
        const RunCopy run = studied.copy();
        run.forEach(run.log.lostEvents(), [&](Seq seq) {
            const Expected<Json> extract = seq % 4 == 0 ? extractScenario(run, studied.json, EventRef{seq}) : Json();
            ASSERT_TRUE(extract) << seq << extract.error().message;
            if (extract->is_null())
                return;
            Studied small(extract->dump());
            EXPECT_LT(small.journal.lastSeq(), 100);
            EXPECT_THAT(printRun(small.scenario, small.journal),
                        testing::HasSubstr(fmt::format(R"("time":{},)", formatMillis(run.journal.event(seq).time))));
        });
        const Timestamp start = run.journal.event(60).arrival;
        EXPECT_TRUE(extractScenario(run, studied.json, TimeSpan{start - 2 * kSecond, start + kSecond}));
    });
}

TEST_P(DebuggerProperty, EveryFixDoesWhatItsEffectSays) {
    forSeeds(6, [](Studied& studied) {
        const std::vector<Finding> findings = diagnose(studied.copy()).value().findings;
        for (const Finding& finding : findings) {
            if (!finding.fix)
                continue;
            Studied fixed = studied.edited(finding.fix->edits);
            EXPECT_EQ(std::pair(finding.effect->before, finding.effect->after),
                      std::pair(studied.counts(), fixed.counts()))
                << finding.code;
            const std::vector<Finding> left = diagnose(fixed.copy()).value().findings;
            for (const Finding& other : left)
                EXPECT_FALSE(other.code == finding.code && other.subject == finding.subject) << finding.code;
        }
    });
}

std::vector<WindowAndEngine> windowsAndEngines() {
    std::vector<WindowAndEngine> cases;
    for (const EngineTraits& engine : allEngines()) {
        for (const std::string window : {"tumbling", "sliding", "session", "cumulating"}) {
            if (window != "cumulating" || engine.hasCumulatingWindows)
                cases.emplace_back(window, engine.name);
        }
    }
    return cases;
}

INSTANTIATE_TEST_SUITE_P(Random, DebuggerProperty, testing::ValuesIn(windowsAndEngines()));

} // namespace
} // namespace tidemark
