#pragma once

#include "formats/scenario/setting_path.h"
#include "model/scenario.h"
#include "teaching/lesson_source.h"
#include "view/view_request.h"

#include <map>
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

/// The script of a lesson on a job. It has *blanks* such as `${wait}`, which steps and sliders fill.
struct LessonScript {
    struct Blank {
        std::string label;
        /// The positions of its slider.
        std::vector<std::string> values;
    };

    std::string text;
    std::map<std::string, Blank> blanks;
};

/// Its texts are as written, with facts such as `{time C}` still to be filled in. docs/teaching.md has the format.
struct LessonStep {
    enum class Kind { Step, Recap, Exercise, Ending };

    Kind kind = Kind::Step;
    /// The lesson's scenario with the `set` of this step and of those before it.
    std::shared_ptr<const Json> json;
    Scenario scenario;
    /// Null unless the lesson has one.
    std::shared_ptr<const LessonScript> script;
    /// What stands in each of its blanks.
    std::map<std::string, std::string> filled;
    /// The stage of a job that the picture and the facts are about. These two also hold for the steps that follow.
    std::optional<std::uint32_t> stage;
    TimelineKind view = TimelineKind::EventByArrival;
    /// What goes under its text, such as `results` or the key of a setting.
    std::vector<std::string> show;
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
    /// The exercise is done in the whole debugger, by any edit of the script.
    bool isInDebugger = false;
};

struct Lesson {
    std::string title;
    std::string summary;
    TimeBase timeBase = TimeBase::Seconds;
    bool hidesWatermark = false;
    /// At least one. The recap, the exercise and the ending come last, if the lesson has them.
    std::vector<LessonStep> steps;
    std::shared_ptr<const Json> source;

    /// Such as `Step 2 of 5`.
    std::string describePlace(std::size_t step) const;
};

constexpr std::size_t kMostLessonSteps = 50;
constexpr std::int64_t kMostLessonRecords = 200;

/// Checks the form and the scenarios of what `readLessonSource` gave. `checkLesson` also checks the facts.
Expected<Lesson> parseLesson(const Json& source);

/// The step with these settings changed in its scenario, or these blanks filled.
Expected<LessonStep> withEdits(LessonStep step, const SettingEdits& edits);

std::int64_t inlineRecordCount(const Scenario& scenario);

/// All its records are inline, so that it reads no file and no network, and there are few of them.
bool isSmallAndInline(const Scenario& scenario);

} // namespace tidemark
