#include "sources/field_proposal.h"

#include "formats/records/field_reader.h"
#include "formats/records/time_fields.h"
#include "model/scenario.h"
#include "model/text.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

namespace tidemark {
namespace {

constexpr std::size_t kMostRecords = 2000;
constexpr std::size_t kMostFields = 500;

// Each word stands between spaces.
constexpr std::string_view kTimeWords = " ts time timestamp datetime date t at when epoch ";
constexpr std::string_view kEventWords = " event occurred created detection detected measured observed ts timestamp ";
constexpr std::string_view kArrivalWords =
    " arrival arrived arrive received receive receipt recv ingest ingested ingestion processed processing updated ";
constexpr std::string_view kKeyWords =
    " key device sensor user host machine station customer account symbol service client source site name ";
constexpr std::string_view kIdWords = " id uuid seq sequence index no code partition port ";
constexpr std::string_view kValueWords =
    " value val v amount price total reading temperature temp duration latency bytes size quantity ";

/// `sensorId` and `sensor_id` both give `sensor` and `id`.
std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words(1);
    unsigned char previous = 0;
    for (const char each : name) {
        const auto c = static_cast<unsigned char>(each);
        if (std::isalpha(c) == 0 || (std::isupper(c) != 0 && std::islower(previous) != 0))
            words.emplace_back();
        if (std::isalpha(c) != 0)
            words.back().push_back(each);
        previous = c;
    }
    return words;
}

/// What the sample shows of one field. Counts are doubles because they only ever go into shares.
struct Profile {
    std::string name;
    double records = 0;
    double present = 0;
    double numbers = 0;
    double fractions = 0;
    double times = 0;
    /// Short, and no list or sentence.
    double labels = 0;
    Timestamp latest = kMinusInfinity;
    bool goesBack = false;
    bool isTime = false;
    std::map<std::string, double> countByText;

    void add(const FieldValue& value, DateOrder order) {
        ++present;
        ++countByText[std::string(value.text.substr(0, 100))];
        labels += value.text.size() <= 40 && value.text.find_first_of(",{[") == std::string_view::npos ? 1 : 0;
        if (const std::optional<double> number = value.toNumber()) {
            ++numbers;
            fractions += *number != std::floor(*number) ? 1 : 0;
        }
        if (const Timestamp time = likelyTime(value, order); isFinite(time)) {
            ++times;
            goesBack = goesBack || time < latest;
            latest = time;
        }
    }

    bool mostly(double count) const { return count >= 0.8 * present && present >= 0.5 * records; }
    double variety() const { return static_cast<double>(countByText.size()) / present; }

    bool has(std::string_view vocabulary) const {
        return std::ranges::any_of(wordsOf(name), [vocabulary](const std::string& word) {
            return vocabulary.find(" " + lowerCase(word) + " ") != std::string_view::npos;
        });
    }

