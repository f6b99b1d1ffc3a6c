#include "analysis/journey.h"

#include "formats/output/flink_json.h"
#include "model/text.h"
#include "model/time_text.h"
#include "plan/expression_tools.h"

#include <fmt/format.h>

#include <algorithm>

namespace tidemark {
namespace {

std::string watermarkSentence(Millis watermark, std::string_view verb) {
    return watermark == kNoWatermark
               ? "The stage has had no watermark."
               : fmt::format("The stage's watermark {} {}.", verb, formatIso(fromMillis(watermark)));
}

std::string whyFiltered(const StagePlan& stage, const Values& row) {
    const auto* filter = std::get_if<FilterPlan>(&stage.detail);
    if (filter == nullptr) {
        return std::holds_alternative<UnnestPlan>(stage.detail) ? "It has no elements."
               : std::holds_alternative<SinkPlan>(stage.detail) ? "It has NULL in a column that is NOT NULL."
                                                                : "It gave no row here.";
    }
    std::vector<bool> isRead(row.size());
    plan::markColumns(filter->condition, isRead);
    std::vector<std::string> values;
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (!isRead[column])
            continue;
        std::string value;
        appendFlinkJson(value, row[column], stage.columns[column].type);
        values.push_back(fmt::format("{} = {}", stage.columns[column].name, abridged(value, 80)));
    }
    return fmt::format("The condition is not true{}{}.", values.empty() ? "" : " for ", fmt::join(values, " and "));
}

std::string sentenceOf(const StagePlan& stage, const StageLog& log, const StageLog::Row& row,
                       std::optional<Seq> other) {
    const std::string rival = other ? fmt::format("a row of record {}", *other) : "another row";
    switch (row.outcome) {
    case Outcome::Waiting:
        return "No row has been made from it so far. " + watermarkSentence(log.watermarkAt(kNever), "is");
    case Outcome::Passed:
        return "It went on, or counted in a row that did.";
    case Outcome::Filtered:
        return whyFiltered(stage, row.values);
    case Outcome::Dropped:
        return "It came too late. " + watermarkSentence(log.watermarkAt(row.decidedAt), "was");
    case Outcome::Duplicate:
        return fmt::format("It is a duplicate of {}.", rival);
    case Outcome::Outranked:
        return fmt::format("It lost its place to {}.", rival);
    case Outcome::Unmatched:
        return other ? fmt::format("It found no partner. The nearest with its key is {}.", rival)
                     : "It found no partner.";
    case Outcome::Emitted:
        break;
    }
    return "It reached the sink.";
}

} // namespace

std::vector<JourneyStep> describeJourney(const JobPlan& job, const JobLog& log, Seq record) {
    std::vector<JourneyStep> steps;
    for (const Reach& reach : log.journeyOf(record)) {
        const StageLog& stage = log[reach.stage];
        std::array<bool, kOutcomeCount> isTold{};
        for (const Seq seq : reach.rows) {
            const StageLog::Row& row = stage.row(seq);
            if (std::exchange(isTold[static_cast<std::size_t>(row.outcome)], true))
                continue;
            const std::optional<Seq> other = row.other > 0 ? log.recordOf(reach.stage, row.other) : std::nullopt;
            std::string text = sentenceOf(job.stages[reach.stage], stage, row, other);
            if (const auto alike =
                    std::ranges::count(reach.rows, row.outcome, [&](Seq each) { return stage.row(each).outcome; });
                alike > 1)
                text += fmt::format(" This is the first of {} like it.", countOf(alike, "row"));
            steps.push_back({reach.stage, row.outcome, row.decidedAt, other, std::move(text)});
        }
    }
    return steps;
}

} // namespace tidemark
