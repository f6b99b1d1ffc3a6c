#include "cli/cli_process.h"
#include "support/temporary_folder.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Nine orders in a dump. The fourth comes too late, and the sixth is filtered.
class JobStudy : public testing::Test {
protected:
    using Lines = std::vector<nlohmann::json>;

    JobStudy() {
        m_folder.write("job.sql", scriptWithWait(0));
        std::string orders;
        for (const int second : {0, 1, 5, 2, 6, 7, 8, 10, 11})
            orders += fmt::format(R"({{"id":"o{0}","total":{1},"ts":"2026-03-14 10:00:{0:02}"}})", second,
                                  second == 7 ? 0 : second + 1) +
                      "\n";
        m_folder.write("orders.jsonl", withArrivals(orders));
    }

    static std::string withArrivals(const std::string& lines) {
        std::istringstream each(lines);
        std::string dump;
        std::int64_t offset = 0;
        for (std::string line; std::getline(each, line); ++offset)
            dump += nlohmann::ordered_json{{"topic", "orders"},
                                           {"partition", 0},
                                           {"offset", offset},
                                           {"tstype", "create"},
                                           {"ts", 1'773'482'412'000 + offset * 1000},
                                           {"key", nullptr},
                                           {"payload", line}}
                        .dump() +
                    "\n";
        return dump;
    }

    static std::string scriptWithWait(int seconds) {
        return fmt::format(R"(CREATE TABLE orders (id STRING, total INT, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '{}' SECOND) -- a comment
WITH ('format' = 'json', 'properties.password' = 'hunter2');
CREATE VIEW paid AS SELECT * FROM orders WHERE total > 0;
SELECT window_end, SUM(total) AS total FROM TUMBLE(TABLE paid, DESCRIPTOR(ts), INTERVAL '5' SECOND)
GROUP BY window_start, window_end;
)",
                           seconds);
    }

    CliOutcome study(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin() + 1, "job.sql");
        arguments.insert(arguments.end(), {"--input", "orders=orders.jsonl"});
        return runCli(arguments, m_folder.path());
    }

    static Lines fieldOf(const CliOutcome& outcome, std::string_view type, const char* field) {
        Lines found;
        std::istringstream lines(outcome.out);
        for (std::string line; std::getline(lines, line);) {
            if (const nlohmann::json json = nlohmann::json::parse(line); json["type"] == type)
                found.push_back(json.at(field));
        }
        return found;
    }

    TemporaryFolder m_folder;
};

TEST_F(JobStudy, AJourneyNamesTheRecordThatMovedTheWatermark) {
    const CliOutcome late = study({"explain", "--seq", "4"});
    EXPECT_THAT(fieldOf(late, "step", "outcome"), ElementsAre("passed", "passed", "dropped"));
    EXPECT_EQ(fieldOf(late, "step", "other").back(), 3);
    EXPECT_THAT(fieldOf(study({"explain", "--seq", "6"}), "step", "text").back(), HasSubstr("total = 0"));
}

TEST_F(JobStudy, ARowLeadsBackToItsRecords) {
    EXPECT_THAT(fieldOf(study({"explain", "--row", "2"}), "record", "seq"), ElementsAre(3, 5, 7));
    EXPECT_EQ(study({"explain", "--row", "3"}).status, 2);
}

TEST_F(JobStudy, ASearchGoesByTheNamesOfTheScriptAndByEventTime) {
    EXPECT_THAT(fieldOf(study({"find", "--where", "total = 3"}), "record", "seq"), ElementsAre(4));
    EXPECT_THAT(fieldOf(study({"find", "--where", "$time < '2026-03-14T10:00:05Z'"}), "record", "seq"),
                ElementsAre(1, 2, 4));
}

TEST_F(JobStudy, TheMendedScriptKeepsItsLayoutAndNoPasswordIsPrinted) {
    const CliOutcome mended = study({"mend", "--write", "mended.sql"});
    EXPECT_EQ(m_folder.read("mended.sql"), scriptWithWait(5));
    for (const CliOutcome& outcome :
         {mended, study({"doctor"}), study({"report"}), study({"advise"}), study({"extract", "--seq", "4"})}) {
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hunter2")));
    }
}

TEST_F(JobStudy, TwoScriptsAreComparedByTheirRows) {
    m_folder.write("patient.sql", scriptWithWait(5));
    const CliOutcome outcome = study({"compare", "patient.sql"});
    EXPECT_THAT(fieldOf(outcome, "summary", "only_a"), ElementsAre(2));
    EXPECT_THAT(fieldOf(outcome, "summary", "only_b"), ElementsAre(1));
}

TEST_F(JobStudy, AnAuditSaysWhereTheRecordsOfAnotherRowStopped) {
    m_folder.write("out.csv", "window_end,total\n2026-03-14 10:00:05,6\n2026-03-14 10:00:10,22\n");
    const CliOutcome outcome = study({"audit", "--actual", "out.csv", "--check"});
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(fieldOf(outcome, "verdict", "matched"), ElementsAre(1));
    EXPECT_THAT(fieldOf(outcome, "mismatch", "text"), ElementsAre(HasSubstr("1 dropped in the window")));
}

TEST_F(JobStudy, AnExtractHasTheSameJourneyWithFewerRecords) {
    const std::string extract = study({"extract", "--seq", "4"}).out;
    EXPECT_LT(nlohmann::json::parse(extract)["inputs"][0]["records"].size(), 5);
    m_folder.write("extract.json", extract);
    EXPECT_THAT(fieldOf(runCli({"run", "extract.json"}, m_folder.path()), "summary", "dropped"), ElementsAre(1));
}

TEST_F(JobStudy, AChangeLogThatIsRunAsPlainEventsGetsAJobProposed) {
    m_folder.write("changes.jsonl", R"({"before":null,"after":{"id":1,"total":2},"op":"c"})"
                                    "\n"
                                    R"({"before":{"id":1,"total":2},"after":{"id":1,"total":5},"op":"u"})"
                                    "\n");
    const std::string said = runCli({"run", "changes.jsonl", "--counting", "2"}, m_folder.path()).err;
    ASSERT_THAT(said, HasSubstr("debezium-json"));
    const std::size_t start = said.find("CREATE TABLE");
    m_folder.write("proposed.sql", said.substr(start, said.rfind(';') + 1 - start));
    EXPECT_THAT(
        fieldOf(runCli({"run", "proposed.sql", "--input", "changes=changes.jsonl"}, m_folder.path()), "row", "values")
            .back()["row_count"],
        1);
}

} // namespace
} // namespace tidemark
