#include "teaching/lesson_facts.h"

#include "analysis/event_windows.h"
#include "analysis/explanation.h"
#include "analysis/keep_with.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/spelling.h"
#include "model/text.h"
#include "model/time_text.h"
#include "runtime/joiner.h"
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

/// Repeats a run, to join the records of one of its firings.
class OneJoin : public RunObserver {
public:
    OneJoin(const LessonRun& run, const RunView& view, FiringId wanted)
        : m_replay(view.scenario(), view.journal, {.trackMembers = true}),
          m_joiner(view.scenario(), view.journal, m_replay.engine(), [&run] { return run.goesOn(); }),
          m_toSkip(wanted) {
        m_replay.advance(view.journal, view.position, *this);
    }

    std::size_t rows() const { return m_rows; }

private:
    void judged(Seq seq, const Event& /*event*/, Fate /*fate*/) override { m_joiner.follow(seq); }
    void fired(Firing& firing) override {
        if (m_toSkip-- == 0)
            m_rows = m_joiner.join(firing).rows.size();
    }

    Replay m_replay;
    Joiner m_joiner;
    FiringId m_toSkip;
    std::size_t m_rows = 0;
};

std::string joinedRows(const Subject& of) {
    const std::optional<Pane> pane = of.pane();
    return pane && !of.view.scenario().join.query.empty()
               ? std::to_string(OneJoin(of.run, of.view, pane->firing).rows())
               : kNone;
}

enum class About { Run, Event, Window };

struct FactKind {
    std::string_view name;
    About about;
    std::string (*state)(const Subject&);
    std::vector<std::string> choices;
    std::size_t labels = about == About::Run ? 0 : 1;
};

const std::vector<FactKind>& factKinds() {
    using Of = const Subject&;
    static const std::vector<FactKind> kinds{
        {"watermark", About::Run, [](Of of) { return of.view.times.brief(of.view.engine.watermark()); }},
        {"clock", About::Run, [](Of of) { return of.view.times.brief(of.view.position.clock); }},
        {"results", About::Run, [](Of of) { return std::to_string(of.view.firingEnd()); }},
        {"last_result", About::Run,
         [](Of of) { return of.view.firingEnd() > 0 ? resultOf(of.view, of.view.firingEnd() - 1) : kNone; }},
        {"open_windows", About::Run, [](Of of) { return std::to_string(of.view.engine.counts().openWindows); }},
        {"lost", About::Run, [](Of of) { return std::to_string(of.view.engine.counts().lost()); }},
        {"time", About::Event, [](Of of) { return of.view.times.brief(of.event().time); }},
        {"arrival", About::Event, [](Of of) { return of.view.times.brief(of.event().arrival); }},
        {"delay", About::Event, [](Of of) { return formatDuration(elapsed(of.event().time, of.event().arrival)); }},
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
        {"rows", About::Window, joinedRows}};
    return kinds;
}

Expected<StatedFact> stateSetting(const LessonRun& run, const std::vector<std::string>& words) {
    if (words.size() != 2 || settingsNamed(words[1]).empty())
        return failure("setting takes a scenario key, such as window.size");
    const std::string value = SettingScope(run.json()).effective(words[1]);
    return StatedFact{value.empty() ? kNone : value};
}

tl::unexpected<Error> unknownFact(const std::string& name) {
    std::vector<std::string_view> names{"setting"};
    for (const FactKind& kind : factKinds())
        names.push_back(kind.name);
    return failure(R"("{}" is no fact: use {})", name, listAlternatives(names));
}

} // namespace

Expected<StatedFact> stateFact(LessonRun& run, Position when, const std::string& fact) {
    if (!run.goesOn())
        return failure("cancelled");
    const std::vector<std::string> words = wordsOf(fact);
    const std::string name = words.empty() ? "" : words.front();
    if (name == "setting")
        return stateSetting(run, words);
    const auto kind = std::ranges::find(factKinds(), name, &FactKind::name);
    if (kind == factKinds().end())
        return unknownFact(name);
    if (words.size() != kind->labels + 1)
        return failure(R"("{}" should be like "{}{}")", fact, name,
                       std::string_view(" A B").substr(0, 2 * kind->labels));
    std::array<Seq, 2> events{};
    for (std::size_t index = 0; index < kind->labels; ++index) {
        const Expected<Seq> seq = run.eventLabelled(words[index + 1]);
        if (!seq)
            return tl::unexpected(seq.error());
        events.at(index) = *seq;
    }
    const RunView view = run.at(when);
    return StatedFact{kind->state({run, view, events[0], events[1]}), kind->choices, events[0],
                      kind->about == About::Window};
}

} // namespace tidemark
