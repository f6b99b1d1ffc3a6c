#include "teaching/lesson_page.h"

#include "analysis/event_windows.h"
#include "analysis/job/journey.h"
#include "analysis/record_labels.h"
#include "formats/output/escaping.h"
#include "formats/scenario/setting_scope.h"
#include "model/text.h"
#include "model/time_text.h"
#include "runtime/blocking_intake.h"
#include "teaching/lesson_exhibits.h"
#include "teaching/lesson_facts.h"
#include "teaching/lesson_text.h"
#include "view/viewport.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

Selection windowOfEvent(const RunView& view, Seq seq) {
    const std::optional<WindowRecord> window = mainWindowOfEvent(view, seq);
    return window ? Selection(referTo(*window, view.position)) : Selection();
}

/// The row that was made from a record in the step's stage. Nothing if none has got there.
Selection rowOfRecord(const LessonStep& step, const RunView& view, Seq seq) {
    const RunCopy copy(view);
    const std::uint32_t stage = stageOf(step, view);
    const std::vector<Seq> rows = rowsMadeFrom(JobView(copy), {seq})[stage];
    return rows.empty() ? Selection() : RowRef{stage, rows.front()};
}

/// Such as ` (value 5)`, from the field of the first aggregate. Empty if the record has none.
std::string valueOf(const RunView& view, Seq seq) {
    const std::string field = view.policy().aggregates.empty() ? "" : view.policy().aggregates.front().field;
    const std::string value = inlineFieldOf(view.scenario(), view.journal, seq, field);
    return value.empty() ? "" : fmt::format(" ({} {})", field, abridged(value, 12));
}

/// A number, or a time or duration in seconds.
std::optional<double> magnitudeOf(const std::string& text) {
    const Expected<Duration> span = parseDuration(text);
    return span ? toSeconds(*span) : parseNumber(text);
}

bool meets(const std::string& value, const LessonGoal& goal) {
    const std::optional<double> actual = magnitudeOf(value);
    const std::optional<double> wanted = magnitudeOf(goal.value);
    const bool isEqual = actual && wanted ? actual == wanted : value == goal.value;
    if (goal.relation == "!=")
        return !isEqual;
    if (isEqual || !actual || !wanted)
        return isEqual && goal.relation.ends_with('=');
    return goal.relation.starts_with(actual < wanted ? '<' : '>');
}

/// An exercise's own settings may have any value.
bool isAsWritten(const LessonStep& step, const LessonRun& run) {
    const Snapshot& snapshot = run.snapshot();
    if (step.isInDebugger)
        return snapshot.scenario.policy.job && run.json().value("inputs", Json()) == step.json->at("inputs");
    if (step.scenario.policy.job)
        return run.json() == *step.json;
    SettingEdits allowed;
    for (const std::string& key : step.sliders)
        allowed.emplace_back(key, SettingScope(run.json()).effective(key));
    const Expected<LessonStep> edited = withEdits(step, allowed);
    return edited && edited->scenario == snapshot.scenario &&
           std::ranges::count(snapshot.journal.marks(), MarkKind::ManualTrigger, &Mark::kind) == 0;
}

/// Goes on after an error, and keeps the first.
class PageMaker {
public:
    PageMaker(const LessonStep& step, LessonRun& run) : m_step(step), m_run(run) {}

    Expected<LessonPage> make() {
        if (!isAsWritten(m_step, m_run))
            return LessonPage{.isLeft = true};
        m_page.extent = m_run.extent();
        const Position stop = take(m_run.moment(m_step.stop));
        m_page.asking = sceneAt(stop, m_step.say);
        if (!m_step.ask.empty())
            addQuestion(stop, m_step.reveal.empty() ? stop : take(m_run.moment(m_step.reveal)));
        for (const LessonGoal& goal : m_step.goals) {
            const std::string value = state(goal.fact, stop).value;
            m_page.goals.push_back({goal.say, value, meets(value, goal)});
        }
        return m_error ? Expected<LessonPage>(tl::unexpected(*m_error)) : std::move(m_page);
    }

private:
    template <typename T>
    T take(Expected<T> outcome) {
        if (!outcome && !m_error)
            m_error = outcome.error();
        return std::move(outcome).value_or(T());
    }

    StatedFact state(const std::string& fact, Position when) {
        StatedFact stated = take(stateFact(m_step, m_run, when, fact));
        m_page.facts.push_back(fact + " = " + stated.value);
        return stated;
    }

