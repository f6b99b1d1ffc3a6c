#pragma once

#include "formats/scenario/json.h"
#include "formats/scenario/setting.h"

namespace tidemark {

/// Text without its quotes, anything else as JSON.
std::string plainText(const Json& value);

/// The reverse: a number only where that keeps the text as it is.
Json numberOrText(const std::string& text);

/// The JSON for what was typed into a form or after `--set`. Text that does not suit the kind stays text, for
/// `readSetting` to find fault with.
Json settingFromText(SettingKind kind, std::string_view text);

/// The reverse of `settingFromText`.
std::string settingToText(SettingKind kind, const Json& value);

} // namespace tidemark
