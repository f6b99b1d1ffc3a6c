#pragma once

#include "history/journal.h"

#include <string>

namespace tidemark {

/// Points at something that cannot be selected: the watermark, or where an event is about to arrive.
struct Callout {
    Timestamp time;
    Position when;
    std::string text;
};

} // namespace tidemark
