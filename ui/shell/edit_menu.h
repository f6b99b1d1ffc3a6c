#pragma once

#include "state/workspace.h"

class QMenu;

namespace tidemark {

class FileCommands;
class SearchBar;
class TimelinePanel;

/// Undo, search, and the sandbox with its bar and gestures.
void fillEditMenu(QMenu& menu, Workspace& workspace, FileCommands& files, TimelinePanel& timeline, SearchBar& search);

} // namespace tidemark
