#include "audit/verdict.h"

#include "audit/guesses.h"
#include "model/text.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

using Sentences = std::vector<std::string>;

/// `a`, `a and b`, `a, b and c`.
std::string inWords(const std::vector<std::string>& names) {
    std::string text;
    for (std::size_t index = 0; index < names.size(); ++index)
        text += (index == 0 ? "" : index + 1 < names.size() ? ", " : " and ") + abridged(names[index], 60);
    return text;
}

std::string columnsWere(const std::vector<std::string>& names) {
    return fmt::format(fmt::runtime(names.size() == 1 ? "the column {} was" : "the columns {} were"), inWords(names));
}

Sentences onSilence(const Audit& audit, const RunCopy& run) {
    if (audit.agreement.of == 0)
        return {
            run.counts.fired > 0
                ? "The job wrote nothing, and the model has results only because on_end: flush fires them at the end."
                : "The job wrote nothing, and neither does the model."};
    Sentences sentences{fmt::format("The job wrote nothing, where the model has results for {}.",
                                    countOf(audit.agreement.of, "window"))};
    const std::size_t causes = audit.hypotheses.size();
    sentences.push_back(causes == 0 ? "Nothing that was tried keeps the model from writing."
                        : causes == 1
                            ? "Under the hypothesis, the model writes nothing either."
                            : fmt::format("Under each of the {} hypotheses, the model writes nothing either. An "
                                          "empty output cannot tell them apart.",
                                          causes));
    sentences.emplace_back("A job that is not running, or that writes elsewhere, looks the same.");
    return sentences;
}

void addAgreement(const Audit& audit, Sentences& sentences) {
    const Agreement& agreement = audit.agreement;
    const std::string windows =
        fmt::format("{} of {}", formatCount(agreement.matched), countOf(agreement.of, "window"));
    std::vector<std::string> compared;
    for (const Measure& measure : audit.measures) {
        if (std::ranges::count(compared, measure.role) == 0)
            compared.push_back(measure.role);
    }
    if (agreement.of == 0)
        sentences.emplace_back("No window could be compared, so nothing is proven.");
    else if (audit.unchecked.amounts.empty())
        sentences.push_back(fmt::format("The model matches the job on {}.", windows));
    else
        sentences.push_back(fmt::format("Only a part of the output was checked: {} compared with nothing, and may be "
                                        "wrong. In {} alone, the model matches the job on {}.",
                                        columnsWere(audit.unchecked.amounts), inWords(compared), windows));
}

void addHypotheses(const Audit& audit, const RunCopy& run, Sentences& sentences) {
    const auto wholes =
        std::ranges::count_if(audit.hypotheses, [](const Hypothesis& each) { return each.agreement.isWhole(); });
    if (wholes == 0) {
        sentences.emplace_back(
            audit.hypotheses.empty() && audit.agreement.share() < 0.5
                ? "Nothing that was tried comes near. The output may be of another stream, its columns "
                  "may be mapped wrongly, or the job may have a filter."
                : "Nothing that was tried reproduces them all, and a near match is not a proof.");
        if (audit.overfullWindows > 0)
            sentences.push_back(
                fmt::format("In {}, the job counted more events than the input has. It may have counted "
                            "duplicates, as after a restart, or the input may be incomplete.",
                            countOf(audit.overfullWindows, "window")));
        return;
    }
    const Hypothesis& first = audit.hypotheses.front();
    if (run.policy().engine.type != EngineType::Tidemark &&
        std::ranges::any_of(first.fix.edits, [](const auto& edit) { return edit.first == kEnginePath; }))
        sentences.push_back(
            fmt::format("Nothing that was tried under the rules of {} fits.", run.engineTraits().label));
    sentences.push_back(
        fmt::format("{} all {} of the job.{}",
                    wholes == 1 ? "The first hypothesis reproduces" : fmt::format("{} hypotheses reproduce", wholes),
                    countOf(first.agreement.of, "window"), wholes == 1 ? "" : " The output cannot tell them apart."));
}

void addReplacements(const Audit& audit, const RunCopy& run, const Lineup& lineup, Sentences& sentences) {
    const std::int64_t theirs = lineup.replacedRows();
    if (theirs == 0 || !audit.agreement.isWhole() || run.policy().trigger.accumulation == Accumulation::Discarding)
        return;
    const std::int64_t ours = replacedResults(run);
    if (run.rules.emission == EmissionRule::AtEnd && theirs != ours)
        sentences.push_back(fmt::format("But the job replaced {} by a later one, and the model {}.",
                                        countOf(theirs, "result"), formatCount(ours)));
    else if (!lineup.output().isOfTidemark)
        sentences.emplace_back("Only the last result of each window was compared.");
}

void addLimits(const Audit& audit, const RunCopy& run, const Lineup& lineup, Sentences& sentences) {
    if (const std::int64_t rows = lineup.output().unreadableRows + lineup.skippedRows(); rows > 0)
        sentences.push_back(fmt::format("{} of the output had no window that could be read.", countOf(rows, "row")));
    if (const std::int64_t outside = audit.agreement.outside; outside > 0)
        sentences.push_back(fmt::format("The input does not span {} of the job, so {} not compared.",
                                        countOf(outside, "window"), outside == 1 ? "that was" : "those were"));
    if (const std::int64_t unfired = audit.agreement.unfired; unfired > 0)
        sentences.push_back(
            fmt::format("The job wrote {} that the model still has open, with the numbers that the model "
                        "has so far.",
                        countOf(unfired, "window")));
    for (const Measure& measure : audit.measures) {
        if (measure.dropsFractionUnder(run))
            sentences.push_back(fmt::format(
                "Flink SQL drops the fraction from an average of whole numbers, so {} was compared without it.",
                measure.role));
    }
    if (!audit.unchecked.aggregates.empty())
        sentences.push_back(fmt::format("No column was compared with {}.", inWords(audit.unchecked.aggregates)));
    std::vector<std::string> others = audit.unchecked.columns;
    if (audit.agreement.of > 0)
        std::erase_if(others,
                      [&](const std::string& name) { return std::ranges::count(audit.unchecked.amounts, name) > 0; });
    if (!others.empty())
        sentences.push_back(capitalised(columnsWere(others)) + " not compared.");
}

} // namespace

std::string verdictOn(const Audit& audit, const RunCopy& run, const Lineup& lineup) {
    if (lineup.output().isEmpty())
        return fmt::to_string(fmt::join(onSilence(audit, run), " "));
    Sentences sentences;
    if (audit.zoneOfOutput)
        sentences.push_back(
            fmt::format("The job writes local time, so its windows are read as {}.", audit.zoneOfOutput->label()));
    addAgreement(audit, sentences);
    if (!audit.agreement.isWhole())
        addHypotheses(audit, run, sentences);
    addReplacements(audit, run, lineup, sentences);
    addLimits(audit, run, lineup, sentences);
    return fmt::to_string(fmt::join(sentences, " "));
}

} // namespace tidemark
