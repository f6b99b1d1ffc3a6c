#include "audit/setting_search.h"

#include "audit/likely_waits.h"
#include "audit/output_shape.h"
#include "audit/time_zones.h"
#include "model/decode_plan.h"
#include "model/parallel.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

bool isBetterCandidate(const Candidate& one, const Candidate& other) {
    return one.agreement.isBetterThan(other.agreement) ||
           (!other.agreement.isBetterThan(one.agreement) && one.guesses.size() < other.guesses.size());
}

/// The engine that the form of the output points to.
std::optional<EngineType> likelyEngineOf(const JobOutput& output) {
    return output.find(kWindowStartColumn) != nullptr ? std::optional(EngineType::KafkaStreams)
           : output.find("window.start") != nullptr   ? std::optional(EngineType::Spark)
                                                      : std::nullopt;
}

class SettingSearch {
public:
    SettingSearch(Trials& trials, EngineChoice engines)
        : m_trials(trials), m_engines(engines), m_likelyEngine(likelyEngineOf(trials.lineup().output())) {}

    /// Each round starts from the best of the last, so that a job which differs in several ways is found too.
    std::vector<Candidate> find() {
        Candidate best{{}, m_trials.own()};
        // A job that lacks some windows, or has no short session, only seems to have another shape.
        if (const Guesses shape = shapeOfOutput(m_trials.run(), m_trials.lineup()); !shape.empty()) {
            const Candidate& shaped = m_found.emplace_back(Candidate{shape, m_trials.tryOut(shape)});
            if (shaped.agreement.share() >= best.agreement.share())
                best = shaped;
        }
        for (int round = 0; round < 3 && (round == 0 || !best.agreement.isWhole()); ++round) {
            varyAll(best.guesses, round == 0);
            const Candidate next = m_found.empty() ? best : std::ranges::min(m_found, isBetterCandidate);
            if (!next.agreement.isBetterThan(std::exchange(best, next).agreement))
                break;
        }
        std::ranges::stable_sort(m_found, isBetterCandidate);
        std::ranges::stable_partition(m_found, [&](const Candidate& each) {
            return each.agreement.isWhole() && m_trials.scenarioWith(each.guesses).policy.engine.type == m_likelyEngine;
        });
        return std::move(m_found);
    }

private:
    /// Once something fits, a large input is not searched for what else might.
    bool mayGoOn() const {
        const auto isWhole = [](const Candidate& each) { return each.agreement.isWhole(); };
        return !m_trials.isSpent() && !(m_trials.isDear() && std::ranges::any_of(m_found, isWhole)) &&
               m_trials.goesOn();
    }

    void tryOne(const Guesses& base, const Guess& guess) {
        if (mayGoOn())
            m_found.push_back({with(base, guess), m_trials.tryOut(with(base, guess))});
    }

    /// The index of the best.
    std::size_t tryEach(const std::vector<Guesses>& choices, Candidate& best) {
        std::vector<Candidate> tried(choices.size());
        forEachInParallel(choices.size(), [&](std::size_t index) {
            tried[index] = {choices[index], m_trials.tryOut(choices[index])};
        });
        const auto winner = std::ranges::min_element(tried, isBetterCandidate);
        if (best.guesses.empty() || isBetterCandidate(*winner, best))
            best = *winner;
        return static_cast<std::size_t>(winner - tried.begin());
    }

    /// Tries a few of `count` values that are in order, and then closes in on the best of those.
    void narrowDown(const Guesses& base, std::size_t count, const std::function<Guess(std::size_t)>& guessAt) {
        const std::size_t steps = m_trials.isDear() ? 3 : 11;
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
            m_found.push_back(std::move(best));
    }

    void tryDurations(const Guesses& base, const char* path, std::string_view words,
                      const std::vector<Duration>& values) {
        narrowDown(base, values.size(), [&](std::size_t index) { return durationGuess(path, words, values[index]); });
    }

