#include "sources/preview.h"

#include "formats/records/field_reader.h"
#include "formats/records/time_fields.h"
#include "model/address.h"
#include "sources/field_proposal.h"
#include "sources/files/file_source.h"
#include "values/time_reader.h"

#include <algorithm>
#include <filesystem>
#include <thread>

namespace tidemark {
namespace {

constexpr std::size_t kRowCount = 50;
constexpr std::size_t kMostColumns = 500;
constexpr std::size_t kSampleRecords = 10'000;
constexpr std::size_t kSampleBytes = std::size_t{8} << 20;

Expected<void> readSample(Source& source, Preview& preview) {
    RawBatch& sample = preview.sample;
    for (RawBatch batch; !preview.isComplete && sample.size() < kSampleRecords && sample.byteCount() < kSampleBytes;
         batch.clear()) {
        const Expected<ReadState> state = source.read(batch);
        if (!state && sample.empty())
            return tl::unexpected(state.error());
        if (!state) {
            preview.warnings.push_back(state.error().message);
            break;
        }
        sample.append(batch, 0, batch.size());
        preview.isComplete = *state == ReadState::Ended;
    }
    std::ranges::move(source.takeWarnings(), std::back_inserter(preview.warnings));
    return {};
}

Expected<void> sampleInput(const InputSettings& input, Preview& preview) {
    const std::string& path = input.source.path;
    std::error_code ignored;
    if (input.source.type == InputType::File && (path == "-" || std::filesystem::is_other(path, ignored)))
        return failure("a pipe or device cannot be previewed, because it can be read only once");
    InputSettings unsorted = input;
    unsorted.source.sort = unsorted.source.mergesPartitions = false;
    const Expected<std::unique_ptr<Source>> source = openSource(unsorted, 0);
    if (!source)
        return tl::unexpected(source.error());
    Expected<void> outcome = readSample(**source, preview);
    if (const auto* file = dynamic_cast<const FileSource*>(source->get())) {
        preview.format = file->format();
        preview.recordsPath = file->recordsPath();
    }
    return outcome;
}

void addFieldNames(const std::vector<Field>& found, std::vector<std::string>& names) {
    for (std::size_t index = 0; index < found.size() && names.size() < kMostColumns; ++index) {
        const std::string& name = found[index].name;
        const bool isInPlace = index < names.size() && names[index] == name;
        if (!isInPlace && std::ranges::find(names, name) == names.end())
            names.push_back(name);
    }
}

Expected<double> numberOf(const FieldValue& value) {
    if (const std::optional<double> number = value.toNumber())
        return *number;
    return failure("{}", value.isNull()             ? "no value"
                         : value.isDoubtfulNumber() ? "unclear: set the decimal mark"
                                                    : "not a number");
}

/// Three in four steps go back, which no disorder of a stream does.
bool runsBackwards(const std::vector<Expected<Timestamp>>& times) {
    std::int64_t back = 0;
    std::int64_t forth = 0;
    for (std::size_t index = 1; index < times.size(); ++index) {
        if (times[index - 1] && times[index] && *times[index] != *times[index - 1])
            ++(*times[index] < *times[index - 1] ? back : forth);
    }
    return back > 1 && back > 3 * forth;
}

void fillTable(Preview& preview) {
    const RawBatch& sample = preview.sample;
    FieldReader reader;
    std::vector<std::string> ofEnvelopes;
    for (std::size_t index = 0; index < sample.size(); ++index) {
        if (!reader.read(sample, index))
            continue;
        addFieldNames(reader.leaves(), preview.fields);
        // A line of kcat has its envelope among its own fields.
        if (reader.find("tstype").isNull())
            addFieldNames(reader.envelopeFields(), ofEnvelopes);
    }
    std::ranges::move(ofEnvelopes, std::back_inserter(preview.fields));
    if (const std::string& time = preview.proposed.timeField;
        !time.empty() && std::ranges::count(preview.fields, time) == 0)
        preview.fields.insert(preview.fields.begin(), time);
    for (std::size_t index = 0; index < std::min(sample.size(), kRowCount); ++index) {
        PreviewRow row{.line = sample[index].line};
        const Expected<void> outcome = reader.read(sample, index);
        row.fault = outcome ? "" : outcome.error().message;
        for (const std::string& name : preview.fields) {
            const FieldValue value = outcome ? reader.find(name) : FieldValue();
            row.cells.emplace_back(value.text);
            row.numbers.push_back(numberOf(value));
        }
        preview.rows.push_back(std::move(row));
    }
}

/// The field's time in each record of the sample.
std::vector<Expected<Timestamp>> readTimes(const RawBatch& sample, const std::string& field, TimeReader& times) {
    std::vector<Expected<Timestamp>> all;
    FieldReader reader({}, {{field}});
    const auto timeAt = [&](std::size_t index) -> Expected<Timestamp> {
        if (const Expected<void> outcome = reader.read(sample, index); !outcome)
            return tl::unexpected(outcome.error());
        const FieldValue& value = reader.wanted().front();
        if (value.isNull())
            return failure("field {} has no value", quotedExcerpt(field));
        const DateOrder order = sample[index].dateOrder;
        if (field == kBrokerTimeField && isFinite(sample[index].envelope.timestamp))
            return sample[index].envelope.timestamp;
        if (const Timestamp time = times.read(value, order); isFinite(time))
            return time;
        return failure("{} {}", quotedExcerpt(value.text), times.explain(value, order));
    };
    surveyTimes(sample, field, times);
    for (std::size_t index = 0; !field.empty() && index < sample.size(); ++index)
        all.push_back(timeAt(index));
    return all;
}

} // namespace

PreviewTimes Preview::timesFor(const FieldSettings& settings) const {
    TimeReader eventTimes = TimeReader::forEventTime(settings);
    TimeReader arrivalTimes = TimeReader::forArrival(settings);
    PreviewTimes result{readTimes(sample, settings.timeField, eventTimes),
                        readTimes(sample, settings.arrivalField, arrivalTimes), eventTimes.unit()};
    for (const Expected<Timestamp>& time : result.times) {
        result.timedCount += time ? 1 : 0;
        result.earliest = std::min(result.earliest, time.value_or(kPlusInfinity));
        result.latest = std::max(result.latest, time.value_or(kMinusInfinity));
    }
    if (FieldReader reader; sample.size() > 0 && reader.read(sample, 0)) {
        if (const std::optional<BetterTimeField> better = betterTimeField(reader, settings.timeField))
            result.doubt = better->warning(settings.timeField);
    }
    result.isNewestFirst = settings.arrivalField.empty() && runsBackwards(result.times);
    result.guess = sample.size() > 0 ? eventTimes.describeGuess(sample[0].dateOrder) : "";
    Timestamp clock = kMinusInfinity;
    for (const Expected<Timestamp>& arrival : result.arrivals) {
        result.arrivalsGoBackwards = result.arrivalsGoBackwards || arrival.value_or(clock) < clock;
        clock = arrival.value_or(clock);
    }
    result.times.resize(std::min(result.times.size(), rows.size()));
    result.arrivals.resize(std::min(result.arrivals.size(), rows.size()));
    return result;
}

namespace {

/// Fills in all but the sample.
Preview studySample(const InputSettings& input, Preview preview) {
    const FieldProposal proposal = proposeFields(preview.sample, input.fields.timeField);
    preview.keyField = proposal.key;
    preview.valueField = proposal.value;
    FieldSettings& proposed = preview.proposed = input.fields;
    proposed.timeField = proposal.time;
    preview.isDump = proposal.isDump && input.source.type == InputType::File;
    // A live record arrives when it is read.
    if (proposed.arrivalField.empty() && !(proposal.isDump && input.source.isLive()))
        proposed.arrivalField = proposal.arrival;
    if (proposed.partitionField.empty())
        proposed.partitionField = proposal.partition;
    if (proposed.timeUnit == TimeUnit::Guess) {
        // The arrival unit follows a time unit that is set, so it must be named where it differs.
        TimeReader arrivals = TimeReader::forArrival(proposed);
        surveyTimes(preview.sample, proposed.arrivalField, arrivals);
        TimeReader times = TimeReader::forEventTime(proposed);
        surveyTimes(preview.sample, proposed.timeField, times);
        proposed.timeUnit = times.unit();
        if (!times.digitsFormat().empty())
            proposed.timeFormat = times.digitsFormat();
        if (arrivals.unit() != proposed.timeUnit)
            proposed.arrivalUnit = arrivals.unit();
    }
    fillTable(preview);
    preview.proposedTimes = preview.timesFor(proposed);
    return preview;
}

} // namespace

Expected<Preview> previewInput(const InputSettings& input) {
    Preview preview;
    Expected<Preview> studied = sampleInput(input, preview).map([&] { return studySample(input, std::move(preview)); });
    // Only an input that names its time field is searched beyond the sample for the order of day and month.
    const auto isUnread = [](const Expected<Timestamp>& time) { return !time; };
    if (!studied || studied->isComplete || studied->proposed.timeField == input.fields.timeField ||
        std::ranges::none_of(studied->proposedTimes.times, isUnread))
        return studied;
    InputSettings named = input;
    named.fields.timeField = studied->proposed.timeField;
    return previewInput(named);
}

Expected<Preview> previewLiveInput(const InputSettings& input, Duration patience, const std::function<bool()>& goesOn) {
    constexpr std::size_t kEnoughRecords = 200;
    const Expected<std::unique_ptr<Source>> source = openSource(input, 0);
    if (!source)
        return tl::unexpected(source.error());
    Preview preview;
    auto deadline = std::chrono::steady_clock::now() + patience;
    for (RawBatch batch;
         preview.sample.size() < kEnoughRecords && std::chrono::steady_clock::now() < deadline && goesOn();
         batch.clear()) {
        const Expected<ReadState> state = (*source)->read(batch);
        if (!state)
            return tl::unexpected(state.error());
        preview.sample.append(batch, 0, batch.size());
        if (batch.size() > 0) // a little more is enough
            deadline = std::min(deadline, std::chrono::steady_clock::now() + 1500 * kMillisecond);
        if (*state == ReadState::Ended)
            break;
        if (*state != ReadState::More)
            std::this_thread::sleep_for(20 * kMillisecond);
    }
    const SourceStatus status = (*source)->status();
    if (status.state == InputState::Connecting && preview.sample.empty())
        return failure("cannot {}: {}", describeEndpoint(input.source),
                       status.detail.empty() ? "no answer" : status.detail);
    preview.warnings = (*source)->takeWarnings();
    return studySample(input, std::move(preview));
}

} // namespace tidemark
