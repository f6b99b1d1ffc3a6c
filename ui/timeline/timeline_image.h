#pragma once

#include "model/error.h"

#include <QString>

namespace tidemark {

class TimelineCanvas;

/// Writes the timeline under its legend: as SVG if the name says so, otherwise as PNG.
Expected<void> saveTimelineImage(const TimelineCanvas& canvas, const QString& path);

} // namespace tidemark
