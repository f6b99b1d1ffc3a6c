#pragma once

#include "state/session_link.h"
#include "state/theme.h"

#include <QWidget>

namespace tidemark {

/// Names the marks that the picture can have, as many as there is room for.
class Legend : public QWidget {
public:
    explicit Legend(const SessionLink& link, QWidget* parent = nullptr);

    /// What the glossary says of the entry there.
    QString toolTipAt(QPoint point) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    const SessionLink& m_link;
};

double legendLineHeight(const QFontMetricsF& metrics);
/// It takes as many lines as the area has room for.
void paintLegend(QPainter& painter, const QRectF& area, const Picture& picture, const Theme& theme);

} // namespace tidemark
