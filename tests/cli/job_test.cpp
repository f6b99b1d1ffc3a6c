#include "cli/cli_process.h"
#include "support/loopback_client.h"
#include "support/temporary_folder.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

using testing::HasSubstr;

class Job : public testing::Test {
protected:
    using Arguments = std::vector<std::string>;
    using Lines = std::vector<nlohmann::json>;

    static constexpr std::string_view kOrders =
        "CREATE TABLE orders (shop STRING, total DECIMAL(8, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts)";
    static constexpr std::string_view kSums = R"(
        SELECT window_end, SUM(total) AS total FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' SECOND))
        GROUP BY window_start, window_end)";

    Job() {
        writeJob("'format' = 'json'");
        m_folder.write("orders.jsonl", order(1, "1.10") + order(6, "2") + order(2, "4") + order(12, "8"));
    }

    static std::string order(int second, std::string_view total) {
        return fmt::format(R"({{"shop":"=a","total":{},"ts":"2026-03-14 10:00:{:02}"}})", total, second) + "\n";
    }

    void writeJob(std::string_view options, std::string_view query = kSums) const {
        m_folder.write("job.sql", fmt::format("{} WITH ({});\n{}", kOrders, options, query));
    }

    CliOutcome cli(const Arguments& arguments) const { return runCli(arguments, m_folder.path()); }
    CliOutcome run(Arguments more = {"--input", "orders=orders.jsonl"}) const {
        more.insert(more.begin(), {"run", "job.sql"});
        return cli(more);
    }

    static Lines linesOf(const CliOutcome& outcome, std::string_view type) {
        Lines found;
        std::istringstream lines(outcome.out);
        for (std::string line; std::getline(lines, line);) {
            if (nlohmann::json json = nlohmann::json::parse(line); json["type"] == type)
                found.push_back(std::move(json));
        }
        return found;
    }

    static std::vector<double> totalsOf(const CliOutcome& outcome) {
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        std::vector<double> totals;
        for (const nlohmann::json& row : linesOf(outcome, "row"))
            totals.push_back(row["values"]["total"]);
        return totals;
    }

    const std::vector<double> kTotals{1.1, 2};
    TemporaryFolder m_folder;
};

TEST_F(Job, PrintsRowsStagesAndASummary) {
    const CliOutcome outcome = run();
    EXPECT_THAT(outcome.out,
                testing::StartsWith(R"({"type":"row","at":"2026-03-14T10:00:06.200Z","sink":null,"kind":"+I",)"
                                    R"("values":{"window_end":"2026-03-14 10:00:05","total":5.10}})"));
    EXPECT_EQ(linesOf(outcome, "stage").size(), linesOf(cli({"plan", "job.sql"}), "stage").size());
    EXPECT_EQ(linesOf(outcome, "summary").at(0)["rows"], 2);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Job, ExplainsARecordAtEachStage) {
    writeJob("'format' = 'json'", "SELECT total FROM orders WHERE total > 2");
    m_folder.write("orders.jsonl", order(1, "1") + order(2, "4"));
    const auto stepsOf = [&](const char* seq) {
        std::vector<std::string> steps;
        for (const nlohmann::json& step :
             linesOf(cli({"explain", "job.sql", "--input", "orders=orders.jsonl", "--seq", seq}), "step"))
            steps.push_back(step["kind"].get<std::string>() + " " + step["outcome"].get<std::string>());
        return steps;
    };
    EXPECT_THAT(stepsOf("1"), testing::ElementsAre("source passed", "filter filtered"));
    EXPECT_THAT(stepsOf("2"), testing::ElementsAre("source passed", "filter passed", "sink emitted"));
}

TEST_F(Job, KeepsUsersTextAsTextInEveryFormat) {
    writeJob("'format' = 'json'", "SELECT shop || CHR(27) AS shop FROM orders");
    EXPECT_THAT(run({"--input", "orders=orders.jsonl", "--format", "csv"}).out, HasSubstr(",'=a"));
    EXPECT_THAT(run({"--input", "orders=orders.jsonl", "--format", "table"}).out, HasSubstr("+I    =a\\x1b\n"));
}

