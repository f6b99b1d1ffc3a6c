#pragma once

#include "state/workspace.h"

class QWidget;

namespace tidemark {

/// The tables of fired and open windows, and of dropped, rejected and all records.
QWidget* makeTablesPanel(Workspace& workspace);

} // namespace tidemark
