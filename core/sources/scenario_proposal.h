#pragma once

#include "formats/scenario/json.h"
#include "sources/preview.h"

#include <filesystem>

namespace tidemark {

/// What there is to decide before a data file can be played. An empty name means no such field.
struct DataChoices {
    FieldSettings fields;
    std::string keyField;
    std::string valueField;
    bool sort = false;
    std::string recordsPath;
    /// It goes before `sort`, wherever there are partitions and arrivals to merge by.
    bool mergesPartitions = false;
    /// What is worked out of the value field.
    std::string function = "avg";
};

Expected<Preview> previewDataFile(const std::filesystem::path& path);
/// `input` is an entry of `inputs` for a file, which may say how to read it.
Expected<Preview> previewFileInput(const Json& input);

DataChoices proposeChoices(const Preview& preview);

/// A round size that holds a few dozen events, and gives even a short file several windows.
Duration proposeWindowSize(const PreviewTimes& times);

/// A file as an entry of `inputs`. Its path is absolute.
Json inputForFile(const std::filesystem::path& path);

/// Tumbling windows over `input`, in event time if there is a time field or the broker gives the times.
Json scenarioForData(const Json& input, const DataChoices& choices, const PreviewTimes& times);

/// The scenario that `OpenDataDialog` starts from.
Expected<Json> proposeScenario(const std::filesystem::path& path);

} // namespace tidemark
