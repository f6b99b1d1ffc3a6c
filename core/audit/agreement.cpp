#include "audit/agreement.h"

#include "analysis/fix_trial.h"
#include "audit/earlier_rows.h"
#include "audit/run_end.h"

namespace tidemark {
namespace {

/// What the run has for one of the job's windows.
struct Counterpart {
    const WindowResult* result = nullptr;
    /// What the window holds at the end of the run, where it has yet to fire with that.
    const WindowResult* held = nullptr;

    const WindowResult* latest() const { return held != nullptr ? held : result; }
};

class Tally {
public:
    Tally(const RunCopy& run, const InputSpan& input, const Lineup& lineup, std::vector<Mismatch>* mismatches)
        : m_run(run), m_input(input), m_lineup(lineup), m_mismatches(mismatches), m_results(run.log, run.counts.fired),
          m_end(run, m_results), m_length(run.windowLength()), m_areSessions(run.policy().window.traits().merges),
          m_firesOnlyAtEnd(run.rules.emission == EmissionRule::AtEnd && !run.policy().trigger.firesEarly()),
          m_jobBeganEarlier(input.isCutAtStart()), m_jobWentOn(input.isCutAtEnd()),
          m_counterparts(lineup.windows().size()) {
        for (const JobWindow& window : lineup.windows()) {
            const TimeSpan span = window.spanning(m_length);
            m_jobBeganEarlier = m_jobBeganEarlier || m_input.beginsAfter(surelyFilledPartOf(window));
            m_jobWentOn = m_jobWentOn || m_input.endsBefore(span) ||
                          (m_areSessions && m_input.endsBefore({minus(span.end, m_length), span.end}));
        }
    }

    Agreement count(const Progress& progress) {
        for (const WindowResult& result : m_results.all())
            pairResult(result);
        pairHeldWindows(progress);
        std::vector<std::optional<TimeSpan>> spansInRun;
        for (const Counterpart& ours : m_counterparts)
            spansInRun.push_back(ours.latest() != nullptr ? std::optional(ours.latest()->window) : std::nullopt);
        const EarlierRows earlier(m_run, m_lineup, spansInRun);
        for (std::size_t index = 0; index < m_counterparts.size(); ++index) {
            const JobWindow& theirs = m_lineup.windows()[index];
            if (m_counterparts[index].latest() != nullptr)
                judgePair(index, earlier);
            else if (!theirs.isWithdrawn && !earlier.isMergedAway(index))
                judgeUnpaired(theirs);
            else if (const std::optional<WrongPane> pane = earlier.wrongPaneOf(index))
                addDifferent(theirs, theirs.spanning(m_length), pane->expected, std::span(&pane->row, 1), 1);
        }
        return m_agreement;
    }

private:
    /// A session has an event at its very start. Any other window has one somewhere.
    TimeSpan surelyFilledPartOf(const JobWindow& window) const {
        const TimeSpan span = window.spanning(m_length);
        return m_areSessions && isFinite(window.bounds.start) ? TimeSpan{span.start, plus(span.start, kMillisecond)}
                                                              : span;
    }

    /// A watermark that kept up with the input would have passed the window long ago.
    bool isOverdue(const TimeSpan& window) const {
        const Duration wait = m_end.hasReachedNothing() ? kZeroDuration : m_run.policy().watermark.maxOutOfOrderness;
        return plus(plus(window.end, m_length), wait) < m_input.latest();
    }

    /// Events that came after the input's last may be in the job's result.
    bool isAtTail(const TimeSpan& window, std::optional<KeyId> key) const {
        const Timestamp watermark = m_end.watermarkOf(key);
        const bool tookLaterEventToFire =
            m_firesOnlyAtEnd && m_run.policy().onEnd != OnEnd::Flush && window.end > watermark;
        return (m_jobWentOn || tookLaterEventToFire) && m_run.rules.closingOf(window) > watermark &&
               (window.end > m_input.tail() || !m_run.hasEnded);
    }

    /// Events that came before the input's first may be in the job's result.
    bool isAtFront(const TimeSpan& window) const {
        return m_jobBeganEarlier && minus(window.start, m_areSessions ? m_length : kZeroDuration) < m_input.front();
    }

    /// The job's watermark may have passed the window before the input began, while the run's had not yet started.
    bool isBeforeFront(const TimeSpan& window) const { return m_jobBeganEarlier && window.end <= m_input.front(); }

