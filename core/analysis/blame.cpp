#include "analysis/blame.h"

#include "analysis/advice.h"
#include "analysis/field_scan.h"
#include "model/text.h"

namespace tidemark {
namespace {

using Tally = std::map<std::pair<std::string, std::string>, double>;

/// The share of some records that have each value of each field.
Tally tally(const RunCopy& run, const std::vector<Seq>& records) {
    Tally shares;
    for (const Seq seq : records) {
        const FieldSettings& times = run.scenario.inputs[run.journal.event(seq).input].fields;
        for (auto& field : fieldsOfRecord(run.scenario, run.journal, seq)) {
            if (field.first != times.timeField && field.first != times.arrivalField)
                shares[std::move(field)] += 1.0 / static_cast<double>(records.size());
        }
    }
    return shares;
}

/// Up to `count` numbers from `first` to `last`. They are scattered, so that they fall in step with no pattern.
std::vector<Seq> scattered(Seq first, Seq last, Seq count) {
    constexpr double kGoldenRatio = 0.6180339887;
    const Seq stride = (last - first) / count + 1;
    std::vector<Seq> picks;
    for (Seq start = first; start <= last; start += stride) {
        const double jitter = std::fmod(static_cast<double>(picks.size()) * kGoldenRatio, 1);
        picks.push_back(std::min(last, start + static_cast<Seq>(jitter * static_cast<double>(stride))));
    }
    return picks;
}

/// The tables of a job have nothing in common, so a record is compared only with those of its own.
bool isComparable(const RunCopy& run, Seq seq, Seq odd) {
    return !run.job || run.journal.event(seq).input == run.journal.event(odd).input;
}

Tally tallyOfRest(const RunCopy& run, const std::vector<Seq>& odd, Seq first, Seq last) {
    constexpr std::size_t kFewest = 10;
    std::vector<Seq> sample = scattered(first, last, 600);
    std::erase_if(sample, [&](Seq seq) {
        return run.journal.event(seq).kind != EventKind::Data || std::ranges::binary_search(odd, seq) ||
               !isComparable(run, seq, odd.front());
    });
    return sample.size() < kFewest ? Tally() : tally(run, sample);
}

/// The values that may be to blame, going by samples. The one that the most odd events have is first.
std::vector<Culprit> suspects(const RunCopy& run, const std::vector<Seq>& odd) {
    constexpr std::size_t kMostSuspects = 3;
    std::vector<Seq> sample = scattered(0, std::ssize(odd) - 1, 300);
    for (Seq& pick : sample)
        pick = odd[static_cast<std::size_t>(pick)];
    Tally rest = tallyOfRest(run, odd, run.journal.firstSeq(), run.until.seq);
    // A value that all events had at that time, such as a date, is no cause.
    Tally meanwhile = tallyOfRest(run, odd, odd.front(), odd.back());
    std::vector<std::tuple<double, double, Culprit>> found;
    for (const auto& [value, share] : tally(run, sample)) {
        if (share > 0.4 && std::max(rest[value], meanwhile[value]) < share * 0.6)
            found.emplace_back(-std::round(share * 20), rest[value], Culprit{value.first, value.second});
    }
    std::ranges::stable_sort(found, {}, [](const auto& entry) { return std::pair(get<0>(entry), get<1>(entry)); });
    std::vector<Culprit> culprits;
    for (const auto& [share, amongRest, culprit] : found) {
        if (culprits.size() < kMostSuspects || std::ranges::count(run.scenario.groupBy, culprit.field) > 0)
            culprits.push_back(culprit);
    }
    return culprits;
}

/// Whether `hits` of `count` is beyond chance where the share `usual` is to be expected. It is Chernoff's bound, with
/// room for the many fields and values that were looked at.
bool isBeyondChance(double hits, double count, double usual) {
    constexpr double kOdds = 1e5;
    const auto term = [&](double part, double expected) {
        return part > 0 ? part * std::log(part / count / expected) : 0;
    };
    return term(hits, usual) + term(count - hits, 1 - usual) >= std::log(kOdds / usual);
}

std::optional<Blame> weigh(const RunCopy& run, const std::vector<Seq>& odd, const Culprit& suspect,
                           const Progress& progress) {
    Blame found{suspect};
    FieldScan values(run, suspect.field);
    double events = 0;
    double having = 0;
    auto next = odd.begin();
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        if (seq % Journal::kChunkSize == 0 && progress && !progress(0))
            return std::nullopt;
        const bool isOdd = next != odd.end() && *next == seq;
        next += isOdd ? 1 : 0;
        if (const Fate fate = run.log.fate(seq);
            !isOdd && (fate >= Fate::Filtered || !isComparable(run, seq, odd.front())))
            continue;
        const bool has = values.at(seq) == suspect.value;
        ++events;
        having += has ? 1 : 0;
        if (has && isOdd)
            found.events.push_back(seq);
    }
    const auto count = static_cast<double>(odd.size());
    const auto hits = static_cast<double>(found.events.size());
    const double amongRest = (having - hits + 0.5) / (events - count + 1);
    found.shareOfStream = having / events;
    const bool standsOut = hits > count / 2 && amongRest <= std::max(hits / count / 3, hits == count ? 0.5 : 0);
    return standsOut && isBeyondChance(hits, count, amongRest) ? std::optional(std::move(found)) : std::nullopt;
}

/// Whether the value comes and goes among the key's own events, while most events that have it are fine. Such a
/// value, like a flag for "out of order", describes the trouble and does not say whose it is. One that no other
/// key has, like a till of a shop, names a part of the key.
bool onlyDescribes(const RunCopy& run, const Blame& value, const Blame& key) {
    FieldScan keys(run, key.culprit.field);
    FieldScan values(run, value.culprit.field);
    double ofKey = 0;
    double changes = 0;
    bool had = false;
    bool isShared = false;
    for (Seq seq = key.events.front(); seq <= key.events.back(); ++seq) {
        const bool has = values.at(seq) == value.culprit.value;
        if (keys.at(seq) != key.culprit.value) {
            isShared = isShared || has;
            continue;
        }
        ++ofKey;
        changes += std::exchange(had, has) != has ? 1 : 0;
    }
    const double having = value.shareOfStream * static_cast<double>(run.until.seq - run.journal.firstSeq() + 1);
    return isShared && changes > std::max(10.0, ofKey / 50) && static_cast<double>(value.events.size()) < having / 2;
}

} // namespace

