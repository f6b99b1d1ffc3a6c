#include "history/outline_run.h"

namespace tidemark {

std::optional<OutlineRun> makeOutline(const Snapshot& wanted, std::vector<KeyId> detailedKeys,
                                      const Progress& progress) {
    constexpr Seq kRecordsPerSlice = 131'072;
    const Scenario& scenario = wanted.scenario;
    if (!WindowOutline::suits(scenario.policy, Rules(scenario.policy, scenario.inputs), scenario.inputs.size()) ||
        std::ranges::count(wanted.journal.marks(), MarkKind::ManualTrigger, &Mark::kind) > 0)
        return std::nullopt;
    EngineOptions options = wanted.options;
    options.detailedKeys = std::move(detailedKeys);
    OutlineRun outline{wanted.journal, Run(scenario, wanted.journal, options)};
    while (!outline.run.advanceTo(outline.journal, wanted.until, kRecordsPerSlice)) {
        if (!progress(0))
            return std::nullopt;
    }
    const std::optional<Counts> counts = outline.run.engine().countsWithOutline();
    if (!counts || counts->fired > scenario.maxResults || outline.run.hasStopped())
        return std::nullopt;
    outline.counts = *counts;
    return outline;
}

} // namespace tidemark
