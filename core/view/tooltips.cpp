#include "view/tooltips.h"

#include "analysis/phrases.h"
#include "model/time_text.h"

namespace tidemark {

std::string tooltipOf(const Picture& picture, const EventMark& mark) {
    const TimeDisplay& times = picture.times;
    std::string text =
        fmt::format("{} #{}: {}\nevent time {}", mark.outcome ? "Row from record" : "Event", mark.seq,
                    mark.outcome ? std::string(nameOf(*mark.outcome)) : labelOf(mark.fate), times.exact(mark.time));
    if (!picture.hasMadeUpClock)
        text += fmt::format("\narrival {}, a delay of {}", times.exact(mark.arrival),
                            describeDuration(elapsed(mark.time, mark.arrival)));
    if (mark.isUnmatched)
        text += "\nfound no partner in the join";
    if (picture.inputNames.size() > 1 && !mark.outcome)
        text += "\nfrom " + picture.inputNames[mark.input];
    return text;
}

std::string tooltipOf(const Picture& picture, const WindowShape& window) {
    std::string text = fmt::format("Window {}: {}", picture.times.span(window.extent), labelOf(window.state));
    if (picture.job)
        text += "\n" + window.label;
    else if (!window.label.empty())
        text += fmt::format("\n{}, from {}", window.label, countOf(window.count, "event"));
    if (!window.panes.empty() && window.key != kAllKeys)
        text += fmt::format("\nlast fired {} at {}", labelOf(window.panes.back().timing),
                            picture.times.exact(window.panes.back().when.clock));
    if (window.earlierPanes > 0)
        text += fmt::format("\nnot drawn: {} of it", countOf(window.earlierPanes, "more firing"));
    if (window.closed)
        text += "\nclosed at " + picture.times.exact(window.closed->clock);
    if (!window.ended && picture.policy.window.isTimed() && !picture.hidesWatermark)
        text += fmt::format("\n{} when the {} reaches {}", picture.firesAtEnd ? "fires" : "closes",
                            picture.policy.time == TimeDomain::Event ? "watermark" : "clock",
                            picture.times.exact(window.extent.end));
    return text;
}

std::string tooltipOf(const Lane& lane) {
    return fmt::format("{}: {}, {} lost\nClick to show this key alone, or all keys again", lane.label,
                       countOf(lane.events, "event"), formatCount(lane.lost));
}

std::string tooltipOf(const Picture& picture, const WatermarkPoint& step) {
    return fmt::format("At {}, {} moved the watermark to {}", picture.times.exact(step.when.clock),
                       describeMover(step.cause.value(), step.when.seq), picture.times.exact(step.value));
}

} // namespace tidemark
