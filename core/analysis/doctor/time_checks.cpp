#include "analysis/doctor/checks.h"
#include "analysis/doctor/clock_filter.h"
#include "formats/records/field_reader.h"
#include "formats/scenario/setting_table.h"
#include "model/decode_plan.h"
#include "model/text.h"
#include "model/time_text.h"
#include "values/time_reader.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Per input, events spread evenly over the run.
std::vector<std::vector<Seq>> sampleByInput(const RunCopy& run) {
    constexpr Seq kSampleSize = 2000;
    std::vector<std::vector<Seq>> samples(run.scenario.inputs.size());
    // An odd stride does not fall in step with two inputs that take turns.
    const Seq stride = (run.until.seq - run.journal.firstSeq()) / kSampleSize | 1;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; seq += stride) {
        if (const Event& event = run.journal.event(seq); isEvent(event))
            samples[event.input].push_back(seq);
    }
    return samples;
}

Duration delayOf(const RunCopy& run, Seq seq) {
    return elapsed(run.journal.event(seq).time, run.journal.event(seq).arrival);
}

/// What the record's event time would be under other settings.
Timestamp timeUnder(const RunCopy& run, Seq seq, const FieldSettings& fields) {
    const RawRecord record = run.journal.raw(seq);
    FieldReader reader;
    if (!reader.read(record, run.journal.layout(seq)))
        return kMinusInfinity;
    return TimeReader::forEventTime(fields).read(reader.find(fields.timeField), record.dateOrder);
}

