#pragma once

#include "panels/card.h"
#include "state/workspace.h"
#include "syntax/script_error.h"

#include <QTimer>

namespace tidemark {

class FormNote;
class ScriptView;
class TableSources;

/// A job's script, which runs again as it is typed, above the sources of its tables.
class JobPanel : public Card {
public:
    explicit JobPanel(Workspace& workspace);

    TableSources& sources() { return *m_sources; }
    /// Hands what has been typed to the document now, and not after the next pause.
    void commit();

private:
    void followDocument();
    void followStage();
    void showErrors();

    Workspace& m_workspace;
    ScriptView* m_script;
    FormNote* m_error;
    QPushButton* m_mend;
    TableSources* m_sources;
    QTimer m_pause;
    std::optional<ScriptError> m_refusal;
    bool m_isNewDocument = false;
    std::optional<std::uint32_t> m_markedStage;
};

} // namespace tidemark
