#include "audit/silence.h"

#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

/// Turns off what makes a job write though its watermark is stuck.
Guesses withoutReleases(const Policy& policy) {
    Guesses guesses;
    if (policy.watermark.idleTimeout > kZeroDuration)
        guesses.push_back({"watermark.idle_timeout", "0s", "no idle timeout"});
    if (traitsOf(policy.engine.type).hasOutputModes && policy.engine.outputMode == OutputMode::Update)
        guesses.push_back({"engine.output_mode", "append", "only final results"});
    return guesses;
}

Guesses tooManySubtasks(const Trials& trials, std::int64_t partitions) {
    const Guess subtasks{"engine.parallelism", std::to_string(partitions + 1),
                         fmt::format("more subtasks than partitions: with {} for {}, one never gets a record",
                                     countOf(partitions + 1, "subtask"), countOf(partitions, "partition"))};
    return trials.namesEngine() ? Guesses{subtasks} : Guesses{engineGuess(traitsOf(EngineType::Flink)), subtasks};
}

Guess silentPartition(std::vector<std::string> partitions) {
    int unused = 0;
    while (std::ranges::count(partitions, std::to_string(unused)) > 0)
        ++unused;
    partitions.push_back(std::to_string(unused));
    return {"inputs[0].partitions",
            nlohmann::json(partitions).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
            "one more partition, which never had a record"};
}

Guess longWait(const Trials& trials) {
    const Duration length = trials.input().length();
    Guess wait = durationGuess(kWaitPath, wordsForWait(trials.run().policy(), kWaitPath),
                               roundDurationAbove(millisecondAbove(length)));
    wait.words += fmt::format(", which is longer than the {} that the input spans", describeDuration(length));
    return wait;
}

/// The likeliest first.
std::vector<Guesses> causesOfSilence(const Trials& trials) {
    const InputSettings& input = trials.run().scenario.inputs.front();
    const std::vector<std::string> partitions = trials.partitions();
    std::vector<Guesses> causes{tooManySubtasks(trials, std::ssize(partitions))};
    // A broker has named all its partitions, and a dump only those with a record.
    if (input.source.type != InputType::Kafka)
        causes.push_back({silentPartition(partitions)});
    causes.push_back({longWait(trials)});
    // Seconds that are taken for milliseconds put hours of events into one window.
    causes.push_back({timeUnitGuess("ms", "milliseconds, so that they hardly advance")});
    return causes;
}

} // namespace

std::vector<Hypothesis> explainSilence(Trials& trials) {
    const Policy& policy = trials.run().policy();
    std::vector<Hypothesis> hypotheses;
    const auto explains = [&](Guesses guesses) {
        if (policy.onEnd == OnEnd::Flush)
            guesses.push_back({"on_end", "wait"});
        const std::optional<RunCopy> trial = trials.goesOn() ? trials.runWith(guesses) : std::nullopt;
        // A guess that makes the records unreadable would silence any job.
        const bool isSilent = trial && trial->counts.fired == 0 &&
                              trial->counts.of(Fate::Rejected) <= trials.run().counts.of(Fate::Rejected);
        if (isSilent)
            hypotheses.push_back({fixOf(guesses), {.matched = trials.own().of, .of = trials.own().of}});
        return isSilent;
    };
    const Guesses releases = withoutReleases(policy);
    if (trials.own().of == 0 || (!releases.empty() && explains(releases)))
        return hypotheses;
    for (Guesses cause : causesOfSilence(trials)) {
        if (explains(cause) || releases.empty())
            continue;
        cause.insert(cause.end(), releases.begin(), releases.end());
        explains(cause);
    }
    return hypotheses;
}

} // namespace tidemark
