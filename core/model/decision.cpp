#include "model/decision.h"

namespace tidemark {

std::string_view nameOf(Fate fate) {
    constexpr std::array kNames{"on_time",    "late",     "partial",  "dropped",
                                "unassigned", "filtered", "rejected", "control"};
    return kNames.at(static_cast<std::size_t>(fate));
}

std::string_view nameOf(Timing timing) {
    constexpr std::array kNames{"early", "on_time", "late"};
    return kNames.at(static_cast<std::size_t>(timing));
}

std::string_view nameOf(Cause cause) {
    constexpr std::array kNames{"watermark", "clock", "event", "count", "delay", "condition", "manual", "end_of_input"};
    return kNames.at(static_cast<std::size_t>(cause));
}

} // namespace tidemark
