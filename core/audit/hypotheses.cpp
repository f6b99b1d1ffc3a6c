#include "audit/hypotheses.h"

#include "analysis/fix_trial.h"
#include "audit/setting_search.h"
#include "audit/silence.h"
#include "audit/wait_range.h"

namespace tidemark {
namespace {

bool isSolved(const std::vector<Hypothesis>& hypotheses) {
    return std::ranges::any_of(hypotheses, [](const Hypothesis& each) { return each.agreement.isWhole(); });
}

std::vector<Hypothesis> ownSettings(Trials& trials) {
    Hypothesis own = withRange(trials, {{}, trials.own()});
    own.fix.label = "The settings as they are";
    const std::optional<Hypothesis> split = withLateResults(trials, {}, own);
    return split ? std::vector{*split, own} : std::vector{own};
}

/// It changes all that the other changes, so it says nothing new unless it is better.
bool addsTo(const Candidate& candidate, const Candidate& other) {
    return std::ranges::all_of(other.guesses, [&](const Guess& guess) {
        return std::ranges::any_of(candidate.guesses, [&](const Guess& own) {
            return own.path == guess.path && (own.path != kEnginePath || own.value == guess.value);
        });
    });
}

std::vector<Hypothesis> searched(Trials& trials, EngineChoice engines) {
    constexpr std::size_t kMostHypotheses = 6;
    const double leastShare = engines == EngineChoice::Others ? 1 : 0.5;
    std::vector<Hypothesis> hypotheses;
    std::vector<Candidate> listed;
    for (const Candidate& candidate : searchSettings(trials, engines)) {
        const double share = candidate.agreement.share();
        if (share < leastShare || share <= trials.own().share() || listed.size() == kMostHypotheses ||
            std::ranges::any_of(listed, [&](const Candidate& other) { return addsTo(candidate, other); }))
            continue;
        const bool hasTime = listed.empty() || (!trials.isDear() && candidate.agreement.isWhole());
        hypotheses.push_back(hasTime ? withRange(trials, candidate)
                                     : Hypothesis{fixOf(candidate.guesses), candidate.agreement});
        listed.push_back(candidate);
    }
    if (const auto split = listed.empty() ? std::nullopt : withLateResults(trials, listed[0].guesses, hypotheses[0]))
        hypotheses.insert(hypotheses.begin(), *split);
    return hypotheses;
}

/// What a job may do that no setting can say.
void addHabits(Trials& trials, EngineChoice engines, const Progress& progress, std::vector<Hypothesis>& hypotheses) {
    const RunCopy& run = trials.run();
    const auto add = [&](std::string label, const Agreement& agreement) {
        if (agreement.share() >= 0.5 && agreement.share() > trials.own().share())
            hypotheses.push_back({{std::move(label)}, agreement});
    };
    if (const std::optional<RunCopy> trial = tryWithoutRepeats(run, progress)) {
        const std::string label = "The job leaves out records that repeat an earlier one";
        const Agreement alone = trials.judge(*trial);
        add(label, alone);
        if (!alone.isWhole() && alone.isBetterThan(trials.own())) {
            Trials further(*trial, trials.lineup(), progress);
            if (const std::vector<Hypothesis> more = searched(further, engines); !more.empty())
                add(label + ". " + more.front().describe(), more.front().agreement);
        }
    }
    if (const auto trial =
            run.scenario.inputs.front().fields.partitionField.empty() ? std::nullopt : tryAsBacklog(run, progress))
        add("The job read a backlog, one partition after another", trials.judge(*trial));
}

} // namespace

std::vector<Hypothesis> findHypotheses(Trials& trials, const Progress& progress) {
    if (trials.lineup().output().isEmpty())
        return explainSilence(trials);
    if (trials.own().isWhole())
        return ownSettings(trials);
    const EngineChoice engines = trials.namesEngine() ? EngineChoice::Own : EngineChoice::Any;
    std::vector<Hypothesis> hypotheses = searched(trials, engines);
    if (!isSolved(hypotheses))
        addHabits(trials, engines, progress, hypotheses);
    if (!isSolved(hypotheses) && trials.namesEngine())
        std::ranges::move(searched(trials, EngineChoice::Others), std::back_inserter(hypotheses));
    std::ranges::stable_sort(hypotheses, std::greater(), [](const Hypothesis& each) { return each.agreement.share(); });
    return hypotheses;
}

} // namespace tidemark
