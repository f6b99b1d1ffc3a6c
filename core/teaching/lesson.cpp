#include "teaching/lesson.h"

#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_table.h"
#include "formats/scenario/setting_text.h"
#include "model/spelling.h"
#include "plan/job_plan.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr auto kLessonKeys =
    std::to_array<std::string_view>({"lesson", "title", "summary", "scenario", "script", "blanks", "hide_watermark",
                                     "times_of_day", "steps", "recap", "exercise", "ending"});
constexpr auto kStepKeys =
    std::to_array<std::string_view>({"set", "stage", "view", "point", "say", "show", "stop", "teaches", "ask", "answer",
                                     "correct", "choices", "reveal", "then"});
constexpr auto kExerciseKeys = std::to_array<std::string_view>(
    {"set", "stage", "view", "point", "say", "show", "goals", "sliders", "solution", "in_debugger"});
constexpr std::array<std::string_view, 3> kBlankKeys{"label", "values", "start"};
/// Markdown nests as deeply as a text is long, and each level takes a call.
constexpr std::size_t kLongestText = 10'000;
constexpr std::array<std::string_view, 2> kGoalKeys{"say", "check"};

Expected<void> checkKeys(const Json& object, std::span<const std::string_view> known) {
    if (!object.is_object())
        return failure("must be a JSON object");
    for (const auto& [key, value] : object.items()) {
        if (std::ranges::find(known, key) != known.end())
            continue;
        const std::string_view closest = closestTo(key, known);
        return failure(R"(unknown key "{}": {})", key,
                       closest.empty() ? "use " + listAlternatives(known) : fmt::format("did you mean {}?", closest));
    }
    return {};
}

Expected<void> readTexts(const Json& object, std::initializer_list<std::pair<const char*, std::string*>> texts) {
    for (const auto& [key, text] : texts) {
        if (object.contains(key) && !object[key].is_string())
            return failure("{} must be text", key);
        *text = object.value(key, "");
        if (text->size() > kLongestText)
            return failure("{} has over {} characters: split it", key, kLongestText);
    }
    return {};
}

Expected<void> readList(const Json& object, const char* key, std::vector<std::string>& texts) {
    const Json list = object.value(key, Json::array());
    if (!list.is_array())
        return failure("{} must be a list", key);
    for (const Json& entry : list)
        texts.push_back(plainText(entry));
    return {};
}

Expected<void> readFlag(const Json& object, const char* key, bool& flag) {
    if (!object.value(key, Json(false)).is_boolean())
        return failure("{} must be true or false", key);
    flag = object.value(key, false);
    return {};
}

Expected<SettingEdits> readEdits(const Json& source, const char* key) {
    const Json object = source.value(key, Json::object());
    if (!object.is_object())
        return failure(R"({} must be an object, such as {{"allowed_lateness": "2s"}})", key);
    SettingEdits edits;
    for (const auto& [path, value] : object.items())
        edits.emplace_back(path, value.is_null() ? "" : plainText(value));
    return edits;
}

Expected<void> readQuestion(const Json& source, LessonStep& step) {
    for (const char* key : {"answer", "correct", "choices", "reveal", "then"}) {
        if (step.ask.empty() && source.contains(key))
            return failure("{} needs a question in ask", key);
    }
    if (!step.ask.empty() && step.answer.empty() == step.correct.empty())
        return failure(
            R"(ask needs either the fact that answers it, such as "answer": "fate C", or the correct choice)");
    return readList(source, "choices", step.choices);
}

/// What the page after this one takes over from it.
LessonStep pageAfter(const LessonStep& before, LessonStep::Kind kind) {
    return {kind, before.json, before.scenario, before.script, before.filled, before.stage, before.view, {}, "end"};
}

Expected<void> readPicture(const Json& source, LessonStep& step) {
    static const std::map<std::string, TimelineKind> kViews{{"events", TimelineKind::EventByArrival},
                                                            {"watermarks", TimelineKind::Watermarks},
                                                            {"partners", TimelineKind::Partners}};
    const JobPlan* job = step.scenario.policy.job.get();
    if (const Json stage = source.value("stage", Json()); !stage.is_null()) {
        if (job == nullptr || !stage.is_number_integer() || stage < 0 || stage >= job->stages.size())
            return failure("stage must be the number of a stage of the lesson's job, as tidemark-cli plan lists them");
        step.stage = stage.get<std::uint32_t>();
    }
    if (source.contains("view")) {
        if (!kViews.contains(plainText(source["view"])))
            return failure("view must be events, watermarks or partners");
        step.view = kViews.at(plainText(source["view"]));
    }
    return {};
}

/// The keys that steps and exercises share.
Expected<LessonStep> readPage(const Json& source, LessonStep step) {
    return readTexts(source, {{"point", &step.point}, {"say", &step.say}})
        .and_then([&] { return readList(source, "show", step.show); })
        .and_then([&] { return readEdits(source, "set"); })
        .and_then([&](const SettingEdits& edits) { return withEdits(step, edits); })
        .and_then([&](LessonStep edited) { return readPicture(source, edited).map([&] { return edited; }); });
}

