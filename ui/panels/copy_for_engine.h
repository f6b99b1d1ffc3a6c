#pragma once

#include "exchange/export/export.h"
#include "panels/card.h"
#include "state/workspace.h"

#include <QPushButton>

namespace tidemark {

/// Copies the lines that set a fix in the user's own job. With Tidemark's rules, it asks which engine that is.
class CopyForEngine : public LinkButton {
public:
    /// `fix` gives the fix at the time of the click.
    CopyForEngine(const Workspace& workspace, std::function<Fix()> fix);

private:
    void copy(ExportTarget target);
    void copyScript();

    const Workspace& m_workspace;
    std::function<Fix()> m_fix;
};

/// Whether the fix changes any of the lines that the button copies. If not, there is nothing to offer.
bool hasLinesFor(const Workspace& workspace, const Fix& fix);

} // namespace tidemark
