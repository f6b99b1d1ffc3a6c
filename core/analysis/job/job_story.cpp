#include "analysis/job/job_story.h"

#include "analysis/phrases.h"
#include "model/text.h"

namespace tidemark {
namespace {

/// Where the record stopped, unless it got through.
const JourneyStep& decisiveStep(const std::vector<JourneyStep>& steps) {
    const auto last = std::ranges::find_if(steps.rbegin(), steps.rend(),
                                           [](const JourneyStep& step) { return step.outcome != Outcome::Passed; });
    return last != steps.rend() ? *last : steps.back();
}

void tellStep(const JobView& job, const JourneyStep& step, Explanation& explanation) {
    explanation.badge = nameOf(step.outcome);
    explanation.tone = toneOf(step.outcome);
    explanation.text = step.outcome == Outcome::Emitted
                           ? step.text
                           : fmt::format("It got as far as {}. {}", job.mention(step.row.stage), step.text);
}

JobStory storyOfRecord(const JobView& job, Seq record) {
    JobStory story{{.title = fmt::format("Record #{}", record)}};
    Explanation& explanation = story.explanation;
    if (record > job.run.until.seq || !job.run.journal.contains(record)) {
        explanation.text =
            record > job.run.until.seq ? "It has not arrived yet." : "It is older than the retained history.";
        return story;
    }
    story.record = record;
    story.steps = describeJourney(job, record);
    if (!story.steps.empty())
        tellStep(job, decisiveStep(story.steps), explanation);
    else if (job.moment.stop && job.moment.stop->seq <= record)
        explanation.text = capitalised(job.moment.stopText);
    else
        explanation.text = "It gave no row. It is a tombstone, it could not be read, or no query reads its table.";
    const Event event = job.run.journal.event(record);
    explanation.facts = {{"Table", job.run.scenario.inputs[event.input].name}};
    if (const std::optional<Timestamp> time = job.eventTimeOf(record))
        explanation.facts.push_back({"Event time", job.run.times.exact(*time)});
    if (isFinite(event.arrival))
        explanation.facts.push_back({"Arrival", job.run.times.exact(event.arrival)});
    addRecord(job.run.scenario, job.run.journal, record, explanation);
    return story;
}

JobStory storyOfRow(const JobView& job, const RowRef& row) {
    std::vector<Seq> sources = recordsBehind(job, row);
    const bool isResult = job.detail<SinkPlan>(row.stage) != nullptr;
    const bool isOfOne = sources.size() == 1 && !isResult;
    JobStory story =
        isOfOne ? storyOfRecord(job, sources.front()) : JobStory{{.title = "Row of " + job.titleOf(row.stage)}};
    if (isOfOne)
        return story;
    Explanation& explanation = story.explanation;
    tellStep(job, describeStep(job, row), explanation);
    explanation.text +=
        fmt::format(" It was made from {}.",
                    countOf(std::ssize(sources), job.run.journal.firstSeq() > 1 ? "retained record" : "record"));
    const Values values = job.log(row.stage).valuesOf(row.row);
    for (std::size_t index = 0;
         const Column& column : job.columnsInto(row.stage, job.log(row.stage).row(row.row).side)) {
        if (!column.name.empty())
            explanation.facts.push_back({abridged(column.name, 24), cellOf(values[index], column.type)});
        ++index;
    }
    story.sources = std::move(sources);
    return story;
}

} // namespace

JobStory tellStory(const JobView& job, const Selection& selection) {
    if (const auto* event = std::get_if<EventRef>(&selection))
        return storyOfRecord(job, event->seq);
    const auto* row = std::get_if<RowRef>(&selection);
    if (row != nullptr && job.has(*row))
        return storyOfRow(job, *row);
    return {{.title = "Row", .text = "It has not been made yet, or it is older than the retained history."}};
}

Explanation explainStage(const JobView& job, StageId stage) {
    const StageCounts& counts = job.moment.counts[stage];
    Explanation explanation{.title = job.titleOf(stage), .text = fmt::format("This is {}.", job.mention(stage))};
    explanation.facts = {{"Taken", formatCount(counts.taken)}, {"Given", formatCount(counts.given)}};
    const OutcomeTally tally = job.log(stage).tallyAt(job.run.until);
    for (const Outcome outcome : kStoppingOutcomes) {
        if (const std::int64_t count = tally[static_cast<std::size_t>(outcome)]; count > 0)
            explanation.facts.push_back({capitalised(nameOf(outcome)), formatCount(count)});
    }
    explanation.facts.push_back({"Held in its state", formatCount(counts.held)});
    if (job.plan.stages[stage].followsClock) {
        explanation.text += " It goes by the arrival clock, and not by a watermark.";
    } else if (!job.timedPartitionsOf(stage).empty()) {
        explanation.text += " " + describeHolder(job, stage);
        explanation.facts.push_back({"Watermark", job.timeText(counts.watermark)});
    }
    return explanation;
}

} // namespace tidemark
