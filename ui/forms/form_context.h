#pragma once

#include "forms/choice_switcher.h"

#include <QStringList>

#include <map>

namespace tidemark {

/// What all the rows of a settings panel share.
struct FormContext {
    ScenarioDocument& document;
    ChoiceSwitcher switcher;
    /// By input.
    std::map<std::size_t, QStringList> knownFields;
    Duration delayScale{};
};

} // namespace tidemark
