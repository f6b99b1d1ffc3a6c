#include "runtime/printed_run.h"
#include "support/scenarios.h"
#include "support/source_path.h"
#include "support/temporary_folder.h"
#include "teaching/lesson_page.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <regex>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Every fact that each step states, in order, worked out from the records and the rules rather than from a run.
const std::map<std::string, std::vector<std::string>> kStated{
    {"01-tumbling",
     {"setting window.size = 5s; window A = :00 – :05",
      "time D = :05; same_window C D = no; window D = :05 – :10; result A = 7",
      "time G = :16; results = 2; result D = 10", "result G = 7"}},
    {"02-sliding",
     {"setting window.size = 6s; setting window.slide = 2s; time A = :05; windows A = 3; window A = :00 – :06",
      "window B = :02 – :08; time D = :09; result B = 7; result A = 2",
      "time G = :09.500; delay G = 4.5s; watermark = :12.500; fate G = partial; windows G = 3", "results = 6"}},
    {"03-counting",
     {"setting window.count = 3; has_fired C = no; holds C = 2; holds B = 1", "has_fired E = yes; result E = 7",
      "arrival B = :02.800; arrival H = :17.300; has_fired B = no", "fired_at B = :17.300; result B = 9"}},
    {"04-sessions",
     {"setting window.gap = 3s; time A = :01; time B = :02.500; same_window A B = yes; window A = :01 – :05.500",
      "time C = :07; same_window B C = no; setting watermark.max_out_of_orderness = 5s",
      "time E = :05; window A = :01 – :05.500; window C = :07 – :11; same_window A D = yes; window A = :01 – :11; "
      "holds A = 5",
      "watermark = :09; result A = 11; fired_at A = :16.800"}},
    {"05-time",
     {"arrival C = :07; same_window B C = no; fired_at A = :05; result A = 3",
      "time C = :03; delay C = 4s; same_window B C = yes; window C = :00 – :05; "
      "setting watermark.max_out_of_orderness = 4s",
      "result A = 10; fired_at A = :11.500"}},
    {"06-watermark",
     {"setting watermark.max_out_of_orderness = 2s; time B = :04; watermark = :02; time C = :06; watermark = :02; "
      "time C = :06; watermark = :04; window A = :00 – :05",
      "time D = :03.500; watermark = :04; fate D = on time; watermark = :04",
      "time E = :07.500; window A = :00 – :05; has_fired A = yes; watermark = :05.500; result A = 7",
      "time F = :04.500; fate F = dropped"}},
    {"07-lateness",
     {"fired_at A = :06.500; result A = 5; setting allowed_lateness = 3s; fate D = late; result A = 9",
      "watermark = :09; fate G = dropped; keep_with G = 4.001s",
      "setting allowed_lateness = 5s; arrival C = :06.500; arrival D = :07.500; arrival H = :12; fired_at A = :11; "
      "result A = 15"}},
    {"08-idle",
     {"window D = :05 – :10; arrival F = :17; has_fired D = no; clock = :17; watermark = :07",
      "setting watermark.idle_timeout = 4s; has_fired D = yes; fired_at D = :12.200; result D = 6",
      "time F = :09; fate F = dropped; watermark = :16"}},
    {"09-partition",
     {"time D = :06; window A = :00 – :05; has_fired A = no; watermark = :02.500",
      "open_windows = 3; time H = :14.500; results = 2; watermark = :13",
      "setting watermark.idle_timeout = 5s; arrival E = :08.800; has_fired A = yes; fired_at A = :07.800"}},
    {"10-bad-clock",
     {"watermark = :05.500; arrival D = :07.800; time D = 01:00:07; watermark = :05.500; arrival D = :07.800; "
      "watermark = 01:00:06; window C = :05 – :10",
      "delay E = 500ms; fate E = dropped", "lost = 5",
      "setting watermark.max_future_skew = 10s; fate E = on time; watermark = :07.500; "
      "window D = 01:00:05 – 01:00:10"}},
    {"11-early",
     {"setting window.size = 10s; setting trigger.count = 3; has_fired A = yes; result A = 7",
      "last_result = 7; last_result = 13", "result A = 18; results = 3", "last_result = 6; result A = 5"}},
    {"12-join",
     {"time E = :05.700; window A = :00 – :05; has_fired A = no; watermark = :04.500", "rows A = 1", "rows A = 3",
      "window H = :10 – :15; rows H = 0"}}};

