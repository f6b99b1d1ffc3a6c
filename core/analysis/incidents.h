#pragma once

#include "analysis/explanation.h"

namespace tidemark {

/// A stall is the watermark standing still for longer than a window, and than five of its usual steps.
enum class IncidentKind { Drop, LateFiring, Stall };

struct Incident {
    Position when;
    Selection subject;
    /// Where on the timeline it is; infinite if nowhere.
    Timestamp time = kMinusInfinity;
};

/// The nearest to `from`, leaving that out, on the way to `to`, which may lie before it.
std::optional<Incident> findIncident(const Run& run, const Journal& journal, IncidentKind kind, Position from,
                                     Position to);

} // namespace tidemark
