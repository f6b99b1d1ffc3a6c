#pragma once

#include "charts/plot.h"
#include "state/theme.h"
#include "state/workspace.h"

namespace tidemark {

/// Plots one of the picture's charts over time. A click on a point selects what it stands for.
class TimeChart : public Plot {
    Q_OBJECT

public:
    struct Options {
        ChartData Picture::*data;
        QString name;
        QString unit;
        QString emptyNote;
    };

    TimeChart(Workspace& workspace, Options options, QWidget* parent = nullptr);

private:
    void refresh();
    void addErrors(const ChartData& data, const Theme& theme, PlotContent& content, std::vector<double>& values);

    Workspace& m_workspace;
    Options m_options;
    /// What each point of each line selects.
    std::vector<std::vector<Selection>> m_targets;
};

} // namespace tidemark
