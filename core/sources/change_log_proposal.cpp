#include "sources/change_log_proposal.h"

#include "formats/scenario/json.h"
#include "model/text.h"
#include "sources/files/file_source.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

/// The change that a record holds, out of what kcat and Kafka Connect put around it.
Json changeIn(std::string_view text, bool& hasSchema) {
    Json record = parseJson(text).value_or(Json());
    while (record.is_object() && record.contains("payload")) {
        hasSchema = hasSchema || record.contains("schema");
        const Json payload = record["payload"];
        record = payload.is_string() ? parseJson(payload.get<std::string>()).value_or(Json()) : payload;
    }
    return record.is_object() ? record : Json::object();
}

void addColumns(const Json& row, Json& types) {
    if (!row.is_object())
        return;
    for (const auto& field : row.items()) {
        const Json& value = field.value();
        const char* type = value.is_number_integer() ? "BIGINT"
                           : value.is_number()       ? "DOUBLE"
                           : value.is_boolean()      ? "BOOLEAN"
                                                     : "STRING";
        Json& known = types[field.key()];
        if (!value.is_null() && known != "STRING" && (known != "DOUBLE" || !value.is_number()))
            known = type;
    }
}

std::string scriptFor(const Json& types, const std::string& maker, bool hasSchema) {
    std::vector<std::string> columns;
    for (const auto& column : types.items())
        columns.push_back(fmt::format("  {} {}", inQuotes(column.key(), '`'),
                                      column.value().is_null() ? "STRING" : column.value().get<std::string>()));
    return fmt::format("CREATE TABLE changes (\n{}\n) WITH ('connector' = 'kafka', 'format' = '{}-json'{});\n\nSELECT "
                       "COUNT(*) AS row_count FROM changes;\n",
                       fmt::join(columns, ",\n"), lowerCase(maker),
                       hasSchema && maker == "Debezium" ? ",\n  'debezium-json.schema-include' = 'true'" : "");
}

} // namespace

std::optional<ChangeLogJob> proposeChangeLogJob(const std::filesystem::path& path) {
    constexpr std::size_t kMostRecords = 200;
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
        return std::nullopt;
    const auto file = FileSource::open({.name = "changes", .source = {.path = path.string()}}, 0);
    RawBatch records;
    while (file && records.empty() && (*file)->read(records) == ReadState::More) {
    }
    ChangeLogJob job{.table = "changes"};
    Json types = Json::object();
    bool hasSchema = false;
    for (std::size_t index = 0; index < std::min(records.size(), kMostRecords); ++index) {
        const Json change = changeIn(records[index].text, hasSchema);
        const bool isDebezium = change.contains("op") && change.contains("after") && change.contains("before");
        const bool isCanal =
            change.contains("type") && change.contains("old") && change.value("data", Json()).is_array();
        if (!isDebezium && !isCanal && !change.empty())
            return std::nullopt;
        job.maker = isDebezium ? "Debezium" : isCanal ? "Canal" : job.maker;
        for (const Json& row : isCanal ? change["data"] : Json::array({change.value("after", Json())})) {
            addColumns(row, types);
        }
    }
    if (types.empty())
        return std::nullopt;
    job.script = scriptFor(types, job.maker, hasSchema);
    return job;
}

} // namespace tidemark
