#include "teaching/lesson_draft.h"

#include "formats/scenario/migration.h"

#include "analysis/record_labels.h"
#include "teaching/lesson.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tidemark {

Expected<std::string> draftLesson(LessonRun& run, const std::string& title) {
    const RunView view = run.at(run.snapshot().journal.end());
    Json steps = Json::array();
    for (Seq seq = view.journal.firstSeq(); seq <= view.journal.lastSeq() && steps.size() + 1 < kMostLessonSteps;
         ++seq) {
        const std::string label = inlineFieldOf(view.scenario(), view.journal, seq, kLabelField);
        const Fate fate = view.log().fate(seq);
        if (label.empty() || (fate != Fate::Late && !isLost(fate)))
            continue;
        if (label.find_first_of(" \t\r\n{}") != std::string::npos || !run.eventLabelled(label))
            return failure(
                R"(A lesson cannot name the event "{}". Give it a label of one word that no other event has.)", label);
        steps.push_back(
            {{"stop", "before " + label},
             {"point", label},
             {"say", fmt::format("{0} happened at {{time {0}}}, and arrives at {{arrival {0}}}. The watermark is at "
                                 "{{watermark}}, and the allowed lateness is {{setting allowed_lateness}}.",
                                 label)},
             {"ask", fmt::format("What will become of {}?", label)},
             {"answer", "fate " + label},
             {"reveal", "after " + label}});
    }
    steps.push_back({{"stop", "end"}, {"say", "This is the whole stream. Results: {results}. Lost events: {lost}."}});
    return toJsonText(
               {{"lesson", kLessonVersion}, {"title", title}, {"steps", steps}, {"scenario", withVersion(run.json())}},
               2) +
           "\n";
}

} // namespace tidemark
