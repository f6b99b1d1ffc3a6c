#include "analysis/job/job_doctor.h"
#include "analysis/job/journey.h"
#include "bench/bench.h"
#include "bench/market.h"
#include "model/time_text.h"
#include "runtime/driven_session.h"
#include "runtime/printed_run.h"
#include "support/source_path.h"

#include <absl/strings/str_replace.h>

#include <set>

namespace tidemark::bench {
namespace {

/// The window's end in seconds, and two figures.
using ResultRows = std::multiset<std::array<std::int64_t, 3>>;

void runOrThrow(const std::string& command) {
    if (std::system(command.c_str()) != 0)
        throw std::runtime_error("this failed: " + command);
}

/// Flink runs each job on a few records, to warm up, then on those again, and then on all. The second run is its
/// start-up.
void runOnFlink(const std::string& jars, std::int64_t records) {
    std::string scripts;
    for (const MarketJob& job : marketJobs()) {
        for (const auto& [name, count] :
             {std::pair<std::string, std::int64_t>("warm", records / 25), {"empty", 100}, {"all", records}}) {
            std::string script;
            for (const std::string& table : job.tables) {
                const std::filesystem::path file = marketFile(table, bidsFor(job, count));
                script += marketTable(table, fmt::format("'connector' = 'filesystem', 'format' = 'json', 'path' = '{}'",
                                                         (file.parent_path() / file.stem()).string()));
            }
            scripts += fmt::format(" '{}'", workFolder().write(fmt::format("{} {}.sql", job.name, name),
                                                               script + job.views + "SELECT * FROM `result`"));
        }
    }
    runOrThrow(fmt::format("java -Xms8g -Xmx8g -XX:+UseParallelGC -Dlog4j2.level=off --add-opens "
                           "java.base/java.util=ALL-UNNAMED -cp '{}/*' '{}'{} >&2",
                           jars, sourcePath("tests/bench/FlinkJob.java"), scripts));
}

ResultRows rowsOfTidemark(const std::string& output) {
    ResultRows rows;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (const Json json = Json::parse(line); json["type"] == "row") {
            const Json& values = json["values"];
            absl::Time end;
            absl::ParseTime("%Y-%m-%d %H:%M:%S", values["window_end"].get<std::string>(), &end, nullptr);
            rows.insert({absl::ToUnixSeconds(end), values["n"], values["total"]});
        }
    }
    return rows;
}

/// Flink ends a file with a last watermark, and a job in Tidemark has no end. So only Flink has the last windows.
void checkRows(const MarketJob& job, const ResultRows& ours) {
    ResultRows theirs;
    std::istringstream text(workFolder().read(job.name + " all.sql.rows"));
    for (std::array<std::int64_t, 3> row{}; text >> row[0] >> row[1] >> row[2];) {
        if (!ours.empty() && row[0] <= ours.rbegin()->front())
            theirs.insert(row);
    }
    if (ours.size() < 10 || ours != theirs)
        throw std::runtime_error(job.name + ": the rows differ from those of Flink");
}

} // namespace

void wholeJobs() {
    constexpr std::int64_t kRecords = 5'000'000;
    const char* jars = std::getenv("FLINK_LIB");
    if (jars != nullptr)
        runOnFlink(jars, kRecords);
    else
        fmt::print("Set FLINK_LIB to the folder with the jars of Flink, to compare with it.\n");
    const TemporaryFolder& folder = workFolder();
    for (const MarketJob& job : marketJobs()) {
        const std::string command = fmt::format(
            "'{}' run '{}' >'{}'", programPath("tidemark-cli"),
            folder.write(job.name + ".json", marketScenario(job, bidsFor(job, kRecords)).dump()), folder.path("rows"));
        const double ours = bestOf(2, [&] { runOrThrow(command); });
        report(job.name + ": 5M records", kRecords / ours / 1000, "M/s");
        if (jars == nullptr)
            continue;
        checkRows(job, rowsOfTidemark(folder.read("rows")));
        const double theirs =
            std::stod(folder.read(job.name + " all.sql.ms")) - std::stod(folder.read(job.name + " empty.sql.ms"));
        reportAtLeast(job.name + ": against the rate of Flink", theirs / ours, "times", 10);
    }
}

void jobDebugger() {
    constexpr std::int64_t kRecords = 1'000'000;
    // It has five stages. With a shorter wait it drops rows, so that there is a fix to try.
    Json json = marketScenario(marketJobs().at(4), kRecords);
    const std::string script = absl::StrReplaceAll(json["job"].get<std::string>(), {{"'2' SECOND", "'0' SECOND"}});
    json["job"] = script;
    DrivenSession session(scenarioOf(json.dump()));
    session.setView({.showsAll = true, .rows = {0, 10}});
    readToEnd(session);
    {
        const RunCopy run = session.input().wholeRun();
        report("the journey of an early record, of 1M in five stages",
               bestOf(3, [&] { describeJourney(JobView(run), 1000); }), "ms", 200);
        report("the findings, with their fixes tried", bestOf(1, [&] { diagnoseJob(run); }), "ms", 5000);
        report("the findings alone", bestOf(1, [&] { diagnoseJob(run, {}, false); }), "ms");
    }
    for (const auto& [name, before, after] : {std::tuple("the window", "'10' SECOND", "'20' SECOND"),
                                              {"the filter", "price > 10", "price > 20"},
                                              {"the watermark", "'0' SECOND", "'1' SECOND"}}) {
        json["job"] = absl::StrReplaceAll(json["job"].get<std::string>(), {{before, after}});
        const Stopwatch watch;
        session.change(scenarioOf(json.dump()));
        while (session.work()) {
        }
        frameMillis(session);
        report(fmt::format("from an edit of {} to the screen, 1M records", name), watch.millis(), "ms", 300);
        readToEnd(session);
    }
}

} // namespace tidemark::bench
