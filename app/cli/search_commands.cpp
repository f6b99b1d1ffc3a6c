#include "analysis/breakdown.h"
#include "analysis/field_scan.h"
#include "analysis/ticket.h"
#include "audit/audit.h"
#include "cli/console.h"
#include "cli/report.h"
#include "cli/studied_run.h"
#include "cli/study_commands.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

Json foundLine(const RunCopy& run, Seq seq, const Report& report) {
    const Event event = run.journal.event(seq);
    const Fate fate = run.log.fate(seq);
    const bool hasKey = event.kind == EventKind::Data;
    const Duration delay = elapsed(event.time, event.arrival);
    const std::string record(run.journal.raw(seq).text);
    return {{"type", "event"},
            {"seq", seq},
            {"key", hasKey ? Report::key(run.scenario, run.journal.names(), event.key) : Json()},
            {"time", isEvent(event) ? report.time(event.time) : Json()},
            {"arrival", report.time(event.arrival)},
            {"delay", Report::duration(isEvent(event) ? std::optional(delay) : std::nullopt)},
            {"fate", nameOf(fate)},
            {"record", record},
            {"place", describePlace(run.journal.raw(seq))},
            {"text", fmt::format("#{} {}{}: {}", seq, labelOf(fate),
                                 isEvent(event) ? ", with a delay of " + describeDuration(delay) : "", record)}};
}

/// A misspelt field is NULL in every record, which looks like an answer.
void warnOfUnknownFields(const RunCopy& run, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        FieldScan values(run, name);
        Seq seq = run.journal.firstSeq();
        while (!name.starts_with('$') && seq <= run.until.seq && !values.at(seq))
            ++seq;
        if (seq > run.until.seq)
            printWarning(fmt::format("no record has a value of the field \"{}\"", name));
    }
}

} // namespace

std::optional<Condition> checkSearch(const std::string& text, const std::string& where) {
    const Expected<Condition> condition = parseSearchCondition(where.empty() ? "true" : where);
    if (condition && !(text.empty() && where.empty()))
        return *condition;
    printError(condition ? "give a text to find, or --where with a condition"
                         : "--where: " + condition.error().message);
    return std::nullopt;
}

int findCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& text,
                const std::string& where) {
    const std::optional<Condition> condition = checkSearch(text, where);
    if (!condition)
        return kBadUsage;
    std::optional<StudiedRun> studied = StudiedRun::read(loaded);
    if (!studied)
        return kCouldNotRun;
    std::vector<Chip> chips;
    std::string question;
    if (!text.empty()) {
        chips.push_back({Chip::Kind::Text, text});
        question = fmt::format("contains \"{}\"", text);
    }
    if (!where.empty()) {
        chips.push_back({Chip::Kind::Condition, where});
        question += (text.empty() ? "meets " : " and meets ") + where;
    }
    const RunCopy run(studied->viewAtEnd());
    const Matches matches = Matches::find(run, chips, std::nullopt, {}).value();
    Report report(output);
    for (const Seq seq : matches.records()) {
        report.add(foundLine(run, seq, report));
        report.printWaitingRows();
    }
    if (matches.records().empty()) {
        printWarning("no record " + question);
        warnOfUnknownFields(run, condition->variables());
    }
    return report.print();
}

int keysCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& field) {
    std::optional<StudiedRun> studied = StudiedRun::read(loaded);
    if (!studied)
        return kCouldNotRun;
    const RunCopy run(studied->viewAtEnd());
    if (!field.empty())
        warnOfUnknownFields(run, {field});
    Report report(output);
    const std::vector<Group> groups = breakDown(run, field).value();
    for (const Group& group : groups)
        report.add({{"type", "key"},
                    {"key", group.key ? Report::key(run.scenario, run.journal.names(), *group.key)
                                      : Json{{field, group.name ? Json(*group.name) : Json()}}},
                    {"events", group.events},
                    {"late", group.late},
                    {"lost", group.lost},
                    {"delay_p50", Report::duration(group.medianDelay)},
                    {"delay_p99", Report::duration(group.longDelay)},
                    {"last_seen", report.time(group.lastSeen)},
                    {"text",
                     fmt::format("{:<20} {:>10} events {:>8} late {:>8} lost  delay p50 {:>8}  p99 {:>8}  last seen {}",
                                 group.name.value_or("null"), formatCount(group.events), formatCount(group.late),
                                 formatCount(group.lost), describeDuration(group.medianDelay),
                                 describeDuration(group.longDelay), run.times.exact(group.lastSeen))}});
    return report.print();
}

int reportCommand(const LoadedScenario& loaded, const LoadedScenario* against, const AuditOptions& auditing) {
    if (against != nullptr && (loaded.scenario.isLive() || against->scenario.isLive())) {
        printError("a live input cannot be read twice: record it, and report on the recording");
        return kBadUsage;
    }
    std::optional<StudiedRun> run = StudiedRun::read(loaded);
    std::optional<StudiedRun> other = run && against != nullptr ? StudiedRun::read(*against) : std::nullopt;
    if (!run || (against != nullptr && !other))
        return kCouldNotRun;
    const std::optional<RunCopy> before = other ? std::optional<RunCopy>(other->viewAtEnd()) : std::nullopt;
    const RunCopy copy(run->viewAtEnd());
    Ticket ticket = writeTicket(copy, before ? &*before : nullptr).value();
    if (auditing.actualPath.empty())
        return printWithWarnings(asMarkdown(ticket), {});
    return withAudit(copy, auditing, [&](const Audit& audit) {
        ticket.sections.push_back(audit.section(copy));
        return printWithWarnings(asMarkdown(ticket), {});
    });
}

} // namespace tidemark