    std::string fillIn(std::string_view text, Position when) {
        std::string filled;
        for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
            const std::size_t close = text.find('}', open);
            if (close == std::string_view::npos)
                return take<std::string>(failure(R"(a brace is not closed: "{}")", text.substr(open)));
            filled += text.substr(0, open);
            filled += state(std::string(text.substr(open + 1, close - open - 1)), when).value;
            text.remove_prefix(close + 1);
        }
        return filled.append(text);
    }

    LessonScene sceneAt(Position when, const std::string& markup) {
        LessonScene scene = pointAt(when);
        scene.text = htmlOfMarkup(markup, [&](std::string_view text) { return fillIn(text, when); });
        scene.exhibits = take(exhibitsOf(m_step, m_run, when));
        return scene;
    }

    Timestamp watermarkOf(const RunView& view) const {
        return view.policy().job ? timeOfLevel(JobMoment(view).counts[stageOf(m_step, view)].watermark)
                                 : view.engine.watermark();
    }

    LessonScene pointAt(Position when) {
        const std::vector<std::string> words = wordsOf(m_step.point);
        LessonScene scene{when};
        const RunView view = m_run.at(when);
        if (words.empty() || m_step.point == "watermark") {
            if (!words.empty() && isFinite(watermarkOf(view)))
                scene.callout = {watermarkOf(view), when, "watermark"};
            return scene;
        }
        if (words.size() > 2 || (words.size() == 2 && (words[0] != "window" || view.policy().job)))
            return take<LessonScene>(failure(R"(cannot point at "{}": write C, window C or watermark)", m_step.point));
        const Seq seq = take(m_run.eventLabelled(words.back()));
        if (seq == 0)
            return scene;
        if (words.size() == 2)
            scene.selection = windowOfEvent(view, seq);
        else if (view.hasRecord(seq))
            scene.selection = view.policy().job ? rowOfRecord(m_step, view, seq) : EventRef{seq};
        else
            scene.callout = {m_run.timeOf(seq), view.journal.after(seq),
                             words.back() + valueOf(view, seq) + " comes next"};
        return scene;
    }

    void addQuestion(Position stop, Position reveal) {
        m_page.question = fillIn(m_step.ask, stop);
        for (const std::string& choice : m_step.choices)
            m_page.choices.push_back(fillIn(choice, stop));
        const StatedFact answer =
            m_step.correct.empty() ? state(m_step.answer, reveal) : StatedFact{fillIn(m_step.correct, stop)};
        m_page.answer = answer.value;
        completeChoices(answer);
        m_page.revealing = sceneAt(reveal, m_step.then);
        if (m_step.then.empty() && m_step.correct.empty() && !m_step.scenario.policy.job) {
            const RunView view = m_run.at(reveal);
            const Selection subject = answer.subject == 0 ? Selection()
                                      : answer.isOfWindow ? windowOfEvent(view, answer.subject)
                                                          : EventRef{answer.subject};
            const Explanation explanation = explain(view, subject);
            m_page.revealing.text =
                "<p>" + escapedHtml(withLabels(view, explanation.title + ". " + explanation.text)) + "</p>";
        }
    }

    void completeChoices(const StatedFact& answer) {
        std::vector<std::string>& choices = m_page.choices;
        const bool hasOwn = !choices.empty();
        if (!hasOwn && answer.choices.empty())
            take<bool>(failure(R"(the answer "{}" needs choices to pick from)", m_step.answer + m_step.correct));
        if (!hasOwn)
            choices = answer.choices;
        if (std::ranges::find(choices, answer.value) == choices.end())
            choices.push_back(answer.value);
        if (!hasOwn)
            return;
        std::ranges::sort(choices, {}, [](const std::string& text) { return std::pair(magnitudeOf(text), text); });
        choices.erase(std::ranges::unique(choices).begin(), choices.end());
    }

    const LessonStep& m_step;
    LessonRun& m_run;
    LessonPage m_page;
    std::optional<Error> m_error;
};

Expected<LessonPage> runAsWritten(const LessonStep& step, TimeBase timeBase, const Progress& progress) {
    LessonRun run = runOfStep(step, timeBase, progress);
    return makePage(step, run);
}

Expected<void> checkSolution(const LessonStep& exercise, TimeBase timeBase, const Progress& progress) {
    return withEdits(exercise, exercise.solution)
        .and_then([&](const LessonStep& solved) { return runAsWritten(solved, timeBase, progress); })
        .and_then([](const LessonPage& page) -> Expected<void> {
            const auto missed = std::ranges::find(page.goals, false, &GoalState::isMet);
            if (missed != page.goals.end())
                return failure(R"(its solution misses the goal "{}": that gives {})", missed->text, missed->value);
            return {};
        });
}

} // namespace

Expected<LessonPage> makePage(const LessonStep& step, LessonRun& run) {
    return PageMaker(step, run).make();
}

LessonRun runOfStep(const LessonStep& step, TimeBase timeBase, const Progress& progress) {
    BlockingIntake intake(step.scenario);
    intake.readToEnd();
    return {{step.scenario, intake.journal(), {}, intake.journal().end()}, step.json, timeBase, progress};
}

void showScene(const LessonStep& step, const LessonPage& page, const LessonScene& scene, ViewRequest& view) {
    holdAround(page.extent, view);
    view.kind = step.view;
    view.stage = step.stage;
    view.selection = scene.selection;
    view.isOfLesson = true;
    view.upcoming = scene.callout && scene.callout->when.seq > scene.stop.seq ? scene.callout->when.seq : 0;
}

Expected<std::vector<LessonPage>> checkLesson(const Lesson& lesson, const Progress& progress) {
    std::vector<LessonPage> pages;
    for (const LessonStep& step : lesson.steps) {
        Expected<LessonPage> page = runAsWritten(step, lesson.timeBase, progress);
        if (page && !step.solution.empty())
            page = checkSolution(step, lesson.timeBase, progress).map([&] { return *page; });
        if (!page && step.kind == LessonStep::Kind::Step)
            return failure("step {}: {}", pages.size() + 1, page.error().message);
        if (!page)
            return failure("the {}: {}",
                           step.kind == LessonStep::Kind::Recap    ? "recap"
                           : step.kind == LessonStep::Kind::Ending ? "ending"
                                                                   : "exercise",
                           page.error().message);
        pages.push_back(std::move(*page));
    }
    return pages;
}

} // namespace tidemark
