#pragma once

#include "formats/scenario/json.h"
#include "formats/scenario/setting_path.h"
#include "model/scenario.h"
#include "model/time_display.h"

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace tidemark {

/// What an exercise asks for: a fact, and the value that it should reach.
struct LessonGoal {
    std::string say;
    std::string fact;
    /// `=`, `!=`, `<`, `<=`, `>` or `>=`.
    std::string relation;
    std::string value;
};

/// Its texts are as written, with facts such as `{time C}` still to be filled in. docs/teaching.md has the format.
struct LessonStep {
    enum class Kind { Step, Recap, Exercise };

    Kind kind = Kind::Step;
    /// The lesson's scenario with the `set` of this step and of those before it.
    std::shared_ptr<const Json> json;
    Scenario scenario;
    std::string stop;
    std::string point;
    std::string say;
    /// The terms of the glossary that it introduces.
    std::vector<std::string> teaches;
    /// Empty if the step asks for no prediction. The other members about the question are then empty too.
    std::string ask;
    /// A fact answers the question, unless `correct` is the right choice itself.
    std::string answer;
    std::string correct;
    std::vector<std::string> choices;
    std::string reveal;
    std::string then;
    /// An exercise has goals, the settings with which to reach them, and values of those that do.
    std::vector<LessonGoal> goals;
    std::vector<std::string> sliders;
    SettingEdits solution;
};

struct Lesson {
    std::string title;
    std::string summary;
    TimeBase timeBase = TimeBase::Seconds;
    bool hidesWatermark = false;
    /// At least one. The recap and the exercise are the last two, if the lesson has them.
    std::vector<LessonStep> steps;
};

constexpr std::int64_t kLessonVersion = 3;
constexpr std::size_t kMostLessonSteps = 50;
constexpr std::int64_t kMostLessonRecords = 200;

/// Tells a lesson, even a faulty one, from a scenario and from data.
bool isLessonFile(const std::filesystem::path& path);

/// Checks the form and the scenarios; `checkLesson` also checks the facts. A scenario file is looked for in `folder`.
Expected<Lesson> parseLesson(std::string_view text, const std::filesystem::path& folder);

/// The step with these settings changed in its scenario.
Expected<LessonStep> withEdits(LessonStep step, const SettingEdits& edits);

std::int64_t inlineRecordCount(const Scenario& scenario);

/// All its records are inline, so that it reads no file and no network, and there are few of them.
bool isSmallAndInline(const Scenario& scenario);

} // namespace tidemark
