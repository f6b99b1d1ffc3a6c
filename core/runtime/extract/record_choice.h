#pragma once

#include "analysis/explanation.h"
#include "analysis/run_copy.h"
#include "model/error.h"

#include <set>

namespace tidemark {

/// What an extract has to show again: the fates of some events, and the results of the windows in a range.
struct ExtractSubject {
    std::set<Seq> events;
    TimeSpan range;
    /// With one, only that key's windows count.
    std::optional<KeyId> key;
    /// The firings of those windows.
    std::vector<FiringId> firings;
};

/// Fails unless the selection is an event, a window or a range with events in it.
Expected<ExtractSubject> subjectOf(const RunCopy& run, const Selection& selection);

/// The subject's events, and the few records that put the watermark and the clock where they were each time that
/// mattered. With `lookBack`, it also takes every record in between, starting that many records before the first event.
std::set<Seq> chooseRecords(const RunCopy& run, const ExtractSubject& subject, std::optional<Seq> lookBack);

} // namespace tidemark
