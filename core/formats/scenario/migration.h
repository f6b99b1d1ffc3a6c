#pragma once

#include "formats/scenario/json.h"

namespace tidemark {

/// The scenario in the newest format, with the same meaning. What is not a scenario of an older format stays as it is.
Json migrated(Json scenario);

/// The same for a scenario that was saved inside a file when there was only one format, so that it need not say which.
Json migratedFromFirstRelease(Json scenario);

/// Says its version, so that it keeps its meaning when a later format changes a default.
Json withVersion(const Json& scenario);

} // namespace tidemark
