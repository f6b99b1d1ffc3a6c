#include "analysis/doctor/checks.h"
#include "analysis/fix_trial.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {

namespace {

/// What a kind of finding has to do with lost events.
enum class Role {
    None,
    /// It can be why events were lost.
    Cause,
    /// The same, but a file in the wrong order looks just like it.
    CauseInOrder,
    /// It is about the losses that no cause explains.
    Group,
    /// It is the losses themselves.
    Losses
};

struct Kind {
    const char* code;
    Check* check;
    Role role;
};

constexpr std::array kKinds{Kind{"input_down", checkInputDown, Role::None},
                            Kind{"rejected_records", checkRejected, Role::None},
                            Kind{"missing_field", checkMissingFields, Role::Cause},
                            Kind{"unused_time_field", checkUnusedTimeField, Role::None},
                            Kind{"suspect_time_unit", checkTimeUnit, Role::Cause},
                            Kind{"zone_mismatch", checkZone, Role::Cause},
                            Kind{"read_order", checkReadOrder, Role::Cause},
                            Kind{"future_timestamp", checkFutureTimestamp, Role::CauseInOrder},
                            Kind{"bad_timestamp", checkBadTimestamp, Role::Cause},
                            Kind{"idle_overtook_data", checkIdleOvertook, Role::CauseInOrder},
                            Kind{"blocking_partition", checkBlockingPartition, Role::CauseInOrder},
                            Kind{"late_group", checkLateGroups, Role::Group},
                            Kind{"dropped_events", checkDropped, Role::Losses},
                            Kind{"stalled_watermark", checkStalled, Role::None},
                            Kind{"join_input_missing", checkJoinInputs, Role::None},
                            Kind{"unmatched_rows", checkUnmatchedRows, Role::None}};

/// Goes through the checks, tries each fix, and keeps track of which losses are explained.
class Examination {
public:
    Examination(const RunCopy& run, Progress progress, Waits waits)
        : m_run(run), m_progress(std::move(progress)), m_waits(waits) {}

    void check(const Kind& kind) {
        const bool isGroup = kind.role == Role::Group;
        const bool isMisread = std::ranges::count(findings, "read_order", &Finding::code) > 0;
        if (((kind.role == Role::CauseInOrder || isGroup) && isMisread) || (isGroup && m_hasUncuredCause))
            return;
        for (Suspicion& suspicion : kind.check(isGroup && m_remaining ? *m_remaining : m_run, m_progress)) {
            suspicion.code = kind.code;
            if (isGroup)
                takeAsGroup(suspicion);
            if (kind.role == Role::Losses)
                judgeRemainingLosses(suspicion);
            for (Fix& wait : isGroup || kind.role == Role::Losses ? suspicion.candidates : std::span<Fix>())
                wait = onTopOfCures(m_waits == Waits::Round ? withRoundWait(wait) : wait);
            std::optional<RunCopy> cured = tryCandidates(kind, suspicion);
            if (kind.role == Role::Cause || kind.role == Role::CauseInOrder)
                takeAsCause(suspicion, std::move(cured));
            findings.push_back(std::move(suspicion));
        }
    }

    std::vector<Finding> findings;

private:
    /// Returns the run with the first fix that cures it.
    std::optional<RunCopy> tryCandidates(const Kind& kind, Suspicion& suspicion) {
        for (const Fix& fix : suspicion.candidates) {
            std::optional<RunCopy> trial = tryFix(m_run, fix, m_progress);
            if (!trial || std::ranges::count(kind.check(*trial, m_progress), suspicion.subject, &Finding::subject) > 0)
                continue;
            suspicion.fix = fix;
            suspicion.effect = FixEffect{countsToCompare(), trial->counts};
            // A fix that reads the times anew changes the scale, so that waits cannot be compared.
            if (m_run.journal.firstSeq() == 1 && trial->scenario.inputs == m_run.scenario.inputs) {
                suspicion.effect->waitBefore = m_run.longestWait();
                suspicion.effect->waitAfter = trial->longestWait();
            }
            return trial;
        }
        return std::nullopt;
    }

    /// A trial has only the retained records, so it is held against a run of those.
    const Counts& countsToCompare() {
        if (m_run.journal.firstSeq() == 1)
            return m_run.counts;
        if (!m_retainedCounts) {
            Replay replay = m_run.start();
            RunObserver nobody;
            m_run.finish(replay, nobody, m_progress);
            m_retainedCounts = replay.engine().counts();
        }
        return *m_retainedCounts;
    }

    void takeAsGroup(Suspicion& group) {
        m_grouped += group.size;
        if (m_remaining)
            group.text = "This is about the losses that remain with the fixes above. " + group.text;
    }

    /// With several causes, the first one says what it leaves.
    static void sayWhatIsLeft(Suspicion& cause) {
        const std::int64_t before = cause.effect->before.lost();
        if (const std::int64_t left = cause.effect->after.lost(); left > 0)
            cause.text += fmt::format(" It cost {} of the {} lost events. Mend this first, which leaves {}.",
                                      formatCount(before - left), formatCount(before), formatCount(left));
    }

