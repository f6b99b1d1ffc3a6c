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
    /// By input, once a join has shown them.
    std::map<std::string, QStringList> knownColumns;
    Duration delayScale{};
    /// The rows are a chosen few beside the main forms. They show whenever they apply, and every amount has a slider.
    bool isQuick = false;
    bool isInLine = false;
};

} // namespace tidemark