    void pairResult(const WindowResult& result) {
        const std::string& key = m_run.journal.names().keyText(result.key);
        const std::optional<std::size_t> index = m_lineup.find(m_run, key, result.window);
        if (index && m_counterparts[*index].result == nullptr)
            m_counterparts[*index].result = &result;
        else if (m_lineup.output().isEmpty() ? !m_run.log.firings()[result.first].isOnlyAtEnd
                                             : isOwed(key, result, m_end.isOpen(result)))
            addMissing(m_run, result);
        else if (m_end.isOpen(result) && m_lineup.latestOf(key) > result.window.end && !m_firesOnlyAtEnd)
            ++m_agreement.doubtful;
    }

    /// A run without a flush has no result for its last windows, but the job may have gone on to write them.
    void pairHeldWindows(const Progress& progress) {
        const auto isAheadOfRun = [&, lowest = m_end.watermarkOf(std::nullopt)](const JobWindow& window) {
            return plus(window.spanning(m_length).end, m_areSessions ? m_length : kZeroDuration) > lowest;
        };
        const OnEnd onEnd = m_run.policy().onEnd;
        if (onEnd == OnEnd::Flush || !m_run.hasEnded || m_run.counts.openWindows == 0 ||
            m_run.rules.emission != EmissionRule::AtEnd || std::ranges::none_of(m_lineup.windows(), isAheadOfRun))
            return;
        m_flushed = tryFix(m_run, {"", {{"on_end", "flush"}}}, progress);
        if (!m_flushed)
            return;
        for (const WindowResult& held : m_flushedResults.emplace(m_flushed->log, m_flushed->counts.fired).all()) {
            const FiringFacts& firing = m_flushed->log.firings()[held.last];
            if (!firing.isOnlyAtEnd && (onEnd == OnEnd::Wait || firing.cause != Cause::EndOfInput))
                continue;
            const std::string& key = m_run.journal.names().keyText(held.key);
            const std::optional<std::size_t> index = m_lineup.find(m_run, key, held.window);
            const bool couldHaveFired = !isOverdue(held.window) || (m_jobWentOn && !m_end.hasNeverMoved());
            if (index && couldHaveFired)
                m_counterparts[*index].held = &held;
            else if (!index && firing.timing == Timing::OnTime && isOwed(key, held, true))
                addMissing(*m_flushed, held);
        }
    }

    /// A job that has written the rest of its output should have written this window too.
    bool isOwed(const std::string& key, const WindowResult& result, bool isOpen) const {
        const TimeSpan& window = result.window;
        // A session at an edge has another start in the job.
        if (isBeforeFront(window) || (m_areSessions && (isAtFront(window) || isAtTail(window, result.key))))
            return false;
        // Only a restart takes a watermark back.
        const bool isOvertaken = m_run.policy().engine.restarts.empty() &&
                                 (m_run.tasksByKey.empty() ? m_lineup.latest() : m_lineup.latestOf(key)) > window.end;
        return !isOpen || (m_firesOnlyAtEnd && (isOvertaken || (m_end.hasReachedNothing() && isOverdue(window))));
    }

    double distanceOf(const RunCopy& run, const WindowResult& ours, const JobWindow& theirs,
                      std::span<const std::size_t> rows) const {
        const WindowValues values = run.log.result(ours.last);
        double distance = m_areSessions && !theirs.endsLike(ours.window, m_length) ? 1 : 0;
        for (const Measure& measure : m_lineup.measures()) {
            // Panes that do not add up are compared one by one.
            if (rows.size() == 1 || measure.combination != Combination::None)
                distance += measure.distance(run, values, rows);
        }
        return distance;
    }

    /// Further events could make the job's result of the run's. Without a count or a sum, there is no telling.
    bool mayHaveMoreEvents(const WindowValues& ours, std::span<const std::size_t> rows) const {
        const auto adding = std::ranges::find(m_lineup.measures(), Combination::Add, &Measure::combination);
        if (adding == m_lineup.measures().end())
            return true;
        const Cell value = adding->expected(m_run, ours);
        const std::optional<WrittenNumber> theirs = adding->numberIn(rows);
        return theirs && (!value.isNumber() || (theirs->value > value.number() && !theirs->is(value.number())));
    }

