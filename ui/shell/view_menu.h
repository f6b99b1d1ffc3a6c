#pragma once

#include "state/workspace.h"

class QMenu;

namespace tidemark {

/// Adds the commands that zoom, pan and select, and the choices of axis, times and theme.
void fillViewMenu(QMenu& menu, Workspace& workspace);

} // namespace tidemark
