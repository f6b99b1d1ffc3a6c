#include "history/run_view.h"

#include <cmath>

namespace tidemark {

RunView::RunView(const Journal& facts, Run& decisions, Position at, TimeBase base)
    : journal(facts), run(decisions), engine(decisions.engineAt(facts, at)),
      position(at >= facts.end() ? decisions.head() : std::min(at, decisions.head())),
      times{base, facts.firstArrival().value_or(std::max(facts.end().clock, Timestamp()))} {
    if (base == TimeBase::Seconds && !TimeSpan{Timestamp(-kDay), Timestamp(kDay)}.contains(times.origin))
        times.base = TimeBase::Utc;
}

Position RunView::arrivalOf(Seq seq) const {
    return journal.empty() ? position : journal.after(std::max(seq, journal.firstSeq()));
}

TaskId RunView::taskOfRecord(Seq seq) const {
    if (!engine.hasTasks())
        return 0;
    const Event event = journal.event(seq);
    return event.kind == EventKind::Data ? engine.taskOf(event.key) : kNoTask;
}

std::optional<WatermarkStep> RunView::stepReaching(TaskId task, Timestamp value, Seq since) const {
    const std::optional<WatermarkStep> step = log().stepReaching(task, value, since);
    return step && positionOf(*step) <= position ? step : std::nullopt;
}

std::optional<Position> RunView::whenWatermarkReached(TaskId task, Timestamp value, Seq since) const {
    const bool isReached = value <= engine.watermark(task);
    if (!usesEventTime() && isReached)
        return std::min(position, {journal.at(minus(value, Duration(1))).seq, std::min(value, position.clock)});
    if (const std::optional<WatermarkStep> step = stepReaching(task, value, since))
        return positionOf(*step);
    // One step stands for a whole ramp of following the clock, and the playhead may be on it.
    return isReached ? std::optional(position) : std::nullopt;
}

std::string RunView::valueText(Cell cell) const {
    if (cell.isMissing())
        return "–";
    return cell.isNumber() ? formatValue(cell.number()) : journal.names().text(cell.text()).text;
}

std::string formatValue(double value) {
    const double size = std::abs(value);
    return size >= 1e5 && size < 1e15 ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
}

} // namespace tidemark
