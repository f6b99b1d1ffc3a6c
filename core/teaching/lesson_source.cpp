#include "teaching/lesson_source.h"

#include "formats/scenario/migration.h"
#include "formats/scenario/scenario_file.h"
#include "teaching/lesson_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

void keepPlain(Json& owner, const char* key) {
    if (!owner.contains(key))
        return;
    // A list is gone through, and anything else stands for itself.
    for (Json& text : owner[key]) {
        if (text.is_string())
            text = markupForPlainText(text.get<std::string>());
    }
}

/// Before format 3, texts had no markup, and a scenario inside the lesson was of the first format.
void migrateLesson(Json& lesson) {
    // The choices of a format 1 lesson may spell out times of day.
    if (lesson["lesson"] == 1)
        lesson["times_of_day"] = true;
    lesson["lesson"] = kLessonVersion;
    lesson["scenario"] = migratedFromFirstRelease(lesson["scenario"]);
    keepPlain(lesson, "recap");
    if (lesson.contains("exercise"))
        keepPlain(lesson["exercise"], "say");
    for (Json& step : lesson["steps"]) {
        keepPlain(step, "say");
        keepPlain(step, "then");
    }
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

Expected<Json> readLessonSource(std::string_view text, const std::filesystem::path& folder) {
    if (text.find('\0') != std::string_view::npos)
        return failure("this is not UTF-8 text: save it as UTF-8");
    Expected<Json> read = parseJson(text);
    if (!read || !read->is_object())
        return read ? failure("must be a JSON object") : read;
    Json& lesson = *read;
    if (const Json version = lesson.value("lesson", Json());
        !version.is_number_integer() || version < 1 || version > kLessonVersion)
        return failure(R"(this program opens lessons that start with "lesson": and a number from 1 to {})",
                       kLessonVersion);
    if (const Json scenario = lesson.value("scenario", Json()); !scenario.is_object() && !scenario.is_string())
        return failure("a lesson needs a scenario, as a JSON object or as the name of a file");
    if (lesson["lesson"] < kLessonVersion)
        migrateLesson(lesson);
    const Json& scenario = lesson["scenario"];
    return (scenario.is_string() ? loadScenarioFile(folder / scenario.get<std::string>()) : migrated(scenario))
        .map([&](const Json& inside) {
            lesson["scenario"] = inside;
            return lesson;
        });
}

} // namespace tidemark
