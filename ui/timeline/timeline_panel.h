#pragma once

#include "panels/card.h"
#include "timeline/timeline_canvas.h"

class QComboBox;
class QGridLayout;

namespace tidemark {

/// The timeline under the strip, its legend and the choice of its view.
class TimelinePanel : public Card {
    Q_OBJECT

public:
    explicit TimelinePanel(Workspace& workspace, QWidget* parent = nullptr);

    TimelineCanvas& canvas() { return *m_canvas; }
    /// Puts it between the legend and the timeline.
    void addBar(QWidget* bar);

private:
    QLayout* makeCanvases();
    void refresh();
    void showComparison(const Frame& frame);

    Workspace& m_workspace;
    TimelineCanvas* m_canvas;
    QComboBox* m_kind;
    QComboBox* m_axis;
    /// What shows only while comparing; the first is the pinned timeline.
    std::vector<QWidget*> m_comparing;
    QGridLayout* m_canvases = nullptr;
    QLabel* m_pinnedCaption = nullptr;
    QLabel* m_caption = nullptr;
    QLabel* m_comparison = nullptr;
};

} // namespace tidemark