    /// The likeliest causes come first, since a large input affords only a few trials.
    void varyAll(const Guesses& base, bool isFirstRound) {
        const Scenario scenario = m_trials.scenarioWith(base);
        const EngineTraits& own = traitsOf(scenario.policy.engine.type);
        const bool variesOwn = m_engines != EngineChoice::Others || !isFirstRound;
        const bool variesOthers = m_engines == EngineChoice::Any || !variesOwn;
        const bool streamsFirst = variesOthers && isFirstRound && m_likelyEngine == EngineType::KafkaStreams;
        if (scenario.policy.time == TimeDomain::Processing) {
            tryOne(base, {"time", "event", "event time"});
            varyWait(with(base, {"time", "event", "event time"}), kWaitPath);
            return;
        }
        if (streamsFirst && !own.hasTasks)
            varyEngine(base, traitsOf(EngineType::KafkaStreams));
        if (variesOwn)
            varyTiming(base, scenario);
        for (const EngineTraits& engine : variesOthers ? allEngines() : std::span<const EngineTraits>()) {
            if (engine.type != own.type && engine.type != EngineType::Tidemark && !(streamsFirst && engine.hasTasks))
                varyEngine(base, engine);
        }
        // What Spark loses depends on its batches as much as on its wait.
        if (variesOthers && !own.hasBatches)
            varyBatches(with(base, engineGuess(traitsOf(EngineType::Spark))));
        if (!variesOwn)
            return;
        if (own.hasWatermarkOptions)
            varyWatermark(base, scenario);
        varyEmission(base, scenario.policy);
        varyReading(base, scenario);
    }

    void varyTiming(const Guesses& base, const Scenario& scenario) {
        const EngineTraits& engine = traitsOf(scenario.policy.engine.type);
        varyWait(base, kWaitPath);
        if (engine.hasTriggers)
            varyWait(base, kLatenessPath);
        // Without true arrivals, there is no telling what processing time would give.
        if (std::ranges::none_of(scenario.inputs, hasMadeUpClock))
            varyToProcessingTime(base, scenario.policy.window);
        if (engine.hasSubtasks)
            varySubtasks(base, scenario.policy);
        if (engine.hasBatches)
            varyBatches(base);
        if (engine.hasTasks)
            varyRestart(base);
    }

    /// In processing time, windows may by default count from the first event. A real job's stay on round times.
    void varyToProcessingTime(const Guesses& base, const WindowSettings& window) {
        const Guess time{"time", "processing", "processing time"};
        const bool wouldMove = m_trials.scenarioWith(with(base, time)).policy.window.align != window.align;
        tryOne(wouldMove ? with(base, {"window.align", "epoch"}) : base, time);
    }

    void varyWait(const Guesses& base, const char* path) {
        const std::optional<RunCopy> hasty = mayGoOn() ? m_trials.runWith(with(base, {path, "0s"})) : std::nullopt;
        if (!hasty)
            return;
        const std::optional<Duration> wait = waitByVotes(*hasty, m_trials.lineup());
        tryDurations(base, path, wordsForWait(hasty->policy(), path),
                     wait ? std::vector{*wait} : turningPoints(*hasty));
    }

    void varyEngine(const Guesses& base, const EngineTraits& engine) {
        tryOne(base, engineGuess(engine));
        varyWait(with(base, engineGuess(engine)), kWaitPath);
    }

    /// Subtasks beyond the first that has no partition change nothing more.
    void varySubtasks(const Guesses& base, const Policy& policy) {
        narrowDown(base, mayGoOn() ? m_trials.partitions().size() + 1 : 0, [](std::size_t index) {
            return Guess{"engine.parallelism", std::to_string(index + 1),
                         countOf(static_cast<std::int64_t>(index) + 1, "subtask")};
        });
        if (const std::string other = policy.engine.version == FlinkVersion::V21 ? "2.2" : "2.1";
            policy.watermark.idleTimeout > kZeroDuration)
            tryOne(base, {"engine.version", other, "Flink " + other});
    }