bool isOfThisAge(Timestamp time) {
    return time >= fromMillis(946'684'800'000) && time < fromMillis(4'102'444'800'000); // 2000 to 2100
}

/// The sampled events for which only `other` gives a time of this age, or one near their arrival.
std::vector<Seq> betterRead(const RunCopy& run, const std::vector<Seq>& sample, const InputSettings& other) {
    std::vector<Seq> better;
    for (const Seq seq : sample) {
        const Event& event = run.journal.event(seq);
        const Timestamp time = timeUnder(run, seq, other.fields);
        const bool fitsArrival =
            !hasMadeUpClock(other) && isFinite(time) &&
            std::chrono::abs(elapsed(time, event.arrival)) < std::chrono::abs(delayOf(run, seq)) / 20;
        if (!isOfThisAge(event.time) && (isOfThisAge(time) || fitsArrival))
            better.push_back(seq);
    }
    return better;
}

std::vector<Suspicion> checkUnitOf(const RunCopy& run, std::size_t input, const std::vector<Seq>& sample) {
    static const std::array<std::tuple<TimeUnit, std::string, std::string>, 5> kUnits{
        {{TimeUnit::Seconds, "s", "seconds"},
         {TimeUnit::Milliseconds, "ms", "milliseconds"},
         {TimeUnit::Microseconds, "us", "microseconds"},
         {TimeUnit::Nanoseconds, "ns", "nanoseconds"},
         {TimeUnit::SpreadsheetDays, "excel", "spreadsheet dates"}}};
    const FieldSettings& fields = run.scenario.inputs[input].fields;
    InputSettings other = run.scenario.inputs[input];
    for (const auto& [unit, code, name] : kUnits) {
        // Such dates are small numbers, which are taken for seconds. Any other unit was chosen on purpose.
        if (unit == TimeUnit::SpreadsheetDays && fields.timeUnit != TimeUnit::Guess &&
            fields.timeUnit != TimeUnit::Seconds)
            continue;
        other.fields.timeUnit = unit;
        const std::vector<Seq> better = betterRead(run, sample, other);
        if (better.size() * 2 <= sample.size())
            continue;
        const Seq seq = better.front();
        Suspicion finding =
            findingAt(run, seq, "The time unit looks wrong",
                      fmt::format("Most values of {} make sense only as {}: event #{} reads as {}, and would be {}.",
                                  fields.timeField, name, seq, formatIso(run.journal.event(seq).time),
                                  formatIso(timeUnder(run, seq, other.fields))));
        finding.subject = other.name;
        finding.candidates = {{"Read it as " + name, {{fmt::format("inputs[{}].time_unit", input), code}}}};
        // The arrival unit follows the time unit unless it is set, and may have been right.
        const Event& event = run.journal.event(seq);
        const bool arrivalIsRight = isOfThisAge(event.arrival) || !isOfThisAge(timeUnder(run, seq, other.fields));
        if (!fields.arrivalField.empty() && fields.arrivalUnit == fields.timeUnit && arrivalIsRight)
            finding.candidates.front().edits.emplace_back(fmt::format("inputs[{}].arrival_unit", input),
                                                          spellingOf("time_unit", fields.arrivalUnit));
        return {finding};
    }
    return {};
}

/// A zone without summer time that puts the event `hours` later, if its text has no offset of its own.
std::optional<Fix> zoneFix(const RunCopy& run, std::size_t input, Seq seq, std::int64_t hours) {
    FieldSettings fields = run.scenario.inputs[input].fields;
    for (int west = -14; west <= 12; ++west) {
        fields.timezone = west == 0 ? "UTC" : fmt::format("Etc/GMT{:+}", west);
        if (timeUnder(run, seq, fields) == run.journal.event(seq).time + hours * kHour)
            return Fix{fmt::format("Read it as UTC{:+}", -west),
                       {{fmt::format("inputs[{}].timezone", input), fields.timezone}}};
    }
    return std::nullopt;
}

/// A wrong zone shifts all events alike. The delay of a backlog changes as the reader catches up, or falls behind.
bool isBacklog(const RunCopy& run, const std::vector<Seq>& sample) {
    const auto middleOf = [&](std::span<const Seq> part) {
        std::vector<Seq> events(part.begin(), part.end());
        std::ranges::sort(events, {}, [&](Seq seq) { return delayOf(run, seq); });
        return delayOf(run, events[events.size() / 2]);
    };
    const std::size_t third = sample.size() / 3;
    if (third == 0)
        return false;
    const Duration drift =
        std::chrono::abs(middleOf(std::span(sample).first(third)) - middleOf(std::span(sample).last(third)));
    const Duration length = elapsed(run.journal.event(sample.front()).time, run.journal.event(sample.back()).time);
    return drift > std::max(2 * kSecond, length / 20);
}

std::vector<Suspicion> checkZoneOf(const RunCopy& run, std::size_t input, const std::vector<Seq>& inOrder) {
    constexpr Duration kTolerance = 5 * kMinute;
    std::vector<Seq> sample = inOrder;
    std::ranges::sort(sample, {}, [&](Seq seq) { return delayOf(run, seq); });
    const Seq typical = sample[sample.size() / 2];
    const std::int64_t hours = std::llround(toSeconds(delayOf(run, typical)) / 3600);
    if (hours == 0 || std::abs(hours) > 26 || (hours > 0 && isBacklog(run, inOrder)))
        return {};
    const auto near = std::ranges::count_if(sample, [&](Seq seq) {
        return delayOf(run, seq) > hours * kHour - kTolerance && delayOf(run, seq) < hours * kHour + kTolerance;
    });
    if (near * 2 <= std::ssize(sample))
        return {};
    Suspicion finding =
        findingAt(run, typical, "The time zone looks wrong",
                  fmt::format("Most events of {} are dated {} {} they arrive, such as #{}. That is what a local "
                              "time read in another zone looks like.",
                              run.scenario.inputs[input].name, countOf(std::abs(hours), "hour"),
                              hours > 0 ? "before" : "after", typical));
    finding.subject = run.scenario.inputs[input].name;
    if (const std::optional<Fix> fix = zoneFix(run, input, typical, hours))
        finding.candidates = {*fix};
    return {finding};
}

} // namespace

