#pragma once

#include "analysis/cost.h"
#include "analysis/ticket.h"

namespace tidemark {

struct JobDiagnosis : Diagnosis {
    Verdict verdict;
};

/// Without `triesFixes` it is much quicker, and no finding has a fix. None if it was cancelled.
std::optional<JobDiagnosis> diagnoseJob(const RunCopy& run, const Progress& progress = {}, bool triesFixes = true);

/// What a script gave, beside another on the same records.
FixEffect effectBetween(const RunCopy& before, const RunCopy& after);

/// What one wait of a table's watermark would give.
struct WaitTrial {
    Fix fix;
    FixEffect effect;
};

/// Tries shorter and longer waits for each table before the stage, the shortest first.
std::vector<WaitTrial> tryWaits(const RunCopy& run, std::uint32_t stage, const Progress& progress = {});

/// None if it was cancelled.
std::optional<Ticket> writeJobTicket(const RunCopy& run, const Progress& progress = {});

} // namespace tidemark
