#pragma once

#include "formats/scenario/json.h"
#include "model/scenario.h"

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace tidemark {

/// Its texts are as written, with facts such as `{time C}` still to be filled in. docs/teaching.md has the format.
struct LessonStep {
    /// The lesson's scenario with the `set` of this step and of those before it.
    std::shared_ptr<const Json> json;
    Scenario scenario;
    /// This step's own `set`.
    std::vector<std::pair<std::string, std::string>> edits;
    std::string stop;
    std::string point;
    std::string say;
    /// Empty if the step asks for no prediction; then so are the rest.
    std::string ask;
    std::string answer;
    std::vector<std::string> choices;
    std::string reveal;
    std::string then;
};

struct Lesson {
    std::string title;
    std::string summary;
    /// At least one.
    std::vector<LessonStep> steps;
};

constexpr std::int64_t kMostLessonRecords = 200;

/// Tells a lesson, even a faulty one, from a scenario and from data.
bool isLessonFile(const std::filesystem::path& path);

/// Checks the form and the scenarios; `checkLesson` also checks the facts.
Expected<Lesson> parseLesson(std::string_view text);

std::int64_t inlineRecordCount(const Scenario& scenario);

/// All its records are inline, so that it reads no file and no network, and there are few of them.
bool isSmallAndInline(const Scenario& scenario);

} // namespace tidemark
