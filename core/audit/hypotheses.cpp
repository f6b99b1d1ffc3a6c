#include "audit/hypotheses.h"

#include "analysis/fix_trial.h"
#include "audit/likely_waits.h"
#include "formats/scenario/scenario_parser.h"
#include "model/decode_plan.h"
#include "model/parallel.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

#include <atomic>
#include <numeric>

namespace tidemark {
namespace {

constexpr const char* kWaitPath = "watermark.max_out_of_orderness";
constexpr const char* kLatenessPath = "allowed_lateness";

/// An edit, and its words.
struct Guess {
    std::string path;
    std::string value;
    std::string words;
};
using Guesses = std::vector<Guess>;

Guesses with(Guesses guesses, Guess guess) {
    std::erase_if(guesses, [&](const Guess& earlier) { return earlier.path == guess.path; });
    guesses.push_back(std::move(guess));
    return guesses;
}

Guess durationGuess(const std::string& path, std::string_view words, Duration value) {
    return {path, formatDuration(value), fmt::format("{} {}", words, spellDuration(value))};
}

Fix fixOf(const Guesses& guesses) {
    Fix fix;
    for (const Guess& guess : guesses) {
        fix.label += (fix.label.empty() || guess.words.empty() ? "" : ", ") + guess.words;
        fix.edits.emplace_back(guess.path, guess.value);
    }
    fix.label = capitalised(fix.label);
    return fix;
}

struct Candidate {
    Guesses guesses;
    Agreement agreement;
};

class Search {
public:
    /// `likelyEngine` is the one that the form of the output points to.
    Search(const RunCopy& run, const Lineup& lineup, std::optional<EngineType> likelyEngine, const Progress& progress)
        : m_run(run), m_lineup(lineup), m_likelyEngine(likelyEngine), m_progress(progress),
          m_own{{}, lineup.compare(run)},
          m_budget(
              std::clamp<Seq>(kRecordsToTry / std::max<Seq>(run.until.seq - run.journal.firstSeq(), 1), 36, 1500)) {}

    /// Each round starts from the best of the last, so that a job which differs in several ways is found too.
    std::vector<Hypothesis> find() {
        Candidate best = m_own;
        if (const Guesses shape = shapeOfOutput(); !shape.empty() && !best.agreement.isWhole())
            best = keep({shape, tryOut(shape)});
        for (int round = 0; round < 3 && !m_own.agreement.isWhole() && (round == 0 || !best.agreement.isWhole());
             ++round) {
            varyAll(best.guesses, m_likelyEngine == EngineType::KafkaStreams && round == 0);
            const Candidate next = m_found.empty() ? best : std::ranges::min(m_found, isBetter);
            if (!next.agreement.isBetterThan(std::exchange(best, next).agreement))
                break;
        }
        return ranked();
    }

private:
    static constexpr Seq kRecordsToTry = 30'000'000;

    static bool isBetter(const Candidate& one, const Candidate& other) {
        return one.agreement.isBetterThan(other.agreement) ||
               (!other.agreement.isBetterThan(one.agreement) && one.guesses.size() < other.guesses.size());
    }

    bool hasWholeMatch() const {
        return std::ranges::any_of(m_found, [](const Candidate& each) { return each.agreement.isWhole(); });
    }

    /// Once something fits, a large input is not searched for what else might.
    bool mayGoOn() const {
        return m_trials < (hasWholeMatch() && m_budget < 200 ? 0 : m_budget) && m_progress(share());
    }
    double share() const {
        return std::min(0.95, static_cast<double>(m_trials) / static_cast<double>(std::min<Seq>(m_budget, 150)));
    }

    Scenario scenarioWith(const Guesses& guesses) const {
        return withEdits(m_run.scenario, fixOf(guesses).edits).value_or(m_run.scenario);
    }

    std::optional<RunCopy> runWith(const Guesses& guesses) {
        const std::optional<Scenario> scenario = withEdits(m_run.scenario, fixOf(guesses).edits);
        if (scenario == m_run.scenario)
            return m_run;
        m_trials += scenario ? 1 : 0;
        return tryFix(m_run, fixOf(guesses), [this](double) { return m_progress(share()); });
    }

    Agreement tryOut(const Guesses& guesses) {
        const std::optional<RunCopy> trial = runWith(guesses);
        if (!trial)
            return {.distance = std::numeric_limits<double>::infinity()};
        // Otherwise a watermark that never moves would explain any window that the job lacks.
        Agreement agreement = m_lineup.compare(*trial);
        agreement.of += agreement.overtaken;
        return agreement;
    }

