#include "cli/conformance/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace tidemark::conformance {
namespace {

using nlohmann::json;

bool isSameValue(const json& expected, const json& actual) {
    if (!expected.is_number_float() || !actual.is_number())
        return expected == actual;
    const auto left = expected.get<double>();
    const auto right = actual.get<double>();
    return std::abs(left - right) <= 1e-9 * std::max({1.0, std::abs(left), std::abs(right)});
}

Fault difference(const json& expected, const json& actual, const std::string& place);

/// Fields that `expected` does not name may be anything.
Fault objectDifference(const json& expected, const json& actual, const std::string& place) {
    for (const auto& field : expected.items()) {
        const std::string path = place + "." + field.key();
        if (!actual.contains(field.key()))
            return path + " is missing";
        if (Fault fault = difference(field.value(), actual[field.key()], path))
            return fault;
    }
    return {};
}

Fault arrayDifference(const json& expected, const json& actual, const std::string& place) {
    for (std::size_t i = 0; i < std::min(expected.size(), actual.size()); ++i) {
        if (Fault fault = difference(expected[i], actual[i], fmt::format("{}[{}]", place, i)))
            return fault;
    }
    if (expected.size() != actual.size())
        return fmt::format("{}: expected {} items, got {}", place, expected.size(), actual.size());
    return {};
}

Fault difference(const json& expected, const json& actual, const std::string& place) {
    if (expected.is_object() && actual.is_object())
        return objectDifference(expected, actual, place);
    if (expected.is_array() && actual.is_array())
        return arrayDifference(expected, actual, place);
    if (!isSameValue(expected, actual))
        return fmt::format("{}: expected {}, got {}", place, expected.dump(), actual.dump());
    return {};
}

json rowsOfType(const json& rows, const std::string& type) {
    json chosen = json::array();
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(chosen),
                 [&](const json& row) { return row.value("type", "") == type; });
    return chosen;
}

json column(const json& rows, const char* name) {
    json values = json::array();
    for (const json& row : rows)
        values.push_back(row.value(name, json()));
    return values;
}

/// The order of results matters only within a window.
Fault resultsDifference(const json& expected, const json& actual, const std::string& type) {
    struct Results {
        json expected = json::array();
        json actual = json::array();
    };
    const auto windowOf = [](const json& row) {
        return json::array({row.value("key", json()), row.value("start", json()), row.value("end", json())}).dump();
    };
    std::map<std::string, Results> windows;
    for (const json& row : expected)
        windows[windowOf(row)].expected.push_back(row);
    for (const json& row : actual)
        windows[windowOf(row)].actual.push_back(row);
    for (const auto& [window, results] : windows) {
        if (Fault fault = difference(results.expected, results.actual, type + window))
            return fault;
    }
    return {};
}

/// The rules that hold for every run.
Fault inconsistency(const json& rows) {
    if (rows.empty() || rows.back().value("type", "") != "summary")
        return "the last line is not a summary";
    std::int64_t fates = 0;
    for (const char* fate : {"on_time", "late", "partial", "dropped", "unassigned", "filtered", "rejected", "control"})
        fates += rows.back().value(fate, std::int64_t{0});
    if (rows.back().value("records", json()) != fates)
        return "the summary's fates do not add up to its records";
    json clock;
    for (const json& row : rows) {
        if (row.contains("at") && row["at"] < std::exchange(clock, row["at"]))
            return "\"at\" goes backwards";
    }
    return {};
}

} // namespace

Fault judgeRun(const json& expect, const json& rows) {
    if (Fault fault = inconsistency(rows))
        return fault;
    for (const char* type : {"fired", "retract"}) {
        if (!expect.contains(type))
            continue;
        if (Fault fault = resultsDifference(expect[type], rowsOfType(rows, type), type))
            return fault;
    }
    const json dropped = column(rowsOfType(rows, "dropped"), "seq");
    if (Fault fault = difference(expect.value("dropped", dropped), dropped, "dropped"))
        return fault;
    return difference(expect.value("summary", json::object()), rows.back(), "summary");
}

Fault judgeFindings(const json& expectedCodes, const json& rows) {
    const json codes = column(rowsOfType(rows, "finding"), "code");
    return difference(expectedCodes, codes.empty() ? codes : json::array({codes[0]}), "first finding");
}

} // namespace tidemark::conformance
