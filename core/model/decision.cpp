#include "model/decision.h"

namespace tidemark {

std::string_view nameOf(Fate fate) {
    switch (fate) {
    case Fate::OnTime:
        return "on_time";
    case Fate::Late:
        return "late";
    case Fate::Partial:
        return "partial";
    case Fate::Dropped:
        return "dropped";
    case Fate::Unassigned:
        return "unassigned";
    case Fate::Filtered:
        return "filtered";
    case Fate::Rejected:
        return "rejected";
    case Fate::Control:
        return "control";
    }
    return {};
}

std::string_view nameOf(Timing timing) {
    switch (timing) {
    case Timing::Early:
        return "early";
    case Timing::OnTime:
        return "on_time";
    case Timing::Late:
        return "late";
    }
    return {};
}

std::string_view nameOf(Cause cause) {
    switch (cause) {
    case Cause::Watermark:
        return "watermark";
    case Cause::Clock:
        return "clock";
    case Cause::Event:
        return "event";
    case Cause::Count:
        return "count";
    case Cause::Delay:
        return "delay";
    case Cause::Condition:
        return "condition";
    case Cause::Manual:
        return "manual";
    case Cause::EndOfInput:
        return "end_of_input";
    case Cause::Batch:
        return "batch";
    }
    return {};
}

} // namespace tidemark
