#pragma once

#include "model/error.h"
#include "model/raw_batch.h"
#include "model/scenario.h"

#include <functional>
#include <string>
#include <vector>

namespace tidemark {

struct PreviewRow {
    std::int64_t line = 0;
    /// One for each of the preview's fields; empty where the record has no value.
    std::vector<std::string> cells;
    /// The same as numbers, where they are.
    std::vector<Expected<double>> numbers;
    /// Why the record cannot be read, if it cannot.
    std::string fault;
};

/// What some field settings make of a preview's sample.
struct PreviewTimes {
    /// The event time of each preview row, or why it has none. Empty without a time field.
    std::vector<Expected<Timestamp>> times;
    /// The same for the arrival field.
    std::vector<Expected<Timestamp>> arrivals;
    /// As set or guessed; `Guess` if the times are text.
    TimeUnit timeUnit = TimeUnit::Guess;
    /// The input is not in the order of its arrival field, so it needs `sort`.
    bool arrivalsGoBackwards = false;
    /// It has no arrival field, and its newest records come first, so it needs `sort` too.
    bool isNewestFirst = false;
    /// What was guessed about the time field, in words that follow "taken to be"; or empty.
    std::string guess;
    /// How many sampled records have an event time, and the lowest and highest of them (infinite if none has).
    std::int64_t timedCount = 0;
    Timestamp earliest = kPlusInfinity;
    Timestamp latest = kMinusInfinity;
    /// Why another field would be the better time field, if one would.
    std::string doubt;

    bool needsSort() const { return arrivalsGoBackwards || isNewestFirst; }
};

/// The beginning of an input, and the settings that it suggests.
struct Preview {
    RecordFormat format = RecordFormat::JsonLines;
    /// The array inside a JSON document, as set or found.
    std::string recordsPath;
    /// In order of first appearance; nested ones as paths.
    std::vector<std::string> fields;
    /// The first 50 records.
    std::vector<PreviewRow> rows;
    std::vector<std::string> warnings;

    /// The input's own settings, with a time field, its unit and an arrival field filled in where it names none and
    /// some field suits.
    FieldSettings proposed;
    /// To group by, and to aggregate; empty if no field suits.
    std::string keyField;
    std::string valueField;
    /// It is a dump of a topic, whose partitions should be merged.
    bool isDump = false;
    /// `timesFor(proposed)`.
    PreviewTimes proposedTimes;

    /// The first 10,000 records or so, unsorted.
    RawBatch sample;
    /// The sample is all of the input.
    bool isComplete = false;

    /// Reads the sample's times again; quick enough to call at each edit.
    PreviewTimes timesFor(const FieldSettings& settings) const;
};

/// Fails for standard input and pipes, which cannot be read twice.
Expected<Preview> previewInput(const InputSettings& input);

/// Connects to a live input, and takes its first records, for at most `patience`. A connection with no records gives a
/// preview with no rows. It fails with the reason if there is no connection by then.
Expected<Preview> previewLiveInput(const InputSettings& input, Duration patience, const std::function<bool()>& goesOn);

/// The topics of the brokers that `network` names, in order of name.
Expected<std::vector<std::string>> listKafkaTopics(NetworkSettings network, const std::function<bool()>& goesOn);

} // namespace tidemark
