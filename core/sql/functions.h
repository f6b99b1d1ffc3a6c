#pragma once

#include "model/time.h"

struct sqlite3;

namespace tidemark {

/// Adds `stddev`, `median`, `percentile`, and `window_start` and `window_end`, which read `window` when they are
/// called.
void addSqlFunctions(sqlite3* database, const TimeSpan& window);

/// The name of a SQLite file system whose current time is the last `setFiringClock` on the calling thread.
const char* firingClockVfs();
void setFiringClock(Timestamp now);

} // namespace tidemark
