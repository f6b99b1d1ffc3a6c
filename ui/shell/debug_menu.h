#pragma once

#include "state/workspace.h"

class QMenu;

namespace tidemark {

/// Going to incidents and pausing at them, and comparing.
void fillDebugMenu(QMenu& menu, Workspace& workspace);

} // namespace tidemark
