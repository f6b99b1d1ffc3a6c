#include "formats/scenario/setting_value.h"

#include "formats/records/lines/line_reader.h"
#include "formats/scenario/setting_text.h"
#include "model/spelling.h"
#include "model/text.h"
#include "model/time_text.h"

#include <absl/time/time.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tidemark {
namespace {

using Texts = std::vector<std::string>;

template <typename T>
Expected<SettingValue> asValue(Expected<T> read) {
    if (!read)
        return tl::unexpected(read.error());
    return SettingValue(std::move(*read));
}

template <typename T>
Expected<SettingValue> within(const SettingRange& range, double size, T value) {
    if (size >= range.min && size <= range.max)
        return SettingValue(value);
    const auto spell = [](double bound) {
        if constexpr (std::is_same_v<T, Duration>)
            return formatDuration(Duration(static_cast<std::int64_t>(bound)));
        else
            return fmt::format("{}", bound);
    };
    if (size > range.max)
        return failure("must be at most {}", spell(range.max));
    if (range.min == 0)
        return failure("must not be negative");
    if (range.min == 1)
        return failure("must be more than 0");
    return failure("must be at least {}", spell(range.min));
}

Expected<SettingValue> readChoice(const Setting& setting, const std::string& text) {
    std::vector<std::string_view> values(setting.choices.size());
    std::ranges::transform(setting.choices, values.begin(), &SettingChoice::value);
    if (const auto found = std::ranges::find(values, text); found != values.end())
        return SettingValue(setting.choices.begin()[found - values.begin()].stored);
    if (const std::string_view meant = closestTo(text, values); !meant.empty())
        return failure(R"("{}" is not one of {}; did you mean "{}"?)", text, listAlternatives(values), meant);
    return failure("\"{}\" is not a choice: use {}", text, listAlternatives(values));
}

Expected<SettingValue> readInteger(const Setting& setting, std::string_view text) {
    text = trimmed(text);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end()) {
        constexpr double kLargestExact = 9e15;
        const auto number = parseNumber(text);
        if (!number || *number != std::floor(*number))
            return failure("\"{}\" is not a whole number, such as 10", text);
        if (std::abs(*number) > kLargestExact)
            return failure("{} is too large", text);
        value = static_cast<std::int64_t>(*number);
    }
    return within(setting.range, static_cast<double>(value), value);
}

Expected<SettingValue> readNumber(const Setting& setting, const std::string& text) {
    const auto number = parseNumber(trimmed(text));
    if (!number)
        return failure("\"{}\" is not a number, such as 0.5", text);
    return within(setting.range, *number, *number);
}

