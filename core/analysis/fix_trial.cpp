#include "analysis/fix_trial.h"

#include "analysis/job/job_view.h"
#include "formats/records/record_decoder.h"
#include "formats/scenario/scenario_parser.h"
#include "history/journal_reader.h"
#include "model/text.h"
#include "model/time_text.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/ranges.h>

namespace tidemark {
namespace {

/// Makes a journal of raw records under one scenario.
class JournalBuilder {
public:
    JournalBuilder(const Scenario& scenario, const Journal& original)
        : m_decoder(DecodePlan(scenario)), m_usesArrivals(scenario.policy.time == TimeDomain::Processing),
          m_journal(original.emptied()) {}

    RawBatch& raw() { return m_batch.raw; }

    /// `twin` has the same records in the same order.
    void flush(const Journal* twin = nullptr) {
        m_decoder.decode(m_batch);
        m_batch.keepClockRising(m_clock, m_usesArrivals);
        m_journal.addNames(m_decoder.takeNewNames());
        m_journal.append(m_batch, twin);
        m_batch.clear();
    }

    Journal& journal() { return m_journal; }

private:
    RecordDecoder m_decoder;
    bool m_usesArrivals;
    Journal m_journal;
    Batch m_batch;
    Timestamp m_clock = kMinusInfinity;
};

std::optional<Journal> decodedInPlace(const RunCopy& run, const Scenario& scenario, const Progress& progress) {
    JournalBuilder builder(scenario, run.journal);
    for (JournalReader reader(run.journal); reader.seq() <= run.until.seq && reader.read(run.journal, builder.raw());) {
        builder.flush(&run.journal);
        if (!progress(0))
            return std::nullopt;
    }
    return std::move(builder.journal());
}

struct Turn {
    Timestamp time;
    InputId input;
    Seq seq;

    auto operator<=>(const Turn&) const = default;
};

/// The order in which the sources and the feed would deliver the records. None if it was cancelled.
std::optional<std::vector<Turn>> turnsUnder(const RunCopy& run, const Scenario& scenario, const Progress& progress) {
    RecordDecoder decoder{DecodePlan(scenario)};
    std::vector<Turn> turns;
    std::vector<Timestamp> lastTimes(scenario.inputs.size(), kMinusInfinity);
    Batch batch;
    for (JournalReader reader(run.journal); reader.seq() < run.until.seq; batch.clear()) {
        const Seq first = reader.seq() + 1;
        reader.read(run.journal, batch.raw);
        decoder.decode(batch);
        for (std::size_t index = 0; index < batch.size() && first + static_cast<Seq>(index) <= run.until.seq; ++index) {
            const Event& event = batch.events[index];
            const bool sorts = scenario.inputs[event.input].source.sort;
            const Timestamp time = sorts ? decoder.sortingTimeOf(batch.raw, index) : event.arrival;
            lastTimes[event.input] = isFinite(time) ? time : lastTimes[event.input];
            turns.push_back({lastTimes[event.input], event.input, first + static_cast<Seq>(index)});
        }
        if (!progress(0))
            return std::nullopt;
    }
    std::ranges::sort(turns);
    return turns;
}

/// A dump that is not merged is read in the order of its lines, and a topic a partition at a time.
std::vector<Turn> turnsUnmerged(const RunCopy& run, bool goesByLines) {
    std::vector<Turn> turns;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        const RawRecord record = run.journal.raw(seq);
        const std::int64_t place =
            goesByLines && record.envelope.file.empty() ? record.line : run.journal.event(seq).partition;
        turns.push_back({fromMicros(place), record.input, seq});
    }
    std::ranges::sort(turns);
    return turns;
}

std::optional<Journal> decodedInTurns(const RunCopy& run, const Scenario& scenario,
                                      const std::optional<std::vector<Turn>>& turns, const Progress& progress) {
    if (!turns)
        return std::nullopt;
    std::vector<Seq> lastOfInput(scenario.inputs.size());
    for (const Turn& turn : *turns)
        lastOfInput[turn.input] = turn.seq;
    JournalBuilder builder(scenario, run.journal);
    const auto endInputs = [&](Seq last) {
        for (const Mark& mark : run.journal.marks()) {
            if (mark.kind == MarkKind::InputEnded && lastOfInput[mark.input] == last && isReached(mark, run.until))
                builder.raw().addMark({{.kind = MarkKind::InputEnded, .input = mark.input}});
        }
    };
    endInputs(0);
    for (const Turn& turn : *turns) {
        builder.raw().add(run.journal.raw(turn.seq), run.journal.layout(turn.seq));
        if (turn.seq == lastOfInput[turn.input])
            endInputs(turn.seq);
        if (static_cast<Seq>(builder.raw().size()) < Journal::kChunkSize)
            continue;
        builder.flush();
        if (!progress(0))
            return std::nullopt;
    }
    builder.flush();
    return std::move(builder.journal());
}

/// What came live or was recorded keeps its order. Files are sorted, and merged, by times that the fix may change.
bool mayChangeOrder(const Scenario& scenario) {
    const auto isFixed = [](const InputSettings& input) {
        return input.source.isLive() || input.source.usesNetwork() || input.source.type == InputType::Recording;
    };
    return std::ranges::none_of(scenario.inputs, isFixed) &&
           (scenario.inputs.size() > 1 || scenario.inputs.front().source.sort);
}

std::optional<Journal> decodedAnew(const RunCopy& run, const Scenario& scenario, const Progress& progress) {
    const SourceSettings& source = scenario.inputs.front().source;
    if (scenario.inputs.size() == 1 && run.scenario.inputs.front().source.mergesPartitions && !source.mergesPartitions)
        return decodedInTurns(run, scenario, turnsUnmerged(run, source.type == InputType::File), progress);
    return mayChangeOrder(scenario) ? decodedInTurns(run, scenario, turnsUnder(run, scenario, progress), progress)
                                    : decodedInPlace(run, scenario, progress);
}

bool hasTombstones(const RunCopy& run) {
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        if (run.journal.raw(seq).envelope.isTombstone)
            return true;
    }
    return false;
}

