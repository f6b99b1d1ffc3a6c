#pragma once

#include "analysis/explanation.h"

namespace tidemark {

/// A stall is a time in which the watermark stands still. It must last longer than a window, and more than five times
/// as long as the usual pause between two steps of the watermark.
enum class IncidentKind { Drop, LateFiring, Stall };

struct Incident {
    Position when;
    Selection subject;
    /// Where on the timeline it is; infinite if nowhere.
    Timestamp time = kMinusInfinity;
};

/// Finds the first incident on the way from `from` to `to`, forwards or backwards. One at `from` itself does not count.
std::optional<Incident> findIncident(const Run& run, const Journal& journal, IncidentKind kind, Position from,
                                     Position to);

} // namespace tidemark
