#include "exchange/foreign_duration.h"

#include "model/text.h"
#include "model/time_text.h"
#include "values/field_value.h"

namespace tidemark::importing {
namespace {

/// Each unit's spellings, between spaces, and its nanoseconds.
constexpr std::array<std::pair<std::string_view, double>, 8> kForeignUnits{{
    {" ns nsec nanos ", 1},
    {" us µs μs usec ", 1e3},
    {" ms msec millis ", 1e6},
    {" s sec secs second seconds ", 1e9},
    {" m min mins minute minutes ", 60e9},
    {" h hr hrs hour hours ", 3600e9},
    {" d day days ", 86400e9},
    {" w week weeks ", 7 * 86400e9},
}};
constexpr double kLongestNanoseconds = 100 * 365 * 86400e9;

} // namespace

double foreignNanoseconds(std::string_view text, const Origin& origin) {
    std::string_view rest = trimmed(text);
    if (rest == "0")
        return 0;
    const auto take = [&](std::size_t length) {
        const std::string_view taken = rest.substr(0, length);
        rest = trimmed(rest.substr(taken.size()));
        return taken;
    };
    double total = 0;
    do {
        const std::optional<double> number = parseNumber(take(rest.find_first_not_of("0123456789.")));
        const std::string name = fmt::format(" {} ", take(rest.find_first_of("0123456789. ")));
        const auto* unit = std::ranges::find_if(
            kForeignUnits, [&](const auto& each) { return each.first.find(name) != std::string_view::npos; });
        if (!number || unit == kForeignUnits.end())
            refuse(origin.line, "{}: {} is not a duration: write a number and a unit, such as 500ms, 5s or 1m",
                   origin.name, quotedExcerpt(text));
        total += *number * unit->second;
    } while (!rest.empty());
    if (total > kLongestNanoseconds)
        refuse(origin.line, "{}: {} is over 100 years", origin.name, quotedExcerpt(text));
    return total;
}

void setDuration(Draft& draft, const std::string& path, std::string_view text, const Origin& origin) {
    const std::chrono::nanoseconds exact(std::llround(foreignNanoseconds(text, origin)));
    const Duration span = std::chrono::ceil<Duration>(exact);
    if (span != exact)
        draft.warn(origin.line, "{} is rounded up to {}", origin.name, formatDuration(span));
    draft.set(path, formatDuration(span), origin);
}

} // namespace tidemark::importing