TEST_F(Job, ReadsFilesOfEveryKindAlike) {
    const std::string rows = "a,1.10,2026-03-14 10:00:01\na,2,2026-03-14 10:00:06\na,8,2026-03-14 10:00:12\n";
    m_folder.write("bare.csv", rows);
    m_folder.write("header.csv", "Shop,Total,TS\n" + rows);
    m_folder.write("pairs.log", "ts=1773482401 total=1.1\nts=1773482406 total=2\nts=1773482412 total=8\n");
    m_folder.write("console.txt", "CreateTime:1000\tPartition:0\tk\ta,1.10,2026-03-14 10:00:01\n"
                                  "CreateTime:2000\tPartition:0\tk\ta,2,2026-03-14 10:00:06\n"
                                  "CreateTime:3000\tPartition:0\tk\ta,8,2026-03-14 10:00:12\n");
    m_folder.write("other.json", R"({"inputs": [{"path": "header.csv"}], "window": {"size": "1s"}})");
    writeJob("'format' = 'csv'");
    for (const std::string file : {"bare.csv", "header.csv", "pairs.log", "console.txt", "other.json"})
        EXPECT_EQ(totalsOf(run({"--input", "orders=" + file})), kTotals) << file;
    EXPECT_EQ(totalsOf(run({"--input", "orders=console.txt", "--partitions", "orders=2"})).size(), 0);
    writeJob("'connector' = 'filesystem', 'path' = 'file:bare.csv', 'format' = 'csv'",
             "SET 'parallelism.default' = '2'; SELECT total FROM orders");
    EXPECT_EQ(totalsOf(run({})).size(), 3);
}

TEST_F(Job, InterleavesFilesByTheirTimesAfterTheLookups) {
    m_folder.write("job.sql", fmt::format(R"({}; CREATE TABLE later LIKE orders; CREATE TABLE shops (shop STRING);
        SELECT total FROM (SELECT *, PROCTIME() AS p FROM (SELECT * FROM orders UNION ALL SELECT * FROM later)) o
        JOIN shops FOR SYSTEM_TIME AS OF o.p AS s ON o.shop = s.shop)",
                                          kOrders));
    m_folder.write("later.jsonl", order(3, "20") + order(13, "30"));
    m_folder.write("shops.csv", "shop,city\n=a,Ulm\n");
    const CliOutcome outcome = run({"--input", "orders=orders.jsonl", "--input", "later=later.jsonl", "--input",
                                    "shops=shops.csv", "--record", "r"});
    EXPECT_THAT(totalsOf(outcome), testing::ElementsAre(1.1, 20, 2, 4, 8, 30));
    EXPECT_EQ(cli({"run", "r"}).out, outcome.out);
}

TEST_F(Job, StopsAfterTheRowsBeforeARecordThatCannotBeRead) {
    m_folder.write("orders.jsonl",
                   order(1, "1") + order(6, "2") + order(7, "4") + order(8, "\"many\"") + order(20, "1"));
    const CliOutcome outcome = run();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(linesOf(outcome, "row").size(), 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("`total`"), HasSubstr("orders, line 4")));
    const CliOutcome doctor = cli({"doctor", "job.sql", "--input", "orders=orders.jsonl", "--check"});
    EXPECT_EQ(doctor.status, 3);
    EXPECT_EQ(linesOf(doctor, "finding").at(0)["table"], "orders");
}

TEST_F(Job, ALiveInputIsRecordedWithoutTheScriptsSecrets) {
    writeJob("'password' = 'hunter2', -- 'password' = 'hunter1'\n 'url' = 'jdbc:x://u:hunter3@h'",
             "SELECT total FROM orders");
    m_folder.write("live.json", R"({"job": "job.sql", "inputs": [{"name": "orders", "type": "tcp", "listen": "0"}]})");
    CliProcess live({"run", "live.json", "--record", "r"}, m_folder.path());
    const LoopbackClient client(live.firstMessage());
    client.send(order(1, "1.1") + order(2, "2"));
    client.finish();
    live.terminate();
    const CliOutcome outcome = live.finish();
    EXPECT_EQ(totalsOf(outcome), kTotals);
    std::filesystem::remove(m_folder.path("job.sql"));
    EXPECT_EQ(cli({"run", "r"}).out, outcome.out);
    EXPECT_THAT(m_folder.read("r"), testing::AllOf(HasSubstr("CREATE TABLE"), testing::Not(HasSubstr("hunter"))));
}

