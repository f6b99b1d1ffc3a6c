#include "runtime/join_previews.h"

#include "analysis/event_windows.h"
#include "analysis/phrases.h"
#include "analysis/run_copy.h"
#include "formats/output/join_output.h"
#include "model/text.h"
#include "runtime/joiner.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kMostShownRows = 500;

TextTable textTableOf(const SqlTable& table, std::string title) {
    TextTable shown{std::move(title), table.columns};
    for (const SqlRow& row : std::span(table.rows).first(std::min(table.rows.size(), kMostShownRows))) {
        std::vector<std::string>& cells = shown.rows.emplace_back(table.columns.size(), "NULL");
        std::ranges::transform(row, cells.begin(),
                               [](const SqlValue& value) { return abridged(sqlValueText(value), 300); });
    }
    return shown;
}

std::string titleOf(const std::string& name, std::size_t rows) {
    const std::string count = countOf(static_cast<std::int64_t>(rows), "row");
    return rows > kMostShownRows ? fmt::format("{}: the first {} of {}", name, kMostShownRows, count)
                                 : name + ": " + count;
}

std::optional<FiringId> firingToShow(const RunView& view, const Selection& selection) {
    if (const auto* event = std::get_if<EventRef>(&selection); event != nullptr && view.hasRecord(event->seq)) {
        const std::optional<WindowRecord> own = mainWindowOfEvent(view, event->seq);
        return own && !own->panes.empty() ? std::optional(own->panes.back().firing) : std::nullopt;
    }
    const auto* wanted = std::get_if<WindowRef>(&selection);
    if (wanted == nullptr || wanted->key >= view.journal.names().keyCount())
        return view.firingEnd() > view.log().firstFiring() ? std::optional(view.firingEnd() - 1) : std::nullopt;
    const std::optional<WindowRecord> window = findWindow(view, *wanted);
    if (!window || window->panes.empty())
        return std::nullopt;
    const auto exact =
        std::ranges::find(window->panes, wanted->aliveAt, [](const Pane& pane) { return pane.when.seq; });
    return (exact != window->panes.end() ? *exact : window->panes.back()).firing;
}

} // namespace

/// A repeat of a run whose beginning is forgotten numbers its firings afresh, so they are known by what they are.
class JoinPreviews::Observer : public RunObserver {
public:
    Observer(const RunCopy& run, const Engine& engine, const std::vector<FiringId>& wanted,
             std::optional<FiringId> detailed, const Progress& progress)
        : m_run(run), m_joiner(run.scenario, run.journal, engine, [&progress] { return progress(0); }),
          m_detailed(detailed) {
        for (const FiringId id : wanted) {
            m_wanted.emplace(nameOf(run.log.firings()[id]), id);
            m_joined.summaries[id] = "older than the history";
        }
        if (detailed)
            m_joined.detail = std::make_shared<const JoinDetail>(
                JoinDetail{*detailed, "Its records are older than the retained history."});
    }

    void judged(Seq seq, const Event& /*event*/, Fate /*fate*/) override { m_joiner.follow(seq); }

    void fired(Firing& firing) override {
        const auto [first, last] = m_wanted.equal_range(nameOf(firing));
        if (first == last)
            return;
        const FiringId id = m_wanted.extract(first).mapped();
        const JoinResult result = m_joiner.join(firing);
        const Tone tone = !result.error.empty() ? Tone::Lost : result.wasSkipped ? Tone::Late : Tone::Neutral;
        m_joined.summaries[id] = abridged(describeJoin(result), 200);
        if (id != m_detailed)
            return;
        const std::string key =
            m_run.scenario.groupBy.empty() ? "" : " of " + abridged(m_run.journal.names().keyLabel(firing.key), 60);
        JoinDetail detail{id,
                          fmt::format("Window {}{}, fired {} at {}: {}", m_run.times.span(extentOf(firing)), key,
                                      labelOf(firing.timing), m_run.times.exact(firing.at), describeJoin(result)),
                          tone};
        for (const auto& [table, rows] : m_joiner.lastTables(kMostShownRows)) {
            detail.tables.push_back(textTableOf(table, titleOf(table.name, rows)));
            detail.inputs.push_back(table.name);
        }
        detail.tables.push_back(textTableOf(result, titleOf("Result", result.rows.size())));
        m_joined.detail = std::make_shared<const JoinDetail>(std::move(detail));
    }

