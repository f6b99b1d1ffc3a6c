#include "teaching/lesson.h"

#include "formats/scenario/migration.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_table.h"
#include "formats/scenario/setting_text.h"
#include "model/spelling.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr std::array<std::string_view, 8> kLessonKeys{"lesson",         "title", "summary", "scenario",
                                                      "hide_watermark", "steps", "recap",   "exercise"};
constexpr std::array<std::string_view, 11> kStepKeys{"set",    "stop",    "point",   "say",    "teaches", "ask",
                                                     "answer", "correct", "choices", "reveal", "then"};
constexpr std::array<std::string_view, 6> kExerciseKeys{"set", "point", "say", "goals", "sliders", "solution"};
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

Expected<LessonStep> readStep(const Json& source, std::shared_ptr<const Json> scenario) {
    LessonStep step{.json = std::move(scenario)};
    return checkKeys(source, kStepKeys)
        .and_then([&] {
            return readTexts(source, {{"stop", &step.stop},
                                      {"point", &step.point},
                                      {"say", &step.say},
                                      {"ask", &step.ask},
                                      {"answer", &step.answer},
                                      {"correct", &step.correct},
                                      {"reveal", &step.reveal},
                                      {"then", &step.then}});
        })
        .and_then([&] { return readList(source, "teaches", step.teaches); })
        .and_then([&] { return readQuestion(source, step); })
        .and_then([&]() -> Expected<SettingEdits> {
            if (step.stop.empty())
                return failure(R"(say where the playhead stops, such as "stop": "after C")");
            return readEdits(source, "set");
        })
        .and_then([&](const SettingEdits& edits) { return withEdits(step, edits); });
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
    return failure(R"(a goal should be like {{"say": "Nothing is lost", "check": "lost = 0"}})");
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
        if (settingsNamed(key).empty() || settingsNamed(key).front()->isPerInput())
            return failure(R"(sliders takes scenario keys such as window.size, not "{}")", key);
    }
    return {};
}

Expected<LessonStep> readExercise(const Json& source, std::shared_ptr<const Json> scenario) {
    LessonStep step{.kind = LessonStep::Kind::Exercise, .json = std::move(scenario), .stop = "end"};
    return checkKeys(source, kExerciseKeys)
        .and_then([&] {
            return readTexts(source, {{"say", &step.say}, {"point", &step.point}});
        })
        .and_then([&] { return readList(source, "sliders", step.sliders); })
        .and_then([&] { return readGoals(source, step); })
        .and_then([&] { return readEdits(source, "solution"); })
        .and_then([&](const SettingEdits& solution) {
            step.solution = solution;
            return readEdits(source, "set");
        })
        .and_then([&](const SettingEdits& edits) { return withEdits(step, edits); });
}

Expected<void> readEnding(const Json& json, Lesson& lesson) {
    std::vector<std::string> recap;
    if (Expected<void> read = readList(json, "recap", recap); !read)
        return read;
    if (!recap.empty())
        lesson.steps.push_back({.kind = LessonStep::Kind::Recap,
                                .json = lesson.steps.back().json,
                                .scenario = lesson.steps.back().scenario,
                                .stop = "end",
                                .say = fmt::format("• {}", fmt::join(recap, "\n\n• "))});
    if (!json.contains("exercise"))
        return {};
    return readExercise(json["exercise"], lesson.steps.back().json)
        .map([&](const LessonStep& exercise) { lesson.steps.push_back(exercise); })
        .map_error([](const Error& error) { return Error{"the exercise: " + error.message}; });
}

Expected<void> readSteps(const Json& json, const Json& scenario, Lesson& lesson) {
    for (const Json& source : json["steps"]) {
        Expected<LessonStep> step =
            readStep(source, lesson.steps.empty() ? std::make_shared<const Json>(scenario) : lesson.steps.back().json);
        if (!step)
            return failure("step {}: {}", lesson.steps.size() + 1, step.error().message);
        lesson.steps.push_back(std::move(*step));
    }
    return readEnding(json, lesson);
}

Expected<void> checkOutline(const Json& json) {
    if (const Json version = json.is_object() ? json.value("lesson", Json()) : Json(kLessonVersion);
        !version.is_number_integer() || version < 1 || version > kLessonVersion)
        return failure(R"(this program opens lessons that start with "lesson": and a number from 1 to {})",
                       kLessonVersion);
    if (Expected<void> known = checkKeys(json, kLessonKeys); !known)
        return known;
    const Json scenario = json.value("scenario", Json());
    if (!json.contains("title") || (!scenario.is_object() && !scenario.is_string()))
        return failure("a lesson needs a title, and a scenario as a JSON object or as the name of a file");
    if (!json.value("hide_watermark", Json(false)).is_boolean())
        return failure("hide_watermark must be true or false");
    const Json steps = json.value("steps", Json());
    if (!steps.is_array() || steps.empty() || steps.size() > kMostLessonSteps)
        return failure("steps must be a list of 1 to {} steps", kMostLessonSteps);
    return {};
}

} // namespace

bool isLessonFile(const std::filesystem::path& path) {
    constexpr std::size_t kLargest = 1 << 20;
    std::error_code error;
    if (std::filesystem::file_size(path, error) > kLargest)
        return false;
    const std::string text = startOfDocument(path, kLargest);
    const auto mentions = [&](const char* key) { return text.find(fmt::format("\"{}\"", key)) != std::string::npos; };
    if (!mentions("lesson") || !mentions("scenario"))
        return false;
    const Json whole = Json::parse(text, nullptr, false);
    const bool isJsonLines = Json::accept(text.substr(0, text.find('\n')));
    return whole.is_object() ? whole.contains("lesson") && whole.contains("scenario") : !isJsonLines;
}

Expected<Lesson> parseLesson(std::string_view text, const std::filesystem::path& folder) {
    if (text.find('\0') != std::string_view::npos)
        return failure("this is not UTF-8 text: save it as UTF-8");
    const Expected<Json> json = parseJson(text);
    Lesson lesson;
    return json.and_then(checkOutline)
        .and_then([&] {
            return readTexts(*json, {{"title", &lesson.title}, {"summary", &lesson.summary}});
        })
        .and_then([&] {
            const Json& scenario = (*json)["scenario"];
            return scenario.is_string() ? loadScenarioFile(folder / scenario.get<std::string>())
                                        : Expected<Json>(scenario);
        })
        .and_then([&](const Json& scenario) {
            const bool isOld = (*json)["lesson"] < 3 && (*json)["scenario"].is_object();
            return readSteps(*json, (isOld ? migratedFromFirstRelease : migrated)(scenario), lesson);
        })
        .map([&] {
            // The choices of a version 1 lesson may spell out times of day.
            lesson.timeBase = (*json)["lesson"] == 1 ? TimeBase::Utc : TimeBase::Seconds;
            lesson.hidesWatermark = json->value("hide_watermark", false);
            return lesson;
        });
}

Expected<LessonStep> withEdits(LessonStep step, const SettingEdits& edits) {
    Json scenario = *step.json;
    if (const Expected<void> set = setSettings(scenario, edits); !set)
        return tl::unexpected(set.error());
    const auto parsed = parseScenario(scenario, {});
    if (!parsed)
        return failure("in its scenario, {}", describe(parsed.error().front()));
    if (parsed->scenario.policy.job)
        return failure("a lesson cannot run a job");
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
    return !scenario.policy.job && !scenario.inputs.empty() && std::ranges::all_of(scenario.inputs, isInline) &&
           inlineRecordCount(scenario) <= kMostLessonRecords;
}

} // namespace tidemark
