#pragma once

#include "analysis/blame.h"
#include "analysis/explanation.h"
#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

struct Finding {
    std::string code;
    std::string title;
    /// The evidence, and what it means.
    std::string text;
    /// What to do in the job, where no setting can say it.
    std::string advice;
    /// What to look at, and where on the timeline that is.
    Selection target;
    Timestamp time = kMinusInfinity;
    /// The moment to go to, if the trouble no longer shows at the end.
    std::optional<Position> moment;
    std::optional<Culprit> culprit;
    /// In a job, the stage at which it shows, and the table that it comes from.
    std::optional<std::uint32_t> stage;
    std::string table;
    /// The arrival times that it is about, and how many events or windows.
    std::optional<TimeSpan> during;
    std::int64_t size = 0;
    /// A few words for a picture, and the delay at which they belong there.
    std::string caption;
    Duration delay{};
    /// Earlier findings already explain everything that this one reports.
    bool isExplained = false;
    /// Tells apart findings with the same code, such as the name of a missing field.
    std::string subject;
    /// The part of the remedy that mends it. It has been tried: the finding goes away with it, and `effect` is what
    /// else
    /// it does.
    std::optional<Fix> fix;
    std::optional<FixEffect> effect;

    /// The text and the advice.
    std::string describe() const { return advice.empty() ? text : text + " " + advice; }

    /// It is the same trouble, though its figures may have changed.
    bool isSameAs(const Finding& other) const { return code == other.code && subject == other.subject; }
    bool operator==(const Finding&) const = default;
};

/// It is about what keeps the watermark from moving on.
bool isAboutWatermark(const Finding& finding);

/// The changes that mend the findings together. Without any one of them, something would be left.
struct Remedy {
    /// It has no edits if nothing is wrong, or if no setting helps.
    Fix fix;
    /// The same, less the out-of-orderness and the lateness.
    Fix withoutWaits;
    FixEffect effect;
    /// The codes and titles of the findings that there are with it.
    std::vector<std::pair<std::string, std::string>> left;

    /// What to change and what came of that, in whole sentences.
    std::string describe() const;
    /// What its trial did, and what it left.
    std::string describeOutcome() const;
    /// Empty if nothing is left.
    std::string describeLeft() const;
    bool operator==(const Remedy&) const = default;
};

struct Diagnosis {
    /// The costliest is first. A cause counts the losses that it explains, so it comes before its symptoms.
    std::vector<Finding> findings;
    Remedy remedy;
    /// The events that a finding keeps from being reported, though they are not lost.
    std::int64_t heldBack = 0;
};

/// None if it was cancelled.
std::optional<Diagnosis> diagnose(const RunCopy& run, const Progress& progress = {});

} // namespace tidemark
