#pragma once

#include "view/picture.h"

namespace tidemark {

// What the things in a picture say under the pointer, in plain text.

std::string tooltipOf(const Picture& picture, const EventMark& mark);
std::string tooltipOf(const Picture& picture, const WindowShape& window);
std::string tooltipOf(const Lane& lane);
/// The point is a step of the watermark.
std::string tooltipOf(const Picture& picture, const WatermarkPoint& step);

} // namespace tidemark
