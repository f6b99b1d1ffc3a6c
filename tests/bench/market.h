#pragma once

#include "support/scenarios.h"

namespace tidemark::bench {

/// A job on the *market*: bids on auctions, the payments for some of them, and exchange rates.
struct MarketJob {
    std::string name;
    /// Those that it reads.
    std::vector<std::string> tables;
    /// It ends in a view called `result`, with one row for every ten seconds: `window_end`, `n` and `total`.
    std::string views;
};

const std::vector<MarketJob>& marketJobs();
/// The statement that declares a table, with these options.
std::string marketTable(const std::string& table, const std::string& options);
/// The file of a table, in a market with so many bids. It is written on first use. The folder of the same name without
/// `.jsonl` has the same records, dealt to two files.
std::string marketFile(const std::string& table, std::int64_t bids);
/// How many bids give a job so many records in all.
std::int64_t bidsFor(const MarketJob& job, std::int64_t records);
Json marketScenario(const MarketJob& job, std::int64_t bids);

} // namespace tidemark::bench
