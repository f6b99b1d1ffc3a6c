#include "analysis/breakdown.h"

#include "analysis/field_scan.h"

#include <absl/container/flat_hash_map.h>

namespace tidemark {
namespace {

/// The least delay that `share` of them do not exceed. It reorders them.
Duration delayAtShare(std::span<Duration> delays, double share) {
    const auto rank = static_cast<std::ptrdiff_t>(std::ceil(share * static_cast<double>(delays.size()) - 1e-9));
    std::nth_element(delays.begin(), delays.begin() + rank - 1, delays.end());
    return delays.begin()[rank - 1];
}

void addDelays(const std::vector<std::pair<std::size_t, Duration>>& delays, std::vector<Group>& groups) {
    std::vector<std::size_t> ends;
    std::size_t total = 0;
    ends.reserve(groups.size());
    for (const Group& group : groups)
        ends.push_back(std::exchange(total, total + static_cast<std::size_t>(group.events)));
    std::vector<Duration> byGroup(total);
    for (const auto& [group, delay] : delays)
        byGroup[ends[group]++] = delay;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const auto own = std::span(byGroup).first(ends[index]).last(static_cast<std::size_t>(groups[index].events));
        groups[index].medianDelay = delayAtShare(own, 0.5);
        groups[index].longDelay = delayAtShare(own, 0.99);
    }
}

} // namespace

std::optional<std::vector<Group>> breakDown(const RunCopy& run, const std::string& field, const Matches* matches,
                                            const Progress& progress) {
    std::vector<Group> groups;
    absl::flat_hash_map<KeyId, std::size_t> byKey;
    absl::flat_hash_map<std::optional<std::string>, std::size_t> byValue;
    FieldScan values(run, field);
    std::vector<std::pair<std::size_t, Duration>> delays;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        if (seq % Journal::kChunkSize == 0 && progress && !progress(0))
            return std::nullopt;
        if (matches != nullptr && !matches->has(seq))
            continue;
        const Event event = run.journal.event(seq);
        if (event.kind != EventKind::Data)
            continue;
        const std::size_t index = field.empty() ? byKey.try_emplace(event.key, groups.size()).first->second
                                                : byValue.try_emplace(values.at(seq), groups.size()).first->second;
        if (index == groups.size())
            groups.push_back(field.empty() ? Group{event.key, run.journal.names().keyLabel(event.key)}
                                           : Group{std::nullopt, values.at(seq)});
        Group& group = groups[index];
        const Fate fate = run.log.fate(seq);
        ++group.events;
        group.late += fate == Fate::Late ? 1 : 0;
        group.lost += isLost(fate) ? 1 : 0;
        group.lastSeen = event.arrival;
        delays.emplace_back(index, elapsed(event.time, event.arrival));
    }
    addDelays(delays, groups);
    std::ranges::stable_sort(groups, std::greater(),
                             [](const Group& group) { return std::tuple(group.lost, group.late, group.events); });
    return groups;
}

} // namespace tidemark
