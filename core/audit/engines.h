#pragma once

#include "analysis/explanation.h"
#include "analysis/run_copy.h"

namespace tidemark {

/// What one engine makes of a stream.
struct EngineOutcome {
    EngineType engine;
    /// Why it cannot run the scenario, if it cannot. The rest is then empty.
    std::string obstacle;
    Counts counts;
    /// The mean time from a window's end to its first result.
    std::optional<Duration> timeToFirst;
    /// The keys of the settings that it lacks.
    std::vector<std::string> ignored;
    /// What sets its rules apart, in a few words.
    std::string reason;
    /// For Kafka Streams, as its metric of dropped records counts them.
    std::vector<std::pair<std::string, std::int64_t>> dropsByTask;
    /// With a repartition, an estimate of the events that it loses when it reads the stream as a backlog.
    std::optional<std::int64_t> lostCatchingUp;

    /// Sentences on its tasks, and on what it ignores. Empty if there is nothing to say.
    std::string remarks() const;
};

/// An event that some engines lose and others keep.
struct EngineDifference {
    Seq seq = 0;
    /// For each engine. None if it could not run.
    std::vector<std::optional<Fate>> fates;
    /// For each engine that lost it, how far its watermark was past the point at which it would have kept it.
    std::vector<Duration> shortfalls;
};

struct EngineComparison {
    std::vector<EngineOutcome> engines;
    std::vector<EngineDifference> events;

    /// Such as `#412 of dev_14, with a delay of 142 ms`.
    static std::string nameOf(const RunCopy& run, const EngineDifference& event);
    /// Such as `dropped, 3 ms too late`.
    static std::string fateOf(const EngineDifference& event, std::size_t engine);
};

/// Runs the records under Flink, Flink SQL, Spark and Kafka Streams. None if it was cancelled.
std::optional<EngineComparison> compareEngines(const RunCopy& run, const Progress& progress);

} // namespace tidemark
