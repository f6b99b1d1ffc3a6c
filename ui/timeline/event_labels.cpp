#include "timeline/event_labels.h"

#include "analysis/phrases.h"
#include "analysis/record_labels.h"
#include "teaching/event_edits.h"
#include "teaching/lesson.h"
#include "view/window_labels.h"

namespace tidemark {

std::map<Seq, QString> labelEvents(const Picture& picture, const Scenario& scenario, std::size_t aggregate) {
    constexpr std::size_t kMostLabels = 40;
    std::map<Seq, QString> labels;
    if (picture.timeline.events.size() > kMostLabels || !isSmallAndInline(scenario))
        return labels;
    const std::string valueField = ShownAggregate(scenario.policy, aggregate).aggregate().field;
    const EventEdits records(scenario);
    for (const EventMark& mark : picture.timeline.events) {
        const RecordPlace place = placeOf(mark);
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