    /// In bits: high for many values that are evenly used.
    double entropy() const {
        double bits = 0;
        for (const auto& [text, count] : countByText)
            bits -= count / present * std::log2(count / present);
        return bits;
    }
};

/// Of a line of `kcat -J`, only the key and the payload are the user's data.
bool isOfKcatEnvelope(const std::string& name) {
    return std::ranges::count(std::array{"topic", "partition", "offset", "tstype", "ts", "broker"}, name) > 0;
}

std::vector<Profile> profileFields(const RawBatch& sample, bool isKcatDump) {
    std::vector<Profile> profiles;
    std::map<std::string, std::size_t> indexByName;
    FieldReader reader;
    double records = 0;
    for (std::size_t index = 0; index < std::min(sample.size(), kMostRecords); ++index) {
        if (!reader.read(sample, index) || sample[index].envelope.isTombstone)
            continue;
        ++records;
        for (const Field& field : reader.leaves()) {
            if (profiles.size() < kMostFields && indexByName.try_emplace(field.name, profiles.size()).second)
                profiles.push_back({field.name});
            if (const auto known = indexByName.find(field.name); known != indexByName.end() && !field.value.isNull())
                profiles[known->second].add(field.value, sample[index].dateOrder);
        }
    }
    std::erase_if(profiles, [&](const Profile& profile) {
        return profile.present == 0 || (isKcatDump && isOfKcatEnvelope(profile.name));
    });
    for (Profile& profile : profiles)
        profile.records = records;
    // Beside true times, a small number with a name like theirs is a duration.
    const bool hasTrueTimes =
        std::ranges::any_of(profiles, [](const Profile& each) { return each.mostly(each.times); });
    for (Profile& profile : profiles) {
        const bool isNamed = profile.has(kTimeWords) || profile.has(kArrivalWords);
        profile.isTime = hasTrueTimes ? profile.mostly(profile.times) : isNamed && profile.mostly(profile.numbers);
    }
    return profiles;
}

double points(bool condition, double worth) {
    return condition ? worth : 0;
}

// A score of zero rules a field out.

double timeScore(const Profile& field) {
    if (!field.isTime)
        return 0;
    // OpenTelemetry's metrics and logs have other times too: when counting began, and when a collector saw the record.
    return 1 + points(field.name == "timeUnixNano", 4) + points(!field.has(kArrivalWords), 4) +
           points(field.variety() > 0.1 && field.countByText.size() > 1, 2) + points(field.has(kTimeWords), 1) +
           points(field.has(kEventWords), 1);
}

double arrivalScore(const Profile& field) {
    if (!field.isTime || !field.has(kArrivalWords))
        return 0;
    return 1 + points(!field.goesBack, 2) + points(field.mostly(field.numbers), 1);
}

double partitionScore(const Profile& field) {
    const bool isFew = field.countByText.size() >= 2 && field.variety() <= 0.5;
    return points(field.has(" partition shard ") && !field.has(kKeyWords) && isFew && field.present == field.records,
                  1);
}

double keyScore(const Profile& field) {
    const bool isNamed = field.has(kKeyWords);
    const bool isQuantity = field.mostly(field.numbers) && (field.fractions > 0 || !(isNamed || field.has(kIdWords)));
    const bool repeats = field.variety() <= 0.6 || (isNamed && field.present < 20);
    if (field.isTime || isQuantity || !repeats || !field.mostly(field.labels) || field.countByText.size() < 2)
        return 0;
    // About eight evenly used keys make the most telling picture.
    return 1 + points(isNamed || field.name == "id", 4) + points(field.has(kIdWords), 1) +
           points(!field.mostly(field.numbers), 2) + 1 / (1 + std::abs(field.entropy() - 3));
}

/// A number with only a few values is more often a version or a code than a measurement.
double valueScore(const Profile& field) {
    if (!field.mostly(field.numbers) || field.isTime || field.has(kIdWords))
        return 0;
    return 1 + points(field.countByText.size() > 1, 4) + points(field.has(kValueWords), 2) +
           points(field.fractions > 0, 1) + points(field.countByText.size() > 4, 0.5);
}

/// Takes the best field out of `profiles`; of equals, the first.
std::string takeBest(std::vector<Profile>& profiles, double (*score)(const Profile&)) {
    const auto best = std::ranges::max_element(profiles, {}, score);
    if (best == profiles.end() || score(*best) == 0)
        return {};
    std::string name = std::move(best->name);
    profiles.erase(best);
    return name;
}

/// A dump's key is mostly in its payload too, where it has a name.
std::string takeKey(std::vector<Profile>& profiles, FieldReader& first, const Envelope& envelope, bool isKcatDump) {
    const bool hasKey =
        std::erase_if(profiles, [&](const Profile& field) { return isKcatDump && field.name == "key"; }) > 0;
    const auto isKey = [&](const Profile& field) {
        const FieldValue wanted = first.find(hasKey ? "key" : "$key");
        return !wanted.isNull() && keyScore(field) > 0 && first.find(field.name).text == wanted.text;
    };
    if (const auto same = std::ranges::find_if(profiles, isKey); same != profiles.end())
        return same->name;
    if (std::string best = takeBest(profiles, keyScore); !best.empty())
        return best;
    return hasKey ? "key" : envelope.key ? "$key" : envelope.topic && !envelope.partition ? "$topic" : "";
}

} // namespace

FieldProposal proposeFields(const RawBatch& sample, const std::string& timeField) {
    FieldReader first;
    std::size_t index = 0;
    while (index < sample.size() && (sample[index].envelope.isTombstone || !first.read(sample, index)))
        ++index;
    if (index == sample.size())
        return {timeField};
    const Envelope envelope = sample[index].envelope;
    const bool isKcatDump = envelope.offset && !first.find("tstype").isNull();
    const std::string brokerTime = isKcatDump                     ? "ts"
                                   : isFinite(envelope.timestamp) ? std::string(kBrokerTimeField)
                                                                  : "";

    std::vector<Profile> profiles = profileFields(sample, isKcatDump);
    std::erase_if(profiles, [&](const Profile& field) { return field.name == timeField; });
    FieldProposal proposal{timeField.empty() ? takeBest(profiles, timeScore) : timeField};
    if (const auto better = timeField.empty() ? betterTimeField(first, proposal.time) : std::nullopt) {
        proposal.time = better->name;
        std::erase_if(profiles, [&](const Profile& field) { return better->name.ends_with("+" + field.name); });
    }
    proposal.time = proposal.time.empty() ? brokerTime : proposal.time;
    proposal.arrival = brokerTime.empty() ? takeBest(profiles, arrivalScore) : brokerTime;
    proposal.partition = isKcatDump           ? "partition"
                         : envelope.partition ? "$partition"
                                              : takeBest(profiles, partitionScore);
    proposal.isDump = envelope.partition && !brokerTime.empty();
    proposal.key = takeKey(profiles, first, envelope, isKcatDump);
    proposal.value = takeBest(profiles, valueScore);
    return proposal;
}

} // namespace tidemark
