#pragma once

#include "history/snapshot.h"
#include "model/error.h"
#include "view/view_request.h"

#include <QString>

namespace tidemark {

Expected<void> checkFitsMovingPicture(const Snapshot& run);

/// Plays a small run from its start to its end, into a GIF for a slide. `view` says which view and which stage.
Expected<void> saveMovingPicture(const Snapshot& run, ViewRequest view, const QString& path,
                                 const Progress& progress = {});

} // namespace tidemark