std::vector<Suspicion> checkUnusedTimeField(const RunCopy& run, const Progress& /*progress*/) {
    const std::vector<InputSettings>& inputs = run.scenario.inputs;
    // A generator has its time field without being asked.
    const auto named = std::ranges::find_if(inputs, [](const InputSettings& input) {
        return !input.fields.timeField.empty() && input.source.type != InputType::Generator;
    });
    if (run.usesEventTime() || named == inputs.end())
        return {};
    Suspicion finding =
        findingAt(run, run.journal.firstSeq(), "The time field is not used",
                  fmt::format("Input {} has the time field {}, but windows use processing time: events are "
                              "placed by when they arrived, not by when they happened.",
                              named->name, named->fields.timeField));
    if (std::ranges::none_of(inputs, [](const InputSettings& input) { return input.fields.timeField.empty(); }))
        finding.candidates = {{"Use event time", {{"time", "event"}}}};
    return {finding};
}

std::vector<Suspicion> checkTimeUnit(const RunCopy& run, const Progress& /*progress*/) {
    const std::vector<std::vector<Seq>> samples = sampleByInput(run);
    for (std::size_t input = 0; run.usesEventTime() && input < samples.size(); ++input) {
        const auto isOdd = [&](Seq seq) { return !isOfThisAge(run.journal.event(seq).time); };
        if (std::ranges::count_if(samples[input], isOdd) * 2 <= std::ssize(samples[input]))
            continue;
        std::vector<Seq> few;
        for (std::size_t index = 0; index < samples[input].size(); index += samples[input].size() / 50 + 1)
            few.push_back(samples[input][index]);
        if (std::vector<Suspicion> found = checkUnitOf(run, input, few); !found.empty())
            return found;
    }
    return {};
}

std::vector<Suspicion> checkBadTimestamp(const RunCopy& run, const Progress& progress) {
    std::vector<Timestamp> times;
    for (const std::vector<Seq>& sample : sampleByInput(run))
        std::ranges::transform(sample, std::back_inserter(times), [&](Seq seq) { return run.journal.event(seq).time; });
    if (!run.usesEventTime() || times.size() < 3)
        return {};
    std::ranges::sort(times);
    const Timestamp usual = times[(times.size() + 1) / 4];
    const Duration spread = std::min(elapsed(usual, times[times.size() * 3 / 4]), Duration::max() / 100);
    const Timestamp border = minus(usual, std::max(365 * kDay, 20 * spread));
    std::vector<Seq> odd;
    run.journal.forEachBlock(run.until.seq, [&](const EventBlock& block, Seq first, Seq last) {
        for (Seq seq = first; block.earliest < border && seq <= last; ++seq) {
            if (const Event event = run.journal.event(seq); event.kind == EventKind::Data && event.time < border)
                odd.push_back(seq);
        }
    });
    if (odd.empty())
        return {};
    Suspicion finding = findingAt(
        run, odd.front(), countOf(std::ssize(odd), "event") + (odd.size() == 1 ? " has" : " have") + " an absurd time",
        fmt::format("Event #{} is dated {}, while the rest are around {}. That is what a clock which was never set "
                    "gives, and no lateness should wait for it.",
                    odd.front(), formatIso(run.journal.event(odd.front()).time), formatIso(times[times.size() / 2])));
    finding.time = run.journal.event(std::min(odd.front() + 1, run.until.seq)).time;
    describeEvents(run, odd, finding);
    if (const std::optional<Blame> found = blame(run, odd, progress))
        finding.culprit = found->culprit;
    finding.candidates = filtersForAbsurdTimes(run, odd);
    return {finding};
}

std::vector<Suspicion> checkZone(const RunCopy& run, const Progress& /*progress*/) {
    const std::vector<std::vector<Seq>> samples = sampleByInput(run);
    for (std::size_t input = 0; run.usesEventTime() && input < samples.size(); ++input) {
        if (samples[input].empty() || hasMadeUpClock(run.scenario.inputs[input]))
            continue;
        if (std::vector<Suspicion> found = checkZoneOf(run, input, samples[input]); !found.empty())
            return found;
    }
    return {};
}

} // namespace tidemark
