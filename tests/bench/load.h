#pragma once

#include "support/scenarios.h"

#include <random>

namespace tidemark::bench {

constexpr std::int64_t kLoadStart = 1'767'225'600'000;

/// The reference load: 10,000 events a second over 1,000 keys, with exponential delays of mean 300 ms. One event in a
/// hundred is up to 5 s later still.
class ReferenceLoad {
public:
    explicit ReferenceLoad(std::int64_t keys = 1000) : m_keys(static_cast<std::uint64_t>(keys)) {}

    void appendLine(std::string& text);
    /// The same, but for when it happened and arrived.
    void appendLine(std::string& text, std::int64_t time, std::int64_t arrival);

private:
    std::uint64_t m_keys;
    std::mt19937_64 m_random{1};
    std::int64_t m_count = 0;
};

/// A file of so many lines of it, written on first use.
std::string referenceFile(std::int64_t lines, std::int64_t keys = 1000);

/// `window` is `tumbling`, `session` or `sliding`.
Json referenceScenario(const std::string& path, const std::string& window, const Edits& edits = {});

} // namespace tidemark::bench