    const Candidate& keep(Candidate candidate) { return m_found.emplace_back(std::move(candidate)); }

    /// The index of the best.
    std::size_t tryEach(const std::vector<Guesses>& choices, Candidate& best) {
        std::vector<Candidate> tried(choices.size());
        forEachInParallel(choices.size(), [&](std::size_t index) {
            tried[index] = {choices[index], tryOut(choices[index])};
        });
        const auto winner = std::ranges::min_element(tried, isBetter);
        if (best.guesses.empty() || isBetter(*winner, best))
            best = *winner;
        return static_cast<std::size_t>(winner - tried.begin());
    }

    /// Tries a few of `count` values that are in order, and then closes in on the best of those.
    void narrowDown(const Guesses& base, std::size_t count, const std::function<Guess(std::size_t)>& guessAt) {
        const std::size_t steps = m_budget < 200 ? 3 : 11;
        Candidate best;
        for (std::size_t low = 0, high = count - 1; count > 0 && mayGoOn();) {
            const std::size_t parts = std::min(steps, high - low);
            const auto indexAt = [&](std::size_t part) {
                return low + (high - low) * part / std::max<std::size_t>(parts, 1);
            };
            std::vector<Guesses> choices;
            for (std::size_t part = 0; part <= parts; ++part)
                choices.push_back(with(base, guessAt(indexAt(part))));
            const std::size_t winner = tryEach(choices, best);
            if (parts == high - low || best.agreement.isWhole())
                break;
            std::tie(low, high) =
                std::pair(winner > 0 ? indexAt(winner - 1) + 1 : low, winner < parts ? indexAt(winner + 1) - 1 : high);
        }
        if (!best.guesses.empty())
            keep(std::move(best));
    }

    void tryDurations(const Guesses& base, const char* path, std::string_view words,
                      const std::vector<Duration>& values) {
        narrowDown(base, values.size(), [&](std::size_t index) { return durationGuess(path, words, values[index]); });
    }

    void tryOne(const Guesses& base, const Guess& guess) {
        if (mayGoOn())
            keep({with(base, guess), tryOut(with(base, guess))});
    }

    std::string_view wordsFor(const Guesses& base, std::string_view path) const {
        return path == kWaitPath ? traitsOf(scenarioWith(base).policy.engine.type).waitWord : "lateness";
    }

    void varyWait(const Guesses& base, const char* path) {
        const std::optional<RunCopy> hasty = mayGoOn() ? runWith(with(base, {path, "0s"})) : std::nullopt;
        if (!hasty)
            return;
        const std::optional<Duration> wait = waitByVotes(*hasty, m_lineup);
        tryDurations(base, path, wordsFor(base, path), wait ? std::vector{*wait} : turningPoints(*hasty));
    }

    /// The windows' size and offset, as the output's own times show them.
    Guesses shapeOfOutput() const {
        const WindowSettings& window = m_run.policy().window;
        if (!m_run.grid || m_lineup.results().empty() || window.step > kZeroDuration || !window.timezone.empty())
            return {};
        const TimeSpan first = m_lineup.results().front().window;
        const auto edgeOf = [](const TimeSpan& span) { return toMicros(isFinite(span.start) ? span.start : span.end); };
        std::int64_t spacing = 0;
        for (const ActualResult& result : m_lineup.results())
            spacing = std::gcd(spacing, edgeOf(result.window) - edgeOf(first));
        const bool tumbles = window.slide == window.size;
        const Duration size = isFinite(first.start) && isFinite(first.end) ? first.length()
                              : tumbles && spacing > 0                     ? Duration(spacing)
                                                                           : window.size;
        Guesses guesses;
        if (size != window.size && size > kZeroDuration)
            guesses.push_back(durationGuess("window.size", "windows of", size));
        const std::int64_t step = (tumbles && !guesses.empty() ? size : window.slide).count();
        const std::int64_t start = isFinite(first.start) ? edgeOf(first) : edgeOf(first) - size.count();
        if (floorMod(start - window.offset.count(), step) != 0)
            guesses.push_back(durationGuess("window.offset", "offset by", Duration(floorMod(start, step))));
        return guesses;
    }

    void varyEngine(const Guesses& base, const EngineTraits& engine) {
        const Guesses guesses =
            with(base, {"engine.type", std::string(engine.name), fmt::format("the rules of {}", engine.label)});
        tryOne(base, guesses.back());
        varyWait(guesses, kWaitPath);
    }

