#include "analysis/cost.h"
#include "analysis/fix_trial.h"
#include "cli/console.h"
#include "cli/report.h"
#include "cli/studied_run.h"
#include "cli/study_commands.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/setting_path.h"

namespace tidemark {
namespace {

std::string shellQuoted(std::string_view text) {
    std::string quoted = "'";
    for (const char c : text)
        quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    return quoted + "'";
}

/// For a reader at a terminal, the options that make the changes.
std::string optionsFor(const Fix& fix, OutputFormat format) {
    std::string text;
    for (const auto& [path, value] : fix.edits)
        text += (text.empty() ? " Try --set " : " --set ") + shellQuoted(path + "=" + value);
    return format == OutputFormat::Table ? text : "";
}

Json effectLine(const FixEffect& effect) {
    Json json;
    for (const auto& [side, counts, wait] :
         {std::tuple("_before", effect.before, effect.waitBefore), {"_after", effect.after, effect.waitAfter}}) {
        json[std::string("lost") + side] = counts.lost();
        for (const Fate fate : {Fate::Late, Fate::Filtered, Fate::Rejected})
            json[std::string(nameOf(fate)) + side] = counts.of(fate);
        json[std::string("fired") + side] = counts.fired;
        json[std::string("wait") + side] = Report::duration(wait);
    }
    return json;
}

Json findingLine(const Finding& finding, const Report& report, OutputFormat format) {
    std::string text = finding.title + ". " + finding.describe();
    Json line{{"type", "finding"}, {"code", finding.code}, {"text", ""}, {"fix", nullptr}, {"culprit", nullptr}};
    if (finding.culprit)
        line["culprit"] = {{"field", finding.culprit->field}, {"value", finding.culprit->value}};
    if (finding.size > 0)
        line["size"] = finding.size;
    if (finding.during) {
        line["from"] = report.time(finding.during->start);
        line["to"] = report.time(finding.during->end);
    }
    if (finding.fix && finding.effect) {
        text += fmt::format(" Fix: {}. {}{}", finding.fix->label, describeEffect(*finding.effect),
                            optionsFor(*finding.fix, format));
        line["fix"] = Report::edits(*finding.fix);
        line["effect"] = effectLine(*finding.effect);
    }
    line["text"] = text;
    if (const auto* event = std::get_if<EventRef>(&finding.target))
        line["seq"] = event->seq;
    return line;
}

Json remedyLine(const Diagnosis& diagnosis, const Cost& cost, OutputFormat format) {
    const Remedy& remedy = diagnosis.remedy;
    Json values = Json::object();
    for (const auto& [name, lack] : cost.values)
        values[name] = Report::number(lack);
    Json left = Json::array();
    for (const auto& [code, title] : remedy.left)
        left.push_back(code);
    std::string text = cost.describe() + " " + remedy.describe();
    for (const Finding& finding : diagnosis.findings)
        text += finding.fix || finding.advice.empty() ? "" : " " + finding.advice;
    return {{"type", "remedy"},
            {"set", Report::edits(remedy.fix)},
            {"effect", effectLine(remedy.effect)},
            {"cost",
             {{"events", cost.events}, {"windows", cost.windows}, {"values", values}, {"held_back", cost.heldBack}}},
            {"left", left},
            {"text", text + optionsFor(remedy.fix, format)}};
}

/// Only a scenario is ever replaced, so that a slip cannot cost the data.
Expected<void> checkWritable(const std::string& path) {
    std::error_code error;
    if (std::filesystem::exists(path, error) && std::filesystem::file_size(path, error) > 0 && !isScenarioFile(path))
        return failure("cannot write {}: it exists, and is not a scenario", path);
    return {};
}

} // namespace

int doctorCommand(const LoadedScenario& loaded, const OutputOptions& output, bool isCheck) {
    std::optional<StudiedRun> run = StudiedRun::read(loaded);
    if (!run)
        return kCouldNotRun;
    Report report(output);
    const std::vector<Finding> findings = diagnose(RunCopy(run->viewAtEnd())).value().findings;
    for (const Finding& finding : findings)
        report.add(findingLine(finding, report, output.format));
    if (findings.empty() && output.format == OutputFormat::Table)
        report.add({{"text", "No findings."}});
    const int status = report.print();
    return status == kDone && isCheck && !findings.empty() ? kFoundTrouble : status;
}

int mendCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& writeTo) {
    if (const Expected<void> writable = checkWritable(writeTo); !writable) {
        printError(writable.error().message);
        return kBadUsage;
    }
    std::optional<StudiedRun> studied = StudiedRun::read(loaded);
    if (!studied)
        return kCouldNotRun;
    const RunCopy run(studied->viewAtEnd());
    const Diagnosis diagnosis = diagnose(run).value();
    Report report(output);
    report.add(remedyLine(diagnosis, costOf(run, diagnosis).value(), output.format));
    const int status = report.print();
    if (writeTo.empty())
        return status;
    Json mended = loaded.json;
    const Expected<void> saved = setSettings(mended, diagnosis.remedy.fix.edits).and_then([&] {
        return saveScenarioFile(writeTo, mended, loaded.folder);
    });
    if (!saved)
        printError(saved.error().message);
    return saved ? status : kCouldNotRun;
}

} // namespace tidemark
