#pragma once

#include "model/error.h"
#include "timeline/painters.h"

#include <QImage>

namespace tidemark {

class TimelineCanvas;

enum class ImageFormat { Png, Svg };

/// The timeline under its title, settings and legend. While comparing, the pinned one is beside it.
Expected<QByteArray> renderTimeline(const TimelineCanvas& canvas, ImageFormat format);
/// A picture under its legend, in the light colours that suit a page or a slide. Any thread may paint one.
struct Figure {
    const Picture& picture;
    Highlight highlight;
    QSize size{960, 420};
    int textPixels = 12;

    QImage image(double sharpness) const;
    QByteArray svg() const;
};

/// As PNG.
QByteArray renderFigure(const Picture& picture, const std::vector<Finding>& findings);
/// Writes the timeline as SVG if the name says so, otherwise as PNG.
Expected<void> saveTimelineImage(const TimelineCanvas& canvas, const QString& path);

} // namespace tidemark
