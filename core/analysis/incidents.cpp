#include "analysis/incidents.h"

namespace tidemark {
namespace {

/// Walks the entries of a log, which are in order of `whenOf`, from `from` to `to`.
template <typename Entry, typename When, typename Describe>
std::optional<Incident> search(const SharedLog<Entry>& log, Position from, Position to, When whenOf,
                               Describe describe) {
    const bool isForward = from < to;
    const std::int64_t start = log.partitionPoint([&](const Entry& entry) { return whenOf(entry) < from; });
    // An entry's incident may come a little after it, so the one before `from` is looked at too.
    for (std::int64_t index = std::max(start - 1, log.beginIndex());
         index >= log.beginIndex() && index < log.endIndex(); index += isForward ? 1 : -1) {
        if (isForward && whenOf(log[index]) > to)
            break;
        std::optional<Incident> incident = describe(index);
        if (incident &&
            (isForward ? incident->when > from && incident->when <= to : incident->when < from && incident->when >= to))
            return incident;
    }
    return std::nullopt;
}

std::optional<Incident> findStall(const Run& run, const Journal& journal, TaskId task, Position from, Position to) {
    const SharedLog<WatermarkStep>& steps = run.log().watermarkSteps(task);
    const WindowSettings& window = run.scenario().policy.window;
    if (steps.empty() || !window.isTimed() || run.scenario().policy.time != TimeDomain::Event)
        return std::nullopt;
    const Duration usualStep =
        elapsed(steps[steps.beginIndex()].at, steps.back().at) / (steps.endIndex() - steps.beginIndex());
    const Duration patience = std::max(window.traits().length, scaled(usualStep, 5));
    const auto stallAfter = [&](Timestamp since, std::int64_t next) -> std::optional<Incident> {
        const bool isLast = next == steps.endIndex();
        Timestamp moves = isLast ? run.head().clock : steps[next].at;
        // One step stands for a whole ramp of following the clock.
        if (!isLast && next > steps.beginIndex() && steps[next].followsClock())
            moves = minus(moves, elapsed(steps[next - 1].value, steps[next].value));
        if (moves <= plus(since, patience))
            return std::nullopt;
        return Incident{journal.at(plus(since, patience))};
    };
    std::optional<Incident> atStart = stallAfter(journal.firstArrival().value_or(kPlusInfinity), steps.beginIndex());
    const bool isOnTheWay =
        atStart && atStart->when != from && atStart->when >= std::min(from, to) && atStart->when <= std::max(from, to);
    if (isOnTheWay && from < to)
        return atStart;
    const std::optional<Incident> later = search(
        steps, from, to, [](const WatermarkStep& step) { return positionOf(step); },
        [&](std::int64_t index) {
            return isFinite(steps[index].value) ? stallAfter(steps[index].at, index + 1) : std::nullopt;
        });
    return later || !isOnTheWay ? later : atStart;
}

} // namespace

std::optional<Incident> findIncident(const Run& run, const Journal& journal, IncidentKind kind, Position from,
                                     Position to) {
    if (from == to)
        return std::nullopt;
    if (kind == IncidentKind::Stall) {
        std::optional<Incident> nearest;
        for (TaskId task = 0; task < run.log().taskCount(); ++task) {
            if (std::optional<Incident> stall = findStall(run, journal, task, from, nearest ? nearest->when : to))
                nearest = std::move(stall);
        }
        return nearest;
    }
    if (kind == IncidentKind::Drop) {
        const SharedLog<NotableEvent>& lost = run.log().lostEvents();
        return search(
            lost, from, to, [&](const NotableEvent& event) { return journal.after(event.seq); },
            [&](std::int64_t index) {
                return Incident{journal.after(lost[index].seq), EventRef{lost[index].seq}, lost[index].time};
            });
    }
    const SharedLog<FiringFacts>& firings = run.log().firings();
    const auto whenOf = [](const FiringFacts& firing) { return positionOf(firing); };
    return search(firings, from, to, whenOf, [&](std::int64_t index) -> std::optional<Incident> {
        if (firings[index].timing != Timing::Late)
            return std::nullopt;
        return Incident{whenOf(firings[index]), referTo(firings[index], journal.names()), firings[index].window.start};
    });
}

} // namespace tidemark