    void varyAll(const Guesses& base, bool isOfKafkaStreams) {
        const Scenario scenario = scenarioWith(base);
        const EngineTraits& own = traitsOf(scenario.policy.engine.type);
        if (isOfKafkaStreams && !own.hasTasks)
            varyEngine(base, traitsOf(EngineType::KafkaStreams));
        varyWait(base, kWaitPath);
        if (own.hasTriggers)
            varyWait(base, kLatenessPath);
        if (own.hasBatches)
            varyBatches(base);
        if (own.hasTasks)
            varyRestart(base);
        for (const EngineTraits& engine : allEngines()) {
            const bool isTried =
                engine.type == own.type || engine.type == EngineType::Tidemark || (isOfKafkaStreams && engine.hasTasks);
            if (!isTried)
                varyEngine(base, engine);
        }
        // What Spark loses depends on its batches as much as on its wait.
        if (!own.hasBatches)
            varyBatches(with(base, {"engine.type", "spark", "the rules of Spark"}));
        if (own.hasWatermarkOptions)
            varyWatermark(base, scenario);
        varyReading(base, scenario);
    }

    void varyBatches(const Guesses& base) {
        constexpr const char* kPath = "engine.batch_interval";
        tryDurations(base, kPath, "a batch every",
                     {100 * kMillisecond, 500 * kMillisecond, kSecond, 2 * kSecond, 5 * kSecond, 10 * kSecond,
                      15 * kSecond, 30 * kSecond, kMinute, 5 * kMinute, 10 * kMinute, kHour});
        tryOne(base, {kPath, "10000d", "all read as a backlog, in one batch"});
    }

    void varyWatermark(const Guesses& base, const Scenario& scenario) {
        if (hasSeveralPartitions(scenario) || scenario.policy.watermark.idleTimeout > kZeroDuration)
            tryDurations(with(base, {"watermark.idle_mode",
                                     traitsOf(scenario.policy.engine.type).hasClockOptions ? "exclude" : ""}),
                         "watermark.idle_timeout", "idle timeout",
                         {kZeroDuration, kSecond, 2 * kSecond, 5 * kSecond, 10 * kSecond, 15 * kSecond, 30 * kSecond,
                          kMinute, 2 * kMinute, 5 * kMinute, 10 * kMinute, kHour});
        tryOne(base, scenario.policy.watermark.interval > kZeroDuration
                         ? Guess{"watermark.interval", "0s", "a watermark after each event"}
                         : Guess{"watermark.interval", "200ms", "a watermark every 200ms"});
        tryOne(base, {"watermark.interval", "10000d", "all read as a backlog, before the first watermark"});
    }

    /// A restart shows only in the events that it saves, so it lies just before one that is lost without it.
    void varyRestart(const Guesses& base) {
        const std::optional<RunCopy> run = mayGoOn() ? runWith(with(base, {"engine.restarts", ""})) : std::nullopt;
        std::vector<Timestamp> times;
        if (run)
            run->forEach(run->log.lostEvents(),
                         [&](Seq seq) { times.push_back(run->journal.event(seq).arrival - kMillisecond); });
        narrowDown(base, times.size(), [&](std::size_t index) {
            return Guess{"engine.restarts", formatIso(times[index]),
                         "a restart shortly before " + m_run.times.brief(times[index] + kMillisecond)};
        });
    }

    /// These decode the records anew, which is dear.
    void varyReading(const Guesses& base, const Scenario& scenario) {
        const InputSettings& input = scenario.inputs.front();
        if (scenario.inputs.size() > 1)
            return;
        if (input.source.mergesPartitions)
            tryOne(base, {"inputs[0].merge_partitions", "false", "read as a backlog, with the partitions not merged"});
        else if (!input.fields.partitionField.empty() && input.source.type != InputType::Kafka)
            tryOne(base, {"inputs[0].partition_field", "", "one watermark for all partitions"});
        if (m_own.agreement.share() > 0.2)
            return;
        for (const auto& [unit, words] :
             {std::pair("s", "seconds"), {"ms", "milliseconds"}, {"us", "microseconds"}, {"ns", "nanoseconds"}})
            tryOne({}, {"inputs[0].time_unit", unit, fmt::format("times read as {}", words)});
        if (const std::int64_t hours = shiftOfOutput(m_run, m_lineup) / kHour; hours != 0)
            tryOne(base, {"inputs[0].timezone", fmt::format("Etc/GMT{:+}", hours),
                          fmt::format("times read as UTC{:+}", -hours)});
    }

