#include "audit/audit.h"
#include "audit/engines.h"
#include "cli/console.h"
#include "cli/report.h"
#include "cli/studied_run.h"
#include "cli/study_commands.h"
#include "model/text.h"
#include "model/time_text.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

bool goesOn(double /*share*/) {
    return true;
}

Json mismatchLine(const RunCopy& run, const Audit& audit, const Mismatch& mismatch, const Report& report) {
    Json key = Json::object();
    for (std::size_t index = 0; const KeyPart& part : splitKey(mismatch.key))
        key[run.scenario.groupBy[index++]] = part ? Json(*part) : Json();
    Json actual;
    for (const Measure& measure : mismatch.rows.empty() ? std::span<const Measure>() : std::span(audit.measures)) {
        const std::optional<std::string> text = measure.actual(mismatch.rows);
        (measure.aggregate ? actual["values"] : actual)[measure.role] = !text ? Json()
                                                                        : parseNumber(*text)
                                                                            ? parseJson(*text).value_or(Json(*text))
                                                                            : Json(*text);
    }
    return {{"type", "mismatch"},
            {"kind", nameOf(mismatch.kind)},
            {"key", key},
            {"start", report.time(mismatch.window.start)},
            {"end", report.time(mismatch.window.end)},
            {"expected",
             mismatch.expected ? Report::result(run.scenario, run.journal.names(), *mismatch.expected) : Json()},
            {"actual", actual},
            {"events", mismatch.events}};
}

Json hypothesisLine(const Hypothesis& hypothesis) {
    Json edits = Json::object();
    for (const auto& [path, value] : hypothesis.fix.edits)
        edits[path] = value;
    const std::optional<Hypothesis::Range>& range = hypothesis.range;
    return {{"type", "hypothesis"},
            {"set", edits},
            {"matched", hypothesis.agreement.matched},
            {"of", hypothesis.agreement.of},
            {"range", range ? Json{{"setting", range->path},
                                   {"from", formatDuration(range->least)},
                                   {"to", formatDuration(range->most)}}
                            : Json()},
            {"text", fmt::format("{} of {}: {}.", formatCount(hypothesis.agreement.matched),
                                 formatCount(hypothesis.agreement.of), hypothesis.describe())}};
}

Json engineLine(const EngineOutcome& outcome) {
    const EngineTraits& engine = traitsOf(outcome.engine);
    const auto figure = [&](std::int64_t count) { return outcome.obstacle.empty() ? Json(count) : Json(); };
    Json line{{"type", "engine"},
              {"engine", engine.name},
              {"lost", figure(outcome.counts.lost())},
              {"fired", figure(outcome.counts.fired)},
              {"time_to_first", Report::duration(outcome.timeToFirst)},
              {"ignored", outcome.ignored}};
    for (const auto& [task, count] : outcome.dropsByTask)
        line["dropped_by_task"][task] = count;
    if (outcome.lostCatchingUp)
        line["lost_catching_up"] = *outcome.lostCatchingUp;
    line["text"] = !outcome.obstacle.empty()
                       ? fmt::format("{} cannot run this: {}.", engine.label, outcome.obstacle)
                       : std::string(trimmed(
                             fmt::format("{}: {} lost, {}; {}. {}", engine.label, formatCount(outcome.counts.lost()),
                                         countOf(outcome.counts.fired, "result"), outcome.reason, outcome.remarks())));
    return line;
}

} // namespace

int withAudit(const RunCopy& run, const AuditOptions& options, const std::function<int(const Audit&)>& use) {
    ColumnMapping given;
    for (const std::string& match : options.matches) {
        const std::size_t equals = match.find('=');
        if (equals == std::string::npos) {
            printError(fmt::format("--match {} lacks a column: write it like start=window_start", match));
            return kBadUsage;
        }
        given[match.substr(0, equals)] = match.substr(equals + 1);
    }
    const Expected<JobOutput> output = inputOfOutput(options.actualPath).and_then([](const InputSettings& input) {
        return readJobOutput(input, goesOn);
    });
    if (!output) {
        printError(output.error().message);
        return kCouldNotRun;
    }
    const Audit found = audit(run, *output, given, goesOn).value();
    std::ranges::for_each(found.warnings, printWarning);
    if (!found.obstacle.empty()) {
        printError(found.obstacle +
                   ". --match ROLE=COLUMN ties start, end, count, a key field or an aggregate to a column");
        return kBadUsage;
    }
    std::vector<std::string> pairs;
    for (const auto& [role, column] : found.mapping)
        pairs.push_back(role + "=" + column);
    if (!pairs.empty())
        printProgress(fmt::format("columns: {}", fmt::join(pairs, ", ")));
    return use(found);
}

int auditCommand(const LoadedScenario& loaded, const OutputOptions& output, const AuditOptions& options) {
    std::optional<StudiedRun> studied = StudiedRun::read(loaded);
    if (!studied)
        return kCouldNotRun;
    const RunCopy run(studied->viewAtEnd());
    return withAudit(run, options, [&](const Audit& found) {
        Report report(output);
        const TextTable table = found.mismatchTable(run, found.mismatches.size());
        for (std::size_t index = 0; index < table.rows.size(); ++index) {
            const std::vector<std::string>& cells = table.rows[index];
            Json line = mismatchLine(run, found, found.mismatches[index], report);
            line["text"] = trimmed(fmt::format("{}: {} {}: model {}, job {}  {}", cells[0], cells[1], cells[2],
                                               cells[3], cells[4], cells[5]));
            report.add(line);
        }
        for (const Hypothesis& hypothesis : found.hypotheses)
            report.add(hypothesisLine(hypothesis));
        report.add({{"type", "summary"},
                    {"matched", found.agreement.matched},
                    {"of", found.agreement.of},
                    {"outside", found.agreement.outside},
                    {"columns", found.mapping},
                    {"unchecked", found.unchecked.columns},
                    {"without_column", found.unchecked.aggregates},
                    {"text", found.verdict}});
        const int status = report.print();
        return status == kDone && options.isCheck && found.hasFailed ? kFoundTrouble : status;
    });
}

int enginesCommand(const LoadedScenario& loaded, const OutputOptions& output) {
    std::optional<StudiedRun> studied = StudiedRun::read(loaded);
    if (!studied)
        return kCouldNotRun;
    const RunCopy run(studied->viewAtEnd());
    const EngineComparison comparison = compareEngines(run, goesOn).value();
    Report report(output);
    for (const EngineOutcome& outcome : comparison.engines)
        report.add(engineLine(outcome));
    for (const EngineDifference& event : comparison.events) {
        Json fates;
        std::vector<std::string> texts;
        for (std::size_t index = 0; index < event.fates.size(); ++index) {
            const EngineTraits& engine = traitsOf(comparison.engines[index].engine);
            fates[engine.name] = event.fates[index] ? Json(nameOf(*event.fates[index])) : Json();
            texts.push_back(fmt::format("{} {}", engine.label, EngineComparison::fateOf(event, index)));
        }
        report.add({{"type", "event"},
                    {"seq", event.seq},
                    {"fates", fates},
                    {"text", fmt::format("{}: {}", EngineComparison::nameOf(run, event), fmt::join(texts, "; "))}});
    }
    return report.print();
}

} // namespace tidemark
