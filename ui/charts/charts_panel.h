#pragma once

#include "state/workspace.h"

class QWidget;

namespace tidemark {

/// The charts, a tab for each.
QWidget* makeChartsPanel(Workspace& workspace);

} // namespace tidemark
