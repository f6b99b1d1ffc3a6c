#pragma once

#include "formats/scenario/json.h"
#include "formats/scenario/setting_problem.h"

#include <vector>

namespace tidemark {

enum class KeyOwner { Root, Input };

/// `Group` is an object of settings, such as `window`.
enum class KeyRole { Unknown, Value, Group };

KeyRole roleOf(KeyOwner owner, std::string_view key);

/// Says which key was probably meant, or else which ones there are.
std::string unknownKeyMessage(KeyOwner owner, std::string_view key);

/// Unknown keys, and groups and inputs that are not objects.
std::vector<SettingProblem> checkKeys(const Json& scenario);

} // namespace tidemark
