#pragma once

#include "panels/card.h"
#include "timeline/timeline_canvas.h"

class QComboBox;
class QLineEdit;
class QToolButton;

namespace tidemark {

/// The timeline under its legend, key search and choice of axis.
class TimelinePanel : public Card {
    Q_OBJECT

public:
    explicit TimelinePanel(Workspace& workspace, QWidget* parent = nullptr);

    TimelineCanvas& canvas() { return *m_canvas; }
    void focusSearch();

private:
    void refresh();

    Workspace& m_workspace;
    TimelineCanvas* m_canvas;
    QToolButton* m_allKeys;
    QLineEdit* m_search;
    QComboBox* m_axis;
};

} // namespace tidemark
