#include "analysis/advice.h"
#include "analysis/doctor/checks.h"
#include "model/text.h"
#include "model/time_text.h"

#include <set>

namespace tidemark {
namespace {

constexpr std::size_t kFewestLosses = 20;

/// The losses that needed far longer waits than the others, which may hide among many ordinary ones.
std::vector<Seq> farLatest(const RunCopy& run, const std::vector<Seq>& lost) {
    constexpr int kLeastRatio = 10;
    std::vector<std::pair<Duration, Seq>> needs;
    needs.reserve(lost.size());
    for (const Seq seq : lost)
        needs.emplace_back(run.log.whyLost(seq).shortfall(), seq);
    std::ranges::sort(needs, std::greater());
    std::vector<Seq> latest;
    for (std::size_t index = 0; index + kFewestLosses < needs.size(); ++index) {
        latest.push_back(needs[index].second);
        if (latest.size() >= kFewestLosses && needs[index].first / kLeastRatio > needs[index + 1].first) {
            std::ranges::sort(latest);
            return latest;
        }
    }
    return {};
}

/// A few ordinary losses that happen to share the value must not stretch the time of an incident over hours.
std::vector<Seq> withoutStrays(const RunCopy& run, const std::vector<Seq>& events, Duration typicalNeed) {
    std::vector<Seq> typical = events;
    std::erase_if(typical, [&](Seq seq) { return run.log.whyLost(seq).shortfall() < typicalNeed / 100; });
    return typical.size() * 10 >= events.size() * 9 ? typical : events;
}

Suspicion describeGroup(const RunCopy& run, const Blame& group, std::int64_t losses) {
    std::vector<Duration> needs;
    needs.reserve(group.events.size());
    for (const Seq seq : group.events)
        needs.push_back(run.log.whyLost(seq).shortfall());
    std::ranges::sort(needs);
    const Duration need = needs[needs.size() / 2];
    const std::vector<Seq> typical = withoutStrays(run, group.events, need);
    Suspicion finding = findingAt(run, typical.front(), "", "");
    describeEvents(run, typical, finding);
    finding.size = std::ssize(group.events);
    std::set<KeyId> keys;
    for (const Seq seq : group.events)
        keys.insert(run.journal.event(seq).key);
    finding.culprit = group.culprit;
    finding.subject = group.culprit.text();
    finding.title = fmt::format("Events with {} come too late", finding.subject);
    finding.caption = fmt::format("{}: a delay of {}", finding.subject, describeDuration(finding.delay));
    finding.text = fmt::format(
        "{} lost events have {}, which is {} of the stream. {} came {}, and typically missed their window by {}.{}",
        finding.size == losses ? "All " + formatCount(losses)
                               : fmt::format("{} of the {}", formatCount(finding.size), formatCount(losses)),
        finding.subject, formatShare(group.shareOfStream),
        typical.size() == group.events.size() ? "They" : formatCount(std::ssize(typical)) + " of them",
        fromTo(run, finding.during.value()), describeDuration(need),
        keys.size() > 1 ? " They belong to " + countOf(std::ssize(keys), "key") + "." : "");

    return finding;
}

} // namespace

std::vector<Suspicion> checkLateGroups(const RunCopy& run, const Progress& progress) {
    constexpr std::size_t kMostGroups = 3;
    std::vector<Seq> lost;
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        if (run.log.whyLost(seq).dependsOnWatermark())
            lost.push_back(seq);
    });
    const std::int64_t losses = std::ssize(lost);
    std::vector<Suspicion> found;
    while (lost.size() >= kFewestLosses && found.size() < kMostGroups) {
        std::optional<Blame> group = blame(run, lost, progress);
        if (!group)
            group = blame(run, farLatest(run, lost), progress);
        if (!group || std::ranges::count(found, group->culprit, &Finding::culprit) > 0)
            break;
        found.push_back(describeGroup(run, *group, losses));
        std::erase_if(lost, [&](Seq seq) { return std::ranges::binary_search(group->events, seq); });
    }
    return found;
}

} // namespace tidemark
