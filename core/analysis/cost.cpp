#include "analysis/cost.h"

#include "analysis/true_results.h"
#include "model/decode_plan.h"
#include "model/text.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

/// An event is missing from each window that refused it.
double lackOf(const RunCopy& run, const Aggregate& sum) {
    const std::size_t column = ValueColumns(run.policy()).indexOf(sum);
    long double lack = 0;
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        if (const Cell cell = run.journal.cells(seq)[column]; cell.isNumber())
            lack += cell.number() * std::max(run.log.whyLost(seq).refusals, 1U);
    });
    return static_cast<double>(lack);
}

std::string counted(std::int64_t count, std::string_view noun, std::string_view state) {
    return fmt::format("{} {} {}", countOf(count, noun), count == 1 ? "is" : "are", state);
}

} // namespace

std::string Cost::describe() const {
    std::vector<std::string> sentences{
        events == 0 ? "No event is lost."
                    : fmt::format("{}{}.", counted(events, "event", "lost"),
                                  windows > 0 ? ", so " + counted(windows, "window", "wrong") : "")};
    for (const auto& [name, lack] : values) {
        if (events > 0)
            sentences.push_back(fmt::format("The results of {} lack {:.12g} in all.", name, lack));
    }
    if (heldBack > 0)
        sentences.push_back(counted(heldBack, "event", "waiting in windows that do not fire."));
    if (rejected > 0)
        sentences.push_back(counted(rejected, "record", "unreadable."));
    return fmt::to_string(fmt::join(sentences, " "));
}

std::optional<Cost> costOf(const RunCopy& run, const Diagnosis& diagnosis, const Progress& progress) {
    const std::optional<TrueResults> truth = TrueResults::of(run, progress);
    if (!truth)
        return std::nullopt;
    Cost cost{.windows = std::ssize(truth->windows()),
              .heldBack = diagnosis.heldBack,
              .rejected = run.counts.of(Fate::Rejected)};
    run.forEach(run.log.lostEvents(), [&](Seq /*seq*/) { ++cost.events; });
    for (const Aggregate& aggregate : run.policy().aggregates) {
        if (aggregate.kind == AggregateKind::Sum)
            cost.values.emplace_back(aggregate.name, lackOf(run, aggregate));
    }
    return cost;
}

} // namespace tidemark
