#include "model/window_geometry.h"

#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {

std::string TumblingWindows::describe() const {
    return "windows of " + formatDuration(size);
}

std::string SlidingWindows::describe() const {
    return fmt::format("windows of {} that start every {}", formatDuration(size), formatDuration(slide));
}

std::string CumulatingWindows::describe() const {
    return fmt::format("windows that grow by {} up to {}", formatDuration(step), formatDuration(size));
}

std::string SessionWindows::describe() const {
    return "sessions with a gap of " + formatDuration(gap);
}

std::string CountingWindows::describe() const {
    return "windows of " + countOf(count, "event") + (slide == count ? "" : ", every " + formatCount(slide));
}

WindowGeometry WindowSettings::geometry() const {
    switch (type) {
    case WindowType::Tumbling:
        return TumblingWindows{size};
    case WindowType::Sliding:
        return SlidingWindows{size, slide};
    case WindowType::Cumulating:
        return CumulatingWindows{size, step};
    case WindowType::Session:
        return SessionWindows{gap};
    case WindowType::Counting:
        return CountingWindows{count, countSlide};
    case WindowType::Global:
        break;
    }
    return GlobalWindows{};
}

WindowTraits WindowSettings::traits() const {
    return std::visit([](const auto& windows) { return windows.traits(); }, geometry());
}

std::string WindowSettings::describe() const {
    return std::visit([](const auto& windows) { return windows.describe(); }, geometry());
}

} // namespace tidemark
