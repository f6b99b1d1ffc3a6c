#include "analysis/doctor/remedy_search.h"

#include "analysis/fix_trial.h"
#include "formats/scenario/scenario_parser.h"
#include "model/text.h"

#include <fmt/ranges.h>

namespace tidemark {
namespace {

Duration slackOf(const RunCopy& run) {
    return run.policy().watermark.maxOutOfOrderness + run.policy().allowedLateness;
}

const Kind& kindCalled(std::string_view code) {
    return *std::ranges::find(allKinds(), code, &Kind::code);
}

std::size_t placeOf(const Kind& kind) {
    return static_cast<std::size_t>(&kind - allKinds().data());
}

} // namespace

Suspicions suspectAll(const RunCopy& run, const Progress& progress) {
    Suspicions found;
    bool isMisordered = false;
    bool isBlocked = false;
    for (const Kind& kind : allKinds()) {
        // No event releases a watermark that is blocked, so that is no stall.
        const bool isSkipped = kind.role == Role::Group || (kind.role == Role::Watermark && isMisordered) ||
                               (kind.role == Role::Stall && isBlocked);
        const auto& ofKind = found.emplace_back(isSkipped ? std::vector<Suspicion>() : suspect(kind, run, progress));
        isMisordered = isMisordered || (kind.check == checkReadOrder && !ofKind.empty());
        isBlocked = isBlocked || (kind.check != checkSlowResults && std::ranges::any_of(ofKind, &Suspicion::holdsBack));
    }
    return found;
}

RemedySearch::RemedySearch(const RunCopy& run, const Suspicions& suspicions, const Progress& progress)
    : m_run(run), m_progress(progress), m_present(suspicions) {
    constexpr int kMostCauses = 12;
    for (int causes = 0; causes < kMostCauses && mendCauses();)
        ++causes;
    m_withoutCauses = m_mended;
    waitForLosses();
    preferWaitingAlone();
    dropNeedlessEdits();

    m_remedy.fix = fixOf(m_edits);
    Edits others = m_edits;
    std::erase_if(others, isWait);
    m_remedy.withoutWaits = fixOf(others);
    m_remedy.effect = effectOf(mended());
    for (const std::vector<Suspicion>& ofKind : present()) {
        for (const Suspicion& left : ofKind)
            m_remedy.left.emplace_back(left.code, left.title);
    }
}

const Suspicions& RemedySearch::present() {
    if (!m_present)
        m_present = suspectAll(mended(), m_progress);
    return *m_present;
}

/// Mends the first that can be mended. That may uncover others, or make them go away.
bool RemedySearch::mendCauses() {
    for (const Kind& kind : allKinds()) {
        // A copy, since a fix makes the list out of date.
        for (const Suspicion& suspicion : std::vector(present()[placeOf(kind)])) {
            if (mend(kind, suspicion))
                return true;
        }
    }
    return false;
}

bool RemedySearch::mend(const Kind& kind, const Suspicion& suspicion) {
    for (const Fix& fix : suspicion.candidates) {
        const auto isSame = [&](const Step& step) { return step.fix == fix; };
        std::optional<RunCopy> trial =
            std::ranges::any_of(m_steps, isSame) ? std::nullopt : tryFix(mended(), fix, m_progress);
        if (trial && !stillHas(kind, suspicion.subject, *trial) && !harms(suspicion, fix, *trial)) {
            take({&kind, suspicion.subject, fix}, std::move(*trial));
            return true;
        }
    }
    return false;
}

bool RemedySearch::harms(const Suspicion& suspicion, const Fix& fix, const RunCopy& trial) const {
    const Counts& before = mended().counts;
    if (trial.counts.of(Fate::Filtered) - before.of(Fate::Filtered) > 2 * suspicion.size && suspicion.size > 0)
        return true;
    if (suspicion.code == "slow_results")
        return trial.counts.lost() > before.lost();
    const auto setsTimeout = [](const auto& edit) { return edit.first == "watermark.idle_timeout"; };
    return std::ranges::any_of(fix.edits, setsTimeout) && overtakesData(trial, m_progress);
}

void RemedySearch::waitForLosses() {
    // A wait for a wrong clock, or for a file in the wrong order, would be absurd.
    for (const Kind& kind : allKinds()) {
        const bool isBeyondWaiting = kind.role == Role::Disorder || kind.check == checkFutureTimestamp;
        if (isBeyondWaiting && !std::ranges::all_of(present()[placeOf(kind)], &Suspicion::isHarmless))
            return;
    }
    // Sessions that stay open for longer can lose other events, so it may take more than one try.
    for (int tries = 0; tries < 3; ++tries) {
        const std::optional<Fix> wait = fixForLosses(mended());
        std::optional<RunCopy> trial = wait ? tryFix(mended(), *wait, m_progress) : std::nullopt;
        if (!trial)
            return;
        take({&kindCalled("dropped_events"), "", *wait}, std::move(*trial));
    }
}

/// A wait that is short all the same is better than a filter or a timeout, since it gives nothing up.
void RemedySearch::preferWaitingAlone() {
    const std::optional<Fix> wait =
        m_steps.size() == 1 && m_steps.front().kind->role == Role::Losses ? std::nullopt : fixForLosses(m_run);
    const std::optional<Scenario> patient = wait ? withEdits(m_run.scenario, wait->edits) : std::nullopt;
    if (!patient || patient->policy.watermark.maxOutOfOrderness + patient->policy.allowedLateness >
                        std::max(kMinute, slackOf(mended())))
        return;
    std::optional<RunCopy> trial = tryFix(m_run, *wait, m_progress);
    if (!trial || !isAsGood(*trial))
        return;
    m_edits.clear();
    take({&kindCalled("dropped_events"), "", *wait}, std::move(*trial));
}

void RemedySearch::dropNeedlessEdits() {
    for (const auto& edit : Edits(m_edits)) {
        Edits others = m_edits;
        others.erase(edit.first);
        const std::optional<Scenario> scenario =
            others.empty() ? std::nullopt : withEdits(m_run.scenario, fixOf(others).edits);
        if (scenario == mended().scenario) {
            m_edits = std::move(others);
        } else if (auto trial = scenario ? tryFix(m_run, fixOf(others), m_progress) : std::nullopt;
                   trial && isAsGood(*trial)) {
            m_edits = std::move(others);
            m_mended = std::move(trial);
            m_present.reset();
        }
    }
}

bool RemedySearch::isAsGood(const RunCopy& trial) const {
    const auto isUndone = [&](const Step& step) {
        return step.kind->role != Role::Losses && stillHas(*step.kind, step.subject, trial);
    };
    return trial.counts.lost() <= mended().counts.lost() && std::ranges::none_of(m_steps, isUndone);
}

bool RemedySearch::stillHas(const Kind& kind, const std::string& subject, const RunCopy& trial) const {
    return std::ranges::count(kind.check(trial, m_progress), subject, &Finding::subject) > 0;
}

void RemedySearch::take(Step step, RunCopy trial) {
    if (m_steps.empty())
        m_first = {step.fix, effectOf(trial)};
    for (const auto& [path, value] : step.fix.edits)
        m_edits[path] = value;
    m_steps.push_back(std::move(step));
    m_mended = std::move(trial);
    m_present.reset();
}

Fix RemedySearch::fixOf(const Edits& edits) const {
    Fix fix;
    std::vector<std::string> labels;
    for (const Step& step : m_steps) {
        const std::size_t before = fix.edits.size();
        for (const auto& edit : step.fix.edits) {
            const auto wanted = edits.find(edit.first);
            if (wanted != edits.end() && wanted->second == edit.second && std::ranges::count(fix.edits, edit) == 0)
                fix.edits.push_back(edit);
        }
        if (const std::string& label = step.fix.label; fix.edits.size() > before)
            labels.push_back(lowerCase(label.substr(0, 1)) + label.substr(1));
    }
    if (labels.size() > 1)
        labels.back().insert(0, "and ");
    fix.label = capitalised(fmt::to_string(fmt::join(labels, ", ")));
    return fix;
}

FixEffect RemedySearch::effectOf(const RunCopy& trial) {
    if (!m_noEffect) {
        // A trial has only the retained records, so it is held against a run of those.
        const std::optional<RunCopy> again =
            m_run.journal.firstSeq() > 1 && &trial != &m_run ? tryAgain(m_run, m_progress) : std::nullopt;
        const RunCopy& base = again ? *again : m_run;
        m_noEffect = {.before = base.counts, .waitBefore = base.meanWait(), .waitingBefore = base.waiting().events};
    }
    FixEffect effect = *m_noEffect;
    effect.after = trial.counts;
    effect.waitAfter = trial.meanWait();
    effect.waitingAfter = trial.waiting().events;
    return effect;
}

void RemedySearch::prescribe(const Kind& kind, Finding& finding) {
    const bool isAboutLosses = kind.role == Role::Group || kind.role == Role::Losses;
    const auto isOwn = [&](const Step& step) {
        return isAboutLosses ? step.kind->role == Role::Losses : step.kind == &kind && step.subject == finding.subject;
    };
    const auto step = std::ranges::find_if(m_steps, isOwn);
    if (step == m_steps.end() && (isAboutLosses || finding.code == "stalled_watermark" || m_edits.empty()))
        return;

    Edits own = m_edits;
    std::erase_if(own, [&](const auto& edit) {
        return isAboutLosses || step == m_steps.end() ||
               std::ranges::count(step->fix.edits, edit.first, &std::pair<std::string, std::string>::first) == 0;
    });
    if (!own.empty() && own != m_edits) {
        const Fix part = fixOf(own);
        std::optional<FixEffect> effect;
        if (part == m_first->first)
            effect = m_first->second;
        else if (const auto trial = tryFix(m_run, part, m_progress); trial && !stillHas(kind, finding.subject, *trial))
            effect = effectOf(*trial);
        if (effect && effect->after.lost() <= effect->before.lost()) {
            finding.fix = part;
            finding.effect = effect;
            return;
        }
    }
    const bool isLeft = kind.role == Role::Group
                            ? stillHas(kind, finding.subject, mended())
                            : std::ranges::count(present()[placeOf(kind)], finding.subject, &Finding::subject) > 0;
    if (!isLeft) {
        finding.fix = m_remedy.fix;
        finding.effect = m_remedy.effect;
    }
}

} // namespace tidemark