std::string textOf(const std::filesystem::path& path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::filesystem::path builtIn(const std::string& name) {
    return sourcePath("resources/lessons/" + name + ".json");
}

Expected<std::vector<LessonPage>> pagesOf(const Lesson& lesson) {
    return checkLesson(lesson);
}

std::string errorOf(const Json& json) {
    const auto pages = parseLesson(json.dump()).and_then(pagesOf);
    return pages ? "" : pages.error().message;
}

Expected<LessonPage> pageUnder(const std::string& name, std::size_t index, const Edits& edits) {
    const LessonStep step = parseLesson(textOf(builtIn(name))).value().steps.at(index);
    const Json json = jsonOf(step.json->dump(), edits);
    const Scenario scenario = scenarioOf(json.dump());
    const Journal journal = readJournal(scenario);
    LessonRun run({scenario, journal, {}, journal.end()}, std::make_shared<const Json>(json));
    return makePage(step, run);
}

TEST(Lessons, StateWhatWasWorkedOut) {
    std::size_t files = 0;
    for (const auto& file : std::filesystem::directory_iterator(sourcePath("resources/lessons"))) {
        SCOPED_TRACE(file.path());
        ++files;
        EXPECT_TRUE(isLessonFile(file.path()));
        const auto pages = parseLesson(textOf(file.path())).and_then(pagesOf);
        ASSERT_TRUE(pages) << pages.error().message;
        std::vector<std::string> stated;
        for (const LessonPage& page : *pages) {
            EXPECT_TRUE(page.isAsWritten);
            stated.push_back(
                std::regex_replace(fmt::to_string(fmt::join(page.facts, "; ")), std::regex(" 00:00:"), " :"));
        }
        EXPECT_THAT(stated, testing::ElementsAreArray(kStated.at(file.path().stem())));
    }
    EXPECT_EQ(files, kStated.size());
}

TEST(Lessons, StateNoNumberButThroughAFact) {
    const std::regex number(R"(\d|\b(zero|two|three|four|five|six|seven|eight|nine|ten|twice|half)\b)",
                            std::regex::icase);
    for (const auto& [name, facts] : kStated) {
        const Lesson lesson = parseLesson(textOf(builtIn(name))).value();
        EXPECT_THAT(readJournal(lesson.steps[0].scenario).lastSeq(), testing::AllOf(testing::Ge(8), testing::Le(20)));
        for (const LessonStep& step : lesson.steps) {
            for (const std::string& text : {lesson.summary, step.say, step.ask, step.then})
                EXPECT_FALSE(std::regex_search(text, number)) << name << ": " << text;
        }
    }
}

TEST(Lessons, AnswerForTheEditedScenario) {
    const LessonPage page = pageUnder("06-watermark", 3, {{"allowed_lateness", "1s"}}).value();
    EXPECT_FALSE(page.isAsWritten);
    EXPECT_EQ(page.answer, "late");
    EXPECT_THAT(page.revealing.text, testing::Not(HasSubstr("nothing but the cross")));
    EXPECT_THAT(pageUnder("01-tumbling", 2, {{"window.size", "1s"}})->choices, ElementsAre("1", "2", "3", "6"));
    EXPECT_EQ(pageUnder("01-tumbling", 1, {{"inputs[0].records", "[]"}}).error().message, "no event is labelled D");
}

TEST(Lessons, SurviveAnyWindow) {
    for (const auto& [name, steps] : kStated) {
        for (const char* window :
             {R"({"type": "global"})", R"({"type": "counting", "count": 2})", R"({"type": "session", "gap": "1s"})",
              R"({"type": "sliding", "size": "1s", "slide": "4s"})"}) {
            for (std::size_t step = 0; step < steps.size(); ++step)
                EXPECT_TRUE(pageUnder(name, step, {{"window", window}})) << name << " " << window;
        }
    }
}

TEST(Lessons, NameTheirFaults) {
    const Json lesson = Json::parse(textOf(builtIn("01-tumbling")));
    for (const auto& [pointer, value, message] : std::vector<std::tuple<std::string, Json, std::string>>{
             {"/lesson", 2, R"("lesson": 1)"},
             {"/steps", Json::array(), "steps must be a list"},
             {"/steps/1", 3, "step 2: must be a JSON object"},
             {"/steps/1/revael", "end", "step 2: unknown key \"revael\": did you mean reveal?"},
             {"/steps/1/stop", "during C", "step 2: \"during C\" is no moment"},
             {"/steps/1/stop", "after C + soon", "step 2: "},
             {"/steps/1/point", "Z", "step 2: no event is labelled Z"},
             {"/steps/1/say", "at {time C", "a brace is not closed"},
             {"/steps/1/say", "{colour C}", "\"colour\" is no fact"},
             {"/steps/1/answer", "same_window C", "should be like \"same_window A B\""},
             {"/steps/1/answer", "result C", "needs choices"},
             {"/steps/0/then", "x", "then needs a question"},
             {"/steps/2/set", {{"window.size", "-1s"}}, "step 3: in its scenario, window.size"},
             {"/scenario/inputs/0/records/1/label", "A", "more than one event is labelled A"},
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
    EXPECT_TRUE(parseLesson("\xEF\xBB\xBF" + lesson));
    EXPECT_FALSE(isLessonFile(folder.write("lines.json", record + "\n" + record + "\n")));
    EXPECT_FALSE(isLessonFile(folder.write("document.json", R"({"rows": [)" + record + "]}")));
    EXPECT_FALSE(isLessonFile(sourcePath("resources/examples/sandbox.json")));
}

TEST(Lessons, TheManualsExampleRuns) {
    const std::string page = textOf(sourcePath("docs/teaching.md"));
    const std::size_t start = page.find("```json") + 7;
    const auto pages = parseLesson(page.substr(start, page.find("```", start) - start)).and_then(pagesOf);
    ASSERT_TRUE(pages) << pages.error().message;
    EXPECT_EQ(pages->front().answer, "dropped");
    EXPECT_EQ(pages->back().answer, "late");
}

} // namespace
} // namespace tidemark
