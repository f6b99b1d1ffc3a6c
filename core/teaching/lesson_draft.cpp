#include "teaching/lesson_draft.h"

#include "analysis/record_labels.h"
#include "formats/scenario/migration.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "teaching/lesson.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tidemark {

Expected<Json> draftLesson(LessonRun& run, const std::string& title) {
    const RunView view = run.at(run.snapshot().journal.end());
    Json steps = Json::array();
    for (Seq seq = view.journal.firstSeq(); seq <= view.journal.lastSeq() && steps.size() + 1 < kMostLessonSteps;
         ++seq) {
        const std::string label = inlineFieldOf(view.scenario(), view.journal, seq, kLabelField);
        const Fate fate = view.policy().job ? Fate::OnTime : view.log().fate(seq);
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
    steps.push_back(
        {{"stop", "end"}, {"say", "This is the whole stream. Lost events: {lost}."}, {"show", {"results"}}});
    return Json{{"lesson", kLessonVersion}, {"title", title}, {"steps", steps}, {"scenario", withVersion(run.json())}};
}

void adoptEdit(Json& source, const std::string& page, const Json& before, const Json& after) {
    Json& scenario = source["scenario"];
    if (inputCount(before) != inputCount(after)) {
        scenario["inputs"] = after["inputs"];
        return;
    }
    Json& owner = source[Json::json_pointer(page)];
    for (const Setting& setting : allSettings()) {
        for (std::size_t input = 0; input < (setting.isPerInput() ? inputCount(after) : 1); ++input) {
            const SettingScope scope(after, input);
            const std::string path = scope.pathOf(setting);
            const std::string text = scope.givenText(setting);
            if (text == SettingScope(before, input).givenText(setting))
                continue;
            const bool isSetHere = owner.contains("set") && owner["set"].contains(path);
            if (!isSetHere && (setting.key == "records" || page == "/steps/0"))
                std::ignore = setSetting(scenario, path, text);
            else
                owner["set"][path] = text;
        }
    }
}

} // namespace tidemark