    void takeAsCause(Suspicion& finding, std::optional<RunCopy> cured) {
        m_hasUncuredCause =
            m_hasUncuredCause || (!finding.fix && !finding.isHarmless && finding.code.ends_with("_timestamp"));
        if (!finding.fix || finding.effect->after.lost() >= finding.effect->before.lost())
            return;
        if (m_remaining) {
            // Two filters would undo each other, so the second is added to the first.
            Fix next = *finding.fix;
            for (auto& [path, value] : next.edits) {
                if (path == "filter" && m_remaining->scenario.filter != m_run.scenario.filter)
                    value = fmt::format("({}) AND {}", m_remaining->scenario.filter->text(), value);
            }
            cured = tryFix(*m_remaining, next, m_progress);
            if (cured)
                addToCures(next);
        } else {
            sayWhatIsLeft(finding);
            addToCures(*finding.fix);
        }
        if (cured)
            m_remaining = std::move(cured);
    }

    Fix onTopOfCures(const Fix& wait) const {
        Fix fix{m_remaining ? wait.label + ", with the fixes above" : wait.label, m_cures.edits};
        fix.edits.insert(fix.edits.end(), wait.edits.begin(), wait.edits.end());
        return fix;
    }

    void addToCures(const Fix& fix) {
        for (const auto& edit : fix.edits) {
            std::erase_if(m_cures.edits, [&](const auto& earlier) { return earlier.first == edit.first; });
            m_cures.edits.push_back(edit);
        }
    }

    /// Waiting longer is offered only for the losses that no cause explains.
    void judgeRemainingLosses(Suspicion& losses) {
        const std::optional<Fix> wait =
            m_hasUncuredCause ? std::nullopt : fixForLosses(m_remaining ? *m_remaining : m_run);
        if (m_remaining) {
            const std::int64_t left = m_remaining->counts.lost();
            losses.text += left == 0 ? " With the fixes above, none is lost."
                                     : fmt::format(" With the fixes above, {} still lost.",
                                                   formatCount(left) + (left == 1 ? " is" : " are"));
        }
        losses.isExplained = (m_remaining ? m_remaining->counts : m_run.counts).lost() <= m_grouped;
        if (wait)
            losses.candidates = {*wait};
    }

    const RunCopy& m_run;
    Progress m_progress;
    Waits m_waits;
    /// The losses that a group accounts for.
    std::int64_t m_grouped = 0;
    std::optional<Counts> m_retainedCounts;
    /// The fixes so far that keep events, and the run with all of them.
    Fix m_cures;
    std::optional<RunCopy> m_remaining;
    bool m_hasUncuredCause = false;
};

} // namespace

Suspicion findingAt(const RunCopy& run, Seq seq, std::string title, std::string text) {
    const Event& event = run.journal.event(seq);
    return {{.title = std::move(title),
             .text = std::move(text),
             .target = EventRef{seq},
             .time = isEvent(event) ? event.time : kMinusInfinity}};
}

void describeEvents(const RunCopy& run, const std::vector<Seq>& events, Finding& finding) {
    std::vector<Duration> delays;
    for (std::size_t index = 0; index < events.size(); index += events.size() / 500 + 1) {
        const Event event = run.journal.event(events[index]);
        delays.push_back(elapsed(event.time, event.arrival));
    }
    std::ranges::sort(delays);
    finding.size = std::ssize(events);
    finding.during = {run.journal.event(events.front()).arrival, run.journal.event(events.back()).arrival};
    finding.delay = delays[delays.size() / 2];
}

std::string fromTo(const RunCopy& run, const TimeSpan& times) {
    const auto shown = [&](Timestamp time) {
        return run.times.brief(times.length() > kMinute ? Timestamp(std::chrono::floor<std::chrono::seconds>(time))
                                                        : time);
    };
    return times.start == times.end ? "at " + shown(times.start)
                                    : fmt::format("from {} to {}", shown(times.start), shown(times.end));
}

std::string shareOf(std::int64_t part, std::int64_t whole, std::string_view noun) {
    return fmt::format("{} of {} {}", formatCount(part), countOf(whole, noun), part == 1 ? "was" : "were");
}

Fix durationFix(std::string_view label, std::string path, Duration value) {
    return {fmt::format("Set {} to {}", label, spellDuration(value)), {{std::move(path), formatDuration(value)}}};
}

std::optional<std::vector<Finding>> diagnose(const RunCopy& run, const Progress& progress, Waits waits) {
    const Progress goesOn = progress ? progress : [](double) { return true; };
    Examination examination(run, goesOn, waits);
    // Without records, only the first check has anything to look at.
    for (const Kind& kind : std::span(kKinds).first(run.until.seq < run.journal.firstSeq() ? 1 : kKinds.size())) {
        examination.check(kind);
        if (!goesOn(0))
            return std::nullopt;
    }
    return std::move(examination.findings);
}

} // namespace tidemark
