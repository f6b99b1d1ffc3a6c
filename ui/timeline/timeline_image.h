#pragma once

#include "model/error.h"

#include <QString>

namespace tidemark {

class TimelineCanvas;

enum class ImageFormat { Png, Svg };

/// The timeline under its title, settings and legend. While comparing, the pinned one is beside it.
Expected<QByteArray> renderTimeline(const TimelineCanvas& canvas, ImageFormat format);
/// Writes that as SVG if the name says so, otherwise as PNG.
Expected<void> saveTimelineImage(const TimelineCanvas& canvas, const QString& path);

} // namespace tidemark
