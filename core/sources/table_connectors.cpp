#include "sources/table_connectors.h"

#include "formats/rows/table_format.h"
#include "formats/scenario/setting_path.h"
#include "model/text.h"
#include "model/time_text.h"
#include "sources/client_config.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

Span placeOfOption(const TablePlan& table, std::string_view key) {
    const auto option = table.options.find(key);
    return option == table.options.end() ? table.span : option->second.span;
}

/// What Flink would give to its clients of Kafka and of the schema registry.
ClientProperties clientPropertiesOf(const TablePlan& table) {
    constexpr std::string_view kPrefix = "properties.";
    const std::string format =
        fmt::format("{}{}.", table.options.contains("value.format") ? "value." : "", table.format());
    ClientProperties properties;
    for (const auto& [key, option] : table.options) {
        if (key.starts_with(kPrefix))
            properties[key.substr(kPrefix.size())] = option.value;
        else if (key == format + "url" || key == format + "schema-registry.url")
            properties["schema.registry.url"] = option.value;
        else if (key.starts_with(format + "basic-auth."))
            properties[absl::StrReplaceAll(key.substr(format.size()), {{"-", "."}})] = option.value;
    }
    for (const char* name : {"group.id", "auto.offset.reset", "isolation.level", "enable.auto.commit"})
        properties.erase(name);
    return properties;
}

/// `scan` is `scan.startup.` or `scan.bounded.`.
std::string placeInTopic(const TablePlan& table, const std::string& scan) {
    const std::string mode = lowerCase(table.option(scan + "mode"));
    if (mode == "earliest-offset")
        return "earliest";
    if (mode == "latest-offset")
        return scan == "scan.startup." ? "latest" : "end";
    if (mode != "timestamp")
        refuseAt(placeOfOption(table, scan + "mode"),
                 "Tidemark cannot follow '{}mode' = '{}'. Use 'timestamp' or another mode, or give the table a dump "
                 "with --input.",
                 scan, mode);
    std::int64_t millis = 0;
    if (!absl::SimpleAtoi(std::string(table.option(scan + "timestamp-millis")), &millis) || millis < 0 ||
        millis > toMicros(kPlusInfinity) / 1000)
        refuseAt(placeOfOption(table, scan + "mode"),
                 "This mode needs '{}timestamp-millis' to be a time in milliseconds.", scan);
    return formatIso(fromMillis(millis));
}

std::string startInTopic(const TablePlan& table, std::vector<std::string>& warnings) {
    if (table.option("connector") == "upsert-kafka")
        return "earliest";
    if (lowerCase(table.option("scan.startup.mode", "group-offsets")) != "group-offsets")
        return placeInTopic(table, "scan.startup.");
    const char* place = lowerCase(table.option("properties.auto.offset.reset")) == "latest" ? "latest" : "earliest";
    warnings.push_back(fmt::format("table {}: Tidemark joins no consumer group, so it starts at the {} offsets",
                                   quotedExcerpt(table.name), place));
    return place;
}

SettingEdits kafkaSettings(const TablePlan& table, std::vector<std::string>& warnings) {
    if (table.options.contains("topic-pattern"))
        refuseAt(placeOfOption(table, "topic-pattern"),
                 "Tidemark cannot follow 'topic-pattern'. List the topics as 'topic' = 'one;other'.");
    ClientConfig config = readClientProperties(clientPropertiesOf(table));
    for (const std::string& warning : config.warnings)
        warnings.push_back(fmt::format("table {}: {}", quotedExcerpt(table.name), warning));
    SettingEdits settings{{"type", "kafka"}};
    settings.insert(settings.end(), config.settings.begin(), config.settings.end());
    Json topics = Json::array();
    const std::string listed(table.option("topic"));
    for (const absl::string_view topic : absl::StrSplit(listed, ';', absl::SkipEmpty()))
        topics.push_back(trimmed({topic.data(), topic.size()}));
    settings.emplace_back("topics", toJsonText(topics));
    settings.emplace_back("from", startInTopic(table, warnings));
    if (lowerCase(table.option("scan.bounded.mode", "unbounded")) != "unbounded")
        settings.emplace_back("until", placeInTopic(table, "scan.bounded."));
    settings.emplace_back("isolation", lowerCase(table.option("properties.isolation.level")));
    if (table.format() == "avro" || table.format() == "protobuf")
        settings.emplace_back("format", table.format());
    return settings;
}

/// Empty if it is on another machine.
std::string localPathOf(std::string_view address) {
    for (const std::string_view scheme : {"file://", "file:"}) {
        if (address.starts_with(scheme))
            return std::string(address.substr(scheme.size()));
    }
    return address == "-" || address.find("://") != std::string_view::npos ? "" : std::string(address);
}

} // namespace

Json inputOfConnector(const TablePlan& table, bool makesUpRows, std::vector<std::string>& warnings) {
    const std::string_view connector = makesUpRows ? "" : table.option("connector");
    const std::string path = localPathOf(table.option("path"));
    SettingEdits settings{{"type", "generator"}};
    if ((connector == "kafka" || connector == "upsert-kafka") && !table.option("properties.bootstrap.servers").empty())
        settings = kafkaSettings(table, warnings);
    else if (connector == "filesystem" && !path.empty()) // Flink takes no line for a header
        settings = {{"type", "file"}, {"path", path}, {"format", isBinaryFormat(table.format()) ? "" : "jsonl"}};
    Json scenario{{"inputs", {{{"name", table.name}}}}};
    for (const auto& [key, value] : settings)
        std::ignore = setSetting(scenario, "inputs[0]." + key, value);
    return scenario["inputs"][0];
}

void takePasswordsFromScript(InputSettings& input) {
    if (!input.source.job || input.source.type != InputType::Kafka)
        return;
    const ClientProperties properties = clientPropertiesOf(tableOf(input));
    Json own{{"inputs", {Json::object()}}};
    for (const auto& [key, value] : readClientProperties(properties).settings)
        std::ignore = setSetting(own, "inputs[0]." + key, value);
    const Json& given = own["inputs"][0];
    const ClientPasswords passwords = passwordsIn(properties);
    NetworkSettings& network = input.source.network;
    if (given.value("brokers", Json()) == Json(network.brokers) && network.passwordVariable.empty())
        network.password = passwords.brokers;
    if (given.value("schema_registry", "") == network.registry && network.registryPasswordVariable.empty())
        network.registryPassword = passwords.registry;
    if (network.keyPasswordVariable.empty())
        network.keyPassword = passwords.key;
}

} // namespace tidemark
