#include "analysis/comparison.h"

#include "model/text.h"
#include "model/time_text.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace tidemark {
namespace {

struct FirstAndLast {
    FiringId first;
    FiringId last;
};

/// A key's number in both runs, and a window's bounds. A window without bounds goes by its pane.
using WindowName = std::tuple<std::size_t, std::int64_t, std::int64_t>;
using KeyNumbers = absl::flat_hash_map<std::string, std::size_t>;
using FiredWindows = absl::flat_hash_map<WindowName, FirstAndLast>;

FiredWindows firedWindows(const RunCopy& run, KeyNumbers& keyNumbers) {
    std::vector<std::size_t> numbers;
    for (KeyId key = 0; key < run.journal.names().keyCount(); ++key) {
        std::string packed;
        for (const KeyPart& part : run.journal.names().keyParts(key))
            appendKeyPart(packed, part);
        numbers.push_back(keyNumbers.try_emplace(packed, keyNumbers.size()).first->second);
    }
    FiredWindows windows;
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
        const FiringFacts& firing = run.log.firings()[id];
        const WindowName name{numbers[firing.key], toMicros(firing.window.start),
                              firing.window.isEndless() ? firing.pane : toMicros(firing.window.end)};
        windows.try_emplace(name, FirstAndLast{id, id}).first->second.last = id;
    }
    return windows;
}

bool isSameValue(const RunCopy& a, Cell one, const RunCopy& b, Cell other) {
    if (one.isText() && other.isText())
        return a.journal.names().text(one.text()).text == b.journal.names().text(other.text()).text;
    // Sums taken in another order may differ in their last digits.
    return one == other || (one.isNumber() && other.isNumber() &&
                            std::abs(one.number() - other.number()) <= 1e-12 * std::abs(one.number()));
}

/// By the count, and the aggregates that both have.
bool isSameResult(const RunCopy& a, FiringId inA, const RunCopy& b, FiringId inB) {
    const std::vector<Aggregate>& others = b.policy().aggregates;
    for (std::size_t index = 0; index < a.policy().aggregates.size(); ++index) {
        const auto twin = std::ranges::find(others, a.policy().aggregates[index]);
        if (twin != others.end() && !isSameValue(a, a.log.value(inA, index), b,
                                                 b.log.value(inB, static_cast<std::size_t>(twin - others.begin()))))
            return false;
    }
    return a.log.firings()[inA].count == b.log.firings()[inB].count;
}

std::string summarise(const Comparison& comparison, const RunCopy& a, const RunCopy& b) {
    std::string text = fmt::format("{} changed fate: A loses {}, B {}. {} changed.",
                                   countOf(std::ssize(comparison.events), "event"), formatCount(a.counts.lost()),
                                   formatCount(b.counts.lost()), countOf(std::ssize(comparison.results), "result"));
    const auto lag = [](Duration later) {
        return later == kNoTime ? "at the same time"
                                : describeDuration(std::chrono::abs(later)) + (later > kNoTime ? " later" : " sooner");
    };
    if (comparison.firstLater != kNoTime || comparison.lastLater != kNoTime)
        text += fmt::format(" On average, B's first results come {}, and its last {}.", lag(comparison.firstLater),
                            lag(comparison.lastLater));
    return text;
}

} // namespace

std::optional<Comparison> compareRuns(const RunCopy& a, const RunCopy& b, const Progress& progress) {
    const auto isCancelled = [&](double share) { return progress && !progress(share); };
    Comparison comparison;
    for (Seq seq = std::max(a.journal.firstSeq(), b.journal.firstSeq()); seq <= std::min(a.until.seq, b.until.seq);
         ++seq) {
        if (a.log.fate(seq) != b.log.fate(seq))
            comparison.events.push_back({seq, a.log.fate(seq), b.log.fate(seq)});
    }
    KeyNumbers keyNumbers;
    const FiredWindows ofA = isCancelled(0.2) ? FiredWindows() : firedWindows(a, keyNumbers);
    const FiredWindows ofB = isCancelled(0.5) ? FiredWindows() : firedWindows(b, keyNumbers);
    if (isCancelled(0.8))
        return std::nullopt;

    // Whole numbers, so that the order of the map cannot show in the result.
    __extension__ using WideSum = __int128;
    WideSum firstLater = 0;
    WideSum lastLater = 0;
    for (const auto& [name, inA] : ofA) {
        const auto inB = ofB.find(name);
        if (inB == ofB.end()) {
            comparison.results.push_back({inA.last, std::nullopt});
            continue;
        }
        ++comparison.sharedWindows;
        firstLater += elapsed(a.log.firings()[inA.first].at, b.log.firings()[inB->second.first].at).count();
        lastLater += elapsed(a.log.firings()[inA.last].at, b.log.firings()[inB->second.last].at).count();
        if (!isSameResult(a, inA.last, b, inB->second.last))
            comparison.results.push_back({inA.last, inB->second.last});
    }
    for (const auto& [name, inB] : ofB) {
        if (!ofA.contains(name))
            comparison.results.push_back({std::nullopt, inB.last});
    }
    std::ranges::sort(comparison.results, {}, [&](const ResultChange& change) {
        return std::tuple(change.b ? b.log.firings()[*change.b].at : a.log.firings()[*change.a].at, change.b, change.a);
    });
    const std::int64_t shared = std::max<std::int64_t>(comparison.sharedWindows, 1);
    comparison.firstLater = Duration(static_cast<std::int64_t>(firstLater / shared));
    comparison.lastLater = Duration(static_cast<std::int64_t>(lastLater / shared));
    comparison.summary = summarise(comparison, a, b);
    return comparison;
}

} // namespace tidemark
