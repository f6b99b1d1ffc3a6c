#pragma once

#include "history/snapshot.h"

#include <filesystem>
#include <map>

namespace tidemark {

/// What a real job wrote, as a table of text.
struct JobOutput {
    struct Column {
        std::string name;
        /// One for each row. None for a missing or null value.
        std::vector<std::optional<std::string>> cells;
    };

    /// A file's name, or a topic's.
    std::string name;
    /// Where the rows are those of a Kafka Streams application, they include the four that are named below.
    std::vector<Column> columns;
    /// For each row, whether it withdraws its window, as a tombstone or a retraction does.
    std::vector<bool> withdraws;
    /// What was skipped, or assumed.
    std::vector<std::string> warnings;
    /// The rows that could not be read, and are left out.
    std::int64_t unreadableRows = 0;
    /// It is what `tidemark-cli run` prints, which has a row for every firing.
    bool isOfTidemark = false;

    /// The job wrote nothing.
    bool isEmpty() const { return withdraws.empty(); }
    /// Null if there is no such column.
    const Column* find(const std::string& column) const;
};

/// Kafka Streams writes a window into the key of its record, and often a bare number into the value.
constexpr const char* kWindowKeyColumn = "$window_key";
constexpr const char* kWindowStartColumn = "$window_start";
constexpr const char* kWindowEndColumn = "$window_end";
constexpr const char* kValueColumn = "$value";

/// The input that a data file stands for, or the first input of a scenario.
Expected<InputSettings> inputOfOutput(const std::filesystem::path& path);

/// Reads all of it. A topic is read from its start to its present end, unless the input says otherwise.
Expected<JobOutput> readJobOutput(const InputSettings& given, const Progress& progress);

} // namespace tidemark
