#include "runtime/printed_run.h"
#include "support/scenarios.h"
#include "support/source_path.h"
#include "support/temporary_folder.h"
#include "teaching/glossary.h"
#include "teaching/lesson_draft.h"
#include "teaching/lesson_page.h"
#include "teaching/slider_positions.h"
#include "view/picture.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>
#include <regex>
#include <set>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Every fact that each step and the exercise state, in order. They are worked out from the records and the rules,
/// and not copied from a run.
const std::map<std::string, std::vector<std::string>> kStated{
    {"01-tumbling",
     {"", "setting window.size = 5s; window A = 0s – 5s", "arrival D = 5s; result A = 7; window D = 5s – 10s",
      "arrival G = 16s; results = 2; result D = 10",
      "setting window.size = 5s; window A = 0s – 5s; results = 2; result A = 3; result B = 4",
      "same_window A F = no; same_window A G = no"}},
    {"02-time",
     {"arrival C = 7s; same_window B C = no; fired_at A = 5s; result A = 3",
      "time C = 3s; delay C = 4s; same_window B C = yes; window C = 0s – 5s",
      "time D = 4s; result A = 10; fired_at A = 11.5s", "window A = 0s – 10s; result A = 17"}},
    {"03-watermark",
     {"setting watermark.max_out_of_orderness = 2s; time B = 4s; watermark = 2s; time C = 6s; watermark = 2s; time C = "
      "6s; watermark = 4s; window A = 0s – 5s",
      "time D = 3.5s; watermark = 4s; fate D = on time; watermark = 4s",
      "time E = 7.5s; window A = 0s – 5s; has_fired A = yes; watermark = 5.5s; result A = 7",
      "time F = 4.5s; fate F = dropped", "fate F = dropped; fired_at A = 8.5s"}},
    {"04-lateness",
     {"setting allowed_lateness = 3s; fired_at A = 6.5s; result A = 5; time D = 4s; watermark = 6s; fate D = late; "
      "result A = 9",
      "watermark = 9s; fate G = dropped; keep_with G = 4.001s",
      "setting allowed_lateness = 5s; arrival G = 11s; arrival H = 12s; arrival C = 6.5s; arrival D = 7.5s; arrival H "
      "= 12s; fired_at A = 11s; result A = 15; first_fired_at A = 6.5s",
      "first_fired_at A = 8.2s; lost = 1"}},
    {"05-sliding",
     {"setting window.size = 6s; setting window.slide = 2s; time A = 5s; windows A = 3; window A = 0s – 6s",
      "time D = 9s; window B = 2s – 8s; result B = 7; result A = 2",
      "time G = 9.5s; watermark = 12.5s; fate G = partial; windows G = 3", "windows A = 3; lost = 1"}},
    {"06-sessions",
     {"setting window.gap = 3s; time A = 1s; time B = 2.5s; same_window A B = yes; window A = 1s – 5.5s",
      "time C = 7s; same_window B C = no; setting watermark.max_out_of_orderness = 5s",
      "time E = 5s; window A = 1s – 5.5s; window C = 7s – 11s; same_window A D = yes; window A = 1s – 11s; holds A = 5",
      "window A = 1s – 11s; watermark = 9s; time G = 16.5s; has_fired A = yes; watermark = 11.5s; result A = 11",
      "same_window A B = yes; same_window B E = yes"}},
    {"07-counting",
     {"setting window.count = 3; has_fired C = no; holds C = 2; holds B = 1", "has_fired E = yes; result E = 7",
      "arrival B = 2.8s; arrival H = 17.3s; has_fired B = no", "open_windows = 1; results = 3"}},
    {"08-early",
     {"setting window.size = 10s; setting trigger.count = 3; has_fired A = yes; result A = 7",
      "last_result = 7; last_result = 13", "result A = 18; results = 3; total A = 38",
      "last_result = 6; result A = 5; total A = 18", "firings A = 3; total A = 38"}},
    {"09-retractions",
     {"window A = 1s – 5s; result A = 3; window C = 7s – 10s; result C = 4; time E = 4.5s; result A = 12; window A = "
      "1s – 10s",
      "total A = 19", "retractions A = 2; result A = 12; total A = 12", "result A = 3; total A = 3"}},
    {"10-idle",
     {"window D = 5s – 10s; arrival F = 17s; has_fired D = no; clock = 17s; watermark = 7s",
      "setting watermark.idle_timeout = 4s; has_fired D = yes; fired_at D = 12.2s; result D = 6",
      "time F = 9s; fate F = dropped; watermark = 16s", "first_fired_at D = 18.2s; lost = 0"}},
    {"11-partition",
     {"time D = 6s; window A = 0s – 5s; has_fired A = no; watermark = 2.5s",
      "time G = 13s; open_windows = 3; time H = 14.5s; results = 2; watermark = 13s",
      "setting watermark.idle_timeout = 5s; arrival B = 2.8s; arrival E = 8.8s; has_fired A = yes; fired_at A = 7.8s",
      "fired_at A = 12.8s"}},
    {"12-bad-clock",
     {"setting watermark.max_out_of_orderness = 1s; watermark = 5.5s; arrival D = 7.8s; time D = 3607s; watermark = "
      "5.5s; arrival D = 7.8s; watermark = 3606s; window C = 5s – 10s",
      "delay E = 500ms; fate E = dropped", "lost = 5",
      "setting watermark.max_future_skew = 10s; fate E = on time; watermark = 7.5s; window D = 3605s – 3610s",
      "lost = 5"}},
    {"13-backlog",
     {"arrival A = 15s; watermark = 11s; time E = 2s; time F = 7s; time G = 12s; lost = 2", "", "lost = 0",
      "lost = 2"}},
    {"14-join",
     {"time E = 5.7s; window A = 0s – 5s; has_fired A = no; watermark = 4.5s", "rows A = 1", "rows A = 3",
      "same_window D E = no; rows D = 1"}},
    {"15-spark",
     {"setting engine.batch_interval = 4s; setting watermark.max_out_of_orderness = 1s; time C = 6.5s; window A = 0s – "
      "5s; has_fired A = no",
      "time D = 4s; fate D = on time; result A = 7; fired_at A = 12s", "time F = 2s; fate F = dropped",
      "first_fired_at A = 4s; result A = 7", "fired_at A = 12s; fate D = on time"}},
    {"16-grace",
     {"setting watermark.max_out_of_orderness = 2s; time C = 6s; time D = 4s; fate D = on time; watermark = 4s; window "
      "D = 0s – 5s; result D = 5",
      "time E = 8s; time D = 4s; time F = 4.5s; fate F = dropped", "fate F = on time", "lost = 1; fired_at A = 8.5s"}},
    {"17-later-event",
     {"time C = 6s; has_fired A = no; watermark = 3s",
      "time F = 8.5s; result A = 3; watermark = 5.5s; fired_at A = 9.3s",
      "time H = 12s; has_fired C = no; watermark = 9s; waiting = 5", "has_fired C = no", "has_fired C = no; lost = 0"}},
    {"18-subtasks",
     {"setting subtasks = 2; has_fired A = yes; fired_at A = 7.7s; results = 3",
      "setting subtasks = 3; results = 0; waiting = 14", "setting idle = 8; has_fired A = yes; first_result_at = 9.9s",
      "setting subtasks = 4; first_result_at = none"}},
    {"19-interval-join",
     {"time C = 4s; time D = 6s; arrival G = 12.5s; arrival I = 20.5s; fired_at D = 6.5s",
      "time E = 7s; time G = 12s; fate E = unmatched", "", "fate E = unmatched; fate F = unmatched"}},
    {"20-temporal-join",
     {"time Q = 6s; time B = 5s; result B = 3", "time C = 8s; time D = 11s; fate C = waiting; watermark = 6s",
      "setting idle = 4; fate C = emitted; result C = 4; fired_at C = 10.7s",
      "time R = 14s; arrival R = 16.5s; time E = 14.5s; result E = 4", "result E = 4; fate H = emitted"}},
    {"21-deduplication",
     {"result A = 6", "fate C = duplicate", "time E = 4s; watermark = 6s; fate E = dropped; result A = 4",
      "lost = 1; result A = 4"}},
    {"22-window-on-window",
     {"", "time G = 7.5s; fate G = dropped", "time I = 12.5s; has_fired A = yes; result A = 3", "result A = 3"}},
    {"23-incident", {"waiting = 44; watermark = 18:00:07.500", "", "", "results = 0; lost = 0", ""}}};

