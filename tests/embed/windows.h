#pragma once

#include <tidemark/tidemark.h>

#include <gmock/gmock.h>

namespace tidemark::embed {

using namespace std::chrono_literals;

inline std::shared_ptr<Window> started(const Config& config, const Options& options = {}) {
    auto window = makeWindow(config, options);
    window->start();
    return window;
}

/// What the channel holds now.
inline std::vector<Result> drain(Window& window) {
    std::vector<Result> results;
    while (std::optional<Result> result = window.tryRead())
        results.push_back(std::move(*result));
    return results;
}

inline Config eachRow() {
    return {.window = Counting{1}, .aggregates = {"sum(v)"}};
}

inline double sumOf(const Result& result) {
    return std::get<double>(result.values.at("sum(v)"));
}

inline std::vector<double> sumsOf(const std::vector<Result>& results) {
    std::vector<double> sums(results.size());
    std::ranges::transform(results, sums.begin(), sumOf);
    return sums;
}

} // namespace tidemark::embed
