#include "formats/scenario/setting_text.h"

#include "model/text.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

bool isList(SettingKind kind) {
    return kind == SettingKind::List || kind == SettingKind::Times || kind == SettingKind::Addresses ||
           kind == SettingKind::FieldList || kind == SettingKind::Aggregates;
}

/// A comma inside round brackets is part of its item.
Json splitAtCommas(std::string_view text) {
    Json items = Json::array();
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        if (i == text.size() || (text[i] == ',' && depth <= 0)) {
            if (const std::string_view item = trimmed(text.substr(start, i - start)); !item.empty())
                items.push_back(item);
            start = i + 1;
        } else if (text[i] == '(' || text[i] == ')') {
            depth += text[i] == '(' ? 1 : -1;
        }
    }
    return items;
}

bool suits(SettingKind kind, const Json& value) {
    switch (kind) {
    case SettingKind::Flag:
        return value.is_boolean();
    case SettingKind::Integer:
    case SettingKind::Number:
        return value.is_number();
    case SettingKind::Record:
        return value.is_object();
    default:
        return value.is_array() && (kind == SettingKind::Records || isList(kind));
    }
}

} // namespace

std::string plainText(const Json& value) {
    return value.is_string() ? value.get<std::string>() : toJsonText(value);
}

Json numberOrText(const std::string& text) {
    const Json number = parseNumber(text) ? Json::parse(text, nullptr, false) : Json();
    return number.is_number() && number.dump() == text ? number : Json(text);
}

Json settingFromText(SettingKind kind, std::string_view text) {
    if (isList(kind) && !trimmed(text).starts_with('['))
        return splitAtCommas(text);
    auto parsed = parseJson(text);
    return parsed && suits(kind, *parsed) ? std::move(*parsed) : Json(text);
}

std::string settingToText(SettingKind kind, const Json& value) {
    if (!isList(kind) || !value.is_array())
        return plainText(value);
    std::string text;
    for (const Json& item : value)
        text += (text.empty() ? "" : ", ") + plainText(item);
    return settingFromText(kind, text) == value ? text : toJsonText(value);
}

} // namespace tidemark
