#pragma once

#include "panels/card.h"
#include "state/workspace.h"

class QHBoxLayout;

namespace tidemark {

/// Shows a firing's input tables beside the result of its join. It is hidden while the scenario has none.
class JoinPanel : public Card {
    Q_OBJECT

public:
    explicit JoinPanel(const Workspace& workspace, QWidget* parent = nullptr);

    /// With `OnlyTables`, it stays away while it has only a remark to show.
    enum class Showing { Nothing, OnlyTables, Everything };
    void setShowing(Showing showing);

private:
    class TableBox;

    void refresh();

    const Workspace& m_workspace;
    std::shared_ptr<const JoinDetail> m_shown;
    Showing m_showing = Showing::Everything;
    bool m_hidesResult = false;
    QLabel* m_caption;
    QHBoxLayout* m_row;
    std::vector<TableBox*> m_tables;
};

} // namespace tidemark
