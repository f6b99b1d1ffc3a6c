#include "history/job_log.h"
#include "history/job_rerun.h"
#include "history/outline_run.h"
#include "runtime/driven_session.h"
#include "runtime/studied.h"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

// A quick path must give exactly what the full replay gives.

namespace tidemark {
namespace {

/// Firings are numbered over all keys, so those of an outline have other numbers.
std::vector<std::pair<FiringFacts, std::vector<Cell>>> resultsOf(const Run& run, KeyId key) {
    std::vector<std::pair<FiringFacts, std::vector<Cell>>> results;
    for (const FiringId id : run.firingsOf(key))
        results.emplace_back(run.log().firings()[id], run.log().values(id)).first.follows = 0;
    return results;
}

std::vector<std::tuple<Fate, Timestamp, Timestamp, std::uint32_t>> verdictsOf(const Run& run) {
    std::vector<std::tuple<Fate, Timestamp, Timestamp, std::uint32_t>> verdicts;
    for (Seq seq = 1; seq <= run.head().seq; ++seq) {
        const LossReason reason = isLost(run.log().fate(seq)) ? run.log().whyLost(seq) : LossReason();
        verdicts.emplace_back(run.log().fate(seq), reason.watermark, reason.firstThreshold, reason.refusals);
    }
    return verdicts;
}

std::vector<std::tuple<TaskId, Timestamp, Timestamp, Seq>> stepsOf(const DecisionLog& log) {
    std::vector<std::tuple<TaskId, Timestamp, Timestamp, Seq>> all;
    for (TaskId task = 0; task < log.taskCount(); ++task) {
        const SharedLog<WatermarkStep>& steps = log.watermarkSteps(task);
        for (std::int64_t index = 0; index < steps.endIndex(); ++index)
            all.emplace_back(task, steps[index].at, steps[index].value, steps[index].after());
    }
    return all;
}

/// False if no outline suits the scenario.
bool checkOutline(const Studied& studied, Position until, KeyId key) {
    const Snapshot wanted{studied.scenario, studied.journal, {}, until};
    const std::optional<OutlineRun> outline = makeOutline(wanted, {key}, [](double) { return true; });
    if (!outline)
        return false;
    Run full(studied.scenario, studied.journal);
    full.advanceTo(studied.journal, until, Replay::kUnlimited);
    EXPECT_EQ(outline->counts, full.engine().counts());
    EXPECT_EQ(verdictsOf(outline->run), verdictsOf(full));
    EXPECT_EQ(stepsOf(outline->run.log()), stepsOf(full.log()));
    EXPECT_EQ(resultsOf(outline->run, key), resultsOf(full, key));
    return true;
}

/// Gives for how many of the seeds an outline was made.
int checkOutlines(const std::string& window, std::string_view engine) {
    int outlined = 0;
    for (unsigned seed = 1; seed <= 40 && !testing::Test::HasFailure(); ++seed) {
        Edits edits{{"on_end", seed % 2 == 0 ? "flush" : "hold"}, {"inputs[0].rate", seed % 3 == 0 ? "40" : "5"}};
        // No outline suits these settings, so most seeds go without them.
        if (seed > 10)
            edits.insert(edits.end(), {{"engine.restarts", ""}, {"trigger", ""}, {"engine.output_mode", "append"}});
        const Studied studied = randomlyStudied(seed, window, engine).edited(edits);
        SCOPED_TRACE(studied.json.dump());
        outlined += checkOutline(studied, studied.journal.end(), seed % 3) ? 1 : 0;
        checkOutline(studied, studied.journal.after(40 + seed), seed % 3);
    }
    return outlined;
}

TEST(QuickPath, AnOutlineEqualsTheFullRunForEveryWindowAndEngine) {
    for (const EngineTraits& engine : allEngines()) {
        for (const std::string window : {"tumbling", "sliding", "session", "cumulating"}) {
            if (window == "cumulating" && !engine.hasCumulatingWindows)
                continue;
            // The leeway of its sessions rules an outline out.
            const bool isRuledOut = window == "session" && engine.type == EngineType::KafkaStreams;
            EXPECT_GE(checkOutlines(window, engine.name), isRuledOut ? 0 : 10) << engine.name << " " << window;
        }
    }
}

TEST(QuickPath, NoOutlineIsMadeOfWindowsThatIgnoreTheWatermark) {
    for (const char* window : {"counting", "global"}) {
        const Studied studied = randomlyStudied(1, window);
        EXPECT_FALSE(checkOutline(studied, studied.journal.end(), 0));
    }
}

TEST(QuickPath, AnOutlinedFrameHasTheCountersAndTheEventsOfTheFinalOne) {
    const Edits many{{"inputs[0].count", "600000"}, {"inputs[0].rate", "1000"}};
    DrivenSession session(scenarioOf(kStragglers, many));
    session.settleAtEnd();
    session.change(scenarioOf(kStragglers, {many[0], many[1], {"allowed_lateness", "3s"}}));
    // A slice of the full replay is worked only when the outline has news, so the outline comes first.
    Frame outlined;
    do {
        session.wait(10 * kSecond);
        session.work();
        outlined = session.frame();
    } while (outlined.isStale && !outlined.isOutlined);
    ASSERT_TRUE(outlined.isOutlined && outlined.isUnfinished);
    const Picture final = session.settle();
    EXPECT_EQ(outlined.picture->counts, final.counts);
    EXPECT_EQ(outlined.picture->watermark, final.watermark);
    EXPECT_EQ(outlined.picture->timeline.events.size(), final.timeline.events.size());
}

/// `$wait`, `$least`, `$reach` and `$size` are edited.
constexpr std::string_view kTables = R"(
    CREATE TABLE a (k INT, v INT, ms BIGINT, t AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR t AS t - INTERVAL '$wait' SECOND) WITH ('format' = 'json');
    CREATE TABLE b (k INT, v INT, ms BIGINT, t AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR t AS t - INTERVAL '1' SECOND) WITH ('format' = 'json');
)";
constexpr std::array kMiddles{"SELECT a.k, a.v + b.v AS v, a.t FROM a JOIN b ON a.k = b.k AND b.t BETWEEN a.t AND a.t "
                              "+ INTERVAL '$reach' SECOND WHERE a.v > $least",
                              "SELECT k, v, t FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k, v ORDER BY t) AS n "
                              "FROM a) WHERE n = 1 AND v > $least "
                              "UNION ALL SELECT k, v, t FROM b WHERE k < $reach",
                              "SELECT k, SUM(v) AS v, window_time AS t FROM SESSION(TABLE a PARTITION BY k, "
                              "DESCRIPTOR(t), INTERVAL '$reach' SECOND) "
                              "GROUP BY k, window_start, window_end, window_time HAVING SUM(v) > $least"};

Json randomInput(const std::string& name, std::mt19937& random) {
    Json input{{"name", name}, {"type", "inline"}, {"arrival_field", "at"}, {"arrival_unit", "ms"}};
    for (std::int64_t at = 100'000; at < 160'000; at += 1 + static_cast<std::int64_t>(random() % 900))
        input["records"].push_back({{"at", at},
                                    {"ms", at - static_cast<std::int64_t>(random() % 3000)},
                                    {"k", random() % 4},
                                    {"v", random() % 30}});
    return input;
}

/// Everything that the stages were given and decided, and what they hold at two moments.
std::vector<std::string> traceOf(Run& run, const Journal& journal) {
    std::vector<std::string> lines;
    std::vector<Seq> origins;
    Values values;
    const auto spell = [&](const StageLog& log) {
        for (Seq seq = 1; seq <= log.lastSeq(); ++seq) {
            log.read(seq, origins, values);
            const Ruling& ruling = log.ruling(seq);
            lines.push_back(fmt::format("row {} at {} of {}: {} from {}; {} by {} at {}", seq, log.row(seq).when.seq,
                                        log.row(seq).record, absl::Hash<Values>()(values), fmt::join(origins, " "),
                                        nameOf(ruling.outcome), Seq{ruling.other}, ruling.when.seq));
        }
        for (std::int64_t index = 0; index < log.watermarks.endIndex(); ++index)
            lines.push_back(
                fmt::format("watermark {} at {}", log.watermarks[index].value, log.watermarks[index].when.seq));
    };
    for (StageId stage = 0; stage < run.engine().stages().size(); ++stage) {
        spell((*run.jobLog())[stage]);
        spell(run.jobLog()->writtenBy(stage));
        for (const Position position : {journal.after(journal.lastSeq() / 2), journal.end()}) {
            const StageCounts counts = run.engineAt(journal, position).stages().countsOf(stage);
            lines.push_back(fmt::format("stage {}: {} {} {} {} {}", stage, counts.taken, counts.given, counts.held,
                                        counts.watermark, fmt::join(counts.decided, " ")));
        }
    }
    return lines;
}

TEST(QuickPath, RerunningTheStagesAfterAnEditEqualsRunningThemAll) {
    int reruns = 0;
    for (unsigned seed = 1; seed <= 12; ++seed) {
        std::mt19937 random(seed);
        // A small cap on history puts checkpoints close together.
        Json json{{"inputs", {randomInput("a", random), randomInput("b", random)}}, {"limits", {{"max_history", 400}}}};
        std::map<std::string, std::string> settings{{"$wait", "1"}, {"$least", "3"}, {"$reach", "2"}, {"$size", "5"}};
        const auto scenarioNow = [&] {
            json["job"] =
                absl::StrReplaceAll(fmt::format("{} CREATE VIEW m AS {};\nSELECT k, window_end, SUM(v) AS total FROM "
                                                "TUMBLE(TABLE m, DESCRIPTOR(t), INTERVAL '$size' SECOND) "
                                                "GROUP BY k, window_start, window_end",
                                                kTables, kMiddles.at(seed % kMiddles.size())),
                                    settings);
            return scenarioOf(json.dump());
        };
        const Journal journal = readJournal(scenarioNow());
        auto run = std::make_unique<tidemark::Run>(scenarioNow(), journal);
        run->advance(journal);
        for (int edit = 0; edit < 5; ++edit) {
            std::next(settings.begin(), static_cast<int>(random() % settings.size()))->second =
                std::to_string(1 + random() % 9);
            const Scenario edited = scenarioNow();
            SCOPED_TRACE(json["job"].get<std::string>());
            auto full = std::make_unique<tidemark::Run>(edited, journal);
            full->advance(journal);
            if (!JobRerun::isPossible(*run, edited)) {
                run = std::move(full);
                continue;
            }
            JobRerun rerun(std::move(run), edited);
            while (!rerun.advance(50)) {
            }
            run = rerun.finish();
            ASSERT_THAT(traceOf(*run, journal), testing::ElementsAreArray(traceOf(*full, journal)));
            ++reruns;
        }
    }
    EXPECT_GT(reruns, 30);
}

} // namespace
} // namespace tidemark
