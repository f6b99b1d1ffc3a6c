#pragma once

#include "state/workspace.h"

class QMenu;

namespace tidemark {

/// Adds the commands that go to an incident, pause at one, and compare two policies.
void fillDebugMenu(QMenu& menu, Workspace& workspace);

} // namespace tidemark