std::string textOf(const std::filesystem::path& path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::filesystem::path builtIn(const std::string& name) {
    return sourcePath("resources/lessons/" + name + ".json");
}

Expected<Lesson> lessonOf(const std::string& text, const std::filesystem::path& folder = {}) {
    return readLessonSource(text, folder).and_then(parseLesson);
}

Lesson lessonNamed(const std::string& name) {
    return lessonOf(textOf(builtIn(name))).value();
}

Expected<std::vector<LessonPage>> pagesOf(const std::string& text, const std::filesystem::path& folder = {}) {
    return lessonOf(text, folder).and_then([](const Lesson& lesson) { return checkLesson(lesson); });
}

std::size_t placeOf(const Lesson& lesson, LessonStep::Kind kind) {
    return static_cast<std::size_t>(std::ranges::find(lesson.steps, kind, &LessonStep::kind) - lesson.steps.begin());
}

std::string errorOf(const Json& json) {
    const auto pages = pagesOf(json.dump());
    return pages ? "" : pages.error().message;
}

LessonRun runOf(const Json& json) {
    const Scenario scenario = scenarioOf(json.dump());
    const Journal journal = readJournal(scenario);
    return {{scenario, journal, {}, journal.end()}, std::make_shared<const Json>(json), TimeBase::Seconds};
}

LessonPage pageUnder(const LessonStep& step, const Edits& edits) {
    LessonRun run = runOf(jsonOf(step.json->dump(), edits));
    return makePage(step, run).value();
}

/// The usual names of the terms that the text uses, and that are not among the known ones.
std::vector<std::string> unknownTerms(const std::string& text, const std::set<std::string>& known) {
    static const Glossary glossary(textOf(sourcePath("docs/glossary.md")));
    std::vector<std::string> unknown;
    // SQL has words of its own.
    static const std::regex kMarkup(R"(<pre>[^<]*</pre>|<[^>]*>)");
    for (const Term* term : glossary.termsIn(std::regex_replace(text, kMarkup, " "))) {
        if (!known.contains(term->names.front()))
            unknown.push_back(term->names.front());
    }
    return unknown;
}

std::string allTextOf(const LessonPage& page) {
    std::string text = fmt::format("{}. {}. {}. {}. {}. {}", page.asking.text, page.asking.exhibits, page.question,
                                   fmt::join(page.choices, ". "), page.revealing.text, page.revealing.exhibits);
    for (const GoalState& goal : page.goals)
        text += ". " + goal.text + ". " + goal.value;
    return text;
}

TEST(Lessons, StateWhatWasWorkedOut) {
    std::size_t files = 0;
    for (const auto& file : std::filesystem::directory_iterator(sourcePath("resources/lessons"))) {
        SCOPED_TRACE(file.path());
        ++files;
        EXPECT_TRUE(isLessonFile(file.path()));
        auto pages = pagesOf(textOf(file.path()));
        ASSERT_TRUE(pages) << pages.error().message;
        // The recap states no facts.
        pages->erase(pages->begin() +
                     static_cast<int>(placeOf(lessonNamed(file.path().stem()), LessonStep::Kind::Recap)));
        std::vector<std::string> stated;
        for (const LessonPage& page : *pages)
            stated.push_back(fmt::to_string(fmt::join(page.facts, "; ")));
        EXPECT_THAT(stated, testing::ElementsAreArray(kStated.at(file.path().stem())));
    }
    EXPECT_EQ(files, kStated.size());
}

TEST(Lessons, UseNoTermBeforeItIsTaught) {
    std::set<std::string> taught;
    for (const auto& [name, facts] : kStated) {
        SCOPED_TRACE(name);
        const Lesson lesson = lessonNamed(name);
        const std::vector<LessonPage> pages = checkLesson(lesson).value();
        for (std::size_t index = 0; index < pages.size(); ++index) {
            const std::vector<std::string>& teaches = lesson.steps[index].teaches;
            // What is taught only with the answer cannot be in the question.
            const std::vector<std::string> introduced = unknownTerms(pages[index].asking.text, taught);
            EXPECT_THAT(unknownTerms(pages[index].question, taught), testing::IsSubsetOf(introduced));
            EXPECT_THAT(unknownTerms(allTextOf(pages[index]), taught), testing::UnorderedElementsAreArray(teaches))
                << "step " << index + 1;
            taught.insert(teaches.begin(), teaches.end());
        }
        EXPECT_THAT(unknownTerms(lesson.title + ". " + lesson.summary, taught), IsEmpty());
        EXPECT_EQ(lesson.hidesWatermark, !taught.contains("watermark"));
    }
}

TEST(Glossary, ExplainsEachTermWithThoseAboveIt) {
    const Glossary glossary(textOf(sourcePath("docs/glossary.md")));
    std::set<std::string> above;
    for (const Term& term : glossary.terms()) {
        above.insert(term.names.front());
        EXPECT_THAT(unknownTerms(term.meaning, above), IsEmpty()) << term.names.front();
    }
    EXPECT_GT(above.size(), 50);
    EXPECT_THAT(unknownTerms("Later, its Firings were retracted. The event, time and the watermark delay.", {}),
                ElementsAre("fire", "retraction", "event", "watermark delay"));
}

TEST(Lessons, EndWithARecapAndAnExerciseThatNeedsItsSliders) {
    for (const auto& [name, facts] : kStated) {
        SCOPED_TRACE(name);
        const Lesson lesson = lessonNamed(name);
        const LessonStep& exercise = lesson.steps.at(placeOf(lesson, LessonStep::Kind::Recap) + 1);
        const std::vector<FixedSlider> sliders = fixSliders(exercise, 300);
        const auto isSolvedAt = [&](std::size_t FixedSlider::*position) {
            std::size_t number = 0;
            for (const FixedSlider& slider : sliders)
                number = number * slider.values.size() + slider.*position;
            const LessonStep step = withEdits(exercise, combinationOf(sliders, number)).value();
            LessonRun run = runOfStep(step, lesson.timeBase);
            return makePage(step, run).value().isSolved();
        };
        EXPECT_FALSE(isSolvedAt(&FixedSlider::start));
        EXPECT_TRUE(isSolvedAt(&FixedSlider::solution));
    }
}

TEST(Lessons, StateNoNumberButThroughAFact) {
    const std::regex number(R"(\d|\b(zero|two|three|four|five|six|seven|eight|nine|ten|twice|half)\b)",
                            std::regex::icase);
    for (const auto& [name, facts] : kStated) {
        const Lesson lesson = lessonNamed(name);
        EXPECT_THAT(readJournal(lesson.steps[0].scenario).lastSeq(), testing::AllOf(testing::Ge(8), testing::Le(50)));
        for (const LessonStep& step : lesson.steps) {
            for (const std::string& text : {lesson.summary, step.say, step.ask, step.then})
                EXPECT_FALSE(std::regex_search(text, number)) << name << ": " << text;
        }
    }
}

TEST(Lessons, SayNothingOfARunThatTheyWereNotWrittenFor) {
    const std::vector<LessonStep> steps = lessonNamed("03-watermark").steps;
    for (const LessonStep& step : steps) {
        for (const Edits& edits : {Edits{{"allowed_lateness", "1s"}}, Edits{{"inputs[0].records", "[]"}}}) {
            const LessonPage page = pageUnder(step, edits);
            EXPECT_TRUE(page.isLeft && page.asking.text.empty() && page.question.empty() && page.goals.empty());
        }
    }
}

TEST(Lessons, CheckEachGoalAsASliderMoves) {
    const LessonStep exercise = lessonNamed("03-watermark").steps.back();
    for (const auto& [wait, keeps, isQuick] :
         {std::tuple("2.5s", false, true), std::tuple("2.501s", true, true), std::tuple("4.5s", true, true),
          std::tuple("4.6s", true, false), std::tuple("1m", true, false)}) {
        const LessonPage page = pageUnder(exercise, {{"watermark.max_out_of_orderness", wait}});
        EXPECT_THAT(page.goals,
                    ElementsAre(testing::Field(&GoalState::isMet, keeps), testing::Field(&GoalState::isMet, isQuick)))
            << wait;
    }
}

TEST(Lessons, OfTheFirstFormatOpenWhole) {
    const std::vector<LessonPage> pages = pagesOf(textOf(sourcePath("tests/teaching/samples/lesson_v1.json"))).value();
    ASSERT_EQ(pages.size(), 3);
    EXPECT_EQ(pages[0].answer, "late");
    EXPECT_THAT(pages[2].choices, ElementsAre("00:00:06.500", "00:00:07.500", "00:00:11", "00:00:12"));
}

TEST(Lessons, KeepTheDefaultsOfTheFormatThatTheyWereSavedIn) {
    Json lesson = Json::parse(textOf(sourcePath("tests/teaching/samples/lesson_v3.json")));
    EXPECT_EQ(pagesOf(lesson.dump()).value().size(), 1);
    const auto timeOf = [&] { return lessonOf(lesson.dump()).value().steps.front().scenario.policy.time; };
    EXPECT_EQ(timeOf(), TimeDomain::Event);
    lesson["lesson"] = 2;
    EXPECT_EQ(timeOf(), TimeDomain::Processing);
}

TEST(Lessons, OfTheSecondFormatOpenWhole) {
    const std::vector<LessonPage> pages = pagesOf(textOf(sourcePath("tests/teaching/samples/lesson_v2.json"))).value();
    ASSERT_EQ(pages.size(), 7);
    EXPECT_EQ(pages.front().answer, "Never");
    EXPECT_THAT(pages[1].asking.text, HasSubstr("the window 0s – 5s"));
    EXPECT_EQ(pages.back().goals.size(), 2);
}

TEST(Lessons, HaveEmphasisAndCodeAndNoOtherMarkup) {
    Json lesson = Json::parse(textOf(sourcePath("tests/teaching/samples/lesson_v3.json")));
    const auto shown = [&](const std::string& text) {
        lesson["steps"][0]["say"] = text;
        return pagesOf(lesson.dump()).value().front().asking.text;
    };
    EXPECT_EQ(shown("*a* **b** `c < {lost}`\n\n```\nd *e*\n```"),
              "<p><i>a</i> <b>b</b> <code>c &lt; 1</code></p><pre>d *e*</pre>");
    EXPECT_EQ(shown("a <img src=x> [b](javascript:c) ![d](e.png)"),
              "<p>a &lt;img src=x&gt; b (javascript:c) d (e.png)</p>");
    lesson["steps"][0]["set"] = {{"filter", "2*time*2 > 0"}};
    EXPECT_EQ(shown("{setting filter}"), "<p>2*time*2 &gt; 0</p>");
    lesson["lesson"] = 2;
    EXPECT_EQ(shown("count(*) of `a`, count(*) &lt;\n# {setting on_end}\n1. b"),
              "<p>count(*) of `a`, count(*) &amp;lt;<br># flush<br>1. b</p>");
}

TEST(Lessons, ShowResultsSettingsAndLinesOfSql) {
    const auto cellsOf = [](const LessonScene& scene) {
        return std::regex_replace(scene.exhibits, std::regex("(<[^>]*>)+"), "|");
    };
    EXPECT_THAT(cellsOf(checkLesson(lessonNamed("09-retractions")).value().at(2).revealing),
                testing::EndsWith("|retracting|Results so far|at|window|sum(value)|7.5s|1s – 5s|3|12.5s|7s – "
                                  "10s|4|14s|1s – 5s|take back 3|14s|7s – 10s|take back 4|14s|1s – 10s|12|"));
    EXPECT_EQ(cellsOf(checkLesson(lessonNamed("17-later-event")).value().at(1).revealing),
              "|  WATERMARK FOR ts\n    AS ts - INTERVAL '3' SECOND|Results so far|at|window_end|n|9.3s|5s|3|");
}

TEST(Lessons, DrawTheTaskOfTheEventThatComesNext) {
    const Lesson lesson = lessonNamed("16-grace");
    LessonRun run = runOfStep(lesson.steps[2], lesson.timeBase);
    const LessonPage page = makePage(lesson.steps[2], run).value();
    ViewRequest view;
    showScene(lesson.steps[2], page, page.asking, view);
    EXPECT_EQ(drawPicture(run.at(page.asking.stop), view).timeline.taskName, "orders/south");
}

TEST(Lessons, DrawWhatHeldTheWatermarkAndWhichVersionWasUsed) {
    const auto revealed = [](const std::string& name, std::size_t index) {
        const LessonStep step = lessonNamed(name).steps.at(index);
        LessonRun run = runOfStep(step, TimeBase::Seconds);
        const LessonPage page = makePage(step, run).value();
        ViewRequest view;
        showScene(step, page, page.revealing, view);
        return drawPicture(run.at(page.revealing.stop), view);
    };
    EXPECT_THAT(revealed("18-subtasks", 2).watermarks.caption, HasSubstr("ubtask 2"));
    // E got the price of Q, though R holds at its time.
    EXPECT_THAT(revealed("20-temporal-join", 3).job->partners.lanes.at(0).links,
                testing::Contains(std::pair(fromMillis(14'500), fromMillis(6000))));
}

TEST(Lessons, AMergeLeavesThePastOfItsSessionsAsItWas) {
    LessonRun run = runOfStep(lessonNamed("09-retractions").steps[0], TimeBase::Seconds);
    const Picture picture = drawPicture(run.at(run.moment("after E + 500ms").value()), {.showsAll = true});
    std::vector<Timestamp> ends;
    for (const SessionStrip& strip : picture.timeline.boxes.front().strips)
        ends.push_back(strip.ended.value_or(Position{0, kPlusInfinity}).clock);
    EXPECT_THAT(ends, ElementsAre(kPlusInfinity, fromMillis(7500), fromMillis(12'500), fromMillis(14'000)));
}

TEST(Lessons, ManySlidersGetFewerPositions) {
    LessonStep exercise = lessonNamed("05-sliding").steps.back();
    exercise.sliders = {"window.size", "window.slide", "watermark.max_out_of_orderness", "allowed_lateness"};
    const std::vector<FixedSlider> sliders = fixSliders(exercise, 300);
    EXPECT_THAT(countCombinations(sliders), testing::AllOf(testing::Gt(100), testing::Le(300)));
    EXPECT_EQ(sliders[1].values[sliders[1].start], "2s");
    EXPECT_EQ(sliders[1].values[sliders[1].solution], "3s");
}

TEST(Lessons, MayNameAScenarioFile) {
    const std::string lesson = R"({"lesson": 2, "title": "Own", "scenario": "sandbox.json",
        "steps": [{"stop": "before G", "ask": "And G?", "answer": "fate G", "reveal": "end"}]})";
    const LessonPage page = pagesOf(lesson, sourcePath("resources/examples")).value().at(0);
    EXPECT_EQ(page.answer, "dropped");
    EXPECT_THAT(page.revealing.text, testing::StartsWith("<p>Event G (#7). "));
    EXPECT_THAT(page.revealing.text, HasSubstr("event F (#6) moved the watermark past 12s"));
    EXPECT_THAT(pagesOf(lesson, sourcePath("docs")).error().message, HasSubstr("sandbox.json"));
}

TEST(Lessons, CanBeDraftedFromASandbox) {
    LessonRun run = runOf(Json::parse(textOf(sourcePath("resources/examples/sandbox.json"))));
    const std::vector<LessonPage> pages = pagesOf(draftLesson(run, "Mine").value().dump()).value();
    EXPECT_THAT(pages,
                ElementsAre(testing::Field(&LessonPage::answer, "late"), testing::Field(&LessonPage::answer, "dropped"),
                            testing::Field(&LessonPage::answer, "")));
    EXPECT_EQ(pages[1].asking.text,
              "<p>G happened at 7s, and arrives at 15s. The watermark is at 12s, and the allowed lateness is 2s.</p>");
    EXPECT_EQ(pages[1].asking.callout->text, "G (value 1) comes next");
    Json renamed = run.json();
    renamed["inputs"][0]["records"][6]["label"] = "slow one";
    LessonRun other = runOf(renamed);
    EXPECT_THAT(draftLesson(other, "Mine").error().message, HasSubstr("slow one"));
}

TEST(Lessons, NameTheirFaults) {
    const Json lesson = Json::parse(textOf(builtIn("03-watermark")));
    for (const auto& [pointer, value, message] : std::vector<std::tuple<std::string, Json, std::string>>{
             {"/lesson", 4, "a number from 1 to 3"},
             {"/steps/1/correct", "yes", "step 2: ask needs either"},
             {"/exercise/sliders/0", "size", R"(the exercise: sliders takes scenario keys)"},
             {"/exercise/goals/0/check", "lost", "the exercise: a goal needs words"},
             {"/exercise/solution/watermark.max_out_of_orderness", "1s", R"(misses the goal "F counts")"},
             {"/steps", Json::array(), "steps must be a list"},
             {"/steps/1", 3, "step 2: must be a JSON object"},
             {"/steps/1/revael", "end", "step 2: unknown key \"revael\": did you mean reveal?"},
             {"/steps/1/stop", "during C", "step 2: \"during C\" is no moment"},
             {"/steps/1/stop", "after C + soon", "step 2: "},
             {"/steps/1/point", "Z", "step 2: no event is labelled Z"},
             {"/steps/1/say", "at {time C", "a brace is not closed"},
             {"/steps/1/say", "{colour C}", "\"colour\" is no fact"},
             {"/steps/1/answer", "same_window C", "should be like \"same_window A B\""},
             {"/steps/2/answer", "result C", "needs choices"},
             {"/steps/0/ask", "", "answer needs a question"},
             {"/steps/0/show/0", "colours", "cannot show"},
             {"/steps/0/show/0", "sql", "no SQL to show"},
             {"/steps/0/stage", 1, "stage must be"},
             {"/steps/0/view", "pie", "view must be"},
             {"/steps/0/say", std::string(20'000, '>'), "split it"},
             {"/exercise/in_debugger", true, "needs a lesson on a job"},
             {"/recap", "x", "recap must be a list"},
             {"/steps/2/set", {{"window.size", "-1s"}}, "step 3: in its scenario, window.size"},
             {"/scenario/inputs/0/records/0/label", "B", "more than one event is labelled B"},
             {"/scenario/inputs/0", {{"type", "generator"}}, "must be inline"}}) {
        Json faulty = lesson;
        faulty[Json::json_pointer(pointer)] = value;
        EXPECT_THAT(errorOf(faulty), HasSubstr(message));
    }
}

TEST(Lessons, TakeAnyValueInAnyPlaceWithoutThrowing) {
    const Json values =
        Json::parse(R"([null, 0, -1, 1e300, "", "end", "{", "{rows A}", "window", [], [[]], {}, true])");
    std::mt19937 random(1);
    int refused = 0;
    for (const auto& [name, steps] : kStated) {
        const Json lesson = Json::parse(textOf(builtIn(name)));
        const Json leaves = lesson.flatten();
        for (int trial = 0; trial < 12; ++trial) {
            Json::json_pointer place(std::next(leaves.begin(), static_cast<int>(random() % leaves.size())).key());
            while (!place.empty() && random() % 3 == 0)
                place.pop_back();
            Json faulty = lesson;
            faulty[place] = values[random() % values.size()];
            refused += errorOf(faulty).empty() ? 0 : 1;
        }
    }
    EXPECT_GT(refused, 40);
}

TEST(Lessons, AreToldFromData) {
    const TemporaryFolder folder;
    const std::string lesson = textOf(builtIn("01-tumbling"));
    const std::string record = R"({"lesson": 4, "scenario": "quiz", "ts": 1})";
    EXPECT_TRUE(isLessonFile(folder.write("cut.json", lesson.substr(0, 400))));
    EXPECT_TRUE(isLessonFile(folder.write("fenced.json", "```json\n" + lesson + "```\n")));
    EXPECT_TRUE(isLessonFile(folder.write("remark.json", "// mine\n" + lesson)));
    EXPECT_TRUE(isScenarioFile(folder.write("s.json", "```json\n" + std::string(kStragglers) + "\n```\n")));
    EXPECT_TRUE(isLessonFile(folder.write("bom.json", "\xEF\xBB\xBF" + lesson)));
    EXPECT_TRUE(lessonOf("\xEF\xBB\xBF" + lesson));
    EXPECT_FALSE(isLessonFile(folder.write("lines.json", record + "\n" + record + "\n")));
    EXPECT_FALSE(isLessonFile(folder.write("document.json", R"({"rows": [)" + record + "]}")));
    EXPECT_FALSE(isLessonFile(sourcePath("resources/examples/sandbox.json")));
}

TEST(Lessons, TheManualsExampleRuns) {
    const std::string page = textOf(sourcePath("docs/teaching.md"));
    const std::size_t start = page.find("```json") + 7;
    const auto pages = pagesOf(page.substr(start, page.find("```", start) - start));
    ASSERT_TRUE(pages) << pages.error().message;
    EXPECT_EQ(pages->front().answer, "dropped");
    EXPECT_EQ(pages->at(1).answer, "late");
    EXPECT_FALSE(pages->back().isSolved());
}

} // namespace
} // namespace tidemark