/// Decoding is the dear part of a trial, and another engine mostly changes no event.
bool decodesAlike(const RunCopy& run, const Scenario& scenario) {
    if (scenario.policy.job)
        return decodesAlikeForJobs(run.scenario, scenario);
    const DecodePlan own(run.scenario);
    DecodePlan other(scenario);
    other.expectsPartitions = own.expectsPartitions;
    if (other.countsTombstones != own.countsTombstones && !hasTombstones(run))
        other.countsTombstones = own.countsTombstones;
    return other == own;
}

std::optional<RunCopy> runTo(Position until, const Journal& journal, Run trial, TimeBase base,
                             const Progress& progress) {
    constexpr Seq kRecordsPerSlice = 16'384;
    while (!trial.advanceTo(journal, until, kRecordsPerSlice)) {
        if (!progress(0))
            return std::nullopt;
    }
    if (trial.hasStopped() && !trial.hasJobFailed())
        return std::nullopt;
    return RunCopy(RunView(journal, trial, until, base));
}

std::optional<RunCopy> tryTurns(const RunCopy& run, const std::vector<Turn>& turns, const Progress& progress) {
    const std::optional<Journal> journal = decodedInTurns(run, run.scenario, turns, progress);
    return journal ? runTo(journal->end(), *journal, Run(run.scenario, *journal), run.times.base, progress)
                   : std::nullopt;
}

} // namespace

std::optional<RunCopy> tryFix(const RunCopy& run, const Fix& fix, const Progress& progress) {
    const std::optional<Scenario> scenario = withEdits(run.scenario, fix.edits);
    if (!scenario || *scenario == run.scenario)
        return std::nullopt;
    const bool keepsColumns = decodesAlike(run, *scenario);
    const std::optional<Journal> journal = keepsColumns ? run.journal : decodedAnew(run, *scenario, progress);
    if (!journal)
        return std::nullopt;
    const bool keepsClock = keepsColumns || scenario->isLive();
    // A job that failed may get further with the fix.
    const Position until = run.job && run.job->stop              ? journal->end()
                           : keepsClock                          ? run.until
                           : run.until.seq == journal->lastSeq() ? journal->end()
                                                                 : journal->after(run.until.seq);
    return runTo(until, *journal, Run(*scenario, *journal, keepsColumns ? run.options : EngineOptions()),
                 run.times.base, progress);
}

std::optional<RunCopy> tryAgain(const RunCopy& run, const Progress& progress) {
    return runTo(run.until, run.journal, Run(run.scenario, run.journal, run.options), run.times.base, progress);
}

std::optional<RunCopy> tryAsBacklog(const RunCopy& run, const Progress& progress) {
    return tryTurns(run, turnsUnmerged(run, false), progress);
}

