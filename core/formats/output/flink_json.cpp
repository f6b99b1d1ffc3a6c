#include "formats/output/flink_json.h"

#include "formats/output/escaping.h"
#include "language/library/value_text.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <cmath>

namespace tidemark {
namespace {

std::string spellDay(absl::CivilDay day) {
    const char* sign = day.year() < 0 ? "-" : day.year() > 9999 ? "+" : "";
    return fmt::format("{}{:04}-{:02}-{:02}", sign, std::abs(day.year()), day.month(), day.day());
}

std::string spellTimeOfDay(absl::CivilSecond time) {
    return fmt::format("{:02}:{:02}:{:02}", time.hour(), time.minute(), time.second());
}

std::string spellTimestamp(const Value& value, bool isInstant) {
    const std::int64_t seconds = floorDiv(value.millis(), 1000);
    const absl::CivilSecond time = absl::CivilSecond() + seconds;
    std::string text = spellDay(absl::CivilDay(time)) + " " + spellTimeOfDay(time);
    if (const Int128 nanos = value.whole() - Int128{seconds} * 1'000'000'000; nanos != 0) {
        text += fmt::format(".{:09}", nanos);
        text.erase(text.find_last_not_of('0') + 1);
    }
    return isInstant ? text + "Z" : text;
}

void appendParts(std::string& json, const Values& parts, const DataType& type) {
    const bool isArray = type.kind == TypeKind::Array;
    json += isArray ? '[' : '{';
    for (std::size_t index = 0; index < parts.size(); ++index) {
        json += index > 0 ? "," : "";
        if (isArray) {
            appendFlinkJson(json, parts[index], type.parts.front());
        } else if (type.kind == TypeKind::Row) {
            appendJsonString(json, type.names[index]);
            appendFlinkJson(json += ':', parts[index], type.parts[index]);
        } else {
            const Value& key = parts[index++];
            appendJsonString(json, key.isNull() ? "null" : spellValue(key, type.parts.front()));
            appendFlinkJson(json += ':', parts[index],
                            type.kind == TypeKind::Map ? type.parts[1] : DataType{TypeKind::Int});
        }
    }
    json += isArray ? ']' : '}';
}

} // namespace

void appendFlinkJson(std::string& json, const Value& value, const DataType& type) {
    using enum TypeKind;
    const bool isQuoted = type.kind >= Char && type.kind <= TimestampLtz;
    if (value.isNull())
        json += "null";
    else if (!type.parts.empty())
        appendParts(json, value.list(), type);
    else if (isQuoted || ((type.kind == Float || type.kind == Double) && !std::isfinite(value.real())))
        appendJsonString(json, spellValue(value, type));
    else
        json += spellValue(value, type);
}

std::string spellValue(const Value& value, const DataType& type) {
    if (value.isNull())
        return {};
    switch (type.kind) {
    case TypeKind::Boolean:
        return value.isTrue() ? "true" : "false";
    case TypeKind::Decimal:
        return plainText({value.whole(), type.scale});
    case TypeKind::Float:
    case TypeKind::Double:
        return javaText(value.real(), type.kind == TypeKind::Float);
    case TypeKind::Char:
    case TypeKind::Varchar:
    case TypeKind::Symbol:
        return std::string(value.text());
    case TypeKind::Bytes:
        return absl::Base64Escape(std::string(value.text()));
    case TypeKind::Date:
        return spellDay(absl::CivilDay() + value.integer());
    case TypeKind::Time:
        return spellTimeOfDay(absl::CivilSecond() + value.integer() / 1000);
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz:
        return spellTimestamp(value, type.kind == TypeKind::TimestampLtz);
    default:
        break;
    }
    std::string text = type.parts.empty() ? std::to_string(value.integer()) : "";
    if (!type.parts.empty())
        appendParts(text, value.list(), type);
    return text;
}

} // namespace tidemark
