#include "analysis/cost.h"

#include "analysis/doctor/checks.h"
#include "analysis/true_results.h"
#include "model/decode_plan.h"
#include "model/text.h"

#include <fmt/ranges.h>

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

Verdict verdictOf(const RunCopy& run, const Diagnosis& diagnosis, std::int64_t wrongWindows) {
    const Counts& counts = run.counts;
    if (diagnosis.findings.empty())
        return {counts.records == 0 ? "No record has arrived yet." : "Nothing wrong was found.",
                counts.records == 0 ? "" : "No event is lost."};
    const auto role = std::ranges::find(allKinds(), diagnosis.findings.front().code, &Kind::code)->role;
    const std::int64_t rejected = counts.of(Fate::Rejected);
    if (role == Role::Misreading)
        return {"The records are misread.", "Any result may be wrong."};
    if (diagnosis.heldBack > counts.lost()) {
        const bool isKnown = counts.fired > run.log.firstFiring();
        return {isKnown ? fmt::format("No result has come since {}.",
                                      run.times.brief(std::chrono::floor<std::chrono::seconds>(
                                          run.log.firings()[counts.fired - 1].at)))
                        : "No result has come out.",
                counted(diagnosis.heldBack, "event", "waiting.")};
    }
    if (rejected > counts.lost())
        return {counted(rejected, "record", "unreadable."), "No result counts them."};
    if (counts.lost() > 0)
        return {counted(counts.lost(), "event", "lost."),
                wrongWindows > 0 ? counted(wrongWindows, "window", "wrong.") : "No result counts them."};
    const bool isDelay = isAboutWatermark(diagnosis.findings.front());
    return {isDelay ? "Results are held up." : "Something needs a look.", "No event is lost."};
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
