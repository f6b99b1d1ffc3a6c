#include "bench/market.h"

#include "bench/bench.h"
#include "bench/load.h"

#include <fmt/format.h>

#include <fstream>

namespace tidemark::bench {
namespace {

constexpr std::int64_t kBidsForAPayment = 4;
constexpr std::array kCurrencies{"EUR", "USD", "CHF", "GBP", "JPY"};

std::string summedUp(const std::string& rows, const std::string& time, const std::string& value) {
    return fmt::format(
        "CREATE VIEW result_rows AS {};\nCREATE VIEW `result` AS SELECT window_end, COUNT(*) AS n, SUM({}) AS total\n"
        "FROM TUMBLE(TABLE result_rows, DESCRIPTOR({}), INTERVAL '10' SECOND) GROUP BY window_start, window_end;\n",
        rows, value, time);
}

/// 10,000 bids a second, up to a second out of order. One in twenty repeats the id of the one before.
std::string marketLine(const std::string& table, std::int64_t bid) {
    const std::int64_t arrival = kLoadStart + 2000 + bid / 10;
    const std::uint64_t dice = std::hash<std::string>()(std::to_string(bid));
    const std::int64_t time = arrival - static_cast<std::int64_t>(dice % 1000);
    const std::int64_t id = bid - (bid % 20 == 19 ? 1 : 0);
    if (table == "bids")
        return fmt::format(
            R"({{"id":{},"auction":{},"bidder":"user-{}","price":{},"currency":"{}","ms":{},"arrival":{}}})"
            "\n",
            id, bid / 2000 + static_cast<std::int64_t>(dice / 1000 % 500), dice / 500'000 % 20'000, dice % 9973,
            kCurrencies[dice % 7 % 5], bid % 20 == 19 ? arrival + 1 : time, arrival + 1);
    if (table == "payments")
        return bid % kBidsForAPayment != 0 ? ""
                                           : fmt::format(R"({{"id":{},"fee":{},"ms":{},"arrival":{}}})"
                                                         "\n",
                                                         id, dice % 97, time + 1500, arrival + 1500);
    return bid % 2000 != 0 ? ""
                           : fmt::format(R"({{"currency":"{}","rate":{},"ms":{},"arrival":{}}})"
                                         "\n",
                                         kCurrencies.at(static_cast<std::size_t>(bid / 2000 % 5)), 90 + dice % 20,
                                         arrival - 2000, arrival - 2000);
}

} // namespace

const std::vector<MarketJob>& marketJobs() {
    static const std::vector<MarketJob> kJobs{
        {"hopping top-N",
         {"bids"},
         R"(CREATE VIEW counts AS SELECT auction, window_start, window_end, window_time, COUNT(*) AS bids
            FROM HOP(TABLE bids, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND) GROUP BY auction, window_start, window_end, window_time;
            CREATE VIEW `result` AS SELECT window_end, place AS n, bids AS total FROM (
              SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY bids DESC) AS place FROM counts) WHERE place <= 3;
            )"},
        {"window join",
         {"bids", "payments"},
         R"(CREATE VIEW `result` AS SELECT window_end, COUNT(*) AS n, SUM(amount) AS total FROM (
              SELECT b.window_start, b.window_end, b.price + p.fee AS amount
              FROM (SELECT * FROM TUMBLE(TABLE bids, DESCRIPTOR(ts), INTERVAL '10' SECOND)) b
              JOIN (SELECT * FROM TUMBLE(TABLE payments, DESCRIPTOR(ts), INTERVAL '10' SECOND)) p
              ON b.id = p.id AND b.window_start = p.window_start AND b.window_end = p.window_end) GROUP BY window_start, window_end;
            )"},
        {"interval join",
         {"bids", "payments"},
         summedUp("SELECT b.ts, b.price + p.fee AS amount FROM bids b JOIN payments p ON b.id = p.id AND p.ts BETWEEN "
                  "b.ts AND b.ts + INTERVAL '5' SECOND",
                  "ts", "amount")},
        {"temporal join",
         {"bids", "rates"},
         "CREATE VIEW latest AS SELECT currency, rate, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY currency "
         "ORDER BY ts DESC) AS n FROM rates) WHERE n = 1;\n" +
             summedUp("SELECT b.ts, b.price * r.rate AS amount FROM bids b JOIN latest FOR SYSTEM_TIME AS OF b.ts AS r "
                      "ON b.currency = r.currency",
                      "ts", "amount")},
        {"deduplication",
         {"bids"},
         summedUp("SELECT ts, price FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY ts) AS n FROM bids) "
                  "WHERE n = 1 AND price > 10",
                  "ts", "price")},
        {"sessions",
         {"bids"},
         summedUp("SELECT window_time AS ended, SUM(price) AS spent FROM SESSION(TABLE bids PARTITION BY bidder, "
                  "DESCRIPTOR(ts), INTERVAL '3' SECOND) "
                  "GROUP BY bidder, window_start, window_end, window_time",
                  "ended", "spent")}};
    return kJobs;
}

std::string marketTable(const std::string& table, const std::string& options) {
    return fmt::format("CREATE TABLE {} ({}, ms BIGINT, ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts AS ts - "
                       "INTERVAL '2' SECOND) WITH ({});\n",
                       table,
                       table == "bids"       ? "id BIGINT, auction BIGINT, bidder STRING, price BIGINT, currency STRING"
                       : table == "payments" ? "id BIGINT, fee BIGINT"
                                             : "currency STRING, rate BIGINT",
                       options);
}

std::string marketFile(const std::string& table, std::int64_t bids) {
    const std::filesystem::path folder = workFolder().path(fmt::format("{}-{}", table, bids));
    std::string path = folder.string() + ".jsonl";
    if (!std::filesystem::create_directory(folder))
        return path;
    std::array files{std::ofstream(folder / "0.jsonl"), std::ofstream(folder / "1.jsonl"), std::ofstream(path)};
    for (std::int64_t bid = 0, count = 0; bid < bids; ++bid) {
        if (const std::string line = marketLine(table, bid); !line.empty()) {
            // Read by two subtasks, the versions of a rate would overtake each other, and Flink would lose some.
            files.at(table == "rates" ? 0 : static_cast<std::size_t>(count++ % 2)) << line;
            files.back() << line;
        }
    }
    return path;
}

std::int64_t bidsFor(const MarketJob& job, std::int64_t records) {
    return job.tables.back() == "payments" ? records * kBidsForAPayment / (kBidsForAPayment + 1) : records;
}

Json marketScenario(const MarketJob& job, std::int64_t bids) {
    Json scenario{{"job", ""}, {"inputs", Json::array()}};
    std::string script;
    for (const std::string& table : job.tables) {
        script += marketTable(table, "'format' = 'json'");
        scenario["inputs"].push_back(
            {{"name", table}, {"path", marketFile(table, bids)}, {"arrival_field", "arrival"}, {"arrival_unit", "ms"}});
    }
    scenario["job"] = script + job.views + "SELECT * FROM `result`;\n";
    return scenario;
}

} // namespace tidemark::bench
