#include "state/legible_style.h"

#include "state/theme.h"

#include <QPainter>
#include <QStyleOption>

namespace tidemark {

void LegibleStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                                 const QWidget* widget) const {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_FrameLineEdit || !Theme(option->palette).isDark)
        return;
    const Theme theme(option->palette);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option->state.testFlag(State_HasFocus) ? theme.open : withAlpha(theme.text, 0.25));
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
    painter->restore();
}

QIcon LegibleStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
    return icon == SP_TitleBarCloseButton ? themedIcon("close") : QProxyStyle::standardIcon(icon, option, widget);
}

} // namespace tidemark
