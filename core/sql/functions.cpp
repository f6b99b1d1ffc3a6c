#include "sql/functions.h"

#include <sqlite3.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace tidemark {
namespace {

thread_local Timestamp firingClock;

/// SQLite zeroes it. Its numbers come from SQLite's heap, so that they count against the memory limit.
struct Samples {
    double* numbers;
    std::size_t count;
    double quantile;
};

/// An integer, or a number above 1, is a percentage. Engines differ, and `0.95` can only mean one thing.
double quantileOf(sqlite3_value* value) {
    const double number = sqlite3_value_double(value);
    const int type = sqlite3_value_numeric_type(value);
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        return -1;
    return type == SQLITE_FLOAT && number <= 1 ? number : number / 100;
}

void addSample(sqlite3_context* context, int count, sqlite3_value** arguments) {
    auto* samples = static_cast<Samples*>(sqlite3_aggregate_context(context, sizeof(Samples)));
    const int type = sqlite3_value_numeric_type(arguments[0]);
    if (samples == nullptr || (type != SQLITE_INTEGER && type != SQLITE_FLOAT))
        return;
    samples->quantile = count > 1 ? quantileOf(arguments[1]) : 0.5;
    if (samples->quantile < 0 || samples->quantile > 1) {
        sqlite3_result_error(context, "percentile() takes a percentage from 0 to 100, or a fraction such as 0.95", -1);
        return;
    }
    if ((samples->count & (samples->count - 1)) == 0) {
        void* larger =
            sqlite3_realloc64(samples->numbers, std::max<std::size_t>(2 * samples->count, 1) * sizeof(double));
        if (larger == nullptr) {
            sqlite3_result_error_nomem(context);
            return;
        }
        samples->numbers = static_cast<double*>(larger);
    }
    samples->numbers[samples->count++] = sqlite3_value_double(arguments[0]);
}

double standardDeviation(std::span<double> numbers, double /*quantile*/) {
    const auto count = static_cast<double>(numbers.size());
    const double mean = std::accumulate(numbers.begin(), numbers.end(), 0.0) / count;
    double squares = 0;
    for (const double number : numbers)
        squares += (number - mean) * (number - mean);
    return numbers.size() > 1 ? std::sqrt(squares / (count - 1)) : NAN;
}

double interpolatedQuantile(std::span<double> numbers, double quantile) {
    std::ranges::sort(numbers);
    const double rank = quantile * static_cast<double>(numbers.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(numbers[below], numbers[std::min(below + 1, numbers.size() - 1)], rank - std::floor(rank));
}

/// SQLite turns NaN into NULL.
template <double (*Summarise)(std::span<double>, double)>
void finishSamples(sqlite3_context* context) {
    const auto* samples = static_cast<Samples*>(sqlite3_aggregate_context(context, 0));
    if (samples == nullptr)
        return;
    if (samples->count > 0 && samples->quantile >= 0 && samples->quantile <= 1)
        sqlite3_result_double(context, Summarise({samples->numbers, samples->count}, samples->quantile));
    sqlite3_free(samples->numbers);
}

void giveMillis(sqlite3_context* context, int /*count*/, sqlite3_value** /*arguments*/) {
    const Timestamp time = *static_cast<const Timestamp*>(sqlite3_user_data(context));
    if (!isFinite(time))
        sqlite3_result_null(context);
    else if (toMicros(time) % 1000 == 0)
        sqlite3_result_int64(context, toMicros(time) / 1000);
    else
        sqlite3_result_double(context, static_cast<double>(toMicros(time)) / 1000);
}

} // namespace

void addSqlFunctions(sqlite3* database, const TimeSpan& window) {
    const auto addAggregate = [&](const char* name, int arguments, void (*finish)(sqlite3_context*)) {
        sqlite3_create_function(database, name, arguments, SQLITE_UTF8, nullptr, nullptr, addSample, finish);
    };
    addAggregate("stddev", 1, finishSamples<standardDeviation>);
    addAggregate("median", 1, finishSamples<interpolatedQuantile>);
    addAggregate("percentile", 2, finishSamples<interpolatedQuantile>);
    for (const auto& [name, time] : {std::pair("window_start", &window.start), std::pair("window_end", &window.end)})
        sqlite3_create_function(database, name, 0, SQLITE_UTF8, const_cast<Timestamp*>(time), giveMillis, nullptr,
                                nullptr);
}

const char* firingClockVfs() {
    static sqlite3_vfs vfs = [] {
        sqlite3_vfs copy = *sqlite3_vfs_find(nullptr);
        copy.zName = "tidemark";
        copy.xCurrentTimeInt64 = [](sqlite3_vfs*, sqlite3_int64* julianMillis) {
            constexpr std::int64_t kEpochInJulianMillis = 210'866'760'000'000;
            *julianMillis = kEpochInJulianMillis + floorDiv(toMicros(firingClock), 1000);
            return SQLITE_OK;
        };
        return copy;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&vfs, 0);
    return vfs.zName;
}

void setFiringClock(Timestamp now) {
    firingClock = now;
}

} // namespace tidemark
