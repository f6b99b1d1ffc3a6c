#include "formats/scenario/setting_table.h"

namespace tidemark {

std::vector<Setting> joinSettingRows() {
    const SettingRule hasQuery{"join.query", {""}, true};
    return {
        {.key = "join.query",
         .label = "SQL join",
         .kind = SettingKind::Query,
         .store = into<&JoinSettings::query>,
         .help = "A SELECT statement to run at each firing. Each input is a table of its records in that window.",
         .whenUnset = "off",
         .common = true},
        {.key = "join.on_missing",
         .label = "Input missing",
         .kind = SettingKind::Choice,
         .store = into<&JoinSettings::onMissing>,
         .help = "Whether the query runs when a table that it reads has no rows, or is skipped, as in ArkFlow.",
         .choices = {{"skip", "Skip the query", OnMissing::Skip}, {"empty", "Run it anyway", OnMissing::Empty}},
         .when = {hasQuery},
         .byDefault = "empty"},
        {.key = "join.value_field",
         .label = "Row is in field",
         .kind = SettingKind::Field,
         .store = into<&JoinSettings::valueField>,
         .help = "The field whose text the codec decodes into the row. A record in which it cannot is rejected.",
         .when = {hasQuery},
         .whenUnset = "whole record"},
        {.key = "join.codec.type",
         .label = "Codec",
         .kind = SettingKind::Choice,
         .store = into<&JoinSettings::codec>,
         .help = "How the text in join.value_field is written.",
         .choices = {{"json", "JSON", Codec::Json}, {"csv", "CSV", Codec::Csv}},
         .when = {hasQuery},
         .byDefault = "json"},
        {.key = "join.max_steps",
         .label = "Step budget",
         .kind = SettingKind::Integer,
         .store = into<&JoinSettings::maxSteps>,
         .help = "How many of SQLite's steps the query may take at one firing. The default is a few seconds' work.",
         .range = {1, 1e12},
         .when = {hasQuery},
         .byDefault = "150000000"},
        {.key = "join.max_memory_mib",
         .label = "Memory in MiB",
         .kind = SettingKind::Integer,
         .store = into<&JoinSettings::maxMebibytes>,
         .help = "The most memory for the tables and the query, and again for its result. A value may be a 64th of it.",
         .range = {4, 16384},
         .when = {hasQuery},
         .byDefault = "256"},
    };
}

} // namespace tidemark
