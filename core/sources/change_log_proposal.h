#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tidemark {

/// A job that reads a change log, in which a record updates or deletes a row.
struct ChangeLogJob {
    /// `Debezium` or `Canal`.
    std::string maker;
    std::string table;
    std::string script;
};

/// None unless the file's first records are those of such a log.
std::optional<ChangeLogJob> proposeChangeLogJob(const std::filesystem::path& path);

} // namespace tidemark
