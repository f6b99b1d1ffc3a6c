#pragma once

#include "formats/scenario/setting.h"
#include "state/scenario_document.h"

#include <map>
#include <tuple>

namespace tidemark {

class SettingScope;

/// Works out what else changes with a choice such as the window's type: values that no longer apply are put aside
/// until they do again, and newly required ones are filled in.
class ChoiceSwitcher {
public:
    SettingEdits switchTo(const ScenarioDocument& document, const Setting& choice, std::size_t input,
                          const std::string& value);
    void forget() { m_aside.clear(); }

private:
    /// The row, its path, and for an input's settings the input's type.
    using Place = std::tuple<const Setting*, std::string, std::string>;

    static Place placeOf(const SettingScope& scope, const Setting& setting);
    void suitGapToSize(const SettingScope& before);
    std::string valueOnReturn(const SettingScope& scope, const Setting& setting);

    std::map<Place, std::string> m_aside;
};

} // namespace tidemark