Expected<SettingValue> readTime(const std::string& text) {
    constexpr int kYearDigits = 4;
    absl::Time time;
    for (const char* format :
         {"%Y-%m-%dT%H:%M:%E*S%Ez", "%Y-%m-%dT%H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S%Ez", "%Y-%m-%d %H:%M:%E*S",
          "%Y-%m-%dT%H:%M%Ez", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M%Ez", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
        if (text.find('-') == kYearDigits && absl::ParseTime(format, text, &time, nullptr))
            return SettingValue(fromMicros(absl::ToUnixMicros(time)));
    }
    return failure("\"{}\" is not a time: write it like 2026-01-01T12:00:00Z", text);
}

Expected<SettingValue> readPlace(const std::string& text) {
    using Kind = TopicPlace::Kind;
    if (text == "earliest" || text == "latest" || text == "end")
        return SettingValue(TopicPlace{text == "earliest" ? Kind::Earliest : Kind::End});
    if (const Expected<Duration> span = parseDuration(text); span && text.starts_with('-'))
        return SettingValue(TopicPlace{.kind = Kind::Ago, .ago = -*span});
    if (const Expected<SettingValue> time = readTime(text))
        return SettingValue(TopicPlace{Kind::Time, std::get<Timestamp>(*time)});
    return failure(
        "\"{}\" is not a place in a topic: use earliest, latest, end, a time such as 2026-01-01T02:00Z, or a "
        "time ago such as -2h",
        text);
}

Expected<SettingValue> readZone(const std::string& name) {
    // Abseil would also open any file that a name points to.
    const bool isName = !name.starts_with('/') && name.find_first_of(".:") == std::string::npos;
    absl::TimeZone zone;
    if (!isName || !absl::LoadTimeZone(name, &zone))
        return failure("\"{}\" is not a known time zone: use a name such as Europe/Berlin or UTC", name);
    return SettingValue(name);
}

Expected<Texts> readList(const Json& value) {
    if (!value.is_array())
        return failure(R"(must be a list, such as ["a", "b"])");
    Texts items;
    for (const Json& item : value) {
        if (!item.is_string() && !item.is_number())
            return failure("item {} must be text", items.size() + 1);
        std::string text = plainText(item);
        if (std::ranges::find(items, text) != items.end())
            return failure("\"{}\" is listed twice: keep one", text);
        items.push_back(std::move(text));
    }
    return items;
}

Expected<SettingValue> readNames(SettingKind kind, const Json& value) {
    auto names = readList(value);
    if (names && std::ranges::any_of(*names, &std::string::empty))
        return failure("has an empty name: remove it");
    if (!names || kind == SettingKind::FieldList)
        return asValue(std::move(names));
    std::vector<Aggregate> aggregates;
    for (const std::string& name : *names) {
        auto aggregate = parseAggregate(name);
        if (!aggregate)
            return tl::unexpected(aggregate.error());
        aggregates.push_back(std::move(*aggregate));
    }
    return SettingValue(std::move(aggregates));
}

Expected<SettingValue> readTimes(const Json& value) {
    const Expected<Texts> texts = readList(value);
    if (!texts)
        return tl::unexpected(texts.error());
    std::vector<Timestamp> times;
    for (const std::string& text : *texts) {
        Expected<SettingValue> time = readTime(text);
        if (!time)
            return time;
        times.push_back(std::get<Timestamp>(*time));
    }
    return SettingValue(std::move(times));
}

Expected<SettingValue> readRecord(const Json& value) {
    if (!value.is_object())
        return failure(R"(must be a JSON object, such as {{"value": 1}})");
    return SettingValue(toJsonText(value));
}

Expected<SettingValue> readRecords(const Json& value) {
    if (!value.is_array())
        return failure(R"(must be a list of JSON objects, such as [{{"ts": 1000}}])");
    Texts records;
    for (const Json& record : value) {
        if (!record.is_object())
            return failure(R"(record {} must be a JSON object, such as {{"ts": 1000}})", records.size() + 1);
        records.push_back(toJsonText(record));
    }
    return SettingValue(std::move(records));
}

Expected<SettingValue> readSingle(const Setting& setting, const std::string& text) {
    switch (setting.kind) {
    case SettingKind::Choice:
        return readChoice(setting, text);
    case SettingKind::Flag:
        if (text != "true" && text != "false")
            return failure("must be true or false");
        return SettingValue(std::int64_t{text == "true" ? 1 : 0});
    case SettingKind::Integer:
        return readInteger(setting, text);
    case SettingKind::Number:
        return readNumber(setting, text);
    case SettingKind::Span:
        return parseDuration(text).and_then(
            [&](Duration span) { return within(setting.range, static_cast<double>(span.count()), span); });
    case SettingKind::Time:
        return readTime(text);
    case SettingKind::Place:
        return readPlace(text);
    case SettingKind::Pattern:
        return checkPattern(text).map([&] { return SettingValue(text); });
    case SettingKind::Zone:
        return readZone(text);
    case SettingKind::FieldCondition:
        return asValue(Condition::parse(text, Condition::Subject::Fields));
    case SettingKind::AggregateCondition:
        return asValue(Condition::parse(text, Condition::Subject::Aggregates));
    default:
        return SettingValue(text);
    }
}

} // namespace

Expected<SettingValue> readSetting(const Setting& setting, const Json& value) {
    switch (setting.kind) {
    case SettingKind::List:
        return asValue(readList(value));
    case SettingKind::Times:
        return readTimes(value);
    case SettingKind::Addresses:
        return asValue(readList(value.is_string() ? settingFromText(SettingKind::List, plainText(value)) : value));
    case SettingKind::FieldList:
    case SettingKind::Aggregates:
        return readNames(setting.kind, value);
    case SettingKind::Record:
        return readRecord(value);
    case SettingKind::Records:
        return readRecords(value);
    default:
        if (value.is_structured())
            return failure("must be a single value, not {}", value.is_array() ? "a list" : "an object");
        return readSingle(setting, plainText(value));
    }
}

} // namespace tidemark
