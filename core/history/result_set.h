#pragma once

#include "history/decision_log.h"

#include <queue>
#include <span>

namespace tidemark {

/// Sorts firings into the windows that they belong to, by the links between them. They must come newest first.
class FiringChains {
public:
    /// The firing is a past one of window number `window`.
    void expect(FiringId firing, std::size_t window) { m_expected.emplace(firing, window); }
    /// The number of the firing's window. That is `fresh` if no later firing follows this one.
    std::size_t meet(const DecisionLog& log, FiringId firing, std::size_t fresh);

private:
    std::priority_queue<std::pair<FiringId, std::size_t>> m_expected;
};

/// A window that has a result. `DecisionLog::result` gives its values.
struct WindowResult {
    KeyId key = 0;
    TimeSpan window;
    /// Windows without bounds are told apart by their number within their key.
    std::int64_t number = 0;
    /// Its first firing, or that of a session that merged into it.
    FiringId first = 0;
    FiringId last = 0;
};

/// What a consumer of a run ends up with: one result for each window, whatever the accumulation. A later firing
/// replaces those that it follows, and discarding panes add up.
class ResultSet {
public:
    /// Of the retained firings before `end`.
    ResultSet(const DecisionLog& log, FiringId end);
    /// Of these firings, in ascending order. They include every later firing of their windows.
    ResultSet(const DecisionLog& log, std::span<const FiringId> firings);

    /// By key, then by window.
    const std::vector<WindowResult>& all() const { return m_results; }
    std::span<const WindowResult> ofKey(KeyId key) const;

private:
    void add(const DecisionLog& log, FiringChains& chains, FiringId firing);
    void putInOrder();

    std::vector<WindowResult> m_results;
};

/// A result set, with what it takes to read it.
struct RunResults {
    const ResultSet& results;
    const DecisionLog& log;
    const Names& names;
    const std::vector<Aggregate>& aggregates;
};

/// A window in either of two result sets, or in both.
struct ResultPair {
    const WindowResult* a = nullptr;
    const WindowResult* b = nullptr;
    /// Both have it, with the same count and the same values of the aggregates that they share.
    bool isSame = false;
};

/// Lines up two result sets. A window goes by the text of its key and by its whole span.
std::vector<ResultPair> diff(const RunResults& a, const RunResults& b);

} // namespace tidemark