TEST_F(Job, ARefusalShowsItsPlaceAndNoSecret) {
    for (const char* options : {"'password' = 'hunter2' 'a' = 'b'", "'password' 'hunter2'", "'password' = hunter2",
                                "'user = 'a', 'password' = 'hunter2'", R"('password' = "hunter2")",
                                "'password' = 'hunter2", "'url' = 'mysql://root:hunter2@h' x"}) {
        writeJob(options);
        const CliOutcome outcome = cli({"plan", "job.sql"});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("job.sql:"), testing::Not(HasSubstr("hunter2")))) << options;
    }
}

TEST_F(Job, ATableNeedNotBeRead) {
    writeJob("'format' = 'json'", "CREATE TABLE other (v INT); SELECT total FROM orders WHERE total > 4");
    for (const std::string other : {"other=orders.jsonl", "other=made-up"})
        EXPECT_THAT(totalsOf(run({"--input", other, "--input", "orders=orders.jsonl"})), testing::ElementsAre(8));
}

TEST_F(Job, SaysWhatDoesNotGoWithIt) {
    m_folder.write("mixed.json", R"({"job": "job.sql", "group_by": ["shop"]})");
    for (const auto& [arguments, message] : std::vector<std::pair<Arguments, std::string>>{
             {{"engines", "job.sql"}, "engines does not work on a job"},
             {{"export", "job.sql", "--to", "spark"}, "export does not work on a job"},
             {{"run", "job.sql", "--tumbling", "5s"}, "window: has no place beside job"},
             {{"run", "mixed.json"}, "group_by: has no place beside job"},
             {{"run", "job.sql", "--input", "order=orders.jsonl"}, "no table called \"order\""},
             {{"run", "job.sql", "--input", "orders.jsonl"}, "needs a table"},
             {{"run", "job.sql", "--partitions", "orders=0"}, "a number from 1"},
             {{"run", "orders.jsonl", "--made-up"}, "is no job"},
             {{"plan", "orders.jsonl"}, "is no job"}}) {
        const CliOutcome outcome = cli(arguments);
        EXPECT_EQ(outcome.status, 2) << message;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST_F(Job, MadeUpRowsPassConditionsMatchAndFillWindows) {
    const std::string tables = R"(SET 'parallelism.default' = '3'; SET 'table.local-time-zone' = 'Asia/Tokyo';
        CREATE TABLE a (id BIGINT, kind STRING, n INT, at_text STRING, ts AS TO_TIMESTAMP(at_text, 'dd/MM/yyyy HH:mm:ss'),
            WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE) WITH ('connector' = 'datagen', 'fields.n.min' = '500');
        CREATE TABLE b (r ROW<a_id BIGINT, code STRING>, s BIGINT, ts AS TO_TIMESTAMP_LTZ(s, 0), WATERMARK FOR ts AS ts);)";
    for (const char* query :
         {"SELECT MIN(n) AS total FROM a WHERE kind LIKE 'buy%' AND MOD(id, 977) = 3 GROUP BY TUMBLE(ts, INTERVAL '1' "
          "DAY)",
          "SELECT MIN(n) AS total FROM a GROUP BY kind, SESSION(ts, INTERVAL '10' SECOND)",
          "SELECT n AS total FROM a JOIN b ON a.id + 1000 = b.r.a_id WHERE CAST(b.r.code AS INT) > 7000",
          "SELECT 500 + COUNT(*) AS total FROM b GROUP BY HOP(ts, INTERVAL '1' HOUR, INTERVAL '2' HOUR)"}) {
        m_folder.write("job.sql", tables + query);
        const CliOutcome outcome = run({});
        EXPECT_THAT(totalsOf(outcome), testing::AllOf(testing::SizeIs(testing::Ge(4)), testing::Each(testing::Ge(500))))
            << query;
        EXPECT_THAT(outcome.out, HasSubstr(R"("made_up":true)"));
        EXPECT_THAT(outcome.err, HasSubstr("are made up"));
    }
    const CliOutcome recorded = run({"--record", "r", "--input", "b=made-up"});
    EXPECT_EQ(recorded.out, run({"--made-up"}).out);
    EXPECT_EQ(recorded.out, cli({"run", "r"}).out);
    EXPECT_NE(recorded.out, run({"--set", "inputs[0].seed=2"}).out);
}

} // namespace
} // namespace tidemark
