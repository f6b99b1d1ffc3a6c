#pragma once

#include "analysis/doctor/doctor.h"
#include "model/error.h"
#include "view/picture.h"

#include <QString>

namespace tidemark {

class TimelineCanvas;

enum class ImageFormat { Png, Svg };

/// The timeline under its title, settings and legend. While comparing, the pinned one is beside it.
Expected<QByteArray> renderTimeline(const TimelineCanvas& canvas, ImageFormat format);
/// A picture under its legend, as PNG, in a size and in colours that suit a page.
QByteArray renderFigure(const Picture& picture, const std::vector<Finding>& findings);
/// Writes the timeline as SVG if the name says so, otherwise as PNG.
Expected<void> saveTimelineImage(const TimelineCanvas& canvas, const QString& path);

} // namespace tidemark
