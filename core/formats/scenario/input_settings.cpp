#include "formats/scenario/setting_table.h"

namespace tidemark {
namespace {

SettingRule typeIs(std::string_view type) {
    return {"type", {type}};
}

std::vector<Setting> sourceRows() {
    return {
        {.key = "type",
         .label = "Type",
         .kind = SettingKind::Choice,
         .store = into<&SourceSettings::type>,
         .help = "Where the records come from.",
         .choices = {{"file", "File", InputType::File},
                     {"inline", "Inline records", InputType::Inline},
                     {"generator", "Generator", InputType::Generator},
                     {"tcp", "TCP", InputType::Tcp},
                     {"udp", "UDP", InputType::Udp},
                     {"websocket", "WebSocket", InputType::WebSocket},
                     {"mqtt", "MQTT", InputType::Mqtt},
                     {"kafka", "Kafka", InputType::Kafka},
                     {"recording", "Recording", InputType::Recording}},
         .byDefault = "file",
         .common = true,
         .reopens = true},
        {.key = "name",
         .label = "Name",
         .kind = SettingKind::Text,
         .store = into<&InputSettings::name>,
         .help = "What results and messages call this input. No two inputs share a name.",
         .whenUnset = "its file or type",
         .reopens = true},
        {.key = "path",
         .label = "File",
         .kind = SettingKind::Path,
         .store = into<&SourceSettings::path>,
         .help = "The file, archive, folder or pattern such as days/*.csv to read, relative to the scenario. - is "
                 "standard input.",
         .when = {{"type", {"file", "recording"}}},
         .required = true,
         .common = true,
         .reopens = true},
        {.key = "format",
         .label = "Format",
         .kind = SettingKind::Choice,
         .store = into<&SourceSettings::format>,
         .help = "How the records are written.",
         .choices = {{"auto", "Guess", RecordFormat::Guess},
                     {"jsonl", "JSON lines", RecordFormat::JsonLines},
                     {"json", "JSON document", RecordFormat::Json},
                     {"csv", "CSV", RecordFormat::Csv},
                     {"prefixed", "Prefixed JSON", RecordFormat::Prefixed},
                     {"logfmt", "logfmt", RecordFormat::Logfmt},
                     {"influx", "Line protocol", RecordFormat::Influx},
                     {"access_log", "Access log", RecordFormat::AccessLog},
                     {"log", "Log", RecordFormat::Log},
                     {"avro", "Avro", RecordFormat::Avro},
                     {"protobuf", "Protobuf", RecordFormat::Protobuf},
                     {"parquet", "Parquet", RecordFormat::Parquet}},
         .when = {{"type", {"inline", "generator", "recording"}, true}},
         .byDefault = "auto",
         .reopens = true},
        {.key = "pattern",
         .label = "Pattern",
         .kind = SettingKind::Pattern,
         .store = into<&SourceSettings::pattern>,
         .help = "A regular expression that takes the fields out of each line, by groups such as (?P<level>[A-Z]+).",
         .when = {{"format", {"auto"}}},
         .reopens = true},
        {.key = "schema",
         .label = "Schema",
         .kind = SettingKind::Path,
         .store = into<&SourceSettings::schema>,
         .help = "The .avsc file, .proto file or descriptor set. An Avro container and a schema registry need none.",
         .when = {{"format", {"avro", "protobuf"}}},
         .common = true,
         .reopens = true},
        {.key = "message",
         .label = "Message",
         .store = into<&SourceSettings::message>,
         .help = "The name of the records' Protobuf message, such as shop.Order.",
         .when = {{"format", {"protobuf"}}},
         .whenUnset = "the only one",
         .common = true,
         .reopens = true},
        {.key = "records",
         .label = "Records at",
         .kind = SettingKind::Text,
         .store = into<&SourceSettings::recordsPath>,
         .help = "The path of the array of records inside a JSON document, such as features.",
         .when = {{"type", {"inline", "generator", "recording"}, true}},
         .reopens = true},
        {.key = "follow",
         .label = "Follow",
         .kind = SettingKind::Flag,
         .store = into<&SourceSettings::follow>,
         .help = "Goes on reading as the file grows, is rotated or is truncated.",
         .when = {typeIs("file")},
         .byDefault = "false",
         .reopens = true},
        {.key = "sort",
         .label = "Sort by time",
         .kind = SettingKind::Flag,
         .store = into<&SourceSettings::sort>,
         .help = "Puts the records in the order of their arrival field before playing them. Without one, it goes by "
                 "their time field.",
         .when = {typeIs("file"), {"follow", {"false"}}},
         .byDefault = "false",
         .reopens = true},
        {.key = "merge_partitions",
         .label = "Merge partitions",
         .kind = SettingKind::Flag,
         .store = into<&SourceSettings::mergesPartitions>,
         .help = "Interleaves the partitions of a dump or a backlog by their arrival field. Each keeps its own order.",
         .when = {{"type", {"file", "kafka"}}, {"follow", {"true"}, true}},
         .byDefault = "false",
         .defaultWhen = {{{"from", {"latest", ""}, true}, "true"}},
         .reopens = true},
        {.key = "records",
         .label = "Records",
         .kind = SettingKind::Records,
         .store = into<&SourceSettings::inlineRecords>,
         .help = "The records themselves, so that a scenario can stand alone.",
         .when = {typeIs("inline")},
         .required = true,
         .starter =
             "[{\"ts\":1767268801000,\"key\":\"a\",\"value\":1},{\"ts\":1767268807000,\"key\":\"a\",\"value\":2}]",
         .common = true,
         .reopens = true},
    };
}

std::vector<Setting> fieldRows() {
    const std::vector<SettingChoice> units{{"auto", "Guess", TimeUnit::Guess},
                                           {"s", "Seconds", TimeUnit::Seconds},
                                           {"ms", "Milliseconds", TimeUnit::Milliseconds},
                                           {"us", "Microseconds", TimeUnit::Microseconds},
                                           {"ns", "Nanoseconds", TimeUnit::Nanoseconds},
                                           {"excel", "Spreadsheet", TimeUnit::SpreadsheetDays}};
    const SettingRule recorded{"type", {"generator"}, true};
    return {
        {.key = "time_field",
         .label = "Time field",
         .kind = SettingKind::Field,
         .store = into<&FieldSettings::timeField>,
         .help = "The field that says when the event happened. Event time needs it, except on Kafka, whose records "
                 "have timestamps.",
         .defaultWhen = {{typeIs("generator"), "ts"}},
         .common = true},
        {.key = "time_unit",
         .label = "Time unit",
         .kind = SettingKind::Choice,
         .store = into<&FieldSettings::timeUnit>,
         .help = "The unit of times written as numbers. It is guessed once, from their size.",
         .choices = units,
         .byDefault = "auto",
         .defaultWhen = {{typeIs("generator"), "ms"}}},
        {.key = "time_format",
         .label = "Time format",
         .kind = SettingKind::Text,
         .store = into<&FieldSettings::timeFormat>,
         .help = "How times written as text are laid out, in strptime codes such as %d/%m/%Y %H:%M:%S.",
         .whenUnset = "ISO 8601"},
        {.key = "timezone",
         .label = "Time zone",
         .kind = SettingKind::Zone,
         .store = into<&FieldSettings::timezone>,
         .help = "The zone of times written without one, such as Europe/Berlin.",
         .whenUnset = "UTC"},
        {.key = "arrival_field",
         .label = "Arrival field",
         .kind = SettingKind::Field,
         .store = into<&FieldSettings::arrivalField>,
         .help = "The field that says when the record arrived. Without one, a file's clock is made up.",
         .when = {recorded},
         .defaultWhen = {{{"merge_partitions", {"true"}}, kBrokerTimeField}},
         .common = true},
        {.key = "arrival_unit",
         .label = "Arrival unit",
         .kind = SettingKind::Choice,
         .store = into<&FieldSettings::arrivalUnit>,
         .help = "The unit of arrival times written as numbers.",
         .choices = units,
         .when = {recorded, {"arrival_field", {""}, true}},
         .whenUnset = "as the time unit"},
        {.key = "partition_field",
         .label = "Partition field",
         .kind = SettingKind::Field,
         .store = into<&FieldSettings::partitionField>,
         .help = "Each value of this field has its own watermark, and the slowest one counts.",
         .defaultWhen = {{typeIs("kafka"), "$partition"}}},
        {.key = "partitions",
         .label = "Partitions",
         .kind = SettingKind::List,
         .store = into<&FieldSettings::partitions>,
         .help = "The partitions to wait for from the start, before their first record.",
         .when = {{"partition_field", {""}, true}}},
    };
}

} // namespace

std::vector<Setting> inputSettingRows() {
    std::vector<Setting> rows = sourceRows();
    for (Setting& row : generatorSettingRows()) {
        row.when.insert(row.when.begin(), typeIs("generator"));
        row.reopens = true;
        rows.push_back(std::move(row));
    }
    for (Setting& row : networkSettingRows()) {
        row.reopens = true;
        rows.push_back(std::move(row));
    }
    for (Setting& row : fieldRows())
        rows.push_back(std::move(row));
    return rows;
}

} // namespace tidemark
