#include "teaching/lesson.h"

#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_text.h"
#include "formats/scenario/spelling.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr std::int64_t kLessonVersion = 1;
constexpr std::size_t kMostSteps = 50;
constexpr std::array<std::string_view, 5> kLessonKeys{"lesson", "title", "summary", "scenario", "steps"};
constexpr std::array<std::string_view, 9> kStepKeys{"set",    "stop",    "point",  "say", "ask",
                                                    "answer", "choices", "reveal", "then"};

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

Expected<void> readScenario(const Json& source, Json scenario, LessonStep& step) {
    const Json edits = source.value("set", Json::object());
    if (!edits.is_object())
        return failure(R"(set must be an object, such as {{"allowed_lateness": "2s"}})");
    for (const auto& [path, value] : edits.items()) {
        step.edits.emplace_back(path, value.is_null() ? "" : plainText(value));
        if (Expected<void> set = setSetting(scenario, path, step.edits.back().second); !set)
            return set;
    }
    const auto parsed = parseScenario(scenario, {});
    if (!parsed)
        return failure("in its scenario, {}", describe(parsed.error().front()));
    if (!isSmallAndInline(parsed->scenario))
        return failure("a lesson's inputs must be inline, with at most {} records in all", kMostLessonRecords);
    step.scenario = parsed->scenario;
    step.json = std::make_shared<const Json>(std::move(scenario));
    return {};
}

Expected<void> readQuestion(const Json& source, LessonStep& step) {
    for (const char* key : {"answer", "choices", "reveal", "then"}) {
        if (step.ask.empty() && source.contains(key))
            return failure("{} needs a question in ask", key);
    }
    if (!step.ask.empty() && step.answer.empty())
        return failure(R"(ask needs the fact that answers it, such as "answer": "fate C")");
    const Json choices = source.value("choices", Json::array());
    if (!choices.is_array())
        return failure("choices must be a list");
    for (const Json& choice : choices)
        step.choices.push_back(plainText(choice));
    return {};
}

Expected<LessonStep> readStep(const Json& source, const Json& scenario) {
    LessonStep step;
    return checkKeys(source, kStepKeys)
        .and_then([&] {
            return readTexts(source, {{"stop", &step.stop},
                                      {"point", &step.point},
                                      {"say", &step.say},
                                      {"ask", &step.ask},
                                      {"answer", &step.answer},
                                      {"reveal", &step.reveal},
                                      {"then", &step.then}});
        })
        .and_then([&] { return readQuestion(source, step); })
        .and_then([&] { return readScenario(source, scenario, step); })
        .and_then([&]() -> Expected<LessonStep> {
            if (step.stop.empty())
                return failure(R"(say where the playhead stops, such as "stop": "after C")");
            return std::move(step);
        });
}

Expected<void> checkOutline(const Json& json) {
    if (json.is_object() && json.value("lesson", Json()) != kLessonVersion)
        return failure(R"(this program opens lessons that start with "lesson": {})", kLessonVersion);
    if (Expected<void> known = checkKeys(json, kLessonKeys); !known)
        return known;
    if (!json.contains("title") || !json.value("scenario", Json()).is_object())
        return failure("a lesson needs a title, and a scenario as a JSON object");
    const Json steps = json.value("steps", Json());
    if (!steps.is_array() || steps.empty() || steps.size() > kMostSteps)
        return failure("steps must be a list of 1 to {} steps", kMostSteps);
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

Expected<Lesson> parseLesson(std::string_view text) {
    if (text.find('\0') != std::string_view::npos)
        return failure("this is not UTF-8 text: save it as UTF-8");
    const Expected<Json> json = parseJson(text);
    Lesson lesson;
    const Expected<void> outline = json.and_then(checkOutline).and_then([&] {
        return readTexts(*json, {{"title", &lesson.title}, {"summary", &lesson.summary}});
    });
    if (!outline)
        return tl::unexpected(outline.error());
    for (const Json& source : (*json)["steps"]) {
        Expected<LessonStep> step =
            readStep(source, lesson.steps.empty() ? (*json)["scenario"] : *lesson.steps.back().json);
        if (!step)
            return failure("step {}: {}", lesson.steps.size() + 1, step.error().message);
        lesson.steps.push_back(std::move(*step));
    }
    return lesson;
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
