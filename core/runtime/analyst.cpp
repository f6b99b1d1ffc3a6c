#include "runtime/analyst.h"

#include "analysis/job/job_doctor.h"
#include "analysis/keep_with.h"

namespace tidemark {

void Analyst::reset() {
    m_studies.cancel();
    m_details.cancel();
    m_studied.reset();
    m_study = {};
    m_findingsAt.reset();
    m_detailOf = {};
    m_detail = {};
}

bool Analyst::collect() {
    std::optional<Study> study = m_studies.collect();
    if (study) {
        m_study = std::move(*study);
        const std::vector<Finding> known = m_diagnosis.findings;
        m_diagnosis = m_study.diagnosis.value_or(m_diagnosis);
        m_verdict = m_study.diagnosis ? m_study.verdict : m_verdict;
        // While the user watches, a new finding goes last, so that none that is being read moves.
        if (m_wasMoving && m_findingsAt) {
            std::ranges::stable_sort(m_diagnosis.findings, {}, [&](const Finding& finding) {
                return std::ranges::find_if(known, [&](const Finding& old) { return old.isSameAs(finding); });
            });
        }
        m_findingsAt = m_studied;
        std::erase_if(m_diagnosis.findings, std::mem_fn(&Finding::isExplained));
        const Clock::time_point now = Clock::now();
        m_restsUntil = now + std::max<Clock::duration>(4 * (now - m_started), 250 * kMillisecond);
    }
    std::optional<Detail> detail = m_details.collect();
    if (detail)
        m_detail = std::move(*detail);
    return study || detail;
}

bool Analyst::isOutOfDate(const RunView& view, bool isMoving) const {
    if (!m_studied || !isMoving)
        return m_studied != view.position || m_study.isPreliminary;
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
        forgetFindings();
    }
    if (!m_studies.isBusy() && (isOutOfDate(view, isMoving) || (pinned != nullptr && !m_studiedBoth))) {
        m_studied = view.position;
        m_studiedBoth = pinned != nullptr;
        m_started = Clock::now();
        m_wasMoving = isMoving;
        const std::optional<RunCopy> other = pinned != nullptr ? std::optional<RunCopy>(*pinned) : std::nullopt;
        constexpr Seq kSlowToTry = 100'000;
        const bool isFirst = !m_findingsAt && view.position.seq - view.journal.firstSeq() > kSlowToTry;
        m_studies.start([run = RunCopy(view), other, isFirst](const Progress& progress) {
            if (run.job)
                return studyJob(run, other, isFirst, progress);
            Study study{diagnose(run, progress), TrueResults::of(run, progress),
                        other ? compareRuns(*other, run, progress) : std::nullopt, Partners::of(run, progress)};
            if (study.diagnosis)
                study.verdict = verdictOf(run, *study.diagnosis, study.truth ? std::ssize(study.truth->windows()) : 0);
            return study;
        });
    }

    if (view.policy().job)
        followStory(view, selection, isMoving);
    else
        followSelection(view, selection);
}

Analyst::Study Analyst::studyJob(const RunCopy& run, const std::optional<RunCopy>& pinned, bool isPreliminary,
                                 const Progress& progress) {
    std::optional<JobDiagnosis> diagnosis = diagnoseJob(run, progress, !isPreliminary);
    if (!diagnosis)
        return {};
    return {.diagnosis = *diagnosis,
            .verdict = diagnosis->verdict,
            .jobComparison = pinned && pinned->job ? std::optional(compareJobs(*pinned, run)) : std::nullopt,
            .isPreliminary = isPreliminary && !diagnosis->findings.empty()};
}

void Analyst::followStory(const RunView& view, const Selection& selection, bool isMoving) {
    const bool isOfRow = std::holds_alternative<EventRef>(selection) || std::holds_alternative<RowRef>(selection);
    const Selection subject = isOfRow ? selection : Selection();
    if (std::exchange(m_detailOf, subject) != subject || m_storyAt > view.position) {
        m_details.cancel();
        m_detail = {};
    } else if (m_storyAt == view.position || m_details.isBusy() || (isMoving && Clock::now() < m_storyRestsUntil)) {
        return;
    }
    m_storyAt = view.position;
    m_storyRestsUntil = Clock::now() + kSecond;
    if (isOfRow)
        m_details.start([run = RunCopy(view), subject](const Progress&) {
            return Detail{.story = tellStory(JobView(run), subject)};
        });
}

void Analyst::followSelection(const RunView& view, const Selection& selection) {
    const auto* event = std::get_if<EventRef>(&selection);
    const bool isLostEvent = event != nullptr && view.hasRecord(event->seq) && isLost(view.log().fate(event->seq));
    const Selection subject = isLostEvent || std::holds_alternative<TimeSpan>(selection) ? selection : Selection();
    if (std::exchange(m_detailOf, subject) == subject)
        return;
    m_details.cancel();
    m_detail = {};
    if (isLostEvent)
        m_details.start([run = RunCopy(view), seq = event->seq](const Progress& progress) {
            return Detail{keepWith(run, seq, progress).value_or(KeepWith()).fixes()};
        });
    else if (const auto* range = std::get_if<TimeSpan>(&selection))
        m_details.start([run = RunCopy(view), times = *range](const Progress& progress) {
            return Detail{.losses = describeLossesIn(run, times, progress)};
        });
}

Insights Analyst::insights(const RunView* pinned) const {
    const std::vector<Finding>& findings = m_diagnosis.findings;
    return {.truth = m_study.truth ? &*m_study.truth : nullptr,
            .comparison = m_study.comparison ? &*m_study.comparison : nullptr,
            .pinned = pinned,
            .partners = m_study.partners ? &*m_study.partners : nullptr,
            .isHeldUp = m_diagnosis.heldBack > 0 && !findings.empty() && isAboutWatermark(findings.front()),
            .jobComparison = m_study.jobComparison ? &*m_study.jobComparison : nullptr,
            .story = m_detail.story ? &*m_detail.story : nullptr};
}

void Analyst::addTo(Picture& picture, Frame& frame) const {
    picture.explanation.remedies = m_detail.remedies;
    picture.explanation.text += m_detail.losses.empty() ? "" : " " + m_detail.losses;
    frame.verdict = m_verdict;
    frame.findings = m_diagnosis.findings;
    frame.remedy = m_diagnosis.remedy;
    frame.comparison = m_study.comparison      ? m_study.comparison->summary
                       : m_study.jobComparison ? m_study.jobComparison->describe()
                                               : "";
}

} // namespace tidemark
