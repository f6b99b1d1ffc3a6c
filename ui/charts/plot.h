#pragma once

#include "model/time.h"

#include <QColor>
#include <QList>
#include <QPointF>
#include <QString>
#include <QWidget>

#include <vector>

class QCategoryAxis;
class QChart;
class QChartView;
class QLabel;
class QLineSeries;

namespace tidemark {

struct PlotAxis {
    double low = 0;
    double high = 1;
    /// Ascending.
    std::vector<std::pair<double, QString>> ticks;
    QString title;

    bool operator==(const PlotAxis&) const = default;
};

struct PlotLine {
    /// A line without a name stays out of the legend.
    QString name;
    QColor color;
    QList<QPointF> points;
    Qt::PenStyle style = Qt::SolidLine;
    /// The size of the dots on its points; zero for none.
    double dotSize = 0;
    bool isOnRightAxis = false;
    /// What hovering over each point says, if anything.
    QStringList tips;

    bool operator==(const PlotLine&) const = default;
};

/// All text in it is plain.
struct PlotContent {
    PlotAxis x;
    PlotAxis y;
    /// Shown only if it has ticks.
    PlotAxis right;
    std::vector<PlotLine> lines;
    /// Shown over the plot, when there is nothing to draw.
    QString note;

    bool operator==(const PlotContent&) const = default;
};

/// An axis with about `count` round numbers that takes in `low` to `high`.
PlotAxis numberAxis(double low, double high, double count, const QString& unit = {});

/// The same for durations. Its values are seconds.
PlotAxis durationAxis(Duration low, Duration high, double count);

/// A line chart. It is the only user of Qt Charts, which is under the GPL and deprecated.
class Plot : public QWidget {
    Q_OBJECT

public:
    explicit Plot(const QString& name, QWidget* parent = nullptr);

    void setContent(PlotContent content);
    const PlotContent& content() const { return m_content; }
    /// How many labels of this width fit along each axis.
    QSizeF tickRoom(const QString& widestLabel) const;

    QSize sizeHint() const override { return {380, 170}; }

signals:
    void pointClicked(std::size_t line, std::size_t point);
    /// It has been shown, resized or given another palette.
    void needsContent();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void applyPalette();
    void fitHorizontalAxis();
    /// A line, and a point of it.
    std::optional<std::pair<std::size_t, std::size_t>> pointAt(QPointF position) const;

    PlotContent m_content;
    PlotAxis m_shownX;
    QChart* m_chart;
    QChartView* m_view;
    QCategoryAxis* m_x;
    QCategoryAxis* m_y;
    QCategoryAxis* m_right;
    QLabel* m_note;
    std::vector<QLineSeries*> m_series;
};

} // namespace tidemark
