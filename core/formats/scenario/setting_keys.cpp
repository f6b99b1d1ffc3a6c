#include "formats/scenario/setting_keys.h"

#include "formats/scenario/saved_comparison.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/spelling.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {
namespace {

using Keys = std::vector<std::string_view>;

Keys keysOf(KeyOwner owner) {
    Keys keys = owner == KeyOwner::Root ? Keys{"version", "inputs", kComparisonKey} : Keys{};
    for (const Setting& setting : allSettings()) {
        if (setting.isPerInput() == (owner == KeyOwner::Input))
            keys.push_back(setting.key);
    }
    return keys;
}

/// `window.` of `window.size`.
std::string_view prefixOf(std::string_view key) {
    return key.substr(0, key.rfind('.') + 1);
}

std::string_view nameOf(std::string_view key) {
    return key.substr(prefixOf(key).size());
}

Keys namesUnder(KeyOwner owner, std::string_view prefix) {
    Keys names;
    for (const std::string_view key : keysOf(owner)) {
        if (!key.starts_with(prefix))
            continue;
        const std::string_view name = key.substr(prefix.size(), key.find('.', prefix.size()) - prefix.size());
        if (std::ranges::find(names, name) == names.end())
            names.push_back(name);
    }
    return names;
}

/// The full path of a setting of this name, wherever it lives; or empty.
std::string homeOf(std::string_view name) {
    for (const KeyOwner owner : {KeyOwner::Root, KeyOwner::Input}) {
        for (const std::string_view key : keysOf(owner)) {
            if (nameOf(key) == name)
                return fmt::format("{}{}", owner == KeyOwner::Input ? "inputs[0]." : "", key);
        }
    }
    return {};
}

void checkObject(const Json& object, KeyOwner owner, const std::string& ownerPath, const std::string& prefix,
                 std::vector<SettingProblem>& problems) {
    if (!object.is_object()) {
        const std::string path = ownerPath + prefix;
        problems.push_back({path.substr(0, path.size() - 1),
                            fmt::format(R"(must be an object, such as {{"{}": …}})", namesUnder(owner, prefix)[0])});
        return;
    }
    for (auto item = object.begin(); item != object.end(); ++item) {
        const std::string key = prefix + item.key();
        const KeyRole role = roleOf(owner, key);
        if (role == KeyRole::Unknown) {
            problems.push_back({ownerPath + key, unknownKeyMessage(owner, key)});
        } else if (const std::size_t dot = item.key().find('.'); dot != std::string::npos) {
            problems.push_back({ownerPath + key, fmt::format(R"(must be nested: write "{}": {{"{}": …}})",
                                                             item.key().substr(0, dot), item.key().substr(dot + 1))});
        } else if (role == KeyRole::Group && !item->is_null() && !(key == "join.codec" && item->is_string())) {
            checkObject(*item, owner, ownerPath, key + ".", problems);
        }
    }
}

} // namespace

KeyRole roleOf(KeyOwner owner, std::string_view key) {
    const Keys keys = keysOf(owner);
    if (std::ranges::find(keys, key) != keys.end())
        return KeyRole::Value;
    return namesUnder(owner, std::string(key) + ".").empty() ? KeyRole::Unknown : KeyRole::Group;
}

std::string unknownKeyMessage(KeyOwner owner, std::string_view key) {
    if (owner == KeyOwner::Input && key == "password")
        return "a scenario never holds a password: name an environment variable in password_env";
    const Keys siblings = namesUnder(owner, prefixOf(key));
    std::string meant = homeOf(nameOf(key));
    if (meant.empty())
        meant = closestTo(nameOf(key), siblings);
    if (meant.empty())
        meant = closestTo(key, keysOf(owner));
    if (!meant.empty())
        return fmt::format("unknown key; did you mean \"{}\"?", meant);
    return "unknown key: use " + listAlternatives(siblings.empty() ? namesUnder(owner, "") : siblings);
}

std::vector<SettingProblem> checkKeys(const Json& scenario) {
    std::vector<SettingProblem> problems;
    checkObject(scenario, KeyOwner::Root, "", "", problems);
    for (std::size_t i = 0; i < inputCount(scenario); ++i)
        checkObject(scenario.at("inputs").at(i), KeyOwner::Input, inputPath(i) + ".", "", problems);
    return problems;
}

} // namespace tidemark
