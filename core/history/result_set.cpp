#include "history/result_set.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

auto nameWithinKey(const WindowResult& result) {
    return std::pair(result.window, result.number);
}

bool isSameValue(const RunResults& a, Cell one, const RunResults& b, Cell other) {
    if (one.isText() && other.isText())
        return a.names.text(one.text()).text == b.names.text(other.text()).text;
    // Sums taken in another order may differ in their last digits.
    return one == other || (one.isNumber() && other.isNumber() &&
                            std::abs(one.number() - other.number()) <= 1e-9 * std::max(std::abs(one.number()), 1e-3));
}

bool isSameResult(const RunResults& a, const WindowResult& inA, const RunResults& b, const WindowResult& inB) {
    const WindowValues one = a.log.result(inA.last);
    const WindowValues other = b.log.result(inB.last);
    for (std::size_t index = 0; index < a.aggregates.size(); ++index) {
        const auto twin = std::ranges::find(b.aggregates, a.aggregates[index]);
        if (twin != b.aggregates.end() &&
            !isSameValue(a, one.values[index], b, other.values.begin()[twin - b.aggregates.begin()]))
            return false;
    }
    return one.count == other.count;
}

} // namespace

std::size_t FiringChains::meet(const DecisionLog& log, FiringId firing, std::size_t fresh) {
    std::size_t window = fresh;
    for (; !m_expected.empty() && m_expected.top().first >= firing; m_expected.pop()) {
        if (m_expected.top().first == firing)
            window = m_expected.top().second;
    }
    for (const FiringId earlier : log.predecessors(firing))
        expect(earlier, window);
    return window;
}

ResultSet::ResultSet(const DecisionLog& log, FiringId end) {
    FiringChains chains;
    for (FiringId firing = end - 1; firing >= log.firstFiring(); --firing)
        add(log, chains, firing);
    putInOrder();
}

ResultSet::ResultSet(const DecisionLog& log, std::span<const FiringId> firings) {
    FiringChains chains;
    std::for_each(firings.rbegin(), firings.rend(), [&](FiringId firing) { add(log, chains, firing); });
    putInOrder();
}

void ResultSet::add(const DecisionLog& log, FiringChains& chains, FiringId firing) {
    const std::size_t index = chains.meet(log, firing, m_results.size());
    if (index == m_results.size())
        m_results.push_back({.key = log.firings()[firing].key, .window = log.firings()[firing].window, .last = firing});
    m_results[index].first = firing;
}

void ResultSet::putInOrder() {
    std::ranges::sort(m_results, {},
                      [](const WindowResult& result) { return std::tuple(result.key, result.window, result.last); });
    auto kept = m_results.begin();
    for (WindowResult result : m_results) {
        const bool isRepeat =
            kept != m_results.begin() && kept[-1].key == result.key && kept[-1].window == result.window;
        if (isRepeat && result.window.isEndless())
            result.number = kept[-1].number + 1;
        else if (isRepeat) // it was opened again after closing, and its new result overwrites the old
            result.first = (--kept)->first;
        *kept++ = result;
    }
    m_results.erase(kept, m_results.end());
}

std::span<const WindowResult> ResultSet::ofKey(KeyId key) const {
    return std::ranges::equal_range(m_results, key, {}, &WindowResult::key);
}

std::vector<ResultPair> diff(const RunResults& a, const RunResults& b) {
    absl::flat_hash_map<std::string_view, KeyId, std::hash<std::string_view>, std::equal_to<>> keysOfB;
    for (KeyId key = 0; key < b.names.keyCount(); ++key)
        keysOfB.emplace(b.names.keyText(key), key);

    std::vector<ResultPair> pairs;
    std::vector<bool> isPaired(b.results.all().size());
    for (const WindowResult& inA : a.results.all()) {
        const auto key = keysOfB.find(a.names.keyText(inA.key));
        const auto candidates = key == keysOfB.end() ? std::span<const WindowResult>() : b.results.ofKey(key->second);
        const auto inB = std::ranges::lower_bound(candidates, nameWithinKey(inA), {}, nameWithinKey);
        if (inB == candidates.end() || nameWithinKey(*inB) != nameWithinKey(inA)) {
            pairs.push_back({&inA});
            continue;
        }
        isPaired[static_cast<std::size_t>(&*inB - b.results.all().data())] = true;
        pairs.push_back({&inA, &*inB, isSameResult(a, inA, b, *inB)});
    }
    for (std::size_t index = 0; index < isPaired.size(); ++index) {
        if (!isPaired[index])
            pairs.push_back({nullptr, &b.results.all()[index]});
    }
    return pairs;
}

} // namespace tidemark
