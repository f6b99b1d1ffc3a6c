#include "lessons/web_course.h"

#include "formats/output/escaping.h"
#include "forms/form_text.h"
#include "lessons/lesson_catalog.h"
#include "panels/term_tips.h"
#include "teaching/lesson_page.h"
#include "teaching/slider_positions.h"
#include "timeline/timeline_image.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRegularExpression>
#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_replace.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr std::size_t kLargestPage = std::size_t{10} << 20;
constexpr std::size_t kMostPositions = 300;

QByteArray webFile(const QString& name) {
    QFile file(":/web/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Pictures have most of their parts in common, so each part is kept once, and a picture lists their numbers.
class PictureParts {
public:
    Json add(const QByteArray& svg) {
        // The generator starts a group at each change of the painter, even if nothing is painted in it.
        static const QRegularExpression kEmptyGroup(R"(<g fill[^>]*>\s*</g>\s*)");
        static const QRegularExpression kBetweenParts(R"((?=<g |<clipPath)|(?<=>)\n(?=<(?!/)))");
        Json numbers = Json::array();
        static const QRegularExpression kFamily(R"((font-family="[^"]*))");
        // Another computer may lack the font. Verdana is about as wide as the usual ones of Linux.
        for (const QString& part : QString::fromUtf8(svg)
                                       .remove(kEmptyGroup)
                                       .replace(kFamily, "\\1, Verdana, sans-serif")
                                       .split(kBetweenParts, Qt::SkipEmptyParts))
            numbers.push_back(numberOf(part.trimmed().toStdString()));
        m_bytes += 4 * numbers.size();
        return numbers;
    }

    std::size_t numberOf(const std::string& part) {
        const auto [entry, isNew] = m_numbers.try_emplace(part, m_parts.size());
        if (isNew) {
            m_parts.push_back(part);
            m_bytes += part.size();
        }
        return entry->second;
    }

    const std::vector<std::string>& all() const { return m_parts; }
    std::size_t bytes() const { return m_bytes; }

private:
    std::vector<std::string> m_parts;
    absl::flat_hash_map<std::string, std::size_t> m_numbers;
    std::size_t m_bytes = 0;
};

Json stagesOf(const JobPicture& job) {
    Json stages = Json::array();
    for (const StageCard& card : job.stages) {
        Json lines = Json::array();
        for (const StageCard::Line& line : card.lines)
            lines.push_back({{"text", line.text}, {"tone", static_cast<int>(line.tone)}});
        stages.push_back({{"title", card.title},
                          {"inputs", card.inputs},
                          {"lines", lines},
                          {"isDrawn", stages.size() == job.stage}});
    }
    return stages;
}

/// For those who cannot see it.
std::string describePicture(const Picture& picture) {
    std::string text = fmt::format("The plot at {}.", picture.times.brief(picture.position.clock));
    for (const EventMark& mark : picture.timeline.events) {
        if (const auto label = picture.timeline.labels.find(mark.seq); label != picture.timeline.labels.end())
            text += fmt::format(" {} is at {}.", label->second, picture.times.brief(mark.time));
    }
    return text;
}

/// Makes the data that resources/web/course.js shows.
class CourseWriter {
public:
    explicit CourseWriter(Progress progress) : m_progress(std::move(progress)) {}

    Expected<Json> write(const std::vector<Lesson>& lessons) {
        Json written = Json::array();
        for (const Lesson& lesson : lessons) {
            m_done = static_cast<double>(written.size()) / static_cast<double>(lessons.size());
            const Expected<Json> pages = checkLesson(lesson).and_then([&](const auto&) { return pagesOf(lesson); });
            if (!pages)
                return failure("{}: {}", lesson.title, pages.error().message);
            written.push_back({{"title", lesson.title}, {"summary", lesson.summary}, {"pages", *pages}});
        }
        return Json{{"lessons", written}, {"parts", m_parts.all()}};
    }

private:
    Expected<Json> pagesOf(const Lesson& lesson) {
        Json pages = Json::array();
        for (const LessonStep& step : lesson.steps) {
            LessonRun run = runOfStep(step, lesson.timeBase);
            const LessonPage page = makePage(step, run).value();
            Json entry{{"place", lesson.describePlace(pages.size())},
                       {"asking", sceneOf(lesson, step, run, page, page.asking)},
                       {"question", page.question},
                       {"choices", page.choices},
                       {"answer", page.answer},
                       {"words", wordsOf(lesson, step)},
                       {"sliders", Json::array()},
                       {"positions", Json::array()},
                       {"isInDebugger", step.isInDebugger}};
            if (!page.question.empty())
                entry["revealing"] = sceneOf(lesson, step, run, page, page.revealing);
            if (Expected<void> added = step.goals.empty() ? goesOn() : addExercise(lesson, step, entry); !added)
                return tl::unexpected(added.error());
            pages.push_back(std::move(entry));
        }
        return pages;
    }

    static Json wordsOf(const Lesson& lesson, const LessonStep& recap) {
        Json words = Json::array();
        for (const LessonStep& step :
             recap.kind == LessonStep::Kind::Recap ? std::span(lesson.steps) : std::span<const LessonStep>()) {
            for (const std::string& word : step.teaches) {
                const std::vector<const Term*> terms = glossary().termsIn(word);
                words.push_back({{"word", word}, {"meaning", terms.size() == 1 ? terms.front()->meaning : ""}});
            }
        }
        return words;
    }

    Expected<void> addExercise(const Lesson& lesson, const LessonStep& exercise, Json& entry) {
        const std::vector<FixedSlider> sliders = fixSliders(exercise, kMostPositions);
        if (countCombinations(sliders) > kMostPositions)
            return failure("the exercise has too many sliders for a web page, which holds {} of their positions",
                           kMostPositions);
        for (const FixedSlider& slider : sliders)
            entry["sliders"].push_back({{"label", slider.label},
                                        {"values", slider.values},
                                        {"start", slider.start},
                                        {"solution", slider.solution}});
        for (std::size_t number = 0; number < countCombinations(sliders); ++number) {
            if (Expected<void> wanted = goesOn(); !wanted)
                return wanted;
            const Expected<Json> scene =
                withEdits(exercise, combinationOf(sliders, number)).and_then([&](const LessonStep& step) {
                    LessonRun run = runOfStep(step, lesson.timeBase);
                    return makePage(step, run).map(
                        [&](const LessonPage& page) { return sceneOf(lesson, step, run, page, page.asking); });
                });
            entry["positions"].push_back(scene ? *scene : Json(scene.error().message));
        }
        return {};
    }

    Json sceneOf(const Lesson& lesson, const LessonStep& step, LessonRun& run, const LessonPage& page,
                 const LessonScene& scene) {
        ViewRequest view{.timeBase = lesson.timeBase,
                         .rows = {},
                         .hidesWatermark = lesson.hidesWatermark,
                         .hidesAnswers = !page.question.empty() && &scene == &page.asking};
        showScene(step, page, scene, view);
        const Picture picture = drawPicture(run.at(scene.stop), view);
        Json goals = Json::array();
        for (const GoalState& goal : page.goals)
            goals.push_back({{"text", goal.describe()}, {"isMet", goal.isMet}});
        return {{"text", m_parts.numberOf(scene.text)},
                {"exhibits", m_parts.numberOf(scene.exhibits)},
                {"description", m_parts.numberOf(describePicture(picture))},
                {"stages", picture.job ? stagesOf(*picture.job) : Json::array()},
                {"goals", goals},
                {"wide", m_parts.add(Figure{picture, {.callout = scene.callout}, {760, 520}, 14}.svg())},
                {"narrow", m_parts.add(Figure{picture, {.callout = scene.callout}, {380, 400}, 11}.svg())}};
    }

    Expected<void> goesOn() const {
        if (m_parts.bytes() > kLargestPage)
            return failure("its pictures take more than the 10 MiB of a web page: use fewer sliders or events");
        return !m_progress || m_progress(m_done) ? Expected<void>() : failure("cancelled");
    }

    Progress m_progress;
    double m_done = 0;
    PictureParts m_parts;
};

} // namespace

Expected<std::string> renderWebCourse(const std::string& title, const std::vector<Lesson>& lessons,
                                      const Progress& progress) {
    return CourseWriter(progress).write(lessons).and_then([&](const Json& course) -> Expected<std::string> {
        const QByteArray script = webFile("course.js");
        std::string page = absl::StrReplaceAll(
            webFile("course.html").toStdString(),
            {{"@TITLE@", escapedHtml(title)},
             {"@STYLE@", webFile("course.css").toStdString()},
             {"@SCRIPT@", script.toStdString()},
             {"@SCRIPT_HASH@", QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64().toStdString()},
             // Nothing in it may end the element that holds it.
             {"@COURSE@", absl::StrReplaceAll(toJsonText(course), {{"</", "<\\/"}, {"<!", "\\u003c!"}})}});
        if (page.size() > kLargestPage)
            return failure("the page would take more than 10 MiB: use fewer sliders or events");
        return page;
    });
}

Expected<std::string> renderWholeCourse(const Progress& progress) {
    std::vector<Lesson> lessons;
    for (const BuiltInLesson& lesson : builtInLessons())
        lessons.push_back(loadLessonSource(lesson.path).and_then(parseLesson).value());
    return renderWebCourse("Windows and watermarks: the Tidemark course", lessons, progress);
}

} // namespace tidemark
