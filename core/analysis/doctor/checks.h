#pragma once

#include "analysis/doctor/doctor.h"

namespace tidemark {

/// A finding whose fixes have not been tried yet.
struct Suspicion : Finding {
    /// The best is first.
    std::vector<Fix> candidates;
    /// It has lost no event so far.
    bool isHarmless = false;
};

/// Each looks for one kind of trouble, and gives up early if `progress` says so.
using Check = std::vector<Suspicion>(const RunCopy& run, const Progress& progress);

Check checkInputDown;
Check checkRejected;
Check checkMissingFields;
Check checkUnusedTimeField;
Check checkTimeUnit;
Check checkZone;
Check checkReadOrder;
Check checkFutureTimestamp;
Check checkBadTimestamp;
Check checkIdleOvertook;
Check checkBlockingPartition;
Check checkLateGroups;
Check checkDropped;
Check checkStalled;
Check checkJoinInputs;
Check checkUnmatchedRows;

/// The least wait that keeps every event which the run lost to the watermark, or only these.
std::optional<Fix> fixForLosses(const RunCopy& run, const std::vector<Seq>& only = {});

/// Sets how many they are, when they arrived and their usual delay. `events` is ascending, and not empty.
void describeEvents(const RunCopy& run, const std::vector<Seq>& events, Finding& finding);

/// Such as `from 11:00:03 to 11:29:58`.
std::string fromTo(const RunCopy& run, const TimeSpan& times);

/// Whether one of the run's inputs is disconnected at its end.
bool isAnyInputDown(const RunCopy& run);

/// A finding that points at a record.
Suspicion findingAt(const RunCopy& run, Seq seq, std::string title, std::string text);

/// Such as `3 of 120 events were`.
std::string shareOf(std::int64_t part, std::int64_t whole, std::string_view noun);

/// A fix of one duration, labelled like `Set idle timeout to 15s`.
Fix durationFix(std::string_view label, std::string path, Duration value);

} // namespace tidemark
