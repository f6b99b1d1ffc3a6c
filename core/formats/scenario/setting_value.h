#pragma once

#include "formats/scenario/json.h"
#include "formats/scenario/setting.h"

namespace tidemark {

/// Checks the value against the setting's kind, choices and range. An error says how to mend it.
Expected<SettingValue> readSetting(const Setting& setting, const Json& value);

} // namespace tidemark
