#include "plan/job_plan.h"

namespace tidemark {

std::string_view StagePlan::kind() const {
    constexpr auto kKinds = std::to_array<std::string_view>(
        {"source",        "values",      "normalize", "filter", "union",     "unnest",      "assign_windows",
         "window",        "window_rank", "rank",      "dedup",  "join",      "window_join", "interval_join",
         "temporal_join", "lookup_join", "over",      "sort",   "aggregate", "sink"});
    static_assert(kKinds.size() == std::variant_size_v<Detail>);
    return kKinds[detail.index()];
}

const Expression* SourcePlan::eventTime() const {
    const Expression* time = watermark ? &*watermark : nullptr;
    while (time != nullptr && (time->calls("-") || time->calls("LEAST") ||
                               (time->calls("CAST") && time->arguments.front().type.kind == time->type.kind)))
        time = &time->arguments.front();
    return time;
}

} // namespace tidemark
