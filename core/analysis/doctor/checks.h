#pragma once

#include "analysis/doctor/doctor.h"

namespace tidemark {

/// Each looks for one kind of trouble, and gives up early if `progress` says so.
using Check = std::optional<Finding>(const RunCopy& run, const Progress& progress);

Check checkRejected;
Check checkUnusedTimeField;
Check checkTimeUnit;
Check checkZone;
Check checkFutureTimestamp;
Check checkIdleOvertook;
Check checkBlockingPartition;
Check checkDropped;
Check checkStalled;
Check checkJoinInputs;

/// A finding that points at a record.
Finding findingAt(const RunCopy& run, Seq seq, std::string title, std::string text);

/// A fix of one duration, labelled like `Set idle timeout to 15s`.
Fix durationFix(std::string_view label, std::string path, Duration value);

} // namespace tidemark
