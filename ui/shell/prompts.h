#pragma once

#include "model/scenario.h"

#include <QString>

class QDialog;
class QWidget;

namespace tidemark {

/// Asks before a scenario from a file may listen, connect or start a program. True at once if it does none of these.
bool mayReachOut(QWidget& parent, const Scenario& scenario);

/// Empty if cancelled.
QString chooseRecordingFile(QWidget& parent);

/// As `Workspace::askToSaveCapture`.
std::optional<std::string> promptToSaveCapture(QWidget& parent, std::int64_t records);

enum class OverwriteAnswer { Overwrite, SaveElsewhere, Cancel };

/// Asks before saving over a file that another program has changed.
OverwriteAnswer promptToOverwrite(QWidget& parent, const QString& path);

std::string promptForPassword(QWidget& parent, const InputSettings& input);

/// Not modal, so that it can stay open while the settings are mended. `name` is the object name of its list.
QDialog* showWarningList(QWidget& parent, const QString& name, const QString& title, const QString& heading,
                         const QStringList& warnings);

/// Each filter is like `CSV (*.csv)`; a name without a suffix gets that of the chosen one. Empty if cancelled.
QString chooseFileToWrite(QWidget& parent, const QString& title, const QString& proposal, const QStringList& filters);

} // namespace tidemark