    Joined take() {
        m_joined.warnings = m_joiner.takeWarnings();
        return std::move(m_joined);
    }

private:
    using Name = std::tuple<Seq, Timestamp, KeyId, TimeSpan>;

    static Name nameOf(const FiringFacts& firing) { return {firing.after, firing.at, firing.key, firing.window}; }

    const RunCopy& m_run;
    Joiner m_joiner;
    std::multimap<Name, FiringId> m_wanted;
    std::optional<FiringId> m_detailed;
    Joined m_joined;
};

void JoinPreviews::reset() {
    m_work.cancel();
    m_known = {};
}

bool JoinPreviews::collect() {
    constexpr std::size_t kMostSummaries = 10'000;
    std::optional<Joined> joined = m_work.collect();
    if (!joined)
        return false;
    if (m_known.summaries.size() > kMostSummaries)
        m_known.summaries.clear();
    m_known.summaries.merge(joined->summaries);
    if (joined->detail)
        m_known.detail = joined->detail;
    for (std::string& warning : joined->warnings) {
        if (m_known.warnings.size() < 10 && std::ranges::find(m_known.warnings, warning) == m_known.warnings.end())
            m_known.warnings.push_back(std::move(warning));
    }
    return true;
}

std::vector<FiringId> JoinPreviews::addSummaries(TablePage& page) const {
    if (page.kind != TableKind::Fired)
        return {};
    std::vector<FiringId> unknown;
    const auto column = static_cast<std::ptrdiff_t>(page.toneColumn) + 1;
    page.columns.insert(page.columns.begin() + column, "join");
    for (TableRow& row : page.rows) {
        const auto known = m_known.summaries.find(row.firing);
        row.cells.insert(row.cells.begin() + column, known != m_known.summaries.end() ? known->second : "…");
        if (known == m_known.summaries.end() && row.firing != kNoFiring)
            unknown.push_back(row.firing);
    }
    return unknown;
}

void JoinPreviews::addTo(const RunView& view, const Selection& selection, Picture& picture, Frame& frame) {
    if (view.scenario().join.query.empty())
        return;
    const std::vector<FiringId> unknown = addSummaries(picture.table);
    const std::optional<FiringId> shown = firingToShow(view, selection);
    const bool lacksDetail = shown && (!m_known.detail || m_known.detail->firing != *shown);
    const bool isPicked = std::holds_alternative<WindowRef>(selection) || std::holds_alternative<EventRef>(selection);
    // What the user has just picked does not wait for slow queries in the table.
    const bool isUrgent = lacksDetail && m_detailAsked != shown && isPicked;
    if (lacksDetail && (!isBusy() || isUrgent))
        ask(view, {*shown}, shown);
    else if (!unknown.empty() && !isBusy())
        ask(view, unknown, std::nullopt);

    const bool mayShowEarlier = m_known.detail && shown && !isPicked && m_known.detail->firing < *shown;
    frame.join = shown && (!lacksDetail || mayShowEarlier)
                     ? m_known.detail
                     : std::make_shared<const JoinDetail>(JoinDetail{
                           -1, shown      ? "Running the query…"
                               : isPicked ? "The selection is in no window that has fired, so no query has run on it."
                                          : "The query runs when a window fires."});
    frame.warnings.insert(frame.warnings.end(), m_known.warnings.begin(), m_known.warnings.end());
}

void JoinPreviews::ask(const RunView& view, const std::vector<FiringId>& firings, std::optional<FiringId> detailed) {
    RunCopy run(view);
    const FiringFacts& last = view.log().firings()[std::ranges::max(firings)];
    run.until = positionOf(last);
    run.options.trackMembers = true;
    m_detailAsked = detailed;
    m_work.start([run = std::move(run), firings, detailed](const Progress& progress) {
        Replay replay = run.start();
        Observer observer(run, replay.engine(), firings, detailed, progress);
        run.finish(replay, observer, progress);
        return observer.take();
    });
}

} // namespace tidemark
