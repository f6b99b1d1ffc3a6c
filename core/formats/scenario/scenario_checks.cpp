#include "formats/scenario/scenario_checks.h"

#include "formats/rows/table_format.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/address.h"
#include "model/spelling.h"
#include "model/text.h"
#include "model/time_text.h"
#include "plan/planner.h"
#include "sql/join_query.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace tidemark {
namespace {

using Problems = std::vector<SettingProblem>;

constexpr std::int64_t kMaxWindowsPerEvent = 100'000;

std::string naturalName(const SourceSettings& source) {
    if (source.path == "-")
        return "stdin";
    if (std::string stem = std::filesystem::path(source.path).stem().string(); !stem.empty() && stem != "*")
        return stem;
    return std::string(spellingOf("type", source.type));
}

/// Adds a number to the natural name of an input without one, where that is taken.
void nameInputs(std::vector<InputSettings>& inputs) {
    std::set<std::string> taken;
    for (const InputSettings& input : inputs)
        taken.insert(input.name);
    std::map<std::string, int> lastNumbers;
    for (InputSettings& input : inputs) {
        if (!input.name.empty())
            continue;
        const std::string natural = naturalName(input.source);
        do {
            const int number = ++lastNumbers[natural];
            input.name = number == 1 ? natural : fmt::format("{}_{}", natural, number);
        } while (!taken.insert(input.name).second);
    }
}

std::optional<SettingProblem> checkBroker(const NetworkSettings& network) {
    using Kind = TopicPlace::Kind;
    if (const std::optional<TopicPlace>& until = network.until) {
        const TopicPlace& from = network.from;
        if (from.kind == Kind::End || until->kind == Kind::Earliest ||
            (from.kind == until->kind && from.time >= until->time && from.ago <= until->ago))
            return SettingProblem{"until", "must come after from"};
    }
    if (network.registry.empty())
        return std::nullopt;
    if (network.registry.find_first_of("@?#") != std::string::npos)
        return SettingProblem{"schema_registry",
                              "must not hold a login or a query: use registry_username and registry_password_env"};
    if (!network.registry.starts_with("http://") && !network.registry.starts_with("https://"))
        return SettingProblem{"schema_registry", "must start with http:// or https://"};
    return std::nullopt;
}

/// The key at fault, and what is wrong with it.
std::optional<SettingProblem> checkNetwork(const SourceSettings& source) {
    const NetworkSettings& network = source.network;
    if (source.type == InputType::Udp && network.listen.empty())
        return SettingProblem{"listen", "is missing: write it like 127.0.0.1:9000"};
    if (source.type == InputType::Tcp && network.listen.empty() == network.connect.empty())
        return SettingProblem{"listen", "needs an address such as 127.0.0.1:9000, or else connect does, but not both"};
    for (const auto& [key, text] : {std::pair("listen", network.listen), std::pair("connect", network.connect)}) {
        if (const auto address = parseAddress(text); !text.empty() && !address)
            return SettingProblem{key, address.error().message};
    }
    for (const std::string& broker : network.brokers) {
        if (const auto address = parseAddress(broker, 9092); !address)
            return SettingProblem{"brokers", address.error().message};
    }
    if (const auto url = parseUrl(network.url, source.type); !network.url.empty() && !url)
        return SettingProblem{"url", url.error().message};
    if (source.type == InputType::Kafka && network.brokers.empty())
        return SettingProblem{"brokers", "must name a broker"};
    const bool hasTopics = !network.topics.empty() && std::ranges::none_of(network.topics, &std::string::empty);
    if ((source.type == InputType::Kafka || source.type == InputType::Mqtt) && !hasTopics)
        return SettingProblem{"topics", "must name one or more topics"};
    return checkBroker(network);
}

void checkInput(const Scenario& scenario, std::size_t index, std::set<std::string>& earlierNames, Problems& problems) {
    const InputSettings& input = scenario.inputs[index];
    const auto report = [&](std::string_view key, std::string message) {
        problems.push_back({fmt::format("{}.{}", inputPath(index), key), std::move(message)});
    };
    const auto earlier = std::span(scenario.inputs).first(index);
    const auto readsStdin = [](const InputSettings& other) { return other.source.path == "-"; };
    if (!earlierNames.insert(input.name).second)
        report("name", fmt::format("another input is called \"{}\": rename one", input.name));
    if (readsStdin(input) && std::ranges::any_of(earlier, readsStdin))
        report("path", "only one input can read standard input");
    if (const std::optional<SettingProblem> problem = checkNetwork(input.source))
        report(problem->path, problem->message);
    const bool mayHaveTimestamps = input.source.type == InputType::Kafka || input.source.type == InputType::Recording;
    if (scenario.policy.time == TimeDomain::Event && input.fields.timeField.empty() && !mayHaveTimestamps &&
        !input.source.job)
        report("time_field", "is missing: event time needs the field that says when an event happened");
    if (input.source.sort && input.fields.arrivalField.empty() && input.fields.timeField.empty())
        report("sort", "needs an arrival_field or a time_field to sort by");
    if (input.source.mergesPartitions && input.fields.partitionField.empty())
        report("merge_partitions", "needs the partition_field that tells the partitions apart");
    if (input.source.mergesPartitions && input.source.sort)
        report("merge_partitions", "must not be set with sort, which would erase the order inside each partition");
    if (input.source.format == RecordFormat::Protobuf && input.source.schema.empty() &&
        input.source.network.registry.empty())
        report("schema", "is missing: Protobuf needs its .proto file or descriptor set");
}

void checkWindow(const WindowSettings& window, Problems& problems) {
    const auto report = [&](std::string key, std::string message) {
        problems.push_back({std::move(key), std::move(message)});
    };
    if (window.step > kZeroDuration && window.size % window.step != kZeroDuration) {
        report("window.step", fmt::format("must divide the size of {}", formatDuration(window.size)));
        return;
    }
    const WindowTraits traits = window.traits();
    const char* stepKey = window.step > kZeroDuration ? "window.step" : "window.slide";
    if (!window.timezone.empty() && (window.size % kDay != kZeroDuration || traits.grid.step % kDay != kZeroDuration))
        report(window.size % kDay != kZeroDuration ? "window.size" : stepKey,
               "must be whole days, such as 1d, when window.timezone is set");
    if (traits.overlap > kMaxWindowsPerEvent) {
        const bool counts = traits.eventsPerFiring > 0;
        const std::int64_t least = ((counts ? window.count : window.size.count()) - 1) / kMaxWindowsPerEvent + 1;
        report(stepKey, fmt::format("puts each event in {} windows, more than {}: use at least {}",
                                    formatCount(traits.overlap), formatCount(kMaxWindowsPerEvent),
                                    counts ? std::to_string(least) : formatDuration(Duration(least))));
    }
}

/// Why the engine cannot run such windows, if it cannot.
std::optional<SettingProblem> checkEngine(const Policy& policy) {
    using Problem = std::optional<SettingProblem>;
    const EngineTraits& engine = traitsOf(policy.engine.type);
    const auto unless = [&](bool isFine, const char* key, std::string_view message) {
        return isFine ? Problem()
                      : SettingProblem{key, fmt::format(fmt::runtime(message), engine.label,
                                                        spellingOf("window.type", policy.window.type))};
    };
    const auto needs = [&](bool EngineTraits::*feature) {
        return unless(engine.*feature, "window.type", "{} has no {} windows: choose another type, or another engine");
    };
    const auto checkSlide = [&](const SlidingWindows& windows) {
        if (engine.type == EngineType::FlinkSql)
            return unless(windows.size % windows.slide == kZeroDuration, "window.slide", "must divide the size in {}");
        return unless(engine.type != EngineType::KafkaStreams || windows.slide <= windows.size, "window.slide",
                      "must not exceed the size in {}");
    };
    return std::visit(Overloaded{[](const TumblingWindows&) { return Problem(); }, checkSlide,
                                 [&](const CumulatingWindows&) { return needs(&EngineTraits::hasCumulatingWindows); },
                                 [&](const SessionWindows&) {
                                     return unless(!engine.hasBatches || policy.engine.outputMode == OutputMode::Append,
                                                   "engine.output_mode", "must be append for sessions in {}");
                                 },
                                 [&](const CountingWindows&) { return needs(&EngineTraits::hasTriggers); },
                                 [&](const GlobalWindows&) { return needs(&EngineTraits::hasTriggers); }},
                      policy.window.geometry());
}

/// Throws `ScriptError`.
void checkTableInput(InputSettings& input) {
    const TablePlan& table = tableOf(input);
    SourceSettings& source = input.source;
    if (table.isLookup && source.isLive() && !source.isStandardInput())
        refuseAt(table.span, "The table `{}` is looked up, so its input has to be one that ends, such as a file.",
                 table.name);
    // Only a file can be looked into for a header.
    if (source.format == RecordFormat::Guess && source.isLive() && (table.format() == "csv" || table.format() == "raw"))
        source.format = RecordFormat::JsonLines;
    static_cast<void>(TableFormat(input));
}

} // namespace

