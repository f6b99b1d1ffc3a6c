#include "analysis/advice.h"
#include "analysis/doctor/doctor.h"
#include "analysis/fix_trial.h"
#include "audit/audit.h"
#include "audit/engines.h"
#include "bench/bench.h"
#include "bench/load.h"
#include "runtime/blocking_intake.h"
#include "sql/join_query.h"
#include "view/listing.h"

#include <sqlite3.h>

namespace tidemark::bench {
namespace {

constexpr int kJoinRows = 1000;

/// Filling two indexed tables and reading their join, with nothing around it.
double bareJoinMillis(const std::string& query) {
    sqlite3* database = nullptr;
    sqlite3_open(":memory:", &database);
    const std::unique_ptr<sqlite3, SqliteCloser> owner(database);
    const auto execute = [&](const char* sql) { sqlite3_exec(database, sql, nullptr, nullptr, nullptr); };
    const auto prepare = [&](const std::string& sql) {
        sqlite3_stmt* statement = nullptr;
        sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, nullptr);
        return Statement(statement);
    };
    execute("CREATE TABLE a (id, v); CREATE TABLE b (id, v); CREATE INDEX ia ON a (id); CREATE INDEX ib ON b (id)");
    const std::array inserts{prepare("INSERT INTO a VALUES (?, 1.5)"), prepare("INSERT INTO b VALUES (?, 1.5)")};
    const Statement select = prepare(query);
    return bestOf(50, [&] {
        execute("DELETE FROM a; DELETE FROM b; BEGIN");
        for (const Statement& insert : inserts) {
            for (int row = 0; row < kJoinRows; ++row) {
                sqlite3_bind_int(insert.get(), 1, row * 7919 % kJoinRows);
                sqlite3_step(insert.get());
                sqlite3_reset(insert.get());
            }
        }
        execute("COMMIT");
        while (sqlite3_step(select.get()) == SQLITE_ROW) {
        }
        sqlite3_reset(select.get());
    });
}

void measureJoin(const std::string& kind) {
    const std::string query = "SELECT a.id, a.v, b.v FROM a " + kind + " b ON a.id = b.id";
    const std::vector<std::string> columns{"id", "v"};
    std::vector<SqlRow> rows;
    InputRows table{columns};
    rows.reserve(kJoinRows);
    for (std::int64_t row = 0; row < kJoinRows; ++row)
        table.rows.push_back(&rows.emplace_back(SqlRow{row * 7919 % kJoinRows, 1.5}));
    JoinQuery join({.query = query}, {{"a"}, {"b"}});
    const double millis = bestOf(50, [&] {
        if (join.run(std::vector{table, table}, {}).rows.size() != kJoinRows)
            throw std::runtime_error("the join is wrong");
    });
    report(fmt::format("{} of 1,000 x 1,000 rows: {:.1f} ms, against bare SQLite", kind, millis),
           millis / bareJoinMillis(query), "times", 2);
}

} // namespace

void investigation() {
    for (const std::int64_t lines : {1'000'000, 4'000'000}) {
        const Scenario scenario = scenarioOf(referenceScenario(referenceFile(lines), "tumbling").dump());
        BlockingIntake intake(scenario);
        intake.readToEnd();
        Run run(scenario, intake.journal());
        run.advance(intake.journal());
        const RunCopy copy(RunView(intake.journal(), run, intake.journal().end()));
        const double millions = static_cast<double>(lines) / 1e6;
        const auto measure = [&](const char* name, const ViewRequest& request) {
            report(fmt::format("{}, {}M events", name, millions),
                   bestOf(1, [&] { makeListing(copy, ListingRequest(request), nullptr, [](double) { return true; }); }),
                   "ms", 300 * millions);
        };
        measure("search for a text", {.chips = {{Chip::Kind::Text, "no such text"}}});
        measure("search by a condition", {.chips = {{Chip::Kind::Condition, "value > 5 AND $fate = 'dropped'"}}});
        measure("sort by delay", {.table = TableKind::Events, .sort = {"delay", true}});
        measure("the Keys table", {.table = TableKind::Keys});
        report(fmt::format("findings with culprits, {}M events", millions), bestOf(1, [&] { diagnose(copy); }), "ms",
               2000 * millions);
    }
}

void audits() {
    const Json json = referenceScenario(referenceFile(1'000'000), "tumbling");
    const Scenario scenario = scenarioOf(json.dump());
    BlockingIntake intake(scenario);
    intake.readToEnd();
    Run run(scenario, intake.journal());
    run.advance(intake.journal());
    const RunCopy copy(RunView(intake.journal(), run, intake.journal().end()));
    const Progress always = [](double) { return true; };
    const auto under = [&](const Edits& edits) { return tryFix(copy, {"", edits}, always).value(); };
    double separately = 0;
    for (const char* engine : {"flink", "flink-sql", "spark", "kafka-streams"})
        separately += bestOf(2, [&] { under({{"engine.type", engine}}); });
    report("four engines, against a run of each", bestOf(2, [&] { compareEngines(copy, always); }) / separately,
           "times", 1);

    for (const auto& [name, edits] :
         {std::pair("another wait", Edits{{"watermark.max_out_of_orderness", "300ms"}, {"allowed_lateness", "0s"}}),
          {"what nothing reproduces", Edits{{"filter", "value > 5"}}}}) {
        const RunCopy job = under(edits);
        std::string text = "key,start,count\n";
        for (FiringId id = 0; id < job.counts.fired; ++id) {
            const FiringFacts& firing = job.log.firings()[id];
            text += fmt::format("{},{},{}\n", job.journal.names().keyLabel(firing.key), toMicros(firing.window.start),
                                firing.count);
        }
        const InputSettings input = inputOfOutput(workFolder().write("job.csv", text)).value();
        report(fmt::format("an audit of 1M events, for {}", name),
               bestOf(1, [&] { audit(copy, readJobOutput(input, always).value(), {}, always); }), "ms", 10'000);
    }
}

void studies() {
    measureJoin("JOIN");
    measureJoin("FULL JOIN");
    const Scenario endless = scenarioOf(
        kStragglers,
        {{"join.query", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"}});
    report("using up the default budget of steps",
           bestOf(1, [&] { JoinQuery(endless.join, endless.inputs).run({}, {}); }), "ms");

    for (const char* window : {"tumbling", "session", "sliding"}) {
        const Scenario scenario = scenarioOf(
            kStragglers, {{"inputs[0].count", "10000"}, {"window", referenceScenario("", window)["window"].dump()}});
        BlockingIntake intake(scenario);
        intake.readToEnd();
        Run whole(scenario, intake.journal());
        whole.advance(intake.journal());
        const RunCopy run(RunView(intake.journal(), whole, intake.journal().end()));
        report(fmt::format("a sweep of 10,000 events, {}", window),
               bestOf(3,
                      [&] {
                          advise(run, {0.001, 0.01});
                      }),
               "ms", 1000);
    }
}

} // namespace tidemark::bench
