#include "plan/script_settings.h"

#include "model/text.h"
#include "plan/planner.h"

#include <re2/re2.h>

#include <algorithm>

namespace tidemark {
namespace plan {
namespace {

constexpr std::int64_t kMostSubtasks = 1024;

/// Flink's durations are like `200ms` or `1 min`. A bare number is in milliseconds.
Duration durationOf(const TableOption& option) {
    static const RE2 kShape(R"(\s*(\d{1,12})\s*(\S*)\s*)");
    constexpr std::array<std::pair<std::string_view, Duration>, 5> kUnits{
        {{"  ms milli millis millisecond milliseconds ", kMillisecond},
         {" s sec secs second seconds ", kSecond},
         {" m min minute minutes ", kMinute},
         {" h hour hours ", kHour},
         {" d day days ", kDay}}};
    std::int64_t count = 0;
    std::string unit;
    if (RE2::FullMatch(option.value, kShape, &count, &unit)) {
        for (const auto& [names, length] : kUnits) {
            if (names.find(" " + lowerCase(unit) + " ") != std::string_view::npos)
                return scaled(length, static_cast<double>(count));
        }
    }
    refuseAt(option.span, "This is not a duration. Write a whole number and a unit, such as '200 ms' or '1 min'.");
}

std::uint32_t subtaskCountOf(const TableOption& option) {
    const double count = parseNumber(trimmed(option.value)).value_or(0);
    if (count < 1 || count > kMostSubtasks || count != std::floor(count))
        refuseAt(option.span, "The parallelism must be a whole number from 1 to {}.", formatCount(kMostSubtasks));
    return static_cast<std::uint32_t>(count);
}

/// Kafka's connector starts its round of subtasks at a place that Java's hash of the topic's name gives.
std::uint32_t firstSubtaskOf(std::string_view topic, std::uint32_t parallelism) {
    std::uint32_t hash = 0;
    for (const char letter : topic)
        hash = hash * 31 + static_cast<unsigned char>(letter);
    return (hash * 31 & 0x7fff'ffff) % parallelism;
}

template <typename... Plans>
bool hasStageOf(const JobPlan& job) {
    return std::ranges::any_of(
        job.stages, [](const StagePlan& stage) { return (std::holds_alternative<Plans>(stage.detail) || ...); });
}

std::string_view withoutQuotes(std::string_view text) {
    text = trimmed(text);
    return text.size() > 1 && text.starts_with('\'') && text.ends_with('\'') ? text.substr(1, text.size() - 2) : text;
}

} // namespace

ScriptSettings::ScriptSettings(const syntax::Node& statements, std::string_view script) : m_script(script) {
    for (const syntax::Node& statement : statements.parts) {
        if (!statement.is(syntax::Kind::Other, "SET") || statement.parts.size() == 1)
            continue;
        const auto equals = std::ranges::find(statement.parts, "=", &syntax::Node::text);
        if (statement.parts.end() - equals < 2 || equals - statement.parts.begin() < 2)
            refuseAt(statement.span, "A setting is written as SET 'key' = 'value'.");
        const std::string key(withoutQuotes(Span{statement[1].span.begin, equals[-1].span.end}.of(script)));
        const Span value{equals[1].span.begin, statement.span.end};
        m_values[key] = {std::string(withoutQuotes(value.of(script))), value};
        m_statements[key] = statement.span;
    }
}

const TableOption* ScriptSettings::find(std::string_view key) const {
    const auto entry = m_values.find(key);
    return entry == m_values.end() ? nullptr : &entry->second;
}

std::string ScriptSettings::word(std::string_view key, std::string_view otherwise) const {
    const TableOption* option = find(key);
    return lowerCase(option != nullptr ? trimmed(option->value) : otherwise);
}

absl::TimeZone ScriptSettings::zone() const {
    static const RE2 kOffset(R"(GMT([+-])(\d\d?)(?::(\d\d))?)");
    const TableOption* name = find("table.local-time-zone");
    absl::TimeZone zone = absl::UTCTimeZone();
    if (name == nullptr || name->value == "default")
        return zone;
    int hours = 0;
    if (std::string sign, minutes; RE2::FullMatch(name->value, kOffset, &sign, &hours, &minutes)) {
        const auto seconds = static_cast<int>(hours * 3600 + parseNumber(minutes).value_or(0) * 60);
        return absl::FixedTimeZone(static_cast<int>(sign == "-" ? -seconds : seconds));
    }
    if (!RE2::FullMatch(name->value, R"([A-Z][\w+-]*(/[\w+-]+)*)") || !absl::LoadTimeZone(name->value, &zone))
        refuseAt(name->span, "This is not a time zone. Write a name such as 'Europe/Berlin', or 'GMT+08:00'.");
    return zone;
}

Duration ScriptSettings::watermarkInterval() const {
    const TableOption* interval = find("pipeline.auto-watermark-interval");
    return interval != nullptr ? durationOf(*interval) : JobPlan().watermarkInterval;
}

Millis ScriptSettings::clearingDelay() const {
    const TableOption* delay = find("table.exec.interval-join.min-cleanup-interval");
    return delay != nullptr ? durationOf(*delay) / kMillisecond : 0;
}

std::uint32_t ScriptSettings::parallelism() const {
    const TableOption* count = find("table.exec.resource.default-parallelism");
    if (count == nullptr || count->value == "-1")
        count = find("parallelism.default");
    return count != nullptr ? subtaskCountOf(*count) : 1;
}

void ScriptSettings::applyTo(TablePlan& table, bool hasWatermark) const {
    const auto own = [&](std::string_view key) {
        const auto entry = table.options.find(key);
        return entry == table.options.end() ? nullptr : &entry->second;
    };
    if (const TableOption* group = own("scan.watermark.alignment.group"); group != nullptr && hasWatermark)
        refuseAt(group->span, "Tidemark cannot run watermark alignment. Remove the options to run the job without it.");
    TableReading& reading = table.reading;
    reading.parallelism = own("scan.parallelism") != nullptr ? subtaskCountOf(*own("scan.parallelism")) : parallelism();
    reading.firstSubtask = firstSubtaskOf(table.option("topic", table.name), reading.parallelism);
    const TableOption* timeout = own("scan.watermark.idle-timeout");
    if (timeout == nullptr)
        timeout = find("table.exec.source.idle-timeout");
    if (timeout != nullptr && hasWatermark && watermarkInterval() > kZeroDuration)
        reading.idleTimeout = durationOf(*timeout);
    table.sendsWatermarkAtOnce = lowerCase(table.option("scan.watermark.emit.strategy")) == "on-event";
}

void ScriptSettings::refuse(std::string_view key, std::string_view feature) const {
    const Span statement = m_statements.find(key)->second;
    throw ScriptError{find(key)->span,
                      fmt::format("Tidemark cannot run {}, and that could change this job's rows. Take the setting out "
                                  "to run the job without it.",
                                  feature),
                      statement.of(m_script).find('\n') == std::string_view::npos
                          ? std::optional(TextEdit{{statement.begin, statement.begin}, "-- "})
                          : std::nullopt};
}

void ScriptSettings::checkAgainst(const JobPlan& job) const {
    const bool keepsRows =
        hasStageOf<NormalizePlan, RankPlan, DedupPlan, JoinPlan, TemporalJoinPlan, OverPlan, AggregatePlan>(job) ||
        std::ranges::any_of(job.stages, &StagePlan::givesUpdates);
    const bool waits = hasStageOf<WindowPlan, WindowRankPlan, WindowJoinPlan, IntervalJoinPlan, SortPlan>(job);
    if (const TableOption* lifetime = find("table.exec.state.ttl");
        lifetime != nullptr && keepsRows && durationOf(*lifetime) > kZeroDuration)
        refuse("table.exec.state.ttl", "state that expires");
    if (word("table.exec.mini-batch.enabled") == "true" && (keepsRows || waits))
        refuse("table.exec.mini-batch.enabled", "mini-batches");
    for (const std::string_view key : {"execution.runtime-mode", "execution.type"}) {
        if (word(key) == "batch")
            refuse(key, "batch mode");
    }
    for (const std::string_view key : {"table.exec.emit.early-fire.enabled", "table.exec.emit.late-fire.enabled"}) {
        if (word(key) == "true" && hasStageOf<WindowPlan>(job))
            refuse(key, "early or late firings of a job's windows");
    }
    if (word("table.exec.legacy-cast-behaviour") == "enabled")
        refuse("table.exec.legacy-cast-behaviour", "the old behaviour of casts");
    if (word("table.exec.sink.type-length-enforcer", "ignore") != "ignore")
        refuse("table.exec.sink.type-length-enforcer", "a sink that enforces the length of texts");
}

} // namespace plan

std::vector<Span> findSecrets(std::string_view script) {
    static const RE2 kSecretKey(R"((?i)passw|pwd|secret|token|jaas|credential|user.?info|(access|api|account|private|)"
                                R"(keystore).?key|authorization|connection.?string)");
    static const RE2 kSecretValue(R"((?i)://[^/]*:[^/]*@|(password|pwd|secret|token|key)\s*=)");
    using syntax::TokenKind;
    std::vector<syntax::Token> tokens =
        syntax::tokenize(script.substr(0, syntax::kMostScriptBytes), syntax::Dialect::Flink);
    std::erase_if(tokens, [](const syntax::Token& token) { return token.kind == TokenKind::Comment; });
    std::vector<Span> secrets;
    for (std::size_t index = 2; index < tokens.size(); ++index) {
        const syntax::Token& key = tokens[index - 2];
        const syntax::Token& value = tokens[index];
        if (tokens[index - 1].text == "=" && key.kind == TokenKind::Text && value.kind != TokenKind::Symbol &&
            (RE2::PartialMatch(key.text, kSecretKey) || RE2::PartialMatch(value.text, kSecretValue)) &&
            !key.text.starts_with("fields."))
            secrets.push_back(value.span);
    }
    return secrets;
}

} // namespace tidemark