Expected<LessonStep> readStep(const Json& source, const LessonStep& before) {
    LessonStep step = pageAfter(before, LessonStep::Kind::Step);
    return checkKeys(source, kStepKeys)
        .and_then([&] {
            return readTexts(source, {{"stop", &step.stop},
                                      {"ask", &step.ask},
                                      {"answer", &step.answer},
                                      {"correct", &step.correct},
                                      {"reveal", &step.reveal},
                                      {"then", &step.then}});
        })
        .and_then([&] { return readList(source, "teaches", step.teaches); })
        .and_then([&] { return readQuestion(source, step); })
        .and_then([&]() -> Expected<LessonStep> {
            if (step.stop.empty())
                return failure(R"(say where the playhead stops, such as "stop": "after C")");
            return readPage(source, step);
        });
}

Expected<LessonGoal> readGoal(const Json& source) {
    LessonGoal goal;
    std::string check;
    const Expected<void> read = checkKeys(source, kGoalKeys).and_then([&] {
        return readTexts(source, {{"say", &goal.say}, {"check", &check}});
    });
    if (!read)
        return failure("a goal: {}", read.error().message);
    for (const std::string_view relation : {"=", "!=", "<", "<=", ">", ">="}) {
        const std::size_t at = check.find(fmt::format(" {} ", relation));
        if (at != std::string::npos && !goal.say.empty())
            return LessonGoal{goal.say, check.substr(0, at), std::string(relation),
                              check.substr(at + relation.size() + 2)};
    }
    return failure(R"(a goal needs words to say, and a check such as "lost = 0")");
}

Expected<void> readGoals(const Json& source, LessonStep& step) {
    const Json goals = source.value("goals", Json());
    if (!goals.is_array() || goals.empty())
        return failure("goals must be a list of at least one goal");
    for (const Json& entry : goals) {
        const Expected<LessonGoal> goal = readGoal(entry);
        if (!goal)
            return tl::unexpected(goal.error());
        step.goals.push_back(*goal);
    }
    for (const std::string& key : step.sliders) {
        if (step.script ? !step.script->blanks.contains(key)
                        : settingsNamed(key).empty() || settingsNamed(key).front()->isPerInput())
            return failure(R"(sliders takes scenario keys such as window.size, or the blanks of a script, not "{}")",
                           key);
    }
    return {};
}

Expected<LessonStep> readExercise(const Json& source, const LessonStep& before) {
    LessonStep step = pageAfter(before, LessonStep::Kind::Exercise);
    return checkKeys(source, kExerciseKeys)
        .and_then([&] { return readList(source, "sliders", step.sliders); })
        .and_then([&] { return readFlag(source, "in_debugger", step.isInDebugger); })
        .and_then([&] { return readGoals(source, step); })
        .and_then([&] { return readEdits(source, "solution"); })
        .and_then([&](const SettingEdits& solution) -> Expected<LessonStep> {
            step.solution = solution;
            if (step.isInDebugger && !step.scenario.policy.job)
                return failure("in_debugger needs a lesson on a job");
            return readPage(source, step);
        });
}

Expected<void> readLastPages(const Json& json, Lesson& lesson) {
    std::vector<std::string> recap;
    std::string ending;
    if (Expected<void> read = readList(json, "recap", recap).and_then([&] {
            return readTexts(json, {{"ending", &ending}});
        });
        !read)
        return read;
    const auto addText = [&](LessonStep::Kind kind, const std::string& text) {
        lesson.steps.push_back(pageAfter(lesson.steps.back(), kind));
        lesson.steps.back().say = text;
    };
    if (std::ranges::any_of(recap, [](const std::string& point) { return point.size() > kLongestText; }))
        return failure("a point of the recap has over {} characters: split it", kLongestText);
    if (!recap.empty())
        addText(LessonStep::Kind::Recap, fmt::format("- {}", fmt::join(recap, "\n- ")));
    if (json.contains("exercise")) {
        const Expected<LessonStep> exercise = readExercise(json["exercise"], lesson.steps.back());
        if (!exercise)
            return failure("the exercise: {}", exercise.error().message);
        lesson.steps.push_back(*exercise);
    }
    if (ending.empty())
        return {};
    addText(LessonStep::Kind::Ending, ending);
    return withEdits(lesson.steps.back(), lesson.steps.rbegin()[1].solution)
        .map([&](const LessonStep& solved) { lesson.steps.back() = solved; })
        .map_error([](const Error& error) { return Error{"the exercise: " + error.message}; });
}

