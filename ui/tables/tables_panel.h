#pragma once

#include "panels/tabbed_card.h"
#include "state/workspace.h"

namespace tidemark {

/// The tables of fired and open windows, and of dropped, rejected and all records.
TabbedCard* makeTablesPanel(Workspace& workspace);

} // namespace tidemark