    /// Widens the wait in both directions for as long as it fits, and then takes the roundest value in between.
    Hypothesis withRange(const Candidate& candidate) {
        const auto isWait = [](const Guess& guess) { return guess.path == kWaitPath || guess.path == kLatenessPath; };
        const auto varied = std::ranges::find_if(candidate.guesses.rbegin(), candidate.guesses.rend(), isWait);
        const std::string path = varied != candidate.guesses.rend() ? varied->path : kWaitPath;
        const Policy policy = scenarioWith(candidate.guesses).policy;
        const Duration value = path == kWaitPath ? policy.watermark.maxOutOfOrderness : policy.allowedLateness;
        const auto at = [&](Duration wait) {
            return with(candidate.guesses, durationGuess(path, wordsFor(candidate.guesses, path), wait));
        };
        const std::optional<RunCopy> hasty =
            policy.time == TimeDomain::Event ? runWith(at(kZeroDuration)) : std::nullopt;
        if (!hasty)
            return {fixOf(candidate.guesses), candidate.agreement};
        std::vector<Duration> stops{value};
        for (const Duration point : turningPoints(*hasty))
            stops.insert(stops.end(), {std::max(point - kMillisecond, kZeroDuration), point});
        std::ranges::sort(stops);
        stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
        const auto fits = [&](Duration wait) { return tryOut(at(wait)).share() >= candidate.agreement.share(); };
        std::array<std::ptrdiff_t, 2> ends{};
        forEachInParallel(ends.size(), [&](std::size_t side) {
            std::ptrdiff_t& end = ends[side] = std::ranges::find(stops, value) - stops.begin();
            bool isGrowing = true;
            for (std::ptrdiff_t stride = 1; stride > 0 && m_progress(share());
                 stride = isGrowing ? 2 * stride : stride / 2) {
                const std::ptrdiff_t next = end + (side == 0 ? -stride : stride);
                const bool holds = next >= 0 && next < std::ssize(stops) && fits(stops.begin()[next]);
                end = holds ? next : end;
                isGrowing = isGrowing && holds;
            }
        });
        const Hypothesis::Range range{path, std::string(wordsFor(candidate.guesses, path)), stops.begin()[ends[0]],
                                      ends[1] + 1 < std::ssize(stops) ? std::optional(stops.begin()[ends[1]])
                                                                      : std::nullopt};
        for (const Duration round : {roundDurationAbove(range.least), withTwoDigitsAbove(range.least)}) {
            if (varied != candidate.guesses.rend() && range.least > kZeroDuration &&
                round <= range.most.value_or(round) && fits(round))
                return {fixOf(at(round)), candidate.agreement, range};
        }
        return {fixOf(candidate.guesses), candidate.agreement, range};
    }

    /// Final results show only the sum of the wait and the lateness. The job's late results show how that is split.
    std::optional<Hypothesis> withLateResults(const Guesses& guesses, const Hypothesis& whole) {
        const Policy policy = withEdits(m_run.scenario, whole.fix.edits).value_or(m_run.scenario).policy;
        const std::int64_t wanted = m_lineup.replacedRows();
        if (wanted == 0 || !whole.agreement.isWhole() || !traitsOf(policy.engine.type).hasTriggers)
            return std::nullopt;
        const Duration sum = policy.watermark.maxOutOfOrderness + policy.allowedLateness;
        const auto at = [&](Duration wait) {
            return with(with(guesses, durationGuess(kWaitPath, wordsFor(guesses, kWaitPath), wait)),
                        durationGuess(kLatenessPath, "lateness", sum - wait));
        };
        const auto replacedAt = [&](Duration wait) {
            const std::optional<RunCopy> trial = runWith(at(wait));
            return trial ? replacedResults(*trial) : -1;
        };
        const Duration least =
            leastMilliseconds(kZeroDuration, sum, [&](Duration wait) { return replacedAt(wait) <= wanted; });
        for (const Duration wait : {std::chrono::ceil<std::chrono::seconds>(least) + kZeroDuration, least}) {
            if (wait > sum || replacedAt(wait) != wanted || !tryOut(at(wait)).isWhole())
                continue;
            Hypothesis split{fixOf(at(wait)), whole.agreement};
            split.fix.label += ", which also gives the job's " + countOf(wanted, "late result");
            return split;
        }
        return std::nullopt;
    }

