#include "timeline/event_labels.h"

#include "analysis/phrases.h"
#include "teaching/event_edits.h"
#include "teaching/lesson.h"
#include "teaching/lesson_run.h"

namespace tidemark {

std::map<Seq, QString> labelEvents(const Picture& picture, const Scenario& scenario, std::size_t aggregate) {
    constexpr std::size_t kMostLabels = 40;
    std::map<Seq, QString> labels;
    if (picture.timeline.events.size() > kMostLabels || !isSmallAndInline(scenario))
        return labels;
    const std::vector<Aggregate>& aggregates = scenario.policy.aggregates;
    const std::string valueField =
        aggregates.empty() ? "" : aggregates[aggregate < aggregates.size() ? aggregate : 0].field;
    const EventEdits records(scenario);
    for (const EventMark& mark : picture.timeline.events) {
        const RecordPlace place{mark.input, mark.inlineNumber - std::size_t{1}};
        const std::string label = records.has(place) ? records.text(place, kLabelField) : "";
        if (label.empty())
            continue;
        const std::string value = valueField.empty() ? "" : records.text(place, valueField);
        labels[mark.seq] =
            QString::fromStdString(abridged(label, 24) + (value.empty() ? "" : ": " + abridged(value, 12)));
    }
    return labels;
}

} // namespace tidemark
