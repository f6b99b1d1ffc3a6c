#pragma once

#include "model/error.h"

#include <QString>

#include <functional>

class QMenu;
class QWidget;

namespace tidemark {

class ScenarioDocument;

/// Adds an entry for each engine that the policy can be written for. `report` hears how writing a file went.
void addPolicyExports(QMenu& menu, QWidget& window, const ScenarioDocument& document,
                      const std::function<void(const Expected<void>&, const QString& path)>& report);

} // namespace tidemark