    std::vector<Hypothesis> ranked() {
        constexpr std::size_t kMostHypotheses = 6;
        if (m_own.agreement.isWhole()) {
            Hypothesis own = withRange(m_own);
            own.fix.label = "The settings as they are";
            const auto split =
                replacedResults(m_run) != m_lineup.replacedRows() ? withLateResults({}, own) : std::nullopt;
            return split ? std::vector{*split, own} : std::vector{own};
        }
        std::ranges::stable_sort(m_found, isBetter);
        std::ranges::stable_partition(m_found, [&](const Candidate& each) {
            return each.agreement.isWhole() && scenarioWith(each.guesses).policy.engine.type == m_likelyEngine;
        });
        std::vector<Hypothesis> hypotheses;
        std::vector<const Candidate*> listed;
        for (const Candidate& candidate : m_found) {
            // One that only adds to a better or equal one says nothing new.
            const auto addsTo = [&](const Candidate* other) {
                return std::ranges::all_of(other->guesses, [&](const Guess& guess) {
                    return std::ranges::any_of(candidate.guesses, [&](const Guess& own) {
                        return own.path == guess.path && (own.path != "engine.type" || own.value == guess.value);
                    });
                });
            };
            const double share = candidate.agreement.share();
            if (share < 0.5 || share <= m_own.agreement.share() || listed.size() == kMostHypotheses ||
                std::ranges::any_of(listed, addsTo))
                continue;
            const bool hasTime = listed.empty() || (m_budget >= 200 && candidate.agreement.isWhole());
            hypotheses.push_back(hasTime ? withRange(candidate)
                                         : Hypothesis{fixOf(candidate.guesses), candidate.agreement});
            listed.push_back(&candidate);
        }
        if (const auto split = listed.empty() ? std::nullopt : withLateResults(listed[0]->guesses, hypotheses[0]))
            hypotheses.insert(hypotheses.begin(), *split);
        return hypotheses;
    }

    const RunCopy& m_run;
    const Lineup& m_lineup;
    std::optional<EngineType> m_likelyEngine;
    const Progress& m_progress;
    Candidate m_own;
    /// How many runs it may try, and has tried.
    Seq m_budget;
    std::atomic<Seq> m_trials = 0;
    std::vector<Candidate> m_found;
};

} // namespace

Duration shiftOfOutput(const RunCopy& run, const Lineup& lineup) {
    const bool byStart = !lineup.results().empty() && isFinite(lineup.results().front().window.start);
    Timestamp theirs = kPlusInfinity;
    Timestamp ours = kPlusInfinity;
    for (const ActualResult& result : lineup.results())
        theirs = std::min(theirs, byStart ? result.window.start : result.window.end);
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id)
        ours = std::min(ours, byStart ? run.log.firings()[id].window.start : run.log.firings()[id].window.end);
    const double quarters = std::round(toSeconds(elapsed(ours, theirs)) / 900);
    return std::abs(quarters) <= 14 * 4 ? scaled(15 * kMinute, quarters) : kZeroDuration;
}

std::string Hypothesis::describe() const {
    if (!range || range->least == range->most)
        return fix.label;
    return fmt::format("{}. Any {} from {} {} fits as well", fix.label, range->words, spellDuration(range->least),
                       range->most ? "to " + spellDuration(*range->most) : "up");
}

std::vector<Hypothesis> findHypotheses(const RunCopy& run, const JobOutput& output, const Lineup& lineup,
                                       const Progress& progress) {
    const std::optional<EngineType> likelyEngine =
        output.find(kWindowStartColumn) != nullptr ? std::optional(EngineType::KafkaStreams)
        : output.find("window.start") != nullptr   ? std::optional(EngineType::Spark)
                                                   : std::nullopt;
    std::vector<Hypothesis> hypotheses = Search(run, lineup, likelyEngine, progress).find();
    if (!hypotheses.empty() && hypotheses.front().agreement.isWhole())
        return hypotheses;
    const Agreement own = lineup.compare(run);
    const double toBeat = std::max(own.share(), 0.499);
    const auto add = [&](std::string label, const Agreement& agreement) {
        if (agreement.share() > toBeat)
            hypotheses.push_back({{std::move(label)}, agreement});
    };
    if (const std::optional<RunCopy> trial = tryWithoutRepeats(run, progress)) {
        const std::string label = "The job leaves out records that repeat an earlier one";
        const Agreement alone = lineup.compare(*trial);
        add(label, alone);
        const bool helps = !alone.isWhole() && alone.isBetterThan(own);
        if (const auto more = helps ? Search(*trial, lineup, likelyEngine, progress).find() : std::vector<Hypothesis>();
            !more.empty())
            add(label + ". " + more.front().describe(), more.front().agreement);
    }
    if (const auto trial =
            run.scenario.inputs.front().fields.partitionField.empty() ? std::nullopt : tryAsBacklog(run, progress))
        add("The job read a backlog, one partition after another", lineup.compare(*trial));
    std::ranges::stable_sort(hypotheses, std::greater(), [](const Hypothesis& each) { return each.agreement.share(); });
    return hypotheses;
}

} // namespace tidemark
