#include "audit/trials.h"

#include "analysis/fix_trial.h"
#include "formats/scenario/scenario_parser.h"

#include <set>

namespace tidemark {
namespace {

constexpr Seq kRecordsToTry = 30'000'000;

} // namespace

Trials::Trials(const RunCopy& run, const Lineup& lineup, const Progress& progress)
    : m_run(run), m_lineup(lineup), m_progress(progress), m_input(run),
      m_own(agreementOf(run, m_input, lineup, progress)),
      m_budget(std::clamp<Seq>(kRecordsToTry / std::max<Seq>(run.until.seq - run.journal.firstSeq(), 1), 36, 1500)) {}

std::vector<std::string> Trials::partitions() const {
    std::set<PartitionId> heard;
    for (Seq seq = m_run.journal.firstSeq(); seq <= m_run.until.seq; ++seq) {
        if (const Event event = m_run.journal.event(seq); isEvent(event) && event.input == 0)
            heard.insert(event.partition);
    }
    const std::vector<std::string>& listed = m_run.scenario.inputs.front().fields.partitions;
    std::set<std::string> values(listed.begin(), listed.end());
    for (const PartitionId id : heard)
        values.insert(m_run.journal.names().partition(id).value);
    return {values.begin(), values.end()};
}

bool Trials::goesOn() const {
    return m_progress(std::min(0.95, static_cast<double>(m_made) / static_cast<double>(std::min<Seq>(m_budget, 150))));
}

Scenario Trials::scenarioWith(const Guesses& guesses) const {
    return withEdits(m_run.scenario, fixOf(guesses).edits).value_or(m_run.scenario);
}

std::optional<RunCopy> Trials::runWith(const Guesses& guesses) {
    const std::optional<Scenario> scenario = withEdits(m_run.scenario, fixOf(guesses).edits);
    if (scenario == m_run.scenario)
        return m_run;
    m_made += scenario ? 1 : 0;
    return tryFix(m_run, fixOf(guesses), [this](double) { return goesOn(); });
}

Agreement Trials::tryOut(const Guesses& guesses) {
    const std::optional<RunCopy> trial = runWith(guesses);
    return trial ? judge(*trial) : Agreement{.distance = std::numeric_limits<double>::infinity()};
}

Agreement Trials::judge(const RunCopy& trial) const {
    const bool hasSameTimes =
        trial.scenario.inputs == m_run.scenario.inputs && trial.policy().time == m_run.policy().time;
    const std::optional<InputSpan> other = hasSameTimes ? std::nullopt : std::optional(InputSpan(trial));
    Agreement agreement = agreementOf(trial, other ? *other : m_input, m_lineup, [this](double) { return goesOn(); });
    // Otherwise a watermark that stands still would explain any output.
    agreement.of += agreement.doubtful;
    return agreement;
}

} // namespace tidemark
