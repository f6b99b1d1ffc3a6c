#pragma once

#include "analysis/doctor/doctor.h"

namespace tidemark {

/// A finding whose fixes have not been tried yet.
struct Suspicion : Finding {
    /// The best is first.
    std::vector<Fix> candidates;
    /// It has lost no event so far.
    bool isHarmless = false;
    /// Windows still wait for it at the end of the run.
    bool holdsBack = false;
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
Check checkEmptySubtask;
Check checkBlockingPartition;
Check checkSlowResults;
Check checkLateGroups;
Check checkDropped;
Check checkStalled;
Check checkJoinInputs;
Check checkUnmatchedRows;

/// What a kind of finding has to do with the results.
enum class Role {
    /// Some records never reach the windows, or their results lack a part.
    Gap,
    /// All events are misread.
    Misreading,
    /// It can be why events were lost, and no wait makes up for it.
    Disorder,
    /// It moves the watermark too far, or holds it back. A file in the wrong order looks just like it.
    Watermark,
    /// It is about the losses that no cause explains.
    Group,
    /// It is the losses themselves.
    Losses,
    /// Nothing moves the watermark on.
    Stall
};

struct Kind {
    std::string_view code;
    Check* check;
    Role role;
};

/// Causes come before their symptoms.
std::span<const Kind> allKinds();
/// Runs the check, and gives each suspicion its code.
std::vector<Suspicion> suspect(const Kind& kind, const RunCopy& run, const Progress& progress);

/// An idle timeout has closed windows to the events of the very partition that it took for idle.
bool overtakesData(const RunCopy& run, const Progress& progress);
/// A round wait that keeps every event which the run lost to the watermark.
std::optional<Fix> fixForLosses(const RunCopy& run);
/// A silence that one of so many equal partitions would rarely reach by chance.
Duration longSilence(const RunCopy& run, std::size_t partitions);
/// Idle timeouts that would end a silence of this length well before its end, the shortest first.
std::vector<Fix> idleTimeouts(const RunCopy& run, std::size_t partitions, Duration silence);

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