    void varyBatches(const Guesses& base) {
        constexpr const char* kPath = "engine.batch_interval";
        tryDurations(base, kPath, "a batch every",
                     {100 * kMillisecond, 500 * kMillisecond, kSecond, 2 * kSecond, 5 * kSecond, 10 * kSecond,
                      15 * kSecond, 30 * kSecond, kMinute, 5 * kMinute, 10 * kMinute, kHour});
        tryOne(base, {kPath, "10000d", "all read as a backlog, in one batch"});
    }

    void varyWatermark(const Guesses& base, const Scenario& scenario) {
        const Policy& policy = scenario.policy;
        if (hasSeveralPartitions(scenario) || policy.engine.parallelism > 1 ||
            policy.watermark.idleTimeout > kZeroDuration)
            tryDurations(traitsOf(policy.engine.type).hasClockOptions ? with(base, {"watermark.idle_mode", "exclude"})
                                                                      : base,
                         "watermark.idle_timeout", "idle timeout",
                         {kZeroDuration, kSecond, 2 * kSecond, 5 * kSecond, 10 * kSecond, 15 * kSecond, 30 * kSecond,
                          kMinute, 2 * kMinute, 5 * kMinute, 10 * kMinute, kHour});
        tryOne(base, policy.watermark.interval > kZeroDuration
                         ? Guess{"watermark.interval", "0s", "a watermark after each event"}
                         : Guess{"watermark.interval", "200ms", "a watermark every 200ms"});
        tryOne(base, {"watermark.interval", "10000d", "all read as a backlog, before the first watermark"});
    }

    void varyEmission(const Guesses& base, const Policy& policy) {
        const EngineTraits& engine = traitsOf(policy.engine.type);
        if (engine.hasOutputModes && policy.engine.outputMode == OutputMode::Append)
            tryOne(base, {"engine.output_mode", "update", "output mode update"});
        if (const std::string other =
                policy.trigger.accumulation == Accumulation::Discarding ? "accumulating" : "discarding";
            engine.hasTriggers && m_trials.lineup().replacedRows() > 0)
            tryOne(base, {"trigger.accumulation", other, other + " panes"});
        if (policy.onEnd != OnEnd::Flush)
            tryOne(base, {"on_end", "flush", "an input that ended, which fired the open windows"});
    }

    /// A restart shows only in the events that it saves, so it lies just before one that is lost without it.
    void varyRestart(const Guesses& base) {
        const std::optional<RunCopy> run =
            mayGoOn() ? m_trials.runWith(with(base, {"engine.restarts", ""})) : std::nullopt;
        std::vector<Timestamp> times;
        if (run)
            run->forEach(run->log.lostEvents(),
                         [&](Seq seq) { times.push_back(run->journal.event(seq).arrival - kMillisecond); });
        narrowDown(base, times.size(), [&](std::size_t index) {
            return Guess{"engine.restarts", formatIso(times[index]),
                         "a restart shortly before " + run->times.brief(times[index] + kMillisecond)};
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
        if (m_trials.own().share() > 0.2)
            return;
        for (const auto& [unit, name] :
             {std::pair("s", "seconds"), {"ms", "milliseconds"}, {"us", "microseconds"}, {"ns", "nanoseconds"}})
            tryOne({}, timeUnitGuess(unit, name));
        if (const std::optional<Zone> zone = likelyZone(m_trials.run(), m_trials.lineup(), LocalTimes::OfInput))
            tryOne(base, {"inputs[0].timezone", zone->name, "times read as " + zone->label()});
    }

    Trials& m_trials;
    EngineChoice m_engines;
    std::optional<EngineType> m_likelyEngine;
    std::vector<Candidate> m_found;
};

} // namespace

std::vector<Candidate> searchSettings(Trials& trials, EngineChoice engines) {
    return SettingSearch(trials, engines).find();
}

} // namespace tidemark
