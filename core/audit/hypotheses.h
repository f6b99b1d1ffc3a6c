#pragma once

#include "analysis/fix.h"
#include "audit/lineup.h"

namespace tidemark {

/// Something that the job may do otherwise than the scenario says. It has been tried.
struct Hypothesis {
    /// The edits are empty where no setting can say it, and the label then says what the job does.
    Fix fix;
    Agreement agreement;
    /// The lowest and the highest value of one of its settings that fit as well.
    struct Range {
        std::string path;
        /// What the engine calls that setting.
        std::string words;
        Duration least{};
        /// None if no higher value changes anything.
        std::optional<Duration> most;
    };
    std::optional<Range> range;

    /// The label, and the range.
    std::string describe() const;
};

/// The best first. Each reproduces at least half the windows, and more than the run itself. If the run reproduces all,
/// the only one is its own settings, for their range.
std::vector<Hypothesis> findHypotheses(const RunCopy& run, const JobOutput& output, const Lineup& lineup,
                                       const Progress& progress);

/// How much later the output's first window is than the run's, if that could be the offset of a time zone.
Duration shiftOfOutput(const RunCopy& run, const Lineup& lineup);

} // namespace tidemark