std::string Culprit::text() const {
    return fmt::format("{} = {}", abridged(field, 60), abridged(value, 60));
}

std::optional<Blame> blame(const RunCopy& run, const std::vector<Seq>& odd, const Progress& progress) {
    const auto isKey = [&](const Blame& found) {
        // A script names its columns, and seldom what the broker says of a record.
        return run.job ? !found.culprit.field.starts_with('$')
                       : std::ranges::count(run.scenario.groupBy, found.culprit.field) > 0;
    };
    std::optional<Blame> best;
    for (const Culprit& suspect : odd.empty() ? std::vector<Culprit>() : suspects(run, odd)) {
        std::optional<Blame> found = weigh(run, odd, suspect, progress);
        if (!found)
            continue;
        // Of two that explain nearly as much, the rarer says more. The user knows a key best.
        const bool isSharper =
            best && found->events.size() * 20 >= best->events.size() * 19 &&
            std::pair(found->shareOfStream, !isKey(*found)) < std::pair(best->shareOfStream, !isKey(*best));
        if (!best || isSharper || (!run.job && isKey(*found) && !isKey(*best) && onlyDescribes(run, *best, *found)))
            best = std::move(found);
    }
    return best;
}

std::string describeLossesIn(const RunCopy& run, const TimeSpan& times, const Progress& progress) {
    std::vector<Seq> lost;
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        if (times.contains(run.journal.event(seq).time))
            lost.push_back(seq);
    });
    if (lost.empty())
        return "";
    const std::optional<Blame> found = blame(run, lost, progress);
    return found ? fmt::format("Of those that were lost, {} have {}, which is {} of the stream.",
                               formatCount(std::ssize(found->events)), found->culprit.text(),
                               formatShare(found->shareOfStream))
                 : "No value of a field sets the lost ones apart from the rest.";
}

} // namespace tidemark
