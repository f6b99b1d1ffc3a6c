#include "analysis/ticket.h"

#include "analysis/advice.h"
#include "analysis/breakdown.h"
#include "analysis/comparison.h"
#include "analysis/cost.h"
#include "analysis/fix_trial.h"
#include "analysis/job/job_doctor.h"
#include "formats/output/escaping.h"
#include "model/text.h"
#include "model/time_text.h"
#include "plan/job_plan.h"

#include <fmt/ranges.h>

#include <filesystem>

namespace tidemark {
namespace {

std::vector<Fact> summaryOf(const RunCopy& run, const Diagnosis& diagnosis, const Cost& cost) {
    const Remedy& remedy = diagnosis.remedy;
    const auto advised = std::ranges::find_if_not(diagnosis.findings, &std::string::empty, &Finding::advice);
    const bool hasFix = !remedy.fix.edits.empty();
    return {{"Cause", describeCause(diagnosis.findings)},
            {"Cost", cost.describe()},
            {"Fix", hasFix                                ? remedy.fix.label + "."
                    : advised != diagnosis.findings.end() ? advised->advice
                                                          : remedy.describe()},
            {"Tried", hasFix ? remedy.describeOutcome() : "No change of settings is proposed."},
            {"Basis", fmt::format("{} of {}, under {}.", countOf(run.counts.records, "record"),
                                  describeInputs(run.scenario), describeSettings(run.scenario))}};
}

Ticket::Section inputSection(const RunCopy& run) {
    Ticket::Section section{"Input and policy", {describeSettings(run.scenario) + "."}};
    if (run.until.seq >= run.journal.firstSeq())
        section.paragraphs.push_back(fmt::format("{} arrived from {} to {}.", countOf(run.counts.records, "record"),
                                                 formatIso(run.journal.firstArrival().value()),
                                                 formatIso(run.journal.event(run.until.seq).arrival)));
    if (run.journal.firstSeq() > 1)
        section.paragraphs.push_back(
            fmt::format("The findings and keys leave out the oldest {}, which were no longer kept.",
                        countOf(run.journal.firstSeq() - 1, "record")));
    TextTable& inputs = section.tables.emplace_back(TextTable{"", {"input", "event time", "arrival", "partition"}});
    for (const InputSettings& input : run.scenario.inputs)
        inputs.rows.push_back(
            {input.name, input.fields.timeField, input.fields.arrivalField, input.fields.partitionField});
    return section;
}

TextTable outcomeTable(const std::vector<std::pair<std::string, Counts>>& runs) {
    TextTable table{"", {"outcome"}};
    for (const auto& run : runs)
        table.columns.push_back(run.first);
    const auto add = [&](const std::string& name, const std::function<std::int64_t(const Counts&)>& figure,
                         bool isAlways) {
        std::vector<std::string> row{name};
        for (const auto& run : runs)
            row.push_back(formatCount(figure(run.second)));
        if (isAlways || std::ranges::any_of(runs, [&](const auto& run) { return figure(run.second) > 0; }))
            table.rows.push_back(std::move(row));
    };
    for (const Fate fate : kFates)
        add(
            labelOf(fate), [fate](const Counts& counts) { return counts.of(fate); }, fate == Fate::Dropped);
    add("results", &Counts::fired, true);
    add("open windows", &Counts::openWindows, false);
    return table;
}

Ticket::Section keysSection(const Scenario& scenario, std::vector<Group> groups) {
    constexpr std::size_t kMostKeys = 10;
    std::erase_if(groups, [](const Group& group) { return group.lost == 0; });
    Ticket::Section section{"Keys that lost the most",
                            {fmt::format("{} lost events.", countOf(std::ssize(groups), "key"))}};
    TextTable table{
        "",
        {fmt::to_string(fmt::join(scenario.groupBy, ", ")), "events", "lost", "share lost", "delay p50", "delay p99"}};
    for (const Group& group : std::span(groups).first(std::min(groups.size(), kMostKeys)))
        table.rows.push_back({abridged(group.name.value_or(""), 100), formatCount(group.events),
                              formatCount(group.lost), formatShare(group.lostShare()),
                              describeDuration(group.medianDelay), describeDuration(group.longDelay)});
    if (!table.rows.empty())
        section.tables.push_back(std::move(table));
    return section;
}

/// Escapes what Markdown, or a tracker that shows it, would take for markup, a link or a mention.
std::string markdownText(std::string_view text) {
    std::string escaped;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char c = text[index];
        const bool isMarkup = std::string_view("\\`*_[]<>|~&#@$").find(c) != std::string_view::npos ||
                              text.substr(index).starts_with("://");
        if (isMarkup)
            escaped += '\\';
        escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    return escaped;
}

} // namespace

std::string describeCause(const std::vector<Finding>& findings) {
    if (findings.empty())
        return "Nothing wrong was found.";
    std::string text = findings.front().title + ".";
    const auto others = std::count_if(findings.begin() + 1, findings.end(), std::not_fn(&Finding::isExplained));
    for (const Finding& other : std::span(findings).subspan(1))
        text += !other.isExplained && others <= 2 ? " Also: " + other.title + "." : "";
    return others > 2 ? fmt::format("{} There are {} more findings.", text, others) : text;
}

Ticket::Section findingsSection(const std::vector<Finding>& findings) {
    Ticket::Section section{"Findings"};
    for (const Finding& finding : findings) {
        if (finding.isExplained)
            continue;
        std::string text =
            fmt::format("Finding {}: {}. {}", section.paragraphs.size() + 1, finding.title, finding.describe());
        if (finding.fix && finding.effect)
            text += fmt::format(" Fix: {}. {}", finding.fix->label, describeEffect(*finding.effect));
        section.paragraphs.push_back(std::move(text));
    }
    if (section.paragraphs.empty())
        section.paragraphs.emplace_back("There are none.");
    return section;
}

std::string describeInputs(const Scenario& scenario) {
    std::vector<std::string> names;
    names.reserve(scenario.inputs.size());
    for (const InputSettings& input : scenario.inputs)
        names.push_back(input.source.path.empty() || input.source.isStandardInput()
                            ? input.name
                            : std::filesystem::path(input.source.path).filename().string());
    return abridged(fmt::to_string(fmt::join(names, ", ")), 200);
}

std::string describeSettings(const Scenario& scenario) {
    const Policy& policy = scenario.policy;
    if (policy.job)
        return "A Flink SQL job with " + countOf(std::ssize(policy.job->stages), "stage");
    const EngineTraits& engine = traitsOf(policy.engine.type);
    std::vector<std::string> parts{fmt::format("{} rules", engine.label), policy.window.describe()};
    if (policy.engine.parallelism > 1)
        parts.push_back(countOf(policy.engine.parallelism, "subtask"));
    if (!scenario.groupBy.empty())
        parts.push_back(fmt::format("by {}", fmt::join(scenario.groupBy, " and ")));
    parts.push_back(policy.time == TimeDomain::Event
                        ? fmt::format("{} {}", engine.waitWord, formatDuration(policy.watermark.maxOutOfOrderness))
                        : "processing time");
    if (policy.time == TimeDomain::Event && engine.hasTriggers)
        parts.push_back("lateness " + formatDuration(policy.allowedLateness));
    for (const auto& [name, span] :
         {std::pair("idle timeout", policy.watermark.idleTimeout), {"future guard", policy.watermark.maxFutureSkew}}) {
        if (span > kZeroDuration)
            parts.push_back(fmt::format("{} {}", name, formatDuration(span)));
    }
    if (scenario.filter)
        parts.push_back("only where " + scenario.filter->text());
    return fmt::to_string(fmt::join(parts, ", "));
}

std::optional<Ticket> writeTicket(const RunCopy& run, const RunCopy* before, const Progress& progress) {
    if (run.job)
        return writeJobTicket(run, progress);
    const std::optional<Diagnosis> diagnosis = diagnose(run, progress);
    const std::optional<Cost> cost = diagnosis ? costOf(run, *diagnosis, progress) : std::nullopt;
    const std::optional<std::vector<Group>> keys = breakDown(run, "", nullptr, progress);
    const std::optional<Comparison> comparison = before != nullptr ? compareRuns(*before, run, progress) : Comparison();
    if (!cost || !keys || !comparison)
        return std::nullopt;
    Ticket ticket{
        "Tidemark report on " + describeInputs(run.scenario), summaryOf(run, *diagnosis, *cost), {inputSection(run)}};
    if (before != nullptr)
        ticket.sections.push_back({"Before and after",
                                   {"Before: " + describeSettings(before->scenario) + ".",
                                    "After: " + describeSettings(run.scenario) + ".", comparison->summary},
                                   {outcomeTable({{"before", before->counts}, {"after", run.counts}})}});
    else
        ticket.sections.push_back({"Outcome", {}, {outcomeTable({{"count", run.counts}})}});
    ticket.sections.push_back(findingsSection(diagnosis->findings));
    if (!run.scenario.groupBy.empty())
        ticket.sections.push_back(keysSection(run.scenario, *keys));
    return ticket;
}

std::string asMarkdown(const TextTable& table) {
    const auto line = [](const std::vector<std::string>& cells) {
        std::string text = "|";
        for (const std::string& cell : cells)
            text += " " + markdownText(cell) + " |";
        return text + "\n";
    };
    std::string text = line(table.columns) + line(std::vector<std::string>(table.columns.size(), "---"));
    for (const std::vector<std::string>& row : table.rows)
        text += line(row);
    return text;
}

std::string asMarkdown(const Ticket& ticket) {
    std::string text = "# " + markdownText(ticket.title) + "\n\n";
    for (const Fact& line : ticket.summary)
        text += fmt::format("- {}: {}\n", line.label, markdownText(line.value));
    for (const Ticket::Section& section : ticket.sections) {
        text += "\n## " + section.heading + "\n";
        for (const std::string& paragraph : section.paragraphs)
            text += "\n" + markdownText(paragraph) + "\n";
        for (const TextTable& table : section.tables)
            text += "\n" + asMarkdown(table);
    }
    return text;
}

std::string asHtml(const Ticket& ticket) {
    const auto line = [](const std::vector<std::string>& cells, std::string_view tag) {
        std::string text = "<tr>";
        for (const std::string& cell : cells)
            text += fmt::format("<{0}>{1}</{0}>", tag, escapedHtml(cell));
        return text + "</tr>\n";
    };
    std::string html = fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{0}</title>\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
        "'unsafe-inline'\">\n"
        "<style>body{{font-family:sans-serif;max-width:60em;margin:2em auto;padding:0 1em;overflow-wrap:anywhere}}"
        "figure{{margin:1.5em 0}}img{{max-width:100%}}"
        "table{{border-collapse:collapse}}td,th{{border:1px solid #ccc;padding:.2em .6em;text-align:left}}</style>\n"
        "<h1>{0}</h1>\n",
        escapedHtml(ticket.title));
    for (const Fact& line : ticket.summary)
        html += fmt::format("<p><b>{}:</b> {}</p>\n", line.label, escapedHtml(line.value));
    for (const Ticket::Figure& figure : ticket.figures)
        html += fmt::format(
            "<figure><figcaption>{0}</figcaption><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"></figure>\n",
            escapedHtml(figure.caption), figure.base64Png);
    for (const Ticket::Section& section : ticket.sections) {
        html += "<h2>" + section.heading + "</h2>\n";
        for (const std::string& paragraph : section.paragraphs)
            html += "<p>" + escapedHtml(paragraph) + "</p>\n";
        for (const TextTable& table : section.tables) {
            html += "<table>\n" + line(table.columns, "th");
            for (const std::vector<std::string>& row : table.rows)
                html += line(row, "td");
            html += "</table>\n";
        }
    }
    return html + "</html>\n";
}

} // namespace tidemark
