#include "model/spelling.h"

#include "model/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tidemark {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
    if (from.size() > 2 * to.size() + 2) // too unlike to be worth counting
        return from.size();
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : lowerCase(from)) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

bool resembles(std::string_view written, std::string_view meant) {
    const std::size_t distance = editDistance(written, meant);
    return distance < meant.size() && distance <= std::max<std::size_t>(2, meant.size() / 4);
}

std::string_view closestTo(std::string_view written, std::span<const std::string_view> candidates) {
    const auto best = std::ranges::min_element(candidates, {}, [&](auto word) { return editDistance(written, word); });
    if (best != candidates.end() && resembles(written, *best))
        return *best;
    constexpr std::size_t kShortestPart = 4;
    const auto whole = std::ranges::find_if(candidates, [&](std::string_view word) {
        return written.size() >= kShortestPart && word.find(written) != std::string_view::npos;
    });
    return whole == candidates.end() ? std::string_view() : *whole;
}

std::string listAlternatives(std::span<const std::string_view> words) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0)
            text += i + 1 == words.size() ? " or " : ", ";
        text += words[i];
    }
    return text;
}

} // namespace tidemark