void fillDerivedDefaults(Scenario& scenario) {
    nameInputs(scenario.inputs);
    for (const InputSettings& input :
         scenario.policy.engine.type == EngineType::Spark ? std::span(scenario.inputs) : std::span<InputSettings>())
        scenario.policy.engine.filterReadsTime.push_back(
            scenario.filter && std::ranges::count(scenario.filter->variables(), input.fields.timeField) > 0);
    WindowSettings& window = scenario.policy.window;
    if (window.type == WindowType::Tumbling)
        window.slide = window.size;
    if (window.countSlide == 0)
        window.countSlide = window.count;
}

Problems adoptJob(Scenario& scenario, const JobScript& script) {
    const Expected<std::shared_ptr<const JobPlan>> job = script.plan();
    if (!job)
        return {{"", job.error().message}};
    const std::int64_t mostHeld = scenario.policy.maxOpenWindows;
    scenario.policy = policyOfJob(*job, scenario.inputs);
    scenario.policy.maxOpenWindows = mostHeld;
    Problems problems;
    std::vector<std::string_view> names;
    for (const TablePlan& table : (*job)->tables) {
        names.push_back(table.name);
        if (std::ranges::count(scenario.inputs, table.name, &InputSettings::name) == 0)
            problems.push_back(
                {"inputs", fmt::format("has none called \"{}\", a table that the job reads", table.name)});
    }
    for (InputSettings& input : scenario.inputs) {
        input.source.job = *job;
        // The records of a table that no query reads still move the clock.
        if (tableOf(input).name.empty() && !script.names(input.name))
            return {{"", fmt::format("the job has no table called \"{}\": it reads {}", input.name,
                                     listAlternatives(names))}};
        try {
            checkTableInput(input);
        } catch (const ScriptError& error) {
            problems.push_back({"", script.describe(error).message});
        }
    }
    return problems;
}

Problems checkScenario(const Scenario& scenario) {
    Problems problems;
    std::set<std::string> names;
    for (std::size_t i = 0; i < scenario.inputs.size(); ++i)
        checkInput(scenario, i, names, problems);
    if (scenario.policy.job)
        return problems;
    checkWindow(scenario.policy.window, problems);
    if (const std::optional<SettingProblem> problem = checkEngine(scenario.policy))
        problems.push_back(*problem);
    if (problems.empty() && !scenario.join.query.empty()) {
        if (const Expected<void> valid = JoinQuery(scenario.join, scenario.inputs).check(); !valid)
            problems.push_back({"join.query", valid.error().message});
    }
    return problems;
}

Problems warnOfScenario(const Scenario& scenario) {
    const EngineTraits& engine = traitsOf(scenario.policy.engine.type);
    if (scenario.policy.time == TimeDomain::Event || !engine.hasOutputModes)
        return {};
    return {
        {std::string(kEngineKey),
         fmt::format("has no effect in processing time, since the rules of {} are those of event time", engine.label)}};
}

} // namespace tidemark
