#pragma once

#include "analysis/fix.h"
#include "audit/agreement.h"

namespace tidemark {

/// Something that the job may do otherwise than the scenario says. It has been tried.
struct Hypothesis {
    /// The edits are empty where no setting can say it, and the label then says what the job does.
    Fix fix;
    Agreement agreement;
    /// The lowest and the highest value of one of its settings that were tried, and reproduce every window too.
    struct Range {
        std::string path;
        /// What the engine calls that setting.
        std::string words;
        Duration least{};
        Duration most{};
    };
    std::optional<Range> range;

    /// The label, and the range.
    std::string describe() const;
};

} // namespace tidemark
