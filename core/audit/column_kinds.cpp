#include "audit/column_kinds.h"

#include "audit/written_number.h"
#include "formats/records/time_fields.h"
#include "model/text.h"

namespace tidemark {
namespace {

/// Of the column's first values. It is zero if there are none.
double shareSuiting(const JobOutput::Column& column, const std::function<bool(const std::string&)>& suits) {
    constexpr double kSampleRows = 200;
    double filled = 0;
    double suiting = 0;
    for (std::size_t row = 0; row < column.cells.size() && filled < kSampleRows; ++row) {
        filled += column.cells[row] ? 1 : 0;
        suiting += column.cells[row] && suits(*column.cells[row]) ? 1 : 0;
    }
    return suiting / std::max(filled, 1.0);
}

Timestamp timeInCell(const std::string& text) {
    return likelyTime({.kind = FieldKind::Cell, .text = text}, DateOrder::Unknown);
}

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::count(choices, text) > 0;
}

} // namespace

bool holdsMostly(const JobOutput::Column& column, const std::function<bool(const std::string&)>& suits) {
    return shareSuiting(column, suits) > 0.9;
}

bool holdsTimes(const JobOutput::Column& column) {
    return holdsMostly(column, [](const std::string& text) { return isFinite(timeInCell(text)); });
}

bool holdsCounts(const JobOutput::Column& column) {
    return holdsMostly(column, [](const std::string& text) {
        return text.size() < 10 && text.find_first_not_of("0123456789") == std::string::npos;
    });
}

bool holdsAmounts(const JobOutput& output, const JobOutput::Column& column, const RunCopy& run) {
    if (output.isOfTidemark &&
        (isOneOf(column.name, {"at", "pane", "watermark", "first", "last"}) || column.name.starts_with("members")))
        return false;
    // A revenue in cents can look like a time, but hardly like one of this very month.
    const auto isTimeOfRun = [&](const std::string& text) {
        const Timestamp time = timeInCell(text);
        return isFinite(time) && TimeSpan{minus(run.journal.firstArrival().value_or(run.until.clock), 30 * kDay),
                                          plus(run.until.clock, 30 * kDay)}
                                     .contains(time);
    };
    return shareSuiting(column, [](const std::string& text) { return writtenNumberOf(text).has_value(); }) >= 0.5 &&
           !holdsMostly(column, isTimeOfRun);
}

bool isWindowTime(const JobOutput::Column& column) {
    return lowerCase(column.name).ends_with("window_time") || holdsMostly(column, [](const std::string& text) {
               const Timestamp time = timeInCell(text);
               return isFinite(time) && (time + kMillisecond).time_since_epoch() % kSecond == kZeroDuration;
           });
}

bool marksRetractions(const JobOutput::Column& column) {
    return std::ranges::all_of(column.cells, [&](const std::optional<std::string>& text) {
        return !text || (column.name == "op" && isOneOf(*text, {"+I", "+U", "-U", "-D"})) ||
               (column.name == "type" && isOneOf(*text, {"fired", "retract"}));
    });
}

bool isRepeatedCount(const JobOutput& output, const JobOutput::Column& column) {
    return output.isOfTidemark && isOneOf(column.name, {"values.count", "count_2"});
}

} // namespace tidemark
