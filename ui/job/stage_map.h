#pragma once

#include "state/workspace.h"

#include <QScrollArea>

namespace tidemark {

/// A job's stages from left to right, with the rows that went from each to the next. A click selects a stage.
class StageMap : public QScrollArea {
public:
    explicit StageMap(Workspace& workspace);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class StageButton;

    void refresh();
    void layOut();
    void paintEdges();

    Workspace& m_workspace;
    std::vector<StageCard> m_cards;
    std::vector<StageButton*> m_buttons;
};

} // namespace tidemark
