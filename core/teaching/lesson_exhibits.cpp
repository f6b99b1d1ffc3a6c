#include "teaching/lesson_exhibits.h"

#include "analysis/job/job_doctor.h"
#include "analysis/job/job_view.h"
#include "formats/output/escaping.h"
#include "formats/output/join_output.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/text.h"
#include "runtime/joiner.h"
#include "view/window_labels.h"

#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include <charconv>

namespace tidemark {
namespace {

using Cells = std::vector<std::string>;

/// Repeats a run, to join the records of its firings.
class EveryJoin : public RunObserver {
public:
    EveryJoin(const LessonRun& run, const RunView& view)
        : m_replay(view.scenario(), view.journal, {.trackMembers = true}),
          m_joiner(view.scenario(), view.journal, m_replay.engine(), [&run] { return run.goesOn(); }) {
        m_replay.advance(view.journal, view.position, *this);
    }

    std::vector<JoinResult> take() { return std::move(m_results); }

private:
    void judged(Seq seq, const Event& /*event*/, Fate /*fate*/) override { m_joiner.follow(seq); }
    void fired(Firing& firing) override { m_results.push_back(m_joiner.join(firing)); }

    Replay m_replay;
    Joiner m_joiner;
    std::vector<JoinResult> m_results;
};

TextTable resultsOfWindows(const RunView& view) {
    const ShownAggregate shown(view.policy(), 0);
    const bool hasKeys = !view.scenario().groupBy.empty();
    TextTable table{.columns = {"at", "key", "window", shown.aggregate().name}};
    const auto add = [&](FiringId id, Timestamp at, std::string_view sign) {
        const FiringFacts& firing = view.log().firings()[id];
        table.rows.push_back(
            {view.times.brief(at), view.keyLabel(firing.key),
             firing.window.isEndless() ? countOf(firing.count, "event") : view.times.span(firing.window),
             std::string(sign) + view.valueText(shown.of(view, id))});
    };
    for (FiringId id = view.log().firstFiring(); id < view.firingEnd(); ++id) {
        const FiringFacts& firing = view.log().firings()[id];
        for (const FiringId earlier : view.log().predecessors(id)) {
            if (firing.retracts)
                add(earlier, firing.at, "take back ");
        }
        add(id, firing.at, "");
    }
    if (!hasKeys) {
        table.columns.erase(table.columns.begin() + 1);
        std::ranges::for_each(table.rows, [](Cells& row) { row.erase(row.begin() + 1); });
    }
    return table;
}

TextTable resultsOfJoin(const LessonRun& run, const RunView& view) {
    TextTable table{.columns = {"window"}};
    FiringId id = 0;
    for (const JoinResult& result : joinsOfFirings(run, view)) {
        if (table.columns.size() == 1)
            std::ranges::copy(result.columns, std::back_inserter(table.columns));
        for (const SqlRow& row : result.rows) {
            Cells& cells = table.rows.emplace_back(Cells{view.times.span(extentOf(view.log().firings()[id]))});
            std::ranges::transform(row, std::back_inserter(cells), sqlValueText);
        }
        ++id;
    }
    return table;
}

TextTable resultsOfJob(const JobView& job) {
    const StageId sink = job.size() - 1;
    const std::vector<Column> columns = job.columnsInto(sink, 0);
    const StageLog& written = job.moment.log->writtenBy(sink);
    TextTable table{.columns = {"at"}};
    std::ranges::transform(columns, std::back_inserter(table.columns), &Column::name);
    for (Seq row = written.firstSeq(); row <= written.lastBy(job.run.until); ++row) {
        Cells& cells = table.rows.emplace_back(Cells{job.run.times.brief(written.row(row).when.clock)});
        cells.front() += adds(written.row(row).kind) ? "" : ", take back";
        for (const Value& value : written.valuesOf(row)) {
            const DataType& type = columns.at(cells.size() - 1).type;
            cells.push_back(type.isTimestamp() && !value.isNull() ? job.timeText(value.millis()) : cellOf(value, type));
        }
    }
    return table;
}

std::string htmlOfResults(const LessonRun& run, const RunView& view) {
    constexpr std::size_t kMostRows = 20;
    const RunCopy copy(view);
    const TextTable table = copy.job                             ? resultsOfJob(JobView(copy))
                            : view.scenario().join.query.empty() ? resultsOfWindows(view)
                                                                 : resultsOfJoin(run, view);
    if (table.rows.empty())
        return "<p class=\"caption\">Results so far: none</p>";
    const auto rowOf = [](const Cells& cells, std::string_view tag) {
        std::string html = "<tr>";
        for (const std::string& cell : cells)
            html += fmt::format("<{0} align=\"left\">{1}</{0}>", tag, escapedHtml(abridged(cell, 60)));
        return html + "</tr>";
    };
    const std::size_t shown = std::min(table.rows.size(), kMostRows);
    std::string html =
        fmt::format("<p class=\"caption\">Results so far{}</p><table cellspacing=\"0\">{}",
                    shown < table.rows.size() ? fmt::format(": the last {} of {}", shown, table.rows.size()) : "",
                    rowOf(table.columns, "th"));
    for (const Cells& cells : std::span(table.rows).last(shown))
        html += rowOf(cells, "td");
    return html + "</table>";
}

/// Each range is like `4` or `7-9`. Without one, it is the whole text.
Expected<std::string> htmlOfSql(const Scenario& scenario, std::span<const std::string> ranges) {
    const std::string sql = scenario.policy.job ? scriptWithoutSecrets(*scenario.policy.job) : scenario.join.query;
    const Cells lines = absl::StrSplit(std::string(trimmed(sql)), '\n');
    Cells parts = ranges.empty() ? Cells{std::string(trimmed(sql))} : Cells();
    for (const std::string& range : ranges) {
        std::size_t first = 0;
        const char* end = std::from_chars(range.data(), range.data() + range.size(), first).ptr;
        std::size_t last = first;
        if (*end == '-')
            end = std::from_chars(end + 1, range.data() + range.size(), last).ptr;
        if (*end != '\0' || first == 0 || last < first || last > lines.size())
            return failure("sql takes lines from 1 to {}, as in sql 1-2, not \"{}\"", lines.size(), range);
        parts.push_back(fmt::to_string(fmt::join(std::span(lines).subspan(first - 1, last - first + 1), "\n")));
    }
    if (sql.empty())
        return failure("it has no SQL to show");
    return "<pre>" + escapedHtml(fmt::to_string(fmt::join(parts, "\n…\n"))) + "</pre>";
}

std::string htmlOfFindings(const RunView& view) {
    std::string html;
    const JobDiagnosis diagnosis = diagnoseJob(RunCopy(view), {}, false).value();
    for (const Finding& finding : diagnosis.findings)
        html += fmt::format("<p><b>{}.</b> {}</p>", escapedHtml(finding.title), escapedHtml(finding.text));
    return "<p class=\"caption\">What the debugger finds</p>" + (html.empty() ? "<p>Nothing is wrong.</p>" : html);
}

std::string htmlOfSetting(const LessonRun& run, const std::string& key) {
    const SettingScope scope(run.json());
    const Setting* setting = scope.applying(key);
    const std::string value = scope.effective(key);
    return fmt::format("<p class=\"setting\">{}: <b>{}</b></p>",
                       escapedHtml(scope.labelOf(setting != nullptr ? *setting : *settingsNamed(key).front())),
                       escapedHtml(value.empty() ? "none" : value));
}

Expected<std::string> htmlOfExhibit(const LessonRun& run, const RunView& view, const std::string& name) {
    const Cells words = wordsOf(name);
    if (name == "results")
        return htmlOfResults(run, view);
    if (name == "findings" && view.policy().job)
        return htmlOfFindings(view);
    if (!words.empty() && words.front() == "sql")
        return htmlOfSql(view.scenario(), std::span(words).subspan(1));
    if (!settingsNamed(name).empty())
        return htmlOfSetting(run, name);
    return failure("cannot show \"{}\": write results, sql, a scenario key such as window.size, or for a job, findings",
                   name);
}

} // namespace

Expected<std::string> exhibitsOf(const LessonStep& step, LessonRun& run, Position when) {
    std::string html;
    for (const std::string& name : step.show) {
        Expected<std::string> exhibit = htmlOfExhibit(run, run.at(when), name);
        if (!exhibit)
            return exhibit;
        html += *exhibit;
    }
    return html;
}

std::vector<JoinResult> joinsOfFirings(const LessonRun& run, const RunView& view) {
    return EveryJoin(run, view).take();
}

} // namespace tidemark
