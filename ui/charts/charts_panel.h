#pragma once

#include "state/workspace.h"

class QWidget;

namespace tidemark {

/// The charts, side by side.
QWidget* makeChartsPanel(Workspace& workspace);

} // namespace tidemark
