#include "formats/scenario/setting_path.h"

#include "formats/scenario/setting_keys.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "formats/scenario/setting_text.h"
#include "model/text.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace tidemark {
namespace {

constexpr std::string_view kInputsPrefix = "inputs[";

/// Null stands for empty text.
Expected<Json> valueFor(std::string_view key, std::string_view text) {
    if (trimmed(text).empty())
        return Json();
    const std::vector<const Setting*> rows = settingsNamed(key);
    if (rows.empty())
        return parseJson(text).map_error([](const Error& error) { return Error{"takes JSON: " + error.message}; });
    // The text picks among rows that share a key, so the order of several `--set` options does not matter.
    for (const Setting* row : rows) {
        if (Json value = settingFromText(row->kind, text); !value.is_string())
            return value;
    }
    return Json(text);
}

void put(Json& object, std::string_view key, Json value) {
    if (!object.is_object())
        object = Json::object();
    const std::size_t dot = key.find('.');
    const std::string name(key.substr(0, dot));
    if (dot != std::string_view::npos) {
        put(object[name], key.substr(dot + 1), std::move(value));
        if (object[name].empty())
            object.erase(name);
    } else if (value.is_null()) {
        object.erase(name);
    } else {
        object[name] = std::move(value);
    }
}

Expected<void> setKey(Json& object, KeyOwner owner, std::string_view key, std::string_view text) {
    if (roleOf(owner, key) == KeyRole::Unknown)
        return failure("{}", unknownKeyMessage(owner, key));
    return valueFor(key, text).map([&](Json&& value) { put(object, key, std::move(value)); });
}

Expected<void> setWholeInput(Json& scenario, std::size_t index, std::string_view text) {
    return valueFor("", text).map([&](Json&& value) {
        if (inputCount(scenario) == 0)
            put(scenario, "inputs", Json::array());
        if (!value.is_null())
            scenario["inputs"][index] = std::move(value);
        else if (index < inputCount(scenario))
            scenario["inputs"].erase(index);
    });
}

/// `rest` follows the opening bracket.
Expected<void> setOnInput(Json& scenario, std::string_view rest, std::string_view text) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), index);
    rest = std::string_view(end, rest.end());
    if (error != std::errc() || (rest != "]" && !rest.starts_with("].")))
        return failure("write it like inputs[0].path");
    const std::size_t count = inputCount(scenario);
    if (rest == "]" && index <= count)
        return setWholeInput(scenario, index, text);
    if (index >= count)
        return failure("the scenario has {}, counted from 0", countOf(static_cast<std::int64_t>(count), "input"));
    return setKey(scenario["inputs"][index], KeyOwner::Input, rest.substr(2), text);
}

} // namespace

Expected<void> setSetting(Json& scenario, std::string_view path, std::string_view text) {
    const auto done = path.starts_with(kInputsPrefix) ? setOnInput(scenario, path.substr(kInputsPrefix.size()), text)
                                                      : setKey(scenario, KeyOwner::Root, path, text);
    if (!done)
        return failure("{}: {}", path, done.error().message);
    return {};
}

Expected<void> setSettings(Json& scenario, const SettingEdits& edits) {
    for (const auto& [path, text] : edits) {
        if (Expected<void> set = setSetting(scenario, path, text); !set)
            return set;
    }
    return {};
}

} // namespace tidemark
