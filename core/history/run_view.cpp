#include "history/run_view.h"

#include <cmath>

namespace tidemark {

RunView::RunView(const Journal& facts, Run& decisions, Position at, TimeBase base)
    : journal(facts), run(decisions), engine(decisions.engineAt(facts, at)), position(std::min(at, decisions.head())),
      times{base, facts.firstArrival().value_or(std::max(facts.end().clock, Timestamp()))} {}

Position RunView::arrivalOf(Seq seq) const {
    return journal.empty() ? position : journal.after(std::max(seq, journal.firstSeq()));
}

std::optional<Position> RunView::whenWatermarkReached(Timestamp value) const {
    if (value > engine.watermark())
        return std::nullopt;
    if (!usesEventTime())
        return std::min(position, {journal.at(minus(value, Duration(1))).seq, std::min(value, position.clock)});
    const std::optional<WatermarkStep> step = log().stepReaching(value);
    return step ? std::min(position, {step->after(), step->at}) : position;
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
