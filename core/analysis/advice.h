#pragma once

#include "analysis/doctor/doctor.h"
#include "analysis/policy_trial.h"
#include "model/error.h"

namespace tidemark {

/// Shares from 0 to 1: of events, and of windows with a result.
struct Goal {
    double maxLost = 0.001;
    double maxRevised = 1;
};

/// Reads `0.1%`, or a fraction below 1 such as `0.001`.
Expected<double> parseShare(std::string_view text);
/// `0.1%`
std::string formatShare(double share);

struct Advice {
    /// The advice itself. All trials but `current` have its changes other than the waits.
    Remedy remedy;
    /// Slack is out-of-orderness plus lateness. These trials show what each slack costs in lost events and in waiting.
    std::vector<PolicyTrial> slackCurve;
    /// These trials split one slack in different ways, and show what each costs in revised results and in waiting.
    std::vector<PolicyTrial> splitCurve;
    std::optional<PolicyTrial> current;
    /// The least slack that meets the goal for losses, split with the least out-of-orderness that meets the other.
    std::optional<PolicyTrial> recommended;
    /// The remedy's own policy.
    std::optional<PolicyTrial> suggested;
    /// How a policy that was chosen on the first half of the records did on the second.
    std::string outlook;
    /// What the recommendation gives, or why there is none.
    std::string verdict;

    /// Adds the changes that the trials were made with.
    Fix withCauses(Fix policy) const;
};

/// None if it was cancelled.
std::optional<Advice> advise(const RunCopy& run, const Goal& goal, const Progress& progress = {});

Fix fixFor(const PolicyTrial& trial);

} // namespace tidemark
