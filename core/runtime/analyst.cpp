#include "runtime/analyst.h"

#include "analysis/keep_with.h"

namespace tidemark {

void Analyst::reset() {
    m_studies.cancel();
    m_remedies.cancel();
    m_studied.reset();
    m_study = {};
    m_remediesFor = 0;
    m_knownRemedies.clear();
}

bool Analyst::collect() {
    std::optional<Study> study = m_studies.collect();
    if (study) {
        m_study = std::move(*study);
        m_findings = m_study.findings.value_or(m_findings);
        const Clock::time_point now = Clock::now();
        m_restsUntil = now + std::max<Clock::duration>(4 * (now - m_started), 250 * kMillisecond);
    }
    std::optional<std::vector<Fix>> remedies = m_remedies.collect();
    if (remedies)
        m_knownRemedies = std::move(*remedies);
    return study || remedies;
}

bool Analyst::isOutOfDate(const RunView& view, bool isMoving) const {
    if (!m_studied || !isMoving)
        return m_studied != view.position;
    if (Clock::now() < m_restsUntil)
        return false;
    // In a silence little changes, so it is looked at ever more rarely.
    const Timestamp lastHeard = view.arrivalOf(view.position.seq).clock;
    return m_studied->seq != view.position.seq ||
           elapsed(lastHeard, view.position.clock) * 2 / 3 > elapsed(lastHeard, m_studied->clock);
}

void Analyst::follow(const RunView& view, const RunView* pinned, const Selection& selection, bool isMoving) {
    // What was found further on must not show at an earlier moment.
    if (m_studied > view.position) {
        m_studies.cancel();
        m_studied.reset();
        m_study = {};
        m_findings.clear();
    }
    if (!m_studies.isBusy() && (isOutOfDate(view, isMoving) || (pinned != nullptr && !m_studiedBoth))) {
        m_studied = view.position;
        m_studiedBoth = pinned != nullptr;
        m_started = Clock::now();
        const std::optional<RunCopy> other = pinned != nullptr ? std::optional<RunCopy>(*pinned) : std::nullopt;
        m_studies.start([run = RunCopy(view), other](const Progress& progress) {
            return Study{diagnose(run, progress), TrueResults::of(run, progress),
                         other ? compareRuns(*other, run, progress) : std::nullopt};
        });
    }

    const auto* event = std::get_if<EventRef>(&selection);
    const Seq lost =
        event != nullptr && view.hasRecord(event->seq) && isLost(view.log().fate(event->seq)) ? event->seq : 0;
    if (std::exchange(m_remediesFor, lost) == lost)
        return;
    m_remedies.cancel();
    m_knownRemedies.clear();
    if (lost != 0)
        m_remedies.start([run = RunCopy(view), lost](const Progress& progress) {
            return keepWith(run, lost, progress).value_or(KeepWith()).fixes();
        });
}

Insights Analyst::insights(const RunView* pinned) const {
    return {m_study.truth ? &*m_study.truth : nullptr, m_study.comparison ? &*m_study.comparison : nullptr, pinned};
}

void Analyst::addTo(Picture& picture, Frame& frame) const {
    picture.explanation.remedies = m_knownRemedies;
    frame.findings = m_findings;
    frame.comparison = m_study.comparison ? m_study.comparison->summary : "";
}

} // namespace tidemark