    void judgePair(std::size_t index, const EarlierRows& earlier) {
        const JobWindow& theirs = m_lineup.windows()[index];
        const Counterpart& ours = m_counterparts[index];
        const std::span<const std::size_t> rows = earlier.resultRowsOf(index);
        double distance = ours.result != nullptr ? distanceOf(m_run, *ours.result, theirs, rows) : 1;
        const bool isHeld = distance > 0 && ours.held != nullptr;
        const RunCopy& run = isHeld ? *m_flushed : m_run;
        const WindowResult& result = isHeld ? *ours.held : *ours.result;
        distance = isHeld ? distanceOf(run, result, theirs, rows) : distance;
        const std::optional<WrongPane> pane = distance == 0 ? earlier.wrongPaneOf(index) : std::nullopt;
        if (pane && isHeld) {
            ++m_agreement.outside; // the run lacks the last pane, and these panes do not add up
        } else if (pane) {
            addDifferent(theirs, result.window, pane->expected, std::span(&pane->row, 1), 1);
        } else if (distance == 0) {
            ++m_agreement.of;
            ++m_agreement.matched;
            m_agreement.unfired += isHeld ? 1 : 0;
            m_agreement.doubtful += m_firesOnlyAtEnd && m_end.hasNeverMoved() && isOverdue(result.window) ? 1 : 0;
        } else if (const WindowValues values = run.log.result(result.last);
                   isBeforeFront(result.window) || ((isAtFront(result.window) || isAtTail(result.window, result.key)) &&
                                                    mayHaveMoreEvents(values, rows))) {
            ++m_agreement.outside;
        } else {
            addDifferent(theirs, result.window, values, rows, distance);
        }
    }

    void judgeUnpaired(const JobWindow& theirs) {
        const TimeSpan span = theirs.spanning(m_length);
        if (m_input.beginsAfter(span) || m_input.endsBefore(span) || isAtFront(span) ||
            isAtTail(m_areSessions ? TimeSpan{span.start, plus(span.end, m_length)} : span, std::nullopt)) {
            ++m_agreement.outside;
            return;
        }
        const std::span<const std::size_t> rows = theirs.resultRows(m_run.policy());
        add(1, [&] {
            return Mismatch{MismatchKind::Extra, theirs.key, span, std::nullopt, {rows.begin(), rows.end()}};
        });
    }

    void addMissing(const RunCopy& run, const WindowResult& result) {
        add(1, [&] {
            return Mismatch{MismatchKind::Missing, run.journal.names().keyText(result.key), result.window,
                            run.log.result(result.last)};
        });
    }

    void addDifferent(const JobWindow& theirs, const TimeSpan& window, const WindowValues& expected,
                      std::span<const std::size_t> rows, double distance) {
        add(distance, [&] {
            return Mismatch{MismatchKind::Different, theirs.key, window, expected, {rows.begin(), rows.end()}};
        });
    }

    /// A trial wants only the figures, so it is spared the making of mismatches.
    template <typename Maker>
    void add(double distance, Maker makeMismatch) {
        ++m_agreement.of;
        m_agreement.distance += distance;
        if (m_mismatches != nullptr)
            m_mismatches->push_back(makeMismatch());
    }

    const RunCopy& m_run;
    const InputSpan& m_input;
    const Lineup& m_lineup;
    std::vector<Mismatch>* m_mismatches;
    ResultSet m_results;
    RunEnd m_end;
    Duration m_length;
    bool m_areSessions;
    /// No result comes before the watermark has reached its window's end.
    bool m_firesOnlyAtEnd;
    /// The job has read records from before the input's first, or from after its last.
    bool m_jobBeganEarlier;
    bool m_jobWentOn;
    /// The same run with `on_end: flush`, which shows what its open windows hold.
    std::optional<RunCopy> m_flushed;
    std::optional<ResultSet> m_flushedResults;
    /// Index for index with the job's windows.
    std::vector<Counterpart> m_counterparts;
    Agreement m_agreement;
};

} // namespace

std::string_view nameOf(MismatchKind kind) {
    return kind == MismatchKind::Missing ? "missing" : kind == MismatchKind::Extra ? "extra" : "different";
}

Agreement agreementOf(const RunCopy& run, const InputSpan& input, const Lineup& lineup, const Progress& progress,
                      std::vector<Mismatch>* mismatches) {
    return Tally(run, input, lineup, mismatches).count(progress);
}

} // namespace tidemark
