#include "teaching/lesson_facts.h"

#include "analysis/event_windows.h"
#include "analysis/explanation.h"
#include "analysis/job/journey.h"
#include "analysis/keep_with.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/spelling.h"
#include "model/text.h"
#include "model/time_text.h"
#include "teaching/lesson_exhibits.h"
#include "view/picture.h"
#include "view/window_labels.h"

namespace tidemark {
namespace {

constexpr const char* kNone = "none";

/// What a fact is asked of.
struct Subject {
    const LessonRun& run;
    const RunView& view;
    Seq seq = 0;
    Seq other = 0;
    /// Null unless the run is of a job.
    const JobView* job = nullptr;
    StageId stage = 0;

    Event event() const { return view.journal.event(seq); }
    std::optional<WindowRecord> window() const { return mainWindowOfEvent(view, seq); }
    /// The firings so far of the event's window, and of the sessions that merged into it.
    std::vector<Pane> panes() const { return window().value_or(WindowRecord()).panes; }
    std::optional<Pane> pane() const { return panes().empty() ? std::nullopt : std::optional(panes().back()); }
};

std::string yesOrNo(bool isSo) {
    return isSo ? "yes" : "no";
}

std::string resultOf(const RunView& view, FiringId firing) {
    return view.valueText(ShownAggregate(view.policy(), 0).of(view, firing));
}

std::string windowBounds(const Subject& of) {
    const std::vector<TimeSpan> windows = windowsOfEvent(of.view, of.seq);
    return windows.empty() ? kNone : of.view.times.span(windows.front());
}

std::string shareAWindow(const Subject& of) {
    const std::optional<WindowRecord> first = of.window();
    const std::optional<WindowRecord> second = mainWindowOfEvent(of.view, of.other);
    if (!first || !second || first->key != second->key)
        return yesOrNo(false);
    const std::vector<TimeSpan> own = windowsOfEvent(of.view, of.seq);
    return yesOrNo(first->extent == second->extent ||
                   std::ranges::find_first_of(own, windowsOfEvent(of.view, of.other)) != own.end());
}

std::string latenessToKeep(const Subject& of) {
    const std::optional<KeepWith> keep = of.view.hasRecord(of.seq) ? keepWith(RunCopy(of.view), of.seq) : std::nullopt;
    return keep && keep->allowedLateness ? formatDuration(*keep->allowedLateness) : kNone;
}

std::vector<FiringId> retractedFirings(const Subject& of) {
    std::vector<FiringId> retracted;
    for (const Pane& pane : of.panes()) {
        if (of.view.log().firings()[pane.firing].retracts)
            std::ranges::copy(of.view.log().predecessors(pane.firing), std::back_inserter(retracted));
    }
    return retracted;
}

/// What a reader gets who adds up the window's results, and takes off those that are retracted.
std::string totalOfResults(const Subject& of) {
    const ShownAggregate shown(of.view.policy(), 0);
    const std::vector<FiringId> retracted = retractedFirings(of);
    double total = 0;
    for (const Pane& pane : of.panes()) {
        const std::optional<double> value = parseNumber(of.view.valueText(shown.of(of.view, pane.firing)));
        total += std::ranges::count(retracted, pane.firing) == 0 ? value.value_or(0) : 0;
    }
    return formatValue(total);
}

std::string joinedRows(const Subject& of) {
    const std::optional<Pane> pane = of.pane();
    return pane && !of.view.scenario().join.query.empty()
               ? std::to_string(joinsOfFirings(of.run, of.view).at(static_cast<std::size_t>(pane->firing)).rows.size())
               : kNone;
}

/// Where the record's journey has ended so far.
std::string lastOutcome(const Subject& of) {
    const std::vector<JourneyStep> steps = describeJourney(*of.job, of.seq);
    return steps.empty() ? kNone : std::string(nameOf(steps.back().outcome));
}

/// The rows of the job's last stage that the record has gone into. For 0, all of them.
std::vector<Seq> resultsOf(const Subject& of) {
    const StageId sink = of.job->size() - 1;
    return of.seq > 0 ? rowsMadeFrom(*of.job, {of.seq})[sink] : of.job->rowsWith(sink, Outcome::Emitted);
}

std::string lastColumn(const Subject& of) {
    const std::vector<Seq> rows = resultsOf(of);
    const StageId sink = of.job->size() - 1;
    return rows.empty()
               ? kNone
               : cellOf(of.job->log(sink).valuesOf(rows.back()).back(), of.job->columnsInto(sink, 0).back().type);
}

std::string firstWritten(const Subject& of) {
    const std::vector<Seq> rows = resultsOf(of);
    return rows.empty() ? kNone : of.view.times.brief(of.job->log(of.job->size() - 1).row(rows.front()).when.clock);
}

enum class About { Run, Event, Window };

struct FactKind {
    std::string_view name;
    About about;
    std::string (*state)(const Subject&);
    std::vector<std::string> choices;
    std::size_t labels = about == About::Run ? 0 : 1;
};

using Of = const Subject&;

std::vector<FactKind> withCommonFacts(std::vector<FactKind> kinds) {
    kinds.insert(kinds.end(), {{"clock", About::Run, [](Of of) { return of.view.times.brief(of.view.position.clock); }},
                               {"time", About::Event, [](Of of) { return of.view.times.brief(of.run.timeOf(of.seq)); }},
                               {"arrival", About::Event, [](Of of) { return of.view.times.brief(of.event().arrival); }},
                               {"delay", About::Event, [](Of of) {
                                    return formatDuration(elapsed(of.run.timeOf(of.seq), of.event().arrival));
                                }}});
    return kinds;
}

const std::vector<FactKind>& jobFactKinds() {
    static const std::vector<FactKind> kinds = withCommonFacts(
        {{"watermark", About::Run, [](Of of) { return of.job->timeText(of.job->moment.counts[of.stage].watermark); }},
         {"results", About::Run, [](Of of) { return std::to_string(of.job->rowsWritten()); }},
         {"first_result_at", About::Run, firstWritten},
         {"last_result", About::Run, lastColumn},
         {"waiting", About::Run, [](Of of) { return std::to_string(of.job->count(of.stage, Outcome::Waiting)); }},
         {"lost", About::Run, [](Of of) { return std::to_string(of.job->total(Outcome::Dropped)); }},
         {"fate", About::Event, lastOutcome, {"emitted", "waiting", "dropped"}},
         {"has_fired", About::Event, [](Of of) { return yesOrNo(!resultsOf(of).empty()); }, {"yes", "no"}},
         {"fired_at", About::Event, firstWritten},
         {"result", About::Event, lastColumn}});
    return kinds;
}

const std::vector<FactKind>& factKinds(const LessonStep& step) {
    if (step.scenario.policy.job)
        return jobFactKinds();
    static const std::vector<FactKind> kinds = withCommonFacts(
        {{"watermark", About::Run, [](Of of) { return of.view.times.brief(of.view.engine.watermark()); }},
         {"results", About::Run, [](Of of) { return std::to_string(of.view.firingEnd()); }},
         {"last_result", About::Run,
          [](Of of) { return of.view.firingEnd() > 0 ? resultOf(of.view, of.view.firingEnd() - 1) : kNone; }},
         {"open_windows", About::Run, [](Of of) { return std::to_string(of.view.engine.counts().openWindows); }},
         {"lost", About::Run, [](Of of) { return std::to_string(of.view.engine.counts().lost()); }},
         {"fate",
          About::Event,
          [](Of of) { return labelOf(of.view.log().fate(of.seq)); },
          {"on time", "late", "dropped"}},
         {"keep_with", About::Event, latenessToKeep},
         {"windows", About::Event, [](Of of) { return std::to_string(windowsOfEvent(of.view, of.seq).size()); }},
         {"same_window", About::Window, shareAWindow, {"yes", "no"}, 2},
         {"window", About::Window, windowBounds},
         {"holds", About::Window, [](Of of) { return std::to_string(of.window().value_or(WindowRecord()).count); }},
         {"has_fired", About::Window, [](Of of) { return yesOrNo(of.pane().has_value()); }, {"yes", "no"}},
         {"fired_at", About::Window,
          [](Of of) { return of.pane() ? of.view.times.brief(of.pane()->when.clock) : kNone; }},
         {"first_fired_at", About::Window,
          [](Of of) { return of.pane() ? of.view.times.brief(of.panes().front().when.clock) : kNone; }},
         {"firings", About::Window, [](Of of) { return std::to_string(of.panes().size()); }},
         {"retractions", About::Window, [](Of of) { return std::to_string(retractedFirings(of).size()); }},
         {"total", About::Window, totalOfResults},
         {"result", About::Window, [](Of of) { return of.pane() ? resultOf(of.view, of.pane()->firing) : kNone; }},
         {"rows", About::Window, joinedRows}});
    return kinds;
}

Expected<StatedFact> stateSetting(const LessonStep& step, const LessonRun& run, const std::vector<std::string>& words) {
    if (words.size() == 2 && step.filled.contains(words[1]))
        return StatedFact{step.filled.at(words[1])};
    if (words.size() != 2 || settingsNamed(words[1]).empty())
        return failure("setting takes a scenario key, such as window.size");
    const std::string value = SettingScope(run.json()).effective(words[1]);
    return StatedFact{value.empty() ? kNone : value};
}

std::string exampleOf(const FactKind& kind) {
    return fmt::format("{}{}", kind.name, std::string_view(" A B").substr(0, 2 * kind.labels));
}

tl::unexpected<Error> unknownFact(const LessonStep& step, const std::string& name) {
    std::vector<std::string_view> names{"setting"};
    for (const FactKind& kind : factKinds(step))
        names.push_back(kind.name);
    return failure(R"("{}" is no fact: use {})", name, listAlternatives(names));
}

} // namespace

std::uint32_t stageOf(const LessonStep& step, const RunView& view) {
    return withKnownKeys(view, {.stage = step.stage}).stage.value();
}

std::vector<std::string> factExamples(const LessonStep& step) {
    std::vector<std::string> examples;
    for (const FactKind& kind : factKinds(step))
        examples.push_back(exampleOf(kind));
    return examples;
}

Expected<StatedFact> stateFact(const LessonStep& step, LessonRun& run, Position when, const std::string& fact) {
    if (!run.goesOn())
        return failure("cancelled");
    const std::vector<std::string> words = wordsOf(fact);
    const std::string name = words.empty() ? "" : words.front();
    if (name == "setting")
        return stateSetting(step, run, words);
    const auto kind = std::ranges::find(factKinds(step), name, &FactKind::name);
    if (kind == factKinds(step).end())
        return unknownFact(step, name);
    if (words.size() != kind->labels + 1)
        return failure(R"("{}" should be like "{}")", fact, exampleOf(*kind));
    std::array<Seq, 2> events{};
    for (std::size_t index = 0; index < kind->labels; ++index) {
        const Expected<Seq> seq = run.eventLabelled(words[index + 1]);
        if (!seq)
            return tl::unexpected(seq.error());
        events.at(index) = *seq;
    }
    const RunView view = run.at(when);
    Subject subject{run, view, events[0], events[1]};
    std::optional<RunCopy> copy;
    std::optional<JobView> job;
    if (view.policy().job) {
        subject.job = &job.emplace(copy.emplace(view));
        subject.stage = stageOf(step, view);
    }
    return StatedFact{kind->state(subject), kind->choices, events[0], kind->about == About::Window};
}

} // namespace tidemark
