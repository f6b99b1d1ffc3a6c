#pragma once

#include <QProxyStyle>

namespace tidemark {

/// The system's style, mended where Fusion draws dark on dark: the frames of text fields and the buttons of docks.
class LegibleStyle : public QProxyStyle {
public:
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override;
};

} // namespace tidemark
