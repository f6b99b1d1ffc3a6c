#pragma once

#include "model/scenario.h"

#include <QString>

class QWidget;

namespace tidemark {

/// Asks before a scenario from a file may listen or connect. True at once if it does neither.
bool mayUseNetwork(QWidget& parent, const Scenario& scenario);

std::string promptForPassword(QWidget& parent, const InputSettings& input);

/// Each filter is like `CSV (*.csv)`; a name without a suffix gets that of the chosen one. Empty if cancelled.
QString chooseFileToWrite(QWidget& parent, const QString& title, const QString& proposal, const QStringList& filters);

} // namespace tidemark