std::optional<RunCopy> tryWithoutRepeats(const RunCopy& run, const Progress& progress) {
    absl::flat_hash_set<std::string_view, std::hash<std::string_view>, std::equal_to<>> seen;
    std::vector<Turn> turns;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        const RawRecord record = run.journal.raw(seq);
        // A line of kcat starts with its offset, in which even repeats differ.
        const std::size_t start = record.envelope.offset ? record.text.find(R"("payload":)") : 0;
        if (seen.insert(record.text.substr(start == std::string_view::npos ? 0 : start)).second)
            turns.push_back({{}, record.input, seq});
    }
    // A record that was sent again may have another arrival, but it has the same key, time and values.
    if (std::ssize(turns) > run.until.seq - run.journal.firstSeq()) {
        absl::flat_hash_set<std::tuple<KeyId, std::int64_t, std::uint64_t>> events;
        std::erase_if(turns, [&](const Turn& turn) {
            const Event event = run.journal.event(turn.seq);
            const std::span<const Cell> cells = run.journal.cells(turn.seq);
            return event.kind == EventKind::Data &&
                   !events.emplace(event.key, toMicros(event.time), cells.empty() ? 0 : cells.front().bits()).second;
        });
    }
    return std::ssize(turns) > run.until.seq - run.journal.firstSeq() ? std::nullopt : tryTurns(run, turns, progress);
}

TextTable effectTable(const FixEffect& effect) {
    TextTable table{"", {"Tried", "now", "with this"}};
    const auto add = [&](std::string label, std::int64_t before, std::int64_t after, bool isAlways = false) {
        if (isAlways || before != after)
            table.rows.push_back({std::move(label), formatCount(before), formatCount(after)});
    };
    if (effect.isOfJob) {
        add("rows written", effect.before.fired, effect.after.fired, true);
        add("rows waiting", effect.waitingBefore, effect.waitingAfter);
        for (const auto& [label, fate] : {std::pair("dropped", Fate::Dropped),
                                          {"unmatched", Fate::Unassigned},
                                          {"filtered out", Fate::Filtered},
                                          {"records skipped", Fate::Rejected}})
            add(label, effect.before.of(fate), effect.after.of(fate));
        return table;
    }
    add("events lost", effect.before.lost(), effect.after.lost(), true);
    add("results", effect.before.fired, effect.after.fired);
    add("events waiting", effect.waitingBefore, effect.waitingAfter);
    for (const auto& [label, fate] :
         {std::pair("late events", Fate::Late), {"filtered out", Fate::Filtered}, {"rejected", Fate::Rejected}})
        add(label, effect.before.of(fate), effect.after.of(fate));
    if (effect.changesWait())
        table.rows.push_back({"mean wait", describeDuration(*effect.waitBefore), describeDuration(*effect.waitAfter)});
    return table;
}

std::string describeEffect(const FixEffect& effect) {
    if (effect.isOfJob) {
        std::vector<std::string> changes;
        for (const std::vector<std::string>& row : effectTable(effect).rows)
            changes.push_back(row[1] == row[2] ? fmt::format("{}: {}, as before", row[0], row[1])
                                               : fmt::format("{}: {} instead of {}", row[0], row[2], row[1]));
        return fmt::format("A trial with the fix gave {}.", fmt::join(changes, "; "));
    }
    const std::int64_t before = effect.before.lost();
    const std::int64_t after = effect.after.lost();
    const std::string lost = countOf(after, "event") + (after == 1 ? " is" : " are");
    std::string text = after != before ? fmt::format("With the fix, {} lost instead of {}.", lost, formatCount(before))
                       : after == 0    ? "With the fix, no event is lost."
                                       : fmt::format("With the fix, {} lost, as before.", lost);
    if (effect.waitingAfter < effect.waitingBefore / 2 && effect.after.fired > effect.before.fired)
        text += fmt::format(" The job writes {} instead of {}.", countOf(effect.after.fired, "result"),
                            formatCount(effect.before.fired));
    if (const std::int64_t filtered = effect.gain(Fate::Filtered); filtered > 0)
        text += fmt::format(" It filters out {}.", countOf(filtered, "record"));
    if (const std::int64_t rejected = effect.gain(Fate::Rejected); rejected > 0)
        text += fmt::format(" It rejects {}.", countOf(rejected, "record"));
    if (const std::int64_t late = effect.gain(Fate::Late); late > 0)
        text += fmt::format(" It takes {}, so some results come late.", countOf(late, "more late event"));
    if (effect.changesWait())
        text += fmt::format(" The mean wait for a result goes from {} to {}.", describeDuration(*effect.waitBefore),
                            describeDuration(*effect.waitAfter));
    return text;
}

} // namespace tidemark
