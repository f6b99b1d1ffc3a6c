#include "analysis/doctor/remedy_search.h"
#include "analysis/fix_trial.h"
#include "model/text.h"

namespace tidemark {
namespace {

/// What a finding costs. Events that are missing from the results, or are in the wrong ones, weigh more than any delay.
struct Weight {
    std::int64_t events = 0;
    std::int64_t delayedWindows = 0;
    auto operator<=>(const Weight&) const = default;
};

/// Turns the suspicions into findings: it gives each its fix, shares the losses out among them, and ranks them.
class Examination {
public:
    Examination(const RunCopy& run, const Progress& progress)
        : m_run(run), m_progress(progress), m_suspicions(suspectAll(run, progress)),
          m_search(run, m_suspicions, progress),
          m_remaining(m_search.withoutCauses().counts.lost() < run.counts.lost() ? m_search.withoutCauses() : run),
          m_unexplained(m_remaining.counts.lost()) {}

    Diagnosis finish() {
        for (std::size_t index = 0; const Kind& kind : allKinds()) {
            for (Suspicion& suspicion : kind.role == Role::Group ? groupsOf(kind) : std::move(m_suspicions[index]))
                add(kind, suspicion);
            ++index;
        }
        std::ranges::stable_sort(m_weighed, std::greater(), &std::pair<Weight, Finding>::first);
        Diagnosis diagnosis{.remedy = m_search.remedy(), .heldBack = m_heldBack};
        for (auto& [weight, finding] : m_weighed)
            diagnosis.findings.push_back(std::move(finding));
        return diagnosis;
    }

private:
    std::vector<Suspicion> groupsOf(const Kind& kind) const {
        return m_hidesGroups ? std::vector<Suspicion>() : suspect(kind, m_remaining, m_progress);
    }

    void add(const Kind& kind, Suspicion& finding) {
        m_search.prescribe(kind, finding);
        if (!finding.fix && !finding.candidates.empty() && kind.check == checkBlockingPartition)
            finding.text +=
                " Each idle timeout that was tried lost events that came after the silence, or did not help.";
        const Weight weight = weigh(kind, finding);
        m_hidesGroups = m_hidesGroups || kind.check == checkReadOrder;
        m_weighed.emplace_back(weight, std::move(finding));
    }

    Weight weigh(const Kind& kind, Suspicion& finding) {
        switch (kind.role) {
        case Role::Gap:
            return {finding.isHarmless ? 0 : finding.size > 0 ? finding.size : m_run.counts.records};
        case Role::Misreading:
            return {m_run.counts.records};
        case Role::Disorder:
        case Role::Watermark:
            return weighCause(kind, finding);
        case Role::Group:
            if (&m_remaining != &m_run)
                finding.text = "This is about the losses that no other finding explains. " + finding.text;
            m_unexplained -= finding.size;
            return {finding.size};
        case Role::Losses:
            return weighLosses(finding);
        case Role::Stall:
            finding.isExplained = m_heldBack > 0;
            return {finding.isExplained ? 0 : m_heldBack = m_run.waiting().events};
        }
        return {};
    }

    Weight weighCause(const Kind& kind, Suspicion& cause) {
        if (cause.holdsBack)
            return {m_heldBack = m_run.waiting().events, cause.size};
        if (cause.isHarmless)
            return {0, kind.check == checkFutureTimestamp ? 0 : cause.size};
        if (!cause.effect) {
            // Its losses cannot be told from the others.
            m_hidesGroups = true;
            return {std::exchange(m_unexplained, 0)};
        }
        const std::int64_t before = cause.effect->before.lost();
        const std::int64_t left = cause.effect->after.lost();
        // A longer wait keeps the events of every cause.
        if (std::ranges::any_of(cause.fix->edits, isWait))
            return {std::min(cause.size, before)};
        if (left > 0 && left < before)
            cause.text +=
                fmt::format(" It cost {} of the {} lost events.", formatCount(before - left), formatCount(before));
        return {std::max<std::int64_t>(before - left, 0), cause.size};
    }

    Weight weighLosses(Suspicion& losses) const {
        if (const std::int64_t left = m_remaining.counts.lost(); &m_remaining != &m_run)
            losses.text += left == 0 ? " Once their causes are mended, none is lost."
                                     : fmt::format(" Once the other findings are mended, {} still lost.",
                                                   formatCount(left) + (left == 1 ? " is" : " are"));
        losses.isExplained = m_unexplained <= 0 && (!m_hidesGroups || m_remaining.counts.lost() == 0);
        return {m_unexplained};
    }

    const RunCopy& m_run;
    const Progress& m_progress;
    Suspicions m_suspicions;
    RemedySearch m_search;
    /// The run whose losses no cause explains, and how many of those no finding has been charged with yet.
    const RunCopy& m_remaining;
    std::int64_t m_unexplained;
    bool m_hidesGroups = false;
    std::int64_t m_heldBack = 0;
    std::vector<std::pair<Weight, Finding>> m_weighed;
};

} // namespace

bool isAboutWatermark(const Finding& finding) {
    constexpr auto kCodes = std::to_array<std::string_view>(
        {"empty_subtask", "blocking_partition", "slow_results", "stalled_watermark", "input_down"});
    return std::ranges::count(kCodes, finding.code) > 0;
}

std::string Remedy::describe() const {
    if (fix.edits.empty())
        return left.empty() ? "Nothing needs to change." : "No setting that was tried mends this.";
    return fmt::format("{}. {}", fix.label, describeOutcome());
}

std::string Remedy::describeOutcome() const {
    return describeEffect(effect) + (left.empty() ? "" : " ") + describeLeft();
}

std::string Remedy::describeLeft() const {
    std::string text;
    for (const auto& [code, title] : left)
        text += fmt::format("{} {}.", text.empty() ? "This finding remains with it:" : " So does this:", title);
    return text;
}

std::optional<Diagnosis> diagnose(const RunCopy& run, const Progress& progress) {
    const Progress goesOn = progress ? progress : [](double) { return true; };
    Diagnosis diagnosis = Examination(run, goesOn).finish();
    return goesOn(0) ? std::optional(std::move(diagnosis)) : std::nullopt;
}

} // namespace tidemark
