#include "runtime/session_input.h"

#include "formats/rows/table_format.h"
#include "history/job_rerun.h"

#include "model/decode_plan.h"
#include "runtime/latest_job.h"
#include "runtime/playback.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr Seq kRecordsPerSlice = 16'384;

} // namespace

bool SessionInput::readsSameSources(const Scenario& first, const Scenario& second) {
    return std::ranges::equal(first.inputs, second.inputs, [](const InputSettings& one, const InputSettings& other) {
        SourceSettings source = one.source;
        // Another script reads the same messages, unless it looks a table up that was a stream.
        if (source.job && other.source.job && tableOf(one).isLookup == tableOf(other).isLookup)
            source.job = other.source.job;
        // The arrival field decides whether a live input runs by the wall clock.
        return source == other.source && (!one.source.isLive() || one.fields.arrivalField == other.fields.arrivalField);
    });
}

void SessionInput::open(const Scenario& scenario) {
    m_pendingTriggers.clear();
    startReading(scenario);
}

SessionInput::Edit SessionInput::editFor(const Scenario& scenario) const {
    if (DecodePlan(scenario) == DecodePlan(m_run->scenario()))
        return Edit::Replay;
    if (!readsSameSources(scenario, m_run->scenario()))
        return Edit::Replace;
    if (scenario.policy.job && decodesAlikeForJobs(scenario, m_run->scenario()))
        return Edit::Replay;
    // A stretch of a topic may not be the same a second time, and is slow to fetch.
    const auto isFetched = [](const InputSettings& input) { return input.source.usesNetwork(); };
    return scenario.isLive() || std::ranges::any_of(scenario.inputs, isFetched) ? Edit::Decode : Edit::Reread;
}

void SessionInput::change(const Scenario& scenario) {
    const std::optional<Timestamp> firstEvent = m_run->engine().firstEvent();
    switch (editFor(scenario)) {
    case Edit::Replay:
        startReplay(scenario);
        break;
    case Edit::Decode: {
        const bool keepsOrigin = journal().firstSeq() > 1 && scenario.policy.time == m_run->scenario().policy.time;
        keepTriggers();
        m_intake->decodeAgain(scenario);
        startRun(scenario, {.firstEvent = keepsOrigin ? firstEvent : std::nullopt});
        break;
    }
    case Edit::Reread:
        keepTriggers();
        startReading(scenario);
        break;
    case Edit::Replace:
        open(scenario);
        break;
    }
}

void SessionInput::startReading(const Scenario& scenario) {
    m_intake.reset();
    m_intake = std::make_unique<Intake>(scenario, m_onInput, m_wallClock);
    startRun(scenario);
}

void SessionInput::startRun(const Scenario& scenario, const EngineOptions& options) {
    dispose(std::exchange(m_run, std::make_unique<Run>(scenario, journal(), options)));
    dispose(std::move(m_rerun));
    m_hasCaughtUp = m_hasEverCaughtUp = false;
}

void SessionInput::startReplay(const Scenario& scenario) {
    const EngineOptions options{.firstEvent = m_run->engine().firstEvent()};
    std::unique_ptr<Run> old = m_rerun ? m_rerun->giveBack() : std::move(m_run);
    startRun(scenario, options);
    if (JobRerun::isPossible(*old, scenario))
        m_rerun = std::make_shared<JobRerun>(std::move(old), scenario);
    else
        dispose(std::move(old));
}

void SessionInput::continueRerun() {
    if (!m_rerun->advance(kRecordsPerSlice))
        return;
    if (!m_rerun->hasFailed())
        m_run = m_rerun->finish();
    dispose(std::move(m_rerun));
}

void SessionInput::dispose(std::shared_ptr<void> state) {
    constexpr Seq kSlowToFree = 200'000;
    std::erase_if(m_disposals,
                  [](const auto& each) { return each.wait_for(kZeroDuration) == std::future_status::ready; });
    if (state && journal().lastSeq() > kSlowToFree)
        m_disposals.push_back(std::async(std::launch::async, [old = std::move(state)]() mutable {
            lowerThreadPriority();
            old.reset();
        }));
}

bool SessionInput::addTrigger(Position position) {
    m_intake->journal().insertTrigger(position);
    m_hasCaughtUp = false;
    const bool isPast = position < m_run->head();
    if (isPast)
        startRun(m_run->scenario(), {.firstEvent = m_run->engine().firstEvent()});
    return isPast;
}

void SessionInput::keepTriggers() {
    std::vector<Position> triggers;
    for (const Mark& mark : journal().marks()) {
        if (mark.kind == MarkKind::ManualTrigger)
            triggers.push_back({mark.after, mark.at});
    }
    m_pendingTriggers.insert(m_pendingTriggers.begin(), triggers.begin(), triggers.end());
}

void SessionInput::restoreTriggers() {
    std::erase_if(m_pendingTriggers, [&](const Position& trigger) {
        const bool isReached =
            trigger < journal().end() || (m_intake->isComplete() && trigger.seq <= journal().lastSeq());
        if (isReached)
            m_intake->journal().insertTrigger(onPath(journal(), trigger));
        return isReached;
    });
}

Snapshot SessionInput::snapshot() const {
    return {m_run->scenario(), journal(), {.firstEvent = m_run->engine().firstEvent()}, journal().end()};
}

RunCopy SessionInput::wholeRun() {
    return RunCopy(RunView(journal(), *m_run, journal().end()));
}

bool SessionInput::isEndless() const {
    return std::ranges::any_of(m_run->scenario().inputs, [](const InputSettings& input) {
        return input.source.type == InputType::Generator && input.source.generator.count == 0;
    });
}

bool SessionInput::work(bool wantsMore) {
    // A live input does not wait for a replay.
    const bool hasInput = (m_hasCaughtUp || isLive()) && wantsMore && m_intake->takeUpdate();
    if (!hasInput && m_hasCaughtUp)
        return false;
    restoreTriggers();
    if (m_rerun)
        continueRerun();
    m_hasCaughtUp = !m_rerun && m_run->advance(journal(), kRecordsPerSlice);
    m_hasEverCaughtUp = m_hasEverCaughtUp || m_hasCaughtUp;
    return true;
}

void SessionInput::trim(Seq keepFrom) {
    m_run->trim(m_intake->journal(), keepFrom);
    if (!m_run->hasStopped())
        m_intake->freeKeys([this] { return m_run->forgetIdleKeys(); });
}

void SessionInput::describe(bool isReading, Frame& frame) const {
    frame.isLive = isLive() && !isComplete();
    frame.inputs = m_intake->inputs();
    frame.records = journal().lastSeq();
    frame.forgottenRecords = journal().firstSeq() - 1;
    frame.warnings.insert(frame.warnings.end(), m_intake->warnings().begin(), m_intake->warnings().end());
    std::ranges::move(m_run->engine().warnings(journal().names()), std::back_inserter(frame.warnings));
    const Seq retained = frame.records - frame.forgottenRecords;
    if (m_rerun)
        frame.progress = m_rerun->share();
    else if (!m_hasCaughtUp && retained > 0)
        frame.progress =
            static_cast<double>(m_run->head().seq - frame.forgottenRecords) / static_cast<double>(retained);
    else if (isReading)
        frame.progress = m_intake->share();
    for (const Error& error : m_intake->errors())
        frame.errors.push_back(error.message);
    if (m_run->hasStopped() && !m_run->hasJobFailed())
        frame.errors.push_back(m_run->whyStopped());
    frame.isReplaying = !m_hasCaughtUp;
}

} // namespace tidemark
