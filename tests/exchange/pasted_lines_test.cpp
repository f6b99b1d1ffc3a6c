// Pastes the snippets into small jobs, runs those on the real engines, and compares every window with Tidemark's.
// engines.sh fetches the engines and runs this.
#include "exchange/export/quoting.h"
#include "exchange/pasted_job.h"
#include "model/time_text.h"
#include "runtime/printed_run.h"
#include "support/source_path.h"
#include "values/time_reader.h"

#include <gmock/gmock.h>

#include <random>

namespace tidemark {
namespace {

using exporting::replaced;

/// Three partitions, each with its own key, of which the last is 6 s behind. A round has three steps, one second apart:
/// the fast partitions, the slow one, and stragglers. No record's fate depends on another of the same step, so it does
/// not matter when within a step a real engine's watermark ticks.
class PacedStream {
public:
    static constexpr std::int64_t kRounds = 12;

    explicit PacedStream(const JobCase& jobCase) : m_case(jobCase) {
        for (std::int64_t round = 0; round < kRounds; ++round)
            addRound(round);
    }

    /// Each is a list of records, with their `partition`, `at`, `key` and `value`.
    const Json& steps() const { return m_steps; }

private:
    void addRound(std::int64_t round) {
        startStep();
        for (const int partition : {0, 0, 1, 1})
            add(partition, 1000 * partition + upTo(900));
        // Every partition has a record before the job starts.
        if (round > 0)
            startStep();
        else
            m_now += 1000;
        add(2, 6000 + upTo(900));
        add(2, 6000 + upTo(900));
        if (m_case.has("wrong_clock") && round == 5)
            add(2, -3'600'000);
        if (m_case.has("wrong_partition"))
            add(3, -3'600'000);
        startStep();
        // By now, a partition that is going to be idle is idle.
        for (int i = 0; round >= 6 && i < 6; ++i)
            add(i % 3, 8000 + upTo(12'000));
        if (m_case.has("wrong_clock") && round == 7)
            add(0, 1'000'000'000);
        if (m_case.has("tombstones"))
            m_steps.back().push_back(envelope(0, nullptr));
    }

    void startStep() {
        m_now += 1000;
        m_steps.push_back(Json::array());
    }

    std::int64_t upTo(unsigned millis) { return static_cast<std::int64_t>(m_random() % millis); }
    std::string keyOf(int partition) const { return fmt::format("{}/{}", m_case.name, partition); }

    Json envelope(int partition, const Json& value) const {
        return {{"partition", partition}, {"at", m_now}, {"key", keyOf(partition)}, {"value", value}};
    }

    void add(int partition, std::int64_t delay) {
        const std::int64_t time = m_now - delay;
        const std::string tokyo = formatIso(fromMillis(time) + 9 * kHour);
        ++m_id;
        const Json value{{"key", keyOf(partition)},
                         {"id", m_id},
                         {"till", m_id % 7 == 0 ? "test" : "front"},
                         {"ok", m_id % 13 != 0},
                         {"at", m_now},
                         {"ms", time},
                         {"micros", time * 1000},
                         {"seconds", static_cast<double>(time) / 1000},
                         {"iso", tokyo.substr(0, 23) + "+09:00"},
                         {"local", fmt::format("{}/{}/{} {}", tokyo.substr(8, 2), tokyo.substr(5, 2),
                                               tokyo.substr(0, 4), tokyo.substr(11, 12))}};
        m_steps.back().push_back(envelope(partition, toJsonText(value)));
    }

    const JobCase& m_case;
    std::mt19937 m_random{21};
    /// The first step is 15 s before midnight in Berlin, and begins a batch of 3 s.
    std::int64_t m_now = 1'767'308'384'000;
    std::int64_t m_id = 0;
    Json m_steps = Json::array();
};

/// The last count of each window, by its key and bounds. Counting windows have no bounds, and are numbered.
class WindowCounts {
public:
    void add(const Json& key, const Json& start, const Json& end, const Json& count) {
        const std::string name = key.is_object() ? key.front() : key;
        m_counts[start.is_null() ? fmt::format("{} #{}", name, ++m_firings[name])
                                 : fmt::format("{} {} {}", name, toJsonText(start), toJsonText(end))] = count;
    }

    std::map<std::string, std::int64_t> of(const JobCase& jobCase) const {
        auto own = m_counts;
        std::erase_if(own, [&](const auto& window) { return !window.first.starts_with(jobCase.name + "/"); });
        return own;
    }

private:
    std::map<std::string, std::int64_t> m_counts;
    std::map<std::string, int> m_firings;
};

Json millisOfIso(const std::string& text) {
    return toMicros(TimeReader::forEventTime({}).read({.kind = FieldKind::Text, .text = text}, {})) / 1000;
}

/// The jobs print their results in the forms of their engines.
WindowCounts countsIn(const std::string& output) {
    WindowCounts counts;
    for (const Json& line : jsonLinesOf(output)) {
        const Json key = line.value("key", Json());
        if (line.contains("window"))
            counts.add(key, millisOfIso(line["window"]["start"]), millisOfIso(line["window"]["end"]), line["count"]);
        else if (line.contains("window_start"))
            counts.add(key, line["window_start"], line["window_end"], line["count"]);
        else if (line.contains("count"))
            counts.add(key, line["start"], line["end"], line["count"]);
    }
    return counts;
}

void expectOurResults(const WindowCounts& theirs, const JobCase& jobCase, const Json& json) {
    const Scenario scenario = scenarioOf(toJsonText(json));
    const std::vector<Json> lines = jsonLinesOf(printRun(scenario, readJournal(scenario)));
    // A session of Kafka Streams ends with its last event.
    const bool endsEarly =
        scenario.policy.engine.type == EngineType::KafkaStreams && scenario.policy.window.traits().merges;
    const auto moved = [&](const Json& bound) {
        return jobCase.has("local_bounds") ? Json(bound.get<std::int64_t>() + 3'600'000) : bound;
    };
    WindowCounts ours;
    for (const Json& line : lines) {
        if (line["type"] == "fired")
            ours.add(line["key"], moved(line["start"]), moved(line[endsEarly ? "last" : "end"]), line["count"]);
    }
    const Json& summary = lines.back();
    std::cout << fmt::format("{}: {} records, {} dropped, {} filtered, {} windows\n", jobCase.name,
                             toJsonText(summary["records"]), toJsonText(summary["dropped"]),
                             toJsonText(summary["filtered"]), ours.of(jobCase).size());
    EXPECT_GE(ours.of(jobCase).size(), 3U) << jobCase.name;
    EXPECT_EQ(summary["dropped"] == 0, jobCase.has("keeps_all")) << jobCase.name;
    EXPECT_THAT(theirs.of(jobCase), testing::ContainerEq(ours.of(jobCase))) << jobCase.name;
}

/// Makes the job commit its offsets at once, by which the feeder knows what it has read.
std::string reportingProgress(const std::string& program, const std::string& topic) {
    std::string builderCalls;
    std::string options;
    for (const auto& [key, value] :
         Edits{{"group.id", topic}, {"enable.auto.commit", "true"}, {"auto.commit.interval.ms", "200"}}) {
        builderCalls += fmt::format(R"(.setProperty("{}", "{}"))", key, value);
        options += fmt::format("'properties.{}' = '{}', ", key, value);
    }
    const std::string streams =
        R"(properties.put("commit.interval.ms", "200"); properties.put("state.dir", "state"); )";
    return replaced(replaced(replaced(program, ".setTopics(", builderCalls + ".setTopics("), "'connector'",
                             options + "'connector'"),
                    "KafkaStreams streams =", streams + "KafkaStreams streams =");
}

class PastedLines : public testing::Test {
protected:
    void runOnTopics(ExportTarget target) {
        const std::string broker = environmentValue("TIDEMARK_KAFKA");
        if (broker.empty() || environmentValue("TIDEMARK_ENGINE_JARS").empty())
            GTEST_SKIP() << "needs the engine and a broker: run tests/exchange/engines.sh";
        const std::vector<JobCase> cases = jobCasesFor(target);
        std::vector<Json> scenarios;
        Json plan;
        for (const JobCase& each : cases) {
            const std::string topic = fmt::format("{}-{}-{}", each.name, static_cast<int>(target), getpid());
            const Json& scenario = scenarios.emplace_back(scenarioFor(
                each, target, {{"type", "kafka"}, {"brokers", {broker}}, {"topics", {topic}}, {"from", "earliest"}}));
            const std::string program = reportingProgress(programFor(each, target, scenario), topic);
            Json job{{"topic", topic},
                     {"partitions", each.has("wrong_partition") ? 4 : 3},
                     {"steps", PacedStream(each).steps()},
                     {"idleMillis", scenarioOf(toJsonText(scenario)).policy.watermark.idleTimeout / kMillisecond}};
            if (target == ExportTarget::FlinkSql) {
                job["class"] = "RunSql";
                job["arguments"] = {
                    m_folder.write(each.name + ".sql", replaced(replaced(program, "TOPIC", topic), "BROKER", broker))};
            } else {
                job["class"] = saveJavaClass(m_folder, each.name, program);
                job["arguments"] = target == ExportTarget::Flink && each.has("whole") ? Json::array() : Json{topic};
            }
            plan.push_back(job);
        }
        m_folder.write("plan.json", toJsonText(plan));
        compileJava(m_folder, target);
        const WindowCounts theirs =
            countsIn(outputOf(m_folder, "java -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=\"$PWD\" -cp " +
                                            classPathOf(target) + " Feed plan.json"));
        for (std::size_t i = 0; i < cases.size(); ++i) {
            scenarios[i]["inputs"][0]["until"] = "end";
            expectOurResults(theirs, cases[i], scenarios[i]);
        }
    }

    /// Writes a file for each batch, and returns one with all the records.
    std::string writeBatches(const JobCase& jobCase) const {
        std::filesystem::create_directories(m_folder.path(jobCase.name + "/batches"));
        std::map<std::int64_t, std::string> batches;
        const PacedStream stream(jobCase);
        for (const Json& step : stream.steps()) {
            for (const Json& record : step)
                batches[record["at"].get<std::int64_t>() / 3000] += record["value"].get<std::string>() + "\n";
        }
        std::string all;
        // Spark takes the oldest file first.
        auto age = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
        for (const auto& [number, text] : batches) {
            std::filesystem::last_write_time(m_folder.write(fmt::format("{}/batches/{}", jobCase.name, number), text),
                                             age += std::chrono::seconds(1));
            all += text;
        }
        return m_folder.write(jobCase.name + ".jsonl", all);
    }

    TemporaryFolder m_folder;
};

TEST_F(PastedLines, InFlinkLoseWhatTidemarkSaid) {
    runOnTopics(ExportTarget::Flink);
}

TEST_F(PastedLines, InFlinkSqlLoseWhatTidemarkSaid) {
    runOnTopics(ExportTarget::FlinkSql);
}

TEST_F(PastedLines, InKafkaStreamsLoseWhatTidemarkSaid) {
    runOnTopics(ExportTarget::KafkaStreams);
}

TEST_F(PastedLines, InSparkLoseWhatTidemarkSaid) {
    if (environmentValue("TIDEMARK_PYSPARK").empty())
        GTEST_SKIP() << "needs PySpark: run tests/exchange/engines.sh";
    const std::vector<JobCase> cases = jobCasesFor(ExportTarget::Spark);
    std::vector<Json> scenarios;
    std::string command = fmt::format(R"("$TIDEMARK_PYSPARK" '{}')", sourcePath("tests/exchange/jobs/run_spark.py"));
    for (const JobCase& each : cases) {
        scenarios.push_back(
            scenarioFor(each, ExportTarget::Spark,
                        {{"path", writeBatches(each)}, {"arrival_field", "at"}, {"arrival_unit", "ms"}}));
        m_folder.write(each.name + "/job.py", programFor(each, ExportTarget::Spark, scenarios.back()));
        command += " " + each.name;
    }
    const WindowCounts theirs = countsIn(outputOf(m_folder, command));
    for (std::size_t i = 0; i < cases.size(); ++i)
        expectOurResults(theirs, cases[i], scenarios[i]);
}

} // namespace
} // namespace tidemark