Expected<void> readBlank(const Json& source, LessonScript::Blank& blank, std::string& filled) {
    return checkKeys(source, kBlankKeys)
        .and_then([&] {
            return readTexts(source, {{"label", &blank.label}});
        })
        .and_then([&] { return readList(source, "values", blank.values); })
        .and_then([&]() -> Expected<void> {
            filled = plainText(source.value("start", Json()));
            if (blank.label.empty() || std::ranges::count(blank.values, filled) != 1)
                return failure(R"(it should be like {{"label": "Wait", "values": [0, 1, 2], "start": 1}})");
            return {};
        });
}

/// What the first step takes over.
Expected<LessonStep> readBeginning(const Json& json) {
    LessonStep beginning{.json = std::make_shared<const Json>(json["scenario"])};
    std::vector<std::string> lines;
    if (Expected<void> read = readList(json, "script", lines); !read || lines.empty())
        return read.map([&] { return beginning; });
    LessonScript script{fmt::format("{}\n", fmt::join(lines, "\n"))};
    const Json blanks = json.value("blanks", Json::object());
    for (const auto& [name, blank] : blanks.items()) {
        if (Expected<void> read = readBlank(blank, script.blanks[name], beginning.filled[name]); !read)
            return failure("the blank {}: {}", name, read.error().message);
    }
    beginning.script = std::make_shared<const LessonScript>(std::move(script));
    return beginning;
}

Expected<void> readSteps(const Json& json, const LessonStep& beginning, Lesson& lesson) {
    const Json steps = json.value("steps", Json());
    if (!steps.is_array() || steps.empty() || steps.size() > kMostLessonSteps)
        return failure("steps must be a list of 1 to {} steps", kMostLessonSteps);
    for (const Json& source : steps) {
        Expected<LessonStep> step = readStep(source, lesson.steps.empty() ? beginning : lesson.steps.back());
        if (!step)
            return failure("step {}: {}", lesson.steps.size() + 1, step.error().message);
        lesson.steps.push_back(std::move(*step));
    }
    return readLastPages(json, lesson);
}

} // namespace

std::string Lesson::describePlace(std::size_t step) const {
    constexpr std::array kNames{"", "Recap", "Exercise", "The end"};
    if (steps[step].kind != LessonStep::Kind::Step)
        return kNames.at(static_cast<std::size_t>(steps[step].kind));
    return fmt::format("Step {} of {}", step + 1, std::ranges::count(steps, LessonStep::Kind::Step, &LessonStep::kind));
}

Expected<Lesson> parseLesson(const Json& source) {
    Lesson lesson{.source = std::make_shared<const Json>(source)};
    bool showsTimesOfDay = false;
    return checkKeys(source, kLessonKeys)
        .and_then([&] {
            return readTexts(source, {{"title", &lesson.title}, {"summary", &lesson.summary}});
        })
        .and_then([&] { return readFlag(source, "hide_watermark", lesson.hidesWatermark); })
        .and_then([&] { return readFlag(source, "times_of_day", showsTimesOfDay); })
        .and_then([&] { return source.contains("title") ? readBeginning(source) : failure("a lesson needs a title"); })
        .and_then([&](const LessonStep& beginning) { return readSteps(source, beginning, lesson); })
        .map([&] {
            lesson.timeBase = showsTimesOfDay ? TimeBase::Utc : TimeBase::Seconds;
            return lesson;
        });
}

Expected<LessonStep> withEdits(LessonStep step, const SettingEdits& edits) {
    Json scenario = *step.json;
    for (const auto& [key, value] : edits) {
        if (step.filled.contains(key))
            step.filled[key] = value;
        else if (const Expected<void> set = setSetting(scenario, key, value); !set)
            return tl::unexpected(set.error());
    }
    if (step.script && scenario.is_object()) {
        std::map<std::string, std::string> fillings;
        for (const auto& [name, value] : step.filled)
            fillings["${" + name + "}"] = value;
        scenario[kJobKey] = absl::StrReplaceAll(step.script->text, fillings);
    }
    if (hasJob(scenario) && isJobFile(plainText(scenario[kJobKey])))
        return failure("a lesson holds the text of its job, and not the name of a file");
    const auto parsed = parseScenario(scenario, {});
    if (!parsed)
        return failure("in its scenario, {}", describe(parsed.error().front()));
    if (!isSmallAndInline(parsed->scenario))
        return failure("a lesson's inputs must be inline, with at most {} records in all", kMostLessonRecords);
    step.scenario = parsed->scenario;
    step.json = std::make_shared<const Json>(std::move(scenario));
    return step;
}

std::int64_t inlineRecordCount(const Scenario& scenario) {
    std::int64_t records = 0;
    for (const InputSettings& input : scenario.inputs)
        records += std::ssize(input.source.inlineRecords);
    return records;
}

bool isSmallAndInline(const Scenario& scenario) {
    const auto isInline = [](const InputSettings& input) { return input.source.type == InputType::Inline; };
    return !scenario.inputs.empty() && std::ranges::all_of(scenario.inputs, isInline) &&
           inlineRecordCount(scenario) <= kMostLessonRecords;
}

} // namespace tidemark
